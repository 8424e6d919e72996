//! What the user's own `git` knows, and our hooks and merge driver.

mod conflicts;
mod hooks;
mod markers;
mod repository;
mod setup;
mod staged;

pub use conflicts::{HandEdits, MergePlan, merge_any};
pub use hooks::{HOOK_LINE, HOOK_NAMES, Hook, HookState, set_up_hook};
pub use markers::markers_in;
pub use repository::{Committed, HEAD, Repository};
pub use setup::{DriverFile, record_program, set_up_driver};
pub use staged::staged_files;
