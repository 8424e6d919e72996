//! Paths in one plain form, so that equal files have equal paths.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf, Prefix};
use std::{fs, io};

use anyhow::{Context, Result};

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

/// The path with its links followed. A mapped drive keeps its letter, since `cmd.exe` cannot start in a UNC folder.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = dunce::canonicalize(path)?;
    Ok(if is_on_a_share(&real) { absolute(path) } else { real })
}

fn is_on_a_share(path: &Path) -> bool {
    let Some(Component::Prefix(start)) = path.components().next() else { return false };
    matches!(start.kind(), Prefix::UNC(..) | Prefix::VerbatimUNC(..))
}

/// The same file by an ASCII path, if Windows has one. Java reads its arguments in the system's code page, and so
/// cannot be given a user folder with other letters. The file need not exist yet.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no way to do this")]
pub fn short_path(path: &Path) -> PathBuf {
    use std::ffi::OsString;
    use std::os::windows::ffi::{OsStrExt, OsStringExt};

    use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;

    let Some((folder, name)) = path.parent().zip(path.file_name()).filter(|_| !path.as_os_str().is_ascii()) else {
        return path.to_owned();
    };
    // An ASCII name stays, so that a jar keeps its ending.
    if name.is_ascii() {
        return short_path(folder).join(name);
    }
    let long: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
    let mut short = [0; 1024];
    // SAFETY: `long` ends in a zero, and the call is told the length of `short`.
    let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) } as usize;
    match short.get(..length) {
        Some(letters @ [_, ..]) => OsString::from_wide(letters).into(),
        _ => path.to_owned(),
    }
}

#[cfg(not(windows))]
pub fn short_path(path: &Path) -> PathBuf {
    path.to_owned()
}

/// Joins a path written with `/`, using the system's own separator.
pub fn join(folder: &Path, relative: &str) -> PathBuf {
    folder.join(Path::new(relative).components().collect::<PathBuf>())
}

/// The user's cache folder for cards-lsp. It may not exist yet.
pub fn cache_folder() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("there is no folder for caches, as HOME is not set")?.join("cards-lsp"))
}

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

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn a_mapped_drive_is_known_by_its_canonical_form() {
        let paths = [r"\\?\UNC\server\home\game", r"\\server\home\game", r"H:\game", r"\\?\H:\game"];
        assert_eq!(paths.map(|path| is_on_a_share(path.as_ref())), [true, true, false, false]);
    }
}
