//! An action as the protocol's `CodeAction`, in raw JSON.
//!
//! The change reaches the editor in one of three ways:
//!
//! - As the action's `edit`, which the editor makes itself. If that touches other files, a command follows, by which
//!   the editor tells us that it has made it.
//! - As a command alone. We answer it with `workspace/applyEdit`, and so know exactly when and whether the edit is
//!   made. This is for a change to other files, in a client that takes that request.
//! - Not yet, if it is costly: the client asks for it in `codeAction/resolve`.

use serde_json::{Value, json};
use tower_lsp::lsp_types::Range;

use super::commands::{ActionArgument, DeferredAction, action_command, applied_command, intents_command};
use super::diagnostics::diagnostic;
use super::workspace_edit::{PreparedEdit, prepare_edit};
use crate::cards::change::EditIntent;
use crate::ide::{Action, ActionKind};
use crate::lsp::view::{CardsView, FileView};

/// The file and range for which the client has asked for actions.
#[derive(Clone, Copy)]
pub struct ActionSite<'s> {
    pub file: FileView<'s>,
    pub range: Range,
    /// An edit to other files may be sent through `workspace/applyEdit`.
    pub may_use_command: bool,
}

pub const fn kind_name(kind: ActionKind) -> &'static str {
    match kind {
        ActionKind::QuickFix => "quickfix",
        ActionKind::Refactor => "refactor",
        ActionKind::Rewrite => "refactor.rewrite",
        ActionKind::FixAll => "source.fixAll",
        ActionKind::ScaffoldAll => "source.addUpgrades",
        ActionKind::UpdateAll => "source.updateCards",
        ActionKind::AddAll => "source.addCards",
    }
}

/// Returns `None` if the client could neither apply the action nor show it as disabled. The action's finding is in the
/// site's file. Its edits are in `cards`, or in the site's file if that is `None`.
pub fn code_action(site: ActionSite, cards: Option<CardsView>, action: &Action) -> Option<Value> {
    let (fix, file, support) = (&action.fix, site.file, &site.file.editor.support);
    let mut json = json!({
        "title": fix.title,
        "kind": kind_name(action.kind),
        "isPreferred": action.is_preferred,
        "data": { "id": fix.id, "safe": fix.safe },
    });
    if let Some(finding) = &action.finding {
        json["diagnostics"] = json!([diagnostic(file, finding)]);
    }
    if let Some(reason) = &action.disabled {
        json["disabled"] = json!({ "reason": reason });
        return support.disabled_actions.then_some(json);
    }
    if action.is_deferred {
        let (id, kind) = (fix.id.into(), kind_name(action.kind).into());
        let deferred = DeferredAction { id, kind, uri: file.uri.clone(), version: file.version, range: site.range };
        if support.resolves_edits {
            json["data"]["deferred"] = json!(deferred)
        } else {
            json["command"] = json!(action_command(&ActionArgument::Deferred(deferred)))
        }
        return Some(json);
    }
    if let ([], [EditIntent::Placeholder(_)]) = (&fix.change.edits[..], &fix.change.intents[..]) {
        json["command"] = json!(intents_command(file.uri, &fix.change.intents));
        return Some(json);
    }
    match prepare_edit(&fix.title, cards.map_or(file, |cards| cards.file), cards, &fix.change).transpose()? {
        Ok(prepared) => attach_edit(&mut json, prepared, site.may_use_command),
        Err(reason) if support.disabled_actions => json["disabled"] = json!({ "reason": reason }),
        Err(reason) if site.may_use_command => {
            json["command"] = json!(action_command(&ActionArgument::Disabled(reason)))
        }
        Err(_) => return None,
    }
    Some(json)
}

pub fn attach_edit(action: &mut Value, prepared: PreparedEdit, may_use_command: bool) {
    if may_use_command && !prepared.other_files.is_empty() {
        action["command"] = json!(action_command(&ActionArgument::Ready(prepared)));
        return;
    }
    if let Some(command) = applied_command(&prepared) {
        action["command"] = json!(command);
    }
    action["edit"] = prepared.edit;
}
