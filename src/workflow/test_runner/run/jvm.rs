//! Runs test classes in a JVM that we start, or through Gradle's test task if the build needs that.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::json;

use super::RunContext;
use super::events::RunRecord;
use super::launch::JvmOptions;
use super::watch::RunMonitor;
use crate::cards::syntax::file_name;
use crate::system::files::short_path;
use crate::system::process::{Cancellation, LongRunningProcess, TempFolder};
use crate::workflow::test_runner::build::javac::{HOOK_JAR, argument_file, class_path_argument};

/// What `Runner.java` prints after each run.
const DONE: &str = "cards-lsp: done";
/// How long an idle JVM waits for a run before it exits.
const IDLE_TIMEOUT: Duration = Duration::from_secs(5 * 60);
/// A JVM that takes longer to stop its warm-up is killed.
const STOP_LIMIT: Duration = Duration::from_millis(200);

/// The tests to run.
#[derive(Clone, Default)]
pub struct TestSelection {
    /// In Gradle's order.
    pub classes: Vec<String>,
    /// As `package.Class.method`. If there are none, all the classes' methods run.
    pub methods: Vec<String>,
}

#[derive(Clone, Copy, Default)]
pub struct RunRequest<'r> {
    pub classes: &'r [String],
    pub methods: &'r [String],
    /// The classes whose order JUnit is to report, though they need not run.
    pub to_order: &'r [String],
    /// Folders of classes that replace the game's own.
    pub overrides: &'r [PathBuf],
    /// The methods whose assertions must not be soft. `*` stands for all.
    pub strict_tests: &'r [String],
    /// The title of the progress report.
    pub title: &'r str,
}

/// A JVM that was started ahead of time, and waits for a run.
#[derive(Default)]
pub struct WarmJvm(Option<Jvm>);

pub struct Jvm {
    launch: JvmOptions,
    /// `None` if Gradle starts the JVM, once for each run.
    process: Option<LongRunningProcess>,
    /// How many runs it has made, including warm-ups.
    pub runs: usize,
}

impl WarmJvm {
    /// Starts a JVM in the background, unless one with the same options is already waiting.
    pub fn prepare(&mut self, context: RunContext, launch: JvmOptions) {
        let is_waiting =
            |jvm: &Jvm| jvm.launch == launch && jvm.process.as_ref().is_some_and(LongRunningProcess::is_waiting);
        if !self.0.as_ref().is_some_and(is_waiting) {
            // If it cannot start, the run that needs it will say why.
            self.0 = Jvm::start(context, launch).ok();
        }
    }

    /// Takes the waiting JVM if it has these options, and starts a new one otherwise.
    pub fn take(&mut self, context: RunContext, launch: JvmOptions) -> Result<Jvm> {
        match self.take_waiting().filter(|jvm| jvm.launch == launch) {
            Some(jvm) => Ok(jvm),
            None => Jvm::start(context, launch).inspect(|jvm| _ = jvm.claim()),
        }
    }

    pub fn has_run(&self) -> bool {
        self.0.as_ref().is_some_and(|jvm| jvm.runs > 0)
    }

    pub fn take_waiting(&mut self) -> Option<Jvm> {
        self.0.take().filter(Jvm::claim)
    }

    /// Lets a JVM wait for another run.
    pub fn put_back(&mut self, jvm: Jvm) {
        jvm.process.iter().for_each(LongRunningProcess::release);
        self.0 = Some(jvm);
    }
}

impl Jvm {
    fn start(context: RunContext, launch: JvmOptions) -> Result<Self> {
        if !context.build.can_skip_gradle {
            return Ok(Self { launch, process: None, runs: 0 });
        }
        let folder = TempFolder::new()?;
        // The JVM is killed, so it cannot delete its own temporary files.
        let mut arguments: Vec<OsString> = vec![format!("-Djava.io.tmpdir={}", folder.path().display()).into()];
        arguments.extend(launch.quick_flags.iter().chain(&launch.build_flags).map(Into::into));
        for agent in launch.mockito_agent.iter().chain([&launch.agent]) {
            arguments.push(agent_flag(agent, &folder)?.into());
        }
        arguments.extend(["-cp".into(), class_path_argument(&launch.class_path)?, "cardslsp.Runner".into()]);
        arguments.push(class_path_argument(&launch.reloaded)?);
        let mut java = Command::new(short_path(&launch.java));
        java.args(argument_file(&folder.path().join("arguments"), &arguments)?);
        java.envs(&launch.environment).current_dir(&launch.working_folder);
        let process = LongRunningProcess::start(java, DONE, folder, IDLE_TIMEOUT)
            .with_context(|| format!("cannot run {}", launch.java.display()))?;
        Ok(Self { launch, process: Some(process), runs: 0 })
    }

    fn claim(&self) -> bool {
        self.process.as_ref().is_none_or(LongRunningProcess::claim)
    }

    /// Fails unless every test runs to its end. After a failure, the JVM must not be used again.
    pub fn run(&mut self, context: RunContext, request: RunRequest) -> Result<RunRecord> {
        let scratch = TempFolder::new()?;
        let events = scratch.path().join("events");
        let (watch, started) = (RunMonitor::new(&events, context, request.title), Instant::now());
        let line = self.request_line("run", &events, request)?;
        let result = match &mut self.process {
            Some(process) => process.request(&line, &|| watch.poll()).context("cannot run the tests"),
            None => run_by_gradle(&self.launch, request, &watch),
        };
        self.runs += 1;
        tracing::debug!("{}: {} classes took {:.2?}", request.title, request.classes.len(), started.elapsed());
        watch.finish(result, &self.process.as_ref().map(LongRunningProcess::last_errors).unwrap_or_default())
    }

    /// Starts these tests without waiting or recording. The JVM stops them at the next request.
    pub fn start_warm_up(&mut self, request: RunRequest) -> Result<()> {
        let line = self.request_line("warm-up", Path::new(""), request)?;
        self.runs += 1;
        Ok(self.process.iter_mut().try_for_each(|process| process.send(&line))?)
    }

    /// Returns once no test is running.
    pub fn stop_warm_up(&mut self) -> Result<()> {
        let never_cancelled = Cancellation::default();
        let is_in_time = never_cancelled.with_time_limit(STOP_LIMIT);
        Ok(self.process.iter_mut().try_for_each(|process| process.request("stop", &is_in_time))?)
    }

    /// The request as `Runner.java` reads it.
    fn request_line(&self, action: &str, events: &Path, request: RunRequest) -> Result<String> {
        let class_path = std::env::join_paths(request.overrides.iter().chain(&self.launch.reloaded))?;
        let lists =
            [request.classes, request.methods, request.strict_tests, request.to_order].map(|list| list.join(" "));
        Ok(format!("{action}\t{}\t{}\t{}", events.display(), class_path.display(), lists.join("\t")))
    }
}

/// On Windows, Java cannot load an agent from a folder with letters outside the code page, so it gets a copy.
fn agent_flag(jar: &Path, folder: &TempFolder) -> Result<String> {
    if !cfg!(windows) {
        return Ok(format!("-javaagent:{}", jar.display()));
    }
    let copy = folder.path().join(file_name(jar));
    fs::copy(jar, &copy)?;
    // Our agent's manifest refers to this jar.
    let hook = jar.with_file_name(HOOK_JAR);
    if hook.exists() {
        fs::copy(hook, folder.path().join(HOOK_JAR))?;
    }
    Ok(format!("-javaagent:{}", copy.display()))
}

fn run_by_gradle(launch: &JvmOptions, request: RunRequest, watch: &RunMonitor) -> Result<()> {
    let (scratch, context) = (TempFolder::new()?, watch.context);
    let arguments = [
        agent_flag(&launch.agent, &scratch)?,
        format!("-Dcards-lsp.events={}", watch.events.display()),
        format!("-Dcards-lsp.strict={}", request.strict_tests.join(" ")),
    ];
    let environment = launch.environment.iter().map(|(name, value)| (name, value.to_string_lossy()));
    let request = json!({
        "cards": context.cards,
        "classes": request.classes,
        "classPath": request.overrides.iter().chain(&launch.class_path).collect::<Vec<&PathBuf>>(),
        "workingFolder": launch.working_folder,
        "jvmArguments": arguments,
        "environment": environment.collect::<BTreeMap<_, _>>(),
    });
    context.wrapper.run("cardsLspTest", request, context.build.java_home.as_deref(), &|| watch.poll()).map(drop)
}
