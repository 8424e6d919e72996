//! The cards in git's last commit, with which the author's changes are compared.
//!
//! A job asks git once, and again only when one of git's own files has changed.

use std::path::{Path, PathBuf};

use crate::cards::diff::Baseline;
use crate::cards::facts::Facts;
use crate::system::files::Stamp;
use crate::system::git::{HEAD, Repository};
use crate::system::process::Cancellation;
use crate::workflow::hooks::is_set_up;
use crate::workflow::merge::unmerged_files;
use crate::workflow::update::{read_baseline, write_log_path};

#[derive(Default)]
pub enum LastCommit {
    #[default]
    Unread,
    Reading,
    Read(Box<GitState>),
}

#[derive(Default)]
pub struct GitState {
    /// `None` without git, or if the commit has no cards. The text that the file had when it was opened is used then.
    pub baseline: Option<Baseline>,
    pub log_path: Option<PathBuf>,
    /// Git has stopped on a conflict in the cards, and they have not been staged since.
    pub is_unmerged: bool,
    /// The cards are in a clone in which `setup` has not been run.
    pub lacks_setup: bool,
    stamps: Vec<(Stamp, PathBuf)>,
    /// The test files that were read from the commit.
    tests: Vec<PathBuf>,
}

impl LastCommit {
    pub fn answer(&self) -> Option<&GitState> {
        if let Self::Read(answer) = self { Some(answer) } else { None }
    }

    pub fn is_reading(&self) -> bool {
        matches!(self, Self::Reading)
    }

    pub fn is_outdated(&self, facts: &Facts) -> bool {
        let Some(answer) = self.answer() else { return !self.is_reading() };
        let has_other_tests = || !facts.expectations.files_with_assertions().map(|file| &file.path).eq(&answer.tests);
        answer.stamps.iter().any(|(stamp, path)| stamp.is_outdated(path)) || (self.has_cards() && has_other_tests())
    }

    pub fn is_unmerged(&self) -> bool {
        self.answer().is_some_and(|answer| answer.is_unmerged)
    }

    pub fn lacks_setup(&self) -> bool {
        self.answer().is_some_and(|answer| answer.lacks_setup)
    }

    pub fn has_cards(&self) -> bool {
        self.answer().is_some_and(|answer| answer.baseline.is_some())
    }
}

impl GitState {
    pub fn of(cards: &Path, line_end: &str, facts: &Facts, cancellation: &Cancellation) -> Self {
        let repository = Repository::of(cards, cancellation).ok();
        let watched = repository.as_ref().and_then(|repository| repository.files_to_watch().ok());
        // Outside a repository, watch for one to be created.
        let watched = watched.unwrap_or_else(|| cards.ancestors().skip(1).map(|folder| folder.join(".git")).collect());
        let stamps = watched.into_iter().map(|path| (Stamp::of(&path), path)).collect();
        let Some(git) = repository else { return Self { stamps, ..Self::default() } };
        let is_unmerged = || Some(unmerged_files(&git).ok()?.contains_key(&git.name_of(cards)?));
        let baseline = read_baseline(&git, cards, line_end, HEAD, facts).ok();
        Self {
            baseline: baseline.filter(|baseline| baseline.ids(&facts.vocabulary).next().is_some()),
            log_path: write_log_path(&git, cards).ok(),
            is_unmerged: is_unmerged().unwrap_or(false),
            lacks_setup: !is_set_up(&git),
            stamps,
            tests: facts.expectations.files_with_assertions().map(|file| file.path.clone()).collect(),
        }
    }
}
