//! One run of some test classes: in a JVM of ours that stays between runs, or else by Gradle's own test task.

use std::cell::Cell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::json;
use tempfile::TempDir;

use super::events::RunRecord;
use crate::game_tests::build::inputs::{hash, hash_of_stamps};
use crate::game_tests::build::javac::argument_file;
use crate::game_tests::build::wrapper::Wrapper;
use crate::game_tests::build::{Build, GRADLE_TIME_LIMIT};
use crate::process::{Cancellation, Resident, RunError};

/// What `runner/Runner.java` prints after each run.
const DONE: &str = "cards-lsp: done";
/// Each run leaves a little behind, such as Mockito's classes, so the JVM is replaced now and then.
const MAX_RUNS: usize = 100;
/// A run is short, so quick compiling counts for more than fast code. Mockito attaches an agent to its own JVM, and
/// starts a second one for that unless it is allowed to do so itself.
const QUICK_START: [&str; 3] = ["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Djdk.attach.allowAttachSelf=true"];

/// What all the runs for one request have in common.
#[derive(Clone, Copy)]
pub struct RunContext<'c> {
    pub wrapper: &'c Wrapper,
    pub build: &'c Build,
    pub cards: &'c Path,
    pub runner_jar: &'c Path,
    /// For one test.
    pub time_limit: Duration,
    pub cancellation: &'c Cancellation,
}

pub struct RunRequest<'r> {
    pub classes: &'r [String],
    /// Folders of classes that stand in for the game's own.
    pub overrides: &'r [PathBuf],
    pub working_folder: &'r Path,
    pub jvm_arguments: &'r [String],
}

#[derive(Default)]
pub struct Jvm(Option<Running>);

struct Running {
    process: Resident,
    /// A hash of all that it was started with.
    settings: u64,
    runs: usize,
    _arguments: TempDir,
}

impl Jvm {
    /// Fails unless every test has run to its end. A failed run ends the JVM, and the next starts a new one.
    pub fn run(&mut self, context: RunContext<'_>, request: &RunRequest<'_>) -> Result<RunRecord> {
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let events = scratch.path().join("events");
        let is_wanted = watchdog(&events, context);
        let result = match context.build.is_plain {
            true => self.run_here(context, request, &events, &is_wanted),
            false => run_by_gradle(context, request, scratch.path(), &events, &is_wanted),
        };
        let record = RunRecord::read(&events);
        if result.is_ok() && record.is_complete {
            return Ok(record);
        }
        let last_errors = self.0.take().map(|running| running.process.last_errors()).unwrap_or_default();
        let error = result.err().unwrap_or_else(|| anyhow!("no test was found"));
        match (record.crash, record.latest.map(|test| test.short_name()), error.downcast_ref()) {
            (Some(crash), ..) => bail!("JUnit could not start: {crash}"),
            (_, _, Some(RunError::Cancelled)) => Err(error),
            (_, Some(test), Some(RunError::TimedOut(limit))) => {
                bail!("{test} did not finish within the time limit of {} seconds", limit.as_secs())
            }
            (_, Some(test), _) if !record.is_complete => bail!("the JVM ended during {test}, perhaps by System.exit"),
            (_, _, Some(RunError::Ended)) => bail!("the JVM ended before any test ran: {}", last_errors.join(" ")),
            _ => Err(error),
        }
    }

    fn run_here(
        &mut self,
        context: RunContext<'_>,
        request: &RunRequest<'_>,
        events: &Path,
        is_wanted: &dyn Fn() -> Result<(), RunError>,
    ) -> Result<()> {
        let build = context.build;
        let jars: Vec<PathBuf> = [context.runner_jar.to_owned()].into_iter().chain(build.libraries()).collect();
        let settings = (&build.java, request.jvm_arguments, &build.environment, request.working_folder);
        let settings = hash(&(settings, hash_of_stamps(jars.clone())));
        let running = match self.0.take().filter(|running| running.settings == settings && running.runs < MAX_RUNS) {
            Some(running) => running,
            None => Running::start(build, request, &jars, settings)?,
        };
        let running = self.0.insert(running);
        running.runs += 1;
        let class_path = std::env::join_paths(request.overrides.iter().cloned().chain(build.own_class_path()))?;
        let line = format!("{}\t{}\t{}", events.display(), class_path.display(), request.classes.join("\t"));
        running.process.request(&line, is_wanted).context("cannot run the tests")
    }
}

impl Running {
    fn start(build: &Build, request: &RunRequest<'_>, jars: &[PathBuf], settings: u64) -> Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        // The build's own flags come last, so that they win.
        let flags = QUICK_START.into_iter().chain(request.jvm_arguments.iter().map(String::as_str));
        let arguments: Vec<OsString> =
            flags.map(Into::into).chain(["-cp".into(), std::env::join_paths(jars)?]).collect();
        let mut java = Command::new(&build.java);
        java.args(argument_file(&folder.path().join("arguments"), &arguments)?).arg("cardslsp.Runner");
        java.envs(&build.environment).current_dir(request.working_folder);
        let process = Resident::start(java, DONE).with_context(|| format!("cannot run {}", build.java.display()))?;
        Ok(Self { process, settings, runs: 0, _arguments: folder })
    }
}

fn run_by_gradle(
    context: RunContext<'_>,
    request: &RunRequest<'_>,
    scratch: &Path,
    events: &Path,
    is_wanted: &dyn Fn() -> Result<(), RunError>,
) -> Result<()> {
    let class_path = request.overrides.iter().chain(&context.build.class_path).map(PathBuf::as_path);
    let request = json!({
        "cards": context.cards,
        "classes": request.classes,
        "classPath": class_path.chain([context.runner_jar]).collect::<Vec<&Path>>(),
        "workingFolder": request.working_folder,
        "events": events,
        "answer": scratch.join("results"),
    });
    context.wrapper.run("cardsLspTest", &request, scratch, is_wanted)
}

/// Gives an error once the run is cancelled, or the recorder has written nothing for longer than a test may take.
fn watchdog(events: &Path, context: RunContext<'_>) -> impl Fn() -> Result<(), RunError> {
    let last_growth = Cell::new((0, Instant::now()));
    move || {
        let (size, (old_size, since)) = (events.metadata().map_or(0, |file| file.len()), last_growth.get());
        // Until the first test starts, the time goes to Gradle or to the JVM's start.
        let limit = if size == 0 { GRADLE_TIME_LIMIT } else { context.time_limit };
        if size != old_size {
            last_growth.set((size, Instant::now()));
        } else if since.elapsed() > limit {
            return Err(RunError::TimedOut(limit));
        }
        context.cancellation.check()
    }
}
