//! Compares two versions of the cards.

mod baseline;
mod card_diff;
mod card_edits;
mod plain;

pub use baseline::Baseline;
pub use card_diff::{CardDiff, CardList, DiffKind, ListedCard, diff, field_diffs, json_value};
pub use card_edits::CardEdits;
pub use plain::{EffectKey, JsonText, NumberSlot, PlainCard, PlainNumbers, PlainVersion, StartingCard, VersionKind};
