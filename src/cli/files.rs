//! Shows paths and diffs, and writes files.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::terminal::print;
use crate::cards::syntax::{SourceFile, printable, unified_diff};
use crate::system::files::{Replacement, absolute, replace};

pub const STDIN: &str = "-";

/// A path for display, with forward slashes on every system.
pub fn display_path(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A path for display, relative to the working folder if it is below that.
pub fn display_relative(path: &Path) -> String {
    display_path(&relative_to_cwd(path))
}

/// An absolute path made relative, if it is below the working folder.
pub fn relative_to_cwd(path: &Path) -> PathBuf {
    let relative = path.strip_prefix(absolute(Path::new(".")));
    relative.unwrap_or(path).to_owned()
}

/// Prints a unified diff. On a terminal, control characters are escaped.
pub fn print_diff(name: &str, old: &str, new: &str) -> io::Result<()> {
    let diff = unified_diff(&printable(name), old, new);
    if !io::stdout().is_terminal() {
        return print(&diff);
    }
    print(&diff.lines().map(|line| printable(&line.replace('\t', "    ")) + "\n").collect::<String>())
}

/// The write that gives a file a new text, and keeps its byte-order mark. Fails unless the file is UTF-8.
pub fn replacement_for(file: &SourceFile, new: &str) -> Result<Replacement> {
    if !file.encoding.is_utf8() {
        bail!("cannot change {}: it is not saved as UTF-8", display_path(&file.path));
    }
    let [old, new] = [&file.text, new].map(|text| format!("{}{text}", file.encoding.byte_order_mark()));
    Ok(Replacement { path: relative_to_cwd(&file.path), old, new })
}

pub fn write(files: &[Replacement], moves: &[(PathBuf, PathBuf)]) -> Result<()> {
    replace(files, moves).map_err(|error| {
        anyhow!(error.cause)
            .context(format!("cannot write {}; it is unchanged", display_path(&relative_to_cwd(&error.path))))
    })
}
