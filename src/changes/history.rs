//! All that is known of the author's changes to one cards file: the baseline, and a trail for each card that has left it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::baseline::Baseline;
use super::pair::{Rename, renames};
use super::test_files::TestFiles;
use super::trail::{CardText, Step, Trail};
use super::undo::Watcher;
use crate::model::Vocabulary;
use crate::project::Facts;

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    #[serde(skip)]
    baseline: Arc<Baseline>,
    /// By the id that each card had when it was last seen.
    trails: BTreeMap<String, Trail>,
    pub test_files: TestFiles,
    #[serde(skip)]
    pub unsaved: Unsaved,
}

/// What has happened since the history was last written down. Each includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unsaved {
    #[default]
    Nothing,
    Edits,
    /// The file alone no longer shows which parts are the author's.
    Update,
}

impl History {
    pub fn new(baseline: Arc<Baseline>) -> Self {
        Self { baseline, ..Self::default() }
    }

    pub fn baseline(&self) -> &Arc<Baseline> {
        &self.baseline
    }

    pub fn trail(&self, id: &str) -> Option<&Trail> {
        self.trails.get(id)
    }

    /// Whether a card has had this id since the baseline.
    pub fn has_seen(&self, id: &str) -> bool {
        self.trails.values().any(|trail| trail.ids().any(|own| own == id))
    }

    pub fn is_empty(&self) -> bool {
        self.trails.is_empty()
    }

    /// Counts from another baseline. A trail ends if its card was committed, or is another one there.
    pub fn set_baseline(&mut self, baseline: Arc<Baseline>, vocabulary: &Vocabulary) {
        self.trails.retain(|id, trail| match &trail.committed {
            Some(card) => baseline.card(&card.id, vocabulary).as_ref() == Some(card),
            None => !baseline.has(id, vocabulary),
        });
        self.baseline = baseline;
    }

    /// After a commit, forgets the cards that are gone or as they were committed.
    pub fn tidy(&mut self, is_present: impl Fn(&str) -> bool) {
        self.trails.retain(|id, trail| is_present(id) && trail.committed.as_ref() != Some(&trail.latest));
        if self.trails.is_empty() {
            self.test_files = TestFiles::default();
        }
        self.unsaved = self.unsaved.max(Unsaved::Edits);
    }

    /// Shows it the cards that one edit has changed. `is_present` says whether the file has a card with some id now.
    pub fn see(&mut self, cards: Vec<CardText>, is_present: impl Fn(&str) -> bool, watcher: Watcher, facts: &Facts) {
        let mut former_ids = self.former_ids(&cards, is_present, &facts.vocabulary);
        let mut steps = Vec::new();
        for card in cards {
            let id = card.id.clone();
            let known_as = former_ids.remove(&id).unwrap_or(id.clone());
            let mut trail = self.trails.remove(&known_as).unwrap_or_else(|| {
                Trail::new(&id, self.baseline.card(&known_as, &facts.vocabulary), &facts.vocabulary)
            });
            let step = trail.see(card, watcher, facts);
            self.test_files.note_authors_edits(trail.ids(), facts);
            self.unsaved = self.unsaved.max(if step == Step::Update { Unsaved::Update } else { Unsaved::Edits });
            self.trails.insert(id.clone(), trail);
            steps.push((id, step));
        }
        // One Undo takes back the update of many cards.
        if steps.iter().any(|&(_, step)| step == Step::Undo) {
            for (id, _) in steps.iter().filter(|&&(_, step)| step == Step::MayBeUndo) {
                self.trails.entry(id.clone()).and_modify(Trail::take_as_undone);
            }
        }
    }

    /// Call it when the tests have been read, or have changed.
    pub fn see_tests(&mut self, facts: &Facts) {
        for trail in self.trails.values_mut() {
            trail.note_pins(facts);
            self.test_files.keep_unknown(trail.ids(), facts);
        }
    }

    pub fn trails_mut(&mut self) -> impl Iterator<Item = &mut Trail> {
        self.trails.values_mut()
    }

    /// For each renamed card that is gone, from its committed id to that of its trail. A card with the first is that card.
    pub fn awaited_ids(&self, is_present: impl Fn(&str) -> bool) -> HashMap<String, String> {
        let gone = self.trails.iter().filter(|(id, _)| !is_present(id));
        gone.filter_map(|(id, trail)| Some((trail.committed.as_ref()?.id.clone(), id.clone()))).collect()
    }

    /// For each of these cards that has been renamed, the id that we have known it by.
    fn former_ids(
        &self,
        cards: &[CardText],
        is_present: impl Fn(&str) -> bool,
        vocabulary: &Vocabulary,
    ) -> HashMap<String, String> {
        let untracked = cards.iter().filter(|card| !self.trails.contains_key(&card.id));
        let (committed, arrived): (Vec<&CardText>, Vec<&CardText>) =
            untracked.partition(|card| self.baseline.has(&card.id, vocabulary));
        let mut former_ids = HashMap::new();
        if !committed.is_empty() {
            let awaited = self.awaited_ids(&is_present);
            former_ids
                .extend(committed.iter().filter_map(|card| Some((card.id.clone(), awaited.get(&card.id)?.clone()))));
        }
        if !arrived.is_empty() {
            let mut gone = self.gone(is_present, vocabulary);
            gone.retain(|card| !former_ids.values().any(|id| *id == card.id));
            let old: Vec<Value> = gone.iter().map(CardText::meaning).collect();
            let new: Vec<Value> = arrived.iter().map(|card| card.meaning()).collect();
            let ids = |Rename { from, to }: Rename| (arrived[to].id.clone(), gone[from].id.clone());
            former_ids.extend(renames(&old, &new).into_iter().map(ids));
        }
        former_ids
    }

    /// The cards that the file no longer has, as they were last seen.
    fn gone(&self, is_present: impl Fn(&str) -> bool, vocabulary: &Vocabulary) -> Vec<CardText> {
        let followed: HashSet<&str> =
            self.trails.values().filter_map(|trail| Some(trail.committed.as_ref()?.id.as_str())).collect();
        let unseen = self.baseline.ids(vocabulary).filter(|id| !is_present(id) && !followed.contains(id));
        let mut gone: Vec<CardText> = unseen.filter_map(|id| self.baseline.card(id, vocabulary)).collect();
        gone.extend(self.trails.values().map(|trail| &trail.latest).filter(|card| !is_present(&card.id)).cloned());
        gone
    }
}
