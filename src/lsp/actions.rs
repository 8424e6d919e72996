//! Code actions, as raw JSON because lsp-types has no snippet edits.

use serde_json::{Value, json};
use tower_lsp::lsp_types::CodeActionParams;

use super::diagnostics::diagnostic;
use super::edits::{snippet_text, text_edit};
use super::state::View;
use crate::ide::{self, Action, ActionKind, Demand};
use crate::syntax::Edit;

pub fn code_actions(view: View<'_>, params: &CodeActionParams) -> Vec<Value> {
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
    let actions = ide::actions(view.document, view.positions.span(params.range), demand);
    let shown = actions.iter().filter(|action| action.disabled.is_none() || view.support.disabled_actions);
    shown.map(|action| code_action(view, action)).collect()
}

pub const fn kind_name(kind: ActionKind) -> &'static str {
    match kind {
        ActionKind::QuickFix => "quickfix",
        ActionKind::FixAll => "source.fixAll",
        ActionKind::ScaffoldAll => "source.addUpgrades",
    }
}

fn code_action(view: View<'_>, action: &Action) -> Value {
    let mut json = json!({
        "title": action.title,
        "kind": kind_name(action.kind),
        "isPreferred": action.is_preferred,
        "data": { "safe": action.is_safe },
    });
    if let Some(finding) = &action.finding {
        json["diagnostics"] = json!([diagnostic(view, finding)]);
    }
    match action.disabled {
        Some(reason) => json["disabled"] = json!({ "reason": reason }),
        None => json["edit"] = workspace_edit(view, action),
    }
    json
}

fn workspace_edit(view: View<'_>, action: &Action) -> Value {
    let is_snippet = view.support.snippet_edits && action.edits.len() == 1;
    let edit = |edit: &Edit| match is_snippet.then(|| snippet_text(view, edit)).flatten() {
        Some(snippet) => {
            json!({ "range": view.positions.range(edit.span), "snippet": { "kind": "snippet", "value": snippet } })
        }
        None => json!(text_edit(view.positions, edit)),
    };
    let edits: Vec<Value> = action.edits.iter().map(edit).collect();
    if view.support.versioned_edits {
        json!({ "documentChanges": [{ "textDocument": { "uri": view.uri, "version": view.version }, "edits": edits }] })
    } else {
        json!({ "changes": { view.uri.as_str(): edits } })
    }
}
