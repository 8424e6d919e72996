//! Shows the document's cards to its history, and says which of them have changed.

use std::sync::Arc;

use ropey::RopeSlice;

use super::{Document, PieceId};
use crate::changes::{Baseline, CardText, History, Past, SinceThen, Trail, Watcher, field_diffs, meaning};
use crate::syntax::{Role, Span, edit_between};

impl Document {
    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn history_mut(&mut self) -> &mut History {
        &mut self.history
    }

    pub fn is_in_baseline(&self, id: &str) -> bool {
        self.history.baseline().has(id, &self.facts.vocabulary)
    }

    /// Whether the card is new, or means something else than in the baseline. Layout and comments do not count.
    pub fn is_changed(&self, piece: PieceId) -> bool {
        let vocabulary = &self.facts.vocabulary;
        let Some(old) = self.id_of(piece).and_then(|id| self.history.baseline().source(id, vocabulary)) else {
            return self.role_of(piece) == Role::Card;
        };
        if self.starts_with(piece, old) {
            return false;
        }
        let new = self.visit(piece, |context| Some(context.piece.node.as_ref()?.to_json())).unwrap_or_default();
        !field_diffs(&meaning(&String::from(old)), &new, vocabulary).is_empty()
    }

    /// The card's trail, if it has one that has seen the card as it is now.
    pub fn trail_of(&self, piece: PieceId) -> Option<&Trail> {
        let trail = self.history.trail(self.id_of(piece)?)?;
        self.starts_with(piece, trail.latest.text.as_str().into()).then_some(trail)
    }

    /// Goes on from what was known before the file was opened.
    pub fn resume(&mut self, past: Past, watcher: Watcher) {
        self.history = past.history;
        self.history.set_baseline(past.baseline, &self.facts.vocabulary);
        match past.since_then {
            SinceThen::Nothing => {}
            SinceThen::Merged => self.history.trails_mut().for_each(|trail| trail.unshelve(&self.facts)),
            SinceThen::HadText(text) => {
                self.history.trails_mut().for_each(|trail| trail.shelve(&self.facts));
                let mut earlier = Self::new(&text, Arc::clone(&self.facts));
                earlier.history = std::mem::take(&mut self.history);
                earlier.note_all_changes(watcher);
                self.history = earlier.history;
            }
        }
        self.note_all_changes(watcher);
        if past.is_of_another_commit {
            self.tidy_history();
        }
    }

    /// For a baseline that takes the place of another while the file is open.
    pub fn set_baseline(&mut self, baseline: Arc<Baseline>, watcher: Watcher) {
        self.history.set_baseline(baseline, &self.facts.vocabulary);
        self.tidy_history();
        self.note_all_changes(watcher);
    }

    /// Shows the history the cards in this part of the text. Call it once for all the edits of one step, such as an undo.
    pub fn note_changes(&mut self, span: Span, watcher: Watcher) {
        let mut history = std::mem::take(&mut self.history);
        let is_present = |id: &str| self.index.holders(id).next().is_some();
        let awaited = history.awaited_ids(is_present);
        let is_news = |&piece: &PieceId| {
            // While two cards share an id, we cannot tell whose trail it is.
            let Some(id) = self.id_of(piece).filter(|id| self.index.holders(id).nth(1).is_none()) else { return false };
            let known = match history.trail(id) {
                Some(trail) => Some(trail.latest.text.as_str().into()),
                None if awaited.contains_key(id) => None,
                None => history.baseline().source(id, &self.facts.vocabulary),
            };
            !known.is_some_and(|text| self.starts_with(piece, text))
        };
        let cards = self.pieces_in(span).filter(is_news).filter_map(|piece| self.card_text(piece)).collect();
        history.see(cards, is_present, watcher, &self.facts);
        self.history = history;
    }

    pub fn note_all_changes(&mut self, watcher: Watcher) {
        self.note_changes(Span::new(0, self.text.len_bytes()), watcher);
    }

    /// Edits only the part that differs, and gives that part's place in the new text.
    pub fn change_to(&mut self, text: &str) -> Span {
        let edit = edit_between(&self.text.to_string(), text);
        self.edit(edit.span, &edit.new.text);
        Span::new(0, edit.new.text.len()).shifted(edit.span.start)
    }

    /// `None` if it has a syntax error or no id.
    pub fn card_text(&self, piece: PieceId) -> Option<CardText> {
        self.visit(piece, |context| {
            let text = &context.piece.text[..context.piece.sound_node()?.span.end];
            Some(CardText { id: context.id()?.into(), text: text.into() })
        })
    }

    fn tidy_history(&mut self) {
        self.history.tidy(|id| self.index.holders(id).next().is_some());
    }

    fn starts_with(&self, piece: PieceId, text: RopeSlice<'_>) -> bool {
        let start = self.start_of(piece);
        self.text.get_byte_slice(start..start + text.len_bytes()) == Some(text)
    }
}
