//! A change to the cards and to other files, as plain data.

mod intents;
mod log_entry;

pub use intents::{Change, EditIntent};
pub use log_entry::{LogEntry, LogPlace};
