//! The git hooks.

mod setup;
mod staged;
