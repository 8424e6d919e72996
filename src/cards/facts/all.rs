//! The facts of one checkout.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use strum::IntoEnumIterator;

use super::artwork::Artwork;
use super::expectations::Expectations;
use super::id_list::{IdList, ListKind};
use super::sources::SourceIndex;
use super::test_facts::FileFaults;
use crate::cards::config::{ConfigError, ConfigFile, Settings, Waiver};
use crate::cards::model::{Cooldown, EnumKind, Vocabulary};
use crate::cards::syntax::{SourceFile, Span};

/// The default suits a file with no checkout or config around it.
#[derive(Default, PartialEq)]
pub struct Facts {
    pub vocabulary: Vocabulary,
    pub definitions: Vec<EnumDefinition>,
    /// The validator's method that the effects' targets come from.
    pub target_method: Option<(Arc<SourceFile>, Span)>,
    pub game: GameRules,
    pub settings: Settings,
    pub config: Option<ConfigFile>,
    /// Where the config file is, or would be made.
    pub config_path: Option<PathBuf>,
    /// The config file is broken, and `settings` are the last good ones.
    pub config_error: Option<ConfigError>,
    /// The keys of the config's `paths` that lead nowhere.
    pub missing_paths: Vec<&'static str>,
    /// A checkout or a config says that the file holds these cards, whatever it looks like.
    pub is_in_project: bool,
    /// The cards file itself, if it is saved.
    pub cards_path: Option<PathBuf>,
    /// The file is a copy such as `draft.json`, and not the one that the game loads.
    pub is_draft: bool,
    /// The cards that the game's test lets go without an upgrade.
    pub pending: Option<Arc<IdList>>,
    /// The cards that players can be offered.
    pub pool: Option<Arc<IdList>>,
    /// Other configs that name cards.
    pub mentions: Vec<Arc<IdList>>,
    pub faults: Vec<Arc<FileFaults>>,
    pub sources: SourceIndex,
    pub expectations: Arc<Expectations>,
    pub artwork: Option<Arc<dyn Artwork>>,
    /// Files of the checkout that could not be used, and what holds instead.
    pub warnings: Vec<String>,
}

/// Where an enum constant is declared.
#[derive(Debug, PartialEq)]
pub struct EnumDefinition {
    pub category: EnumKind,
    pub name: String,
    pub file: Arc<SourceFile>,
    pub span: Span,
}

impl Facts {
    /// The lists whose ids must all be cards' ids.
    pub fn id_lists(&self) -> impl Iterator<Item = &IdList> {
        let configs = self.pending.iter().chain(&self.pool).chain(&self.mentions);
        configs.chain(self.expectations.required_ids()).map(Arc::as_ref)
    }

    /// The lists of [`Self::id_lists`], and the tests' sets of all ids.
    pub fn every_list(&self) -> impl Iterator<Item = &IdList> {
        self.id_lists().chain(self.lists(ListKind::AllIds))
    }

    /// The lists that our fixes keep up to date: the pending upgrades, the pool and the sets of all ids.
    pub fn maintained_lists(&self) -> impl Iterator<Item = &IdList> {
        ListKind::iter().flat_map(|kind| self.lists(kind))
    }

    pub fn lists(&self, kind: ListKind) -> impl Iterator<Item = &IdList> {
        let one = match kind {
            ListKind::Pending => self.pending.as_ref(),
            ListKind::Pool => self.pool.as_ref(),
            ListKind::AllIds => None,
        };
        let sets = (kind == ListKind::AllIds).then(|| self.expectations.id_sets());
        one.into_iter().chain(sets.into_iter().flatten()).map(Arc::as_ref)
    }

    /// The pool's file and the Java that may hold lists of ids, whether or not they can be parsed. One may come twice.
    pub fn list_files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.faults.iter().map(|found| &found.file).chain(self.expectations.files().iter().map(|file| &file.source))
    }

    /// The ids of the cards whose findings may differ between `old` and these facts. `None` means any card.
    ///
    /// Only the facts that name cards are looked at one by one. That keeps a keystroke in a test, a list or a
    /// waiver quick, however many cards there are.
    pub fn cards_affected<'f>(&'f self, old: &'f Self) -> Option<BTreeSet<&'f str>> {
        let without_waivers = |settings: &Settings| Settings { waivers: Vec::new(), ..settings.clone() };
        let is_alike_for_all = self.vocabulary == old.vocabulary
            && self.target_method == old.target_method
            && self.game == old.game
            && self.artwork == old.artwork
            && without_waivers(&self.settings) == without_waivers(&old.settings);
        if !is_alike_for_all {
            return None;
        }
        let mut cards = self.expectations.cards_with_other_assertions(&old.expectations);
        for kind in ListKind::iter() {
            if self.lists(kind).count() != old.lists(kind).count() {
                return None;
            }
            for (new, old) in self.lists(kind).zip(old.lists(kind)) {
                cards.extend(new.difference(old)?);
            }
        }
        let switches = |facts: &'f Self| Vec::from_iter(facts.expectations.exhaustive_switches());
        if switches(self).len() != switches(old).len() {
            return None;
        }
        for ((new_file, new), (old_file, old)) in switches(self).into_iter().zip(switches(old)) {
            cards.extend(new.ids_that_differ(old).filter(|_| new_file.path == old_file.path)?);
        }
        let (new, old): (&[Waiver], &[Waiver]) = (&self.settings.waivers, &old.settings.waivers);
        let same = new.iter().zip(old).take_while(|(new, old)| new == old).count();
        cards.extend(new[same..].iter().chain(&old[same..]).map(|waiver| waiver.card.as_str()));
        Some(cards)
    }

    /// Whether the sources on disk, the pictures and the settings are those behind `old`.
    pub fn has_the_saved_files_of(&self, old: &Self) -> bool {
        self.sources.saved == old.sources.saved && self.artwork == old.artwork && self.settings == old.settings
    }

    /// Whether other files name the same ids as in `old`.
    pub fn names_the_same_ids(&self, old: &Self) -> bool {
        let is_same = |(new, old): (&IdList, &IdList)| new.difference(old).is_some_and(|ids| ids.is_empty());
        self.every_list().count() == old.every_list().count() && self.every_list().zip(old.every_list()).all(is_same)
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct GameRules {
    pub enforcing_tests: EnforcingTests,
    /// The game loads an acquisition pool, but the pool's file is missing.
    pub lacks_pool: bool,
    /// The characters that at least one of the game's fonts can draw. `None` if no font was found.
    pub glyphs: Option<HashSet<char>>,
    pub max_energy: Option<MaxEnergy>,
    pub cooldown: Option<Cooldown>,
}

/// The most energy that a player has at the start of a run, and where the game says so.
#[derive(Debug, PartialEq)]
pub struct MaxEnergy {
    pub amount: i32,
    pub file: Arc<SourceFile>,
    pub span: Span,
}

/// Some checkouts have a test that turns one of our warnings into an error. Each field is that test's class.
#[derive(Debug, Default, PartialEq)]
pub struct EnforcingTests {
    pub pool: Option<String>,
    pub artwork_size: Option<String>,
    pub upgrades: Option<String>,
}

/// The validator's method that decides which effect suits which target.
pub const TARGET_METHOD: &str = "isCompatibleWithTarget";
