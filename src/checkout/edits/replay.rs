//! Writes new values into a test that an earlier update has already changed.
//!
//! An update loses information: a shared `COST` becomes a `3`, and a long string is split differently. So a later
//! update starts from the committed file, and a value that has returned to its original is `COST` again.

use std::collections::HashMap;
use std::slice;

use crate::cards::facts::{Expectations, Facts, FieldAssertion, FieldPath};
use crate::cards::syntax::{Edit, SourceFile, apply_edits, word_edits_between};
use crate::checkout::java::JavaFile;
use crate::checkout::project::index_file;

/// One version of a test, with what it asserts.
struct ParsedTest {
    text: String,
    expectations: Expectations,
}

/// Returns a text that expects the same values as `updated`, written as a single update of `committed`, and with the
/// author's own edits. `file` is the test without the new values.
pub fn replay_from_committed(committed: &str, file: &SourceFile, updated: &str, facts: &Facts) -> Option<String> {
    let parse = |text: &str| ParsedTest {
        text: text.into(),
        expectations: Expectations::new(vec![index_file(SourceFile::in_memory(file.path.clone(), text.into()))]),
    };
    let (mut start, present, wanted) = (parse(committed), parse(&file.text), parse(updated));
    let replayed = start.with_values_of(&present, facts)?;
    if replayed != present.text {
        // The author has edited the file too, so only the words that we changed are reverted.
        let mut edits = word_edits_between(&replayed, &present.text);
        let mut ours = word_edits_between(&replayed, committed);
        ours.retain(|edit| {
            let next = edits.partition_point(|theirs| theirs.span.end < edit.span.start);
            edits.get(next).is_none_or(|theirs| !theirs.span.meets(edit.span))
        });
        edits.extend(ours);
        start = parse(&apply_edits(&replayed, &edits).text);
        // This start is right only if replaying our updates on it gives the present file.
        if start.with_values_of(&present, facts)? != present.text {
            return None;
        }
    }
    let text = start.with_values_of(&wanted, facts)?;
    let values = |test: &ParsedTest| Vec::from_iter(test.assertions().iter().map(|it| it.expected.value.clone()));
    (text == updated || values(&parse(&text)) == values(&wanted)).then_some(text)
}

impl ParsedTest {
    fn assertions(&self) -> &[FieldAssertion] {
        let test_facts = self.expectations.files().first().and_then(|file| file.test_facts.as_ref());
        test_facts.map_or(&[], |test_facts| &test_facts.assertions)
    }

    /// This text after the update that makes it expect what `model` does.
    fn with_values_of(&self, model: &Self, facts: &Facts) -> Option<String> {
        let (own, wanted) = (self.assertions(), model.assertions());
        let by_card: HashMap<(&str, &FieldPath), &FieldAssertion> =
            wanted.iter().rev().map(|assertion| ((assertion.card.as_str(), &assertion.path), assertion)).collect();
        let mut edits: Vec<Edit> = Vec::new();
        for (index, FieldAssertion { card, path, expected, .. }) in own.iter().enumerate() {
            // After a rename, only its place tells which assertion it is.
            let by_place = wanted.get(index).filter(|other| own.len() == wanted.len() && other.path == *path);
            if let Some(other) = by_card.get(&(card.as_str(), path)).copied().or(by_place)
                && other.expected.value != expected.value
            {
                let (value, over) = (&other.expected.value, slice::from_ref(&expected.value));
                let updates = self.expectations.update_assertions(card, path, value, over, &facts.sources)?;
                edits.extend(updates.into_iter().map(|(_, edit)| edit));
            }
        }
        Some(apply_edits(&self.text, &JavaFile::new(&self.text).replace_expressions(&edits)).text)
    }
}
