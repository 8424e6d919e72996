//! Running other programs. No other module starts one.
//!
//! A program never outlives its call: when its time is up, when the call is cancelled or when we are told to
//! exit, it is ended together with every process that it has started.

mod exit;
mod run;

pub use exit::{ExitGuard, prepare_to_exit};
pub use run::{Cancellation, run};
