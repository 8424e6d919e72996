//! A description as the author last wrote it, from which every later one is worked out.
//!
//! "Gain 2 Strength and 2 Block." loses its second half when the card loses its Block. Since we start from the author's
//! words each time, and never from our own, the whole sentence comes back with the effect.

use serde::{Deserialize, Serialize};

use super::moved::stated_numbers;
use super::plain::{NumberSlot, PlainNumbers, PlainVersion, Text};
use crate::model::description::{Extent, Rewritten, SentenceSync};
use crate::model::{NumberField, Vocabulary, is_blank};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wording {
    text: Text,
    /// What it was written for.
    numbers: PlainNumbers,
    target: String,
    /// It is wrong about these numbers. That stays so until they change.
    left_alone: Vec<NumberSlot>,
}

/// What a description is to say.
#[derive(Clone, Copy)]
pub struct Subject<'s> {
    pub numbers: &'s PlainNumbers,
    /// The numbers to look for in the text, with the same effects. An upgrade's text gains a true sentence where one of
    /// these cannot be told from flavour.
    pub old_numbers: &'s PlainNumbers,
    pub target: &'s str,
    pub vocabulary: &'s Vocabulary,
}

pub struct Retold {
    pub text: Text,
    /// If false, the author should read it.
    pub is_sure: bool,
}

impl Wording {
    /// A description that is taken as it is, right or wrong.
    pub fn of(version: &PlainVersion, target: &str, vocabulary: &Vocabulary) -> Self {
        let mut left_alone = Vec::new();
        if let Some(numbers) = version.numbers.typed(vocabulary) {
            let stated = stated_numbers(&version.description.value, &numbers, vocabulary).into_iter();
            let wrong = stated.filter(|&(field, written)| numbers.get(field) != written);
            left_alone.extend(wrong.map(|(field, _)| version.numbers.slot(field)));
        }
        Self::new(version.description.clone(), version.numbers.clone(), target, left_alone)
    }

    pub fn new(text: Text, numbers: PlainNumbers, target: &str, left_alone: Vec<NumberSlot>) -> Self {
        Self { text, numbers, target: target.into(), left_alone }
    }

    pub fn numbers(&self) -> &PlainNumbers {
        &self.numbers
    }

    /// For words that the author has typed while the effects or the target changed too. If they still suit the earlier
    /// ones, that is what they were written for.
    pub fn or_written_for(mut self, earlier: &PlainNumbers, earlier_target: &str, vocabulary: &Vocabulary) -> Self {
        let earlier = earlier.overlaid_with(&self.numbers);
        let Some(numbers) = earlier.typed(vocabulary) else { return self };
        let text = &self.text.value;
        if earlier_target != self.target
            && SentenceSync::of(text, Some(earlier_target), vocabulary, &numbers).aim().text.text == *text
        {
            self.target = earlier_target.into();
        }
        if outline(&earlier) != outline(&self.numbers)
            && SentenceSync::of(text, None, vocabulary, &numbers).has_right_effects()
        {
            self.numbers = earlier;
        }
        self
    }

    /// The author's words for another target, other effects or other numbers.
    pub fn retell(&self, subject: Subject<'_>) -> Option<Retold> {
        let Subject { target, vocabulary, .. } = subject;
        let mut told = Rewritten { text: self.text.value.as_str().into(), is_sure: true };
        // A base may go without a description.
        if is_blank(&self.text.value) {
            return Some(self.spelled(told));
        }
        let (old, new) = (subject.old_numbers.typed(vocabulary)?, subject.numbers.typed(vocabulary)?);
        let mut left_alone: Vec<NumberField> = new.effect_fields().filter(|&field| new.is_ignored(field)).collect();
        left_alone.retain(|&field| old.get(field) == new.get(field));
        left_alone.extend(self.still_wrong(subject.numbers));
        let mut lost = self.numbers.kinds();
        lost.retain(|kind| !subject.numbers.kinds().contains(kind));

        let sync = SentenceSync::of(&self.text.value, Some(target), vocabulary, &old);
        let sync = SentenceSync { new: &new, left_alone: &left_alone, lost: &lost, ..sync };
        if self.target != target {
            told = sync.aim();
        }
        let sync = SentenceSync { text: &told.text.text, ..sync };
        let is_wrong = |(field, written): (NumberField, i32)| new.get(field) != written && !left_alone.contains(&field);
        let rewritten = if self.numbers.kinds() != subject.numbers.kinds() {
            sync.run(Extent::Order)
        } else if outline(&self.numbers) != outline(subject.numbers) {
            sync.run(Extent::WhatIsFalse)
        } else if old.effects == new.effects && !stated_numbers(sync.text, &new, vocabulary).into_iter().any(is_wrong) {
            return Some(self.spelled(told));
        } else if sync.has_right_effects() {
            sync.run(Extent::WhatIsFalse)
        } else {
            // With the same effects as before, a sentence on another one is the author's own doing.
            sync.run_on_numbers()
        };
        Some(self.spelled(Rewritten { is_sure: told.is_sure && rewritten.is_sure, ..rewritten }))
    }

    fn still_wrong(&self, now: &PlainNumbers) -> Vec<NumberField> {
        let is_as_it_was =
            |slot: &NumberSlot| self.left_alone.contains(slot) && self.numbers.get(slot) == now.get(slot);
        now.slots().into_iter().filter(|(_, slot)| is_as_it_was(slot)).map(|(field, _)| field).collect()
    }

    /// The author's own words keep their escapes.
    fn spelled(&self, Rewritten { text, is_sure }: Rewritten) -> Retold {
        Retold { text: if text.text == self.text.value { self.text.clone() } else { Text::new(text.text) }, is_sure }
    }
}

impl Retold {
    /// Whether the author has typed just this over the `earlier` text. If they have changed a number, they may have
    /// left "1 turns" or "2 turn" behind.
    pub fn reads_as(&self, typed: &Text, earlier: &Text) -> bool {
        self.text == *typed || (self.text != *earlier && in_singular(&self.text.value) == in_singular(&typed.value))
    }
}

/// With "turn" for each "turns" after a number.
fn in_singular(text: &str) -> String {
    let mut singular = String::new();
    for (index, part) in text.split(" turns").enumerate() {
        if index > 0 {
            singular += if singular.ends_with(|c: char| c.is_ascii_digit()) { " turn" } else { " turns" };
        }
        singular += part;
    }
    singular
}

/// All that the sentences of a text depend on: the types of the effects, and whether each lasts.
fn outline(numbers: &PlainNumbers) -> Vec<(&str, bool)> {
    numbers.effects.iter().map(|effect| (effect.kind.as_str(), effect.duration > 0)).collect()
}
