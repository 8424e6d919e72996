//! Decides which effects each "N turns" is about, once the values are matched.

use std::ops::Range;

use super::phrases::{self, NumberMeaning};
use super::reading::{NumberInText, NumberMatch, Reading};
use super::statements::Statement;
use crate::cards::model::{DurationRule, EffectStats, Quantity};

/// An effect that may last, and the word that names it.
#[derive(Clone, Copy)]
struct LastingEffect {
    effect: usize,
    word: usize,
}

impl Reading<'_> {
    pub(super) fn match_durations(&mut self, effects: &[EffectStats]) {
        let mut candidates: Vec<NumberMatch> = Vec::new();
        for number in &self.numbers {
            if let NumberMeaning::Turns { certain } = number.meaning {
                let mut subjects = self.subjects_of(number, effects, &candidates);
                if subjects.is_empty() {
                    subjects = self.stated_subjects(number, effects);
                }
                if subjects.iter().any(|subject| effects[subject.effect].duration > 0) {
                    subjects.retain(|subject| effects[subject.effect].duration > 0);
                }
                for LastingEffect { effect, word } in subjects {
                    candidates.push(number.match_to(effect, Quantity::Duration, word, certain));
                }
            }
        }
        for (effect, stats) in effects.iter().enumerate() {
            let own = || candidates.iter().filter(|matched| matched.effect == effect);
            let agreeing = || own().filter(|matched| matched.written == stats.duration);
            let certain = || agreeing().filter(|matched| matched.is_certain);
            // If two phrases give the same turns, either one may be about something else, so neither is certain.
            let best = certain().next().map(|matched| NumberMatch {
                is_certain: certain().all(|other| other.span == matched.span),
                ..matched.clone()
            });
            let fallback = own().rfind(|matched| matched.is_certain).or(agreeing().next());
            self.matches.extend(best.or(fallback.cloned()));
        }
    }

    /// The effects that "N turns" is said of.
    fn subjects_of(
        &self,
        number: &NumberInText,
        effects: &[EffectStats],
        candidates: &[NumberMatch],
    ) -> Vec<LastingEffect> {
        let sentence = &self.sentences[number.sentence];
        let turns = || {
            let is_turns = |other: &&NumberInText| {
                other.sentence == number.sentence && matches!(other.meaning, NumberMeaning::Turns { .. })
            };
            self.numbers.iter().filter(is_turns).map(|other| other.word)
        };
        let from = turns().rfind(|&word| word < number.word).unwrap_or(0);
        let to = turns().find(|&word| word > number.word).unwrap_or(sentence.words.len());
        let subjects = |sentence: usize, words: Range<usize>| self.subjects(sentence, words, effects, candidates);
        if sentence.word(number.word + 2) == "of" {
            return subjects(number.sentence, number.word..number.word + 4);
        }

        let mut found = subjects(number.sentence, from..number.word);
        found.retain(|subject| !phrases::follows_turns_of(sentence, subject.word));
        if let Some(last) = found.last().copied() {
            if phrases::changes_subject(sentence, last.word, number.word) {
                return Vec::new();
            }
            // Healing can be instant or lasting. It counts as lasting only if little stands between it and the turns.
            let is_plain = (last.word + 1..number.word)
                .all(|word| sentence.words[word].number.is_some() || phrases::is_time_word(sentence.word(word)));
            let clause = (from..=last.word).rfind(|&word| phrases::is_verb(sentence.word(word))).unwrap_or(from);
            found.retain(|subject| subject.word >= clause && (is_plain || effects[subject.effect].duration > 0));
            return found;
        }
        if phrases::opens_clause(sentence, number.word) {
            found = subjects(number.sentence, number.word..to);
        } else if let Some(previous) = number.sentence.checked_sub(1)
            && phrases::follows_lasts(sentence, number.word)
        {
            let before = &self.sentences[previous];
            found = subjects(previous, 0..before.words.len());
            if found.last().is_some_and(|last| phrases::changes_subject(before, last.word, before.words.len())) {
                found.clear();
            }
        }
        found.retain(|subject| effects[subject.effect].duration > 0);
        found
    }

    /// The effects of the statements that have this number as their turns.
    fn stated_subjects(&self, number: &NumberInText, effects: &[EffectStats]) -> Vec<LastingEffect> {
        let has_number = |statement: &&Statement| {
            statement.sentence == number.sentence
                && statement.is_certain
                && statement.turns.or(statement.amount_as_turns()) == Some(number.word)
        };
        let subject = |statement: &Statement| {
            let effect = effects.iter().position(|stats| stats.kind == statement.kind && stats.duration > 0)?;
            Some(LastingEffect { effect, word: statement.mention })
        };
        self.statements.iter().filter(has_number).filter_map(subject).collect()
    }

    /// The effects that may last and that some words of a sentence are about.
    fn subjects(
        &self,
        sentence: usize,
        words: Range<usize>,
        effects: &[EffectStats],
        candidates: &[NumberMatch],
    ) -> Vec<LastingEffect> {
        let mut subjects = Vec::new();
        let here =
            || self.matches.iter().filter(|matched| matched.sentence == sentence && words.contains(&matched.word));
        for mention in self.mentions[sentence].iter().filter(|mention| words.contains(&mention.index)) {
            let matched_numbers =
                here().filter(|matched| matched.mention == mention.index || mention.effects.contains(&matched.effect));
            let mut named: Vec<usize> = matched_numbers.map(|matched| matched.effect).collect();
            // "to a Vulnerable enemy" describes the target; it applies nothing.
            let is_adjective =
                matches!(self.sentences[sentence].word(mention.index + 1), "enemy" | "enemies" | "foe" | "foes");
            if named.is_empty() && !is_adjective {
                let is_waiting = |effect: &usize| {
                    effects[*effect].duration > 0 && candidates.iter().all(|matched| matched.effect != *effect)
                };
                let repeats = self.repeats(sentence, effects.len());
                named.extend(mention.effects.iter().copied().filter(is_waiting).take(repeats));
                if named.is_empty() {
                    named.extend(mention.effects.first());
                }
            }
            named.retain(|&effect| effects[effect].kind.duration != DurationRule::None);
            subjects.extend(named.into_iter().map(|effect| LastingEffect { effect, word: mention.index }));
        }
        subjects
    }
}
