//! Installs the pre-commit hook and the merge driver in one clone. Nothing that is there is replaced.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::repository::Repository;
use crate::files::absolute;

const HOOK: &str = include_str!("../../examples/pre-commit");
/// What the hook does, for a hook of someone else's.
pub const HOOK_LINE: &str = r#"p=$(git config cards-lsp.program || echo cards-lsp); ! command -v "$p" >/dev/null || "$p" check --if-present || exit"#;
const NAME: &str = "cards-lsp";
/// If our program is gone or cannot read a side, git's own line merge takes over. Without that, the file would be left
/// as our side has it, with no conflict markers.
const DRIVER: &str = r#""$(git config cards-lsp.program)" merge --driver %O %A %B; status=$?; [ $status -le 1 ] && exit $status; git merge-file -L ours -L base -L theirs %A %O %B"#;

pub enum Hook {
    Ours,
    /// Someone else's is there, or other repositories share its folder.
    LeftAlone(PathBuf),
}

/// A file that git will merge with a driver.
pub struct DriverFile {
    pub name: String,
    /// The driver that it had already, if that is not ours.
    pub other_driver: Option<String>,
}

pub fn set_up_hook(repository: &Repository, program: &Path) -> Result<Hook> {
    record(repository, program)?;
    let path = repository.git_path("hooks/pre-commit")?;
    if fs::read(&path).is_ok_and(|hook| calls_us(&String::from_utf8_lossy(&hook))) {
        return Ok(Hook::Ours);
    }
    if !path.starts_with(absolute(repository.top())) && !path.starts_with(&repository.paths(&["--git-common-dir"])?[0])
    {
        return Ok(Hook::LeftAlone(path));
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    match write(options.write(true).create_new(true), &path, HOOK) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(Hook::LeftAlone(path)),
        written => written.map(|()| Hook::Ours).with_context(|| format!("cannot write {}", path.display())),
    }
}

pub fn set_up_driver<'f>(repository: &Repository, files: impl Iterator<Item = &'f Path>) -> Result<Vec<DriverFile>> {
    repository.output(&["config", "merge.cards-lsp.name", "cards-lsp: by card id, then by field"])?;
    repository.output(&["config", "merge.cards-lsp.driver", DRIVER])?;
    let (mut driver_files, mut lines) = (Vec::<DriverFile>::new(), String::new());
    for name in files.filter_map(|file| repository.name_of(file)) {
        if driver_files.iter().any(|known| known.name == name) {
            continue;
        }
        let answer = repository.output(&["check-attr", "-z", "merge", "--", &name])?;
        let other_driver = match String::from_utf8_lossy(&answer).split('\0').nth(2) {
            Some(NAME) => None,
            None | Some("unspecified" | "set" | "text") => {
                lines.push_str(&format!("{} merge={NAME}\n", pattern(&name)));
                None
            }
            Some(other) => Some(other.to_owned()),
        };
        driver_files.push(DriverFile { name, other_driver });
    }
    let path = repository.git_path("info/attributes")?;
    if !lines.is_empty() {
        let is_unfinished = fs::read(&path).is_ok_and(|old| old.last().is_some_and(|&last| last != b'\n'));
        let text = if is_unfinished { format!("\n{lines}") } else { lines };
        write(OpenOptions::new().append(true).create(true), &path, &text)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(driver_files)
}

/// The hook and the driver look the program up here: an editor's own git does not have a terminal's PATH.
fn record(repository: &Repository, program: &Path) -> Result<()> {
    let program = dunce::simplified(program).to_str().context("the program's path is not Unicode")?;
    repository.output(&["config", "cards-lsp.program", &program.replace(std::path::MAIN_SEPARATOR, "/")]).map(drop)
}

fn calls_us(hook: &str) -> bool {
    hook.lines().any(|line| line.contains(NAME) && !line.trim_start().starts_with('#'))
}

fn write(options: &OpenOptions, path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    options.open(path)?.write_all(text.as_bytes())
}

/// Matches just this file. The glob's escapes are escaped again, since the pattern is in quotes.
fn pattern(name: &str) -> String {
    let mut pattern = String::from("\"/");
    for c in name.chars() {
        match c {
            '*' | '?' | '[' => pattern.extend(['\\', '\\', c]),
            '\\' => pattern.push_str(r"\\\\"),
            '"' => pattern.push_str("\\\""),
            '\n' => pattern.push_str("\\n"),
            _ => pattern.push(c),
        }
    }
    pattern + "\""
}
