//! Finding the files that a command is given.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::files::STDIN;
use super::terminal::note;
use crate::project::CARDS_FILE;

pub struct Found {
    pub path: PathBuf,
    /// It was named, so it is checked whatever it holds.
    pub is_named: bool,
}

/// The same as [`find_any`], but finding nothing is an error.
pub fn find(paths: &[PathBuf]) -> Result<Vec<Found>> {
    let found = find_any(paths);
    if found.is_empty() {
        let folders: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        bail!("no {CARDS_FILE} found below {}", folders.join(", "));
    }
    Ok(found)
}

/// The files that are named, and each `cards.json` below the folders that are.
pub fn find_any(paths: &[PathBuf]) -> Vec<Found> {
    let is_named = |path: &Path| path == Path::new(STDIN) || !path.is_dir();
    let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let named: HashSet<PathBuf> = paths.iter().filter(|path| is_named(path)).map(|path| identity(path)).collect();
    let mut files = Vec::new();
    for path in paths {
        if is_named(path) { files.push(path.clone()) } else { search(path, &mut files) }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(identity(file)));
    files.into_iter().map(|path| Found { is_named: named.contains(&identity(&path)), path }).collect()
}

/// As in git, a `.gitignore` has no say inside a repository below it.
fn search(folder: &Path, files: &mut Vec<PathBuf>) {
    let is_repository = |folder: &Path| folder.join(".git").exists();
    let in_repository = folder.canonicalize().is_ok_and(|folder| folder.ancestors().any(is_repository));
    let mut builder = ignore::WalkBuilder::new(folder);
    builder.ignore(false).require_git(in_repository).parents(in_repository).sort_by_file_name(Ord::cmp);
    let top = folder.to_owned();
    builder
        .filter_entry(move |entry| entry.path().parent().is_none_or(|parent| parent == top || !is_repository(parent)));
    for entry in builder.build() {
        match entry {
            Err(error) => note(&format!("warning: not searched: {error}")),
            Ok(entry)
                if entry.depth() > 0
                    && entry.file_type().is_some_and(|kind| kind.is_dir())
                    && is_repository(entry.path()) =>
            {
                search(entry.path(), files);
            }
            Ok(entry) if entry.path().ends_with(CARDS_FILE) && entry.path().is_file() => {
                files.push(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned());
            }
            Ok(_) => {}
        }
    }
}
