//! The conflict markers that git itself would write here: their style, their size and their labels.

use std::fs;

use anyhow::Result;

use super::repository::{HEAD, Repository};
use crate::merge::{Markers, Versions};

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

/// "1a2b3c4 (Add a card)", in a rebase. Git notes each step there before it takes it.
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
    let mut heads = std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GITHEAD_"));
    match heads.next() {
        Some((_, branch)) => Ok(Some(branch.to_string_lossy().into())),
        None => repository
            .answer(&["name-rev", "--name-only", "--no-undefined", "MERGE_HEAD"])
            .map(|name| name.filter(|name| !name.is_empty())),
    }
}
