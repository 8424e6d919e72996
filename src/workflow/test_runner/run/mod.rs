//! One run of some test classes in one JVM. Our own Java is in `java/`.

pub mod events;
pub mod jvm;
pub mod launch;
pub mod sandbox;
mod sandbox_copy;
mod watch;

use std::cell::OnceCell;
use std::path::Path;
use std::time::Duration;

use super::build::GameBuild;
use super::build::javac::RunnerFiles;
use super::build::wrapper::GradleWrapper;
use super::cache::Cache;
use super::options::RunControl;
use crate::system::git::{CommittedFile, Repository};

/// The values that all the runs of one request share.
#[derive(Clone, Copy)]
pub struct RunContext<'c> {
    pub wrapper: &'c GradleWrapper,
    pub build: &'c GameBuild,
    pub cards: &'c Path,
    /// The saved cards, as they were at the start of the request.
    pub text: &'c str,
    /// The cards at the revision that the author has named. They are the first to be compared with.
    pub since: Option<&'c CommittedFile>,
    pub cache: &'c Cache,
    /// Opened when it is first needed. `None` outside git.
    pub git: &'c OnceCell<Option<Repository>>,
    pub runner: &'c RunnerFiles,
    /// The limit for one test.
    pub time_limit: Duration,
    pub control: &'c RunControl,
}

impl<'c> RunContext<'c> {
    pub fn repository(self) -> Option<&'c Repository> {
        self.git.get_or_init(|| Repository::of(self.cards, &self.control.cancellation).ok()).as_ref()
    }
}
