//! Three-way merges of the cards and the lists of ids. Only `conflicts`, `card_history` and `git` run git.

mod card_history;
mod cases;
mod conflicts;
mod container;
mod criss_cross;
mod git;
mod identity;
mod java;
mod json;
mod markers;
mod pairing;
mod renames;
mod versions;

#[cfg(test)]
mod tests;

pub use conflicts::{HandEdits, MergePlan, merge_any, merged_files};
pub use git::{markers_in, unmerged_files};
pub use markers::Markers;
pub use versions::Versions;
