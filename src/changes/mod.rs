//! What the author has changed, and what follows from it.

mod diff;

pub use diff::{CardDiff, DiffKind, compare};
