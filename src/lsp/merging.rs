//! The quick fix of a merge conflict. It is made only on request, since it needs git.

use serde_json::{Value, json};
use tower_lsp::lsp_types::Diagnostic;

use super::commands::applied_command;
use super::uri::DocumentKey;
use super::view::View;
use super::workspace_edit::WorkspaceEdit;
use crate::project::MergePlan;
use crate::syntax::{edits_between, printable};

const TITLE: &str = "Merge the cards, the pool and the lists by id";

/// `conflict` may be in any of the files that are merged.
pub fn merge_action(cards: View<'_>, conflict: Diagnostic) -> Option<Value> {
    let mut action = json!({
        "title": TITLE,
        "kind": "quickfix",
        "isPreferred": true,
        "diagnostics": [conflict],
        "data": { "id": "merge", "safe": false },
    });
    match plan(cards) {
        Ok((edit, clashes)) => {
            action["edit"] = edit.to_json()?;
            if let Some(command) = applied_command(&edit.receipts) {
                action["command"] = json!(command);
            }
            if clashes > 0 {
                action["title"] = format!("{TITLE}, and mark what still clashes ({clashes})").into();
            }
        }
        Err(reason) if cards.support().disabled_actions => action["disabled"] = json!({ "reason": printable(&reason) }),
        Err(_) => return None,
    }
    Some(action)
}

fn plan(cards: View<'_>) -> Result<(WorkspaceEdit, usize), String> {
    if !cards.support().allows_git {
        return Err("Git is not run in a folder that is not trusted".into());
    }
    let (key, document) = (DocumentKey::of(cards.file.uri), cards.document);
    let path = key.path().ok_or("The file has not been saved")?;
    let text = document.text().to_string();
    let mut plan = MergePlan::of(path, &text, document.facts()).map_err(|error| format!("{error:#}"))?;
    if plan.files.is_empty() {
        return Err("Git is not merging this file".into());
    }
    if let Some(whole) = plan.change.edits.pop() {
        plan.change.edits = edits_between(&text, &whole.new.text);
    }
    let mut edit = WorkspaceEdit::of(cards.file, Some(cards), &plan.change);
    edit.obstacle.take().map_or(Ok((edit, plan.clashes())), Err)
}
