//! Which of the game's tests use a real card, whether or not we can judge them.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::facts::Facts;
use super::source_index::IndexedFile;
use crate::files::SourceFile;
use crate::java::{TestFacts, csv_cells, is_enabled_test, literals, provenances};
use crate::syntax::Span;

const TEST_MARKS: [&str; 3] = ["@Test", "@ParameterizedTest", "@RepeatedTest"];

/// Simple names of classes.
#[derive(Default)]
pub struct TestClasses {
    by_card: HashMap<String, BTreeSet<String>>,
    /// Those that assert which cards there are, or how many.
    of_the_set: BTreeSet<String>,
}

impl TestClasses {
    /// Looks only for these ids.
    pub fn find(facts: &Facts, ids: &HashSet<&str>) -> Self {
        let mut found = Self::default();
        let tests: Vec<(&IndexedFile, &TestFacts)> =
            facts.expectations.files().iter().filter_map(|file| as_test(file)).collect();
        if ids.is_empty() || tests.is_empty() {
            return found;
        }
        let constants: HashMap<String, String> =
            facts.sources.files().flat_map(|file| constants(&file.source, ids)).collect();
        for (file, test_facts) in tests {
            if !test_facts.id_sets.is_empty() || !test_facts.counts.is_empty() {
                found.of_the_set.insert(file.source.class());
            }
            for id in real_ids(&file.source.text, test_facts, ids, &constants) {
                found.by_card.entry(id).or_default().insert(file.source.class());
            }
        }
        found
    }

    pub fn of_card(&self, id: &str) -> impl Iterator<Item = &String> {
        self.by_card.get(id).into_iter().flatten()
    }

    pub fn of_the_set(&self) -> impl Iterator<Item = &String> {
        self.of_the_set.iter()
    }
}

fn as_test(file: &IndexedFile) -> Option<(&IndexedFile, &TestFacts)> {
    let (text, test_facts) = (&file.source.text, file.test_facts.as_ref()?);
    // The name goes into a command that someone will paste into a shell.
    let is_class_name = file.source.class().chars().all(|c| c.is_alphanumeric() || c == '_');
    (is_class_name && TEST_MARKS.iter().any(|mark| text.contains(mark)) && is_enabled_test(text))
        .then_some((file, test_facts))
}

/// `Class.NAME` and its id, for each `NAME = "id"` in a file.
fn constants(file: &SourceFile, ids: &HashSet<&str>) -> Vec<(String, String)> {
    let constant = |(id, span): (String, Span)| {
        let name = file.text[..span.start].trim_end().strip_suffix('=')?.split_whitespace().next_back()?;
        Some((format!("{}.{name}", file.class()), id))
    };
    if !file.text.contains("final String") {
        return Vec::new();
    }
    literals(&file.text).filter(|(id, _)| ids.contains(id.as_str())).filter_map(constant).collect()
}

/// Those of `ids` that a test names where it has the real cards.
fn real_ids(
    text: &str,
    test_facts: &TestFacts,
    ids: &HashSet<&str>,
    constants: &HashMap<String, String>,
) -> HashSet<String> {
    let asserted = test_facts
        .assertions
        .iter()
        .map(|assertion| &assertion.card)
        .chain(test_facts.required_ids.iter().map(|(id, _)| id));
    let mut real: HashSet<String> = asserted.filter(|id| ids.contains(id.as_str())).cloned().collect();
    let by_constant =
        qualified_names(text).filter_map(|span| Some((constants.get(&text[span.range()])?.clone(), span)));
    let in_rows = csv_cells(text).into_iter().map(|cell| (text[cell.range()].to_owned(), cell));
    let named = literals(text)
        .chain(by_constant)
        .chain(in_rows)
        .filter(|(id, _)| ids.contains(id.as_str()) && !real.contains(id));
    let (named, places): (Vec<String>, Vec<Span>) = named.unzip();
    if !named.is_empty() {
        real.extend(named.into_iter().zip(provenances(text, &places)).filter(|(_, from)| from.real).map(|(id, _)| id));
    }
    real
}

/// Each `word.word`.
fn qualified_names(text: &str) -> impl Iterator<Item = Span> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices('.').map(move |(dot, _)| {
        let after = text[dot + 1..].trim_start_matches(is_in_word);
        Span::new(text[..dot].trim_end_matches(is_in_word).len(), text.len() - after.len())
    })
}
