//! Decides which literals may be replaced to fix a failure, or why none may.

use std::sync::Arc;

use anyhow::Result;
use itertools::{Either, Itertools};

use super::outcome::{AcceptedResults, NewValue, NewValueKind, SkippedFailure};
use super::trial::{ProposedValue, compile_edited};
use crate::cards::diff::CardList;
use crate::cards::model::Vocabulary;
use crate::cards::syntax::{Edit, excerpt};
use crate::workflow::test_runner::explain::{ExperimentResults, ExplainedFailure};
use crate::workflow::test_runner::run::events::{AssertionOutcome, AssertionResult, RunRecord};
use crate::workflow::test_runner::run::sandbox::Sandbox;
use crate::workflow::test_runner::test_sources::{CandidateLiteral, TestSources};

/// Signs that a test takes one of a card's effects by its index.
const EFFECT_BY_POSITION: [&str; 4] = ["effects[", "effects()[", "effects.get", "effects().get"];
const SHIFTED: &str = "The card's effects have moved up or down, so the new result may be another effect's. \
    Give the test the effects' new places";
/// A bound is often a rule that the card should keep, so the advice names the card first.
const NOT_PLAIN: &str = "We can replace only a plain number or text, and not a bound, a sum or a list. \
    Change the card so that it passes, or change the test by hand if that is out of date";
pub const BY_HAND: &str = "If the result is right, change the test by hand";

/// A failure, with the reason to leave it alone.
pub type Refusal = (AssertionResult, String);

pub struct ReplacementPlan {
    pub blame: ExplainedFailure,
    /// More than one literal may have the expected value. A run will show which is the right one.
    candidates: Vec<CandidateLiteral>,
}

impl ReplacementPlan {
    pub fn guess(&self, attempt: usize) -> Option<ProposedValue> {
        Some(ProposedValue { literal: self.candidates.get(attempt)?.clone(), blame: self.blame.clone() })
    }
}

/// For each failure, its plan or its refusal. `record` is the best run so far.
pub fn plans(
    blames: Vec<ExplainedFailure>,
    record: &RunRecord,
    sources: &mut TestSources,
) -> (Vec<ReplacementPlan>, Vec<Refusal>) {
    let passed = record.checks.iter().filter(|check| check.outcome == AssertionOutcome::Passed);
    let same_value = passed.filter(|check| blames.iter().any(|blame| blame.failure.expected == check.expected));
    // These are the literals that passing assertions need. Where a check has several, we cannot tell which it needs.
    let needed = same_value.map(|check| sources.candidates(check)).filter(|all| all.len() == 1).concat();
    let found = blames.iter().map(|blame| candidates(blame, &needed, sources)).collect_vec();
    let refused = blames.iter().zip(&found).filter(|(_, found)| found.is_err()).map(|(it, _)| it.clone()).collect_vec();
    let plan = |(blame, found): (ExplainedFailure, Candidates)| {
        // If the test also fails on, say, the length of the effects, its other values may belong to other effects.
        let is_shifted =
            |it: &ExplainedFailure| it.failure.test == blame.failure.test && share_shifted_card(&blame, it);
        match found {
            Ok(_) if refused.iter().any(is_shifted) => Either::Right((blame.failure, SHIFTED.into())),
            Ok(candidates) => Either::Left(ReplacementPlan { blame, candidates }),
            Err(reason) => Either::Right((blame.failure, reason)),
        }
    };
    blames.into_iter().zip(found).partition_map(plan)
}

pub fn needs_removed_card(id: &str) -> String {
    format!("It still needs {}, which was removed. Change the test by hand", excerpt(id))
}

/// The literals that may be replaced, or why none may.
type Candidates = Result<Vec<CandidateLiteral>, String>;

fn candidates(blame: &ExplainedFailure, needed: &[CandidateLiteral], sources: &mut TestSources) -> Candidates {
    let (failure, earlier) = (&blame.failure, &blame.passing.reference.name);
    if blame.changes.is_empty() {
        return Err(format!("No single card's change explains it. {BY_HAND}"));
    }
    let mut candidates = sources.candidates(failure);
    candidates.retain(|candidate| candidate.new.is_some());
    let Some(first) = candidates.first() else {
        let removed = blame.cards().find(|card| card.is_removal());
        return Err(removed.map_or(NOT_PLAIN.into(), |card| needs_removed_card(&card.id)));
    };
    if !blame.passing.record.has_passed_with(failure, &first.value) {
        return Err(format!(
            "It does not run on the cards of {earlier}, so nothing shows that it has ever held. {BY_HAND}"
        ));
    }
    let code = sources.code_around(failure, &candidates);
    if is_zero_or_empty(first) && !blame.cards().any(|card| code.contains(&card.id)) {
        return Err("That is a rule for all the cards, so change the card that breaks it".into());
    }
    let goes_by_position = EFFECT_BY_POSITION.iter().any(|sign| code.to_lowercase().contains(sign));
    if goes_by_position && blame.cards().any(|card| card.shifts_effects) {
        return Err(SHIFTED.into());
    }
    candidates.retain(|candidate| !needed.iter().any(|other| other.is_at(candidate)));
    if candidates.is_empty() {
        return Err("An assertion that passes needs this value too. Give each its own, and accept again".into());
    }
    Ok(candidates)
}

/// As in `assertEquals(0, offenders)`.
fn is_zero_or_empty(literal: &CandidateLiteral) -> bool {
    matches!(literal.value.printed().as_str(), "0" | "0.0" | "" | "[]")
}

fn share_shifted_card(one: &ExplainedFailure, other: &ExplainedFailure) -> bool {
    one.cards().any(|card| card.shifts_effects && other.cards().any(|same| same.id == card.id))
}

/// The tests that still use a removed card. No new value can fix them.
#[derive(Default)]
pub struct RemovedCardTests {
    /// The deletions to offer, and the tests that the author must change.
    pub accepted: AcceptedResults,
    /// The failures that a removed card causes in those tests.
    failures: Vec<AssertionResult>,
    /// The full names of the methods whose deletion is offered.
    deleted: Vec<String>,
}

impl RemovedCardTests {
    pub fn find(sandbox: &Sandbox, evidence: &ExperimentResults) -> Result<Self> {
        let (mut found, cards) = (Self::default(), CardList::read(sandbox.context.text, &Vocabulary::default()).cards);
        for (failure, cause) in evidence.causes() {
            let Some(id) = cause.card().filter(|id| evidence.was_removed(id)) else { continue };
            let Some((file, method)) = sandbox.sources.test_method(&failure.test) else { continue };
            let Some(place) = method.place_of(id) else { continue };
            let is_known = found.failures.iter().any(|known| known.test.full_name() == failure.test.full_name());
            found.failures.push(failure.clone());
            if is_known {
                continue;
            }
            let names_another_card = cards.iter().flat_map(|card| &card.id).any(|id| method.place_of(id).is_some());
            // Deleting the method must leave code that compiles, as other code may call it.
            let deletion = vec![(&*file, Edit::delete(method.lines))];
            if !names_another_card && compile_edited(sandbox, deletion)?.is_some() {
                found.deleted.push(failure.test.full_name());
                let (kind, test) = (NewValueKind::DeletedTest { lines: method.lines }, failure.test.short_name());
                found.accepted.values.push(NewValue::new(kind, id, test, &file, method.name_span, String::new()));
            } else {
                let (test, id) = (failure.test.short_name(), excerpt(id));
                let reason = format!("{test} still uses {id}, which was removed. Take that card out of the test");
                found.accepted.left_alone.push(SkippedFailure { place: Some((Arc::clone(&file), place)), reason });
            }
        }
        Ok(found)
    }

    /// Whether a failure is already handled here.
    pub fn covers(&self, failure: &AssertionResult) -> bool {
        self.deleted.contains(&failure.test.full_name())
            || self.failures.iter().any(|known| known.is_same_failure(failure))
    }

    /// Whether a value lies in a method whose deletion is offered.
    pub fn deletes(&self, value: &NewValue) -> bool {
        self.accepted.values.iter().any(|deletion| {
            deletion.file.path == value.file.path
                && matches!(deletion.kind, NewValueKind::DeletedTest { lines } if lines.meets(value.span))
        })
    }
}
