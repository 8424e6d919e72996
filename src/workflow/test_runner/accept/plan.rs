//! Decides which literals may be replaced to fix a failure, or why none may.

use itertools::{Either, Itertools};

use super::trial::ProposedValue;
use crate::cards::syntax::excerpt;
use crate::workflow::test_runner::explain::ExplainedFailure;
use crate::workflow::test_runner::run::events::{AssertionOutcome, AssertionResult, RunRecord};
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
