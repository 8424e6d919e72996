//! The Java sources and config files of the checkout, with what each one says about the cards.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;

use super::id_list::IdList;
use super::test_facts::{ExhaustiveSwitch, TestFacts};
use crate::cards::syntax::{SourceFile, is_java};

// `Eq` lets `Arc` compare by address first, so an unchanged file costs nothing to compare on each keystroke.
#[derive(Debug, PartialEq, Eq)]
pub struct IndexedFile {
    pub source: Arc<SourceFile>,
    /// `None` for most files: one that never loads the real cards is not even parsed.
    pub test_facts: Option<TestFacts>,
    /// The ids that the file looks up, so that a card must have each.
    pub required_ids: Option<Arc<IdList>>,
    /// Sets that a test compares with the ids of all the cards.
    pub id_sets: Vec<Arc<IdList>>,
    /// A test's other sets of strings. One may hold all the ids too, in a way that we cannot follow.
    pub other_sets: Vec<IdList>,
    /// It is a test that may have a set of ids, or a `case` for one.
    pub may_list_ids: bool,
    pub exhaustive_switches: Vec<ExhaustiveSwitch>,
}

pub type IndexedFiles = BTreeMap<PathBuf, Arc<IndexedFile>>;

/// The files at one moment. An open file hides the saved one with its path.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct SourceIndex {
    pub saved: Arc<SavedFiles>,
    pub open: IndexedFiles,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct SavedFiles {
    pub files: IndexedFiles,
    pub too_large: Vec<PathBuf>,
}

impl SourceIndex {
    pub fn files(&self) -> impl Iterator<Item = &Arc<IndexedFile>> {
        let closed = self.saved.files.values().filter(|file| !self.is_open(&file.source.path));
        closed.chain(self.open.values())
    }

    /// The files that may say something about the real cards, in the order of their paths.
    pub fn with_test_facts(&self) -> Vec<Arc<IndexedFile>> {
        let has_facts = |file: &&Arc<IndexedFile>| file.test_facts.is_some() || file.may_list_ids;
        let closed = self.saved.files.values().filter(has_facts).filter(|file| !self.is_open(&file.source.path));
        let mut files: Vec<Arc<IndexedFile>> = closed.chain(self.open.values().filter(has_facts)).cloned().collect();
        files.sort_by(|one, other| one.source.path.cmp(&other.source.path));
        files
    }

    /// The Java files that were not read.
    pub fn too_large(&self) -> impl Iterator<Item = &PathBuf> {
        self.saved.too_large.iter().filter(|path| is_java(path) && !self.is_open(path))
    }

    /// Whether another Java file has the name of this file's class, as it must to use one of its members.
    pub fn names_class_of(&self, file: &SourceFile) -> bool {
        let class = file.class();
        let finder = memmem::Finder::new(&class);
        let is_part_of_a_name =
            |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let names_it = |text: &[u8]| {
            finder
                .find_iter(text)
                .any(|at| !is_part_of_a_name(text[..at].last()) && !is_part_of_a_name(text.get(at + class.len())))
        };
        self.files().any(|other| names_it(other.source.text.as_bytes()) && other.source.path != file.path)
    }

    pub fn has(&self, path: &Path) -> bool {
        self.saved.files.contains_key(path) || self.is_open(path)
    }

    fn is_open(&self, path: &Path) -> bool {
        self.open.contains_key(path)
    }
}
