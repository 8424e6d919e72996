//! Reading files within the size limit, and telling cheaply when one has changed.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::syntax::{Decoded, Encoding, MAX_FILE_BYTES, decode, printable};

/// A file other than the cards, from disk or from the editor.
#[derive(Debug, PartialEq, Eq)]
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

    /// A Java file's class.
    pub fn class(&self) -> String {
        file_name(&self.path.with_extension(""))
    }

    pub fn name(&self) -> String {
        file_name(&self.path)
    }
}

/// What the file system says of a file or folder. Take it before reading the content.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    /// Nothing for one that is not there.
    metadata: Option<Metadata>,
    /// It changed so lately that the clock might not tell a second change from the first.
    is_fresh: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Metadata {
    len: u64,
    modified: Option<SystemTime>,
    /// A file that is moved into place keeps its time, so its birth tells it from the old one.
    created: Option<SystemTime>,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let metadata = fs::metadata(path).ok().map(|metadata| Metadata {
            len: metadata.len(),
            modified: metadata.modified().ok(),
            created: metadata.created().ok(),
        });
        let is_fresh = |time: SystemTime| {
            let is_whole_second = time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|age| age.subsec_nanos() == 0);
            let tick = Duration::from_millis(if is_whole_second { 2000 } else { 20 });
            time.elapsed().is_ok_and(|age| age < tick)
        };
        Self { metadata, is_fresh: metadata.is_some_and(|metadata| metadata.modified.is_none_or(is_fresh)) }
    }

    pub fn len(self) -> u64 {
        self.metadata.map_or(0, |metadata| metadata.len)
    }

    /// Brings the stamp up to date, and returns whether the content must be read again.
    pub fn renew(&mut self, path: &Path) -> bool {
        let old = std::mem::replace(self, Self::of(path));
        old.is_fresh || old.metadata != self.metadata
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
