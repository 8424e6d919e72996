//! Running the game's own tests, to learn what no reading of them can tell.
//!
//! A run has up to four steps, and [`TestSession`] leads through them:
//!
//! 1. `build`: the game's Gradle wrapper compiles, and says how it would start the tests. That is remembered, and
//!    skipped while no Java or build file changes.
//! 2. `jvm`: our small Java program, in `runner/`, runs the tests that can reach the cards. That gives the verdict.
//! 3. `blame`: each failure is traced to a card by running its test on other versions of the cards, in a `mirror` of
//!    the game's folders.
//! 4. `accept`, if asked: new expected values are tried on copies of the tests, and those that work are kept.

mod accept;
mod blame;
mod build;
mod report;
mod run;
mod session;
mod test_sources;
mod variants;

pub use accept::Accepted;
pub use build::wrapper::Wrapper;
pub use report::{Cause, FailedAssertion, TestFailure, TestReport};
pub use session::{DEFAULT_TIME_LIMIT, TestOptions, TestSession};
pub use variants::place_in;
