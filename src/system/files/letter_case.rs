//! Gives each path the letter case that it has on disk, on file systems that ignore case.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Component, Path, PathBuf};

pub const MAY_IGNORE_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// The path in the letter case that the disk has, as far as it exists. Links are not followed.
pub fn as_on_disk(path: &Path) -> PathBuf {
    join_as_on_disk(Path::new(""), path)
}

/// Like [`as_on_disk`], for the part of a path below `folder`.
pub fn join_as_on_disk(folder: &Path, below: &Path) -> PathBuf {
    let mut path = folder.to_owned();
    for component in below.components() {
        let stored = match component {
            Component::Normal(name) if MAY_IGNORE_CASE => other_spelling(&path, name),
            _ => None,
        };
        path.push(stored.as_deref().unwrap_or(component.as_os_str()));
    }
    path
}

pub fn differ_only_in_case(one: &OsStr, other: &OsStr) -> bool {
    one.to_string_lossy().to_lowercase() == other.to_string_lossy().to_lowercase()
}

fn other_spelling(folder: &Path, name: &OsStr) -> Option<OsString> {
    // If this spelling does not exist, the volume is case-sensitive, and a similar name is another file.
    fs::symlink_metadata(folder.join(name)).ok()?;
    let names = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name());
    names.filter(|stored| differ_only_in_case(stored, name)).min_by_key(|stored| stored != name)
}
