//! Updating a changed card.

pub mod command;
pub mod final_value;
mod overwrite_rule;
mod reverted_edits;
