//! Finds the cards files in the paths that a command is given.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use itertools::Itertools;

use super::files::{STDIN, relative_to_cwd};
use super::terminal::note;
use crate::checkout::project::CARDS_FILE;
use crate::system::files::{Snapshot, absolute};
use crate::system::git::is_repository;

/// Where IntelliJ, Gradle and Eclipse put their copies of the resources. Git does not always ignore them.
const BUILD_OUTPUT: [&str; 5] = ["out/production", "out/test", "build/resources", "bin/main", "bin/default"];

pub struct FoundFile {
    pub path: PathBuf,
    /// The user named this file, so it is checked even if it does not look like the game's cards.
    pub is_named: bool,
}

/// Like [`find_any`], but fails if nothing is found.
pub fn find(paths: &[PathBuf]) -> Result<Vec<FoundFile>> {
    at_least_one(find_any(paths), paths)
}

pub fn at_least_one(found: Vec<FoundFile>, paths: &[PathBuf]) -> Result<Vec<FoundFile>> {
    if found.is_empty() {
        bail!("no {CARDS_FILE} found below {}", paths.iter().map(|path| path.display()).join(", "));
    }
    Ok(found)
}

/// The files that are named, and each `cards.json` below the folders that are named.
pub fn find_any(paths: &[PathBuf]) -> Vec<FoundFile> {
    let is_named = |path: &Path| path == Path::new(STDIN) || !path.is_dir();
    let identity = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let named: HashSet<PathBuf> = paths.iter().filter(|path| is_named(path)).map(|path| identity(path)).collect();
    let mut files = Vec::new();
    for path in paths {
        if is_named(path) { files.push(path.clone()) } else { search(path, &mut files) }
    }
    let found = |path: PathBuf| FoundFile { is_named: named.contains(&identity(&path)), path };
    files.into_iter().unique_by(|file| identity(file)).map(found).collect()
}

/// Like [`find_any`], among the staged files. `paths` need not exist on disk.
pub fn find_staged(paths: &[PathBuf], staged: &Snapshot) -> Vec<FoundFile> {
    let (mut found, mut cards): (Vec<FoundFile>, Vec<&Path>) =
        (Vec::new(), staged.files().filter(|file| file.ends_with(CARDS_FILE)).collect());
    cards.sort_unstable();
    for path in paths {
        let place = absolute(path);
        if path.is_file() || staged.files().any(|file| file == place) {
            cards.retain(|file| *file != place);
            found.push(FoundFile { path: path.clone(), is_named: true });
            continue;
        }
        let is_hidden = |below: &Path| below.iter().any(|name| name.to_string_lossy().starts_with('.'));
        let is_searched = |below: &Path| !is_hidden(below) && !below.ancestors().any(is_build_output);
        let below = cards.extract_if(.., |file| file.strip_prefix(&place).is_ok_and(is_searched));
        found.extend(below.map(|file| FoundFile { path: relative_to_cwd(file), is_named: false }));
    }
    found
}

fn is_build_output(folder: &Path) -> bool {
    BUILD_OUTPUT.iter().any(|name| folder.ends_with(name))
}

/// Whether the folder was made by `git worktree add`.
fn is_worktree(folder: &Path) -> bool {
    let link = fs::read_to_string(folder.join(".git")).unwrap_or_default();
    link.strip_prefix("gitdir:").is_some_and(|own| folder.join(own.trim()).join("commondir").exists())
}

/// As in git, a `.gitignore` does not apply inside a nested repository.
fn search(folder: &Path, files: &mut Vec<PathBuf>) {
    let in_repository = folder.canonicalize().is_ok_and(|folder| folder.ancestors().any(is_repository));
    let mut builder = ignore::WalkBuilder::new(folder);
    builder.ignore(false).require_git(in_repository).parents(in_repository).sort_by_file_name(Ord::cmp);
    let top = folder.to_owned();
    builder.filter_entry(move |entry| {
        !is_build_output(entry.path())
            && entry.path().parent().is_none_or(|parent| parent == top || !is_repository(parent))
    });
    for entry in builder.build() {
        let Ok(entry) = entry.map_err(|error| note(&format!("warning: not searched: {error}"))) else { continue };
        let (path, is_folder) = (entry.path(), entry.file_type().is_some_and(|kind| kind.is_dir()));
        if entry.depth() > 0 && is_folder && is_repository(path) {
            if !(in_repository && is_worktree(path)) {
                search(path, files);
            }
        } else if path.ends_with(CARDS_FILE) && path.is_file() {
            files.push(path.strip_prefix(".").unwrap_or(path).to_owned());
        }
    }
}
