//! A temporary folder for a program's files.

use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::exit::ExitGuard;

/// It is deleted even after Ctrl-C, because our exit waits until it is dropped. So only work that ends with its
/// programs may hold one.
pub struct TempFolder {
    folder: TempDir,
    _guard: ExitGuard,
}

impl TempFolder {
    /// On Windows the temporary folder is in the user's own, whose letters Java may not be able to read.
    pub fn new() -> Result<Self> {
        let usual = std::env::temp_dir();
        match std::env::var_os("ProgramData") {
            Some(shared) if cfg!(windows) && !usual.as_os_str().is_ascii() => Self::within(shared.as_ref()),
            _ => Self::within(&usual),
        }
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
