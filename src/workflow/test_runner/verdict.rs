//! Gives the result that Gradle's whole suite would give, by running as few classes as possible.
//!
//! Each run has a new JVM, the author's own files and JUnit's own assertions.

use std::collections::BTreeSet;
use std::time::SystemTime;

use anyhow::{Result, bail};

use super::run::RunContext;
use super::run::events::{AssertionResult, RunRecord};
use super::run::jvm::{RunRequest, WarmJvm};
use super::run::launch::JvmOptions;
use super::select::TestDependencies;
use crate::system::files::read_file;

/// How many times the selection may grow after a run, before the whole suite runs instead.
const MAX_ROUNDS: usize = 3;

pub struct Verdict {
    pub record: RunRecord,
    /// How many tests did not run, because nothing that they use has changed.
    pub not_run: usize,
    classes: BTreeSet<String>,
    /// The classes that ran only because they failed last time.
    expected_to_fail: BTreeSet<String>,
}

pub struct VerdictRunner<'r> {
    pub context: RunContext<'r>,
    pub jvm: &'r mut WarmJvm,
    pub dependencies: &'r mut TestDependencies,
}

impl VerdictRunner<'_> {
    /// Returns `None` if the whole suite must run.
    pub fn run_selected(&mut self) -> Result<Option<Verdict>> {
        let context = self.context;
        let mut changes = self.dependencies.changes(context);
        let Some(mut classes) = self.dependencies.select(&changes, context) else { return Ok(None) };
        for _ in 0..MAX_ROUNDS {
            let started = SystemTime::now();
            let record = self.run(&context.build.test_classes_of(&classes), changes.may_reorder)?;
            self.dependencies.update(context, &record, started, &mut changes);
            // The run may show that a class needs another one, or sets a field for one that has not run.
            let Some(needed) = self.dependencies.select(&changes, context) else { break };
            if needed.is_subset(&classes) {
                let left_out = self.dependencies.classes.iter().filter(|class| !classes.contains(&class.name));
                let not_run = left_out.map(|class| class.tests).sum();
                let expected_to_fail = self.dependencies.unaffected_failures(&changes, context);
                return Ok(Some(Verdict { record, not_run, classes, expected_to_fail }));
            }
            classes.extend(needed);
        }
        Ok(None)
    }

    pub fn run_whole_suite(&mut self) -> Result<Verdict> {
        let (context, started) = (self.context, SystemTime::now());
        let record = self.run(&context.build.test_classes, false)?;
        self.dependencies.replace(context, &record, started);
        Ok(Verdict { record, not_run: 0, classes: context.build.top_test_classes(), expected_to_fail: BTreeSet::new() })
    }

    /// Whether every difference from the last run is explained. If not, the selection may have missed a class.
    pub fn can_trust<'c>(&self, verdict: &Verdict, mut unexplained: impl Iterator<Item = &'c AssertionResult>) -> bool {
        let is_confirmed =
            |failure: &AssertionResult| self.dependencies.confirmed_failures.contains(&failure.identity());
        let still_fails = |class: &String| verdict.record.failures().any(|failure| failure.test.top_class() == class);
        verdict.not_run == 0 || (unexplained.all(is_confirmed) && verdict.expected_to_fail.iter().all(still_fails))
    }

    pub fn save_results(&mut self, verdict: &Verdict) {
        self.dependencies.set_results(&verdict.classes, &verdict.record);
        self.dependencies.write(self.context);
    }

    /// Records failures that no card explains and that the whole suite has too, so that it need not run for them again.
    pub fn confirm_failures<'c>(&mut self, unexplained: impl Iterator<Item = &'c AssertionResult>) {
        self.dependencies.confirmed_failures = unexplained.map(AssertionResult::identity).collect();
        self.dependencies.write(self.context);
    }

    /// A class whose result differs in the whole suite needs other classes for a reason that we cannot observe, such
    /// as a native library. Each time, twice as many of the classes before it become its prerequisites.
    ///
    /// `repeated` is another run of the selected failures, which tells a steady failure from a random one.
    pub fn add_prerequisites(&mut self, selected: &Verdict, repeated: &RunRecord, whole: &Verdict) {
        let only_in_selection = selected.record.failures().filter(|failure| !whole.record.has_failure(failure));
        let only_in_whole = whole.record.failures().filter(|failure| !selected.record.has_failure(failure));
        let differing: Vec<&AssertionResult> = only_in_selection.chain(only_in_whole).collect();
        for class in self.dependencies.classes.iter_mut().filter(|class| selected.classes.contains(&class.name)) {
            let is_steady = |failure: &AssertionResult| !class.usage.uses_randomness || repeated.has_failure(failure);
            if differing.iter().any(|failure| failure.test.top_class() == class.name && is_steady(failure)) {
                class.hidden_prerequisites = (2 * class.hidden_prerequisites).max(1);
            }
        }
    }

    fn run(&mut self, classes: &[String], asks_for_order: bool) -> Result<RunRecord> {
        let (context, all) = (self.context, &self.context.build.test_classes);
        let title = if classes == all { "Running the whole suite" } else { "Running the tests" };
        let to_order = if asks_for_order { &all[..] } else { &[] };
        let request = RunRequest { classes, to_order, title, ..RunRequest::default() };
        let record = match classes {
            [] => RunRecord::default(),
            _ => self.jvm.take(context, JvmOptions::for_verdict(context))?.run(context, request)?,
        };
        if record.tests().is_empty() {
            bail!("no test was found, or all are disabled");
        } else if read_file(context.cards).ok().is_none_or(|now| now.text != context.text) {
            bail!("the cards were saved again while the tests ran");
        }
        Ok(record)
    }
}
