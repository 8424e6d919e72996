//! What lies around a cards file, as plain facts. The only module that reads the disk.

mod disk;

pub use disk::{read_file, read_stream, write_file};

use crate::model::Vocabulary;

/// Everything that a card is judged against.
#[derive(Debug, PartialEq)]
pub struct Facts {
    pub vocabulary: Vocabulary,
    /// What the scaffold multiplies values by.
    pub scaffold_factor: f64,
}

impl Default for Facts {
    fn default() -> Self {
        Self { vocabulary: Vocabulary::default(), scaffold_factor: 1.5 }
    }
}
