//! A language server and checker for the `cards.json` of a deck-building game.
//!
//! The interface is the `cards-lsp` program. This library only lets its `main` start it.

mod cards;
mod checkout;
mod cli;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod ide;
mod lsp;
mod system;
#[cfg(test)]
mod testing;
mod workflow;

use std::process::ExitCode;

/// Runs `cards-lsp` with the arguments and standard streams of this process.
pub fn run() -> ExitCode {
    cli::run(lsp::serve)
}
