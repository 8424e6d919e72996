//! Reads git's state during a merge: the unmerged files, and the conflict markers that git would write.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::markers::{Markers, Merged};
use super::versions::{Texts, Versions};
use crate::system::git::{HEAD, Repository, error_output, run_git};
use crate::system::process::Cancellation;

/// `name` is that of the file in the repository, if it is known.
pub fn markers_in(repository: &Repository, name: Option<&str>) -> Result<Markers> {
    let style = repository.answer(&["config", "merge.conflictStyle"])?;
    let size = name.map(|name| repository.attribute(name, "conflict-marker-size")).transpose()?;
    let usual = Markers::default();
    let labels = match (picked_commit(repository)?, merged_branch(repository)?) {
        (Some(commit), _) => Versions { base: format!("parent of {commit}"), ours: HEAD.into(), theirs: commit },
        (None, Some(branch)) => {
            let base = repository.answer(&["merge-base", "--end-of-options", HEAD, &branch])?;
            let short = base.map(|commit| repository.answer(&["rev-parse", "--short", &commit])).transpose()?.flatten();
            Versions { base: short.unwrap_or(usual.labels.base), ours: HEAD.into(), theirs: branch }
        }
        (None, None) => Versions { ours: HEAD.into(), ..usual.labels },
    };
    Ok(Markers {
        labels,
        size: size.and_then(|size| size.parse().ok()).unwrap_or(usual.size),
        shows_base: style.is_some_and(|style| style.ends_with("diff3")),
    })
}

/// The commit that a rebase is applying, as in "1a2b3c4 (Add a card)". Git records each step before it takes it.
fn picked_commit(repository: &Repository) -> Result<Option<String>> {
    let done = fs::read_to_string(repository.git_path("rebase-merge/done")?).unwrap_or_default();
    let commit = done.lines().next_back().and_then(|step| step.split(' ').nth(1));
    match commit.filter(|commit| commit.bytes().all(|byte| byte.is_ascii_hexdigit())) {
        Some(commit) => repository.answer(&["log", "-1", "--no-show-signature", "--format=%h (%s)", commit, "--"]),
        None => Ok(None),
    }
}

/// While `git merge` runs, it names the other branch in a variable. Once it has stopped, only the commit is known.
fn merged_branch(repository: &Repository) -> Result<Option<String>> {
    if let Some((_, branch)) = std::env::vars_os().find(|(name, _)| name.to_string_lossy().starts_with("GITHEAD_")) {
        return Ok(Some(branch.to_string_lossy().into()));
    }
    let name = repository.answer(&["name-rev", "--name-only", "--no-undefined", "MERGE_HEAD"])?;
    Ok(name.filter(|name| !name.is_empty()))
}

/// The blobs of a file that git could not merge, with `None` for a version that lacks the file.
pub type Blobs = Versions<Option<String>>;

/// The files with conflicts, by their names from the top of the repository.
pub fn unmerged_files(repository: &Repository) -> Result<BTreeMap<String, Blobs>> {
    let mut files: BTreeMap<String, Blobs> = BTreeMap::new();
    for entry in repository.names(&["ls-files", "--unmerged", "-z"])? {
        let Some((details, name)) = entry.split_once('\t') else { continue };
        let blobs = files.entry(name.into()).or_default();
        match details.split(' ').collect_vec()[..] {
            [_, blob, "1"] => blobs.base = Some(blob.into()),
            [_, blob, "2"] => blobs.ours = Some(blob.into()),
            [_, blob, "3"] => blobs.theirs = Some(blob.into()),
            _ => {}
        }
    }
    Ok(files)
}

/// `git merge-file` exits with the number of conflicts, up to this.
const MAX_CONFLICTS: i32 = 127;

/// Git's own merge of three texts, line by line.
pub fn merge_lines(texts: Texts, markers: &Markers, options: &[&str], cancellation: &Cancellation) -> Result<Merged> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    for (name, text) in [("base", texts.base), ("ours", texts.ours), ("theirs", texts.theirs)] {
        std::fs::write(folder.path().join(name), text).context("cannot write a temporary file")?;
    }
    let (labels, size) = (&markers.labels, format!("--marker-size={}", markers.size));
    let style = ["-L", &labels.ours, "-L", &labels.base, "-L", &labels.theirs, &size];
    let diff3: &[&str] = if markers.shows_base { &["--diff3"] } else { &[] };
    let arguments = [&["merge-file", "-p"], options, &style, diff3, &["ours", "base", "theirs"]].concat();
    let output = run_git(folder.path(), &arguments, cancellation)?;
    match output.status.code() {
        Some(conflicts @ 0..=MAX_CONFLICTS) => {
            Ok(Merged { text: String::from_utf8(output.stdout)?, conflicts: conflicts.try_into()?, advice: None })
        }
        _ => bail!("git says: {}", error_output(&output)),
    }
}
