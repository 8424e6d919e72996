//! The changed cards, with the tests that use them.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use serde::Serialize;

use super::balance_change::{BalanceChange, balance_change, changes_balance, stats_of_card};
use crate::cards::diff::{CardDiff, CardList, DiffKind, diff};
use crate::cards::facts::Facts;
use crate::checkout::project::TestClasses;
use crate::ide::balance::CardStats;
use crate::system::git::CommittedFile;

/// The limit on balance changes, since each compares its card with every other.
const MAX_BALANCE_CHANGES: usize = 200;

pub struct Comparison {
    /// In the order of the file, and then those that were removed.
    pub cards: Vec<ChangedCard>,
    /// The name of the revision that the cards are compared with.
    pub since: String,
    /// That commit's short hash, unless they are changes from `HEAD`.
    pub earlier_commit: Option<String>,
    /// The Gradle task that runs the checkout's tests.
    pub test_task: &'static str,
}

#[derive(Serialize)]
pub struct ChangedCard {
    #[serde(flatten)]
    pub diff: CardDiff,
    pub tests: BTreeSet<String>,
    /// `None` unless a number has changed and the balance was asked for.
    #[serde(skip)]
    pub balance: Option<BalanceChange>,
}

impl Comparison {
    pub fn between(old: &CommittedFile, new: &str, facts: &Facts, with_balance: bool) -> Result<Self> {
        let list = CardList::read(new, &facts.vocabulary);
        let diffs = diff_since(old, &list, facts)?;
        let stats: LazyCell<Vec<CardStats>, _> = LazyCell::new(|| {
            (0..list.cards.len()).filter_map(|index| stats_of_card(list.text_of(index), facts)).collect()
        });
        let mut room = if with_balance { MAX_BALANCE_CHANGES } else { 0 };
        let classes = TestClasses::find(facts, &diffs.iter().flat_map(ids_of).collect());
        let with_tests = |diff: CardDiff| {
            let mut tests: BTreeSet<String> = ids_of(&diff).flat_map(|id| classes.of_card(id)).cloned().collect();
            if diff.change != DiffKind::Changed || diff.former_id().is_some() {
                tests.extend(classes.of_all_cards.iter().cloned());
            }
            let balance = (room > 0 && changes_balance(&diff)).then(|| {
                room -= 1;
                let texts =
                    [diff.old_span.map(|span| &old.text[span.range()]), diff.new_span.map(|span| &new[span.range()])];
                balance_change(texts, &stats, facts)
            });
            ChangedCard { diff, tests, balance }
        };
        let is_in_core =
            facts.sources.files().any(|file| file.source.path.ancestors().any(|folder| folder.ends_with("core/src")));
        Ok(Self {
            cards: diffs.into_iter().map(with_tests).collect(),
            since: old.name(),
            earlier_commit: old.hash_unless_head(),
            test_task: if is_in_core { ":core:test" } else { "test" },
        })
    }
}

/// The kind of change of each card that differs, by its id.
pub fn changed_ids(old: &CommittedFile, new: &str, facts: &Facts) -> Result<HashMap<String, DiffKind>> {
    let diffs = diff_since(old, &CardList::read(new, &facts.vocabulary), facts)?;
    // If a removed card and a current one have the same id, the current one counts.
    Ok(diffs.into_iter().rev().filter_map(|diff| Some((diff.card?, diff.change))).collect())
}

fn diff_since(old: &CommittedFile, new: &CardList, facts: &Facts) -> Result<Vec<CardDiff>> {
    let committed = CardList::read(&old.text, &facts.vocabulary);
    if committed.is_broken {
        bail!("the cards have syntax errors at {}", old.name());
    }
    Ok(diff(&committed, new, &facts.vocabulary))
}

/// A test may know a renamed card by either id.
fn ids_of(diff: &CardDiff) -> impl Iterator<Item = &str> {
    diff.card.as_deref().into_iter().chain(diff.former_id())
}
