//! Reads the game's Java, assets and config into `Facts`, and turns a `Change` into edits of those files.

pub mod assets;
pub mod edits;
pub mod java;
pub mod project;
pub mod write_log;
