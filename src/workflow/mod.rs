//! What a team does around the cards file. Only the two front ends, `lsp` and `cli`, import this folder.

pub mod hooks;
pub mod merge;
pub mod review;
pub mod test_runner;
pub mod update;
