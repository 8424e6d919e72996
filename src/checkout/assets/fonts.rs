//! The characters that the game can draw.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::system::files::{DiskCache, FolderEntry, join};

const FOLDER: &str = "assets/flat-earth/skin/fonts";

pub fn font_files(checkout: &Path, disk: &DiskCache) -> Vec<PathBuf> {
    let folder = join(checkout, FOLDER);
    let is_font = |entry: &&FolderEntry| entry.name.starts_with("pixel_") && entry.name.ends_with(".fnt");
    disk.listing(&folder).iter().filter(is_font).map(|entry| folder.join(&entry.name)).collect()
}

/// The characters of a font in BMFont's text format, which has a `char id=N …` line for each.
pub fn glyphs(font: &str) -> HashSet<char> {
    let glyph = |line: &str| {
        let id =
            line.trim_start().strip_prefix("char ")?.split_whitespace().find_map(|pair| pair.strip_prefix("id="))?;
        char::from_u32(id.parse().ok()?)
    };
    font.lines().filter_map(glyph).collect()
}
