//! How a JVM is started, for each of the three kinds of run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::RunContext;
use super::mirror::Mirror;
use crate::files::file_name;

/// A run is short, so quick compiling counts for more than fast code.
const QUICK_START: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"];
/// The jars that experiments share, as they take long to warm up and keep nothing of the game's.
const TEST_FRAMEWORKS: [&str; 7] =
    ["junit", "opentest4j", "apiguardian", "hamcrest", "mockito", "byte-buddy", "objenesis"];

/// Two JVMs with the same launch are as good as each other.
#[derive(Clone, PartialEq)]
pub struct Launch {
    pub java: PathBuf,
    /// Those that we add for speed. They come before the build's, so that the build's win.
    pub quick_flags: Vec<String>,
    pub build_flags: Vec<String>,
    /// They set up our agent.
    pub agent_flags: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub working_folder: PathBuf,
    pub class_path: Vec<PathBuf>,
    /// What each run loads anew. It is empty if the JVM makes only one.
    pub reloaded: Vec<PathBuf>,
    /// The build's, as a JVM that waits may have loaded some of its classes.
    fingerprint: u64,
}

impl Launch {
    /// As Gradle's, in the author's own folders.
    pub fn for_verdict(context: RunContext<'_>) -> Self {
        let build = context.build;
        let mut quick_flags: Vec<String> = QUICK_START.map(String::from).into();
        if !build.jvm_arguments.iter().any(|flag| flag.ends_with("GC")) {
            quick_flags.push("-XX:+UseSerialGC".into());
        }
        // Otherwise Mockito attaches this itself, which is slow and can leave a file `.attach_pid…` among the assets.
        quick_flags.extend(build.library("byte-buddy-agent").map(|jar| format!("-javaagent:{}", jar.display())));
        Self {
            java: build.java.clone(),
            quick_flags,
            build_flags: build.jvm_arguments.clone(),
            agent_flags: Vec::new(),
            environment: build.environment.clone(),
            working_folder: build.working_folder.clone(),
            class_path: [&build.class_path[..], std::slice::from_ref(&context.runner.jar), &build.asm].concat(),
            reloaded: Vec::new(),
            fingerprint: build.fingerprint,
        }
    }

    /// The same, but it also notes what each test class uses.
    pub fn for_observed_verdict(context: RunContext<'_>) -> Self {
        let agent_flags =
            vec![format!("-javaagent:{}", context.runner.jar.display()), property("root", &context.wrapper.root)];
        Self { agent_flags, ..Self::for_verdict(context) }
    }

    /// In the mirror, with soft assertions.
    pub fn for_experiments(context: RunContext<'_>, mirror: &Mirror) -> Result<Self> {
        let (build, mut launch) = (context.build, Self::for_observed_verdict(context));
        let unmirrored = std::env::join_paths(mirror.left_out(build)?)?;
        launch.agent_flags.extend([property("mirror", mirror.folder()), property("unmirrored", unmirrored.as_ref())]);
        launch.working_folder = mirror.path_of(&build.working_folder);
        if build.is_plain {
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

fn property(name: &str, path: &Path) -> String {
    format!("-Dcards-lsp.{name}={}", path.display())
}
