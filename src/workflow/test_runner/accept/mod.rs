//! Works out new expected values for the tests. Nothing here writes to the author's files.
//!
//! A value is offered only if today's Java passes the assertion on some earlier cards, and gives the new value on every
//! repeat. `explain` has established both. `plan` finds the literals that may be replaced, `trial` tries new values in
//! copies of the tests, and `old_java` checks that no change to the game's Java caused the new value.
//!
//! `old_names` tries a renamed card's new id in the same way, and `cases` adds and updates each card's `case`.

mod cases;
mod old_java;
mod old_names;
mod outcome;
mod plan;
mod trial;

use anyhow::Result;
use itertools::Itertools;

use super::explain::{ExperimentResults, ExplainedFailure, FailureCause};
use super::report::FailedAssertion;
use super::run::events::AssertionResult;
use super::run::sandbox::Sandbox;
use super::select::TestDependencies;
use super::test_sources::TestSources;
use crate::cards::syntax::excerpt;
use outcome::SkippedFailure;
pub use outcome::{AcceptedResults, NewValue, NewValueKind};
use plan::{BY_HAND, Refusal, RemovedCardTests, needs_removed_card, plans};
use trial::Trial;

/// An assertion that stops its test hides the next one, so each round may uncover more failures.
const MAX_ROUNDS: usize = 12;
/// Each guess among several equal literals costs a compilation.
const MAX_CANDIDATES: usize = 6;

pub fn accept(
    sandbox: &mut Sandbox,
    evidence: &ExperimentResults,
    known: &TestDependencies,
) -> Result<AcceptedResults> {
    let failed = evidence.current.failures().map(|failure| failure.test.top_class().to_owned()).collect();
    // All the tests of the cards run in each trial, because none of them may get worse.
    let (all, failed) = (known.card_tests(sandbox.context), known.with_prerequisites(&failed, sandbox.context));

    let removed = RemovedCardTests::find(sandbox, evidence)?;
    sandbox.tests = failed.clone();
    let renamed = old_names::try_new_names(sandbox, evidence)?;
    let cases = cases::update_cases(sandbox, evidence, &failed, &all)?;
    let (mut values, mut left_alone) = (renamed.values, cases.accepted.left_alone);
    values.extend(cases.accepted.values);
    values.retain(|value| !removed.deletes(value));

    let mut is_unhandled = |failure: &AssertionResult| {
        let is_in_a_case = cases.places.iter().any(|(path, span)| sandbox.sources.passes_through(failure, path, *span));
        !renamed.fixed.contains(&failure.test) && !is_in_a_case && !removed.covers(failure)
    };
    let blames = evidence.blames.iter().filter(|blame| is_unhandled(&blame.failure)).cloned().collect_vec();
    let unexplained = evidence.unexplained.iter().filter(|(failure, _)| is_unhandled(failure));
    let mut refusals: Vec<Refusal> =
        unexplained.map(|(it, cause)| (it.clone(), why_unexplained(cause, evidence))).collect();
    if !blames.is_empty() {
        sandbox.tests = all;
        let (best, refused) = try_values(sandbox, blames)?;
        refusals.extend(refused);
        sandbox.tests = evidence.tests.clone();
        let changed_code = old_java::suspect_files(sandbox, &best)?;
        values.extend(best.guesses.into_iter().zip(changed_code).map(|(guess, files)| NewValue::of(guess, files)));
    }
    left_alone.extend(refusals.iter().map(|(failure, reason)| left_alone_at(failure, reason, &mut sandbox.sources)));
    values.extend(removed.accepted.values);
    left_alone.extend(removed.accepted.left_alone);
    values.sort_by(|one: &NewValue, other| one.sort_key().cmp(&other.sort_key()));
    Ok(AcceptedResults { values, left_alone })
}

fn try_values(sandbox: &mut Sandbox, first: Vec<ExplainedFailure>) -> Result<(Trial, Vec<Refusal>)> {
    let mut best = Trial { guesses: Vec::new(), classes: None, record: sandbox.run_current(&[])? };
    let (mut blames, mut refused) = (first.clone(), Vec::<Refusal>::new());
    let at_start: Vec<AssertionResult> = best.record.failures().cloned().collect();
    for _ in 0..MAX_ROUNDS {
        let (mut pending, refusals) = plans(blames, &best.record, &mut sandbox.sources);
        refused.extend(refusals);
        for attempt in 0..MAX_CANDIDATES {
            pending.retain(|plan| best.record.has_failure(&plan.blame.failure));
            best.keep_what_works(pending.iter().filter_map(|plan| plan.guess(attempt)).collect(), sandbox)?;
        }
        let reason = format!("Writing the new result there does not make the tests pass. {BY_HAND}");
        refused.extend(pending.into_iter().map(|plan| (plan.blame.failure, reason.clone())));

        let known = || refused.iter().map(|(failure, _)| failure).chain(&at_start);
        let is_new = |failure: &&AssertionResult| !known().any(|old| old.is_same_failure(failure));
        blames = best.record.failures().filter(is_new).filter_map(|failure| inherit_blame(failure, &first)).collect();
        if blames.is_empty() {
            break;
        }
    }
    refused.retain(|(failure, _)| best.record.has_failure(failure));
    Ok((best, refused))
}

/// A failure that was hidden by an earlier one in the same test is blamed on the same cards.
fn inherit_blame(failure: &AssertionResult, blames: &[ExplainedFailure]) -> Option<ExplainedFailure> {
    let before = blames.iter().rfind(|blame| blame.failure.test == failure.test)?;
    Some(ExplainedFailure { failure: failure.clone(), ..before.clone() })
}

fn why_unexplained(cause: &FailureCause, evidence: &ExperimentResults) -> String {
    match cause {
        FailureCause::Card { id, .. } if evidence.was_removed(id) => needs_removed_card(id),
        FailureCause::Card { id, .. } => {
            format!("It has never passed with {}, so nothing shows that the result is right. {BY_HAND}", excerpt(id))
        }
        FailureCause::NoCard(reason) | FailureCause::Unknown(reason) => {
            format!("No change to a card explains it: {reason}. Look for the cause in the Java")
        }
    }
}

fn left_alone_at(failure: &AssertionResult, reason: &str, sources: &mut TestSources) -> SkippedFailure {
    let FailedAssertion { message, place, .. } = FailedAssertion::of(failure, sources);
    SkippedFailure { place, reason: format!("{message}, in {}. {reason}", failure.test.short_name()) }
}
