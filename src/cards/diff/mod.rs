//! Compares two versions of the cards.

mod baseline;
mod card_diff;
mod card_edits;
mod card_list;
mod plain;

pub use baseline::Baseline;
pub use card_diff::{CardDiff, DiffKind, diff, field_diffs};
pub use card_edits::CardEdits;
pub use card_list::{CardList, ListedCard, json_value};
pub use plain::{EffectKey, JsonText, NumberSlot, PlainCard, PlainNumbers, PlainVersion, StartingCard, VersionKind};
