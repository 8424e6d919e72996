//! The game's Gradle wrapper, and a JDK that it can run on.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;
use serde_json::Value;

use crate::system::files::is_executable;
use crate::system::git::is_repository;
use crate::system::process::{self, IsWanted, TempFolder};
use crate::workflow::test_runner::cache::Cache;

const NAME: &str = if cfg!(windows) { "gradlew.bat" } else { "gradlew" };
/// The file or folder that a task of the init script writes.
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

const CACHE_FILE: &str = "jdk.json";
/// The game's own version. Every Gradle from 8.5 on runs on it.
const BEST_VERSION: u32 = 21;
/// Where IntelliJ, Gradle and SDKMAN keep JDKs, below the user's folder.
const USER_FOLDERS: [&str; 4] =
    [".jdks", "Library/Java/JavaVirtualMachines", ".gradle/jdks", ".sdkman/candidates/java"];
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/lib/jvm", "/Library/Java/JavaVirtualMachines"];
/// Below `Program Files`.
const VENDORS: [&str; 6] = ["Java", "Eclipse Adoptium", "Microsoft", "Amazon Corretto", "Zulu", "BellSoft"];
/// As in Gradle's `temurin-21/jdk-21.0.5/Contents/Home`.
const MAX_DEPTH: usize = 4;

/// Calls `run_gradle` with the default JDK (`None`), and then with older JDKs until Gradle accepts one.
pub fn with_suitable_jdk<T>(cache: &Cache, run_gradle: impl Fn(Option<&Path>) -> Result<T>) -> Result<T> {
    // The choice holds until the author sets another default, or removes that JDK.
    let default = std::env::var("JAVA_HOME").unwrap_or_default();
    let cached = cache.read::<(String, PathBuf)>(CACHE_FILE);
    let mut home = cached.filter(|(old, home)| *old == default && version_of(home).is_some()).map(|(_, home)| home);
    let mut refused = u32::MAX;
    loop {
        let result = run_gradle(home.as_deref());
        let Some(too_new @ &JavaTooNew(version)) = result.as_ref().err().and_then(|error| error.downcast_ref()) else {
            return result;
        };
        // If the same version is refused again, a setting such as `org.gradle.java.home` has chosen it.
        let older = installed().into_iter().filter(|&(other, _)| other < version && version < refused);
        let Some((_, other)) = older.min_by_key(|&(other, _)| other.abs_diff(BEST_VERSION)) else {
            cache.remove(CACHE_FILE);
            bail!(
                "{too_new}, and no older JDK was found that it would use. Install JDK {BEST_VERSION}, for instance in \
                IntelliJ under File > Project Structure > SDKs > Download JDK, or from https://adoptium.net"
            );
        };
        cache.write(CACHE_FILE, &(&default, &other));
        (home, refused) = (Some(other), version);
    }
}

/// Each JDK's version and folder.
fn installed() -> Vec<(u32, PathBuf)> {
    let variable = |name: &str| std::env::var_os(name).map(PathBuf::from);
    let mut folders: Vec<PathBuf> = Vec::new();
    folders.extend(std::env::home_dir().iter().flat_map(|home| USER_FOLDERS.map(|name| home.join(name))));
    folders.extend(variable("GRADLE_USER_HOME").map(|home| home.join("jdks")));
    folders.extend(variable("ProgramFiles").iter().flat_map(|programs| VENDORS.map(|name| programs.join(name))));
    folders.extend(SYSTEM_FOLDERS.map(PathBuf::from));
    let below =
        |folder: &PathBuf| ignore::WalkBuilder::new(folder).standard_filters(false).max_depth(Some(MAX_DEPTH)).build();
    let homes = folders.iter().flat_map(below).flatten().map(ignore::DirEntry::into_path);
    homes.filter_map(|home| Some((version_of(&home)?, home))).collect()
}

/// Returns `None` unless the folder is a JDK. Java 8 calls itself `1.8`, so it is chosen last.
fn version_of(home: &Path) -> Option<u32> {
    let release = std::fs::read_to_string(home.join("release")).ok()?;
    let version = release.lines().find_map(|line| line.strip_prefix("JAVA_VERSION=\""))?;
    let has_compiler = home.join("bin/javac").with_extension(std::env::consts::EXE_EXTENSION).is_file();
    if has_compiler { version.split(['.', '"', '-']).next()?.parse().ok() } else { None }
}
