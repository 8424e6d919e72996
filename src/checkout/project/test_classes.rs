//! Finds the game's tests that use a real card, whether or not we can evaluate them.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;

use crate::cards::facts::{Facts, TestFacts};
use crate::cards::syntax::{SourceFile, Span};
use crate::checkout::java::{JavaFile, literals};

const TEST_MARKS: [&str; 3] = ["@Test", "@ParameterizedTest", "@RepeatedTest"];

/// Simple names of classes.
#[derive(Default)]
pub struct TestClasses {
    by_card: HashMap<String, BTreeSet<String>>,
    /// Those that assert which cards there are, or how many.
    pub of_all_cards: BTreeSet<String>,
}

impl TestClasses {
    /// Looks only for these ids.
    pub fn find(facts: &Facts, ids: &HashSet<&str>) -> Self {
        let mut found = Self::default();
        let files = facts.expectations.files().iter();
        let tests = files.filter_map(|file| Some((&file.source, file.test_facts.as_ref()?))).collect_vec();
        if ids.is_empty() || tests.is_empty() {
            return found;
        }
        let constants: HashMap<String, String> =
            facts.sources.files().flat_map(|file| constants(&file.source, ids)).collect();
        for (file, test_facts) in tests {
            let (java, class) = (JavaFile::new(&file.text), file.class());
            // The name goes into a command that someone will paste into a shell.
            let is_class_name = class.chars().all(|c| c.is_alphanumeric() || c == '_');
            if !is_class_name || !TEST_MARKS.iter().any(|mark| file.text.contains(mark)) || !java.is_enabled_test() {
                continue;
            }
            for id in real_ids(&java, test_facts, ids, &constants) {
                found.by_card.entry(id).or_default().insert(class.clone());
            }
            if !test_facts.id_sets.is_empty() || !test_facts.counts.is_empty() {
                found.of_all_cards.insert(class);
            }
        }
        found
    }

    pub fn of_card(&self, id: &str) -> impl Iterator<Item = &String> {
        self.by_card.get(id).into_iter().flatten()
    }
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
    java: &JavaFile,
    test_facts: &TestFacts,
    ids: &HashSet<&str>,
    constants: &HashMap<String, String>,
) -> HashSet<String> {
    let asserted = test_facts.assertions.iter().map(|assertion| &assertion.card);
    let required = test_facts.required_ids.iter().map(|(id, _)| id);
    let mut real: HashSet<String> = asserted.chain(required).filter(|id| ids.contains(id.as_str())).cloned().collect();
    let text = &java.text;
    let by_constant =
        qualified_names(text).filter_map(|span| Some((constants.get(&text[span.range()])?.clone(), span)));
    let named = java.strings().chain(by_constant).filter(|(id, _)| ids.contains(id.as_str()) && !real.contains(id));
    let (named, places): (Vec<String>, Vec<Span>) = named.unzip();
    real.extend(named.into_iter().zip(java.card_sources(&places)).filter(|(_, from)| from.real).map(|(id, _)| id));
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
