//! The quick fixes and code lenses of a merge conflict. They need git, so a job builds each one when it is picked.

use std::sync::Arc;

use anyhow::bail;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{CodeLens, Command, MessageType, Url};

use super::apply_edit::apply_edit;
use crate::cards::change::Change;
use crate::cards::diagnostics::{CardIndex, Fix, Fixes};
use crate::cards::document::LocatedFinding;
use crate::cards::rules::{MERGE_CONFLICT, RUN_TOGETHER, SYNTAX};
use crate::cards::syntax::{Span, edits_between, printable};
use crate::ide::{self, Action, ActionKind};
use crate::lsp::backend::Backend;
use crate::lsp::convert::code_action::kind_name;
use crate::lsp::convert::commands::{ActionArgument, DeferredAction, ServerCommand, action_command, command_fix};
use crate::lsp::convert::diagnostics::diagnostic;
use crate::lsp::convert::uri::DocumentKey;
use crate::lsp::convert::workspace_edit::prepare_edit;
use crate::lsp::state::State;
use crate::lsp::view::{CardsCopy, CardsView};
use crate::system::process::Cancellation;
use crate::workflow::merge::{HandEdits, MergePlan};

pub const MERGE: &str = "merge";
const TITLE: &str = "Merge by card";
const AGAIN_TITLE: &str = "Start the merge again, by card";
const DISCARD: &str = "Discard my edits and merge";
const MAX_LENSES: usize = 50;

/// The merge action, if one of the findings is a conflict. They may be in any of the merged files.
pub fn merge_action<'f>(cards: CardsView, findings: impl IntoIterator<Item = &'f LocatedFinding>) -> Option<Action> {
    let conflict = findings.into_iter().find(|located| located.finding.rule == &MERGE_CONFLICT)?;
    let action = cards.path_in_git().map_or_else(disabled, |_| Action::deferred(MERGE, TITLE));
    Some(Action { is_preferred: true, finding: Some(conflict.clone()), ..action })
}

/// "Merge by card" on each conflict. Once the markers are gone, and until the result is staged, offers to start again.
pub fn merge_lenses(cards: CardsView) -> Vec<CodeLens> {
    let (uri, version) = (cards.file.uri, cards.file.version);
    let merge = |span: Span| {
        let (kind, range) = (kind_name(ActionKind::QuickFix).into(), cards.positions().range(span));
        let deferred = DeferredAction { id: MERGE.into(), kind, uri: uri.clone(), version, range };
        cards.code_lens(span, Command { title: TITLE.into(), ..action_command(&ActionArgument::Deferred(deferred)) })
    };
    if cards.path_in_git().is_ok() && cards.has_markers() {
        return cards.spans_of(&MERGE_CONFLICT).into_iter().take(MAX_LENSES).map(merge).collect();
    } else if !cards.last_commit.is_unmerged() {
        return Vec::new();
    }
    let places =
        [cards.document.list_key()].into_iter().chain(cards.spans_of(&RUN_TOGETHER).into_iter().take(MAX_LENSES));
    places.map(|span| cards.code_lens(span, ServerCommand::MergeAgain.with(AGAIN_TITLE, &[uri]))).collect()
}

/// "Start the merge again" as a quick fix, on damage from resolving the conflict by hand.
pub fn merge_again_action(cards: CardsView, span: Span) -> Option<Value> {
    if !cards.last_commit.is_unmerged() {
        return None;
    }
    let findings = ide::findings_at(cards.document, span, Fixes::Skip);
    let finding = findings.iter().find(|located| [&RUN_TOGETHER, &SYNTAX].contains(&located.finding.rule))?;
    let command = ServerCommand::MergeAgain.with(AGAIN_TITLE, &[cards.file.uri]);
    Some(command_fix("merge-again", command, &[diagnostic(cards.file, finding)]))
}

/// Merges git's versions over whatever the files hold now, if the author confirms it.
pub async fn merge_again(backend: &Backend, uri: Option<Url>) -> Result<()> {
    let refuse = |reason: String| backend.warn(&format!("Cannot merge again: {reason}"));
    let uri = backend.cards_for_command(uri).await;
    let Ok(uri) = uri.map_err(|error| refuse(error.to_string())) else { return Ok(()) };
    let question = "Merge git's versions of the cards, the pool and the lists of ids again? What you have changed in \
        their conflicted files since git stopped will be replaced.";
    if backend.ask(MessageType::WARNING, question, vec![DISCARD.into(), "Cancel".into()]).await != Some(0) {
        return Ok(());
    }
    backend.state().recheck_files_for_fixes();
    backend.process_changes();
    let Action { fix, disabled, advice, .. } = build_merge(backend, &uri, HandEdits::Discard).await?;
    let prepare = |cards: CardsView| prepare_edit(TITLE, cards.file, Some(cards), &fix.change);
    let prepared = match disabled {
        Some(reason) => Err(reason.into()),
        None => backend.state().view(&uri).map_or(Ok(None), prepare),
    };
    match prepared {
        Ok(Some(prepared)) => drop(apply_edit(backend, prepared).await),
        Ok(None) => backend.inform("The files already are what a merge by card gives"),
        Err(reason) => refuse(reason),
    }
    advice.iter().for_each(|advice| backend.inform(advice));
    Ok(())
}

/// The open cards that are merged together with this file. The file may be those cards.
pub fn cards_merged_with<'s>(state: &'s State, uri: &Url) -> Option<CardsView<'s>> {
    let key = DocumentKey::of(uri);
    let has_file = |cards: &CardsView| cards.document.facts().list_files().any(|list| Some(&*list.path) == key.path());
    state.view(uri).or_else(|| state.views().find(has_file))
}

/// Builds the merge action with its change. Fails if any of the files changes while git runs.
pub async fn build_merge(backend: &Backend, uri: &Url, edits: HandEdits) -> Result<Action> {
    let copy = backend.state().view(uri).map(CardsView::copy_for_job).ok_or_else(Error::content_modified)?;
    let (facts, version) = (Arc::clone(&copy.facts), backend.state().version(uri));
    let merged = backend.run_job("Merging the cards", move |cancellation| merge(copy, edits, cancellation)).await?;

    backend.process_changes();
    backend.ensure_version(uri, version)?;
    let has_same_lists = |cards: CardsView| cards.document.facts().list_files().eq(facts.list_files());
    if !backend.state().view(uri).is_some_and(has_same_lists) {
        return Err(Error::content_modified());
    }
    Ok(merged.unwrap_or_else(disabled))
}

fn merge(CardsCopy { path, text, facts }: CardsCopy, edits: HandEdits, job: &Cancellation) -> anyhow::Result<Action> {
    let plan = MergePlan::of(&path?, &text, &facts, edits, job)?;
    if plan.files.is_empty() {
        bail!("git is not merging this file");
    }
    let (mut title, mut advice, conflicts) = (TITLE.to_owned(), None, plan.conflicts());
    if conflicts > 0 {
        title += &format!(", and mark the remaining conflicts ({conflicts})");
        let usual = format!("The remaining conflicts ({conflicts}) stay between markers, for you to resolve.");
        advice = Some(plan.advice.map_or(usual, String::from));
    }
    let edits = plan.cards.map(|merged| edits_between(&text, &merged)).unwrap_or_default();
    Ok(Action { advice, ..Action::new(Fix::of(MERGE, title, Change { edits, intents: plan.intents })) })
}

fn disabled(error: anyhow::Error) -> Action {
    Action { disabled: Some(printable(&format!("{error:#}")).into()), ..Action::new(Fix::new(MERGE, TITLE, [])) }
}
