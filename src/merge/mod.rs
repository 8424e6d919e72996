//! Three-way merges of the cards and the lists of ids: text in, text out.

mod container;
mod java;
mod json;
mod markers;
mod pairing;
mod trivia;
mod versions;

pub use java::align_java;
pub use json::merge_json;
pub use markers::{Labels, Merged, Resolutions};
pub use versions::Versions;

#[cfg(test)]
mod tests;
