//! Runs the user's own `git`.

mod repository;
mod staged;

pub use repository::{CommittedFile, HEAD, OldTexts, Repository, error_output, is_repository, run_git};
pub use staged::StagedFiles;
