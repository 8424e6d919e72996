//! The game's pictures and fonts.

mod artwork;
mod fonts;
mod placeholder;
mod portable;
mod thumbnail;

pub use artwork::{Artwork, Lookup, stem};
pub use fonts::{font_files, glyphs};
pub use placeholder::{is_placeholder, write_placeholder};
pub use portable::why_unportable;
pub use thumbnail::thumbnails;
