//! A description, with a meaning for each of its numbers and the effect that it states, where that can be told.

use super::Stats;
use super::phrases::{self, Meaning, Mention};
use super::words::{Sentence, sentences};
use crate::model::{NumberField, Quantity, ValueRole};
use crate::syntax::Span;

/// Matching takes time in the product of these, so text and lists beyond any real card's are
/// left unread.
const MAX_TEXT_BYTES: usize = 4096;
const MAX_EFFECTS: usize = 32;

/// A description, read against a list of effects.
pub struct Reading {
    pub matches: Vec<NumberMatch>,
    pub(super) sentences: Vec<Sentence>,
    /// For each sentence.
    pub(super) mentions: Vec<Vec<Mention>>,
    pub(super) numbers: Vec<Number>,
}

/// A number in the text that states an effect's value or duration. One number can have several matches: in "Vulnerable
/// and 2 Poison for 2 turns", the last 2 is the duration of both effects.
#[derive(Clone, Debug)]
pub struct NumberMatch {
    pub effect: usize,
    pub quantity: Quantity,
    pub written: i32,
    /// The number, in the decoded text.
    pub span: Span,
    /// If false, the number only happens to equal the effect's. It is then never changed.
    pub is_certain: bool,
    pub(super) sentence: usize,
    pub(super) word: usize,
    /// The word that names the effect.
    pub(super) mention: usize,
}

pub(super) struct Number {
    pub sentence: usize,
    pub word: usize,
    pub span: Span,
    pub written: i32,
    pub meaning: Meaning,
}

impl Reading {
    pub fn new(text: &str, effects: &[Stats<'_>]) -> Self {
        let is_readable = text.len() <= MAX_TEXT_BYTES && effects.len() <= MAX_EFFECTS;
        let sentences = if is_readable { sentences(text) } else { Vec::new() };
        let mentions: Vec<Vec<Mention>> =
            sentences.iter().map(|sentence| phrases::mentions(sentence, effects)).collect();
        let mut numbers = Vec::new();
        for (index, sentence) in sentences.iter().enumerate() {
            numbers.extend(sentence.words.iter().enumerate().filter_map(|(word, token)| {
                let written = token.number?;
                let meaning = phrases::meaning(sentence, word, &mentions[index], effects);
                Some(Number { sentence: index, word, span: token.span, written, meaning })
            }));
        }
        let mut reading = Self { matches: Vec::new(), sentences, mentions, numbers };
        reading.match_values(effects);
        reading.match_durations(effects);
        reading.matches.sort_by_key(|matched| (matched.span, matched.effect));
        reading
    }

    pub fn matches_of(&self, effect: usize, quantity: Quantity) -> impl Iterator<Item = &NumberMatch> {
        self.matches.iter().filter(move |matched| matched.effect == effect && matched.quantity == quantity)
    }

    /// The matches of the number at `span`.
    pub fn matches_at(&self, span: Span) -> impl Iterator<Item = &NumberMatch> {
        self.matches.iter().filter(move |matched| matched.span == span)
    }

    /// Each number that is surely the card's cost, and what it says.
    pub fn costs(&self) -> impl Iterator<Item = (Span, i32)> {
        let costs = self.numbers.iter().filter(|number| matches!(number.meaning, Meaning::Cost { certain: true }));
        costs.map(|number| (number.span, number.written))
    }

    pub(super) fn unmatched_numbers(&self) -> impl Iterator<Item = &Number> {
        self.numbers.iter().filter(|number| self.matches_at(number.span).next().is_none())
    }

    /// Whether the text has one of the effect's own words anywhere.
    pub(super) fn names(&self, effect: usize) -> bool {
        self.mentions.iter().flatten().any(|mention| mention.effects.contains(&effect))
    }
}

impl Number {
    pub(super) fn match_to(&self, effect: usize, quantity: Quantity, mention: usize, is_certain: bool) -> NumberMatch {
        let Self { written, span, sentence, word, .. } = *self;
        NumberMatch { effect, quantity, written, span, is_certain, sentence, word, mention }
    }

    /// Whether it is an amount of something that could be this effect.
    pub(super) fn could_be_value_of(&self, effect: usize) -> bool {
        matches!(&self.meaning, Meaning::Amount { mentions, .. } if mentions.iter().flat_map(Mention::owners).any(|other| other == effect))
    }
}

impl NumberMatch {
    /// Whether it gives a value that card text must leave out, like the 1 in "Apply 1 Vulnerable".
    pub fn is_unspoken(&self, effects: &[Stats<'_>]) -> bool {
        self.quantity == Quantity::Value && effects[self.effect].kind.value == ValueRole::Unspoken
    }

    pub fn field(&self) -> NumberField {
        NumberField::Effect(self.effect, self.quantity)
    }

    /// Whether it gives another number than the effect's, where the text should give one.
    pub fn is_wrong(&self, effects: &[Stats<'_>]) -> bool {
        self.contradicts(effects) && !self.is_unspoken(effects)
    }

    pub fn contradicts(&self, effects: &[Stats<'_>]) -> bool {
        effects[self.effect].number(self.quantity) != self.written
    }
}
