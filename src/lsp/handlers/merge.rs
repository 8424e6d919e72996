//! The quick fix of a merge conflict. It needs git, so it is always deferred, and built by a job.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::bail;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::Url;

use crate::document::LocatedFinding;
use crate::edit::Change;
use crate::git::MergePlan;
use crate::ide::Action;
use crate::lsp::backend::Backend;
use crate::lsp::convert::uri::DocumentKey;
use crate::lsp::state::State;
use crate::lsp::view::View;
use crate::process::Cancellation;
use crate::project::Facts;
use crate::rules::{Fix, MERGE_CONFLICT};
use crate::syntax::{edits_between, printable};

pub const MERGE: &str = "merge";
const TITLE: &str = "Merge the cards, the pool and the lists by id";

/// The action, if one of the findings is a conflict. They may be in any of the files that are merged.
pub fn merge_action<'f>(cards: View<'_>, findings: impl IntoIterator<Item = &'f LocatedFinding>) -> Option<Action> {
    let conflict = findings.into_iter().find(|located| located.finding.rule == &MERGE_CONFLICT)?;
    let action = cards.path_in_git().map_or_else(disabled, |_| Action::deferred(MERGE, TITLE));
    Some(Action { is_preferred: true, finding: Some(conflict.clone()), ..action })
}

/// The open cards that are merged along with this file, which may be those cards themselves.
pub fn cards_merged_with<'s>(state: &'s State, uri: &Url) -> Option<View<'s>> {
    let key = DocumentKey::of(uri);
    let has_file = |cards: &View<'_>| cards.document.facts().list_files().any(|list| Some(&*list.path) == key.path());
    state.view(uri).or_else(|| state.views().find(has_file))
}

/// The action with its change, for the open cards at `uri`. Fails if any of the files changes while git runs.
pub async fn build_merge(backend: &Backend, uri: &Url) -> Result<Action> {
    let (path, text, facts, version) = {
        let state = backend.state();
        let cards = state.view(uri).ok_or_else(Error::content_modified)?;
        (cards.path_in_git(), cards.document.text().to_string(), Arc::clone(cards.document.facts()), cards.file.version)
    };
    let facts_for_job = Arc::clone(&facts);
    let merge = move |cancellation: &Cancellation| merge(path?, &text, &facts_for_job, cancellation);
    let merged = backend.run_job("Merging the cards", merge).await?;

    backend.process_changes();
    backend.ensure_version(uri, version)?;
    let has_same_lists = |cards: View<'_>| cards.document.facts().list_files().eq(facts.list_files());
    if !backend.state().view(uri).is_some_and(has_same_lists) {
        return Err(Error::content_modified());
    }
    Ok(merged.unwrap_or_else(disabled))
}

fn merge(path: PathBuf, text: &str, facts: &Facts, cancellation: &Cancellation) -> anyhow::Result<Action> {
    let plan = MergePlan::of(&path, text, facts, cancellation)?;
    if plan.files.is_empty() {
        bail!("git is not merging this file");
    }
    let (title, advice) = match plan.clashes() {
        0 => (TITLE.into(), None),
        clashes => (
            format!("{TITLE}, and mark what still clashes ({clashes})"),
            Some(format!("What still clashes ({clashes}) stays between conflict markers, for you to decide.")),
        ),
    };
    let edits = plan.cards.map(|merged| edits_between(text, &merged)).unwrap_or_default();
    Ok(Action { advice, ..Action::new(Fix::of(MERGE, title, Change { edits, intents: plan.intents })) })
}

fn disabled(error: anyhow::Error) -> Action {
    Action { disabled: Some(printable(&format!("{error:#}")).into()), ..Action::new(Fix::new(MERGE, TITLE, [])) }
}
