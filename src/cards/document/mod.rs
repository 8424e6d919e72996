//! An open cards file: its text, a summary of each card, and the indexes that make an edit cheap.

mod findings;
mod gap_buffer;
mod gather;
mod index;
#[cfg(any(test, fuzzing))]
mod invariants;
mod summary;
mod unrelated;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;
use ropey::Rope;

use crate::cards::diagnostics::CardContext;
use crate::cards::facts::Facts;
use crate::cards::model::Card;
use crate::cards::syntax::{Encoding, MAX_FILE_BYTES, PieceReader, PieceRole, Span, line_end_of};
use findings::ProjectFindings;
pub use findings::{Counts, FileFindings, Findings, LocatedFinding, merge_file_findings};
use gap_buffer::GapBuffer;
pub use gap_buffer::PieceId;
use index::PieceIndex;
use summary::PieceSummary;

/// More entries than a file within the size limit has room for, if they are valid cards.
const MAX_CARDS: usize = 1_000_000;
/// How much text is first copied out of the rope after an edit: enough for a few cards.
const FIRST_WINDOW_BYTES: usize = 2 << 10;
const USUAL_MAX_WINDOW_BYTES: usize = 128 << 10;

pub struct Document {
    text: Rope,
    facts: Arc<Facts>,
    encoding: Encoding,
    pieces: GapBuffer,
    index: PieceIndex,
    /// Why the text is not parsed at all: the limit that it exceeds.
    exceeded_limit: Option<String>,
    /// The findings of the project rules, first without fixes and then with them. Any change empties both.
    project_findings: [OnceCell<ProjectFindings>; 2],
}

impl Document {
    pub fn new(text: &str, facts: Arc<Facts>) -> Self {
        let mut document = Self {
            text: Rope::from_str(text),
            facts,
            encoding: Encoding::Utf8,
            pieces: GapBuffer::default(),
            index: PieceIndex::default(),
            exceeded_limit: None,
            project_findings: Default::default(),
        };
        document.rebuild();
        document
    }

    pub fn text(&self) -> &Rope {
        &self.text
    }

    pub fn facts(&self) -> &Arc<Facts> {
        &self.facts
    }

    /// The indentation of the line that holds `offset`.
    pub fn indent_at(&self, offset: usize) -> String {
        let line = self.text.line_to_byte(self.text.byte_to_line(offset));
        self.text.byte_slice(line..offset).chars().take_while(|c| matches!(c, ' ' | '\t')).collect()
    }

    pub fn line_end(&self) -> &'static str {
        line_end_of(&window(&self.text, 0, FIRST_WINDOW_BYTES))
    }

    /// Records how the file is saved, which its text does not show.
    pub fn set_encoding(&mut self, encoding: Encoding) {
        self.project_findings = Default::default();
        self.encoding = encoding;
    }

    /// Replaces the facts, and checks again only the cards that the difference affects.
    pub fn set_facts(&mut self, facts: Arc<Facts>) {
        let old = std::mem::replace(&mut self.facts, Arc::clone(&facts));
        let Some(affected) = facts.cards_affected(&old) else { return self.rebuild() };
        self.project_findings = Default::default();
        if !facts.names_the_same_ids(&old) {
            self.index.set_referenced_ids(&facts);
        }
        // A finding that points into a test holds a place in that test's text, which may have moved.
        let mut pieces = self.index.with_related_files.clone();
        pieces.extend(affected.iter().flat_map(|id| self.index.ids.cards_with(id)));
        for piece in pieces {
            if let Some(summary) = self.visit(piece, |context| Some(PieceSummary::of(context, false))) {
                self.index.remove(piece, &self.pieces[piece]);
                self.index.insert(piece, &summary);
                self.pieces[piece] = summary;
            }
        }
    }

    /// Replaces a span, which is first clamped to the text, and reads again what that may change.
    pub fn edit(&mut self, span: Span, new: &str) {
        self.project_findings = Default::default();
        let old_len = self.text.len_bytes();
        let [start, end] =
            [span.start, span.end.max(span.start)].map(|offset| self.text.byte_to_char(offset.min(old_len)));
        let span = Span::new(self.text.char_to_byte(start), self.text.char_to_byte(end));
        self.text.remove(start..end);
        self.text.insert(start, new);
        if self.exceeded_limit.is_some() || self.text.len_bytes() > MAX_FILE_BYTES {
            return self.rebuild();
        }
        self.pieces.seek(span.start);
        self.remove_next();
        self.remove_until(old_len - span.end);
        self.read_gap();
    }

    /// Reads the whole text afresh.
    pub fn rebuild(&mut self) {
        self.clear(None);
        if self.text.len_bytes() > MAX_FILE_BYTES {
            self.clear(Some(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        } else {
            self.read_gap();
        }
    }

    /// The piece that holds the byte at `offset`, or the last one.
    pub fn piece_at(&self, offset: usize) -> Option<PieceId> {
        self.pieces.starting_at(offset).next()
    }

    /// The piece that ends where this one starts.
    pub fn piece_before(&self, piece: PieceId) -> Option<PieceId> {
        self.piece_at(self.start_of(piece).checked_sub(1)?)
    }

    /// Where a piece ends, and whether a card starts there.
    pub fn end_of(&self, piece: PieceId) -> (usize, bool) {
        let end = self.start_of(piece) + self.pieces.len_of(piece);
        (end, self.piece_at(end).is_some_and(|next| next != piece && self.role_of(next) == PieceRole::Card))
    }

    /// The pieces that share a byte or an end with `span`, in order.
    pub fn pieces_in(&self, span: Span) -> impl Iterator<Item = PieceId> {
        let from_start = self.pieces.starting_at(span.start.saturating_sub(1));
        from_start.take_while(move |&piece| self.pieces.start(piece) <= span.end)
    }

    pub fn pieces(&self) -> impl Iterator<Item = PieceId> {
        self.pieces.starting_at(0)
    }

    pub fn cards(&self) -> impl Iterator<Item = PieceId> {
        self.pieces().filter(|&piece| self.role_of(piece) == PieceRole::Card)
    }

    pub fn start_of(&self, piece: PieceId) -> usize {
        self.pieces.start(piece)
    }

    pub fn role_of(&self, piece: PieceId) -> PieceRole {
        self.pieces[piece].role
    }

    pub fn id_of(&self, piece: PieceId) -> Option<&str> {
        self.pieces[piece].id.as_ref().map(|(id, _)| &**id)
    }

    /// The first card with this id.
    pub fn card(&self, id: &str) -> Option<PieceId> {
        self.index.ids.cards_with(id).min_by_key(|&piece| self.pieces.start(piece))
    }

    /// Every card with this id, in order.
    pub fn cards_with_id(&self, id: &str) -> Vec<PieceId> {
        self.in_order(self.index.ids.cards_with(id))
    }

    pub fn cards_without_upgrade(&self) -> Vec<PieceId> {
        self.in_order(self.index.without_upgrade.iter().copied())
    }

    pub fn count_without_upgrade(&self) -> usize {
        self.index.without_upgrade.len()
    }

    /// Whether the text has a syntax error or is beyond a limit.
    pub fn is_broken(&self) -> bool {
        self.exceeded_limit.is_some() || self.index.broken > 0
    }

    /// Parses a piece again, and passes its tree and its card to `look`. Trees are not kept, to save memory.
    pub fn visit<T>(&self, piece: PieceId, look: impl FnOnce(&CardContext) -> Option<T>) -> Option<T> {
        let start = self.pieces.start(piece);
        let text = window(&self.text, start, self.pieces[piece].needed_bytes);
        let piece = PieceReader::new(&text, start == 0, self.facts.vocabulary.key_owners()).next()?;
        look(&CardContext::new(&piece, &self.facts))
    }

    /// Like [`Self::visit`], for a piece that is a card.
    pub fn with_card<T>(&self, piece: PieceId, look: impl FnOnce(&Card) -> Option<T>) -> Option<T> {
        self.visit(piece, |context| look(context.card.as_ref()?))
    }

    /// A card's span in the file, without the comma and the comments after it.
    pub fn card_span(&self, piece: PieceId) -> Option<Span> {
        self.with_card(piece, |card| Some(card.base.node.span.shifted(self.start_of(piece))))
    }

    /// A card without the comma and the comments after it. `None` if it has a syntax error.
    pub fn card_text(&self, piece: PieceId) -> Option<String> {
        self.visit(piece, |context| Some(context.piece.text[..context.piece.valid_node()?.span.end].into()))
    }

    /// Reads the text from the edit on, piece by piece. It stops when a new piece ends just where an old one starts,
    /// because from there on the old pieces are still right.
    fn read_gap(&mut self) {
        let (text, facts) = (self.text.clone(), Arc::clone(&self.facts));
        let mut size = FIRST_WINDOW_BYTES;
        loop {
            let start = self.pieces.bytes_before();
            let window = window(&text, start, size);
            let window_end = start + window.len();
            for piece in PieceReader::new(&window, start == 0, facts.vocabulary.key_owners()) {
                if window_end < text.len_bytes() && self.pieces.bytes_before() + piece.lookahead > window_end {
                    break;
                }
                let summary = PieceSummary::of(&CardContext::new(&piece, &facts), size == FIRST_WINDOW_BYTES);
                let id = self.pieces.push(piece.text.len(), piece.lookahead, summary);
                self.index.insert(id, &self.pieces[id]);

                let rest = text.len_bytes() - self.pieces.bytes_before();
                self.remove_until(rest);
                if self.pieces.count() > MAX_CARDS {
                    return self.clear(Some(format!("it has more than the limit of {MAX_CARDS} cards")));
                }
                if self.pieces.bytes_after() == rest {
                    return;
                }
            }
            if size < USUAL_MAX_WINDOW_BYTES || self.pieces.bytes_before() == start {
                size *= 2;
            }
        }
    }

    /// Forgets the pieces after the gap until at most `bytes` of them are left.
    fn remove_until(&mut self, bytes: usize) {
        while self.pieces.bytes_after() > bytes {
            self.remove_next();
        }
    }

    fn remove_next(&mut self) {
        if let Some((id, summary)) = self.pieces.remove_next() {
            self.index.remove(id, &summary);
        }
    }

    fn clear(&mut self, refusal: Option<String>) {
        self.pieces = GapBuffer::default();
        self.index = PieceIndex::default();
        self.index.set_referenced_ids(&self.facts);
        self.project_findings = Default::default();
        self.exceeded_limit = refusal;
    }

    fn in_order(&self, pieces: impl Iterator<Item = PieceId>) -> Vec<PieceId> {
        pieces.sorted_by_cached_key(|&piece| self.pieces.start(piece)).collect()
    }
}

/// At least `size` bytes from `start`, as far as the text goes.
fn window(text: &Rope, start: usize, size: usize) -> Cow<'_, str> {
    let end_char = text.byte_to_char((start + size).min(text.len_bytes())) + 1;
    text.byte_slice(start..text.char_to_byte(end_char.min(text.len_chars()))).into()
}

#[cfg(test)]
mod tests;
