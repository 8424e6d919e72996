//! Finds, by experiment, which card's change makes an assertion fail.
//!
//! The cards explain a failure if today's Java passes that assertion on some earlier cards. Then each change since is
//! taken back by itself, to see which of them matter. All these runs are of the same classes, in the same lab.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use anyhow::Result;

use super::build::class_files::has_string;
use super::earlier::{Earlier, Remembered, earlier_states};
use super::report::Cause;
use super::run::events::{Check, RunRecord};
use super::run::lab::Lab;
use super::usage::Knowledge;
use super::variants::{CardChange, Renamed, Variants};
use crate::git::Committed;

/// How often both versions of the cards are run again where chance may decide. A tossed coin gives the right ten
/// results once in a thousand times.
const REPEATS: usize = 5;
/// Looking for the field costs a run for each, so a card that was rewritten gets its finding on the id.
const MAX_FIELDS: usize = 8;
const BY_CHANCE: &str = "its result differs from one run to the next";

pub struct Inquiry<'l> {
    pub lab: Lab<'l>,
    pub since: Option<Committed>,
    /// Also repeat the tests in which no use of chance was observed.
    pub repeats_all: bool,
}

#[derive(Default)]
pub struct Evidence {
    /// What every experiment has run: the failed classes, and those that they need.
    pub classes: Vec<String>,
    /// The experiment on the author's own cards. Its soft assertions show more failures than the verdict does.
    pub present: RunRecord,
    pub blames: Vec<Blame>,
    pub unexplained: Vec<(Check, Cause)>,
    /// All that were tried, the likeliest first.
    pub baselines: Vec<Rc<EarlierRun>>,
}

/// A failure that the cards explain.
#[derive(Clone)]
pub struct Blame {
    pub failure: Check,
    pub baseline: Rc<EarlierRun>,
    /// Indexes of the baseline's changes that matter. There are none if only the file as a whole does.
    pub changes: Vec<usize>,
}

/// Earlier cards, and how today's tests run on them.
pub struct EarlierRun {
    pub earlier: Rc<Earlier>,
    pub variants: Rc<Variants>,
    pub record: RunRecord,
    cards: String,
}

impl Inquiry<'_> {
    /// Fails only if it is cancelled. A verdict stands even if no experiment can be run.
    pub fn explain(&mut self, verdict: &RunRecord, knowledge: &Knowledge) -> Result<Evidence> {
        let context = self.lab.context;
        let card_users = knowledge.card_users(context);
        let may_use_cards = |failure: &Check| card_users.contains(failure.test.top_class());
        let (suspects, others): (Vec<Check>, Vec<Check>) = verdict.failures().cloned().partition(may_use_cards);

        let mut evidence = Evidence::default();
        if !suspects.is_empty() {
            let failed = suspects.iter().map(|failure| failure.test.top_class().to_owned()).collect();
            let classes = knowledge.classes_to_run(failed, context);
            evidence = self.experiment(&suspects, classes, knowledge).unwrap_or_else(|error| {
                let cause = Cause::Unknown(format!("{error:#}"));
                Evidence {
                    unexplained: suspects.into_iter().map(|failure| (failure, cause.clone())).collect(),
                    ..evidence
                }
            });
            context.control.cancellation.check()?;
        }
        let no_card = Cause::NoCard("the test does not use the cards".into());
        evidence.unexplained.extend(others.into_iter().map(|failure| (failure, no_card.clone())));
        Ok(evidence)
    }

    fn experiment(&mut self, failures: &[Check], classes: Vec<String>, knowledge: &Knowledge) -> Result<Evidence> {
        let present = self.lab.run(self.lab.context.text, &classes, &[])?;
        let mut evidence = Evidence { classes, present, ..Evidence::default() };
        // Soft assertions may show more failures in a test, or the lab may not fail it at all.
        let repeated: BTreeSet<&str> = failures
            .iter()
            .filter(|failure| evidence.present.repeats(failure))
            .map(|failure| &*failure.test.id)
            .collect();
        for failure in failures.iter().filter(|failure| !repeated.contains(&*failure.test.id)) {
            evidence.unexplained.push((failure.clone(), Cause::Unknown(BY_CHANCE.into())));
        }
        let open = evidence.present.failures().filter(|check| repeated.contains(&*check.test.id));
        let baselines = self.find_baselines(open.cloned().collect(), &mut evidence)?;
        for baseline in &baselines {
            self.rule_out_chance(baseline, &mut evidence, knowledge)?;
            self.find_changes(baseline, &mut evidence)?;
        }
        evidence.baselines = baselines;
        Ok(evidence)
    }

    /// Tries one earlier state after another, until each of the `open` failures has passed on one.
    fn find_baselines(&mut self, mut open: Vec<Check>, evidence: &mut Evidence) -> Result<Vec<Rc<EarlierRun>>> {
        let context = self.lab.context;
        let mut baselines: Vec<Rc<EarlierRun>> = Vec::new();
        let mut states = earlier_states(context, self.since.clone());
        let mut unchanged_since: Option<String> = None;
        // A test that has passed on these very cards cannot fail because of them.
        let is_cleared = self.since.is_none() && Remembered::read(context).was_green_on(context.text);
        while !open.is_empty()
            && let Some(earlier) = states.next()
        {
            if earlier.cards == context.text {
                unchanged_since.get_or_insert(earlier.name);
                if is_cleared {
                    break;
                }
                continue;
            }
            self.try_earlier(Rc::new(earlier), &mut open, &mut baselines, evidence)?;
        }
        for failure in open {
            let cause = self.why_unexplained(&failure, &baselines, unchanged_since.as_deref());
            evidence.unexplained.push((failure, cause));
        }
        Ok(baselines)
    }

    /// Runs the tests on each form of some earlier cards, and blames the cards for the `open` failures that pass there.
    fn try_earlier(
        &mut self,
        earlier: Rc<Earlier>,
        open: &mut Vec<Check>,
        tried: &mut Vec<Rc<EarlierRun>>,
        evidence: &mut Evidence,
    ) -> Result<()> {
        let today = self.lab.context.text;
        let variants = Rc::new(Variants::between(&earlier.cards, today));
        for cards in variants.baselines(&earlier.cards) {
            if open.is_empty() || cards == today || tried.iter().any(|run| run.cards == cards) {
                continue;
            }
            let record = self.lab.run(&cards, &evidence.classes, &[])?;
            let baseline = Rc::new(EarlierRun { earlier: earlier.clone(), variants: variants.clone(), record, cards });
            for failure in open.extract_if(.., |failure| baseline.record.passes(failure, &evidence.present)) {
                evidence.blames.push(Blame { failure, baseline: baseline.clone(), changes: Vec::new() });
            }
            tried.push(baseline);
        }
        Ok(())
    }

    fn why_unexplained(&self, failure: &Check, baselines: &[Rc<EarlierRun>], unchanged_since: Option<&str>) -> Cause {
        if let Some(name) = unchanged_since {
            return Cause::NoCard(format!("the cards have not changed since {name}"));
        }
        let Some(latest) = baselines.first() else {
            return Cause::Unknown("there are no earlier cards to compare with, in git or from a green run".into());
        };
        let name = &latest.earlier.name;
        if latest.record.repeats(failure) {
            return Cause::NoCard(format!("it fails the same way on the cards of {name}"));
        }
        match self.named_card(failure, &latest.variants) {
            Some(id) => Cause::Card { id, field: Vec::new() },
            None => Cause::Unknown(format!("it does not pass on the cards of {name} either")),
        }
    }

    /// A new, renamed or removed card that a failure names, or else its test does. A new card's own test cannot get
    /// that far on any cards that lack it, so no experiment can blame it.
    fn named_card(&self, failure: &Check, variants: &Variants) -> Option<String> {
        let ids = || variants.changes.iter().filter(|change| !change.is_edit()).map(|change| &change.id);
        let message = failure.message.as_deref().unwrap_or_default();
        let folders = &self.lab.context.build.test_class_folders;
        let in_message = ids().find(|id| message.contains(id.as_str()));
        in_message.or_else(|| ids().find(|id| has_string(folders, &failure.test.class, id))).cloned()
    }

    /// Takes the blame away from the cards where a repeat gives another result.
    fn rule_out_chance(
        &mut self,
        baseline: &Rc<EarlierRun>,
        evidence: &mut Evidence,
        knowledge: &Knowledge,
    ) -> Result<()> {
        let takes_chances = |class: &String| knowledge.class(class).is_none_or(|known| known.usage.takes_chances);
        let top_classes = evidence.classes.iter().filter(|class| !class.contains('$'));
        if !self.repeats_all && !top_classes.into_iter().any(takes_chances) {
            return Ok(());
        }
        for _ in 0..REPEATS {
            if !evidence.blames.iter().any(|blame| blame.is_on(baseline)) {
                break;
            }
            let new = self.lab.run(self.lab.context.text, &evidence.classes, &[])?;
            let old = self.lab.run(&baseline.cards, &evidence.classes, &[])?;
            let is_steady = |failure: &Check| new.repeats(failure) && old.passes(failure, &evidence.present);
            let random = evidence.blames.extract_if(.., |blame| blame.is_on(baseline) && !is_steady(&blame.failure));
            evidence.unexplained.extend(random.map(|blame| (blame.failure, Cause::Unknown(BY_CHANCE.into()))));
        }
        Ok(())
    }

    /// With only one change taken back, all else stays as the author has it, so that a new card's entry in the pool
    /// does not get in the way.
    fn find_changes(&mut self, baseline: &Rc<EarlierRun>, evidence: &mut Evidence) -> Result<()> {
        let (variants, count) = (&baseline.variants, baseline.variants.changes.len());
        let mut blames: Vec<&mut Blame> = evidence.blames.iter_mut().filter(|blame| blame.is_on(baseline)).collect();
        if count == 1 || blames.is_empty() {
            blames.iter_mut().for_each(|blame| blame.changes.push(0));
            return Ok(());
        }
        for change in 0..count {
            let without = self.lab.run(&variants.without(|index| index == change), &evidence.classes, &[])?;
            for blame in
                blames.iter_mut().filter(|blame| has_another_result(&without, &blame.failure, &evidence.present))
            {
                blame.changes.push(change);
            }
        }
        // Two cards may each be enough to fail an assertion, so that taking back either one changes nothing.
        blames.retain(|blame| blame.changes.is_empty());
        if blames.is_empty() {
            return Ok(());
        }
        for change in 0..count {
            let alone = self.lab.run(&variants.without(|index| index != change), &evidence.classes, &[])?;
            for blame in blames.iter_mut().filter(|blame| alone.repeats(&blame.failure)) {
                blame.changes.push(change);
            }
        }
        Ok(())
    }

    /// Every failed assertion, once for each card that causes it.
    pub fn causes(&mut self, evidence: &Evidence) -> Vec<(Check, Cause)> {
        let (mut causes, mut runs) = (Vec::new(), HashMap::new());
        for blame in &evidence.blames {
            if blame.changes.is_empty() {
                let cause = Cause::Unknown("only the change to the file as a whole explains it".into());
                causes.push((blame.failure.clone(), cause));
            }
            for &change in &blame.changes {
                let id = blame.baseline.variants.changes[change].id.clone();
                let field = self.field_that_matters(blame, change, evidence, &mut runs).unwrap_or_default();
                causes.push((blame.failure.clone(), Cause::Card { id, field }));
            }
        }
        causes.extend(evidence.unexplained.iter().cloned());
        causes
    }

    /// The first of a card's changed values without which the assertion sees something else. `runs` keeps the
    /// experiments by the text of their cards, as most failures need the same ones.
    fn field_that_matters(
        &mut self,
        blame: &Blame,
        change: usize,
        evidence: &Evidence,
        runs: &mut HashMap<String, RunRecord>,
    ) -> Option<Vec<String>> {
        let variants = &blame.baseline.variants;
        let fields = &variants.changes[change].fields;
        // Through Gradle, each of these runs would take seconds.
        if fields.len() < 2 || fields.len() > MAX_FIELDS || !self.lab.context.build.is_plain {
            return fields.first().filter(|_| fields.len() == 1).cloned();
        }
        for field in fields {
            let cards = variants.without_field(change, field);
            if !runs.contains_key(&cards) {
                runs.insert(cards.clone(), self.lab.run(&cards, &evidence.classes, &[]).ok()?);
            }
            if has_another_result(&runs[&cards], &blame.failure, &evidence.present) {
                return Some(field.clone());
            }
        }
        None
    }
}

/// Whether an experiment has reached the assertion of a failure in the run `present`, and seen something else there.
fn has_another_result(experiment: &RunRecord, failure: &Check, present: &RunRecord) -> bool {
    !experiment.repeats(failure) && experiment.reaches(failure, present)
}

impl Evidence {
    /// Each id or picture that a card has had in some baseline, with the card's id and what it has in its place today.
    pub fn renames(&self) -> Vec<Renamed> {
        let changes = self.baselines.iter().flat_map(|baseline| &baseline.variants.changes);
        let renames: BTreeSet<&Renamed> = changes.flat_map(|change| &change.renamed).collect();
        renames.into_iter().cloned().collect()
    }
}

impl Blame {
    pub fn cards(&self) -> impl Iterator<Item = &CardChange> {
        self.changes.iter().map(|&index| &self.baseline.variants.changes[index])
    }

    fn is_on(&self, baseline: &Rc<EarlierRun>) -> bool {
        Rc::ptr_eq(&self.baseline, baseline)
    }
}
