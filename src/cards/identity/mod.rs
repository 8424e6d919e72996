//! Matches the cards, or the effects, of one version with those of another. Update, review, blame and merge share it.

mod cards;
mod effects;
mod match_kind;

pub use cards::{CardSignature, match_cards};
pub use effects::{EffectSignature, MAX_MATCHED_EFFECTS, match_effects};
pub use match_kind::MatchKind;
