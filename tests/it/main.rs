//! Tests that drive the built program, by its command line and over stdio.

mod checkout;
mod checkout_live;
mod cli;
mod config;
mod editing;
mod fixing;
mod reading;
mod support;
