//! Sets up a clone: the commit hooks and the merge driver.

mod commit_hook;
mod merge_driver;
mod setup;

pub use setup::{CloneSetup, is_set_up, set_up};
