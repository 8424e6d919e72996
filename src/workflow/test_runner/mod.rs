//! Running the game's own tests, to learn what no reading of them can tell.
//!
//! [`TestSession`] calls these steps in order, for the editor and for the command. A step imports only earlier ones.
//!
//! 1. `build`: the game's Gradle wrapper compiles, and says how it would start the tests. That is cached, and skipped
//!    while no Java or build file changes.
//! 2. `select`: picks the test classes by what earlier runs have seen them use.
//! 3. `verdict`: runs them in a new JVM, as Gradle would. `run` starts the JVMs for this step and the later ones.
//! 4. `explain`: traces each failure to a card, by running its test on other cards in a sandbox.
//! 5. `accept`, if asked: tries new expected values in copies of the tests, and keeps those that work.

mod accept;
mod build;
mod cache;
mod difference;
mod explain;
mod failed_run;
mod options;
mod report;
mod results;
mod run;
mod select;
mod session;
mod test_sources;
mod verdict;

pub use accept::{AcceptedResults, NewValue, NewValueKind};
pub use build::wrapper::GradleWrapper;
pub use failed_run::known_failures;
pub use options::{DEFAULT_TIME_LIMIT, RunControl, RunGoal, TestOptions};
pub use report::{TestReport, failure_finding};
pub use results::TestResults;
pub use session::{TestRun, TestSession};
