//! The game's pictures and fonts.

mod artwork;
mod fonts;
mod placeholder;
mod thumbnail;

pub use artwork::AssetsFolder;
pub use fonts::{font_files, glyphs};
pub use placeholder::make_placeholder;
#[cfg(test)]
pub use placeholder::write_placeholder;
pub use thumbnail::thumbnails;
