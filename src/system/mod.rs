//! Files, processes and git. This folder knows nothing about cards, and uses only the text helpers of `cards::syntax`.

pub mod files;
pub mod git;
pub mod process;
