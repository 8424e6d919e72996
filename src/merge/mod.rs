//! Three-way merges of the cards and the lists of ids: text in, text out.

mod cards;
mod cases;
mod container;
mod criss_cross;
mod effects;
mod identity;
mod java;
mod json;
mod markers;
mod numbers;
mod pairing;
mod renames;
mod trivia;
mod versions;

#[cfg(test)]
mod tests;

pub use criss_cross::possible_bases;
pub use java::{NUMBER_CLASH_ADVICE, align_java};
pub use json::merge_json;
pub use markers::{Markers, Merged, Resolutions};
pub use renames::{CardHistory, with_renames_followed};
pub use versions::Versions;
