//! The state of the game's tests for one cards file.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::task::AbortHandle;

use super::related_files::Fingerprint;
use crate::workflow::test_runner::{RunGoal, TestResults, TestSession};

#[derive(Default)]
pub struct TestRuns {
    /// `None` until the author asks for a run. Only jobs lock it, so each waits until the one before has ended.
    pub session: Option<Arc<Mutex<TestSession>>>,
    pub stage: TestStage,
    /// The goal of the run that the next save starts. Accepting may take a second round.
    pub next_goal: RunGoal,
    /// The tests that the last Accept has changed, for undoing it.
    pub accepted: Vec<AcceptedFile>,
}

#[derive(Clone)]
pub struct AcceptedFile {
    pub path: PathBuf,
    pub before: String,
    pub after: Fingerprint,
}

#[derive(Default)]
pub enum TestStage {
    #[default]
    NotRun,
    Running(RunningTask),
    CouldNotRun,
    Ran(TestResults),
}

/// Dropping this cancels the run.
pub struct RunningTask {
    pub task: AbortHandle,
    pub goal: RunGoal,
    /// The author has typed since it started. It goes on, so that its observations are cached, but its results are
    /// dropped.
    pub is_outdated: bool,
}

impl TestRuns {
    pub fn results(&self) -> Option<&TestResults> {
        if let TestStage::Ran(results) = &self.stage { Some(results) } else { None }
    }

    /// Whether there is a run or a result that a change would make out of date.
    pub fn has_begun(&self) -> bool {
        !matches!(self.stage, TestStage::NotRun)
    }

    pub fn is_running_on_current_text(&self) -> bool {
        matches!(self.stage, TestStage::Running(RunningTask { is_outdated: false, .. }))
    }

    pub fn is_accepting(&self) -> bool {
        matches!(self.stage, TestStage::Running(RunningTask { is_outdated: false, goal: RunGoal::NewResults, .. }))
    }

    /// Call this when the cards or a related file change. Returns whether the editor is showing something out of date.
    pub fn outdate(&mut self) -> bool {
        match &mut self.stage {
            TestStage::NotRun => false,
            TestStage::Running(running) => !std::mem::replace(&mut running.is_outdated, true),
            TestStage::CouldNotRun | TestStage::Ran(_) => {
                self.stage = TestStage::NotRun;
                true
            }
        }
    }
}

impl Drop for RunningTask {
    fn drop(&mut self) {
        self.task.abort();
    }
}
