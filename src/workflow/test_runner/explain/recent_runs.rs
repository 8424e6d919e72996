//! Caches the cards and the Java of recent runs, which may never be committed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::cards::syntax::hash;
use crate::system::git::OldTexts;
use crate::workflow::test_runner::run::RunContext;

const CACHE_FILE: &str = "recent.json";
const MAX_RUNS: usize = 6;

/// Newest first. For each version of the Java and tests, one green run and one accepted run are kept. So the cards that
/// an older test expects can still be found after an undo or a `git checkout`.
#[derive(Default, Serialize, Deserialize)]
pub struct RecentRuns(pub Vec<RecentRun>);

#[derive(PartialEq, Serialize, Deserialize)]
pub struct RecentRun {
    /// Whether the cards' tests passed. If not, new results were accepted in this run.
    pub is_green: bool,
    pub cards: String,
    /// Hashes of the game's own Java, and of all the compiled classes.
    game_code: u64,
    pub classes: u64,
}

impl RecentRuns {
    pub fn read(context: RunContext) -> Self {
        context.cache.read(CACHE_FILE).unwrap_or_default()
    }

    pub fn was_green_on(&self, cards: &str) -> bool {
        self.0.first().is_some_and(|run| run.is_green && run.cards == cards)
    }

    /// Records today's cards and Java. A run that is not green is one whose new results were accepted.
    pub fn add(context: RunContext, is_green: bool) {
        let (cache, build, Self(mut runs)) = (context.cache, context.build, Self::read(context));
        let (game_code, classes) = (build.game_sources_hash, hash(&build.class_hashes));
        if !runs.iter().any(|run| run.game_code == game_code) {
            let sources = build.game_sources();
            // If a file has been saved since the run, these are not the sources that it had.
            if hash(&sources) == game_code {
                cache.write(&sources_file(game_code), &sources);
            }
        }
        let new = RecentRun { is_green, cards: context.text.into(), game_code, classes };
        let is_replaced = |old: &RecentRun| {
            (old.is_green == is_green && old.classes == classes) || (!old.is_green && old.cards == new.cards)
        };
        let mut dropped: Vec<RecentRun> = runs.extract_if(.., |old| is_replaced(old)).collect();
        runs.insert(0, new);
        dropped.extend(runs.drain(MAX_RUNS.min(runs.len())..));
        dropped.retain(|old| !runs.iter().any(|run| run.game_code == old.game_code));
        cache.write(CACHE_FILE, &Self(runs));
        dropped.iter().for_each(|old| cache.remove(&sources_file(old.game_code)));
    }
}

impl RecentRun {
    /// Each Java file of the game that differs from today's, with its text at that run, or `None` if it did not exist.
    /// Returns `None` if those sources are no longer cached.
    pub fn differing_java(&self, context: RunContext) -> Option<OldTexts> {
        if self.game_code == context.build.game_sources_hash {
            return Some(BTreeMap::new());
        }
        let old: BTreeMap<PathBuf, String> = context.cache.read(&sources_file(self.game_code))?;
        let new = context.build.game_sources();
        let differing = old.keys().chain(new.keys()).filter(|&path| old.get(path) != new.get(path));
        Some(differing.map(|path| (path.clone(), old.get(path).cloned())).collect())
    }
}

fn sources_file(game_code: u64) -> String {
    format!("code-{game_code:x}.json")
}
