//! Compiling with the game's JDK: our runner, and trial copies of the tests.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::Build;
use super::inputs::hash;
use crate::process::{self, Cancellation};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const RUNNER: [(&str, &str); 3] = [
    ("Runner.java", include_str!("../run/java/Runner.java")),
    ("Recorder.java", include_str!("../run/java/Recorder.java")),
    ("LibGdx.java", include_str!("../run/java/LibGdx.java")),
];
const SOFT_ASSERTIONS: (&str, &str) = ("SoftAssertions.java", include_str!("../run/java/SoftAssertions.java"));
const SERVICE: &str = "META-INF/services/org.junit.platform.launcher.TestExecutionListener";

/// A jar of our Java, compiled against the game's own JUnit. That is done once, and kept in `cache`.
pub fn runner_jar(build: &Build, cache: &Path, cancellation: &Cancellation) -> Result<PathBuf> {
    let libraries = build.libraries();
    let jar = cache.join(format!("runner-{:x}.jar", hash(&(RUNNER, SOFT_ASSERTIONS, &libraries, &build.java))));
    if jar.is_file() {
        return Ok(jar);
    }
    let work = fs::create_dir_all(cache).and_then(|()| tempfile::tempdir_in(cache));
    let work = work.with_context(|| format!("cannot write in {}", cache.display()))?;
    let (classes, draft) = (work.path().join("classes"), work.path().join("runner.jar"));
    let has_jupiter = libraries.iter().any(|jar| jar.to_string_lossy().contains("junit-jupiter-api"));
    let sources: Vec<(&str, &str)> = RUNNER.into_iter().chain(has_jupiter.then_some(SOFT_ASSERTIONS)).collect();
    if let Err(errors) = compile(build, &sources, &libraries, &[], &classes, cancellation)? {
        bail!("our test runner does not compile against the game's JUnit: {errors}");
    }
    let service = classes.join(SERVICE);
    fs::create_dir_all(service.parent().unwrap_or(&classes))?;
    fs::write(service, "cardslsp.Recorder\n")?;
    let mut pack = tool(build, "jar");
    pack.arg("--create").arg("--file").arg(&draft).arg("-C").arg(&classes).arg(".");
    process::run(pack, TIME_LIMIT, cancellation).context("cannot run the JDK's jar")?;
    // Another run may be doing the same, and either's jar will do.
    fs::rename(draft, &jar).or_else(|error| if jar.is_file() { Ok(()) } else { Err(error) })?;
    Ok(jar)
}

/// Compiles sources, each with its file's name, into the folder `classes`. The inner error is the compiler's first line.
pub fn compile(
    build: &Build,
    sources: &[(&str, &str)],
    class_path: &[PathBuf],
    options: &[String],
    classes: &Path,
    cancellation: &Cancellation,
) -> Result<Result<(), String>> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let mut arguments: Vec<OsString> = options.iter().map(Into::into).collect();
    arguments.extend(["-g", "-nowarn", "-encoding", "UTF-8", "-implicit:none", "-d"].map(Into::into));
    arguments.extend([classes.into(), "-cp".into(), std::env::join_paths(class_path)?]);
    for (index, (name, text)) in sources.iter().enumerate() {
        // Two packages may each have a file of this name.
        let path = folder.path().join(index.to_string()).join(name);
        fs::create_dir_all(folder.path().join(index.to_string())).and_then(|()| fs::write(&path, text))?;
        arguments.push(path.into());
    }
    let mut javac = tool(build, "javac");
    javac
        .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"])
        .args(argument_file(&folder.path().join("arguments"), &arguments)?);
    let output = process::run(javac, TIME_LIMIT, cancellation).context("cannot run the JDK's javac")?;
    let errors = String::from_utf8_lossy(&output.stderr);
    let first = errors.lines().find(|line| line.contains("error")).unwrap_or("javac failed");
    Ok(if output.status.success() { Ok(()) } else { Err(first.into()) })
}

/// Writes arguments to a file, and gives the `@file` that stands for them. A class path can be longer than a command
/// line on Windows. Java reads that file in the system's code page, so arguments that are not ASCII cannot go there.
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

fn tool(build: &Build, name: &str) -> Command {
    Command::new(build.java.with_file_name(format!("{name}{}", std::env::consts::EXE_SUFFIX)))
}
