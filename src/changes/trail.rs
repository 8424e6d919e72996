//! One card through time: it is shown each form that the card takes, and keeps its checkpoint up to date.
//!
//! Nobody tells it of an update, an undo or a stash. It knows them by what they do to the card, so the terminal and
//! every editor get the same answers.

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::checkpoint::Checkpoint;
use super::follow::{Followed, follow};
use super::guess::{Sentences, guess};
use super::listed::meaning;
use super::pins::{Pin, pins};
use super::plain::PlainCard;
use super::undo::{PastUpdate, Reason, Rival, Start, Watcher};
use crate::model::Vocabulary;
use crate::model::drafts::picture_of;
use crate::project::Facts;

/// How many updates of one card Undo can be seen to take back.
const MAX_UPDATES: usize = 8;

/// A card's id and text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CardText {
    pub id: String,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trail {
    /// The trail holds only while the baseline has just this of the card. `None` for a new card.
    pub committed: Option<CardText>,
    pub latest: CardText,
    /// The card as it last was under each id that other files may still use.
    pub former: Vec<CardText>,
    /// The latest form that could be read.
    seen: Option<PlainCard>,
    /// `None` for a new card that has never agreed with itself.
    checkpoint: Option<Checkpoint>,
    /// The checkpoint is that of `seen`.
    is_agreed: bool,
    /// The latest last. Only that one is written down, which keeps the record small.
    #[serde(serialize_with = "only_the_last")]
    updates: Vec<PastUpdate>,
    rival: Option<Rival>,
    /// The checkpoint of changes that git has taken away, as into a stash.
    shelved: Option<Checkpoint>,
    /// What the tests have expected of the card while it was true.
    held: Vec<Pin>,
    /// The pool has had the card.
    #[serde(default)]
    was_offered: bool,
}

/// What a new form of the card has turned out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Edit,
    Update,
    Undo,
    MayBeUndo,
}

impl Trail {
    /// For a card that has just left its `committed` form, or is new.
    pub fn new(id: &str, committed: Option<CardText>, vocabulary: &Vocabulary) -> Self {
        let seen = committed.as_ref().and_then(|card| PlainCard::read(&card.text, vocabulary));
        Self {
            latest: committed.clone().unwrap_or(CardText { id: id.into(), text: String::new() }),
            committed,
            former: Vec::new(),
            checkpoint: seen.as_ref().map(|card| Checkpoint::of(card, vocabulary)),
            is_agreed: seen.is_some(),
            seen,
            updates: Vec::new(),
            rival: None,
            shelved: None,
            held: Vec::new(),
            was_offered: false,
        }
    }

    pub fn see(&mut self, card: CardText, watcher: Watcher, facts: &Facts) -> Step {
        let now = PlainCard::read(&card.text, &facts.vocabulary);
        self.note_pins(facts);
        let step = now.as_ref().map_or(Step::Edit, |now| self.step_to(now, watcher, facts));
        let left = std::mem::replace(&mut self.latest, card);
        if left.id != self.latest.id && is_named_elsewhere(&left, facts) {
            self.former.retain(|former| former.id != left.id);
            self.former.push(left);
        }
        self.seen = now.or(self.seen.take());
        self.note_pins(facts);
        step
    }

    /// The card as the author's change calls for it: one reading, two if we cannot tell, or none if it is unreadable.
    pub fn readings(&self, facts: &Facts) -> Vec<Followed> {
        let now = PlainCard::read(&self.latest.text, &facts.vocabulary);
        now.map(|now| self.readings_of(&now, facts)).unwrap_or_default()
    }

    /// Makes the card its own checkpoint, if it agrees with itself.
    pub fn settle(&mut self, facts: &Facts) {
        if self.is_agreed {
            self.rival = None;
        } else if let Some(seen) = self.seen.clone()
            && let [only] = &self.readings_of(&seen, facts)[..]
            && only.card.plays_like(&seen)
        {
            self.agree(only, &seen);
        }
    }

    pub fn is_known(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// Whether the card has yet to join the game.
    pub fn is_newcomer(&self) -> bool {
        self.committed.is_none() && !self.was_offered
    }

    pub fn agreed(&self) -> Option<&PlainCard> {
        self.checkpoint.as_ref().map(|checkpoint| &checkpoint.agreed)
    }

    pub fn origin(&self) -> Option<&PlainCard> {
        self.checkpoint.as_ref().map(|checkpoint| &checkpoint.origin)
    }

    /// Whether an update to `wanted` may write over this failing expectation. It may not where the test was wrong before
    /// the change, or where the author has typed it since.
    pub fn is_outdated(&self, pin: &Pin, wanted: &PlainCard) -> bool {
        let Some(Checkpoint { origin, agreed, .. }) = &self.checkpoint else { return true };
        self.has_held(pin) || pin.holds_on(origin) || agreed.value_at(&pin.path) != wanted.value_at(&pin.path)
    }

    pub fn has_held(&self, pin: &Pin) -> bool {
        self.held.contains(pin)
    }

    /// The ids by which the tests may know the card.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.former.iter().chain([&self.latest]).map(|card| card.id.as_str())
    }

    pub fn note_pins(&mut self, facts: &Facts) {
        self.was_offered |= facts.pool.as_ref().is_some_and(|pool| pool.contains(&self.latest.id));
        let Some(seen) = &self.seen else { return };
        for pin in pins(self.ids(), facts) {
            if pin.holds_on(seen) && !self.held.contains(&pin) {
                self.held.push(pin);
            }
        }
    }

    /// What may have been an undo was one.
    pub fn take_as_undone(&mut self) {
        if let Some(rival) = self.rival.take() {
            self.checkpoint = rival.checkpoint;
        }
    }

    /// Call it before the trail is shown a file that git has put back.
    pub fn shelve(&mut self, facts: &Facts) {
        self.settle(facts);
        if self.checkpoint.as_ref().is_some_and(|checkpoint| !checkpoint.agreed.plays_like(&checkpoint.origin)) {
            self.shelved.clone_from(&self.checkpoint);
        }
        // Git takes a whole change back, which is no undo of our part in it.
        self.updates.clear();
    }

    /// Call it before the trail is shown a file into which git has merged changes.
    pub fn unshelve(&mut self, facts: &Facts) {
        self.settle(facts);
        let is_as_committed = |checkpoint: &Checkpoint| checkpoint.agreed.plays_like(&checkpoint.origin);
        if let Some(shelved) = self.shelved.take().filter(|_| self.checkpoint.as_ref().is_some_and(is_as_committed)) {
            self.rival = Some(Rival { checkpoint: Some(shelved), reason: Reason::Unstashed });
        }
    }

    /// A form is judged only when the next one comes. By then the tests have had their part of an update or an undo.
    fn step_to(&mut self, now: &PlainCard, watcher: Watcher, facts: &Facts) -> Step {
        let Some(before) = self.seen.clone() else { return Step::Edit };
        if !self.is_agreed {
            let readings = self.readings_of(&before, facts);
            let as_typed = readings.iter().find(|reading| reading.card.plays_like(&before));
            let as_updated = readings.iter().find(|reading| reading.card.plays_like(now) && !now.plays_like(&before));
            if let Some(reading) = as_updated {
                if reading.is_of_rival {
                    self.take_as_undone();
                }
                let start = self.checkpoint.take();
                self.updates.push(PastUpdate { start, before, after: now.clone(), watcher });
                self.updates.drain(..self.updates.len().saturating_sub(MAX_UPDATES));
                self.agree(reading, now);
                return Step::Update;
            }
            // An upgrade's cost may have been typed or undone. Once the author goes on to other things, it is theirs.
            let is_still_open = readings.len() > 1 && before.base.numbers.cost != now.base.numbers.cost;
            match as_typed {
                Some(reading) if !is_still_open => self.agree(reading, &before),
                _ => return Step::Edit,
            }
        }
        self.is_agreed = false;
        self.notice_undo(&before, now, &facts.vocabulary)
    }

    /// `before` agreed with itself.
    fn notice_undo(&mut self, before: &PlainCard, now: &PlainCard, vocabulary: &Vocabulary) -> Step {
        let last = self.updates.last().filter(|update| update.after.plays_like(before));
        let places = last.map_or(0, |update| update.places_back_in(now, vocabulary));
        let Some(update) = self.updates.pop_if(|_| places > 0) else { return Step::Edit };
        self.rival = Some(Rival { checkpoint: update.start, reason: Reason::WentBack(update.watcher) });
        // Nobody types in two places at once.
        if places > 1 {
            self.take_as_undone();
            return Step::Undo;
        }
        Step::MayBeUndo
    }

    fn agree(&mut self, reading: &Followed, card: &PlainCard) {
        self.checkpoint = Some(reading.checkpoint.clone().reached_by(card));
        (self.is_agreed, self.rival) = (true, None);
    }

    fn readings_of(&self, now: &PlainCard, facts: &Facts) -> Vec<Followed> {
        let from = |checkpoint: &Option<Checkpoint>| match checkpoint {
            Some(checkpoint) => follow(checkpoint, now, facts),
            None => guess(now, Sentences::Keep, facts),
        };
        let (Some(rival), Some(latest)) = (&self.rival, &self.checkpoint) else { return from(&self.checkpoint) };
        let from_rival =
            || from(&rival.checkpoint).into_iter().map(|reading| Followed { is_of_rival: true, ..reading }).collect();
        match rival.judge(latest, &pins(self.ids(), facts), &self.held) {
            Start::Latest => from(&self.checkpoint),
            Start::Rival => from_rival(),
            Start::Either => joined(from(&self.checkpoint), from_rival()),
        }
    }
}

/// The readings from two starts that are both possible.
fn joined(mut readings: Vec<Followed>, others: Vec<Followed>) -> Vec<Followed> {
    match (&readings[..], &others[..]) {
        ([one], [other]) if !one.card.plays_like(&other.card) => readings.extend(others),
        // Two readings mean that a number was typed in both of its places. It is likelier that it was typed in one.
        ([_, _], [_]) => return others,
        _ => {}
    }
    readings
}

impl CardText {
    pub fn meaning(&self) -> Value {
        meaning(&self.text)
    }
}

fn only_the_last<S: Serializer>(updates: &[PastUpdate], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(updates.last())
}

/// An id that the author has only passed through while typing another is of no interest.
fn is_named_elsewhere(card: &CardText, facts: &Facts) -> bool {
    facts.every_list().any(|list| list.contains(&card.id)) || card.meaning()["texturePath"] == picture_of(&card.id)
}
