//! What a rule over all the cards and the checkout is given, and how it reports.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Checker, Finding, Fixes, Rule};
use crate::files::SourceFile;
use crate::project::Facts;
use crate::syntax::{Encoding, Span};

/// What a project rule can ask of the cards file. Those rules run after each keystroke, so every answer must come from
/// an index. Only [`Self::ids`] visits every card.
pub trait Cards {
    /// Where each card with this id has it, in order.
    fn id_spans(&self, id: &str) -> Vec<Span>;
    fn ids(&self) -> Vec<&str>;
    /// The ids that some rule [watches](ProjectRule::watches).
    fn watched_ids(&self) -> &HashSet<Arc<str>>;
    /// The cards that share a name, or a picture: one group for each, in the order of the file.
    fn repeats(&self, field: Distinct) -> Vec<Vec<Holder<'_>>>;
    /// How many cards have this name, or this picture.
    fn count_with(&self, field: Distinct, value: &str) -> usize;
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
    fn char_at(&self, offset: usize) -> (Option<char>, Span);
    /// Why the text is not read at all.
    fn refusal(&self) -> Option<&str>;
}

/// A field besides the id that should differ from card to card.
#[derive(Clone, Copy)]
pub enum Distinct {
    Name,
    Picture,
}

/// A card that shares such a field.
pub struct Holder<'c> {
    pub id: &'c str,
    pub repeats_an_id: bool,
    /// As [`Distinct::key`] gives it.
    pub value: &'c str,
    pub span: Span,
}

pub struct ProjectRule {
    pub check: fn(&mut ProjectChecker<'_>),
    /// Whether it wants to look at an id that this many cards have.
    pub watches: fn(&str, usize) -> bool,
}

pub struct ProjectChecker<'a> {
    pub rules: &'a [&'a Rule],
    pub facts: &'a Facts,
    pub cards: &'a dyn Cards,
    pub fixes: Fixes,
    /// In the cards file.
    pub findings: Vec<Finding>,
    /// One entry for each other file that was checked.
    pub in_other_files: Vec<(Arc<SourceFile>, Vec<Finding>)>,
}

impl Distinct {
    pub const ALL: [Self; 2] = [Self::Name, Self::Picture];

    /// Two values count as the same if they have the same key.
    pub fn key(self, value: &str) -> Arc<str> {
        match self {
            Self::Name => value.trim().to_lowercase().into(),
            Self::Picture => value.into(),
        }
    }
}

impl ProjectRule {
    pub const fn new(check: fn(&mut ProjectChecker<'_>)) -> Self {
        Self { check, watches: |_, _| false }
    }
}

impl ProjectChecker<'_> {
    /// Reports in the cards file, about `card`.
    pub fn in_cards(&mut self, card: Option<&str>, report: impl FnOnce(&mut Checker<'_>)) {
        let mut checker = Checker::new("", self.facts, self.fixes);
        report(&mut checker);
        self.findings.extend(checker.finish(card));
    }

    /// Reports in another file, about `card`.
    pub fn in_file(&mut self, file: &Arc<SourceFile>, card: Option<&str>, report: impl FnOnce(&mut Checker<'_>)) {
        /// A fix there may look at every card, or read the whole file again.
        const MAX_FIXED: usize = 100;
        let known = self.in_other_files.iter().rposition(|(known, _)| known.path == file.path);
        let (_, findings) = match known {
            Some(index) => &mut self.in_other_files[index],
            None => self.in_other_files.push_mut((Arc::clone(file), Vec::new())),
        };
        let mut checker =
            Checker::new(&file.text, self.facts, if findings.len() < MAX_FIXED { self.fixes } else { Fixes::Skip });
        report(&mut checker);
        findings.extend(checker.finish(card));
    }
}
