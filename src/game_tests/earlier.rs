//! Earlier states of the game, on whose cards a test that fails now may have passed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::build::inputs::hash;
use super::run::RunContext;
use crate::git::{Committed, HEAD, Repository};

const REMEMBERED_IN: &str = "earlier.json";
/// How many of the latest commits that changed the cards are looked behind.
const RECENT_COMMITS: usize = 5;

/// The text of each Java file of the game itself.
pub type Sources = BTreeMap<PathBuf, String>;

pub struct Earlier {
    /// Such as "the last green run" or "HEAD (1a2b3c4)".
    pub name: String,
    pub cards: String,
    code: Code,
}

enum Code {
    /// The hash under which it is in the cache.
    Remembered(u64),
    Committed(Committed),
}

/// The states that git may never see.
#[derive(Default, Serialize, Deserialize)]
pub struct Remembered {
    /// When the cards' tests last passed.
    green: Option<RememberedCards>,
    /// When results were last accepted, if other failures were left.
    accepted: Option<RememberedCards>,
}

#[derive(Serialize, Deserialize)]
struct RememberedCards {
    cards: String,
    code: u64,
}

/// The likeliest first. Git is asked only when its turn comes.
pub fn earlier_states(context: RunContext<'_>, since: Option<Committed>) -> impl Iterator<Item = Earlier> {
    let Remembered { green, accepted } = Remembered::read(context);
    // What was left failing after results were accepted on these very cards may still be a card's fault.
    let accepted = accepted.filter(|state| state.cards != context.text);
    let remembered = [("the last accepted results", accepted), ("the last green run", green)];
    let remembered = remembered.into_iter().filter_map(|(name, state)| {
        state.map(|state| Earlier { name: name.into(), cards: state.cards, code: Code::Remembered(state.code) })
    });
    let committed = std::iter::once_with(move || recent_commits(context)).flatten().flatten();
    since.map(Earlier::of).into_iter().chain(remembered).chain(committed)
}

/// Those of [`earlier_states`] whose difference from today is work that the author has not committed.
pub fn uncommitted_states(context: RunContext<'_>, since: Option<Committed>) -> impl Iterator<Item = Earlier> {
    let is_head =
        |earlier: &Earlier| matches!(&earlier.code, Code::Committed(commit) if commit.hash_unless_head().is_none());
    let mut is_past_head = false;
    earlier_states(context, since).take_while(move |earlier| !std::mem::replace(&mut is_past_head, is_head(earlier)))
}

fn recent_commits(context: RunContext<'_>) -> Option<impl Iterator<Item = Earlier>> {
    let git = Repository::of(context.cards, &context.control.cancellation).ok()?;
    let revisions = [HEAD.into()].into_iter().chain(git.before_changes_to(context.cards, RECENT_COMMITS).ok()?);
    Some(revisions.filter_map(move |revision| git.at_merge_base(context.cards, &revision).ok().map(Earlier::of)))
}

impl Earlier {
    fn of(committed: Committed) -> Self {
        Self { name: committed.name(), cards: committed.text.clone(), code: Code::Committed(committed) }
    }

    /// The game's own Java as it was then.
    pub fn sources(&self, context: RunContext<'_>) -> Result<Sources> {
        match &self.code {
            Code::Remembered(code) if *code == context.build.game_code => Ok(context.build.game_sources()),
            Code::Remembered(code) => context.cache.read(&file_of(*code)).context("its Java is no longer in the cache"),
            Code::Committed(commit) => {
                let git = Repository::of(context.cards, &context.control.cancellation)?;
                let mut sources = context.build.game_sources();
                for (path, text) in git.differing_files(commit, |path| context.build.is_game_source(path))? {
                    match text {
                        Some(text) => sources.insert(path, text),
                        None => sources.remove(&path),
                    };
                }
                Ok(sources)
            }
        }
    }
}

impl Remembered {
    pub fn read(context: RunContext<'_>) -> Self {
        context.cache.read(REMEMBERED_IN).unwrap_or_default()
    }

    pub fn was_green_on(&self, cards: &str) -> bool {
        self.green.as_ref().is_some_and(|state| state.cards == cards)
    }

    pub fn note_green(context: RunContext<'_>) {
        Self { green: Some(RememberedCards::now(context)), accepted: None }.write(context);
    }

    pub fn note_accepted(context: RunContext<'_>) {
        Self { accepted: Some(RememberedCards::now(context)), ..Self::read(context) }.write(context);
    }

    fn write(&self, context: RunContext<'_>) {
        let (cache, old, code) = (context.cache, Self::read(context), context.build.game_code);
        if !old.codes().contains(&code) {
            let sources = context.build.game_sources();
            // If a file has been saved since the run, these are not the sources that it had.
            if hash(&sources) == code {
                cache.write(&file_of(code), &sources);
            }
        }
        cache.write(REMEMBERED_IN, self);
        old.codes()
            .into_iter()
            .filter(|code| !self.codes().contains(code))
            .for_each(|code| cache.remove(&file_of(code)));
    }

    fn codes(&self) -> Vec<u64> {
        self.green.iter().chain(&self.accepted).map(|state| state.code).collect()
    }
}

impl RememberedCards {
    fn now(context: RunContext<'_>) -> Self {
        Self { cards: context.text.into(), code: context.build.game_code }
    }
}

fn file_of(code: u64) -> String {
    format!("code-{code:x}.json")
}
