//! Updates a card's texts, upgrade and tests after the author has changed its numbers.
//!
//! The base card's cost and effects are the source, and all else is derived from them and the committed card. A derived
//! place is overwritten only if it holds its committed value, or one that the write log says we wrote there.
//!
//! `derive` applies that rule to one card, `one_card` adds the tests, and `all_cards` does it for the whole file.

mod add_effect;
mod all_cards;
mod committed;
mod deriver;
mod description;
mod one_card;
#[cfg(test)]
mod tests;
mod update_card;
mod update_changed_cards;
mod upgrade;
mod wording;

pub use all_cards::{Updates, update_changed_cards};
pub use committed::{read_baseline, write_log_path};
pub use deriver::PreferredSide;
pub use one_card::log_of_results;
pub use update_changed_cards::{UPDATE_ASSISTS, update_cards_action};
