//! The options of a test run.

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
    /// A revision whose cards are tried first when looking for cards that pass.
    pub since: Option<String>,
    /// Also run the tests that use nothing that has changed.
    pub all: bool,
    /// The limit for one test.
    pub time_limit: Duration,
    /// More runs will follow, so JVMs are started ahead of time.
    pub expects_more: bool,
}

/// Lets another thread follow a run and cancel it.
#[derive(Clone, Default)]
pub struct RunControl {
    pub cancellation: Cancellation,
    pub progress: Progress,
}
