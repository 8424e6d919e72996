//! What the user's own `git` knows, and our hooks and merge driver.

mod card_history;
mod committed;
mod conflicts;
mod driver;
mod hooks;
mod markers;
mod repository;
mod setup;
mod staged;

pub use committed::{read_baseline, write_log_path};
pub use conflicts::{HandEdits, MergePlan, merge_any};
pub use markers::{markers_in, unmerged_files};
pub use repository::{Committed, HEAD, Repository};
pub use setup::{Setup, is_set_up, set_up};
pub use staged::StagedFiles;
