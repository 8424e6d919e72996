//! Picks the test classes whose result may have changed, by what earlier runs have seen them use.

mod dependencies;
mod suite;

pub use dependencies::TestDependencies;
