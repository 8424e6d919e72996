//! The sandbox runs experiments on edited copies of the cards or the Java. It never decides whether the tests pass.
//!
//! Experiments share one JVM, which is many times quicker than starting one for each. The game and its libraries are
//! loaded afresh for each run.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::RunContext;
use super::events::RunRecord;
use super::jvm::{Jvm, RunRequest, TestSelection, WarmJvm};
use super::launch::JvmOptions;
use super::sandbox_copy::SandboxCopy;
use super::watch::StuckAfterSoftFailure;
use crate::system::process::TempFolder;
use crate::workflow::test_runner::build::javac::compile;
use crate::workflow::test_runner::options::RunGoal;
use crate::workflow::test_runner::test_sources::TestSources;

/// Each run leaves threads and classes behind, so a JVM that has made this many is not kept for the next request.
const MAX_RUNS: usize = 30;
const WARM_UP_CLASSES: usize = 16;

/// What is kept between requests. The JVM comes first, so that it is dropped before its folder is unlocked.
#[derive(Default)]
pub struct SandboxState {
    jvm: WarmJvm,
    copy: Option<SandboxCopy>,
}

/// Starts nothing until its first run.
pub struct Sandbox<'s> {
    pub context: RunContext<'s>,
    pub goal: RunGoal,
    /// The tests that each run makes.
    pub tests: TestSelection,
    pub sources: TestSources,
    state: &'s mut SandboxState,
    jvm: Option<Jvm>,
    strict_tests: Vec<String>,
}

/// Classes that were compiled from an edited copy of the author's Java.
pub struct TrialClasses(TempFolder);

impl<'s> Sandbox<'s> {
    pub fn new(state: &'s mut SandboxState, context: RunContext<'s>, goal: RunGoal) -> Self {
        let sources = TestSources::new(&context.build.test_source_folders);
        Self { context, goal, tests: TestSelection::default(), sources, state, jvm: None, strict_tests: Vec::new() }
    }

    /// Starts the JVM for the first experiment. If that fails, the experiment will say why.
    pub fn start_early(&mut self) {
        if let Ok(launch) = self.launch() {
            self.state.jvm.prepare(self.context, launch);
        }
    }

    /// Leaves a JVM waiting for the next request. A new one runs these tests meanwhile, which makes its later runs
    /// several times quicker.
    pub fn keep_warm(mut self, tests: Option<TestSelection>) {
        if let Some(jvm) = self.jvm.take().filter(|jvm| jvm.runs < MAX_RUNS) {
            self.state.jvm.put_back(jvm);
        }
        self.start_early();
        let is_warm = self.state.jvm.has_run();
        if !is_warm && let Some(Err(error)) = tests.map(|tests| self.warm_up(&tests)) {
            tracing::info!("the sandbox did not warm up: {error:#}");
        }
    }

    /// A test may use a file outside the game, so no warm-up may run at the same time as a real run.
    pub fn stop_warm_up(&mut self) {
        if self.state.jvm.has_run()
            && let Some(mut jvm) = self.state.jvm.take_waiting()
            && jvm.stop_warm_up().is_ok()
        {
            self.state.jvm.put_back(jvm);
        }
    }

    /// Runs the tests on the author's own cards.
    pub fn run_current(&mut self, trials: &[&TrialClasses]) -> Result<RunRecord> {
        self.run(self.context.text, trials)
    }

    /// Runs the tests as if the cards file had this text.
    pub fn run(&mut self, cards: &str, trials: &[&TrialClasses]) -> Result<RunRecord> {
        loop {
            let result = self.run_once(cards, trials);
            match result.as_ref().err().and_then(|error| error.downcast_ref()) {
                Some(StuckAfterSoftFailure(test)) if !self.strict_tests.contains(&test.full_name()) => {
                    self.strict_tests.push(test.full_name())
                }
                _ => return result,
            }
        }
    }

    fn run_once(&mut self, cards: &str, trials: &[&TrialClasses]) -> Result<RunRecord> {
        let (mut jvm, context) = (self.take_jvm()?, self.context);
        let copy = self.copy()?;
        copy.set_cards(cards)?;
        let mut overrides: Vec<PathBuf> = trials.iter().map(|trial| trial.0.path().to_owned()).collect();
        overrides.extend(copy.resource_folder(context.build));
        let request = RunRequest {
            classes: &self.tests.classes,
            methods: &self.tests.methods,
            overrides: &overrides,
            strict_tests: &self.strict_tests,
            title: "Trying other cards",
            to_order: &[],
        };
        let record = jvm.run(context, request)?;
        self.jvm = Some(jvm);
        Ok(record)
    }

    fn warm_up(&mut self, tests: &TestSelection) -> Result<()> {
        let mut jvm = self.take_jvm()?;
        let classes = &tests.classes[..tests.classes.len().min(WARM_UP_CLASSES)];
        jvm.start_warm_up(RunRequest { classes, strict_tests: &["*".into()], ..RunRequest::default() })?;
        self.state.jvm.put_back(jvm);
        Ok(())
    }

    /// The first run of a request brings the copy up to date.
    fn take_jvm(&mut self) -> Result<Jvm> {
        if let Some(jvm) = self.jvm.take() {
            return Ok(jvm);
        }
        let (context, launch) = (self.context, self.launch()?);
        self.copy()?.refresh(context.build).context("cannot copy the game's files for experiments")?;
        self.state.jvm.take(context, launch)
    }

    fn launch(&mut self) -> Result<JvmOptions> {
        JvmOptions::for_experiments(self.context, self.copy()?)
    }

    fn copy(&mut self) -> Result<&SandboxCopy> {
        let copy = match self.state.copy.take() {
            Some(copy) => copy,
            None => SandboxCopy::claim(self.context).context("cannot make a folder for experiments")?,
        };
        Ok(self.state.copy.insert(copy))
    }

    /// Compiles `(file name, text)` pairs. Returns `None` if they do not compile.
    pub fn compile(&self, sources: &[(String, String)]) -> Result<Option<TrialClasses>> {
        let (build, control, folder) = (self.context.build, self.context.control, TempFolder::new()?);
        control.progress.report("Compiling a trial copy");
        // JUnit's annotations are missing from the class path of a run, which gives warnings.
        let options: Vec<String> =
            build.compiler_arguments.iter().filter(|option| *option != "-Werror").cloned().collect();
        let sources: Vec<(&str, &str)> = sources.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
        let compiled = compile(build, &sources, &build.class_path, &options, folder.path(), &control.cancellation)?;
        let compiled = compiled.inspect_err(|error| tracing::info!("a trial copy does not compile: {error}"));
        Ok(compiled.ok().map(|()| TrialClasses(folder)))
    }
}
