//! One run of some test classes in one JVM. Our own Java is in `java/`.

pub mod events;
pub mod jvm;
pub mod launch;
pub mod sandbox;
mod sandbox_copy;
pub mod usage;
mod watch;

use std::path::Path;
use std::time::Duration;

use super::build::Build;
use super::build::javac::RunnerFiles;
use super::build::wrapper::Wrapper;
use super::cache::Cache;
use super::options::Control;

/// The values that all the runs of one request share.
#[derive(Clone, Copy)]
pub struct RunContext<'c> {
    pub wrapper: &'c Wrapper,
    pub build: &'c Build,
    pub cards: &'c Path,
    /// The saved cards, as they were at the start of the request.
    pub text: &'c str,
    pub cache: &'c Cache,
    pub runner: &'c RunnerFiles,
    /// The limit for one test.
    pub time_limit: Duration,
    pub control: &'c Control,
}
