//! Reads a description: its statements, the meaning of each number, and the effect that each number states.

use super::clause::statements;
use super::phrases::{self, EffectMention, NumberMeaning, PhraseKind};
use super::statements::Statement;
use super::words::{Sentence, sentences};
use crate::cards::model::{EffectKind, EffectStats, NumberField, Quantity, ValueRole, Vocabulary};
use crate::cards::syntax::Span;

/// Matching takes time in the product of these two, so larger texts and lists are not read. No real card is near.
const MAX_TEXT_BYTES: usize = 4096;
const MAX_EFFECTS: usize = 32;

/// A description, read against a list of effects.
pub struct Reading<'a> {
    pub matches: Vec<NumberMatch>,
    pub(super) statements: Vec<Statement<'a>>,
    pub(super) sentences: Vec<Sentence>,
    /// One list for each sentence.
    pub(super) mentions: Vec<Vec<EffectMention>>,
    pub(super) numbers: Vec<NumberInText>,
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

pub(super) struct NumberInText {
    pub sentence: usize,
    pub word: usize,
    pub span: Span,
    pub written: i32,
    pub meaning: NumberMeaning,
}

impl<'a> Reading<'a> {
    /// Finds only the statements of these effects, which is enough to match their numbers.
    pub fn new(text: &str, effects: &[EffectStats<'a>]) -> Self {
        let mut kinds: Vec<&EffectKind> = effects.iter().map(|stats| stats.kind).take(MAX_EFFECTS).collect();
        kinds.dedup();
        Self::read(text, effects, &kinds)
    }

    /// Finds the statements of every effect type that the game has.
    pub fn with_all_statements(text: &str, effects: &[EffectStats<'a>], vocabulary: &'a Vocabulary) -> Self {
        Self::read(text, effects, &Vec::from_iter(vocabulary.effects()))
    }

    fn read(text: &str, effects: &[EffectStats<'a>], kinds: &[&'a EffectKind]) -> Self {
        let is_readable = text.len() <= MAX_TEXT_BYTES && effects.len() <= MAX_EFFECTS;
        let sentences = if is_readable { sentences(text) } else { Vec::new() };
        let statements = statements(&sentences, kinds);
        let mentions_in = |sentence: &Sentence| {
            phrases::mentions(sentence, 0..sentence.words.len(), effects.iter().map(|stats| stats.kind))
        };
        let mentions: Vec<Vec<EffectMention>> = sentences.iter().map(mentions_in).collect();
        let mut numbers = Vec::new();
        for (index, sentence) in sentences.iter().enumerate() {
            numbers.extend(sentence.words.iter().enumerate().filter_map(|(word, token)| {
                let written = token.number?;
                let mut own = statements.iter().filter(|statement| statement.sentence == index);
                let meaning = own.find_map(|statement| meaning_in(statement, word, written, effects));
                let meaning = meaning.unwrap_or_else(|| phrases::meaning(sentence, word, &mentions[index], effects));
                Some(NumberInText { sentence: index, word, span: token.span, written, meaning })
            }));
        }
        let mut reading = Self { matches: Vec::new(), statements, sentences, mentions, numbers };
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
        let costs =
            self.numbers.iter().filter(|number| matches!(number.meaning, NumberMeaning::Cost { certain: true }));
        costs.map(|number| (number.span, number.written))
    }

    pub(super) fn unmatched_numbers(&self) -> impl Iterator<Item = &NumberInText> {
        self.numbers.iter().filter(|number| self.matches_at(number.span).next().is_none())
    }

    /// Whether the text has one of the effect's own words anywhere.
    pub(super) fn names(&self, effect: usize) -> bool {
        self.mentions.iter().flatten().any(|mention| mention.effects.contains(&effect))
    }
}

/// The meaning of a number in a statement that is fully understood and gives one of the card's effects. For any other
/// number, `phrases::meaning` decides.
fn meaning_in(statement: &Statement, word: usize, written: i32, effects: &[EffectStats]) -> Option<NumberMeaning> {
    let own = || (0..effects.len()).filter(|&effect| effects[effect].kind == statement.kind);
    let first = own().next()?;
    if !statement.is_possible || !statement.is_certain || !statement.unknown.is_empty() {
        return None;
    }
    // "Apply 1 Feeble" may give the value that the card has, and `vulnerable-wording` is about any such number.
    let may_be_value = effects[first].value == written || statement.kind.value == ValueRole::Hidden;
    if statement.turns == Some(word) || (statement.amount_as_turns() == Some(word) && !may_be_value) {
        return Some(NumberMeaning::Turns { certain: true });
    }
    let may_mean =
        |effect: &usize| statement.kind.words.iter().any(|word| effects[*effect].kind.loose_words.contains(word));
    let loose = (0..effects.len()).filter(may_mean).collect();
    let mentions = vec![EffectMention { index: statement.mention, len: 1, effects: own().collect(), loose }];
    (statement.amount == Some(word)).then_some(NumberMeaning::Amount { mentions, phrase_kind: PhraseKind::Imperative })
}

impl NumberInText {
    pub(super) fn match_to(&self, effect: usize, quantity: Quantity, mention: usize, is_certain: bool) -> NumberMatch {
        let Self { written, span, sentence, word, .. } = *self;
        NumberMatch { effect, quantity, written, span, is_certain, sentence, word, mention }
    }

    /// Whether it is an amount of something that could be this effect.
    pub(super) fn could_be_value_of(&self, effect: usize) -> bool {
        matches!(&self.meaning, NumberMeaning::Amount { mentions, .. } if mentions.iter().flat_map(EffectMention::owners).any(|other| other == effect))
    }
}

impl NumberMatch {
    /// Whether it gives a value that card text must leave out, like the 1 in "Apply 1 Vulnerable".
    pub fn is_hidden(&self, effects: &[EffectStats]) -> bool {
        self.quantity == Quantity::Value && effects[self.effect].kind.value == ValueRole::Hidden
    }

    pub fn field(&self) -> NumberField {
        NumberField::Effect(self.effect, self.quantity)
    }

    /// Whether it gives another number than the effect's, where the text should give one.
    pub fn is_wrong(&self, effects: &[EffectStats]) -> bool {
        self.contradicts(effects) && !self.is_hidden(effects)
    }

    pub fn contradicts(&self, effects: &[EffectStats]) -> bool {
        effects[self.effect].number(self.quantity) != self.written
    }
}
