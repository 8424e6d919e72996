//! What one test class has used, as `java/Observer.java` records it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClassUsage {
    /// The classes whose code it has run, such as `game/cards/Whip`.
    pub code: BTreeSet<String>,
    /// The game's files and folders that it has opened or looked for.
    pub files: BTreeSet<PathBuf>,
    pub written_files: BTreeSet<PathBuf>,
    /// The static fields that it has read before it wrote them.
    pub reads: BTreeSet<String>,
    /// The static fields that a JUnit extension has read while cleaning up after a test.
    pub teardown_reads: BTreeSet<String>,
    /// The static fields in which it has left a value for the classes after it.
    pub writes: BTreeSet<String>,
    /// The static fields that it has written and left `null`.
    pub clears: BTreeSet<String>,
    /// It has asked for a random number or the time, or used threads.
    pub uses_randomness: bool,
}

impl ClassUsage {
    pub fn opens(&self, cards: &Path) -> bool {
        self.files.iter().any(|file| is_cards_file(file, cards))
    }

    /// Merges a later run. Earlier uses are kept, since they may happen again in the whole suite.
    pub fn add(&mut self, later: Self) {
        self.code.extend(later.code);
        self.files.extend(later.files);
        self.written_files.extend(later.written_files);
        self.reads.extend(later.reads);
        self.teardown_reads.extend(later.teardown_reads);
        self.writes.extend(later.writes);
        self.uses_randomness |= later.uses_randomness;
        // A teardown may clear a field only if it is set, and so do nothing in a run without that field's writer.
        self.clears.retain(|field| self.teardown_reads.contains(field));
        self.clears.extend(later.clears);
    }
}

/// Gradle may give the tests a copy of the cards, so only the file's name is compared.
pub fn is_cards_file(file: &Path, cards: &Path) -> bool {
    file.file_name() == cards.file_name()
}
