//! The options, the state and the result of deriving one card.

use crate::cards::description::{StatedNumber, stated_numbers};
use crate::cards::diff::{JsonText, NumberSlot, PlainCard, PlainNumbers, PlainVersion, StartingCard, VersionKind};
use crate::cards::model::{NumberField, Vocabulary};
use crate::checkout::write_log::CardLog;

/// What the author has asked for in addition to the default update.
#[derive(Clone, Copy, Default)]
pub struct UpdateOptions {
    pub preference: Option<SidePreference>,
    /// Overwrite the author's values too, where they make the upgrade an error or a test fail.
    pub repairs: bool,
}

/// Which place is right where a text and an effect disagree.
#[derive(Clone, Copy)]
pub struct SidePreference {
    pub side: PreferredSide,
    /// `None` for the whole card.
    pub only: Option<(VersionKind, NumberField)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PreferredSide {
    Text,
    Effects,
}

/// Why a version is left alone. A conflict in the base leaves the whole card alone.
#[derive(Clone)]
pub struct UpdateConflict {
    pub version: VersionKind,
    /// The conflict is between a text and an effect, so a [`SidePreference`] resolves it.
    pub is_in_text: bool,
    pub reason: String,
}

pub struct DerivedCard {
    /// The card as it is and as it should be. An effect of the upgrade has the same key in both.
    pub present: PlainCard,
    pub wanted: PlainCard,
    pub conflict: Option<UpdateConflict>,
    /// What else stays wrong, because the author has written it. Each is a sentence that says what to do.
    pub manual_changes: Vec<String>,
    /// The author should read the descriptions.
    pub needs_review: bool,
}

/// The base and the upgrade that the present upgrade is derived from.
#[derive(Clone, Copy)]
pub(super) struct CommittedPair<'c> {
    pub base: &'c PlainVersion,
    pub upgrade: &'c PlainVersion,
}

/// The state while one card is derived.
pub(super) struct Deriver<'d, 'l> {
    pub origin: &'d StartingCard,
    pub options: UpdateOptions,
    pub log: &'d mut CardLog<'l>,
    pub vocabulary: &'d Vocabulary,
    pub scaffold_factor: f64,
    /// What the upgrade's numbers are derived from, once it is clear which of its effects is which.
    pub start: Option<CommittedPair<'d>>,
    pub result: DerivedCard,
}

impl Deriver<'_, '_> {
    /// Sets the numbers for which the author prefers the text, and returns which have changed. Nothing else in an
    /// update changes a base card's numbers.
    pub fn take_from_text(&self, version: VersionKind, text: &JsonText, numbers: &mut PlainNumbers) -> Vec<NumberSlot> {
        let (typed, mut taken) = (numbers.typed(self.vocabulary), Vec::new());
        if self.options.preference.is_some_and(|preference| preference.side == PreferredSide::Text) {
            for StatedNumber { field, written, .. } in stated_numbers(&text.value, &typed, self.vocabulary) {
                let is_new = written != typed.get(field) && typed.allows(field, written);
                if is_new && self.prefers(PreferredSide::Text, version, field) {
                    numbers.set(taken.push_mut(numbers.slot(field)), written);
                }
            }
        }
        taken
    }

    pub fn prefers(&self, side: PreferredSide, version: VersionKind, field: NumberField) -> bool {
        let applies = |it: SidePreference| it.side == side && it.only.is_none_or(|only| only == (version, field));
        self.options.preference.is_some_and(applies)
    }

    pub fn leave_to_author(&mut self, advice: &str) {
        self.result.manual_changes.push(advice.into());
    }
}
