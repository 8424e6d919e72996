//! Reading files within the size limit, and replacing them whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::syntax::{Decoded, MAX_FILE_BYTES, decode};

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

/// Replaces a file's content in one step. Its permissions stay, and so does a link to it.
pub fn write_file(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().set_permissions(permissions)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

fn read_limited(stream: impl Read, mut bytes: Vec<u8>) -> io::Result<Decoded> {
    stream.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES { Err(too_large()) } else { Ok(decode(bytes)) }
}

fn too_large() -> io::Error {
    let message = format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}
