//! A clause of a text that gives an effect, such as "All enemies take 5 damage", whatever effects the card has.

use std::ops::Range;

use super::lexicon::WordRole;
use super::words::Sentence;
use crate::cards::model::{DurationRule, EffectKind, ValueRole};
use crate::cards::syntax::Span;

#[derive(Clone)]
pub struct Statement<'a> {
    pub kind: &'a EffectKind,
    /// In the decoded text.
    pub span: Span,
    /// The card's effects that it gives, once it has been compared with a card.
    pub effects: Vec<usize>,
    /// How often it happens, and the words that say so.
    pub hits: Option<(usize, Span)>,
    /// The effects that its words could also mean.
    pub(super) kinds: Vec<&'a EffectKind>,
    pub(super) target: Option<&'static str>,
    pub(super) sentence: usize,
    pub(super) words: Range<usize>,
    /// This field and the next three are word indexes. The second statement of "Gain 3 Strength and 6 Block" has the
    /// first one's verb, and the first of "Apply Feeble and 2 Poison for 3 turns" has the second one's turns.
    pub(super) verb: Option<usize>,
    pub(super) mention: usize,
    pub(super) amount: Option<usize>,
    pub(super) turns: Option<usize>,
    pub(super) unknown: Vec<usize>,
    /// Apart from its hits, it has words that a generated sentence for its effect would lack.
    pub(super) has_extra_words: bool,
    /// Its effect can do what it says, which is not so for "Gain 3 Block next turn".
    pub(super) is_possible: bool,
    /// It is a rule for certain, and not flavour.
    pub(super) is_certain: bool,
    /// Its words are vague, so it is no mistake on a card that lacks its effect.
    pub(super) is_vague: bool,
}

impl Statement<'_> {
    /// Whether it states an effect that the card does not have.
    pub fn is_invented(&self) -> bool {
        self.effects.is_empty()
    }

    pub(super) fn speaks_of_time(&self, sentence: &Sentence) -> bool {
        self.words.clone().any(|index| sentence.role(index) == WordRole::Time || sentence.word(index) == "over")
    }

    /// "Apply 3 Vulnerable" gives the turns, since that effect has no amount.
    pub(super) fn amount_as_turns(&self) -> Option<usize> {
        let has_only_turns = self.kind.value != ValueRole::Amount && self.kind.duration == DurationRule::Required;
        if has_only_turns && self.turns.is_none() { self.amount } else { None }
    }
}
