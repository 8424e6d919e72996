//! Evaluates Java symbolically, as far as its values can be known. Whatever is not understood is unknown, and an
//! unknown value asserts nothing.
//!
//! Code under a condition that we cannot decide is still evaluated, but as *uncertain*: whatever it assigns becomes
//! unknown, and what it asserts does not count.

mod assertions;
mod calls;
mod changes;
mod collections;
mod evaluator;
mod expressions;
mod loaded_cards;
mod sharing;
mod statements;
mod symbol;

pub use evaluator::Evaluator;
pub use symbol::Symbol;
