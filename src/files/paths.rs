//! Paths in one plain form, so that equal files have equal paths.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use super::letter_case::as_on_disk;

/// Without `.` and `..`, in the disk's letter case. Links are not followed, since editors do not follow them.
pub fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(component),
        }
    }
    as_on_disk(&plain)
}

/// Joins a path written with `/`, using the system's own separator.
pub fn join(folder: &Path, relative: &str) -> PathBuf {
    folder.join(Path::new(relative).components().collect::<PathBuf>())
}

/// Where we keep what can be made again. It may not exist yet.
pub fn cache_folder() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("there is no folder for caches, as HOME is not set")?.join("cards-lsp"))
}
