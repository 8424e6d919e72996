//! Running other programs. No other module starts one.
//!
//! A program never outlives us. When its time is up, when the call is cancelled or when we are told to
//! exit, it is ended together with every process that it has started.

mod error;
mod exit;
mod progress;
mod resident;
mod run;
mod scratch;
mod tree;

pub use error::RunError;
pub use exit::{ExitGuard, prepare_to_exit};
pub use progress::Progress;
pub use resident::Resident;
pub use run::{Cancellation, run, run_while};
pub use scratch::Scratch;
