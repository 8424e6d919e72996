//! Reads a text within the size limit, or the header of a picture.

use std::fs::{self, File};
use std::io::{self, BufRead, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use crate::cards::syntax::{Decoded, MAX_FILE_BYTES, SourceFile, decode};

/// Opens only a regular file, because reading a named pipe might never end.
pub fn read_source(path: &Path) -> io::Result<Arc<SourceFile>> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok(SourceFile::decoded(path, read_file(path)?))
}

pub fn read_file(path: &Path) -> io::Result<Decoded> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_FILE_BYTES as u64 {
        return Err(too_large());
    }
    read_limited(file, Vec::with_capacity(size as usize + 1))
}

/// Reads a stream of unknown length, such as standard input.
pub fn read_stream(stream: impl Read) -> io::Result<Decoded> {
    read_limited(stream, Vec::new())
}

fn read_limited(stream: impl Read, mut bytes: Vec<u8>) -> io::Result<Decoded> {
    stream.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES { Err(too_large()) } else { Ok(decode(bytes)) }
}

fn too_large() -> io::Error {
    let message = format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}

/// Windows has no such permission, so there any file counts.
pub fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path.metadata().is_ok_and(|file| std::os::unix::fs::PermissionsExt::mode(&file.permissions()) & 0o100 != 0);
    #[cfg(not(unix))]
    path.is_file()
}

/// Width and height, in pixels.
pub type PictureSize = (usize, usize);

/// A picture's size and palette, read from its first bytes.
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
