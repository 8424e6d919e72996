//! Tests that drive the built program, by its command line and over stdio. They are grouped like `src`.

mod architecture;
mod cards;
mod checkout;
mod cli;
mod ide;
mod lsp;
mod support;
mod system;
mod workflow;
