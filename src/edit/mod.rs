//! What a fix wants to change, and the edits to each file that this comes to.

mod cases;
mod change;
mod file_edit;
mod file_edits;
mod log_entry;
mod rename;
mod respell;

pub use cases::without_cases;
pub use change::{Change, EditIntent};
pub use file_edit::FileEdit;
pub use file_edits::{edits_in_other_files, warn_of_doubts};
pub use log_entry::{LogEntry, Place};
