//! The game's pictures and fonts.

mod artwork;
mod placeholder;
mod thumbnail;

pub use artwork::AssetsFolder;
pub use placeholder::make_placeholder;
#[cfg(test)]
pub use placeholder::write_placeholder;
pub use thumbnail::thumbnails;
