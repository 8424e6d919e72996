//! The driver: it takes a request through build, select, run, explain and accept.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::accept::{AcceptedResults, accept};
use super::build::GameBuild;
use super::build::javac::RunnerFiles;
use super::build::wrapper::GradleWrapper;
use super::cache::Cache;
use super::explain::{ExperimentResults, RecentRuns, explain};
use super::failed_run;
use super::options::{DEFAULT_TIME_LIMIT, RunControl, RunGoal, TestOptions};
use super::report::TestReport;
use super::run::RunContext;
use super::run::jvm::WarmJvm;
use super::run::launch::JvmOptions;
use super::run::sandbox::{Sandbox, SandboxState};
use super::select::TestDependencies;
use super::verdict::{Verdict, VerdictRunner};
use crate::system::files::{read_file, real_path};
use crate::system::git::Repository;

/// Runs the tests of one cards file. It keeps JVMs warm for the next request, and ends them when it is dropped.
pub struct TestSession {
    wrapper: GradleWrapper,
    cards: PathBuf,
    cache: Cache,
    verdict_jvm: WarmJvm,
    sandbox: SandboxState,
}

pub struct TestRun {
    pub report: TestReport,
    /// The text of the cards that the tests ran on.
    pub cards: String,
    /// Empty unless new results were asked for. No file has been changed.
    pub accepted: AcceptedResults,
}

/// A run, with the experiments on its failures.
type Explained = (Verdict, ExperimentResults);

impl TestSession {
    /// Runs nothing yet. Fails if the game has no Gradle wrapper.
    pub fn new(cards: &Path) -> Result<Self> {
        let cards = real_path(cards).with_context(|| format!("cannot find {}", cards.display()))?;
        let (wrapper, cache) = (GradleWrapper::find(&cards)?, Cache::create(&cards)?);
        Ok(Self { wrapper, cards, cache, verdict_jvm: WarmJvm::default(), sandbox: SandboxState::default() })
    }

    /// Runs the tests on the saved files.
    pub fn run(&mut self, goal: RunGoal, options: &TestOptions, control: &RunControl) -> Result<TestRun> {
        let (git, mut since) = (&OnceCell::new(), None);
        if let Some(revision) = &options.since {
            let repository = Repository::of(&self.cards, &control.cancellation)?;
            since = Some(repository.at_merge_base(&self.cards, revision)?);
            git.get_or_init(|| Some(repository));
        }
        let build = &self.build(control)?;
        let (wrapper, cards, cache) = (&self.wrapper, self.cards.as_path(), &self.cache);
        let (runner, time_limit, since) = (&RunnerFiles::of(build, control)?, options.time_limit, since.as_ref());
        let text = &read_file(cards).with_context(|| format!("cannot read {}", cards.display()))?.text;
        let context = RunContext { wrapper, build, cards, text, since, cache, git, runner, time_limit, control };

        let mut sandbox = Sandbox::new(&mut self.sandbox, context, goal);
        sandbox.stop_warm_up();
        // Changed cards are likely to need experiments, whose JVM can start while the tests run.
        if goal == RunGoal::NewResults || !RecentRuns::read(context).was_green_on(text) {
            sandbox.start_early();
        }
        let mut dependencies = TestDependencies::read(context);
        let mut runner = VerdictRunner { context, jvm: &mut self.verdict_jvm, dependencies: &mut dependencies };
        let result = run_and_explain(&mut runner, &mut sandbox, options.all);
        let result = result.and_then(|explained| finish(&mut sandbox, explained, &dependencies));
        if options.expects_more {
            self.verdict_jvm.prepare(context, JvmOptions::for_verdict(context));
            // A test may just have hung, so none runs after an error.
            let tests = result.as_ref().ok().map(|_| dependencies.card_tests(context));
            sandbox.keep_warm(tests);
        }
        result
    }

    /// Starts Gradle only if the cached build is out of date.
    fn build(&mut self, control: &RunControl) -> Result<GameBuild> {
        let (wrapper, cards, cache) = (&self.wrapper, self.cards.as_path(), &self.cache);
        match GameBuild::cached(cache) {
            Some(build) if build.is_current(wrapper) => return Ok(build),
            // The new build nearly always starts its tests as the old one did, so that JVM warms up while Gradle works.
            Some(ref build) if let Ok(ref runner) = RunnerFiles::of(build, control) => {
                let (git, time_limit, text, since) = (&OnceCell::new(), DEFAULT_TIME_LIMIT, "", None);
                let context =
                    RunContext { wrapper, build, cards, text, since, cache, git, runner, time_limit, control };
                self.verdict_jvm.prepare(context, JvmOptions::for_verdict(context));
            }
            _ => {}
        }
        GameBuild::compile(wrapper, cards, cache, control)
    }
}

/// Runs the selected tests, and then the whole suite if their result has no explanation.
fn run_and_explain(runner: &mut VerdictRunner, sandbox: &mut Sandbox, wants_all: bool) -> Result<Explained> {
    let mut doubted = None;
    if !wants_all && let Some(verdict) = runner.run_selected()? {
        let evidence = explain(sandbox, &verdict.record, runner.dependencies)?;
        if runner.can_trust(&verdict, evidence.unexplained_failures()) {
            runner.save_results(&verdict);
            return Ok((verdict, evidence));
        }
        doubted = Some((verdict, evidence));
    }
    let whole = runner.run_whole_suite()?;
    if let Some((verdict, evidence)) = doubted {
        runner.add_prerequisites(&verdict, &evidence.current, &whole);
    }
    // Saved now, so that this long run is not lost if the author saves again during the experiments.
    runner.save_results(&whole);
    let evidence = explain(sandbox, &whole.record, runner.dependencies)?;
    runner.confirm_failures(evidence.unexplained_failures());
    Ok((whole, evidence))
}

/// Builds the report, records the run for later runs and for the commit hook, and works out new values if asked.
fn finish(sandbox: &mut Sandbox, (verdict, evidence): Explained, dependencies: &TestDependencies) -> Result<TestRun> {
    let context = sandbox.context;
    let report = TestReport::new(&verdict, &evidence, &mut sandbox.sources);
    failed_run::record(context, &report, dependencies);
    let card_users = dependencies.card_users(context);
    if !verdict.record.failures().any(|failure| card_users.contains(failure.test.top_class())) {
        RecentRuns::add(context, true);
    }
    let accepted = match sandbox.goal {
        RunGoal::Verdict => AcceptedResults::default(),
        RunGoal::NewResults => accept(sandbox, &evidence, dependencies)?,
    };
    if !accepted.values.is_empty() {
        RecentRuns::add(context, false);
    }
    Ok(TestRun { report, cards: context.text.into(), accepted })
}
