//! One card through time: it is shown each form that the card takes, and keeps its checkpoint up to date.
//!
//! Nobody tells it of an update, an undo or a stash. It knows them by what they do to the card, so the terminal and
//! every editor get the same answers.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::checkpoint::Checkpoint;
use super::diff::field_diffs;
use super::follow::{Followed, follow};
use super::guess::{Sentences, guess};
use super::listed::meaning;
use super::pins::{Pin, pins};
use super::plain::PlainCard;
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

/// Who has seen the card change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Watcher {
    Editor,
    Terminal,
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
    /// The latest last.
    updates: Vec<Update>,
    /// Another checkpoint from which the author may have come.
    rival: Option<Rival>,
    /// The checkpoint of changes that git has taken away, as into a stash.
    shelved: Option<Checkpoint>,
    /// What the tests have expected of the card while it was true.
    held: Vec<Pin>,
}

/// A step from a half-made change to the card that it called for.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Update {
    start: Option<Checkpoint>,
    before: PlainCard,
    after: PlainCard,
    watcher: Watcher,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Rival {
    checkpoint: Option<Checkpoint>,
    reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Reason {
    /// The one place that an update wrote is as before. That is an undo, or else the author has typed it.
    WentBack(Watcher),
    /// Git has merged changes into the file, which may be the shelved ones.
    Unstashed,
}

/// What a new form of the card has turned out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Edit,
    Update,
    Undo,
    MayBeUndo,
}

/// Where the author's change is counted from.
#[derive(PartialEq, Eq)]
enum Start {
    Checkpoint,
    Rival,
    Either,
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
        now.map(|now| self.readings_of(&now, self.start(facts), facts)).unwrap_or_default()
    }

    /// Makes the card its own checkpoint, if it agrees with itself.
    pub fn settle(&mut self, facts: &Facts) {
        if self.is_agreed {
            self.rival = None;
        } else if let Some(seen) = self.seen.clone()
            && let [only] = &self.readings_of(&seen, self.start(facts), facts)[..]
            && only.card.plays_like(&seen)
        {
            self.agree(only, &seen);
        }
    }

    pub fn is_known(&self) -> bool {
        self.checkpoint.is_some()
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
            let readings = self.readings_of(&before, self.start(facts), facts);
            let as_typed = readings.iter().find(|reading| reading.card.plays_like(&before));
            let as_updated = readings.iter().find(|reading| reading.card.plays_like(now));
            // An upgrade's cost may be the author's or undone, and either agrees. If they go on to other things, it is theirs.
            let is_still_open = readings.len() > 1 && before.base.numbers.cost != now.base.numbers.cost;
            if let Some(reading) = as_updated.filter(|_| !now.plays_like(&before)) {
                let start = self.checkpoint.clone();
                self.updates.push(Update { start, before, after: now.clone(), watcher });
                self.updates.drain(..self.updates.len().saturating_sub(MAX_UPDATES));
                self.agree(reading, now);
                return Step::Update;
            } else if let Some(reading) = as_typed.filter(|_| !is_still_open) {
                self.agree(reading, &before);
            }
        }
        let was_agreed = std::mem::replace(&mut self.is_agreed, false);
        let is_last = |update: &&Update| was_agreed && update.after.plays_like(&before);
        let places = self.updates.last().filter(is_last).map_or(0, |update| update.places_back_in(now, facts));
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

    /// The tests are a witness: an update writes them along with the card, and an undo or a stash takes them back.
    fn start(&self, facts: &Facts) -> Start {
        let (Some(rival), Some(own)) = (&self.rival, &self.checkpoint) else { return Start::Checkpoint };
        let holds_on_rival = |pin: &Pin| rival.checkpoint.as_ref().is_some_and(|other| pin.holds_on(&other.agreed));
        let is_only_of_own = |pin: &Pin| pin.holds_on(&own.agreed) && !holds_on_rival(pin);
        let is_only_of_rival = |pin: &Pin| holds_on_rival(pin) && !pin.holds_on(&own.agreed);
        let expected = pins(self.ids(), facts);
        let have_tests_moved = rival.reason == Reason::Unstashed || self.held.iter().any(is_only_of_own);
        if rival.checkpoint.is_some() && expected.iter().any(is_only_of_own) {
            Start::Checkpoint
        } else if have_tests_moved && expected.iter().any(is_only_of_rival) {
            Start::Rival
        } else if rival.reason == Reason::WentBack(Watcher::Terminal) {
            // A terminal has no Undo.
            Start::Checkpoint
        } else {
            Start::Either
        }
    }

    fn readings_of(&self, now: &PlainCard, start: Start, facts: &Facts) -> Vec<Followed> {
        let from = |checkpoint: &Option<Checkpoint>| match checkpoint {
            Some(checkpoint) => follow(checkpoint, now, facts),
            None => guess(now, Sentences::Keep, facts),
        };
        let Some(rival) = self.rival.as_ref().filter(|_| start != Start::Checkpoint) else {
            return from(&self.checkpoint);
        };
        if start == Start::Rival {
            return from(&rival.checkpoint);
        }
        let (mut own, other) = (from(&self.checkpoint), from(&rival.checkpoint));
        match (&own[..], &other[..]) {
            ([one], [another]) if !one.card.plays_like(&another.card) => {
                own.extend(other);
                own
            }
            // Of two ways here, that of one edit is likelier than that of two.
            ([_, _], [_]) => other,
            _ => own,
        }
    }
}

impl Update {
    /// How many places it has written, if all are back as they were. Otherwise 0.
    fn places_back_in(&self, now: &PlainCard, facts: &Facts) -> usize {
        let (before, now) = (self.before.to_json(), now.to_json());
        let written = field_diffs(&before, &self.after.to_json(), &facts.vocabulary);
        let is_back = |path: &[String]| {
            let pointer = format!("/{}", path.join("/"));
            before.pointer(&pointer) == now.pointer(&pointer)
        };
        if written.iter().all(|place| is_back(&place.path)) { written.len() } else { 0 }
    }
}

impl CardText {
    pub fn meaning(&self) -> Value {
        meaning(&self.text)
    }
}

/// An id that the author has only passed through while typing another is of no interest.
fn is_named_elsewhere(card: &CardText, facts: &Facts) -> bool {
    facts.every_list().any(|list| list.contains(&card.id)) || card.meaning()["texturePath"] == picture_of(&card.id)
}
