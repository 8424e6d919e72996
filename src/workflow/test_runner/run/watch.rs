//! Monitors a run: reports its progress, enforces its time limit, and explains why it gave no result.

use std::cell::RefCell;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};

use super::RunContext;
use super::events::{AssertionOutcome, RunRecord, TestCase};
use crate::cards::model::counted;
use crate::system::process::RunError;
use crate::workflow::test_runner::build::GRADLE_TIME_LIMIT;

/// A test that goes on after a failure is in a state that its author never meant, and may never end.
const LIMIT_AFTER_SOFT_FAILURE: Duration = Duration::from_secs(5);

pub struct RunMonitor<'w> {
    pub events: &'w Path,
    pub context: RunContext<'w>,
    title: &'w str,
    state: RefCell<RunState>,
}

struct RunState {
    record: RunRecord,
    bytes: u64,
    /// When the latest test began.
    since: Instant,
}

/// This test hung, or ended the JVM, after a soft assertion had let it go on.
#[derive(Debug, thiserror::Error)]
#[error("{} did not finish after an assertion had failed", .0.short_name())]
pub struct StuckAfterSoftFailure(pub TestCase);

impl<'w> RunMonitor<'w> {
    pub fn new(events: &'w Path, context: RunContext<'w>, title: &'w str) -> Self {
        context.control.progress.report(title);
        let seen = RunState { record: RunRecord::default(), bytes: 0, since: Instant::now() };
        Self { events, context, title, state: seen.into() }
    }

    /// Returns an error once the run is cancelled, or a test has taken too long.
    pub fn poll(&self) -> Result<(), RunError> {
        let seen = &mut *self.state.borrow_mut();
        let latest = seen.record.latest.clone();
        seen.read_new_events(self.events);
        if seen.record.latest != latest {
            seen.since = Instant::now();
            let tests = counted(seen.record.tests().len(), "test");
            self.context.control.progress.report(format!("{}: {tests}", self.title));
        }
        let limit = if seen.record.latest.is_none() || seen.record.is_complete {
            // Before the first test and after the last, the time goes to Gradle or to the JVM.
            GRADLE_TIME_LIMIT
        } else if seen.is_after_soft_failure() {
            self.context.time_limit.min(LIMIT_AFTER_SOFT_FAILURE)
        } else {
            self.context.time_limit
        };
        if seen.since.elapsed() > limit {
            return Err(RunError::TimedOut(limit));
        }
        self.context.control.cancellation.check()
    }

    /// `result` is how the wait ended, and `last_errors` is the end of the JVM's standard error.
    pub fn finish(self, result: Result<()>, last_errors: &[String]) -> Result<RunRecord> {
        let mut seen = self.state.into_inner();
        seen.read_new_events(self.events);
        let (is_after_soft_failure, record) = (seen.is_after_soft_failure(), seen.record);
        if result.is_ok() && record.is_complete {
            return Ok(record);
        }
        let error = result.err().unwrap_or_else(|| anyhow!("no test was found"));
        match (record.crash, record.latest, error.downcast_ref()) {
            (Some(crash), ..) => bail!("JUnit could not start: {crash}"),
            (_, _, Some(RunError::Cancelled)) => Err(error),
            (_, Some(test), _) if is_after_soft_failure => Err(StuckAfterSoftFailure(test).into()),
            (_, Some(test), Some(RunError::TimedOut(limit))) => {
                bail!("{} did not finish within the time limit of {} seconds", test.short_name(), limit.as_secs())
            }
            (_, Some(test), _) if !record.is_complete => {
                bail!("the JVM ended during {}, perhaps by System.exit", test.short_name())
            }
            (_, _, Some(RunError::Ended)) => bail!("the JVM ended before any test ran: {}", last_errors.join(" ")),
            _ => Err(error),
        }
    }
}

impl RunState {
    /// Reads the complete lines that were added since the last call.
    fn read_new_events(&mut self, events: &Path) {
        let mut new = Vec::new();
        let _ = File::open(events).and_then(|mut file| {
            file.seek(SeekFrom::Start(self.bytes))?;
            file.read_to_end(&mut new)
        });
        for line in new.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n")) {
            self.record.add_event(line);
            self.bytes += line.len() as u64;
        }
    }

    fn is_after_soft_failure(&self) -> bool {
        let latest =
            self.record.checks.iter().rev().take_while(|check| Some(&check.test) == self.record.latest.as_ref());
        latest.into_iter().any(|check| check.outcome == AssertionOutcome::Failed)
    }
}
