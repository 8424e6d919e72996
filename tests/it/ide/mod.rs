//! The editor's features.

mod card_changes;
mod editing;
pub mod first_action;
pub mod new_cards;
mod quick_fixes;
mod reading;
