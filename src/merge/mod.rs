//! Three-way merges of the cards and the lists of ids: text in, text out.

mod cards;
mod container;
mod criss_cross;
mod effects;
mod java;
mod json;
mod markers;
mod pairing;
mod trivia;
mod versions;

pub use criss_cross::possible_bases;
pub use java::align_java;
pub use json::merge_json;
pub use markers::{Markers, Merged, Resolutions};
pub use versions::Versions;

#[cfg(test)]
mod tests;
