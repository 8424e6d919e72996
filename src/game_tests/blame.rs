//! Finds, by experiment, which card's change makes an assertion fail.
//!
//! The main question is asked of each changed card: with only that change taken back, does the assertion see
//! something else? Everything else then stays as the author has it, so a new card's entry in the pool, or a literal
//! that was updated earlier, does not get in the way.

use anyhow::Result;

use super::run::events::{Check, RunRecord};
use super::run::lab::{Lab, TrialClasses};
use super::variants::Variants;

/// Looking for the field costs a run for each, so a card that was rewritten gets its finding on the id.
const MAX_FIELDS: usize = 8;

pub struct Blame {
    pub failure: Check,
    /// Indexes of changes. None if no card is at fault.
    pub cards: Vec<usize>,
    /// The assertion ran with those changes taken back, and saw something else. Otherwise the test merely stopped
    /// earlier without them, which does not show that the rest of the game is right.
    pub is_proven: bool,
    /// The run in which those changes were taken back, as an index into the results.
    pub baseline: usize,
}

pub struct Blames {
    pub blames: Vec<Blame>,
    pub baselines: Vec<RunRecord>,
}

/// One set of tests, and the versions of the cards that they can be run on.
pub struct Experiment<'e, 'l> {
    pub lab: &'e mut Lab<'l>,
    pub changes: &'e Variants,
    pub trial: Option<&'e TrialClasses>,
    /// The run on the author's own cards.
    pub present: &'e RunRecord,
}

impl Experiment<'_, '_> {
    pub fn blame(&mut self, failures: Vec<Check>) -> Result<Blames> {
        let (changes, present) = (&self.changes.changes, self.present);
        let all = || 0..changes.len();
        let classes = classes_of(&failures);
        let mut run =
            |is_undone: &dyn Fn(usize) -> bool| self.lab.run(&self.changes.without(is_undone), &classes, self.trial);

        // The revision's cards. Other files may need a card that was added since, so those get a second chance.
        let mut baselines = vec![run(&|_| true)?];
        if !changes.iter().all(|change| change.is_edit()) {
            baselines.push(run(&|index| changes[index].is_edit())?);
        }
        let mut blames: Vec<Blame> = Vec::new();
        for failure in failures {
            let baseline = baselines.iter().position(|old| old.reaches(&failure, present)).unwrap_or(0);
            blames.push(Blame { failure, cards: Vec::new(), is_proven: false, baseline });
        }
        let is_old = |blame: &Blame| baselines[blame.baseline].repeats(&blame.failure);
        if blames.iter().all(|blame| blame.baseline == 0 && is_old(blame)) {
            return Ok(Blames { blames, baselines });
        }

        let others = if changes.len() == 1 {
            Vec::new()
        } else {
            all().map(|one| run(&|index| index == one)).collect::<Result<_>>()?
        };
        let without = |index: usize| others.get(index).unwrap_or(&baselines[0]);
        for blame in blames.iter_mut().filter(|blame| blame.baseline > 0 || !is_old(blame)) {
            let differs = |&index: &usize| !without(index).repeats(&blame.failure);
            blame.cards =
                all().filter(differs).filter(|&index| without(index).reaches(&blame.failure, present)).collect();
            blame.is_proven = !blame.cards.is_empty() && baselines[blame.baseline].reaches(&blame.failure, present);
        }

        // Two cards may each be enough to fail an assertion, so that taking back either one changes nothing.
        let is_open = |blame: &Blame| blame.cards.is_empty() && !is_old(blame);
        if changes.len() > 1 && blames.iter().any(is_open) {
            let alone: Vec<RunRecord> = all().map(|one| run(&|index| index != one)).collect::<Result<_>>()?;
            for blame in blames.iter_mut().filter(|blame| is_open(blame)) {
                blame.cards = all().filter(|&index| alone[index].repeats(&blame.failure)).collect();
            }
        }
        // What is left is a test that cannot get that far without the change, such as a new card's own test.
        for blame in blames.iter_mut().filter(|blame| blame.cards.is_empty() && (blame.baseline > 0 || !is_old(blame)))
        {
            let is_about =
                |index: usize| changes[index].is_edit() || self.lab.names_card(&blame.failure, &changes[index].id);
            blame.cards = all().filter(|&index| !without(index).repeats(&blame.failure) && is_about(index)).collect();
        }
        Ok(Blames { blames, baselines })
    }

    /// For each failure that a card has caused, the index of the first of its changed fields that matters.
    pub fn fields(&mut self, change: usize, failures: &[&Check]) -> Result<Vec<Option<usize>>> {
        let fields = &self.changes.changes[change].fields;
        let mut found = vec![(fields.len() == 1).then_some(0); failures.len()];
        // Through Gradle, each of these runs would take seconds.
        if fields.len() > MAX_FIELDS || !self.lab.context.build.is_plain {
            return Ok(found);
        }
        for (index, field) in fields.iter().enumerate() {
            let open: Vec<usize> = (0..failures.len()).filter(|&failure| found[failure].is_none()).collect();
            if open.is_empty() {
                break;
            }
            let classes = classes_of(open.iter().map(|&failure| failures[failure]));
            let without = self.lab.run(&self.changes.without_field(change, field), &classes, self.trial)?;
            for failure in open {
                let matters = !without.repeats(failures[failure]) && without.reaches(failures[failure], self.present);
                found[failure] = matters.then_some(index);
            }
        }
        Ok(found)
    }
}

pub fn classes_of<'c>(checks: impl IntoIterator<Item = &'c Check>) -> Vec<String> {
    let mut classes: Vec<String> = Vec::new();
    for class in checks.into_iter().map(|check| &check.test.class) {
        // Gradle starts a nested class only through its outer one.
        for name in [class.split('$').next().unwrap_or(class), class] {
            classes.extend(classes.iter().all(|known| known != name).then(|| name.to_owned()));
        }
    }
    classes
}
