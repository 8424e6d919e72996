//! What the author has changed, and what follows from it. The rule is that only where they end up counts.
//!
//! - `listed`, `pair` and `diff` compare two versions of the file.
//! - `history` keeps a `trail` for each changed card, and a trail keeps the card's `checkpoint`. `undo` says when
//!   an earlier checkpoint counts, and `record` stores it all.
//! - `follow` works out what the card should be, with `moved`, `wording` and `upgrade_numbers`. `guess` stands in for
//!   it where there is no checkpoint, and `card_edits` writes the result.

mod baseline;
mod card_edits;
mod checkpoint;
mod diff;
mod follow;
mod follow_upgrade;
mod guess;
mod history;
mod listed;
mod moved;
mod pair;
mod pins;
mod plain;
mod record;
mod test_files;
mod trail;
mod undo;
mod upgrade_numbers;
mod wording;

pub use baseline::Baseline;
pub use card_edits::CardEdits;
pub use diff::{CardDiff, DiffKind, diff, field_diffs};
pub use follow::Followed;
pub use guess::{Sentences, guess};
pub use history::{History, Unsaved};
pub use listed::{CardList, meaning};
pub use pair::is_same_card;
pub use pins::{Pin, pins};
pub use plain::{PlainCard, PlainNumbers, Text};
pub use record::{Past, Record, SinceThen};
pub use trail::{CardText, Trail};
pub use undo::Watcher;
