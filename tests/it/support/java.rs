//! The JDK in `JAVA_HOME`, and the real libraries and formatter, which Gradle fetches.

use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;

use super::Folder;
use super::game::gradle_game;

/// Class paths.
pub struct Jars {
    pub libraries: String,
    pub formatter: String,
}

pub fn java() -> Command {
    let mut java =
        Command::new(Path::new(&std::env::var_os("JAVA_HOME").expect("JAVA_HOME must name a JDK")).join("bin/java"));
    // None of these runs is long enough for the slow compiler to pay.
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]);
    java
}

pub fn jars() -> &'static Jars {
    static JARS: OnceLock<Jars> = OnceLock::new();
    JARS.get_or_init(|| {
        let run = gradle_game().run_command(Command::new("gradle").args(["--quiet", "printJars"]), "");
        assert_eq!(run.status, 0, "{}", run.stderr);
        let lines: Vec<&str> = run.stdout.lines().collect();
        Jars { libraries: lines[0].into(), formatter: lines[1].into() }
    })
}

/// All in one run, since Java is slow to start.
pub fn format(sources: &[String]) -> Vec<String> {
    let folder = Folder::plain();
    let names: Vec<String> = (0..sources.len()).map(|index| format!("Source{index}.java")).collect();
    names.iter().zip(sources).for_each(|(name, source)| folder.write(name, source));
    let run = folder.run_command(java().args(["-jar", &jars().formatter, "--replace"]).args(&names), "");
    assert_eq!(run.status, 0, "{}", run.stderr);
    names.iter().map(|name| folder.read(name)).collect()
}

#[track_caller]
pub fn assert_formatted(sources: &[String]) {
    let pairs = sources.iter().zip(format(sources));
    let diffs: String =
        pairs.map(|(ours, theirs)| similar::TextDiff::from_lines(ours, &theirs).unified_diff().to_string()).collect();
    assert!(diffs.is_empty(), "the formatter would change:\n{diffs}");
}
