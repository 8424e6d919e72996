//! Decides which effect's value each amount in the text is.

use itertools::Itertools;

use super::phrases::{self, EffectMention, NumberMeaning, PhraseKind};
use super::reading::{NumberInText, NumberMatch, Reading};
use crate::cards::model::{EffectStats, Quantity, ValueRole};

/// One pass of matching: which kind of phrase may take an effect, and whether by its loose words too.
#[derive(Clone, Copy)]
struct MatchingPass {
    phrase_kind: PhraseKind,
    agrees: bool,
    by_loose_words: bool,
}

/// Numbers that equal the effect's are matched first. So in "Deal 6 damage. The blade deals 9 damage to ghosts.", an
/// effect of 6 takes the 6, and the 9 is left as flavour.
const PASSES: [(PhraseKind, bool); 7] = [
    (PhraseKind::Imperative, true),
    (PhraseKind::Statement, true),
    (PhraseKind::Bonus, true),
    (PhraseKind::Imperative, false),
    (PhraseKind::Statement, false),
    (PhraseKind::Bonus, false),
    (PhraseKind::Doubtful, true),
];

impl Reading<'_> {
    pub(super) fn match_values(&mut self, effects: &[EffectStats]) {
        self.match_in_passes(effects);
        self.match_same_type_in_order(effects);
    }

    fn match_in_passes(&mut self, effects: &[EffectStats]) {
        // A number that says "per turn" can only mean a lasting effect, so it chooses before the others.
        let order =
            (0..self.numbers.len()).sorted_by_key(|&number| !self.needs_lasting(&self.numbers[number], effects));
        for by_loose_words in [false, true] {
            for (phrase_kind, agrees) in PASSES {
                if (0..effects.len()).all(|effect| !self.is_unmatched(effect)) {
                    return;
                }
                let pass = MatchingPass { phrase_kind, agrees, by_loose_words };
                for &number in order.as_slice() {
                    self.matches.extend(self.value_match(&self.numbers[number], effects, pass));
                }
                self.match_repeated_hits(effects, agrees);
            }
        }
        // Two hits of 3 are both stated by one 3, however the text words it.
        for (effect, stats) in effects.iter().enumerate() {
            let twin =
                self.matches.iter().find(|matched| effects[matched.effect] == *stats && self.is_unmatched(effect));
            self.matches.extend(twin.map(|twin| NumberMatch { effect, ..twin.clone() }));
        }
    }

    /// With effects of 7 and 3, the first 3 of "Deal 3 damage, then deal 3 damage." is the one that is out of date,
    /// although it equals the second effect. So once such numbers disagree, they are matched with their effects in
    /// order.
    fn match_same_type_in_order(&mut self, effects: &[EffectStats]) {
        self.matches.sort_by_key(|matched| matched.span);
        let sort_of = |effect: usize| (effects[effect].kind, effects[effect].duration > 0);
        for first in 0..effects.len() {
            let mut alike: Vec<&mut NumberMatch> =
                self.matches.iter_mut().filter(|matched| sort_of(matched.effect) == sort_of(first)).collect();
            if alike.iter().all(|matched| matched.is_certain)
                && alike.iter().any(|matched| matched.contradicts(effects))
            {
                let in_order = alike.iter().map(|matched| matched.effect).sorted();
                alike.iter_mut().zip(in_order).for_each(|(matched, effect)| matched.effect = effect);
            }
        }
    }

    fn value_match(&self, number: &NumberInText, effects: &[EffectStats], round: MatchingPass) -> Option<NumberMatch> {
        let NumberMeaning::Amount { mentions, phrase_kind } = &number.meaning else { return None };
        if *phrase_kind != round.phrase_kind || self.matches_at(number.span).next().is_some() {
            return None;
        }
        let lasts = |effect: usize| effects[effect].duration > 0;
        let needs_lasting = self.needs_lasting(number, effects);
        let named = mentions.iter().flat_map(|mention| {
            let owners = if round.by_loose_words { &mention.loose } else { &mention.effects };
            owners.iter().map(|&effect| (effect, mention.index))
        });
        let free = named.filter(|&(effect, _)| {
            effects[effect].kind.value != ValueRole::Marker
                && self.is_unmatched(effect)
                && (!needs_lasting || lasts(effect))
        });
        let fitting = free.filter(|&(effect, _)| !round.agrees || effects[effect].value == number.written);
        // Of several effects of one type, a statement means the one with its turns, or else one that lasts as it does.
        let (kind, turns) = (effects[fitting.clone().next()?.0].kind, self.turns_of(number));
        let distance =
            |stats: EffectStats| turns.map(|turns| ((turns > 0) != (stats.duration > 0), turns != stats.duration));
        let of_kind = fitting.filter(|&(effect, _)| effects[effect].kind == kind);
        let (effect, mention) = of_kind.min_by_key(|&(effect, _)| distance(effects[effect]))?;
        let is_certain = match phrase_kind {
            PhraseKind::Imperative => true,
            PhraseKind::Statement => needs_lasting || !self.is_given_otherwise(effect, effects[effect].value, number),
            // After another sentence, a bonus may add to that sentence's effect, unless it stands for several hits.
            PhraseKind::Bonus => {
                (number.sentence == 0
                    || self.repeats(number.sentence, effects.len()).min(mentions[0].effects.len()) > 1)
                    && !self.is_given_otherwise(effect, effects[effect].value, number)
            }
            PhraseKind::Doubtful => false,
        };
        let is_matched = round.agrees || (is_certain && !self.explains_otherwise(number, mentions, effects));
        is_matched.then(|| number.match_to(effect, Quantity::Value, mention, is_certain))
    }

    /// The turns of the statement whose amount this is, or 0 if that statement gives none.
    fn turns_of(&self, amount: &NumberInText) -> Option<i32> {
        let statement =
            self.statements.iter().find(|it| (it.sentence, it.amount) == (amount.sentence, Some(amount.word)))?;
        statement.turns.map_or(Some(0), |word| self.sentences[amount.sentence].words[word].number)
    }

    fn needs_lasting(&self, number: &NumberInText, effects: &[EffectStats]) -> bool {
        let NumberMeaning::Amount { mentions, .. } = &number.meaning else { return false };
        mentions.iter().flat_map(EffectMention::owners).any(|effect| effects[effect].duration > 0)
            && phrases::is_per_turn(&self.sentences[number.sentence], number.word)
    }

    /// In "Deal 3 damage twice", one number speaks for both hits, even if one of them differs.
    fn match_repeated_hits(&mut self, effects: &[EffectStats], only_equal: bool) {
        for (effect, stats) in effects.iter().enumerate() {
            let is_sibling = |matched: &&NumberMatch| {
                let other = effects[matched.effect];
                let may_differ = || !only_equal && !self.has_bare_number(stats.value);
                other.kind.name == stats.kind.name
                    && (other.duration > 0) == (stats.duration > 0)
                    && matched.is_certain
                    && (matched.written == stats.value || may_differ())
                    && self.matches_at(matched.span).count() < self.repeats(matched.sentence, effects.len())
            };
            if self.is_unmatched(effect) {
                let sibling = self.matches.iter().find(is_sibling);
                self.matches.extend(sibling.map(|sibling| NumberMatch { effect, ..sibling.clone() }));
            }
        }
    }

    /// How many effects one number of this sentence may stand for: 2 in "Deal 3 damage twice." The count can also come
    /// from a neighbouring sentence that has no amounts, such as "Strike twice."
    pub(super) fn repeats(&self, sentence: usize, effects: usize) -> usize {
        let numbers = |sentence: usize| self.numbers.iter().filter(move |number| number.sentence == sentence);
        let has_amount =
            |other: usize| numbers(other).any(|number| matches!(number.meaning, NumberMeaning::Amount { .. }));
        // "Throw 3 darts".
        let counts_others =
            |word: usize| matches!(self.sentences[sentence].word(word), "enemies" | "foes" | "cards" | "health" | "");
        let counted = numbers(sentence).filter(|number| {
            matches!(number.meaning, NumberMeaning::Unexplained | NumberMeaning::Unrelated)
                && usize::try_from(number.written) == Ok(effects)
                && !counts_others(number.word + 1)
        });
        let neighbours = [sentence.wrapping_sub(1), sentence + 1].into_iter().filter(|&other| !has_amount(other));
        let mut said =
            [sentence].into_iter().chain(neighbours).filter_map(|index| phrases::repeats(self.sentences.get(index)?));
        said.next().or(counted.map(|_| effects).next()).unwrap_or(1)
    }

    fn is_unmatched(&self, effect: usize) -> bool {
        self.matches_of(effect, Quantity::Value).next().is_none()
    }

    /// Whether the text has this number where no word says what it counts, as in "Hit for 6."
    fn has_bare_number(&self, value: i32) -> bool {
        self.numbers.iter().any(|number| {
            matches!(number.meaning, NumberMeaning::Unexplained)
                && number.written == value
                && phrases::ends_statement(&self.sentences[number.sentence], number.word + 1)
        })
    }

    /// Whether the text gives the effect in another way, as "Deal great damage." does, so that
    /// `number` is rather a bonus.
    fn is_given_otherwise(&self, effect: usize, value: i32, number: &NumberInText) -> bool {
        let is_counted = |sentence: usize, mention: &EffectMention| {
            self.numbers.iter().any(|other| {
                matches!(&other.meaning, NumberMeaning::Amount { mentions, .. } if other.sentence == sentence && mentions.iter().any(|own| own.index == mention.index))
            })
        };
        let mut earlier = (0..=number.sentence)
            .flat_map(|sentence| self.mentions[sentence].iter().map(move |mention| (sentence, mention)));
        self.has_bare_number(value)
            || earlier.any(|(sentence, mention)| {
                (sentence < number.sentence || mention.index + 2 < number.word)
                    && mention.effects.contains(&effect)
                    && phrases::is_instruction(&self.sentences[sentence], mention)
                    && !is_counted(sentence, mention)
            })
    }

    /// Whether the number has another explanation: the sum of several hits, the total of a lasting effect, or the value
    /// of an effect that the text gives no other number for.
    fn explains_otherwise(&self, number: &NumberInText, mentions: &[EffectMention], effects: &[EffectStats]) -> bool {
        let written = i64::from(number.written);
        let spreads = self.sentences[number.sentence].words.iter().any(|word| word.text == "over");
        mentions.iter().any(|mention| {
            mention.effects.iter().map(|&effect| i64::from(effects[effect].value)).sum::<i64>() == written
                && mention.effects.iter().all(|&effect| self.is_unmatched(effect))
                || mention.owners().any(|effect| {
                    let stats = effects[effect];
                    (spreads && i64::from(stats.value) * i64::from(stats.duration) == written)
                        || (stats.value == number.written && self.is_unmatched(effect) && !self.names(effect))
                })
        })
    }
}
