//! Reads a picture's size and palette from its first bytes.

use std::io::{BufRead, Seek};

/// Width and height, in pixels.
pub type PictureSize = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PictureHeader {
    pub size: PictureSize,
    /// The red, green and blue of both colours, if it is a PNG that has only two.
    pub two_colours: Option<[u8; 6]>,
}

/// A palette of six bytes, and its place straight after a PNG's header.
const TWO_COLOUR_PALETTE: &[u8] = b"\0\0\0\x06PLTE";
const HEADER_BYTES: usize = 33;

impl PictureHeader {
    pub fn read(mut file: impl BufRead + Seek) -> Option<Self> {
        let palette = file.fill_buf().ok()?.get(HEADER_BYTES..).and_then(|rest| rest.strip_prefix(TWO_COLOUR_PALETTE));
        let two_colours = palette.and_then(<[u8]>::first_chunk).copied();
        let size = imagesize::reader_size(file).ok()?;
        Some(Self { size: (size.width, size.height), two_colours })
    }
}
