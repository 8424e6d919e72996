//! What the author has changed, and what follows from it.
//!
//! The base card's cost and effects are the source, and all else is derived from them and the committed card. A derived
//! place is overwritten only if it holds its committed value, or one that the write log says we wrote there.
//!
//! - `listed` and `diff` compare two versions of the file, and `baseline` holds the committed one.
//! - `derive` applies the rule to one card, with `description`, `wording`, `upgrade` and `upgrade_numbers`.
//! - `card_edits` turns the result into edits, and `write_log` records them.

mod baseline;
mod card_edits;
mod derive;
mod deriver;
mod description;
mod diff;
mod listed;
mod plain;
mod upgrade;
mod upgrade_numbers;
mod wording;
mod write_log;

pub use baseline::Baseline;
pub use card_edits::CardEdits;
pub use derive::derive;
pub use deriver::{Conflict, Derived, Prefer, Preference, UpdateOptions};
pub use diff::{CardDiff, DiffKind, diff, field_diffs};
pub use listed::{CardList, meaning};
pub use plain::{NumberSlot, Origin, PlainCard, PlainNumbers, Text, VersionKind};
pub use write_log::{CardLog, WriteLog};
