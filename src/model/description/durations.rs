//! Decides which effects each "N turns" is about, once the values are tied.

use std::ops::Range;

use super::phrases::{self, Meaning};
use super::ties::Number;
use super::{Reading, Stats, Tie};
use crate::model::{DurationRule, Quantity};

impl Reading {
    pub(super) fn tie_durations(&mut self, effects: &[Stats<'_>]) {
        let mut claims: Vec<(Tie, bool)> = Vec::new();
        for number in &self.numbers {
            if let Meaning::Turns { certain } = number.meaning {
                let subjects = self.lasting_subjects(number, effects, &claims);
                claims
                    .extend(subjects.into_iter().map(|effect| (number.tie(effect, Quantity::Duration, None), certain)));
            }
        }
        for (effect, stats) in effects.iter().enumerate() {
            let own = || claims.iter().filter(|(tie, _)| tie.effect == effect);
            let agreeing = |must_be_certain: bool| {
                own().find(|(tie, certain)| tie.written == stats.duration && (*certain || !must_be_certain))
            };
            let best = agreeing(true).or_else(|| own().rfind(|(_, certain)| *certain)).or_else(|| agreeing(false));
            self.ties.extend(best.map(|(tie, _)| tie.clone()));
        }
    }

    /// The effects that "N turns" is said of.
    fn lasting_subjects(&self, number: &Number, effects: &[Stats<'_>], claims: &[(Tie, bool)]) -> Vec<usize> {
        let sentence = &self.sentences[number.sentence];
        let is_turns =
            |other: &&Number| other.sentence == number.sentence && matches!(other.meaning, Meaning::Turns { .. });
        let from =
            self.numbers.iter().filter(is_turns).map(|other| other.word).rfind(|&word| word < number.word).unwrap_or(0);
        let to = self.numbers.iter().filter(is_turns).map(|other| other.word).find(|&word| word > number.word);
        let subjects = |sentence: usize, from: usize, to: usize| self.subjects(sentence, from..to, effects, claims);
        let lasts = |&(_, effect): &(usize, usize)| effects[effect].kind.duration != DurationRule::None;

        if sentence.word(number.word + 2) == "of" {
            return subjects(number.sentence, number.word, number.word + 4)
                .into_iter()
                .filter(lasts)
                .map(|(_, effect)| effect)
                .collect();
        }
        let mut found = subjects(number.sentence, from, number.word);
        found.retain(|&(word, _)| !phrases::follows_turns_of(sentence, word));
        // In "Heal 3 and gain 5 Block for 1 turn", the turn is the Block's.
        let has_number =
            |effect: usize| self.ties_to(effect, Quantity::Value).any(|tie| tie.sentence == number.sentence);
        if found.iter().any(lasts)
            && found.iter().rfind(|subject| lasts(subject) || has_number(subject.1)).is_some_and(|last| !lasts(last))
        {
            return Vec::new();
        }
        found.retain(lasts);
        if let Some(&(last, _)) = found.last() {
            let clause = (from..=last).rfind(|&word| phrases::is_verb(sentence.word(word))).unwrap_or(from);
            found.retain(|&(word, _)| word >= clause);
        } else if phrases::opens_clause(sentence, number.word) {
            found = subjects(number.sentence, number.word, to.unwrap_or(sentence.words.len()));
        } else if number.sentence > 0 && phrases::follows_lasts(sentence, number.word) {
            found = subjects(number.sentence - 1, 0, usize::MAX);
        }
        found.retain(lasts);
        if found.iter().any(|&(_, effect)| effects[effect].duration > 0) {
            found.retain(|&(_, effect)| effects[effect].duration > 0);
        }
        found.into_iter().map(|(_, effect)| effect).collect()
    }

    /// The effects that some words of a sentence are about, each with the word that names it.
    fn subjects(
        &self,
        sentence: usize,
        words: Range<usize>,
        effects: &[Stats<'_>],
        claims: &[(Tie, bool)],
    ) -> Vec<(usize, usize)> {
        let mut subjects = Vec::new();
        let is_unclaimed = |effect: &&usize| !claims.iter().any(|(tie, _)| tie.effect == **effect);
        let here = || self.ties.iter().filter(|tie| tie.sentence == sentence && words.contains(&tie.word));
        for mention in self.mentions[sentence].iter().filter(|mention| words.contains(&mention.index)) {
            let tied = here().filter(|tie| tie.mention == Some(mention.index) || mention.effects.contains(&tie.effect));
            let count = subjects.len();
            subjects.extend(tied.map(|tie| (mention.index, tie.effect)));
            // "to a Vulnerable enemy" describes the target; it applies nothing.
            let is_adjective =
                matches!(self.sentences[sentence].word(mention.index + 1), "enemy" | "enemies" | "foe" | "foes");
            if subjects.len() == count && !is_adjective {
                let lasting = mention.effects.iter().filter(is_unclaimed).find(|&&effect| effects[effect].duration > 0);
                subjects.extend(lasting.or(mention.effects.first()).map(|&effect| (mention.index, effect)));
            }
        }
        subjects
    }
}
