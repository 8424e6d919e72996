//! What is remembered of one game between runs. It is outside the game, so that `git status` never shows it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use super::build::inputs::hash;
use crate::system::files::cache_folder;
use crate::system::process::ExitGuard;

/// Holds the path of the game's cards.
const OWNER: &str = "owner.json";

/// Nothing here can fail: whatever is missing or cannot be read is worked out again.
pub struct Cache {
    pub folder: PathBuf,
}

impl Cache {
    pub fn of(cards: &Path) -> Result<Self> {
        let cache = Self::at(cards)?;
        if cache.read::<PathBuf>(OWNER).is_none() {
            cache.folder.parent().into_iter().for_each(remove_those_of_deleted_games);
            cache.write(OWNER, &cards);
        }
        Ok(cache)
    }

    /// The same, but nothing is written.
    pub fn at(cards: &Path) -> Result<Self> {
        Ok(Self { folder: cache_folder()?.join("builds").join(format!("{:x}", hash(&cards))) })
    }

    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.folder.join(name)).ok()?).ok()
    }

    /// The editor and a command may share the folder, so a file is replaced in one step.
    pub fn write(&self, name: &str, value: &impl Serialize) {
        let _guard = ExitGuard::hold();
        let written = fs::create_dir_all(&self.folder).and_then(|()| {
            let draft = NamedTempFile::new_in(&self.folder)?;
            fs::write(&draft, serde_json::to_vec(value)?)?;
            Ok(draft.persist(self.folder.join(name))?)
        });
        if let Err(error) = written {
            tracing::info!("cannot write {name} in {}: {error}", self.folder.display());
        }
    }

    pub fn remove(&self, name: &str) {
        let _ = fs::remove_file(self.folder.join(name));
    }
}

/// Each holds a copy of its game's files, which is worth getting back.
fn remove_those_of_deleted_games(builds: &Path) {
    for entry in fs::read_dir(builds).into_iter().flatten().flatten() {
        let cache = Cache { folder: entry.path() };
        if cache.read::<PathBuf>(OWNER).is_some_and(|cards| !cards.exists()) {
            let _ = fs::remove_dir_all(cache.folder);
        }
    }
}
