//! The quick fix of a merge conflict. It needs git, so the finding cannot carry it.

use anyhow::{Result, bail};

use crate::document::LocatedFinding;
use crate::edit::Change;
use crate::git::MergePlan;
use crate::ide::Action;
use crate::lsp::convert::workspace_edit::WorkspaceEdit;
use crate::lsp::view::View;
use crate::rules::Fix;
use crate::syntax::{edits_between, printable};

const ID: &str = "merge";
const TITLE: &str = "Merge the cards, the pool and the lists by id";

/// `conflict` may be in any of the files that are merged.
pub fn merge_action(cards: View<'_>, conflict: &LocatedFinding) -> Action {
    let (fix, disabled) = match merge(cards) {
        Ok(fix) => (fix, None),
        Err(error) => (Fix::new(ID, TITLE, []), Some(printable(&format!("{error:#}")).into())),
    };
    Action { is_preferred: true, disabled, finding: Some(conflict.clone()), ..Action::new(fix) }
}

fn merge(cards: View<'_>) -> Result<Fix> {
    let text = cards.document.text().to_string();
    let plan = MergePlan::of(&cards.path_in_git()?, &text, cards.document.facts())?;
    if plan.files.is_empty() {
        bail!("git is not merging this file");
    }
    let title = match plan.clashes() {
        0 => TITLE.into(),
        clashes => format!("{TITLE}, and mark what still clashes ({clashes})"),
    };
    let edits = plan.cards.map(|merged| edits_between(&text, &merged)).unwrap_or_default();
    let change = Change { edits, intents: plan.intents };
    // Other fixes go ahead without a file that is out of reach. Half a merge would pass for a whole one.
    if let Some(obstacle) = WorkspaceEdit::of(cards.file, Some(cards), &change).obstacle {
        bail!(obstacle);
    }
    Ok(Fix::of(ID, title, change))
}
