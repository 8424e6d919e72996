//! Code actions, as raw JSON because lsp-types has no snippet edits.

use serde_json::{Map, Value, json};
use tower_lsp::lsp_types::CodeActionParams;

use super::diagnostics::diagnostic;
use super::edits::{snippet_text, text_edit};
use super::state::{FileView, State};
use super::uri::DocumentKey;
use crate::document::Document;
use crate::ide::{self, Action, ActionKind, Demand};
use crate::rules::Fixes;
use crate::syntax::Edit;

pub fn code_actions(state: &State, params: &CodeActionParams) -> Option<Vec<Value>> {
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
    if let Some(view) = state.view(&params.text_document.uri) {
        let actions = ide::actions(view.document, view.positions.span(params.range), demand);
        return Some(actions.iter().filter_map(|action| code_action(view.file, Some(view.document), action)).collect());
    }

    let key = DocumentKey::of(&params.text_document.uri);
    let mut reports = state.foreign_findings(Fixes::Include).into_iter();
    let foreign =
        reports.find(|foreign| key.path() == Some(&foreign.file.path) && demand(ActionKind::QuickFix) != Demand::No)?;
    state.with_file(&foreign.file.path, &foreign.file.text, |file| {
        let span = file.positions.span(params.range);
        let actions = foreign.findings.iter().filter(|placed| placed.span().meets(span)).flat_map(ide::fixes);
        actions.filter_map(|action| code_action(file, None, &action)).collect()
    })
}

pub const fn kind_name(kind: ActionKind) -> &'static str {
    match kind {
        ActionKind::QuickFix => "quickfix",
        ActionKind::FixAll => "source.fixAll",
        ActionKind::ScaffoldAll => "source.addUpgrades",
    }
}

/// An action that the client could not show or carry out is left out.
fn code_action(file: FileView<'_>, cards: Option<&Document>, action: &Action) -> Option<Value> {
    let mut json = json!({
        "title": action.title,
        "kind": kind_name(action.kind),
        "isPreferred": action.is_preferred,
        "data": { "safe": action.is_safe },
    });
    if let Some(finding) = &action.finding {
        json["diagnostics"] = json!([diagnostic(file, finding)]);
    }
    match action.disabled {
        Some(reason) => json["disabled"] = file.state.support.disabled_actions.then(|| json!({ "reason": reason }))?,
        None => json["edit"] = workspace_edit(file, cards, action)?,
    }
    Some(json)
}

fn workspace_edit(file: FileView<'_>, cards: Option<&Document>, action: &Action) -> Option<Value> {
    let support = &file.state.support;
    let snippet = |edit: &Edit| snippet_text(cards.filter(|_| support.snippet_edits && action.edits.len() == 1)?, edit);
    let own = action.edits.iter().map(|edit| match snippet(edit) {
        Some(snippet) => {
            json!({ "range": file.positions.range(edit.span), "snippet": { "kind": "snippet", "value": snippet } })
        }
        None => json!(text_edit(file.positions, edit)),
    });
    let mut changes: Vec<Value> =
        (!action.edits.is_empty()).then(|| document_edit(file, own.collect())).into_iter().collect();

    for other in cards.map(|cards| cards.facts().file_edits(&action.changes)).unwrap_or_default() {
        if other.file.is_none() && !support.creates_files {
            return None;
        }
        file.state.with_file(&other.path, other.file.as_ref().map_or("", |file| &file.text), |file| {
            changes.extend(other.file.is_none().then(|| json!({ "kind": "create", "uri": file.uri })));
            changes.push(document_edit(
                file,
                other.edits.iter().map(|edit| json!(text_edit(file.positions, edit))).collect(),
            ));
        })?;
    }
    if changes.is_empty() {
        return None;
    }
    if support.versioned_edits {
        return Some(json!({ "documentChanges": changes }));
    }
    let by_uri = changes
        .iter()
        .filter_map(|change| Some((change["textDocument"]["uri"].as_str()?.to_owned(), change["edits"].clone())));
    Some(json!({ "changes": by_uri.collect::<Map<String, Value>>() }))
}

fn document_edit(file: FileView<'_>, edits: Vec<Value>) -> Value {
    json!({ "textDocument": { "uri": file.uri, "version": file.version }, "edits": edits })
}
