//! Naming files, writing them, and showing how they would change.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::terminal::print;
use crate::cards::syntax::{printable, unified_diff};
use crate::system::files::{Replacement, absolute, replace};

pub const STDIN: &str = "-";

/// A path as it is shown, with forward slashes on every system.
pub fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// An absolute path made relative, if it is below the working folder.
pub fn from_working_folder(path: &Path) -> PathBuf {
    let relative = path.strip_prefix(absolute(Path::new(".")));
    relative.unwrap_or(path).to_owned()
}

/// Prints what would change. On a terminal, control characters are spelled out.
pub fn print_diff(name: &str, old: &str, new: &str) -> io::Result<()> {
    let diff = unified_diff(&printable(name), old, new);
    if !io::stdout().is_terminal() {
        return print(&diff);
    }
    print(&diff.lines().map(|line| printable(&line.replace('\t', "    ")) + "\n").collect::<String>())
}

pub fn write(files: &[Replacement], moves: &[(PathBuf, PathBuf)]) -> Result<()> {
    replace(files, moves).map_err(|error| {
        anyhow!(error.cause)
            .context(format!("cannot write {}; it is unchanged", name_of(&from_working_folder(&error.path))))
    })
}
