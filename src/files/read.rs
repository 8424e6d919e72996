//! Reading files within the size limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::syntax::{Decoded, Encoding, MAX_FILE_BYTES, decode, printable};

/// A file other than the cards, from disk or from the editor.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    pub encoding: Encoding,
}

impl SourceFile {
    /// Only a regular file is opened, because reading a named pipe might never end.
    pub(super) fn read(path: &Path) -> io::Result<Arc<Self>> {
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok(Self::of(path, read_file(path)?))
    }

    pub(super) fn of(path: &Path, Decoded { text, encoding, .. }: Decoded) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), text, encoding })
    }

    pub fn in_memory(path: PathBuf, text: String) -> Arc<Self> {
        Arc::new(Self { path, text, encoding: Encoding::Utf8 })
    }

    /// Whether it is JSON with whole cards, as many fixtures are.
    pub fn has_cards(&self) -> bool {
        self.text.contains("\"texturePath\"") && self.text.contains("\"effects\"")
    }

    pub fn is_java(&self) -> bool {
        self.path.extension().is_some_and(|ending| ending == "java")
    }

    /// A Java file's class.
    pub fn class(&self) -> String {
        file_name(&self.path.with_extension(""))
    }

    /// Counts from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.text[..offset].matches('\n').count() + 1
    }

    pub fn name(&self) -> String {
        file_name(&self.path)
    }
}

pub fn file_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or_default().to_string_lossy())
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
