//! The pieces of a file in order, kept as a gap buffer.
//!
//! Pieces before the gap know their distance from the start of the text, and those after it their
//! distance from the end. An edit at the gap therefore moves no other piece.

use std::ops::{Index, IndexMut};

use slab::Slab;

use super::summary::PieceSummary;

/// Identifies a piece until an edit parses it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PieceId(usize);

#[derive(Default)]
pub struct GapBuffer {
    values: Slab<PieceSummary>,
    /// Indexed by piece. It is separate from the values, so that moving the gap touches little memory.
    extents: Vec<PiecePosition>,
    before: Vec<PieceId>,
    /// The piece next to the gap is last.
    after: Vec<PieceId>,
    bytes_before: usize,
    bytes_after: usize,
}

#[derive(Clone, Copy)]
struct PiecePosition {
    len: usize,
    lookahead: usize,
    anchor: Anchor,
}

#[derive(Clone, Copy)]
enum Anchor {
    /// `furthest` is the offset up to which this piece or an earlier one has looked.
    Start { offset: usize, furthest: usize },
    /// `distance` counts from the piece's start to the end of the text.
    End { distance: usize },
}

impl GapBuffer {
    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn bytes_before(&self) -> usize {
        self.bytes_before
    }

    pub fn bytes_after(&self) -> usize {
        self.bytes_after
    }

    pub fn start(&self, piece: PieceId) -> usize {
        match self.extents[piece.0].anchor {
            Anchor::Start { offset, .. } => offset,
            Anchor::End { distance } => self.bytes_before + self.bytes_after - distance,
        }
    }

    pub fn len_of(&self, piece: PieceId) -> usize {
        self.extents[piece.0].len
    }

    pub fn lookahead(&self, piece: PieceId) -> usize {
        self.extents[piece.0].lookahead
    }

    /// The pieces from the one that holds `offset` to the last.
    pub fn starting_at(&self, offset: usize) -> impl Iterator<Item = PieceId> {
        let starts_by_then = self.before.partition_point(|&piece| self.start(piece) <= offset)
            + (self.after.len() - self.after.partition_point(|&piece| self.start(piece) > offset));
        (starts_by_then.saturating_sub(1)..self.count()).map(|position| match self.before.get(position) {
            Some(&piece) => piece,
            None => self.after[self.count() - 1 - position],
        })
    }

    /// Moves the gap to just before the first piece that has looked at the byte at `offset`.
    pub fn seek(&mut self, offset: usize) {
        while self.furthest() > offset
            && let Some(piece) = self.before.pop()
        {
            let extent = &mut self.extents[piece.0];
            self.bytes_before -= extent.len;
            self.bytes_after += extent.len;
            extent.anchor = Anchor::End { distance: self.bytes_after };
            self.after.push(piece);
        }
        while let Some(&piece) = self.after.last().filter(|&&piece| self.bytes_before + self.lookahead(piece) <= offset)
        {
            self.after.pop();
            self.bytes_after -= self.extents[piece.0].len;
            self.place_before_gap(piece);
        }
    }

    /// Adds a piece just before the gap.
    pub fn push(&mut self, len: usize, lookahead: usize, value: PieceSummary) -> PieceId {
        let piece = PieceId(self.values.insert(value));
        let extent = PiecePosition { len, lookahead, anchor: Anchor::End { distance: 0 } };
        match self.extents.get_mut(piece.0) {
            Some(reused) => *reused = extent,
            None => self.extents.push(extent),
        }
        self.place_before_gap(piece);
        piece
    }

    /// Takes out the piece just after the gap.
    pub fn remove_next(&mut self) -> Option<(PieceId, PieceSummary)> {
        let piece = self.after.pop()?;
        self.bytes_after -= self.extents[piece.0].len;
        Some((piece, self.values.remove(piece.0)))
    }

    fn place_before_gap(&mut self, piece: PieceId) {
        let (offset, furthest) = (self.bytes_before, self.furthest());
        let extent = &mut self.extents[piece.0];
        extent.anchor = Anchor::Start { offset, furthest: furthest.max(offset + extent.lookahead) };
        self.bytes_before += extent.len;
        self.before.push(piece);
    }

    fn furthest(&self) -> usize {
        match self.before.last().map(|piece| self.extents[piece.0].anchor) {
            Some(Anchor::Start { furthest, .. }) => furthest,
            _ => 0,
        }
    }
}

impl Index<PieceId> for GapBuffer {
    type Output = PieceSummary;

    fn index(&self, piece: PieceId) -> &PieceSummary {
        &self.values[piece.0]
    }
}

impl IndexMut<PieceId> for GapBuffer {
    fn index_mut(&mut self, piece: PieceId) -> &mut PieceSummary {
        &mut self.values[piece.0]
    }
}
