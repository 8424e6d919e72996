//! What the checkout's tests and starter decks expect of the cards, gathered from all its files.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::id_list::IdList;
use super::java_value::JavaValue;
use super::sources::{IndexedFile, SourceIndex};
use super::test_facts::{ExhaustiveSwitch, FieldAssertion, FieldPath, Literal, TestFacts};
use crate::cards::syntax::{Edit, SourceFile, Span};

#[derive(Debug, Default)]
pub struct Expectations {
    files: Vec<Arc<IndexedFile>>,
    /// By card.
    assertions: HashMap<String, Vec<AssertionIndex>>,
    /// Like `assertions`, without duplicates. Many tests assert the same value, so this is much quicker to check.
    distinct: HashMap<String, Vec<AssertionIndex>>,
}

#[derive(Clone, Copy, Debug)]
struct AssertionIndex {
    file: usize,
    /// Among that file's assertions.
    index: usize,
}

/// A fact about a test, with the file that it was found in.
pub struct TestFact<'e, T> {
    pub file: &'e Arc<SourceFile>,
    pub fact: &'e T,
    test_facts: &'e TestFacts,
}

impl Expectations {
    pub fn new(files: Vec<Arc<IndexedFile>>) -> Self {
        let (mut all, mut seen) = (Self::default(), HashSet::new());
        for (file, test_facts) in
            files.iter().enumerate().filter_map(|(index, file)| Some((index, file.test_facts.as_ref()?)))
        {
            for (index, assertion) in test_facts.assertions.iter().enumerate() {
                let FieldAssertion { card, path, expected, is_resolved, .. } = assertion;
                all.assertions.entry(card.clone()).or_default().push(AssertionIndex { file, index });
                if seen.insert((card, path, &expected.value, is_resolved)) {
                    all.distinct.entry(card.clone()).or_default().push(AssertionIndex { file, index });
                }
            }
        }
        Self { files, ..all }
    }

    pub fn files(&self) -> &[Arc<IndexedFile>] {
        &self.files
    }

    pub fn files_with_assertions(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        let has_some = |file: &&Arc<IndexedFile>| file.test_facts.as_ref().is_some_and(|it| !it.assertions.is_empty());
        self.files.iter().filter(has_some).map(|file| &file.source)
    }

    pub fn assertions<'e>(&'e self, card: &str) -> impl Iterator<Item = TestFact<'e, FieldAssertion>> + use<'e> {
        self.assertions.get(card).into_iter().flatten().filter_map(|&index| self.at(index))
    }

    pub fn distinct_assertions<'e>(
        &'e self,
        card: &str,
    ) -> impl Iterator<Item = TestFact<'e, FieldAssertion>> + use<'e> {
        self.distinct.get(card).into_iter().flatten().filter_map(|&index| self.at(index))
    }

    fn at(&self, AssertionIndex { file, index }: AssertionIndex) -> Option<TestFact<'_, FieldAssertion>> {
        let (source, test_facts) = (&self.files[file].source, self.files[file].test_facts.as_ref()?);
        Some(TestFact { file: source, fact: &test_facts.assertions[index], test_facts })
    }

    pub fn counts(&self) -> impl Iterator<Item = TestFact<'_, Literal>> {
        let files = self.files.iter().filter_map(|file| Some((&file.source, file.test_facts.as_ref()?)));
        files.flat_map(|(file, test_facts)| {
            test_facts.counts.iter().map(move |fact| TestFact { file, fact, test_facts })
        })
    }

    pub fn required_ids(&self) -> impl Iterator<Item = &Arc<IdList>> {
        self.files.iter().filter_map(|file| file.required_ids.as_ref())
    }

    pub fn id_sets(&self) -> impl Iterator<Item = &Arc<IdList>> {
        self.files.iter().flat_map(|file| &file.id_sets)
    }

    pub fn exhaustive_switches(&self) -> impl Iterator<Item = (&Arc<SourceFile>, &ExhaustiveSwitch)> {
        self.files.iter().flat_map(|file| file.exhaustive_switches.iter().map(|switch| (&file.source, switch)))
    }

    pub fn other_sets(&self) -> impl Iterator<Item = &IdList> {
        self.files.iter().flat_map(|file| &file.other_sets)
    }

    /// The cards of which the tests now assert something else than in `old`. An assertion that has only moved does not
    /// count.
    pub fn cards_with_other_assertions<'e>(&'e self, old: &'e Self) -> BTreeSet<&'e str> {
        let summary = |in_test: TestFact<'e, FieldAssertion>| {
            (&in_test.file.path, &in_test.fact.path, &in_test.fact.expected.value, in_test.fact.is_resolved)
        };
        let differs = |card: &&str| !self.assertions(card).map(summary).eq(old.assertions(card).map(summary));
        let only_in = |one: &'e Self, other: &'e Self| {
            one.files.iter().filter(move |file| !other.files.iter().any(|known| Arc::ptr_eq(file, known)))
        };
        let changed = only_in(self, old).chain(only_in(old, self)).filter_map(|file| file.test_facts.as_ref());
        let cards: BTreeSet<&str> =
            changed.flat_map(|test_facts| &test_facts.assertions).map(|assertion| assertion.card.as_str()).collect();
        cards.into_iter().filter(differs).collect()
    }

    /// The edits after which the tests that expect one of the values in `over` expect `value`, if all can be made.
    pub fn update_assertions(
        &self,
        card: &str,
        path: &FieldPath,
        value: &JavaValue,
        over: &[JavaValue],
        sources: &SourceIndex,
    ) -> Option<Vec<(&Arc<SourceFile>, Edit)>> {
        let is_alike = |assertion: &FieldAssertion| assertion.card == card && assertion.path == *path;
        let mut edits = Vec::new();
        for in_test in self.assertions(card).filter(|it| is_alike(it.fact) && over.contains(&it.fact.expected.value)) {
            // No card could pass a test that counts one effect and then reads the second.
            if in_test.statement_reading_past(value).is_some() && (path.effect, path.key.as_str()) == (None, "effects")
            {
                return None;
            }
            edits.push(in_test.rewrite(&in_test.fact.expected, value, sources, |it| it.is_some_and(is_alike))?);
        }
        Some(edits)
    }

    /// The edits after which every test expects this many cards, if all can be made.
    pub fn update_counts(&self, count: i64, sources: &SourceIndex) -> Option<Vec<(&Arc<SourceFile>, Edit)>> {
        let value = JavaValue::Integer(count);
        self.counts()
            .filter(|in_test| in_test.fact.value != value)
            .map(|in_test| in_test.rewrite(in_test.fact, &value, sources, |assertion| assertion.is_none()))
            .collect()
    }
}

impl TestFact<'_, FieldAssertion> {
    /// The test's statement that reads an effect which this card and version lack, if they have `count` effects.
    pub fn statement_reading_past(&self, count: &JavaValue) -> Option<Span> {
        let JavaValue::Integer(count) = *count else { return None };
        let mut reads = self.test_facts.effect_reads.get(&self.fact.card)?.iter();
        let found = reads.find(|read| read.in_upgrade == self.fact.path.in_upgrade && read.index as i64 >= count);
        found.map(|read| read.statement)
    }
}

impl<'e, T> TestFact<'e, T> {
    /// The edit that changes the value which a test expects. If other code shares the constant (`int COST = 2`),
    /// only this use of `COST` is replaced.
    ///
    /// `is_alike` says which assertions should get the new value too. It is given `None` for a count of cards.
    fn rewrite(
        &self,
        literal: &Literal,
        value: &JavaValue,
        sources: &SourceIndex,
        is_alike: impl Fn(Option<&FieldAssertion>) -> bool,
    ) -> Option<(&'e Arc<SourceFile>, Edit)> {
        let assertions = &self.test_facts.assertions;
        let is_own = |span: &&Span| {
            let mut users = self.test_facts.users.get(span).into_iter().flatten();
            !self.test_facts.shared.contains(span)
                && users.all(|user| is_alike(user.map(|index| &assertions[index])))
                && !(self.test_facts.shared_with_other_classes.contains(span) && sources.names_class_of(self.file))
        };
        let edit = |&span: &Span| Some(Edit::replace(span, value.in_place_of(&self.file.text[span.range()])?));
        Some((self.file, literal.trail.iter().filter(is_own).find_map(edit)?))
    }
}

impl PartialEq for Expectations {
    fn eq(&self, other: &Self) -> bool {
        self.files == other.files
    }
}
