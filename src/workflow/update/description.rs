//! Derives a description, and keeps the words and numbers that the author has typed.

use super::deriver::{Deriver, PreferredSide, UpdateConflict};
use super::wording::{Wording, differs_only_in_stated_numbers, loses_words, stated_slots};
use crate::cards::change::LogPlace;
use crate::cards::description::{Rewrite, RewriteScope, SentenceSync, with_plurals};
use crate::cards::diff::{JsonText, NumberSlot, PlainNumbers, VersionKind};
use crate::cards::model::{NumberField, is_blank};

/// One description, and the numbers that it is to give.
pub(super) struct DescriptionTask<'t> {
    pub version: VersionKind,
    pub text: &'t JsonText,
    pub committed: Option<Wording>,
    pub present: &'t PlainNumbers,
    pub wanted: &'t PlainNumbers,
    /// The numbers that we have derived. If the text does not give one that changes, it gains a sentence that does.
    pub derived: Vec<NumberSlot>,
}

impl Deriver<'_, '_> {
    pub fn description(&mut self, task: &DescriptionTask) -> Result<JsonText, UpdateConflict> {
        let (mut wording, is_authors) = self.source_wording(task);
        // A number that was committed wrong is updated again once the author has corrected it, or has asked us to.
        let stated = stated_slots(task.text, task.wanted, self.vocabulary);
        let is_corrected =
            |slot: &NumberSlot| stated.iter().any(|(own, it)| own == slot && task.wanted.get(slot) == Some(*it));
        wording.left_alone.retain(|slot| !is_corrected(slot) && !self.is_overruled(task, slot));
        let (mut text, mut is_sure) = self.rewrite(task, &wording);
        if is_authors {
            text = self.with_plurals(task, text);
        }
        let mut is_derived = true;
        if self.options.preference.is_some_and(|it| it.side == PreferredSide::Effects && it.only.is_none()) {
            if let Some(corrected) = self.with_correct_sentences(task, &text) {
                ((text, is_sure), is_derived) = (corrected, false);
            }
        } else if is_authors {
            self.ensure_no_loss(task, &wording, &text.value)?;
            if self.with_correct_sentences(task, &text).is_some() {
                self.leave_to_author("Its description does not name the effects that it has. Change either one.");
            }
        }
        // The game's test wants the two descriptions to differ.
        let (card, wanted) = (&self.result.wanted, task.wanted.typed(self.vocabulary));
        let base = card.base.numbers.typed(self.vocabulary);
        if task.version == VersionKind::Upgrade && text.value == card.base.description.value && wanted != base {
            let apart = Rewrite::new(&text.value, Some(&card.target), &base, &wanted).run_for_upgrade();
            (text, is_sure) = (JsonText::new(apart.text.text), is_sure && apart.is_sure);
        }
        if text.value != task.text.value {
            self.result.needs_review |= !is_sure;
            if is_derived {
                self.log.record(LogPlace::Description(task.version), task.committed_text(), (&text.value, &wording));
            }
            self.record_numbers(task, &text);
        }
        Ok(text)
    }

    /// The wording that the present text was derived from, and whether the author has edited that text.
    fn source_wording(&self, task: &DescriptionTask) -> (Wording, bool) {
        let committed = task.committed.iter().map(|wording| (wording.text.value.clone(), wording.clone()));
        let known: Vec<(String, Wording)> = committed.chain(self.logged_texts(task)).collect();
        if let Some((_, wording)) = known.iter().find(|(text, _)| *text == task.text.value) {
            return (wording.clone(), Some(wording.text.value.as_str()) != task.committed_text());
        }
        // The author, or their editor, may have typed only numbers into a text that we know.
        let has_other_numbers = |(text, wording): &(String, Wording)| {
            differs_only_in_stated_numbers(&task.text.value, text, [task.wanted, &wording.numbers], self.vocabulary)
        };
        let (target, committed) = (&self.result.present.target, task.committed.as_ref());
        let typed = || Wording::typed(task.text, (task.present, task.wanted), target, committed, self.vocabulary);
        (known.into_iter().find(has_other_numbers).map_or_else(typed, |(_, wording)| wording), true)
    }

    fn logged_texts(&self, task: &DescriptionTask) -> Vec<(String, Wording)> {
        self.log.written(LogPlace::Description(task.version), task.committed_text())
    }

    /// A number that was typed into the text may have left "1 turns" or "2 turn" behind.
    fn with_plurals(&self, task: &DescriptionTask, text: JsonText) -> JsonText {
        let has_been_retyped = |field: NumberField| {
            let slot = task.wanted.slot(field);
            self.committed_number(task, &slot) != task.wanted.get(&slot) || !self.logged_texts(task).is_empty()
        };
        let new = with_plurals(&text.value, &task.wanted.typed(self.vocabulary), has_been_retyped);
        if new == text.value { text } else { JsonText::new(new) }
    }

    fn rewrite(&self, task: &DescriptionTask, wording: &Wording) -> (JsonText, bool) {
        let mut old = task.wanted.clone();
        for slot in &task.derived {
            wording.numbers.get(slot).inspect(|&number| old.set(slot, number));
        }
        wording.rewrite(&old, task.wanted, &self.result.present.target, self.vocabulary)
    }

    /// Fails if the new text would replace a number or a word that is neither committed nor written by us.
    fn ensure_no_loss(&self, task: &DescriptionTask, old: &Wording, new: &str) -> Result<(), UpdateConflict> {
        let conflict = |reason: String| Err(UpdateConflict { version: task.version, is_in_text: true, reason });
        for (slot, written) in stated_slots(task.text, task.wanted, self.vocabulary) {
            let (place, committed) =
                (LogPlace::NumberInText(task.version, slot.clone()), self.committed_number(task, &slot));
            if let Some(actual) = task.wanted.get(&slot)
                && actual != written
                && !self.is_overruled(task, &slot)
                && !self.log.may_overwrite(place, committed.as_ref(), &written)
            {
                return conflict(format!("the text says {written} and {} is {actual}", slot.name()));
            }
        }
        if loses_words(&old.text.value, new, task.committed_text().unwrap_or_default()) {
            return conflict("words that you have written in the text do not fit the effects".into());
        }
        Ok(())
    }

    /// The text with a sentence for each effect and for no other. `None` if it has just those already.
    fn with_correct_sentences(&self, task: &DescriptionTask, text: &JsonText) -> Option<(JsonText, bool)> {
        let numbers = task.wanted.typed(self.vocabulary);
        let ignored: Vec<NumberField> = numbers.effect_fields().filter(|&field| numbers.is_ignored(field)).collect();
        let sync = SentenceSync::of(&text.value, Some(&self.result.present.target), self.vocabulary, &numbers);
        if is_blank(&text.value) || sync.has_right_effects() {
            return None;
        }
        let corrected = SentenceSync { left_alone: &ignored, ..sync }.run(RewriteScope::WhatIsFalse);
        Some((JsonText::new(corrected.text.text), corrected.is_sure))
    }

    /// Each number is logged by itself too, so that it stays ours when the author edits the words around it.
    fn record_numbers(&mut self, task: &DescriptionTask, new: &JsonText) {
        let old = stated_slots(task.text, task.wanted, self.vocabulary);
        for (slot, number) in stated_slots(new, task.wanted, self.vocabulary) {
            if !old.contains(&(slot.clone(), number)) {
                let committed = self.committed_number(task, &slot);
                self.log.record(LogPlace::NumberInText(task.version, slot), committed, number);
            }
        }
    }

    fn committed_number(&self, task: &DescriptionTask, slot: &NumberSlot) -> Option<i32> {
        let committed = task.committed.as_ref()?;
        let stated = stated_slots(&committed.text, &committed.numbers, self.vocabulary);
        stated.into_iter().find(|(own, _)| own == slot).map(|(_, number)| number)
    }

    fn is_overruled(&self, task: &DescriptionTask, slot: &NumberSlot) -> bool {
        let mut slots = task.present.slots().into_iter();
        slots.any(|(field, own)| own == *slot && self.prefers(PreferredSide::Effects, task.version, field))
    }
}

impl DescriptionTask<'_> {
    fn committed_text(&self) -> Option<&str> {
        self.committed.as_ref().map(|wording| wording.text.value.as_str())
    }
}
