//! Finding and naming the files that a command is given.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::print;
use crate::project::CARDS_FILE;
use crate::syntax::{printable, unified_diff};

pub const STDIN: &str = "-";

/// One file, and some or all of its cards.
#[derive(clap::Args)]
pub struct Selection {
    /// The file, a folder to search for cards.json, or - for standard input
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Only this card; may be repeated
    #[arg(long = "card", value_name = "ID")]
    pub cards: Vec<String>,
}

impl Selection {
    /// The one file that the path stands for.
    pub fn file(&self) -> Result<PathBuf> {
        match &find(std::slice::from_ref(&self.path))?[..] {
            [file] => Ok(file.clone()),
            files => {
                let names: Vec<String> = files.iter().map(|file| name_of(file)).collect();
                bail!("found several card files; name one of {}", names.join(", "))
            }
        }
    }
}

/// The files that are named, and each `cards.json` below the folders that are.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path == Path::new(STDIN) || !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        for entry in ignore::WalkBuilder::new(path).require_git(false).sort_by_file_name(Ord::cmp).build() {
            let found = entry?.into_path();
            if found.ends_with(CARDS_FILE) && found.is_file() {
                files.push(found.strip_prefix(".").map_or(found.clone(), Path::to_owned));
            }
        }
    }
    if files.is_empty() {
        let folders: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        bail!("no {CARDS_FILE} found below {}", folders.join(", "));
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files)
}

/// A path as it is shown, with forward slashes on every system.
pub fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// An absolute path made relative, if it is below the working folder.
pub fn from_working_folder(path: &Path) -> PathBuf {
    let relative = std::env::current_dir().ok().and_then(|folder| path.strip_prefix(folder).ok());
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
