//! Compiles our test runner, and trial copies of the tests, with the game's JDK.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::GameBuild;
use super::wrapper::has_source_position;
use crate::cards::syntax::hash;
use crate::system::files::{cache_folder, short_path};
use crate::system::process::{self, Cancellation, TempFolder};
use crate::workflow::test_runner::options::RunControl;

const TIME_LIMIT: Duration = Duration::from_secs(300);

/// A file in `run/java`, and the jar that it needs. It is left out if the game has no jar whose name starts so.
macro_rules! source {
    ($name:literal, $needs:literal) => {
        ($name, include_str!(concat!("../run/java/", $name)), $needs)
    };
}
const SOURCES: [(&str, &str, &str); 17] = [
    source!("Agent.java", ""),
    source!("CodeProbes.java", ""),
    source!("Contents.java", ""),
    source!("FileHook.java", ""),
    source!("FileProbes.java", ""),
    source!("MockitoConfiguration.java", "mockito-core"),
    source!("Observer.java", ""),
    source!("Recorder.java", ""),
    source!("Runner.java", ""),
    source!("SandboxLoader.java", ""),
    source!("SandboxRedirect.java", ""),
    source!("SoftAssertions.java", ""),
    source!("Softener.java", ""),
    source!("StaticFields.java", ""),
    source!("Usage.java", ""),
    source!("WarmUp.java", ""),
    source!("WarmUpTest.java", "junit-jupiter-api"),
];
const SERVICE: &str = "META-INF/services/org.junit.platform.launcher.TestExecutionListener";
pub const HOOK_JAR: &str = "hook.jar";
const MANIFEST: &str = "Premain-Class: cardslsp.Agent\nCan-Retransform-Classes: true\nBoot-Class-Path: hook.jar\n";
/// Java's default string concatenation costs a new JVM some milliseconds at each place that uses it.
const QUICK_STRINGS: &str = "-XDstringConcat=inline";

/// Our Java, compiled against the game's own JUnit.
pub struct RunnerFiles {
    pub jar: PathBuf,
    /// A folder of classes that only experiments may see.
    pub for_experiments: PathBuf,
}

impl RunnerFiles {
    /// Compiles the runner once, and keeps it in the cache folder.
    pub fn of(build: &GameBuild, control: &RunControl) -> Result<Self> {
        let (libraries, runners) = ([build.libraries(), build.asm.clone()].concat(), cache_folder()?.join("runners"));
        let folder = runners.join(format!("{:x}", hash(&(SOURCES, MANIFEST, &libraries, &build.java))));
        if !folder.is_dir() {
            control.progress.report("Compiling the test runner");
            let draft = TempFolder::within(&runners)?;
            let files = draft.path().join("files");
            make_runner(build, &libraries, &files, &control.cancellation)?;
            // Another run may have created the folder meanwhile, with the same files.
            fs::rename(files, &folder).or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })?;
        }
        Ok(Self { jar: folder.join("runner.jar"), for_experiments: folder.join("classes") })
    }
}

fn make_runner(build: &GameBuild, libraries: &[PathBuf], folder: &Path, cancellation: &Cancellation) -> Result<()> {
    let classes = folder.join("classes");
    let wanted = SOURCES.into_iter().filter(|(_, _, needs)| build.library(needs).is_some());
    let sources: Vec<(&str, &str)> = wanted.map(|(name, text, _)| (name, text)).collect();
    if let Err(errors) = compile(build, &sources, libraries, &[QUICK_STRINGS.into()], &classes, cancellation)? {
        bail!("our test runner does not compile against the game's JUnit: {errors}");
    }
    let service = classes.join(SERVICE);
    fs::create_dir_all(service.parent().unwrap_or(&classes))?;
    fs::write(service, "cardslsp.Recorder\n")?;
    fs::write(folder.join("manifest"), MANIFEST)?;
    let jars: [&[&str]; 2] = [
        &["--file=../hook.jar", "cardslsp/FileHook.class", "cardslsp/FileHook$Listener.class"],
        &["--file=../runner.jar", "--manifest=../manifest", "cardslsp", "META-INF"],
    ];
    let is_wanted = &cancellation.with_time_limit(TIME_LIMIT);
    for arguments in jars {
        let mut pack = tool(build, "jar");
        pack.args(["--create", "--no-compress"]).args(arguments).current_dir(short_path(&classes));
        let output = process::run(pack, Stdio::null(), is_wanted).context("cannot run the JDK's jar")?;
        if !output.status.success() {
            bail!("the JDK's jar failed: {}", String::from_utf8_lossy(&output.stderr).trim());
        }
    }
    Ok(["cardslsp", "META-INF"].iter().try_for_each(|packed| fs::remove_dir_all(classes.join(packed)))?)
}

/// Compiles `(file name, text)` pairs into the folder `classes`. The inner error is javac's first error line.
pub fn compile(
    build: &GameBuild,
    sources: &[(&str, &str)],
    class_path: &[PathBuf],
    options: &[String],
    classes: &Path,
    cancellation: &Cancellation,
) -> Result<Result<(), String>> {
    let folder = TempFolder::new()?;
    let mut arguments: Vec<OsString> = options.iter().map(Into::into).collect();
    arguments.extend(["-g", "-nowarn", "-encoding", "UTF-8", "-implicit:none", "-d"].map(Into::into));
    arguments.extend([short_path(classes).into(), "-cp".into(), class_path_argument(class_path)?]);
    for (index, (name, text)) in sources.iter().enumerate() {
        // Two packages may each have a file of this name.
        let path = folder.path().join(index.to_string()).join(name);
        fs::create_dir_all(folder.path().join(index.to_string())).and_then(|()| fs::write(&path, text))?;
        arguments.push(path.into());
    }
    let (mut javac, is_wanted) = (tool(build, "javac"), &cancellation.with_time_limit(TIME_LIMIT));
    javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]);
    javac.args(argument_file(&folder.path().join("arguments"), &arguments)?);
    let output = process::run(javac, Stdio::null(), is_wanted).context("cannot run the JDK's javac")?;
    let errors = String::from_utf8_lossy(&output.stderr);
    let first =
        errors.lines().find(|line| has_source_position(line)).or(errors.lines().next()).unwrap_or("javac failed");
    Ok(if output.status.success() { Ok(()) } else { Err(first.into()) })
}

/// Writes arguments to a file and returns its `@file` argument, since a class path can be too long for a Windows
/// command line. Java reads that file in the system's code page, so arguments that are not ASCII stay as they are.
pub fn argument_file(path: &Path, arguments: &[OsString]) -> Result<Vec<OsString>> {
    if !arguments.iter().all(|argument| argument.is_ascii()) {
        return Ok(arguments.into());
    }
    let quoted = |argument: &OsString| {
        format!("\"{}\"\n", argument.to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
    };
    fs::write(path, arguments.iter().map(quoted).collect::<String>())?;
    Ok(vec![format!("@{}", path.display()).into()])
}

pub fn class_path_argument(entries: &[PathBuf]) -> Result<OsString> {
    Ok(std::env::join_paths(entries.iter().map(|entry| short_path(entry)))?)
}

fn tool(build: &GameBuild, name: &str) -> Command {
    Command::new(short_path(&build.java).with_file_name(format!("{name}{}", std::env::consts::EXE_SUFFIX)))
}
