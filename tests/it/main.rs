//! Tests that drive the built program, by its command line and over stdio.

mod cli;
mod editing;
mod fixing;
mod reading;
mod support;
