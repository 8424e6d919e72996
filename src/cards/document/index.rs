//! Sets of pieces that are updated with each edit, so that no query has to visit every card.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::findings::Tally;
use super::gap_buffer::PieceId;
use super::summary::Summary;
use crate::cards::diagnostics::{Distinct, Severity};
use crate::cards::facts::Facts;
use crate::cards::rules::needs_project_check;
use crate::cards::syntax::Role;

#[derive(Default)]
pub struct Index {
    pub ids: ValueIndex,
    /// One for each [`Distinct`] field.
    pub distinct: [ValueIndex; Distinct::ALL.len()],
    /// The ids that a project rule must look at, such as one that two cards have.
    pub watched: HashSet<Arc<str>>,
    /// For each severity, the pieces that have a finding of it.
    pub flagged: [HashSet<PieceId>; Severity::ALL.len()],
    pub without_upgrade: HashSet<PieceId>,
    /// The pieces with a finding whose related information is in another file.
    pub pointing_elsewhere: HashSet<PieceId>,
    pub tally: Tally,
    pub cards: usize,
    /// How many pieces have a syntax error.
    pub broken: usize,
    /// How many pieces may hide an id.
    pub nameless: usize,
    /// The ids that other files name. `unmatched` are those of them that no card has.
    named: HashSet<Arc<str>>,
    pub unmatched: HashSet<Arc<str>>,
}

/// Which cards have each value of a field.
#[derive(Default)]
pub struct ValueIndex {
    holders: HashMap<Arc<str>, HashSet<PieceId>>,
    /// The values that several cards have.
    pub repeated: HashSet<Arc<str>>,
}

impl ValueIndex {
    pub fn cards_with(&self, value: &str) -> impl Iterator<Item = PieceId> {
        self.holders.get(value).into_iter().flatten().copied()
    }

    fn change(&mut self, value: &Arc<str>, change: impl FnOnce(&mut HashSet<PieceId>) -> bool) {
        let holders = self.holders.entry(Arc::clone(value)).or_default();
        change(holders);
        match holders.len() {
            0 => drop(self.holders.remove(value)),
            1 => drop(self.repeated.remove(value)),
            _ => drop(self.repeated.insert(Arc::clone(value))),
        }
    }
}

impl Index {
    pub fn set_named(&mut self, facts: &Facts) {
        self.named = facts.every_list().flat_map(|list| &list.ids).map(|(id, _)| Arc::from(id.as_str())).collect();
        self.unmatched = self.named.iter().filter(|id| !self.ids.holders.contains_key(*id)).cloned().collect();
    }

    pub fn insert(&mut self, piece: PieceId, summary: &Summary) {
        for severity in summary.tally.severities() {
            self.flagged[severity as usize].insert(piece);
        }
        if summary.lacks_upgrade {
            self.without_upgrade.insert(piece);
        }
        if summary.points_elsewhere {
            self.pointing_elsewhere.insert(piece);
        }
        self.change_values(summary, |holders| holders.insert(piece));
        self.tally += summary.tally;
        self.cards += usize::from(summary.role == Role::Card);
        self.broken += usize::from(summary.is_broken);
        self.nameless += usize::from(summary.may_hide_id);
    }

    pub fn remove(&mut self, piece: PieceId, summary: &Summary) {
        for severity in summary.tally.severities() {
            self.flagged[severity as usize].remove(&piece);
        }
        self.without_upgrade.remove(&piece);
        self.pointing_elsewhere.remove(&piece);
        self.change_values(summary, |holders| holders.remove(&piece));
        self.tally -= summary.tally;
        self.cards -= usize::from(summary.role == Role::Card);
        self.broken -= usize::from(summary.is_broken);
        self.nameless -= usize::from(summary.may_hide_id);
    }

    fn change_values(&mut self, summary: &Summary, change: impl Fn(&mut HashSet<PieceId>) -> bool) {
        for (index, field) in self.distinct.iter_mut().zip(&summary.distinct) {
            field.iter().for_each(|(value, _)| index.change(value, &change));
        }
        let Some((id, _)) = &summary.id else { return };
        self.ids.change(id, change);
        let count = self.ids.holders.get(id).map_or(0, HashSet::len);
        if count == 0 {
            self.unmatched.extend(self.named.get(id).cloned());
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
