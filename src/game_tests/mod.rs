//! Running the game's own tests, to learn what no reading of them can tell.
//!
//! [`TestSession`] leads through the steps:
//!
//! 1. `build`: the game's Gradle wrapper compiles, and says how it would start the tests. That is remembered, and
//!    skipped while no Java or build file changes.
//! 2. `select`: the test classes are picked by their `usage`, which an earlier run has observed.
//! 3. `verdict`: they `run` in a new JVM, as they would under Gradle.
//! 4. `blame`: each failure is traced to a card, by running its test on `earlier` cards and on `variants` of today's.
//! 5. `accept`, if asked: new expected values are tried on copies of the tests, and those that work are kept.

mod accept;
mod blame;
mod build;
mod cache;
mod difference;
mod earlier;
mod options;
mod report;
mod run;
mod select;
mod session;
mod test_sources;
mod usage;
mod variants;
mod verdict;

pub use accept::{Accepted, LeftAlone, NewValue, NewValueKind};
pub use build::wrapper::Wrapper;
pub use options::{Control, DEFAULT_TIME_LIMIT, TestOptions};
pub use report::{Cause, FailedAssertion, TestFailure, TestReport};
pub use session::{RunGoal, TestRun, TestSession};
pub use variants::place_in;
