//! Telling that a file has changed without reading it.

use std::fs::{self, FileType};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// A file's or folder's size and times. Take it before reading the content, so that a change in between shows as a
/// different stamp later.
#[derive(Default)]
pub struct Stamp {
    /// `None` if there is no such file.
    metadata: Option<Metadata>,
    /// The file changed within the last tick of the file system's clock. A second change in that same tick
    /// would leave its time as it is, so this stamp proves nothing.
    is_too_recent: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Metadata {
    kind: FileType,
    len: u64,
    modified: Option<SystemTime>,
    /// A file that is moved into place keeps its old time of modification, but was created at another time.
    created: Option<SystemTime>,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let metadata = Metadata::of(path);
        let is_too_recent = metadata.is_some_and(|metadata| metadata.modified.is_none_or(is_in_this_tick));
        Self { metadata, is_too_recent }
    }

    pub fn kind(&self) -> Option<FileType> {
        self.metadata.map(|metadata| metadata.kind)
    }

    pub fn len(&self) -> u64 {
        self.metadata.map_or(0, |metadata| metadata.len)
    }

    /// Whether the file may have changed since the stamp was taken.
    pub fn is_outdated(&self, path: &Path) -> bool {
        self.is_too_recent || self.metadata != Metadata::of(path)
    }
}

impl Metadata {
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        let (modified, created) = (metadata.modified().ok(), metadata.created().ok());
        Some(Self { kind: metadata.file_type(), len: metadata.len(), modified, created })
    }
}

/// A time without a fraction suggests a file system like FAT, whose clock ticks every two seconds.
fn is_in_this_tick(time: SystemTime) -> bool {
    let is_whole_second = time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|age| age.subsec_nanos() == 0);
    let tick = Duration::from_millis(if is_whole_second { 2000 } else { 20 });
    time.elapsed().is_ok_and(|age| age < tick)
}
