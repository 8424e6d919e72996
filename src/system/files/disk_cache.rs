//! A cache of what has been read from the disk.
//!
//! Each path is read once. The result is kept until the path is rechecked and its stamp has changed. Then everything
//! about that path is dropped, and the next query reads it again.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use parking_lot::Mutex;

use super::read::{PictureHeader, read_source, read_stream};
use super::snapshot::{PathContent, Snapshot};
use super::stamp::Stamp;
use crate::cards::syntax::{Encoding, SourceFile};

/// Threads share it, so that a job can read a whole checkout while the server goes on.
#[derive(Default)]
pub struct DiskCache {
    entries: Mutex<CacheEntries>,
    /// If present, it is read in place of the disk for the paths below its top folder.
    snapshot: Option<Snapshot>,
}

#[derive(Default)]
struct CacheEntries {
    /// An `OsString` is several times quicker to hash than a `PathBuf`.
    by_path: HashMap<OsString, Arc<CachedPath>>,
    revision: u64,
}

/// One path, whether or not it exists. Each field is read when it is first asked for.
#[derive(Default)]
struct CachedPath {
    stamp: Stamp,
    text: OnceLock<ReadResult>,
    encoding: OnceLock<Encoding>,
    listing: OnceLock<FolderListing>,
    picture: OnceLock<Option<PictureHeader>>,
}

pub type ReadResult = Result<Arc<SourceFile>, ReadError>;

#[derive(Clone, PartialEq)]
pub enum ReadError {
    Missing,
    Failed(String),
}

/// A folder's files and folders, sorted by their names in lower case.
pub type FolderListing = Arc<[FolderEntry]>;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FolderEntry {
    pub lower_case: String,
    pub name: String,
    /// For a link, whether it leads to a folder.
    pub is_folder: bool,
    /// Where it leads in the end, if it is a link.
    pub link_target: Option<PathBuf>,
}

impl DiskCache {
    pub fn of_snapshot(snapshot: Snapshot) -> Self {
        Self { entries: Mutex::default(), snapshot: Some(snapshot) }
    }

    pub fn exists(&self, path: &Path) -> bool {
        match self.content(path) {
            PathContent::AsOnDisk => self.entry(path).stamp.kind().is_some(),
            content => !matches!(content, PathContent::Missing),
        }
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        match self.content(path) {
            PathContent::AsOnDisk => self.entry(path).stamp.kind().is_some_and(|kind| kind.is_dir()),
            content => matches!(content, PathContent::Folder(_)),
        }
    }

    /// The file's size in bytes.
    pub fn len(&self, path: &Path) -> u64 {
        match self.content(path) {
            PathContent::AsOnDisk => self.entry(path).stamp.len(),
            _ => self.text(path).map_or(0, |file| file.text.len() as u64),
        }
    }

    pub fn text(&self, path: &Path) -> ReadResult {
        self.entry(path).text.get_or_init(|| self.read_text(path)).clone()
    }

    /// How a file is saved. Its text is not kept, since the cards file can be large and the editor has it.
    pub fn encoding(&self, path: &Path) -> Encoding {
        *self.entry(path).encoding.get_or_init(|| self.read_text(path).map_or(Encoding::Utf8, |file| file.encoding))
    }

    /// Empty for a folder that is missing or cannot be read.
    pub fn listing(&self, folder: &Path) -> FolderListing {
        let read = || match (&self.snapshot, self.content(folder)) {
            (Some(snapshot), PathContent::Folder(names)) => listing_in(snapshot, folder, names),
            (_, PathContent::AsOnDisk) => read_listing(folder),
            _ => FolderListing::default(),
        };
        Arc::clone(self.entry(folder).listing.get_or_init(read))
    }

    pub fn picture(&self, path: &Path) -> Option<PictureHeader> {
        *self.entry(path).picture.get_or_init(|| match self.content(path) {
            PathContent::AsOnDisk => PictureHeader::read(io::BufReader::new(fs::File::open(path).ok()?)),
            _ => PictureHeader::read(io::Cursor::new(self.fetch(path).ok()?)),
        })
    }

    /// A number that grows whenever something is dropped from the cache. While it stays the same, so does every result.
    pub fn revision(&self) -> u64 {
        self.entries.lock().revision
    }

    /// Drops what is known of those of the paths that have changed on disk.
    pub fn recheck<'p>(&self, paths: impl IntoIterator<Item = &'p Path>) {
        let entries = &mut *self.entries.lock();
        for path in paths {
            if entries.by_path.get(path.as_os_str()).is_some_and(|entry| entry.is_outdated(path)) {
                entries.remove(path);
            }
        }
    }

    pub fn recheck_all(&self) {
        let CacheEntries { by_path, revision } = &mut *self.entries.lock();
        *revision += by_path.extract_if(|path, entry| entry.is_outdated(path.as_ref())).count() as u64;
    }

    /// Drops what is known of a file that is said to have changed, and of its folder, whatever their stamps say.
    pub fn forget(&self, path: &Path) {
        let entries = &mut *self.entries.lock();
        path.ancestors().take(2).for_each(|path| entries.remove(path));
    }

    pub fn forget_all(&self) {
        let entries = &mut *self.entries.lock();
        *entries = CacheEntries { by_path: HashMap::new(), revision: entries.revision + 1 };
    }

    fn content(&self, path: &Path) -> PathContent<'_> {
        self.snapshot.as_ref().map_or(PathContent::AsOnDisk, |snapshot| snapshot.content(path))
    }

    fn fetch(&self, path: &Path) -> io::Result<Vec<u8>> {
        let snapshot = self.snapshot.as_ref().filter(|_| matches!(self.content(path), PathContent::Fetched));
        snapshot.ok_or(io::ErrorKind::NotFound)?.fetch(path)
    }

    fn read_text(&self, path: &Path) -> ReadResult {
        let read = match self.content(path) {
            PathContent::AsOnDisk => read_source(path),
            _ => self
                .fetch(path)
                .and_then(|bytes| read_stream(&bytes[..]))
                .map(|decoded| SourceFile::decoded(path, decoded)),
        };
        read.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => ReadError::Missing,
            _ => ReadError::Failed(error.to_string()),
        })
    }

    fn entry(&self, path: &Path) -> Arc<CachedPath> {
        let by_path = &mut self.entries.lock().by_path;
        if let Some(entry) = by_path.get(path.as_os_str()) {
            return Arc::clone(entry);
        }
        let entry = Arc::new(CachedPath { stamp: Stamp::of(path), ..CachedPath::default() });
        by_path.insert(path.into(), Arc::clone(&entry));
        entry
    }
}

impl CacheEntries {
    fn remove(&mut self, path: &Path) {
        if self.by_path.remove(path.as_os_str()).is_some() {
            self.revision += 1;
        }
    }
}

impl CachedPath {
    /// A failed read is always tried again, because fixing a file's permissions does not change its stamp.
    fn is_outdated(&self, path: &Path) -> bool {
        matches!(self.text.get(), Some(Err(ReadError::Failed(_)))) || self.stamp.is_outdated(path)
    }
}

impl FolderEntry {
    fn new(name: String, is_folder: bool, link_target: Option<PathBuf>) -> Self {
        Self { lower_case: name.to_lowercase(), name, is_folder, link_target }
    }
}

/// Leaves out pipes, broken links and names that are not Unicode.
fn read_listing(folder: &Path) -> FolderListing {
    let describe = |entry: fs::DirEntry| {
        let (mut kind, mut link_target) = (entry.file_type().ok()?, None);
        if kind.is_symlink() {
            kind = link_target.insert(entry.path().canonicalize().ok()?).metadata().ok()?.file_type();
        }
        let name = entry.file_name().into_string().ok()?;
        (kind.is_dir() || kind.is_file()).then(|| FolderEntry::new(name, kind.is_dir(), link_target))
    };
    sorted(fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect())
}

fn listing_in(snapshot: &Snapshot, folder: &Path, names: &[OsString]) -> FolderListing {
    let describe = |name: &OsString| {
        let (path, name) = (folder.join(name), name.to_str()?.to_owned());
        Some(if snapshot.is_link(&path) {
            let target = path.canonicalize().ok()?;
            FolderEntry::new(name, path.is_dir(), path.is_symlink().then_some(target))
        } else {
            FolderEntry::new(name, matches!(snapshot.content(&path), PathContent::Folder(_)), None)
        })
    };
    sorted(names.iter().filter_map(describe).collect())
}

fn sorted(mut entries: Vec<FolderEntry>) -> FolderListing {
    entries.sort_unstable();
    entries.into()
}
