//! Decides which effect each number is about, starting with the values.

use super::Stats;
use super::phrases::{self, Meaning, Mention};
use super::words::{Sentence, sentences};
use crate::model::{Quantity, ValueRole};
use crate::syntax::Span;

/// Matching takes time in the product of these, so text and lists beyond any real card's are
/// left unread.
const MAX_TEXT_BYTES: usize = 4096;
const MAX_EFFECTS: usize = 32;

/// A description, read against a list of effects.
pub struct Reading {
    pub ties: Vec<Tie>,
    /// False for a text or list that is too long to read.
    pub(super) is_complete: bool,
    pub(super) sentences: Vec<Sentence>,
    /// For each sentence.
    pub(super) mentions: Vec<Vec<Mention>>,
    pub(super) numbers: Vec<Number>,
}

/// A number in the text that states one number of one effect. Several ties may share a number,
/// as in "Vulnerable and 2 Poison for 2 turns".
#[derive(Clone, Debug)]
pub struct Tie {
    pub effect: usize,
    pub quantity: Quantity,
    pub written: i32,
    /// The number, in the decoded text.
    pub span: Span,
    pub(super) sentence: usize,
    pub(super) word: usize,
    /// The word that names the effect.
    pub(super) mention: Option<usize>,
}

pub(super) struct Number {
    pub sentence: usize,
    pub word: usize,
    pub span: Span,
    pub written: i32,
    pub meaning: Meaning,
}

/// The order in which numbers take effects. A number that agrees with an effect goes first, so
/// that a second number near the same word is taken for flavour.
#[derive(Clone, Copy, PartialEq)]
enum Round {
    AgreesCertainly,
    Contradicts,
    Agrees,
}

impl Reading {
    pub fn new(text: &str, effects: &[Stats<'_>]) -> Self {
        let is_complete = text.len() <= MAX_TEXT_BYTES && effects.len() <= MAX_EFFECTS;
        let sentences = if is_complete { sentences(text) } else { Vec::new() };
        let mentions: Vec<Vec<Mention>> =
            sentences.iter().map(|sentence| phrases::mentions(sentence, effects)).collect();
        let mut numbers = Vec::new();
        for (index, sentence) in sentences.iter().enumerate() {
            numbers.extend(sentence.words.iter().enumerate().filter_map(|(word, token)| {
                let written = token.number?;
                let meaning = phrases::meaning(sentence, word, &mentions[index]);
                Some(Number { sentence: index, word, span: token.span, written, meaning })
            }));
        }
        let mut reading = Self { ties: Vec::new(), is_complete, sentences, mentions, numbers };
        reading.tie_values(effects);
        reading.tie_durations(effects);
        reading.ties.sort_by_key(|tie| (tie.span, tie.effect));
        reading
    }

    pub fn ties_to(&self, effect: usize, quantity: Quantity) -> impl Iterator<Item = &Tie> {
        self.ties.iter().filter(move |tie| tie.effect == effect && tie.quantity == quantity)
    }

    /// The ties that share the number at `span`.
    pub fn ties_at(&self, span: Span) -> impl Iterator<Item = &Tie> {
        self.ties.iter().filter(move |tie| tie.span == span)
    }

    /// Whether the text has one of the effect's own words anywhere.
    pub(super) fn names(&self, effect: usize) -> bool {
        self.mentions.iter().flatten().any(|mention| mention.effects.contains(&effect))
    }

    fn tie_values(&mut self, effects: &[Stats<'_>]) {
        for (round, loose) in [
            (Round::AgreesCertainly, false),
            (Round::Contradicts, false),
            (Round::Agrees, false),
            (Round::AgreesCertainly, true),
            (Round::Contradicts, true),
        ] {
            for number in 0..self.numbers.len() {
                if let Some(tie) = self.value_tie(&self.numbers[number], effects, round, loose) {
                    self.ties.push(tie);
                }
            }
        }
        // In "Deal 3 damage twice", one number speaks for both hits.
        for (effect, stats) in effects.iter().enumerate() {
            let twin = self.ties.iter().find(|tie| effects[tie.effect] == *stats);
            if let Some(twin) = twin.filter(|_| self.ties_to(effect, Quantity::Value).next().is_none()) {
                self.ties.push(Tie { effect, ..twin.clone() });
            }
        }
    }

    fn value_tie(&self, number: &Number, effects: &[Stats<'_>], round: Round, loose: bool) -> Option<Tie> {
        let Meaning::Amount { mentions, certain } = &number.meaning else { return None };
        if self.ties_at(number.span).next().is_some() || (round != Round::Agrees && !certain) {
            return None;
        }
        let named = mentions.iter().flat_map(|mention| {
            let owners = if loose { &mention.loose } else { &mention.effects };
            owners.iter().map(|&effect| (effect, mention.index))
        });
        let free: Vec<(usize, usize)> = named
            .filter(|&(effect, _)| effects[effect].kind.value != ValueRole::Marker)
            .filter(|&(effect, _)| self.ties_to(effect, Quantity::Value).next().is_none())
            .collect();
        let &(effect, mention) = match round {
            Round::Contradicts => free.first().filter(|_| !self.explains_otherwise(number, mentions, effects))?,
            _ => free.iter().find(|&&(effect, _)| effects[effect].value == number.written)?,
        };
        Some(number.tie(effect, Quantity::Value, Some(mention)))
    }

    /// Whether the number is the sum of several hits, all of a lasting effect, or an effect that
    /// the text gives no other number for.
    fn explains_otherwise(&self, number: &Number, mentions: &[Mention], effects: &[Stats<'_>]) -> bool {
        let written = i64::from(number.written);
        let spreads = self.sentences[number.sentence].words.iter().any(|word| word.text == "over");
        mentions.iter().any(|mention| {
            let named = || mention.effects.iter().chain(&mention.loose).map(|&effect| (effect, effects[effect]));
            let is_free = |effect: usize| self.ties_to(effect, Quantity::Value).next().is_none();

            mention.effects.iter().map(|&effect| i64::from(effects[effect].value)).sum::<i64>() == written
                && mention.effects.iter().all(|&effect| is_free(effect))
                || named().any(|(effect, stats)| {
                    (spreads && i64::from(stats.value) * i64::from(stats.duration) == written)
                        || (stats.value == number.written && is_free(effect) && !self.names(effect))
                })
        })
    }
}

impl Number {
    pub(super) fn tie(&self, effect: usize, quantity: Quantity, mention: Option<usize>) -> Tie {
        Tie {
            effect,
            quantity,
            written: self.written,
            span: self.span,
            sentence: self.sentence,
            word: self.word,
            mention,
        }
    }
}

impl Tie {
    /// Whether it gives a value that card text must not.
    pub fn is_unspoken(&self, effects: &[Stats<'_>]) -> bool {
        self.quantity == Quantity::Value && effects[self.effect].kind.value == ValueRole::Unspoken
    }

    pub fn contradicts(&self, effects: &[Stats<'_>]) -> bool {
        effects[self.effect].number(self.quantity) != self.written
    }
}
