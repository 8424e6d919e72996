//! Reads the cards' history from git, for the merge of a file that only lists their ids.
//!
//! Git tells a merge driver neither where the cards are nor which commit is being merged. So the cards are found by
//! their file's name, and a card's history by the commit that introduced its id.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::PathBuf;

use super::renames::CardHistory;
use crate::cards::diff::{CardDiff, CardList, DiffKind, diff};
use crate::cards::model::Vocabulary;
use crate::cards::syntax::quote;
use crate::checkout::project::CARDS_FILE;
use crate::system::git::{HEAD, Repository};
use crate::system::process::Cancellation;

/// How many commits that add or remove an id are looked at, and how many renames of one card.
const MAX_STEPS: usize = 8;

/// The cards in git. Git is not run until the first query.
pub struct CommittedCards {
    /// Any file or folder of the repository.
    place: PathBuf,
    pub cancellation: Cancellation,
    /// The repository, with the names of its cards files.
    repository: OnceCell<Option<(Repository, Vec<String>)>>,
}

impl CommittedCards {
    pub fn around(place: PathBuf, cancellation: &Cancellation) -> Self {
        Self { place, cancellation: cancellation.clone(), repository: OnceCell::new() }
    }

    fn files(&self) -> impl Iterator<Item = (&Repository, &str)> {
        let found = self.repository.get_or_init(|| {
            let repository = Repository::of(&self.place, &self.cancellation).ok()?;
            let mut names = repository.names(&["ls-tree", "-r", "-z", "--name-only", HEAD]).ok()?;
            names.retain(|name| name.rsplit('/').next() == Some(CARDS_FILE));
            Some((repository, names))
        });
        found.iter().flat_map(|(repository, names)| names.iter().map(move |name| (repository, name.as_str())))
    }

    /// The latest change on any branch by which a card has got this id.
    fn change_that_added(&self, id: &str) -> Option<CardDiff> {
        let (search, limit, vocabulary) =
            (format!("-S{}", quote(id)), format!("--max-count={MAX_STEPS}"), Vocabulary::default());
        self.files().find_map(|(repository, name)| {
            let log = ["log", "--all", "--full-history", "--no-textconv", "--no-show-signature", "--format=%H"];
            repository.answer(&[&log[..], &[&limit, &search, "--", name]].concat()).ok()??.lines().find_map(|commit| {
                let [old, new] = [format!("{commit}^"), commit.into()].map(|commit| text_in(repository, &commit, name));
                let diffs = diff(&CardList::read(&old, &vocabulary), &CardList::read(&new, &vocabulary), &vocabulary);
                let is_arrival = |diff: &CardDiff| diff.change == DiffKind::Added || diff.former_id().is_some();
                diffs.into_iter().find(|diff| diff.card.as_deref() == Some(id) && is_arrival(diff))
            })
        })
    }
}

impl CardHistory for CommittedCards {
    fn former_ids(&self, id: &str) -> Option<Vec<String>> {
        let earlier = |diff: &CardDiff| self.change_that_added(diff.former_id()?);
        let arrivals = std::iter::successors(Some(self.change_that_added(id)?), earlier).take(MAX_STEPS);
        Some(arrivals.filter_map(|diff| diff.former_id().map(String::from)).collect())
    }

    fn has_exactly(&self, ids: &[&str]) -> bool {
        self.files().any(|(repository, name)| {
            let text = text_in(repository, HEAD, name);
            let cards = CardList::read(&text, &Vocabulary::default()).cards;
            cards.iter().filter_map(|card| card.id.as_deref()).collect::<BTreeSet<&str>>()
                == ids.iter().copied().collect()
        })
    }
}

/// Empty if the commit has no such file.
fn text_in(repository: &Repository, commit: &str, name: &str) -> String {
    repository.read(&format!("{commit}:{name}")).map(|file| file.text).unwrap_or_default()
}
