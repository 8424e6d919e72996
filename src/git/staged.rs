//! The files as git's index has them, which is what the next commit will hold.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::repository::Repository;
use crate::files::{Snapshot, Source, join};

const LINK: &str = "120000";
const SUBMODULE: &str = "160000";
/// The start of the hash of an empty file, in SHA-1 and in SHA-256.
const EMPTY_BLOBS: [&str; 2] = ["e69de29bb2d1", "473a0f4c3be8"];

/// A file that is the same on disk is read from there, which is far quicker. Only the others are fetched from git.
pub fn staged_files(repository: Repository, top: &Path) -> Result<Snapshot> {
    // An entry is "H 100644 1a2b3c… 0\tname". One that differs on disk comes a second time, with a C.
    let listing = repository.output(&["ls-files", "-z", "-v", "--stage", "--modified"])?;
    let listing = String::from_utf8_lossy(&listing);
    let (mut sources, mut has_empty_file): (HashMap<&str, Source>, _) = (HashMap::new(), false);
    for (details, name) in listing.split_terminator('\0').filter_map(|entry| entry.split_once('\t')) {
        let source = match details.split(' ').collect::<Vec<&str>>()[..] {
            [.., stage] if stage != "0" => {
                bail!("{name} has a conflict that is not resolved, so nothing can be committed")
            }
            [_, LINK | SUBMODULE, ..] => Source::Link,
            ["H", ..] => Source::Disk,
            // Git does not compare a file that is marked `skip-worktree` or `assume-unchanged`.
            [_, _, blob, _] => {
                has_empty_file |= EMPTY_BLOBS.iter().any(|empty| blob.starts_with(empty));
                Source::Fetched
            }
            _ => continue,
        };
        sources.insert(name, source);
    }
    // After `git add -N` a file is in the index, as if empty, but a commit leaves it out.
    if has_empty_file {
        let announced = repository.output(&["diff-files", "-z", "--name-only", "--diff-filter=A"])?;
        let announced = String::from_utf8_lossy(&announced);
        let announced: HashSet<&str> = announced.split_terminator('\0').collect();
        sources.retain(|name, _| !announced.contains(name));
    }
    let files: Vec<(PathBuf, Source)> = sources.into_iter().map(|(name, source)| (join(top, name), source)).collect();
    let fetch = move |below_top: &Path| {
        let name = below_top.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        // With its filters, so that line ends and pictures in Git LFS come as in a fresh clone.
        repository.output(&["cat-file", "--filters", &format!(":0:{name}")]).map_err(io::Error::other)
    };
    Ok(Snapshot::new(top.to_owned(), files, Box::new(fetch)))
}
