//! What the author has changed, and what follows from it.

mod diff;
mod listed;
mod pair;

pub use diff::{CardDiff, DiffKind, diff};
pub use listed::CardList;
