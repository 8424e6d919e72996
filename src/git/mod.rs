//! What the user's own `git` knows, and our hook and merge driver.

mod conflicts;
mod repository;
mod setup;

pub use conflicts::{MergePlan, merge_any};
pub use repository::{Committed, HEAD, Repository};
pub use setup::{DriverFile, HOOK_LINE, Hook, set_up_driver, set_up_hook};
