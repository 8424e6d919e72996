//! Running other programs. No other module starts one.
//!
//! A program never outlives us. When its time is up, when the call is cancelled or when we are told to
//! exit, it is ended together with every process that it has started.

mod error;
mod exit;
mod long_running;
mod progress;
mod run;
mod temp_folder;
mod tree;

pub use error::RunError;
pub use exit::{ExitGuard, prepare_to_exit};
pub use long_running::LongRunningProcess;
pub use progress::Progress;
pub use run::{Cancellation, IsWanted, run};
pub use temp_folder::TempFolder;
