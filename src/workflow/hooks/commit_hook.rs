//! Installs the hooks that check each commit. Nobody else's hook is ever changed.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::system::files::{absolute, is_executable};
use crate::system::git::Repository;

/// Git runs the second instead of the first when it makes a merge commit by itself.
pub const HOOK_NAMES: [&str; 2] = ["pre-commit", "pre-merge-commit"];
/// The line that does our check, for the author to add to another hook.
pub const HOOK_LINE: &str = r#"p=$(git config cards-lsp.program || echo cards-lsp); ! command -v "$p" >/dev/null || "$p" check --staged --quiet --if-present || exit"#;
const HOOK: &str = include_str!("../../../examples/pre-commit");

pub struct Hook {
    /// The file that decides what the hook does.
    pub path: PathBuf,
    pub state: HookState,
}

#[derive(Clone, Copy, PartialEq)]
pub enum HookState {
    Works,
    /// The hook calls us, but git skips it.
    NotExecutable,
    /// The hook is not ours, or its folder is shared with other people or repositories.
    LacksOurLine,
}

pub fn set_up_hook(repository: &Repository, name: &str) -> Result<Hook> {
    let path = repository.git_path(&format!("hooks/{name}"))?;
    let read = |path: &Path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).replace("\r\n", "\n"));
    // Husky writes its `_` folder anew on each install. The hooks there run those in the folder above.
    if let Some(husky) = path.parent().filter(|folder| folder.ends_with("_")).and_then(Path::parent) {
        let own = husky.join(name);
        return Ok(Hook { state: state_of(&read(&own).unwrap_or_default(), is_executable(&path)), path: own });
    }
    let is_shared =
        !path.starts_with(absolute(&repository.top)) && !path.starts_with(&repository.paths(&["--git-common-dir"])?[0]);
    let state = match read(&path) {
        Ok(text) if is_shared || path.is_symlink() || text != HOOK => state_of(&text, is_executable(&path)),
        Err(_) if is_shared || path.symlink_metadata().is_ok() => HookState::LacksOurLine,
        _ => {
            install(&path).with_context(|| format!("cannot write {}", path.display()))?;
            HookState::Works
        }
    };
    Ok(Hook { path, state })
}

fn install(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = OpenOptions::new().write(true).create(true).truncate(true).open(path)?;
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    file.write_all(HOOK.as_bytes())
}

fn state_of(hook: &str, is_executable: bool) -> HookState {
    let calls_us = hook == HOOK || hook.lines().any(|line| line.trim() == HOOK_LINE);
    match (calls_us, is_executable) {
        (false, _) => HookState::LacksOurLine,
        (true, false) => HookState::NotExecutable,
        (true, true) => HookState::Works,
    }
}
