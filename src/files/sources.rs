//! The text of the files around the cards: the editor's where it has one open, else the disk's.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::SourceFile;
use super::disk::Stamp;

/// What an editor knows of the files better than the disk does.
#[derive(Default)]
pub struct Buffers {
    pub open: HashMap<PathBuf, Arc<SourceFile>>,
    /// The files that it has changed in memory without showing how.
    pub unseen: BTreeSet<PathBuf>,
}

/// The files that have been read from disk, whether or not they were there.
#[derive(Default)]
pub struct Sources {
    files: HashMap<PathBuf, (Stamp, Source)>,
}

pub type Source = Result<Arc<SourceFile>, ReadError>;

#[derive(Clone, PartialEq)]
pub enum ReadError {
    Missing,
    Failed(String),
}

/// What was made of each file, kept until its text changes.
pub struct Memo<T>(HashMap<PathBuf, (Arc<SourceFile>, T)>);

impl Sources {
    pub fn read(&mut self, path: &Path, buffers: &Buffers) -> Source {
        let (_, on_disk) = self.files.entry(path.to_owned()).or_insert_with(|| (Stamp::of(path), read(path)));
        buffers.open.get(path).cloned().map_or_else(|| on_disk.clone(), Ok)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// Reads again the files that have changed. Returns whether any has.
    pub fn refresh(&mut self) -> bool {
        let mut has_changed = false;
        for (path, (stamp, source)) in &mut self.files {
            // Permissions change without the stamp.
            let is_due = stamp.renew(path) || matches!(source, Err(ReadError::Failed(_)));
            if let Some(new) = is_due.then(|| read(path)).filter(|new| new != source) {
                *source = new;
                has_changed = true;
            }
        }
        has_changed
    }
}

impl<T: Clone> Memo<T> {
    pub fn get(&mut self, file: &Arc<SourceFile>, make: impl FnOnce() -> T) -> T {
        if let Some((_, made)) = self.0.get(&file.path).filter(|(known, _)| known == file) {
            return made.clone();
        }
        let made = make();
        self.0.insert(file.path.clone(), (Arc::clone(file), made.clone()));
        made
    }
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

fn read(path: &Path) -> Source {
    SourceFile::read(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => ReadError::Missing,
        _ => ReadError::Failed(error.to_string()),
    })
}
