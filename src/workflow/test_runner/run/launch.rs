//! The options with which a JVM is started, for a real run and for experiments.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::RunContext;
use super::sandbox_copy::SandboxCopy;
use crate::cards::syntax::file_name;

/// A run is short, so a quick start matters more than fast code.
const QUICK_START: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"];
/// The jars that experiments share, because they are slow to load and keep none of the game's state.
const TEST_FRAMEWORKS: [&str; 7] =
    ["junit", "opentest4j", "apiguardian", "hamcrest", "mockito", "byte-buddy", "objenesis"];

/// A waiting JVM can be reused for a run with equal options.
#[derive(Clone, PartialEq)]
pub struct JvmOptions {
    pub java: PathBuf,
    /// The flags that we add for speed. They come first, so that the build's flags override them.
    pub quick_flags: Vec<String>,
    pub build_flags: Vec<String>,
    /// Mockito would otherwise attach this itself, which is slow and can leave a file `.attach_pid…` in the assets.
    pub mockito_agent: Option<PathBuf>,
    pub agent: PathBuf,
    /// The build's variables, and the agent's folders. Unlike an argument, a variable can hold any letter on Windows.
    pub environment: BTreeMap<String, OsString>,
    pub working_folder: PathBuf,
    pub class_path: Vec<PathBuf>,
    /// The class path that each run loads afresh. Empty if the JVM makes only one run.
    pub reloaded: Vec<PathBuf>,
    /// From the build. A waiting JVM has already read its jars and resources, but none of the game's classes.
    environment_hash: u64,
}

impl JvmOptions {
    /// The same options as Gradle's, in the author's own folders. The agent records what each test class uses.
    pub fn for_verdict(context: RunContext) -> Self {
        let build = context.build;
        let mut quick_flags: Vec<String> = QUICK_START.map(String::from).into();
        if !build.jvm_arguments.iter().any(|flag| flag.ends_with("GC")) {
            quick_flags.push("-XX:+UseSerialGC".into());
        }
        let variables = build.environment.iter().map(|(name, value)| (name.clone(), value.into()));
        Self {
            java: build.java.clone(),
            quick_flags,
            build_flags: build.jvm_arguments.clone(),
            mockito_agent: build.library("byte-buddy-agent").cloned(),
            agent: context.runner.jar.clone(),
            environment: variables.chain([("CARDS_LSP_ROOT".into(), context.wrapper.root.clone().into())]).collect(),
            working_folder: build.working_folder.clone(),
            class_path: [&build.class_path[..], std::slice::from_ref(&context.runner.jar), &build.asm].concat(),
            reloaded: Vec::new(),
            environment_hash: build.environment_hash,
        }
    }

    /// Runs in the sandbox's copy of the game, with soft assertions.
    pub fn for_experiments(context: RunContext, copy: &SandboxCopy) -> Result<Self> {
        let (build, mut launch) = (context.build, Self::for_verdict(context));
        launch.environment.insert("CARDS_LSP_COPY".into(), copy.folder.clone().into());
        launch.environment.insert("CARDS_LSP_NOT_COPIED".into(), std::env::join_paths(copy.left_out(build)?)?);
        launch.working_folder = copy.path_of(&build.working_folder);
        if build.can_skip_gradle {
            let is_shared = |entry: &PathBuf| {
                !build.class_path.contains(entry)
                    || (entry.is_file() && TEST_FRAMEWORKS.iter().any(|name| file_name(entry).starts_with(name)))
            };
            (launch.class_path, launch.reloaded) = launch.class_path.into_iter().partition(is_shared);
            launch.class_path.push(context.runner.for_experiments.clone());
        }
        Ok(launch)
    }
}
