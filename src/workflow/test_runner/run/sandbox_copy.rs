//! A copy of the game's files, in which experiments can rewrite the cards and tests can write what they like.
//!
//! It stays in the cache, so that only what has changed needs to be copied again.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::RunContext;
use crate::system::files::{cache_folder, real_path};
use crate::workflow::test_runner::build::GameBuild;

/// Folders of git, Gradle and editors, which no test needs.
const TOOL_FOLDERS: [&str; 4] = [".git", ".gradle", ".idea", "node_modules"];

pub struct SandboxCopy {
    pub folder: PathBuf,
    /// The game's folder, of which this is a copy.
    root: PathBuf,
    cards: PathBuf,
    /// Keeps other runs of cards-lsp from using this copy.
    _lock: File,
}

impl SandboxCopy {
    /// Locks the first of this game's copies that is not in use. It may be empty or out of date.
    pub fn claim(context: RunContext) -> io::Result<Self> {
        let sandbox = Self::claim_in(&context.cache.folder, &context.wrapper.root, context.cards)?;
        fs::create_dir_all(sandbox.path_of(&context.build.working_folder))?;
        Ok(sandbox)
    }

    fn claim_in(cache: &Path, root: &Path, cards: &Path) -> io::Result<Self> {
        fs::create_dir_all(cache)?;
        let mut number = 1;
        loop {
            let folder = real_path(cache)?.join(format!("sandbox-{number}"));
            let lock = File::create(folder.with_extension("lock"))?;
            match lock.try_lock() {
                Ok(()) => return Ok(Self { folder, root: root.to_owned(), cards: cards.to_owned(), _lock: lock }),
                Err(TryLockError::WouldBlock) => number += 1,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }

    /// The folders that are not copied even if they are below the root: caches, temporary files and build output.
    pub fn left_out(&self, build: &GameBuild) -> Result<Vec<PathBuf>> {
        let mut folders = vec![cache_folder()?, std::env::temp_dir(), self.folder.clone()];
        folders.extend(build.build_folders.iter().cloned().chain([self.root.join(".gradle")]));
        folders.retain(|folder| !self.root.starts_with(folder));
        Ok(folders)
    }

    /// Makes the copy equal to the game again, whatever the author or an experiment has changed.
    pub fn refresh(&self, build: &GameBuild) -> Result<()> {
        Ok(self.copy_all_but(self.left_out(build)?)?)
    }

    pub fn set_cards(&self, text: &str) -> io::Result<()> {
        fs::write(self.path_of(&self.cards), text)
    }

    /// Our copy of the assets, if the game finds its cards as a resource.
    pub fn resource_folder(&self, build: &GameBuild) -> Option<PathBuf> {
        let assets = self.cards.ancestors().nth(2)?;
        let resource = self.cards.strip_prefix(assets).ok()?;
        build.class_path.iter().any(|entry| entry.join(resource).exists()).then(|| self.path_of(assets))
    }

    /// A path outside the copied folder stays as it is.
    pub fn path_of(&self, real: &Path) -> PathBuf {
        real.strip_prefix(&self.root).map_or_else(|_| real.to_owned(), |below| self.folder.join(below))
    }

    /// A folder that is left out is created empty.
    fn copy_all_but(&self, left_out: Vec<PathBuf>) -> io::Result<()> {
        let is_left_out = move |folder: &Path| {
            left_out.iter().any(|other| other == folder) || TOOL_FOLDERS.iter().any(|name| folder.ends_with(name))
        };
        let mut walk = ignore::WalkBuilder::new(&self.root);
        walk.standard_filters(false).follow_links(true);
        walk.filter_entry(move |entry| entry.path().parent().is_none_or(|parent| !is_left_out(parent)));
        let mut copies: HashSet<PathBuf> = HashSet::new();
        for entry in walk.build().flatten() {
            let copy = self.path_of(entry.path());
            match entry.metadata() {
                Ok(real) if real.is_dir() && !copy.is_dir() => {
                    remove(&copy).and_then(|()| fs::create_dir_all(&copy))?
                }
                Ok(real) if real.is_file() => copy_if_changed(entry.path(), &real, &copy)?,
                _ => {}
            }
            copies.insert(copy);
        }
        let present = ignore::WalkBuilder::new(&self.folder).standard_filters(false).build().flatten();
        let extra: Vec<PathBuf> =
            present.map(|entry| entry.into_path()).filter(|path| !copies.contains(path)).collect();
        extra.iter().try_for_each(|path| remove(path))
    }
}

/// The copy gets the modification time of its original, so that a later change to either is noticed.
fn copy_if_changed(original: &Path, real: &fs::Metadata, copy: &Path) -> io::Result<()> {
    let time = real.modified()?;
    if copy.symlink_metadata().is_ok_and(|old| old.len() == real.len() && old.modified().ok() == Some(time)) {
        return Ok(());
    }
    remove(copy)?;
    // A file that we may not read is one that the tests cannot read either.
    let Ok(mut source) = File::open(original) else { return Ok(()) };
    let mut target = File::create(copy)?;
    io::copy(&mut source, &mut target)?;
    target.set_modified(time)
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::files::join;

    #[test]
    fn what_an_experiment_writes_stays_in_the_copy_until_it_is_refreshed() {
        let (game, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let [cards, picture, class] =
            ["assets/configs/cards.json", "assets/images/a.png", "build/A.class"].map(|name| {
                let path = join(game.path(), name);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(&path, "real").unwrap();
                path
            });
        let claim = || SandboxCopy::claim_in(cache.path(), game.path(), &cards).unwrap();
        let (sandbox, log) = (claim(), picture.with_file_name("log.txt"));
        let refresh = || sandbox.copy_all_but(vec![game.path().join("build")]).unwrap();
        let read = |path: &PathBuf| fs::read_to_string(path).unwrap_or_default();
        refresh();
        sandbox.set_cards("trial").unwrap();
        [&picture, &log].iter().for_each(|path| fs::write(sandbox.path_of(path), "spoilt").unwrap());
        assert_eq!([&cards, &picture, &log].map(read), ["real", "real", ""]);

        refresh();
        let copied = [&cards, &picture, &log, &class].map(|path| read(&sandbox.path_of(path)));
        assert_eq!(copied, ["real", "real", "", ""]);
        assert_ne!(claim().folder, sandbox.folder);
    }
}
