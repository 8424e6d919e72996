//! One run in one JVM.

pub mod events;
pub mod jvm;
pub mod lab;
pub mod mirror;
