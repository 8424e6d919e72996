//! Installs the merge driver in one clone. A file that has another driver keeps it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::system::files::append_to_file;
use crate::system::git::Repository;

const NAME: &str = "cards-lsp";
/// If our program is gone or cannot read a side, git's own line merge takes over. Without that, the file would be left
/// as our side has it, with no conflict markers.
const DRIVER: &str = r#""$(git config cards-lsp.program)" merge --driver %O %A %B --marker-size %L --labels %S %X %Y; status=$?; [ $status -le 1 ] && exit $status; git merge-file --marker-size %L -L ours -L base -L theirs %A %O %B"#;

/// A file that git will merge with a driver.
pub struct DriverFile {
    pub name: String,
    /// The driver that it had already, if that is not ours.
    pub other_driver: Option<String>,
}

pub fn set_up_driver<'f>(repository: &Repository, files: impl Iterator<Item = &'f Path>) -> Result<Vec<DriverFile>> {
    repository.output(&["config", "merge.cards-lsp.name", "cards-lsp: by card id, then by field"])?;
    repository.output(&["config", "merge.cards-lsp.driver", DRIVER])?;
    let (mut driver_files, mut lines) = (Vec::<DriverFile>::new(), String::new());
    for name in files.filter_map(|file| repository.name_of(file)).unique() {
        let other_driver = match repository.attribute(&name, "merge")?.as_str() {
            NAME => None,
            "unspecified" | "set" | "text" => {
                lines.push_str(&format!("{} merge={NAME}\n", pattern(&name)));
                None
            }
            other => Some(other.to_owned()),
        };
        driver_files.push(DriverFile { name, other_driver });
    }
    let path = repository.git_path("info/attributes")?;
    if !lines.is_empty() {
        let is_unfinished = fs::read(&path).is_ok_and(|old| old.last().is_some_and(|&last| last != b'\n'));
        let text = if is_unfinished { format!("\n{lines}") } else { lines };
        append_to_file(&path, &text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(driver_files)
}

/// A gitattributes pattern that matches only this file. The glob's escapes are escaped again, since it is in quotes.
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
