//! Reading files within the size limit, and replacing them whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::syntax::{Decoded, Encoding, MAX_FILE_BYTES, decode, printable};

/// A file other than the cards, from disk or from the editor.
#[derive(Debug, PartialEq)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    pub encoding: Encoding,
}

impl SourceFile {
    /// Only a regular file is opened: a pipe of that name would never end.
    pub fn read(path: &Path) -> io::Result<Arc<Self>> {
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let Decoded { text, encoding, .. } = read_file(path)?;
        Ok(Arc::new(Self { path: path.to_owned(), text, encoding }))
    }

    pub fn in_memory(path: PathBuf, text: String) -> Arc<Self> {
        Arc::new(Self { path, text, encoding: Encoding::Utf8 })
    }

    pub fn name(&self) -> String {
        printable(&self.path.file_name().unwrap_or_default().to_string_lossy())
    }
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

/// A file's new content, written beside it and ready to take its place in one step.
pub struct StagedWrite {
    draft: tempfile::NamedTempFile,
    path: PathBuf,
}

impl StagedWrite {
    /// The file's permissions stay, and so does a link to it.
    pub fn new(path: &Path, text: &str) -> io::Result<Self> {
        let path = fs::canonicalize(path)?;
        let permissions = fs::metadata(&path)?.permissions();
        if permissions.readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        draft.as_file_mut().write_all(text.as_bytes())?;
        draft.as_file().set_permissions(permissions)?;
        draft.as_file().sync_all()?;
        Ok(Self { draft, path })
    }

    pub fn commit(self) -> io::Result<()> {
        self.draft.persist(&self.path)?;
        Ok(())
    }
}

fn read_limited(stream: impl Read, mut bytes: Vec<u8>) -> io::Result<Decoded> {
    stream.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES { Err(too_large()) } else { Ok(decode(bytes)) }
}

fn too_large() -> io::Error {
    let message = format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}
