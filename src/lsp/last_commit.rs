//! The cards as git's last commit has them, which is what the author's changes are counted from.
//!
//! Git is asked once, in a job, and again only when one of its own files shows that the answer may differ.

use std::path::{Path, PathBuf};

use ropey::Rope;

use crate::changes::Past;
use crate::files::Stamp;
use crate::git::{HEAD, Repository, is_set_up};
use crate::process::Cancellation;
use crate::project::Facts;
use crate::syntax::Span;

#[derive(Default)]
pub enum LastCommit {
    #[default]
    Unread,
    /// With the edits since git was asked. What they mean depends on its answer, so they are judged when that comes.
    Reading(Vec<WaitingEdit>),
    Read(Answer),
}

/// All the changes of one notification. A copy of a rope shares its text, so this is small.
pub struct WaitingEdit {
    pub before: Rope,
    pub after: Rope,
    /// How many bytes at the start and at the end the two have in common, at least.
    pub head: usize,
    pub tail: usize,
}

impl WaitingEdit {
    /// The part that differs, in either of its texts.
    pub fn span_in(&self, text: &Rope) -> Span {
        let end = text.len_bytes().saturating_sub(self.tail);
        Span::new(self.head.min(end), end)
    }
}

#[derive(Default)]
pub struct Answer {
    /// `None` without git, or if the commit has no cards. The text at opening then stands in. The file takes it out.
    pub past: Option<Past>,
    has_cards: bool,
    /// Git has stopped on a conflict in the cards, and they have not been staged since.
    is_unmerged: bool,
    /// The cards are in a clone in which `setup` has not been run.
    lacks_setup: bool,
    stamps: Vec<(Stamp, PathBuf)>,
}

impl LastCommit {
    pub fn is_outdated(&self) -> bool {
        match self {
            Self::Unread => true,
            Self::Reading(_) => false,
            Self::Read(answer) => answer.stamps.iter().any(|(stamp, path)| stamp.is_outdated(path)),
        }
    }

    pub fn is_unmerged(&self) -> bool {
        matches!(self, Self::Read(Answer { is_unmerged: true, .. }))
    }

    pub fn lacks_setup(&self) -> bool {
        matches!(self, Self::Read(Answer { lacks_setup: true, .. }))
    }

    pub fn has_cards(&self) -> bool {
        matches!(self, Self::Read(Answer { has_cards: true, .. }))
    }
}

impl Answer {
    pub fn of(cards: &Path, facts: &Facts, cancellation: &Cancellation) -> Self {
        let repository = Repository::of(cards, cancellation).ok();
        let watched = repository.as_ref().and_then(|repository| repository.files_to_watch().ok());
        // Outside a repository, the thing to notice is that one is made.
        let watched = watched.unwrap_or_else(|| cards.ancestors().skip(1).map(|folder| folder.join(".git")).collect());
        let stamps = watched.into_iter().map(|path| (Stamp::of(&path), path)).collect();
        let is_unmerged = |git: &Repository| Some(git.unmerged().ok()?.contains_key(&git.name_of(cards)?));
        let is_unmerged = repository.as_ref().and_then(is_unmerged).unwrap_or(false);
        let lacks_setup = repository.as_ref().is_some_and(|repository| !is_set_up(repository));
        let past = repository.and_then(|repository| Past::read(&repository, cards, HEAD).ok());
        let past = past.filter(|past| past.baseline.ids(&facts.vocabulary).next().is_some());
        Self { has_cards: past.is_some(), past, is_unmerged, lacks_setup, stamps }
    }
}
