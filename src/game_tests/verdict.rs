//! The verdict: what Gradle's whole suite would say, from as few of its classes as will do.
//!
//! Each run here is in a JVM of its own, on the author's own files, with JUnit's own assertions.

use std::collections::BTreeSet;
use std::time::SystemTime;

use anyhow::{Result, bail};

use super::blame::{Evidence, Inquiry};
use super::run::RunContext;
use super::run::events::{Check, RunRecord, top_class};
use super::run::jvm::{RunRequest, Spare};
use super::run::launch::Launch;
use super::select::Suite;
use super::usage::{Changed, Knowledge};
use crate::files::read_file;

pub struct Verdict {
    pub record: RunRecord,
    pub evidence: Evidence,
    /// How many tests did not run, because nothing that they use has changed.
    pub not_run: usize,
}

pub struct Judge<'j, 'l> {
    pub context: RunContext<'l>,
    pub spare: &'j mut Spare,
    pub knowledge: &'j mut Knowledge,
    pub inquiry: &'j mut Inquiry<'l>,
}

/// A run of some of the classes.
struct Sample {
    classes: BTreeSet<String>,
    record: RunRecord,
    /// The classes that ran only because they failed last time.
    unchanged: BTreeSet<String>,
}

impl Judge<'_, '_> {
    pub fn verdict(&mut self, wants_all: bool) -> Result<Verdict> {
        let sample = if wants_all { None } else { self.run_what_is_due()? };
        let Some(Sample { classes, record, unchanged }) = sample else { return self.whole_verdict() };
        let evidence = self.inquiry.explain(&record, self.knowledge)?;
        let left_out = self.knowledge.classes.iter().filter(|class| !classes.contains(&class.name));
        let verdict = Verdict { not_run: left_out.map(|class| class.tests).sum(), record, evidence };
        if verdict.not_run == 0 || self.can_stand(&verdict, &unchanged) {
            self.knowledge.note_results(&classes, &verdict.record);
            return Ok(verdict);
        }
        let whole = self.whole_verdict()?;
        self.give_company(&verdict, &whole.record, &classes);
        Ok(whole)
    }

    /// Whether every difference from the last run has a reason. If not, it may be that a class was missed.
    fn can_stand(&self, verdict: &Verdict, unchanged: &BTreeSet<String>) -> bool {
        let is_confirmed = |(failure, _): &(Check, _)| self.knowledge.confirmed_failures.contains(&failure.identity());
        let still_fails = |class: &String| verdict.record.failures().any(|failure| failure.test.top_class() == class);
        verdict.evidence.unexplained.iter().all(is_confirmed) && unchanged.iter().all(still_fails)
    }

    /// `None` if the whole suite must run.
    fn run_what_is_due(&mut self) -> Result<Option<Sample>> {
        let (context, started) = (self.context, SystemTime::now());
        let changed = self.knowledge.changed(context);
        let Some(classes) = self.pick(&changed) else { return Ok(None) };
        let suite = Suite::of(&self.knowledge.classes);
        let (card_users, reached) = (suite.card_users(context.cards), suite.reached_by(&changed));
        let is_unchanged = |name: &String| !card_users.contains(name) && !reached.contains(name);
        let steady_failures =
            self.knowledge.classes.iter().filter(|class| class.has_failed && !class.usage.takes_chances);
        let unchanged = steady_failures.map(|class| class.name.clone()).filter(is_unchanged).collect();

        // The cards' users run every time, so what else they use need not be known.
        if changed.code.is_empty() && reached.is_subset(&card_users) {
            let record = self.run(Launch::for_verdict(context), &context.build.test_classes_of(&classes))?;
            return Ok(Some(Sample { classes, record, unchanged }));
        }
        let record = self.run(Launch::for_observed_verdict(context), &context.build.test_classes_of(&classes))?;
        self.knowledge.learn_more(context, &record, started);
        // A changed class may now leave something for a class that has not run.
        if !self.pick(&changed).is_some_and(|needed| needed.is_subset(&classes)) {
            self.knowledge.classes.clear();
            return Ok(None);
        }
        Ok(Some(Sample { classes, record, unchanged }))
    }

    /// `None` if no class is known to use the cards, since they may be read in a way that we cannot see.
    fn pick(&self, changed: &Changed) -> Option<BTreeSet<String>> {
        let suite = Suite::of(&self.knowledge.classes);
        let mut due = Some(suite.card_users(self.context.cards)).filter(|users| !users.is_empty())?;
        due.extend(suite.reached_by(changed));
        due.extend(self.knowledge.classes.iter().filter(|class| class.has_failed).map(|class| class.name.clone()));
        // A class that had no tests may have some now.
        let edited =
            self.context.build.test_classes.iter().filter(|class| changed.code.contains(&class.replace('.', "/")));
        due.extend(edited.map(|class| top_class(class).to_owned()));
        Some(suite.with_company(due))
    }

    fn whole_verdict(&mut self) -> Result<Verdict> {
        let (context, started) = (self.context, SystemTime::now());
        let record = self.run(Launch::for_observed_verdict(context), &context.build.test_classes)?;
        self.knowledge.learn_all(context, &record, started);
        self.knowledge.note_results(&context.build.top_test_classes(), &record);
        // Kept at once, so that this long run is not lost if the author saves again during the experiments.
        self.knowledge.write(context);
        let evidence = self.inquiry.explain(&record, self.knowledge)?;
        self.knowledge.confirmed_failures =
            evidence.unexplained.iter().map(|(failure, _)| failure.identity()).collect();
        Ok(Verdict { record, evidence, not_run: 0 })
    }

    /// A class that behaves in another way among all the others needs some of them, for a reason that we cannot see,
    /// such as a native library. It gets twice as many of the classes before it each time, until that is enough.
    fn give_company(&mut self, sample: &Verdict, whole: &RunRecord, ran: &BTreeSet<String>) {
        let only_alone = sample.record.failures().filter(|failure| !whole.repeats(failure));
        let only_among_all = whole.failures().filter(|failure| !sample.record.repeats(failure));
        let differing: Vec<&Check> = only_alone.chain(only_among_all).collect();
        for class in self.knowledge.classes.iter_mut().filter(|class| ran.contains(&class.name)) {
            let is_no_chance = |failure: &Check| !class.usage.takes_chances || sample.evidence.present.repeats(failure);
            if differing.iter().any(|failure| failure.test.top_class() == class.name && is_no_chance(failure)) {
                class.company = (2 * class.company).max(1);
            }
        }
    }

    fn run(&mut self, launch: Launch, classes: &[String]) -> Result<RunRecord> {
        let context = self.context;
        let title = if classes == context.build.test_classes { "Running the whole suite" } else { "Running the tests" };
        let request = RunRequest { classes, title, ..RunRequest::default() };
        let record = match classes {
            [] => RunRecord::default(),
            _ => self.spare.take(context, launch)?.run(context, request)?,
        };
        if record.tests().is_empty() {
            bail!("no test was found, or all are disabled");
        } else if read_file(context.cards).ok().is_none_or(|now| now.text != context.text) {
            bail!("the cards were saved again while the tests ran");
        }
        Ok(record)
    }
}
