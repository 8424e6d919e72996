//! A project's view of the file store. It records each path that is asked for, so the server knows what to watch.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::system::files::{DiskCache, FileStore, ReadResult};

pub struct ProjectFiles<'s> {
    store: &'s FileStore,
    pub dependencies: PathDependencies,
    /// A message for each file that could not be used.
    pub warnings: Vec<String>,
}

/// The paths that a project's facts depend on, whether or not they exist.
#[derive(Default)]
pub struct PathDependencies {
    pub read: BTreeSet<PathBuf>,
    /// For these paths, only whether they exist matters. One example is a config file in each folder above the cards.
    pub probed: Vec<PathBuf>,
}

impl<'s> ProjectFiles<'s> {
    pub fn new(store: &'s FileStore) -> Self {
        Self { store, dependencies: PathDependencies::default(), warnings: Vec::new() }
    }

    pub fn text(&mut self, path: &Path) -> ReadResult {
        self.dependencies.read.insert(path.to_owned());
        self.store.text(path)
    }

    pub fn exists(&mut self, path: &Path) -> bool {
        self.dependencies.probed.push(path.to_owned());
        self.store.exists(path)
    }

    pub fn warn(&mut self, path: &Path, problem: &str) {
        self.warnings.push(format!("{} {problem}", path.display()));
    }

    /// For folders, which an editor never has open.
    pub fn disk(&self) -> &'s Arc<DiskCache> {
        self.store.disk()
    }
}
