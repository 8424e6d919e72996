//! A temporary folder for a program's files.

use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::exit::ExitGuard;

/// It is deleted even after Ctrl-C, because our exit waits until it is dropped. So only work that ends with its
/// programs may hold one.
pub struct Scratch {
    folder: TempDir,
    _guard: ExitGuard,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        Self::within(&std::env::temp_dir())
    }

    pub fn within(parent: &Path) -> Result<Self> {
        let guard = ExitGuard::hold();
        let folder = std::fs::create_dir_all(parent).and_then(|()| TempDir::with_prefix_in("cards-lsp", parent));
        let folder = folder.with_context(|| format!("cannot make a temporary folder in {}", parent.display()))?;
        Ok(Self { folder, _guard: guard })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}
