//! References: earlier versions of the game, on whose cards a failing test may have passed.

use std::collections::BTreeMap;
use std::iter::{from_fn, once_with};
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::cards::syntax::{file_name, hash};
use crate::system::git::{CommittedFile, HEAD, OldTexts};
use crate::workflow::test_runner::run::RunContext;
use crate::workflow::test_runner::run::sandbox::{Sandbox, TrialClasses};

/// The parents of this many commits that changed the cards are tried.
const RECENT_COMMITS: usize = 5;
/// After a conflict, a test may expect the result of the other side's cards.
const OTHER_SIDES: [&str; 4] = ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "refs/stash"];

pub struct Reference {
    /// Such as "an earlier green run" or "HEAD (1a2b3c4)".
    pub name: String,
    pub cards: String,
    /// Each Java file of the game that differs from today's, with its old text, or `None` if it did not exist.
    differing_java: OldTexts,
}

/// The references in the order in which to try them: `since`, then those with today's Java, then the rest by how many
/// files differ. The iterator is lazy, so git runs only if the cached runs explain nothing.
pub fn references(context: RunContext) -> impl Iterator<Item = Reference> {
    let mut candidates = recent_runs(context).chain(once_with(move || commits(context)).flatten().flatten()).fuse();
    let mut with_other_java: Vec<Reference> = Vec::new();
    let sorted = from_fn(move || {
        for candidate in candidates.by_ref() {
            if !candidate.has_other_java() {
                return Some(candidate);
            }
            with_other_java.push(candidate);
        }
        let nearest = (0..with_other_java.len()).min_by_key(|&index| with_other_java[index].differing_java.len())?;
        Some(with_other_java.remove(nearest))
    });
    context.since.and_then(|since| Reference::of_commit(since.clone(), context)).into_iter().chain(sorted)
}

/// The references that differ from today only by uncommitted work, newest first.
pub fn uncommitted_references(context: RunContext) -> impl Iterator<Item = Reference> {
    let since = context.since.and_then(|since| Reference::of_commit(since.clone(), context));
    // A run with other Java may be from before a pull, so `HEAD` is used in its place.
    let last_run = recent_runs(context).next().filter(|run| !run.has_other_java());
    since.into_iter().chain(last_run).chain(head(context).and_then(|head| Reference::of_commit(head, context)))
}

pub fn head(context: RunContext) -> Option<CommittedFile> {
    context.repository()?.at(context.cards, HEAD).ok()
}

fn recent_runs(context: RunContext) -> impl Iterator<Item = Reference> {
    let (RecentRuns(mut runs), classes) = (RecentRuns::read(context), hash(&context.build.class_hashes));
    // Today's tests are known to pass on the cards of a green run with the same classes.
    runs.sort_by_key(|run| !(run.is_green && run.classes == classes));
    runs.into_iter().filter(move |run| run.cards != context.text).filter_map(move |run: RecentRun| {
        let name = if run.is_green { "an earlier green run" } else { "the results that were accepted earlier" };
        Some(Reference { name: name.into(), differing_java: run.differing_java(context)?, cards: run.cards })
    })
}

fn commits(context: RunContext) -> Option<impl Iterator<Item = Reference>> {
    let git = context.repository()?;
    let before_changes = git.before_changes_to(context.cards, RECENT_COMMITS).ok()?;
    let revisions = [HEAD].into_iter().chain(OTHER_SIDES).map(String::from).chain(before_changes);
    Some(revisions.filter_map(move |revision| Reference::of_commit(git.at(context.cards, &revision).ok()?, context)))
}

impl Reference {
    pub fn of_commit(commit: CommittedFile, context: RunContext) -> Option<Self> {
        let differing = context.repository()?.differing_files(&commit, |path| context.build.is_game_source(path));
        Some(Self { name: commit.name(), differing_java: differing.ok()?, cards: commit.text })
    }

    pub fn has_other_java(&self) -> bool {
        !self.differing_java.is_empty()
    }

    /// The names of the game's Java files that have changed since.
    pub fn changed_files(&self) -> Vec<String> {
        self.differing_java.keys().map(|path| file_name(path)).collect()
    }

    /// Compiles all the game's Java of that time, since javac copies one class's constants into others. Returns `None`
    /// if it does not compile.
    pub fn compile_java(&self, sandbox: &Sandbox) -> Result<Option<TrialClasses>> {
        let today = sandbox.context.build.game_sources().into_iter().map(|(path, text)| (path, Some(text)));
        let files: OldTexts = today.chain(self.differing_java.clone()).collect();
        let sources = files.into_iter().filter_map(|(path, text)| Some((file_name(&path), text?)));
        sandbox.compile(&sources.collect::<Vec<(String, String)>>())
    }
}

const CACHE_FILE: &str = "recent.json";
const MAX_RUNS: usize = 6;

/// Newest first. For each version of the Java and tests, one green run and one accepted run are kept. So the cards that
/// an older test expects can still be found after an undo or a `git checkout`.
#[derive(Default, Serialize, Deserialize)]
pub struct RecentRuns(pub Vec<RecentRun>);

/// The cards and the Java of a recent run, which may never be committed.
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
