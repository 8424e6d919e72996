//! The game's pictures, as the rules see them, and the file names that Windows cannot hold.

use std::path::Path;
use std::path::PathBuf;
use std::sync::Arc;

use crate::cards::syntax::{SourceFile, excerpt};

/// The pictures in the assets folder. `checkout` implements it, and reads the disk only as far as it is asked.
pub trait Artwork: Send + Sync {
    fn look_up(&self, texture_path: &str) -> ArtworkLookup;
    /// The file to show or open for a path, whatever its letter case.
    fn file(&self, texture_path: &str) -> Option<PathBuf>;
    /// Whether a path is inside the folder once links are followed. The game follows a link that leads outside, and so
    /// do our checks, but nothing outside is written or copied into a page.
    fn really_holds(&self, path: &Path) -> bool;
    /// Where to create a missing PNG. `None` if Windows cannot hold that name, or a link leads out of the folder.
    fn place_for(&self, texture_path: &str) -> Option<PathBuf>;
    /// The paths of the PNG files, in the order of their [`stem`]s.
    fn pictures(&self) -> &[String];
    /// The saved JSON files in the folder that hold this text.
    fn json_files_with(&self, text: &str) -> Vec<Arc<SourceFile>>;
    /// The width and height of a PNG.
    fn size_of(&self, name: &str) -> Option<(usize, usize)>;
}

#[derive(Debug, PartialEq)]
pub enum ArtworkLookup {
    /// `size` is `None` unless the file is a PNG.
    Found { path: PathBuf, size: Option<(usize, usize)>, is_placeholder: bool },
    /// The file exists under this spelling, which Windows and macOS treat as the same.
    Misspelt(String),
    /// The path is absolute, or leaves the assets folder.
    Outside,
    /// No file has this path in any letter case.
    Missing,
}

/// A project makes a new value whenever the old one is out of date, so only the same value is equal.
impl PartialEq for dyn Artwork {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self, other)
    }
}

/// A file's name without its folder and extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"];
/// These are devices with a digit after them.
const PORTS: [&str; 2] = ["COM", "LPT"];
const FORBIDDEN: [char; 7] = ['<', '>', ':', '"', '|', '?', '*'];

/// Why Windows cannot have a file at this path, if it cannot. Git for Windows then refuses to check out the commit.
pub fn why_unportable(path: &str) -> Option<String> {
    let mut names = path.split(['/', '\\']).filter(|name| !matches!(*name, "." | ".."));
    names.find_map(|name| {
        let stem = name.split('.').next().unwrap_or(name).trim_end();
        if is_device(&stem.to_uppercase()) {
            Some(format!("Windows keeps the name {} for a device", excerpt(stem)))
        } else if let Some(sign) = name.chars().find(|c| FORBIDDEN.contains(c) || c.is_ascii_control()) {
            Some(format!("Windows allows no {} in a name", excerpt(&sign.to_string())))
        } else {
            name.ends_with(['.', ' ']).then(|| "Windows allows no name that ends in a dot or a space".into())
        }
    })
}

fn is_device(stem: &str) -> bool {
    let port = stem.strip_suffix(|c: char| c.is_ascii_digit() || "¹²³".contains(c));
    DEVICES.contains(&stem) || port.is_some_and(|port| PORTS.contains(&port))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_signs_and_endings_are_refused_in_any_part() {
        for path in ["cards/aux.png", "Con/a.png", "nul", "COM1.big.png", "lpt9 .png", "why?.png", "cards./a.png"] {
            assert!(why_unportable(path).is_some(), "{path}");
        }
        for path in ["cards/aux_2.png", "./icon.png", "com.png", "com10.png", "a/../a.aux", "été.png"] {
            assert_eq!(why_unportable(path), None);
        }
    }
}
