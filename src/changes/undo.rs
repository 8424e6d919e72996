//! Tells an undo, or a stash that has come back, from the author's typing.
//!
//! After `"value": 6` has become `7`, an update writes "Deal 7 damage.". If the text then says 6 again, the author has
//! either undone the update, and still wants 7, or has typed 6 there, and wants that. The card alone cannot tell.

use serde::{Deserialize, Serialize};

use super::checkpoint::Checkpoint;
use super::diff::field_diffs;
use super::pins::Pin;
use super::plain::PlainCard;
use crate::model::Vocabulary;

/// Who has seen the card change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Watcher {
    Editor,
    Terminal,
}

/// A step from a half-made change to the card that it called for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PastUpdate {
    pub start: Option<Checkpoint>,
    pub before: PlainCard,
    pub after: PlainCard,
    pub watcher: Watcher,
}

/// Another checkpoint than the latest from which the author may have come.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rival {
    pub checkpoint: Option<Checkpoint>,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    /// The one place that an update wrote is as before.
    WentBack(Watcher),
    /// Git has merged changes into the file, which may be those that it took away earlier.
    Unstashed,
}

/// Where the author's change is counted from.
pub enum Start {
    Latest,
    Rival,
    Either,
}

impl PastUpdate {
    /// How many places it has written, if all are back as they were. Otherwise 0.
    pub fn places_back_in(&self, now: &PlainCard, vocabulary: &Vocabulary) -> usize {
        let (before, now) = (self.before.to_json(), now.to_json());
        let written = field_diffs(&before, &self.after.to_json(), vocabulary);
        let is_back = |path: &[String]| {
            let pointer = format!("/{}", path.join("/"));
            before.pointer(&pointer) == now.pointer(&pointer)
        };
        if written.iter().all(|place| is_back(&place.path)) { written.len() } else { 0 }
    }
}

impl Rival {
    /// The tests are a witness: an update writes them along with the card, and an undo or a stash takes them back.
    /// `expected` is what they expect now, and `held` what they have ever rightly expected.
    pub fn judge(&self, latest: &Checkpoint, expected: &[Pin], held: &[Pin]) -> Start {
        if let Some(rival) = &self.checkpoint {
            let is_only_of = |one: &Checkpoint, other: &Checkpoint, pins: &[Pin]| {
                pins.iter().any(|pin| pin.holds_on(&one.agreed) && !pin.holds_on(&other.agreed))
            };
            if is_only_of(latest, rival, expected) {
                return Start::Latest;
            }
            // Tests that were never updated expect the old card too, and prove nothing by that.
            let have_moved = self.reason == Reason::Unstashed || is_only_of(latest, rival, held);
            if have_moved && is_only_of(rival, latest, expected) {
                return Start::Rival;
            }
        }
        match self.reason {
            // A terminal has no Undo.
            Reason::WentBack(Watcher::Terminal) => Start::Latest,
            Reason::WentBack(Watcher::Editor) | Reason::Unstashed => Start::Either,
        }
    }
}
