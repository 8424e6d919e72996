//! Code actions, as raw JSON because lsp-types has no snippet edits.

use serde_json::{Value, json};
use tower_lsp::lsp_types::CodeActionParams;

use super::commands::{applied_command, errands_command};
use super::merge::merge_action;
use crate::document::{Document, LocatedFinding};
use crate::edit::EditIntent;
use crate::ide::{self, Action, ActionKind, Demand};
use crate::lsp::convert::diagnostics::diagnostic;
use crate::lsp::convert::uri::DocumentKey;
use crate::lsp::convert::workspace_edit::WorkspaceEdit;
use crate::lsp::offers::Offers;
use crate::lsp::state::State;
use crate::lsp::view::{FileView, View};
use crate::rules::{Fixes, MERGE_CONFLICT};
use crate::syntax::Span;

pub fn code_actions(state: &mut State, params: &CodeActionParams) -> Option<Vec<Value>> {
    let uri = &params.text_document.uri;
    let Some(view) = state.view(uri) else { return in_other_file(state, params) };
    let mut offers = Offers::default();
    let to_json = |action: &Action| code_action(view.file, Some(view), action, Some(&mut offers));
    let actions = in_cards(view, params).iter().filter_map(to_json).collect();
    state.expect(uri, offers);
    Some(actions)
}

fn in_cards(view: View<'_>, params: &CodeActionParams) -> Vec<Action> {
    let (document, span) = (view.document, view.positions().span(params.range));
    let mut actions = ide::actions(document, span, |kind| demand(params, kind));
    if view.support().is_lsp4ij && demand(params, ActionKind::Rewrite) != Demand::No {
        add_intentions(document, span, &mut actions);
    }
    if document.is_broken()
        && demand(params, ActionKind::QuickFix) != Demand::No
        && let Some(conflict) = ide::findings_at(document, span, Fixes::Skip).iter().find(is_conflict)
    {
        actions.insert(0, merge_action(view, conflict));
    }
    actions
}

/// Only the fixes of its findings.
fn in_other_file(state: &State, params: &CodeActionParams) -> Option<Vec<Value>> {
    let key = DocumentKey::of(&params.text_document.uri);
    let path = key.path().filter(|_| demand(params, ActionKind::QuickFix) != Demand::No)?;
    if state.documents().any(|document| document.facts().unseen.contains(path)) {
        return None;
    }
    let other_file =
        state.findings_in_other_files(Fixes::Include).into_iter().find(|other_file| other_file.file.path == path)?;
    state.editor.with_source(&other_file.file, |file| {
        let span = file.positions.span(params.range);
        let here = || other_file.findings.iter().filter(|located| located.span().meets(span));
        let merge = here().find(is_conflict).and_then(|conflict| {
            let has_file = |cards: &View<'_>| cards.document.facts().list_files().any(|list| *list == other_file.file);
            let cards = state.views().find(has_file)?;
            code_action(file, Some(cards), &merge_action(cards, conflict), None)
        });
        let fixes = here().flat_map(ide::fixes).filter_map(|action| code_action(file, None, &action, None));
        merge.into_iter().chain(fixes).collect()
    })
}

fn demand(params: &CodeActionParams, kind: ActionKind) -> Demand {
    let covers = |wanted: &str| {
        let rest = kind_name(kind).strip_prefix(wanted);
        rest.is_some_and(|rest| wanted.is_empty() || rest.is_empty() || rest.starts_with('.'))
    };
    match &params.context.only {
        None => Demand::IfCheap,
        Some(only) if only.iter().any(|wanted| covers(wanted.as_str())) => Demand::Yes,
        Some(_) => Demand::No,
    }
}

fn is_conflict(located: &&LocatedFinding) -> bool {
    located.finding.rule == &MERGE_CONFLICT
}

/// LSP4IJ shows a quick fix only on a diagnostic, so the card's own actions come as refactorings too.
fn add_intentions(document: &Document, span: Span, actions: &mut Vec<Action>) {
    if ide::findings_at(document, span, Fixes::Skip).is_empty() {
        actions.retain(|action| action.kind != ActionKind::QuickFix);
    }
    for action in ide::card_actions(document, span) {
        if !actions.iter().any(|shown| shown.kind != ActionKind::ScaffoldAll && shown.fix.change == action.fix.change) {
            actions.push(action);
        }
    }
}

pub const fn kind_name(kind: ActionKind) -> &'static str {
    match kind {
        ActionKind::QuickFix => "quickfix",
        ActionKind::Refactor => "refactor",
        ActionKind::Rewrite => "refactor.rewrite",
        ActionKind::FixAll => "source.fixAll",
        ActionKind::ScaffoldAll => "source.addUpgrades",
    }
}

/// An action that the client could not show or carry out is left out.
/// Its finding is in `file`. Its edits are in `cards`, or without those in `file` too.
fn code_action(
    file: FileView<'_>,
    cards: Option<View<'_>>,
    action: &Action,
    offers: Option<&mut Offers>,
) -> Option<Value> {
    let fix = &action.fix;
    let mut json = json!({
        "title": fix.title,
        "kind": kind_name(action.kind),
        "isPreferred": action.is_preferred,
        "data": { "id": fix.id, "safe": fix.safe },
    });
    if let Some(finding) = &action.finding {
        json["diagnostics"] = json!([diagnostic(file, finding)]);
    }
    if let [EditIntent::Placeholder(_)] = fix.change.intents[..] {
        json["command"] = json!(errands_command(file.uri, &fix.change.intents));
        return Some(json);
    }
    let edited = cards.map_or(file, |cards| cards.file);
    let whole = WorkspaceEdit::of(edited, cards, &fix.change);
    let Some(edit) = whole.to_json() else {
        let reason = action.disabled.as_deref().or(whole.obstacle.as_deref())?;
        json["disabled"] = json!({ "reason": reason });
        return file.editor.support.disabled_actions.then_some(json);
    };
    json["edit"] = edit;
    if let Some(command) = applied_command(&whole.receipts) {
        json["command"] = json!(command);
    }
    if let Some(offers) = offers {
        offers.add(edited.positions.text, &fix.change.edits, whole.receipts);
    }
    Some(json)
}
