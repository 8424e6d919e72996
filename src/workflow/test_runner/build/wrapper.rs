//! The game's Gradle wrapper.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use serde_json::Value;

use crate::system::files::is_executable;
use crate::system::git::is_repository;
use crate::system::process::{self, IsWanted, TempFolder};

const NAME: &str = if cfg!(windows) { "gradlew.bat" } else { "gradlew" };
pub const ANSWER: &str = "answer";
pub(super) const INIT_SCRIPT: &str = include_str!("init.gradle");
/// Gradle's client only passes the request on to its daemon, so it needs no optimising compiler.
const QUICK_CLIENT: &str = "-XX:TieredStopAtLevel=1";
const MAX_COMPILE_ERRORS: usize = 5;
/// A class file's version is Java's plus this.
const FIRST_CLASS_VERSION: u32 = 44;
const MAX_LINES: usize = 6;
const SIGNS_OF_NO_JDK: [&str; 3] = ["JAVA_HOME", "toolchain", "Java Runtime"];
const JDK_ADVICE: &str = " Install the JDK that the game asks for (in IntelliJ, File > Project Structure > SDKs shows \
    where it is), set the environment variable JAVA_HOME to its folder, and then start the editor or terminal again";

#[derive(Debug, thiserror::Error)]
#[error("Java {0} is too new for the game's Gradle")]
pub struct JavaTooNew(pub u32);

pub struct GradleWrapper {
    /// The root of the Gradle build, where the wrapper is.
    pub root: PathBuf,
}

impl GradleWrapper {
    /// Finds the nearest wrapper above the cards file, within the file's repository.
    pub fn find(cards: &Path) -> Result<Self> {
        for folder in cards.ancestors().skip(1) {
            if folder.join(NAME).is_file() {
                return Ok(Self { root: folder.to_owned() });
            } else if is_repository(folder) {
                break;
            }
        }
        Err(anyhow!("there is no Gradle wrapper ({NAME}) in a folder above {}", cards.display()))
    }

    /// Runs one of the tasks of our init script, and returns the temporary folder where it has put its `answer`.
    pub fn run(&self, task: &str, mut request: Value, jdk: Option<&Path>, is_wanted: &IsWanted) -> Result<TempFolder> {
        let scratch = TempFolder::new()?;
        let [script, request_file, answer] =
            ["init.gradle", "request.json", ANSWER].map(|name| scratch.path().join(name));
        request["answer"] = serde_json::to_value(answer)?;
        let written = fs::write(&script, INIT_SCRIPT).and_then(|()| fs::write(&request_file, request.to_string()));
        written.with_context(|| format!("cannot write in {}", scratch.path().display()))?;
        // A wrapper that was committed from Windows lacks the permission to run.
        let (path, may_run) = (self.root.join(NAME), is_executable(&self.root.join(NAME)));
        let mut command = Command::new(if may_run { path.as_path() } else { "sh".as_ref() });
        command.args((!may_run).then_some(&path));
        command.args(["--quiet", "--console=plain", "--no-configure-on-demand", "--no-configuration-cache", "-I"]);
        command.arg(script).arg(format!("-PcardsLspRequest={}", request_file.display()));
        command.arg(format!(":{task}")).current_dir(&self.root).envs(jdk.map(|home| ("JAVA_HOME", home)));
        command.env("GRADLE_OPTS", format!("{QUICK_CLIENT} {}", std::env::var("GRADLE_OPTS").unwrap_or_default()));
        let output = process::run(command, Stdio::null(), is_wanted).with_context(|| format!("cannot run {NAME}"))?;
        if output.status.success() { Ok(scratch) } else { Err(self.error_from_output(&output)) }
    }

    /// Extracts the lines of Gradle's output that say what is wrong.
    fn error_from_output(&self, output: &Output) -> anyhow::Error {
        let text = [&output.stderr, &output.stdout].map(|bytes| String::from_utf8_lossy(bytes)).join("\n");
        let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
        let root = format!("{}{}", self.root.display(), std::path::MAIN_SEPARATOR);
        // A build that fails for another reason may have printed warnings in the same form.
        let has_compile_errors = lines().any(|line| line.starts_with("> Compilation failed"));
        let is_error = |line: &&str| has_compile_errors && has_source_position(line) && !line.contains(": warning: ");
        let errors = lines().filter(is_error).map(|error| error.strip_prefix(&root).unwrap_or(error));
        let errors = errors.unique().take(MAX_COMPILE_ERRORS).join("; ");
        if !errors.is_empty() {
            return anyhow!("the Java does not compile: {errors}");
        }
        if let Some(version) = unsupported_java(&text) {
            return JavaTooNew(version).into();
        }
        // The wrapper's own errors, such as a missing JDK, have no such heading.
        let heading = lines().position(|line| line == "* What went wrong:").map_or(0, |index| index + 1);
        let cause = lines().skip(heading).take_while(|line| !line.starts_with("* ")).take(MAX_LINES).join(" ");
        let advice = if SIGNS_OF_NO_JDK.iter().any(|sign| cause.contains(sign)) { JDK_ADVICE } else { "" };
        anyhow!("{NAME} failed ({}): {cause}{advice}", output.status)
    }
}

/// The version of the Java whose classes Gradle cannot read.
fn unsupported_java(output: &str) -> Option<u32> {
    let (_, rest) = output.split_once("Unsupported class file major version ")?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok()?.checked_sub(FIRST_CLASS_VERSION)
}

/// Whether a line starts like `Battle.java:12: `. The rest of javac's message is in the user's language.
pub fn has_source_position(message: &str) -> bool {
    let line = message.split_once(".java:").and_then(|(_, rest)| rest.split_once(": "));
    line.is_some_and(|(line, _)| line.parse::<usize>().is_ok())
}
