//! The files as git's index has them, which is what the next commit will hold.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::repository::Repository;
use crate::system::files::{FileSource, Snapshot, join};

const LINK: &str = "120000";
const SUBMODULE: &str = "160000";
/// The start of the hash of an empty file, in SHA-1 and in SHA-256.
const EMPTY_BLOBS: [&str; 2] = ["e69de29bb2d1", "473a0f4c3be8"];

pub struct StagedFiles {
    repository: Arc<Repository>,
    /// The repository's top, as the caller spells it.
    top: PathBuf,
    /// A file that is the same on disk is read from there, which is far quicker. Only the others are fetched from git.
    files: Vec<(PathBuf, FileSource)>,
}

impl StagedFiles {
    pub fn read(repository: Repository, top: &Path) -> Result<Self> {
        // An entry is "H 100644 1a2b3c… 0\tname". One that differs on disk comes a second time, with a C.
        let listing = repository.text(&["ls-files", "-z", "-v", "--stage", "--modified"])?;
        let (mut sources, mut has_empty_file): (HashMap<&str, FileSource>, _) = (HashMap::new(), false);
        for (details, name) in listing.split_terminator('\0').filter_map(|entry| entry.split_once('\t')) {
            let source = match details.split(' ').collect::<Vec<&str>>()[..] {
                [.., stage] if stage != "0" => {
                    bail!("{name} has a conflict that is not resolved, so nothing can be committed")
                }
                [_, LINK | SUBMODULE, ..] => FileSource::Link,
                ["H", ..] => FileSource::Disk,
                // Git does not compare a file that is marked `skip-worktree` or `assume-unchanged`.
                [_, _, blob, _] => {
                    has_empty_file |= EMPTY_BLOBS.iter().any(|empty| blob.starts_with(empty));
                    FileSource::Fetched
                }
                _ => continue,
            };
            sources.insert(name, source);
        }
        let files = sources.into_iter().map(|(name, source)| (join(top, name), source)).collect();
        let mut staged = Self { repository: Arc::new(repository), top: top.to_owned(), files };
        // After `git add -N` a file is in the index, as if empty, but a commit leaves it out.
        if has_empty_file {
            let announced: HashSet<PathBuf> =
                staged.listed(&["diff-files", "-z", "--name-only", "--diff-filter=A"])?.into_iter().collect();
            staged.files.retain(|(path, _)| !announced.contains(path));
        }
        Ok(staged)
    }

    /// The commit as it would be if the files `also` were staged too.
    pub fn snapshot(&self, also: &[PathBuf]) -> Snapshot {
        let kept = self.files.iter().filter(|(path, _)| !also.contains(path)).cloned();
        let added = also.iter().filter(|path| path.is_file()).map(|path| (path.clone(), FileSource::Disk));
        let repository = Arc::clone(&self.repository);
        let fetch = move |below_top: &Path| {
            let name = below_top.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            // With its filters, so that line ends and pictures in Git LFS come as in a fresh clone.
            repository.output(&["cat-file", "--filters", &format!(":0:{name}")]).map_err(io::Error::other)
        };
        Snapshot::new(self.top.clone(), kept.chain(added).collect(), Box::new(fetch))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }

    /// The files that are changed, deleted or new in the working copy. Those that git ignores are left out.
    pub fn unstaged(&self) -> Result<Vec<PathBuf>> {
        self.listed(&["ls-files", "-z", "--modified", "--others", "--exclude-standard"])
    }

    /// The files that the last commit has, and the next one will not.
    pub fn deleted(&self) -> Result<Vec<PathBuf>> {
        self.listed(&["diff", "--cached", "-z", "--name-only", "--no-renames", "--diff-filter=D"])
    }

    pub fn added(&self) -> Result<Vec<PathBuf>> {
        self.listed(&["diff", "--cached", "-z", "--name-only", "--no-renames", "--diff-filter=A"])
    }

    fn listed(&self, command: &[&str]) -> Result<Vec<PathBuf>> {
        let names = self.repository.output(command)?;
        Ok(String::from_utf8_lossy(&names).split_terminator('\0').map(|name| join(&self.top, name)).collect())
    }
}
