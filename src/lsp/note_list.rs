//! A list of notes for the author, and the tracking of which are still open.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Serialize;
use tower_lsp::lsp_types::Location;

use super::convert::uri::DocumentKey;
use super::view::CardsView;
use crate::cards::diagnostics::{Fixes, Severity};
use crate::cards::syntax::excerpt;

#[derive(Clone, Serialize)]
pub struct NoteList {
    pub title: String,
    pub notes: Vec<Note>,
    /// Its notes are resolved by a passing run of the tests, and not by edits to the cards.
    #[serde(skip)]
    pub is_about_tests: bool,
}

#[derive(Clone, Serialize)]
pub struct Note {
    pub kind: NoteKind,
    /// One or more sentences, with code between backticks.
    pub text: String,
    pub place: Option<Location>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum NoteKind {
    /// The author must do or check something.
    Open,
    Done,
}

/// The list that the editor is showing.
pub struct ShownList {
    pub cards: DocumentKey,
    pub list: NoteList,
    /// The cards that had a problem when it was shown.
    watched: HashSet<Arc<str>>,
}

impl ShownList {
    pub fn new(view: CardsView, list: NoteList) -> Self {
        Self { cards: DocumentKey::of(view.file.uri), list, watched: cards_with_problems(view) }
    }

    /// Removes the resolved notes, and returns whether there were any. A note is resolved when the tests pass, if it is
    /// about them, or else when the cards that it names have no problems left.
    pub fn remove_resolved(&mut self, view: CardsView) -> bool {
        let (notes, is_open) = (&mut self.list.notes, |note: &Note| note.kind == NoteKind::Open);
        let count = notes.len();
        if self.list.is_about_tests {
            let tests_pass = view.tests.results().is_some_and(|results| results.report.failed == 0);
            notes.retain(|note| !(is_open(note) && tests_pass));
        } else if !self.watched.is_empty() && notes.iter().any(is_open) && !view.document.is_broken() {
            let left = cards_with_problems(view);
            let names = |note: &Note, ids: &HashSet<Arc<str>>| ids.iter().any(|id| note.text.contains(&excerpt(id)));
            notes.retain(|note| !is_open(note) || !names(note, &self.watched) || names(note, &left));
        }
        notes.len() < count
    }
}

fn cards_with_problems(view: CardsView) -> HashSet<Arc<str>> {
    let findings = view.document.findings(Fixes::Skip).shown;
    let problems = findings.iter().filter(|located| located.finding.severity <= Severity::Warning);
    problems.filter_map(|located| located.finding.card.clone()).filter(|id| view.document.card(id).is_some()).collect()
}
