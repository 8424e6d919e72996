//! What a caller says about a run.

use std::time::Duration;

use crate::system::process::{Cancellation, Progress};

pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Default, PartialEq)]
pub enum RunGoal {
    #[default]
    Verdict,
    /// Also work out the new values for the tests to expect.
    NewResults,
}

pub struct TestOptions {
    /// A revision whose cards are the first to be tried as the earlier ones.
    pub since: Option<String>,
    /// Also run the tests that use nothing that has changed.
    pub all: bool,
    /// For one test.
    pub time_limit: Duration,
    /// More runs will follow, so their JVMs are started ahead of time.
    pub expects_more: bool,
}

/// How another thread follows a run, and stops it.
#[derive(Clone, Default)]
pub struct Control {
    pub cancellation: Cancellation,
    pub progress: Progress,
}
