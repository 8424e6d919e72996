//! A language server and checker for the `cards.json` of a deck-building game.
//!
//! The interface is the `cards-lsp` program. This library only lets its `main` start it.

mod assets;
mod changes;
mod cli;
mod config;
mod document;
mod edit;
mod files;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod game_tests;
mod git;
mod ide;
mod identity;
mod java;
mod lsp;
mod merge;
mod model;
mod process;
mod project;
mod review;
mod rules;
mod syntax;
#[cfg(test)]
mod testing;

use std::process::ExitCode;

/// Runs `cards-lsp` with the arguments and standard streams of this process.
pub fn run() -> ExitCode {
    cli::run(lsp::serve)
}
