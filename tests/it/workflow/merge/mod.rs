//! Merging by card.

mod command;
mod identity;
mod random_edits;
