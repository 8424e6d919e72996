//! The real google-java-format, which must be on `PATH`.

use std::process::Command;

use super::Folder;

/// All in one run, since Java is slow to start.
pub fn format(sources: &[String]) -> Vec<String> {
    let folder = Folder::plain();
    let names: Vec<String> = (0..sources.len()).map(|index| format!("Source{index}.java")).collect();
    names.iter().zip(sources).for_each(|(name, source)| folder.write(name, source));
    let run = folder.run_command(Command::new("google-java-format").arg("--replace").args(&names), "");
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
