//! Traces each failure to the card whose change has caused it.

mod analysis;
mod evidence;
mod references;
mod variants;

pub use analysis::{explain, mentions_id};
pub use evidence::{ExperimentResults, ExplainedFailure, FailureCause};
pub use references::{RecentRuns, Reference, uncommitted_references};
pub use variants::{RenamedValue, finding_span};
