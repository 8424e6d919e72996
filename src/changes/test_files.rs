//! The game's tests as they were before our updates, from which each later update starts.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::edit::{EditIntent, without_updates};
use crate::files::SourceFile;
use crate::project::Facts;

/// By path, for the files that assert something of a changed card.
#[derive(Default, Serialize, Deserialize)]
pub struct TestFiles(BTreeMap<String, Original>);

#[derive(Serialize, Deserialize)]
struct Original {
    text: String,
    /// The file when the author's edits to it were last taken in.
    #[serde(skip)]
    compared_with: Option<Arc<SourceFile>>,
}

impl TestFiles {
    /// Keeps each test of this card that has not been seen yet.
    pub(super) fn keep_unknown<'i>(&mut self, ids: impl Iterator<Item = &'i str>, facts: &Facts) {
        for file in tests_of(ids, facts) {
            self.original_of(file);
        }
    }

    /// The same, and takes in what the author has changed in the others.
    pub(super) fn note_authors_edits<'i>(&mut self, ids: impl Iterator<Item = &'i str>, facts: &Facts) {
        for file in tests_of(ids, facts) {
            let original = self.original_of(file);
            if !original.compared_with.as_ref().is_some_and(|known| Arc::ptr_eq(known, file)) {
                original.text = without_updates(&original.text, file, facts);
                original.compared_with = Some(Arc::clone(file));
            }
        }
    }

    /// What makes new values for this card's tests start from their originals.
    pub fn intents(&self, id: &str, facts: &Facts) -> Vec<EditIntent> {
        let intent = |file: &Arc<SourceFile>| {
            let original = self.0.get(&key(file)).filter(|original| original.text != file.text)?;
            Some(EditIntent::StartFrom { path: file.path.clone(), text: original.text.clone() })
        };
        tests_of([id].into_iter(), facts).into_iter().filter_map(intent).collect()
    }

    fn original_of(&mut self, file: &Arc<SourceFile>) -> &mut Original {
        let first_sight = || Original { text: file.text.clone(), compared_with: Some(Arc::clone(file)) };
        self.0.entry(key(file)).or_insert_with(first_sight)
    }
}

fn tests_of<'f, 'i>(ids: impl Iterator<Item = &'i str>, facts: &'f Facts) -> Vec<&'f Arc<SourceFile>> {
    let assertions = ids.flat_map(|id| facts.expectations.assertions(id));
    let mut files: Vec<&Arc<SourceFile>> = assertions.map(|in_test| in_test.file).collect();
    files.dedup_by(|one, other| Arc::ptr_eq(one, other));
    files
}

fn key(file: &SourceFile) -> String {
    file.path.to_string_lossy().into()
}
