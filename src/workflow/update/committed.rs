//! The committed cards and tests that an update starts from, and where the write log is kept.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ropey::Rope;

use crate::cards::diff::Baseline;
use crate::cards::facts::Facts;
use crate::cards::syntax::{SourceFile, line_end_of, with_line_end};
use crate::system::git::Repository;

const LOG_FOLDER: &str = "cards-lsp-writes";

/// The cards and tests at the last commit that `revision` and `HEAD` have in common. Git may store other line ends than it
/// checks out, so each text gets those of its working file.
pub fn read_baseline(
    repository: &Repository,
    cards: &Path,
    line_end: &str,
    revision: &str,
    facts: &Facts,
) -> Result<Baseline> {
    let committed = repository.at_merge_base(cards, revision)?;
    let named =
        facts.expectations.files_with_assertions().filter_map(|file| Some((file, repository.name_of(&file.path)?)));
    let (files, names): (Vec<_>, Vec<String>) = named.unzip();
    let tests = files.into_iter().zip(repository.read_all(&committed, &names)?).filter_map(|(file, text)| {
        Some(SourceFile::in_memory(file.path.clone(), with_line_end(&text?, line_end_of(&file.text)).into()))
    });
    Ok(Baseline::new(Rope::from_str(&with_line_end(&committed.text, line_end)), tests.collect()))
}

pub fn write_log_path(repository: &Repository, cards: &Path) -> Result<PathBuf> {
    Ok(repository.git_path(LOG_FOLDER)?.join(repository.name_of(cards).unwrap_or_default().replace('/', "+")))
}
