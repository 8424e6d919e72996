//! The tests of one cards file, from a request to its report.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::accept::{Accepted, accept};
use super::blame::Inquiry;
use super::build::Build;
use super::build::javac::RunnerFiles;
use super::build::wrapper::Wrapper;
use super::cache::Cache;
use super::earlier::Remembered;
use super::options::{Control, TestOptions};
use super::report::TestReport;
use super::run::RunContext;
use super::run::jvm::Spare;
use super::run::lab::{Lab, LabEquipment};
use super::run::launch::Launch;
use super::test_sources::TestSources;
use super::usage::Knowledge;
use super::verdict::{Judge, Verdict};
use crate::files::read_file;
use crate::git::Repository;

/// It holds the JVMs that wait for the next request. They end when it is dropped.
pub struct TestSession {
    wrapper: Wrapper,
    cards: PathBuf,
    cache: Cache,
    spare: Spare,
    lab: LabEquipment,
}

pub struct TestRun {
    pub report: TestReport,
    /// The text of the cards that the tests ran on.
    pub cards: String,
    /// Empty unless new results were asked for. No file has been changed.
    pub accepted: Accepted,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RunGoal {
    Verdict,
    /// Also work out the new values for the tests to expect.
    NewResults,
}

impl TestSession {
    /// Runs nothing yet. Fails if the game has no Gradle wrapper.
    pub fn new(cards: &Path) -> Result<Self> {
        let cards = dunce::canonicalize(cards).with_context(|| format!("cannot find {}", cards.display()))?;
        let (wrapper, cache) = (Wrapper::find(&cards)?, Cache::of(&cards)?);
        Ok(Self { wrapper, cards, cache, spare: Spare::default(), lab: LabEquipment::default() })
    }

    /// Runs the tests on the saved files.
    pub fn run(&mut self, goal: RunGoal, options: &TestOptions, control: &Control) -> Result<TestRun> {
        let (wrapper, cards, cache) = (&self.wrapper, self.cards.as_path(), &self.cache);
        let at = |revision: &String| Repository::of(cards, &control.cancellation)?.at_merge_base(cards, revision);
        let since = options.since.as_ref().map(at).transpose()?;
        let build = &Build::current(wrapper, cards, cache, control)?;
        let runner = &RunnerFiles::of(build, control)?;
        let text = read_file(cards).with_context(|| format!("cannot read {}", cards.display()))?.text;
        let context =
            RunContext { wrapper, build, cards, text: &text, cache, runner, time_limit: options.time_limit, control };

        let mut inquiry =
            Inquiry { lab: Lab::new(&mut self.lab, context), since, repeats_all: goal == RunGoal::NewResults };
        // Changed cards are likely to need experiments, whose JVM can start while the tests run.
        if !Remembered::read(context).was_green_on(&text) {
            inquiry.lab.prepare();
        }
        let result = carry_out(goal, options, &mut self.spare, &mut inquiry);
        if options.expects_more {
            self.spare.prepare(context, Launch::for_verdict(context));
            inquiry.lab.prepare();
        }
        result
    }
}

fn carry_out(goal: RunGoal, options: &TestOptions, spare: &mut Spare, inquiry: &mut Inquiry<'_>) -> Result<TestRun> {
    let context = inquiry.lab.context;
    let mut knowledge = Knowledge::read(context);
    let verdict = Judge { context, spare, knowledge: &mut knowledge, inquiry }.verdict(options.all)?;
    knowledge.write(context);

    let causes = inquiry.causes(&verdict.evidence);
    context.control.cancellation.check()?;
    let report = TestReport::new(&verdict, causes, &mut TestSources::new(&context.build.test_source_folders));
    let card_users = knowledge.card_users(context);
    if !verdict.record.failures().any(|failure| card_users.contains(failure.test.top_class())) {
        Remembered::note_green(context);
    }
    let accepted = match goal {
        RunGoal::Verdict => Accepted::default(),
        RunGoal::NewResults => new_results(&verdict, &knowledge, inquiry)?,
    };
    Ok(TestRun { report, cards: context.text.into(), accepted })
}

fn new_results(verdict: &Verdict, knowledge: &Knowledge, inquiry: &mut Inquiry<'_>) -> Result<Accepted> {
    let context = inquiry.lab.context;
    let accepted =
        accept(inquiry, &verdict.evidence, &knowledge.classes_to_run(knowledge.card_users(context), context))?;
    if !accepted.values.is_empty() {
        Remembered::note_accepted(context);
    }
    Ok(accepted)
}
