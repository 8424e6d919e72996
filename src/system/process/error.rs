//! Why a program gave no result.

use std::io;
use std::time::Duration;

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("it is not installed, or not on PATH")]
    NotFound,
    #[error("it did not finish within {} seconds", .0.as_secs())]
    TimedOut(Duration),
    #[error("it was cancelled")]
    Cancelled,
    /// A program that should have stayed has ended.
    #[error("it ended too soon")]
    Ended,
    #[error(transparent)]
    Failed(#[from] io::Error),
}
