//! A description as the author wrote it, from which we derive the one for other numbers or effects.
//!
//! "Gain 2 Strength and 2 Block." loses its second half when the card loses its Block. Since we start from the author's
//! words each time, and never from our own, the whole sentence comes back with the effect.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::cards::description::{RewriteScope, RewrittenText, SentenceSync, stated_numbers};
use crate::cards::diff::{EffectKey, JsonText, NumberSlot, PlainNumbers, PlainVersion};
use crate::cards::model::{NumberField, Vocabulary, is_blank};
use crate::cards::syntax::Span;

#[derive(Clone, Serialize, Deserialize)]
pub struct Wording {
    pub text: JsonText,
    /// What it was written for.
    pub numbers: PlainNumbers,
    target: String,
    /// The committed text had these numbers wrong. They are left alone until they change.
    pub left_alone: Vec<NumberSlot>,
}

impl Wording {
    /// A committed description, right or wrong.
    pub fn of(version: &PlainVersion, target: &str, vocabulary: &Vocabulary) -> Self {
        let (text, numbers) = (version.description.clone(), version.numbers.clone());
        let mut stated = stated_slots(&text, &numbers, vocabulary);
        stated.retain(|(slot, written)| numbers.get(slot) != Some(*written));
        Self { text, numbers, target: target.into(), left_alone: stated.into_iter().map(|(slot, _)| slot).collect() }
    }

    /// A description that the author has edited. If the effects or the target have changed too, and the words still
    /// suit the present or the committed ones, it counts as written for those.
    pub fn typed(
        text: &JsonText,
        (present, wanted): (&PlainNumbers, &PlainNumbers),
        target: &str,
        committed: Option<&Self>,
        vocabulary: &Vocabulary,
    ) -> Self {
        let numbers = wanted.overlaid_with(present);
        let is_suited = |earlier: &PlainNumbers| {
            earlier.keys() != numbers.keys()
                && SentenceSync::of(&text.value, None, vocabulary, &earlier.typed(vocabulary)).has_right_effects()
        };
        let earlier =
            [present.clone()].into_iter().chain(committed.map(|it| it.numbers.overlaid_with(present))).find(is_suited);
        let left_alone = committed.into_iter().flat_map(|it| it.still_wrong(wanted)).map(|(_, slot)| slot).collect();
        let mut wording =
            Self { text: text.clone(), numbers: earlier.unwrap_or(numbers), target: target.into(), left_alone };
        let typed = wording.numbers.typed(vocabulary);
        if let Some(Self { target: old, .. }) = committed.filter(|it| it.target != target)
            && SentenceSync::of(&text.value, Some(old), vocabulary, &typed).retarget().text.text == text.value
        {
            wording.target.clone_from(old);
        }
        wording
    }

    /// The text for the `new` numbers and this target, and whether that is sure. `old` are the numbers to look for in
    /// it, with the same effects as `new`.
    pub fn rewrite(
        &self,
        old: &PlainNumbers,
        new: &PlainNumbers,
        target: &str,
        vocabulary: &Vocabulary,
    ) -> (JsonText, bool) {
        // A base may go without a description.
        if is_blank(&self.text.value) {
            return (self.text.clone(), true);
        }
        let (from, to) = (old.typed(vocabulary), new.typed(vocabulary));
        let is_idle = |&field: &NumberField| to.is_ignored(field) && from.get(field) == to.get(field);
        let wrong = self.still_wrong(new).map(|(field, _)| field);
        let left_alone: Vec<NumberField> = to.effect_fields().filter(is_idle).chain(wrong).collect();
        let mut lost = self.numbers.kinds();
        lost.retain(|kind| !new.kinds().contains(kind));

        let sync = SentenceSync::of(&self.text.value, Some(target), vocabulary, &from);
        let sync = SentenceSync { new: &to, left_alone: &left_alone, lost: &lost, ..sync };
        let unchanged = |text: &str| RewrittenText { text: text.into(), is_sure: true };
        let aimed = if self.target == target { unchanged(sync.text) } else { sync.retarget() };
        let sync = SentenceSync { text: &aimed.text.text, ..sync };
        let mut stated = stated_numbers(sync.text, &to, vocabulary).into_iter();
        let is_true = stated.all(|number| to.get(number.field) == number.written || left_alone.contains(&number.field));
        let RewrittenText { text, is_sure } = if self.numbers.keys() != new.keys() {
            sync.run(RewriteScope::Order)
        } else if lasting(&self.numbers) != lasting(new) {
            sync.run(RewriteScope::WhatIsFalse)
        } else if from.effects == to.effects && is_true {
            unchanged(sync.text)
        } else if sync.has_right_effects() {
            sync.run(RewriteScope::WhatIsFalse)
        } else {
            // The effects are the same as before, so a sentence about any other effect was added by the author.
            sync.run_on_numbers()
        };
        // The author's own words keep their escapes.
        let text = if text.text == self.text.value { self.text.clone() } else { JsonText::new(text.text) };
        (text, aimed.is_sure && is_sure)
    }

    fn still_wrong(&self, now: &PlainNumbers) -> impl Iterator<Item = (NumberField, NumberSlot)> {
        let slots = now.slots().into_iter();
        slots.filter(|(_, slot)| self.left_alone.contains(slot) && self.numbers.get(slot) == now.get(slot))
    }
}

pub fn stated_slots(text: &JsonText, numbers: &PlainNumbers, vocabulary: &Vocabulary) -> Vec<(NumberSlot, i32)> {
    let stated = stated_numbers(&text.value, &numbers.typed(vocabulary), vocabulary);
    stated.into_iter().map(|number| (numbers.slot(number.field), number.written)).collect()
}

/// Whether `text` is `known` with other digits, and only where that gives a number of one of these lists. The digits may
/// be gone: VS Code empties a linked number when the line of its effect is deleted.
pub fn differs_only_in_stated_numbers(
    text: &str,
    known: &str,
    lists: [&PlainNumbers; 2],
    vocabulary: &Vocabulary,
) -> bool {
    let stated = lists.iter().flat_map(|numbers| stated_numbers(known, &numbers.typed(vocabulary), vocabulary));
    let spans: BTreeSet<Span> = stated.map(|number| number.span).collect();
    let (mut rest, mut at) = (text, 0);
    for span in spans.into_iter().filter(|span| known[span.range()].parse::<u32>().is_ok()) {
        let Some(after) = rest.strip_prefix(&known[at..span.start]) else { return false };
        (rest, at) = (after.trim_start_matches(|c: char| c.is_ascii_digit()), span.end);
    }
    rest == &known[at..]
}

/// Whether `new` lacks a word of `old` that the committed text does not have either. Numbers do not count.
pub fn loses_words(old: &str, new: &str, committed: &str) -> bool {
    let [old, new, committed] = [old, new, committed].map(|text| text.to_lowercase().replace("turns", "turn"));
    let mut spare: HashMap<&str, isize> = HashMap::new();
    for (text, weight) in [(&old, -1), (&new, 1), (&committed, 1)] {
        let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        words.for_each(|word| *spare.entry(word).or_default() += weight);
    }
    spare.into_values().any(|count| count < 0)
}

/// The effects that have a duration, which changes their sentence.
fn lasting(numbers: &PlainNumbers) -> Vec<&EffectKey> {
    numbers.effects.iter().filter(|effect| effect.duration > 0).map(|effect| &effect.key).collect()
}
