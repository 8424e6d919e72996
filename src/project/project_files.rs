//! A project's window on the file store. It notes each path that is asked for, so that the server knows what
//! to watch without a list of its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::{DiskCache, FileStore, ReadResult};

pub struct ProjectFiles<'s> {
    store: &'s FileStore,
    pub dependencies: Dependencies,
}

/// The paths that a project's facts depend on, whether or not they exist.
#[derive(Default)]
pub struct Dependencies {
    pub read: BTreeSet<PathBuf>,
    /// Of these it matters only whether they exist, such as a config file in each folder above the cards.
    pub probed: Vec<PathBuf>,
}

impl<'s> ProjectFiles<'s> {
    pub fn new(store: &'s FileStore) -> Self {
        Self { store, dependencies: Dependencies::default() }
    }

    pub fn text(&mut self, path: &Path) -> ReadResult {
        self.dependencies.read.insert(path.to_owned());
        self.store.text(path)
    }

    pub fn exists(&mut self, path: &Path) -> bool {
        self.dependencies.probed.push(path.to_owned());
        self.store.exists(path)
    }

    /// For folders, which an editor never has open.
    pub fn disk(&self) -> &'s Arc<DiskCache> {
        self.store.disk()
    }
}
