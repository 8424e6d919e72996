//! Code actions, as raw JSON because lsp-types has no snippet edits.

use serde_json::{Value, json};
use tower_lsp::lsp_types::CodeActionParams;

use super::commands::{applied_command, errands_command};
use super::diagnostics::diagnostic;
use super::merging::merge_action;
use super::state::{Offer, State};
use super::uri::DocumentKey;
use super::view::{FileView, View};
use super::workspace_edit::WorkspaceEdit;
use crate::document::{Document, Placed};
use crate::ide::{self, Action, ActionKind, Demand};
use crate::project::Errand;
use crate::rules::{Fixes, MERGE_CONFLICT};
use crate::syntax::Span;

pub fn code_actions(state: &mut State, params: &CodeActionParams) -> Option<Vec<Value>> {
    let demand = |kind: ActionKind| {
        let covers = |wanted: &str| {
            let rest = kind_name(kind).strip_prefix(wanted);
            rest.is_some_and(|rest| wanted.is_empty() || rest.is_empty() || rest.starts_with('.'))
        };
        match &params.context.only {
            None => Demand::IfCheap,
            Some(only) if only.iter().any(|wanted| covers(wanted.as_str())) => Demand::Yes,
            Some(_) => Demand::No,
        }
    };
    let (uri, mut offers) = (&params.text_document.uri, Vec::new());
    let wants_fixes = demand(ActionKind::QuickFix) != Demand::No;
    let is_conflict = |placed: &&Placed| wants_fixes && placed.finding.rule == &MERGE_CONFLICT;
    if let Some(view) = state.view(uri) {
        let (document, span) = (view.document, view.positions().span(params.range));
        let here = if document.is_broken() { ide::findings_at(document, span, Fixes::Skip) } else { Vec::new() };
        let merge = here.iter().find(is_conflict).and_then(|placed| merge_action(view, diagnostic(view.file, placed)));
        let mut actions = ide::actions(document, span, demand);
        if view.support().is_lsp4ij && demand(ActionKind::Rewrite) != Demand::No {
            add_intentions(document, span, &mut actions);
        }
        let actions = actions.iter().filter_map(|action| code_action(view.file, Some(view), action, &mut offers));
        let actions = merge.into_iter().chain(actions).collect();
        state.expect(uri, offers);
        return Some(actions);
    }

    let key = DocumentKey::of(uri);
    let mut reports = state.foreign_findings(Fixes::Include).into_iter();
    let foreign = reports.find(|foreign| key.path() == Some(&foreign.file.path) && wants_fixes)?;
    if state.documents().any(|document| document.facts().unseen.contains(&foreign.file.path)) {
        return None;
    }
    state.editor.with_source(&foreign.file, |file| {
        let span = file.positions.span(params.range);
        let here = || foreign.findings.iter().filter(|placed| placed.span().meets(span));
        let merge = here().find(is_conflict).and_then(|placed| {
            let has_file = |cards: &View<'_>| cards.document.facts().list_files().any(|list| *list == foreign.file);
            merge_action(state.views().find(has_file)?, diagnostic(file, placed))
        });
        let actions = here().flat_map(ide::fixes).filter_map(|action| code_action(file, None, &action, &mut offers));
        merge.into_iter().chain(actions).collect()
    })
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
fn code_action(file: FileView<'_>, cards: Option<View<'_>>, action: &Action, offers: &mut Vec<Offer>) -> Option<Value> {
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
    if let [Errand::Placeholder(_)] = fix.change.errands[..] {
        json["command"] = json!(errands_command(file.uri, &fix.change.errands));
        return Some(json);
    }
    let whole = WorkspaceEdit::of(file, cards, &fix.change);
    let Some(edit) = whole.to_json() else {
        let reason = action.disabled.or(whole.obstacle.as_deref())?;
        json["disabled"] = json!({ "reason": reason });
        return file.editor.support.disabled_actions.then_some(json);
    };
    json["edit"] = edit;
    if let Some(command) = applied_command(&whole.receipts) {
        json["command"] = json!(command);
        offers.extend(Offer::of(&fix.change, whole.receipts));
    }
    Some(json)
}
