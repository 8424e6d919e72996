//! The changed cards, with the tests that use them.

use std::collections::HashMap;

use anyhow::Result;

use crate::changes::{CardDiff, DiffKind, compare};
use crate::git::Committed;
use crate::project::{Facts, TestClasses};

pub struct Comparison {
    /// In the order of the file, and then those that were removed.
    pub cards: Vec<CardDiff>,
    /// What they are changes from.
    pub since: String,
    /// That commit's short hash, unless they are changes from `HEAD`.
    pub earlier_commit: Option<String>,
    /// The Gradle task that runs the checkout's tests.
    pub test_task: &'static str,
}

impl Comparison {
    pub fn between(old: &Committed, new: &str, facts: &Facts) -> Result<Self> {
        let mut cards = compare(old, new, facts)?;
        let tests = TestClasses::find(facts, &cards.iter().filter_map(|change| change.card.as_deref()).collect());
        for change in &mut cards {
            change.tests.extend(change.card.iter().flat_map(|id| tests.of_card(id)).cloned());
            if change.change != DiffKind::Changed {
                change.tests.extend(tests.of_the_set().cloned());
            }
        }
        let is_in_core =
            facts.sources.files().any(|file| file.source.path.ancestors().any(|folder| folder.ends_with("core/src")));
        Ok(Self {
            cards,
            since: old.name(),
            earlier_commit: old.hash_unless_head(),
            test_task: if is_in_core { ":core:test" } else { "test" },
        })
    }
}

/// What has become of each card that differs.
pub fn changed_ids(old: &Committed, new: &str, facts: &Facts) -> Result<HashMap<String, DiffKind>> {
    // Of two cards with one id, the one that is still there counts.
    Ok(compare(old, new, facts)?.into_iter().rev().filter_map(|change| Some((change.card?, change.change))).collect())
}
