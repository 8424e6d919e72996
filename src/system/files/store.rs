//! The text of the files around the cards: the editor's while it has a file open, and otherwise the disk's.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;

use super::disk_cache::{DiskCache, ReadResult};
use super::snapshot::Snapshot;
use crate::cards::syntax::SourceFile;

#[derive(Default)]
pub struct FileStore {
    disk: Arc<DiskCache>,
    overlays: HashMap<PathBuf, Overlay>,
}

/// The editor's text of an open file. It hides the disk's until the file is closed.
struct Overlay {
    text: Rope,
    /// The same text in one piece. It is made when asked for, so that a burst of keystrokes is copied once.
    file: OnceCell<Arc<SourceFile>>,
}

impl FileStore {
    pub fn of_snapshot(snapshot: Snapshot) -> Self {
        Self { disk: Arc::new(DiskCache::of_snapshot(snapshot)), overlays: HashMap::new() }
    }

    pub fn disk(&self) -> &Arc<DiskCache> {
        &self.disk
    }

    pub fn text(&self, path: &Path) -> ReadResult {
        self.overlays.get(path).map_or_else(|| self.disk.text(path), |overlay| Ok(overlay.file(path)))
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.overlays.contains_key(path) || self.disk.exists(path)
    }

    /// The files that the editor has open, with its text.
    pub fn overlays(&self) -> impl Iterator<Item = Arc<SourceFile>> {
        self.overlays.iter().map(|(path, overlay)| overlay.file(path))
    }

    pub fn add_overlay(&mut self, path: &Path, text: &str) {
        self.overlays.insert(path.to_owned(), Overlay { text: text.into(), file: OnceCell::new() });
    }

    /// The text of an open file, to be changed.
    pub fn overlay_mut(&mut self, path: &Path) -> Option<&mut Rope> {
        let overlay = self.overlays.get_mut(path)?;
        overlay.file.take();
        Some(&mut overlay.text)
    }

    pub fn remove_overlay(&mut self, path: &Path) {
        self.overlays.remove(path);
    }
}

impl Overlay {
    fn file(&self, path: &Path) -> Arc<SourceFile> {
        Arc::clone(self.file.get_or_init(|| SourceFile::in_memory(path.to_owned(), self.text.to_string())))
    }
}
