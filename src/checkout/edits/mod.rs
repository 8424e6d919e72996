//! Turns a `Change` into edits of the checkout's files.

mod cases;
mod file_edit;
mod file_edits;
mod rename;

pub use cases::without_cases;
pub use file_edit::FileEdit;
pub use file_edits::{edits_in_other_files, warn_of_doubts};
