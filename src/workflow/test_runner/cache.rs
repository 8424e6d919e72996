//! A game's cache folder. It is outside the game, so that `git status` never shows it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cards::syntax::hash;
use crate::system::files::{cache_folder, write_atomically};

/// The file that names the cards which this cache is for.
const OWNER_FILE: &str = "owner.json";

/// Reads and writes never fail: a value that is missing or unreadable is computed again.
pub struct Cache {
    pub folder: PathBuf,
}

impl Cache {
    pub fn create(cards: &Path) -> Result<Self> {
        let cache = Self::open(cards)?;
        if cache.read::<PathBuf>(OWNER_FILE).is_none() {
            cache.folder.parent().into_iter().for_each(remove_caches_of_deleted_games);
            cache.write(OWNER_FILE, &cards);
        }
        Ok(cache)
    }

    /// Finds the folder without creating it.
    pub fn open(cards: &Path) -> Result<Self> {
        Ok(Self { folder: cache_folder()?.join("builds").join(format!("{:x}", hash(&cards))) })
    }

    pub fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.folder.join(name)).ok()?).ok()
    }

    /// The editor and a command may share the folder, so a file is replaced in one step.
    pub fn write(&self, name: &str, value: &impl Serialize) {
        let json = serde_json::to_vec(value).map_err(io::Error::from);
        if let Err(error) = json.and_then(|json| write_atomically(&self.folder.join(name), &json)) {
            tracing::info!("cannot write {name} in {}: {error}", self.folder.display());
        }
    }

    pub fn remove(&self, name: &str) {
        let _ = fs::remove_file(self.folder.join(name));
    }
}

/// Frees disk space, since each cache holds a copy of its game's files.
fn remove_caches_of_deleted_games(builds: &Path) {
    for entry in fs::read_dir(builds).into_iter().flatten().flatten() {
        let cache = Cache { folder: entry.path() };
        if cache.read::<PathBuf>(OWNER_FILE).is_some_and(|cards| !cards.exists()) {
            let _ = fs::remove_dir_all(cache.folder);
        }
    }
}
