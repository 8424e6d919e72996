//! The characters that the game can draw.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::files::join;

const FOLDER: &str = "assets/flat-earth/skin/fonts";

pub fn font_files(checkout: &Path) -> Vec<PathBuf> {
    let is_font = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("pixel_"))
            && path.extension().is_some_and(|ending| ending == "fnt")
    };
    let entries = fs::read_dir(join(checkout, FOLDER)).into_iter().flatten().flatten();
    let mut fonts: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_font).collect();
    fonts.sort();
    fonts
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
