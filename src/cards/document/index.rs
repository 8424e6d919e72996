//! Sets of pieces that are updated with each edit, so that no query has to visit every card.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::findings::Counts;
use super::gap_buffer::PieceId;
use super::summary::PieceSummary;
use crate::cards::diagnostics::{Severity, UniqueField};
use crate::cards::facts::Facts;
use crate::cards::rules::needs_project_check;
use crate::cards::syntax::PieceRole;

#[derive(Default)]
pub struct PieceIndex {
    pub ids: ValueIndex,
    /// One for each [`UniqueField`] field.
    pub distinct: [ValueIndex; UniqueField::ALL.len()],
    /// The ids that a project rule must look at, such as one that two cards have.
    pub watched: HashSet<Arc<str>>,
    /// For each severity, the pieces that have a finding of it.
    pub flagged: [HashSet<PieceId>; Severity::ALL.len()],
    pub without_upgrade: HashSet<PieceId>,
    /// The pieces with a finding whose related information is in another file.
    pub with_related_files: HashSet<PieceId>,
    pub counts: Counts,
    pub cards: usize,
    /// How many pieces have a syntax error.
    pub broken: usize,
    /// How many pieces may hide an id.
    pub hidden_ids: usize,
    /// The ids that other files name. `unmatched` are those of them that no card has.
    referenced: HashSet<Arc<str>>,
    pub unmatched: HashSet<Arc<str>>,
}

/// Which cards have each value of a field.
#[derive(Default)]
pub struct ValueIndex {
    pieces: HashMap<Arc<str>, HashSet<PieceId>>,
    /// The values that several cards have.
    pub repeated: HashSet<Arc<str>>,
}

impl ValueIndex {
    pub fn cards_with(&self, value: &str) -> impl Iterator<Item = PieceId> {
        self.pieces.get(value).into_iter().flatten().copied()
    }

    fn change(&mut self, value: &Arc<str>, change: impl FnOnce(&mut HashSet<PieceId>) -> bool) {
        let holders = self.pieces.entry(Arc::clone(value)).or_default();
        change(holders);
        match holders.len() {
            0 => drop(self.pieces.remove(value)),
            1 => drop(self.repeated.remove(value)),
            _ => drop(self.repeated.insert(Arc::clone(value))),
        }
    }
}

impl PieceIndex {
    pub fn set_referenced_ids(&mut self, facts: &Facts) {
        self.referenced = facts.every_list().flat_map(|list| &list.ids).map(|(id, _)| Arc::from(id.as_str())).collect();
        self.unmatched = self.referenced.iter().filter(|id| !self.ids.pieces.contains_key(*id)).cloned().collect();
    }

    pub fn insert(&mut self, piece: PieceId, summary: &PieceSummary) {
        for severity in summary.counts.severities() {
            self.flagged[severity as usize].insert(piece);
        }
        if summary.lacks_upgrade {
            self.without_upgrade.insert(piece);
        }
        if summary.has_related_file {
            self.with_related_files.insert(piece);
        }
        self.change_values(summary, |holders| holders.insert(piece));
        self.counts += summary.counts;
        self.cards += usize::from(summary.role == PieceRole::Card);
        self.broken += usize::from(summary.is_broken);
        self.hidden_ids += usize::from(summary.may_hide_id);
    }

    pub fn remove(&mut self, piece: PieceId, summary: &PieceSummary) {
        for severity in summary.counts.severities() {
            self.flagged[severity as usize].remove(&piece);
        }
        self.without_upgrade.remove(&piece);
        self.with_related_files.remove(&piece);
        self.change_values(summary, |holders| holders.remove(&piece));
        self.counts -= summary.counts;
        self.cards -= usize::from(summary.role == PieceRole::Card);
        self.broken -= usize::from(summary.is_broken);
        self.hidden_ids -= usize::from(summary.may_hide_id);
    }

    fn change_values(&mut self, summary: &PieceSummary, change: impl Fn(&mut HashSet<PieceId>) -> bool) {
        for (index, field) in self.distinct.iter_mut().zip(&summary.distinct) {
            field.iter().for_each(|(value, _)| index.change(value, &change));
        }
        let Some((id, _)) = &summary.id else { return };
        self.ids.change(id, change);
        let count = self.ids.pieces.get(id).map_or(0, HashSet::len);
        if count == 0 {
            self.unmatched.extend(self.referenced.get(id).cloned());
        } else {
            self.unmatched.remove(id);
        }
        if needs_project_check(id, count) {
            self.watched.insert(Arc::clone(id));
        } else {
            self.watched.remove(id);
        }
    }
}
