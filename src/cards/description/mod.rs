//! Reads a card's text, and matches its numbers with the card's effects.
//!
//! In "Forged 3 times. Deal 6 damage.", the second sentence is a *statement* of DAMAGE, and its 6 is matched with that
//! effect's value. The 3 matches nothing with confidence, so it is *flavour*, which we neither check nor change. The
//! rules, the rewriter, New Card and completion all use this one [`Reading`].

mod clause;
mod coverage;
mod durations;
mod lexicon;
mod phrases;
mod reading;
mod rewrite;
mod sentences;
mod stated;
mod statements;
mod sync;
mod text_effects;
mod values;
mod words;

#[cfg(test)]
mod tests;

pub use coverage::EffectCoverage;
pub use reading::{NumberMatch, Reading};
pub use rewrite::{Rewrite, RewrittenText, duration_removal, hidden_value_edit, number_edit, with_gap};
pub use sentences::{add_sentence, describe};
pub use stated::{StatedNumber, stated_numbers, with_plurals};
pub use sync::{RewriteScope, SentenceSync};
pub use text_effects::TextEffects;
pub use words::normalize_phrase;
