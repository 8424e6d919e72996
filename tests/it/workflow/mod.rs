//! What a team does around the file.

mod hooks;
mod merge;
mod review;
mod test_runner;
pub mod update;
