//! Works out what a card should be, from its base's numbers and its committed form.

use super::description::DescriptionTask;
use super::plain::{NumberSlot, PlainCard, PlainNumbers, Text, VersionKind};
use super::wording::Wording;
use super::write_log::CardLog;
use crate::java::{Constant, FieldPath};
use crate::model::description::{StatedNumber, stated_numbers};
use crate::model::{NumberField, Vocabulary};
use crate::project::Facts;

/// The card that an update starts from: as it is committed, or else as we made it.
#[derive(Default)]
pub struct Origin {
    pub card: Option<PlainCard>,
    /// The card with its first upgrade, which may have been added later.
    pub upgraded: Option<PlainCard>,
}

/// What the author has asked for beyond the rule.
#[derive(Clone, Copy, Default)]
pub struct UpdateOptions {
    pub preference: Option<Preference>,
    /// Overwrite the author's values too, where they make the upgrade an error or a test fail.
    pub repairs: bool,
}

/// Which place is right where a text and an effect disagree.
#[derive(Clone, Copy)]
pub struct Preference {
    pub side: Prefer,
    /// `None` for the whole card.
    pub only: Option<(VersionKind, NumberField)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Prefer {
    Text,
    Effects,
}

/// Why a version is left alone. A conflict in the base leaves the whole card alone.
#[derive(Clone)]
pub struct Conflict {
    pub version: VersionKind,
    /// A preference settles it.
    pub is_in_text: bool,
    pub reason: String,
}

pub struct Derived {
    /// The card as it is and as it should be. An effect of the upgrade has the same key in both.
    pub present: PlainCard,
    pub wanted: PlainCard,
    pub conflict: Option<Conflict>,
    /// What else stays wrong, because the author has written it. Each is a sentence that says what to do.
    pub left: Vec<String>,
    /// The author should read the descriptions.
    pub needs_a_look: bool,
}

/// The work on one card.
pub(super) struct Deriver<'d, 'l> {
    pub origin: &'d Origin,
    pub options: UpdateOptions,
    pub log: &'d mut CardLog<'l>,
    pub vocabulary: &'d Vocabulary,
    pub scaffold_factor: f64,
    pub result: Derived,
}

/// `log` gains an entry for each place that the result writes.
pub fn derive(
    card: PlainCard,
    origin: &Origin,
    options: UpdateOptions,
    log: &mut CardLog<'_>,
    facts: &Facts,
) -> Derived {
    let result = Derived { wanted: card.clone(), present: card, conflict: None, left: Vec::new(), needs_a_look: false };
    let (vocabulary, scaffold_factor) = (&facts.vocabulary, facts.settings.scaffold_factor);
    let mut deriver = Deriver { origin, options, log, vocabulary, scaffold_factor, result };
    deriver.result.conflict = deriver.base().and_then(|()| deriver.upgrade()).err();
    deriver.result
}

impl Origin {
    pub fn value_at(&self, path: &FieldPath) -> Option<Constant> {
        if path.in_upgrade { &self.upgraded } else { &self.card }.as_ref()?.value_at(path)
    }
}

impl Deriver<'_, '_> {
    fn base(&mut self) -> Result<(), Conflict> {
        let (mut base, origin) = (self.result.present.base.clone(), self.origin.card.as_ref());
        if let Some(origin) = origin {
            let matches = base.numbers.typed(self.vocabulary).matches_in(&origin.base.numbers.typed(self.vocabulary));
            base.numbers = base.numbers.keyed_as_in(&origin.base.numbers, &matches);
            base.spellings.clone_from(&origin.base.spellings);
        }
        self.take_from_text(VersionKind::Base, &base.description, &mut base.numbers);
        base.description = self.description(&DescriptionTask {
            version: VersionKind::Base,
            text: &base.description,
            committed: origin.map(|origin| Wording::of(&origin.base, &origin.target, self.vocabulary)),
            present: &base.numbers,
            wanted: &base.numbers,
            derived: Vec::new(),
        })?;
        self.result.wanted.base = base;
        Ok(())
    }

    /// Sets the numbers for which the author prefers the text, and returns which have changed. Nothing else in an
    /// update changes a base card's numbers.
    pub fn take_from_text(&self, version: VersionKind, text: &Text, numbers: &mut PlainNumbers) -> Vec<NumberSlot> {
        let (typed, mut taken) = (numbers.typed(self.vocabulary), Vec::new());
        if self.options.preference.is_some_and(|preference| preference.side == Prefer::Text) {
            for StatedNumber { field, written, .. } in stated_numbers(&text.value, &typed, self.vocabulary) {
                if written != typed.get(field)
                    && typed.allows(field, written)
                    && self.prefers(Prefer::Text, version, field)
                {
                    numbers.set(taken.push_mut(numbers.slot(field)), written);
                }
            }
        }
        taken
    }

    pub fn prefers(&self, side: Prefer, version: VersionKind, field: NumberField) -> bool {
        self.options.preference.is_some_and(|preference| {
            preference.side == side && preference.only.is_none_or(|only| only == (version, field))
        })
    }
}
