//! What a rule over all the cards and the checkout is given, and how it reports.

use std::collections::HashSet;
use std::sync::Arc;

use super::checker::{Checker, Fixes};
use super::finding::Finding;
use super::rule::Rule;
use crate::cards::facts::Facts;
use crate::cards::syntax::{Encoding, SourceFile, Span};

/// What a project rule can ask about the cards file. These rules run after each keystroke, so every answer comes from
/// an index. Only [`Self::ids`] visits every card.
pub trait CardIndex {
    /// The span of the id in each card that has it, in order.
    fn id_spans(&self, id: &str) -> Vec<Span>;
    fn ids(&self) -> Vec<&str>;
    /// The ids that several cards have, or that end in `_upgraded`.
    fn watched_ids(&self) -> &HashSet<Arc<str>>;
    /// The cards that share a name, or a picture: one group for each, in the order of the file.
    fn repeats(&self, field: UniqueField) -> Vec<Vec<DuplicateValue<'_>>>;
    /// How many cards have this name, or this picture.
    fn count_with(&self, field: UniqueField, value: &str) -> usize;
    /// The ids that other files name and no card has. `None` while some card's id cannot be read.
    fn unknown_ids(&self) -> Option<&HashSet<Arc<str>>>;
    /// `None` while the text is broken.
    fn count(&self) -> Option<usize>;
    /// The root's `cards` key.
    fn list_key(&self) -> Span;
    /// The findings that the cards with this id have on their own.
    fn findings_on(&self, id: &str) -> Vec<Arc<Finding>>;
    fn encoding(&self) -> Encoding;
    /// The character at an offset, and its place.
    ///
    fn char_at(&self, offset: usize) -> (Option<char>, Span);
    /// Why the text is not read at all.
    fn exceeded_limit(&self) -> Option<&str>;
}

/// A field besides the id that should differ from card to card.
#[derive(Clone, Copy)]
pub enum UniqueField {
    Name,
    Picture,
}

/// A card that shares such a field.
pub struct DuplicateValue<'c> {
    pub id: &'c str,
    pub repeats_an_id: bool,
    /// As [`UniqueField::key`] gives it.
    pub value: &'c str,
    pub span: Span,
}

pub type FindingsInFile = (Arc<SourceFile>, Vec<Finding>);

pub struct ProjectChecker<'a> {
    pub rules: &'a [&'a Rule],
    pub facts: &'a Facts,
    pub cards: &'a dyn CardIndex,
    fixes: Fixes,
    in_cards: Checker<'a>,
    in_other_files: Vec<(&'a Arc<SourceFile>, Checker<'a>)>,
}

impl UniqueField {
    pub const ALL: [Self; 2] = [Self::Name, Self::Picture];

    /// Two values count as the same if they have the same key.
    pub fn key(self, value: &str) -> Arc<str> {
        match self {
            Self::Name => value.trim().to_lowercase().into(),
            Self::Picture => value.into(),
        }
    }
}

impl<'a> ProjectChecker<'a> {
    pub fn new(rules: &'a [&'a Rule], facts: &'a Facts, cards: &'a dyn CardIndex, fixes: Fixes) -> Self {
        let in_cards = Checker::new("", facts, fixes.limit(usize::MAX));
        Self { rules, facts, cards, fixes, in_cards, in_other_files: Vec::new() }
    }

    /// The checker for findings in the cards file that are about `card`.
    pub fn in_cards(&mut self, card: Option<&str>) -> &mut Checker<'a> {
        self.in_cards.card = card.map(Arc::from);
        &mut self.in_cards
    }

    /// The checker for findings in another file that are about `card`.
    pub fn in_file(&mut self, file: &'a Arc<SourceFile>, card: Option<&str>) -> &mut Checker<'a> {
        /// A fix in another file is slow: it may visit every card, or parse the whole file again.
        const MAX_FIXED: usize = 100;
        let (_, checker) = match self.in_other_files.iter().rposition(|(known, _)| known.path == file.path) {
            Some(index) => &mut self.in_other_files[index],
            None => {
                self.in_other_files.push_mut((file, Checker::new(&file.text, self.facts, self.fixes.limit(MAX_FIXED))))
            }
        };
        checker.card = card.map(Arc::from);
        checker
    }

    /// What has been reported so far, in any file.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.in_other_files.iter().flat_map(|(_, checker)| &checker.findings).chain(&self.in_cards.findings)
    }

    pub fn finish(mut self) -> (Vec<Finding>, Vec<FindingsInFile>) {
        let others = self.in_other_files.iter_mut().map(|(file, checker)| (Arc::clone(file), checker.finish()));
        (self.in_cards.finish(), others.collect())
    }
}
