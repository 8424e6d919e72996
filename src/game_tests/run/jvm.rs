//! Running test classes: in a JVM that we start, or else by Gradle's own test task.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::json;

use super::RunContext;
use super::events::RunRecord;
use super::launch::Launch;
use super::watch::Watch;
use crate::game_tests::build::javac::argument_file;
use crate::process::{Resident, Scratch};

/// What `Runner.java` prints after each run.
const DONE: &str = "cards-lsp: done";
/// How long a JVM waits for a run before it gives its memory back.
const PATIENCE: Duration = Duration::from_secs(5 * 60);

#[derive(Clone, Copy, Default)]
pub struct RunRequest<'r> {
    /// In Gradle's order.
    pub classes: &'r [String],
    /// Folders of classes that stand in for the game's own.
    pub overrides: &'r [PathBuf],
    /// The tests, as `package.Class.method`, whose assertions must not be soft.
    pub strict_tests: &'r [String],
    /// What the progress calls this run.
    pub title: &'r str,
}

/// A JVM that was started ahead of time and has run no test.
#[derive(Default)]
pub struct Spare(Option<Jvm>);

pub struct Jvm {
    launch: Launch,
    /// `None` if Gradle starts the JVM, once for each run.
    process: Option<Resident>,
}

impl Spare {
    /// Starts a JVM that warms up meanwhile, unless one of this kind is waiting already.
    pub fn prepare(&mut self, context: RunContext<'_>, launch: Launch) {
        let is_waiting = |jvm: &Jvm| jvm.launch == launch && jvm.process.as_ref().is_some_and(Resident::is_waiting);
        if !self.0.as_ref().is_some_and(is_waiting) {
            // If it cannot start, the run that needs it will say why.
            self.0 = Jvm::start(context, launch, true).ok();
        }
    }

    /// The JVM that is waiting, if it is of this kind, or else a new one.
    pub fn take(&mut self, context: RunContext<'_>, launch: Launch) -> Result<Jvm> {
        let claim = |jvm: &Jvm| jvm.process.as_ref().is_none_or(Resident::claim);
        match self.0.take().filter(|jvm| jvm.launch == launch && claim(jvm)) {
            Some(jvm) => Ok(jvm),
            None => Jvm::start(context, launch, false).inspect(|jvm| _ = claim(jvm)),
        }
    }
}

impl Jvm {
    fn start(context: RunContext<'_>, launch: Launch, warms_up: bool) -> Result<Self> {
        if !context.build.is_plain {
            return Ok(Self { launch, process: None });
        }
        let folder = Scratch::new()?;
        // The JVM is killed, so it cannot delete its own temporary files.
        let mut arguments: Vec<OsString> = vec![format!("-Djava.io.tmpdir={}", folder.path().display()).into()];
        arguments
            .extend(launch.quick_flags.iter().chain(&launch.build_flags).chain(&launch.agent_flags).map(Into::into));
        arguments.extend(["-cp".into(), std::env::join_paths(&launch.class_path)?, "cardslsp.Runner".into()]);
        if warms_up {
            arguments.push(std::env::join_paths(&launch.reloaded)?);
        }
        let mut java = Command::new(&launch.java);
        java.args(argument_file(&folder.path().join("arguments"), &arguments)?);
        java.envs(&launch.environment).current_dir(&launch.working_folder);
        let process = Resident::start(java, DONE, folder, PATIENCE)
            .with_context(|| format!("cannot run {}", launch.java.display()))?;
        Ok(Self { launch, process: Some(process) })
    }

    /// Fails unless every test has run to its end. The JVM is of no more use after that.
    pub fn run(&mut self, context: RunContext<'_>, request: RunRequest<'_>) -> Result<RunRecord> {
        let scratch = Scratch::new()?;
        let events = scratch.path().join("events");
        let (watch, started) = (Watch::new(&events, context, request), Instant::now());
        let result = match &mut self.process {
            Some(process) => run_here(process, &self.launch, request, &events, &watch),
            None => run_by_gradle(context, &self.launch, request, &events, &watch),
        };
        tracing::debug!("{}: {} classes took {:.2?}", request.title, request.classes.len(), started.elapsed());
        watch.finish(result, &self.process.as_ref().map(Resident::last_errors).unwrap_or_default())
    }
}

fn run_here(
    process: &mut Resident,
    launch: &Launch,
    request: RunRequest<'_>,
    events: &Path,
    watch: &Watch<'_>,
) -> Result<()> {
    let class_path = std::env::join_paths(request.overrides.iter().chain(&launch.reloaded))?;
    let (strict, classes) = (request.strict_tests.join(" "), request.classes.join("\t"));
    let line = format!("{}\t{}\t{strict}\t{classes}", events.display(), class_path.display());
    process.request(&line, &|| watch.look()).context("cannot run the tests")
}

fn run_by_gradle(
    context: RunContext<'_>,
    launch: &Launch,
    request: RunRequest<'_>,
    events: &Path,
    watch: &Watch<'_>,
) -> Result<()> {
    let scratch = Scratch::new()?;
    let properties = [
        format!("-Dcards-lsp.events={}", events.display()),
        format!("-Dcards-lsp.strict={}", request.strict_tests.join(" ")),
    ];
    let request = json!({
        "cards": context.cards,
        "classes": request.classes,
        "classPath": request.overrides.iter().chain(&launch.class_path).collect::<Vec<&PathBuf>>(),
        "workingFolder": launch.working_folder,
        "jvmArguments": launch.agent_flags.iter().chain(&properties).collect::<Vec<&String>>(),
        "answer": scratch.path().join("results"),
    });
    context.wrapper.run("cardsLspTest", &request, scratch.path(), &|| watch.look())
}
