//! Finds, by experiment, which card's change makes an assertion fail.
//!
//! The cards explain a failure if today's Java passes that assertion on some earlier cards. Each change since those
//! cards is then reverted by itself, to see which ones matter. All these runs are in the sandbox.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use anyhow::Result;
use itertools::Itertools;

use super::evidence::{ExperimentResults, ExplainedFailure, FailureCause, ReferenceRun};
use super::references::{Reference, head, references};
use super::variants::CardVariants;
use crate::cards::model::list;
use crate::workflow::test_runner::build::class_files::has_string;
use crate::workflow::test_runner::options::RunGoal;
use crate::workflow::test_runner::run::events::{AssertionResult, RunRecord};
use crate::workflow::test_runner::run::jvm::TestSelection;
use crate::workflow::test_runner::run::sandbox::Sandbox;
use crate::workflow::test_runner::select::TestDependencies;

/// How many times both versions of the cards run again if a test uses randomness. A coin toss gives the expected ten
/// results about once in a thousand times.
const REPEATS: usize = 5;
/// Finding the field costs one run for each changed field. With more than this, the finding goes on the card's id.
const MAX_FIELDS: usize = 8;
const BY_CHANCE: &str = "its result differs from one run to the next";

/// The experiments on the failures of one verdict.
struct Experiments<'e, 'a> {
    sandbox: &'e mut Sandbox<'a>,
    evidence: ExperimentResults,
    /// Keyed by the text of the cards, because most failures need the same runs.
    runs: HashMap<String, Rc<RunRecord>>,
}

/// Returns an error only if cancelled. If the experiments cannot run, the failures are reported without a cause.
pub fn explain(
    sandbox: &mut Sandbox,
    verdict: &RunRecord,
    dependencies: &TestDependencies,
) -> Result<ExperimentResults> {
    let context = sandbox.context;
    let card_users = dependencies.card_users(context);
    let may_use_cards = |failure: &AssertionResult| card_users.contains(failure.test.top_class());
    let (suspects, others): (Vec<AssertionResult>, _) = verdict.failures().cloned().partition(may_use_cards);

    let mut evidence = ExperimentResults::default();
    if !suspects.is_empty() {
        let mut experiments = Experiments { sandbox, evidence: ExperimentResults::default(), runs: HashMap::new() };
        match experiments.reproduce(&suspects, dependencies).and_then(|open| experiments.find_causes(open, verdict)) {
            Ok(()) => evidence = experiments.evidence,
            Err(error) => evidence.add_unexplained(suspects, FailureCause::Unknown(format!("{error:#}"))),
        }
        context.control.cancellation.check()?;
    }
    evidence.add_unexplained(others, FailureCause::NoCard("the test does not use the cards".into()));
    Ok(evidence)
}

impl Experiments<'_, '_> {
    /// Blames cards for those of the `open` failures that they cause.
    fn find_causes(&mut self, open: Vec<AssertionResult>, verdict: &RunRecord) -> Result<()> {
        self.find_passing_cards(open)?;
        // A library may use randomness that we cannot observe, so a value is checked once more before it is written.
        let least = usize::from(self.sandbox.goal == RunGoal::NewResults);
        let repeats = if verdict.may_be_random(&self.evidence.tests.classes) { REPEATS } else { least };
        for run in self.evidence.reference_runs.clone() {
            self.rule_out_chance(&run, repeats)?;
        }
        for mut blame in std::mem::take(&mut self.evidence.blames) {
            blame.changes = self.changes_that_matter(&blame)?;
            self.evidence.blames.push(blame);
        }
        if self.sandbox.context.since.is_none() { self.rule_out_java() } else { Ok(()) }
    }

    /// Finds a small set of tests that fails in the sandbox as it did in the real run. Returns the failures in the
    /// sandbox, where soft assertions may show more of them.
    fn reproduce(&mut self, failures: &[AssertionResult], known: &TestDependencies) -> Result<Vec<AssertionResult>> {
        let (context, Self { sandbox, evidence, .. }) = (self.sandbox.context, self);
        let failed: BTreeSet<String> = failures.iter().map(|failure| failure.test.top_class().to_owned()).collect();
        if !failures.iter().any(|failure| failure.test.is_set_up()) {
            let methods = failures.iter().map(|failure| failure.test.full_name()).sorted().dedup().collect();
            sandbox.tests = TestSelection { classes: context.build.test_classes_of(&failed), methods };
            evidence.current = sandbox.run_current(&[])?;
        }
        if !failures.iter().all(|failure| evidence.current.has_failure(failure)) {
            sandbox.tests = known.with_prerequisites(&failed, context);
            evidence.current = sandbox.run_current(&[])?;
        }
        evidence.tests = sandbox.tests.clone();
        let repeated = failures.iter().filter(|failure| evidence.current.has_failure(failure));
        let repeated: BTreeSet<&str> = repeated.map(|failure| &*failure.test.id).collect();
        let random = failures.iter().filter(|failure| !repeated.contains(&*failure.test.id));
        evidence.add_unexplained(random.cloned(), FailureCause::Unknown(BY_CHANCE.into()));
        Ok(evidence.current.failures().filter(|check| repeated.contains(&*check.test.id)).cloned().collect())
    }

    /// Tries one reference after another, until each of the `open` failures has passed on one.
    fn find_passing_cards(&mut self, mut open: Vec<AssertionResult>) -> Result<()> {
        let context = self.sandbox.context;
        let mut references = references(context);
        while !open.is_empty()
            && let Some(reference) = references.next()
        {
            self.try_reference(Rc::new(reference), &mut open)?;
        }
        if !open.is_empty() {
            let (head, today) = (head(context), context.text);
            let uncommitted = head.as_ref().map(|head| changed_ids(&head.text, today));
            let unchanged_since = head.filter(|head| is_same_text(&head.text, today));
            for failure in open {
                let cause = match &unchanged_since {
                    Some(head) => FailureCause::NoCard(format!("the cards have not changed since {}", head.name())),
                    None => self.why_unexplained(&failure, uncommitted.as_ref()),
                };
                self.evidence.unexplained.push((failure, cause));
            }
        }
        Ok(())
    }

    /// Runs the tests on a reference's cards, and blames the cards for each of the `open` failures that passes there.
    fn try_reference(&mut self, reference: Rc<Reference>, open: &mut Vec<AssertionResult>) -> Result<()> {
        let (today, evidence) = (self.sandbox.context.text, &mut self.evidence);
        let variants = Rc::new(CardVariants::between(&reference.cards, today));
        for cards in variants.earlier_forms(&reference.cards) {
            let is_tried = evidence.reference_runs.iter().any(|run| run.cards == cards);
            if open.is_empty() || is_same_text(&cards, today) || is_tried {
                continue;
            }
            let record = self.sandbox.run(&cards, &[])?;
            let run = Rc::new(ReferenceRun { reference: reference.clone(), variants: variants.clone(), cards, record });
            for failure in open.extract_if(.., |failure| run.record.passes(failure, &evidence.current)) {
                evidence.blames.push(ExplainedFailure { failure, passing: run.clone(), changes: Vec::new() });
            }
            evidence.reference_runs.push(run);
        }
        Ok(())
    }

    /// `uncommitted` are the ids of the cards that differ from `HEAD`, or `None` outside git.
    fn why_unexplained(&self, failure: &AssertionResult, uncommitted: Option<&BTreeSet<String>>) -> FailureCause {
        let Some(nearest) = self.evidence.reference_runs.first() else {
            let reason = "there are no earlier cards to compare with, in git or from a green run";
            return FailureCause::Unknown(reason.into());
        };
        let name = &nearest.reference.name;
        let mut differing = self.evidence.reference_runs.iter().filter(|run| !run.record.has_failure(failure));
        let is_uncommitted = |id: &String| uncommitted.is_none_or(|ids| ids.contains(id));
        if let Some(id) = differing.find_map(|run| self.named_card(failure, &run.variants).filter(is_uncommitted)) {
            FailureCause::Card { id, field: Vec::new() }
        } else if nearest.record.has_failure(failure) {
            FailureCause::NoCard(format!("it fails the same way on the cards of {name}"))
        } else {
            FailureCause::Unknown(format!("it does not pass on the cards of {name} either"))
        }
    }

    /// A new, renamed or removed card that the failure's message or its test names. No experiment can blame such a
    /// card, because its test cannot reach the assertion on cards that lack it.
    fn named_card(&self, failure: &AssertionResult, variants: &CardVariants) -> Option<String> {
        let ids = || variants.changes.iter().filter(|change| !change.is_edit()).map(|change| &change.id);
        let message = failure.message.as_deref().unwrap_or_default();
        let folders = &self.sandbox.context.build.test_class_folders;
        let in_message = ids().find(|id| mentions_id(message, id));
        in_message.or_else(|| ids().find(|id| has_string(folders, &failure.test.class, id))).cloned()
    }

    /// Removes the blame for a failure that a repeated run does not reproduce.
    fn rule_out_chance(&mut self, run: &Rc<ReferenceRun>, repeats: usize) -> Result<()> {
        let ExperimentResults { current, blames, unexplained, .. } = &mut self.evidence;
        let is_from_run = |blame: &ExplainedFailure| Rc::ptr_eq(&blame.passing, run);
        for _ in 0..repeats {
            if !blames.iter().any(is_from_run) {
                break;
            }
            let new = self.sandbox.run_current(&[])?;
            let old = self.sandbox.run(&run.cards, &[])?;
            let is_steady = |failure: &AssertionResult| new.has_failure(failure) && old.passes(failure, current);
            let random = blames.extract_if(.., |blame| is_from_run(blame) && !is_steady(&blame.failure));
            unexplained.extend(random.map(|blame| (blame.failure, FailureCause::Unknown(BY_CHANCE.into()))));
        }
        Ok(())
    }

    /// Reverts one change at a time. Everything else stays as the author has it, because other files may need it, as
    /// the reward pool needs a new card.
    fn changes_that_matter(&mut self, blame: &ExplainedFailure) -> Result<Vec<(usize, Vec<String>)>> {
        let (variants, failure) = (&blame.passing.variants, &blame.failure);
        let (count, mut changes) = (variants.changes.len(), Vec::new());
        for change in 0..count {
            if count == 1 || self.gives_another_result(variants.without(|index| index == change), failure)? {
                changes.push(change);
            }
        }
        // Two cards may each be enough to fail the assertion, so that reverting only one changes nothing.
        if changes.is_empty() {
            for change in 0..count {
                if self.run(variants.without(|index| index != change))?.has_failure(failure) {
                    changes.push(change);
                }
            }
        }
        changes.into_iter().map(|change| Ok((change, self.field_that_matters(blame, change)?))).collect()
    }

    /// The first changed field of a card that changes the assertion's result when it is reverted. Empty if none does.
    fn field_that_matters(&mut self, blame: &ExplainedFailure, change: usize) -> Result<Vec<String>> {
        let (variants, failure) = (&blame.passing.variants, &blame.failure);
        let fields = &variants.changes[change].fields;
        if let [only] = &fields[..] {
            return Ok(only.clone());
        }
        // Through Gradle, each of these runs would take seconds.
        if fields.len() <= MAX_FIELDS && self.sandbox.context.build.can_skip_gradle {
            for field in fields {
                if self.gives_another_result(variants.without_field(change, field), failure)? {
                    return Ok(field.clone());
                }
            }
        }
        Ok(Vec::new())
    }

    /// An old value of a card may by chance cancel out a change to the Java. So a card that the author has not edited
    /// is not blamed if the Java of `HEAD`, or of the passing reference, gives the expected result with that card.
    fn rule_out_java(&mut self) -> Result<()> {
        let context = self.sandbox.context;
        let head = head(context);
        let touched = head.as_ref().map(|head| changed_ids(&head.text, context.text)).unwrap_or_default();
        let is_untouched = |blame: &ExplainedFailure| {
            !blame.changes.is_empty() && !blame.cards().any(|card| touched.contains(&card.id))
        };
        let mut untouched: Vec<ExplainedFailure> =
            self.evidence.blames.extract_if(.., |blame| is_untouched(blame)).collect();
        if untouched.is_empty() {
            return Ok(());
        }
        let mut suspects = Vec::from_iter(head.and_then(|head| Reference::of_commit(head, context)).map(Rc::new));
        suspects.extend(untouched.iter().map(|blame| Rc::clone(&blame.passing.reference)));
        suspects.dedup_by(|one, other| Rc::ptr_eq(one, other));
        for suspect in suspects.iter().filter(|suspect| suspect.has_other_java()) {
            let Some(java) = suspect.compile_java(self.sandbox)? else { continue };
            let ExperimentResults { current, unexplained, .. } = &mut self.evidence;
            let passes = |blame: &mut ExplainedFailure| {
                [context.text.into(), blame.earlier_cards_with_changes()].iter().any(|cards| {
                    self.sandbox.run(cards, &[&java]).is_ok_and(|record| record.passes(&blame.failure, current))
                })
            };
            let files = list(suspect.changed_files(), "and");
            let cause =
                FailureCause::NoCard(format!("it passes with the Java of {}, before {files} changed", suspect.name));
            unexplained.extend(untouched.extract_if(.., passes).map(|blame| (blame.failure, cause.clone())));
            if untouched.is_empty() {
                break;
            }
        }
        self.evidence.blames.extend(untouched);
        Ok(())
    }

    /// Whether the failed assertion is reached on these cards, and has another result there.
    fn gives_another_result(&mut self, cards: String, failure: &AssertionResult) -> Result<bool> {
        let record = self.run(cards)?;
        Ok(!record.has_failure(failure) && record.reaches(failure, &self.evidence.current))
    }

    fn run(&mut self, cards: String) -> Result<Rc<RunRecord>> {
        if let Some(record) = self.runs.get(&cards) {
            return Ok(Rc::clone(record));
        }
        let record = Rc::new(self.sandbox.run(&cards, &[])?);
        self.runs.insert(cards, Rc::clone(&record));
        Ok(record)
    }
}

/// Whether a message has this whole id, and not just a longer one such as `bog_fang` for `bog`.
pub fn mentions_id(message: &str, id: &str) -> bool {
    let is_in_an_id = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let is_whole =
        |at: usize| !message[..at].ends_with(is_in_an_id) && !message[at + id.len()..].starts_with(is_in_an_id);
    !id.is_empty() && message.match_indices(id).any(|(at, _)| is_whole(at))
}

fn changed_ids(old: &str, new: &str) -> BTreeSet<String> {
    CardVariants::between(old, new).changes.into_iter().map(|change| change.id).collect()
}

/// Ignores line ends, because git may convert them.
fn is_same_text(one: &str, other: &str) -> bool {
    one.lines().eq(other.lines())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_id_counts() {
        let names_bog = |message| mentions_id(message, "bog");
        assert_eq!(["no card bog_fang", "peat_bog", "bog-fang", "bogé"].map(names_bog), [false; 4]);
        assert_eq!(["bog", "[bog_fang, bog]", "no card 'bog'."].map(names_bog), [true; 3]);
    }
}
