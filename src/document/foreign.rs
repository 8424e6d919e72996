//! Findings that these cards cause in other files.

use std::sync::Arc;

use super::{Document, Placed};
use crate::model::nearest;
use crate::project::{ConfigFile, SourceFile, Waiver};
use crate::rules::{self, Fixes, UNUSED_WAIVER};

#[derive(Debug)]
pub struct Foreign {
    pub file: Arc<SourceFile>,
    pub findings: Vec<Placed>,
}

impl Document {
    /// One entry for each file that was checked, even if it has no findings.
    pub fn foreign_findings(&self, fixes: Fixes) -> Vec<Foreign> {
        let facts = &self.facts;
        // A card whose id cannot be read may be the very one that another file names.
        let knows_all_ids = self.refusal.is_none() && self.index.nameless == 0;
        let is_unknown = |id: &str| self.index.unmatched.contains(id);
        let meant = |id: &str| nearest(id, self.pieces().filter_map(|piece| self.id_of(piece)));
        let mut foreign: Vec<Foreign> = Vec::new();
        for list in facts.id_lists() {
            let has_unknown = knows_all_ids && !self.index.unmatched.is_empty();
            let findings =
                if has_unknown { rules::check_list(facts, list, fixes, is_unknown, meant) } else { Vec::new() };
            foreign.push(Foreign {
                file: Arc::clone(&list.file),
                findings: findings.into_iter().map(Placed::from).collect(),
            });
        }

        if let Some(ConfigFile { file, .. }) = &facts.config {
            let is_used = |waiver: &Waiver| {
                let own = self.index.holders(&waiver.card).flat_map(|card| self.findings_in(card, Fixes::Skip));
                let mut findings = own.chain(foreign.iter().flat_map(|file| file.findings.iter().cloned()));
                let is_used = self.is_broken() || findings.any(|placed| rules::covers(waiver, &placed.finding));
                (is_used || self.card(&waiver.card).is_some()).then_some(is_used)
            };
            let findings = rules::check_config(facts, fixes, is_used).into_iter().map(Placed::from).collect();
            foreign.push(Foreign { file: Arc::clone(file), findings });
        }
        foreign
    }
}

/// Joins what several card files say about the same files. A waiver is unused only if all agree.
pub fn merge_foreign(reports: impl IntoIterator<Item = Foreign>) -> Vec<Foreign> {
    let mut merged: Vec<Foreign> = Vec::new();
    for report in reports {
        let Some(known) = merged.iter_mut().find(|known| known.file.path == report.file.path) else {
            merged.push(report);
            continue;
        };
        let is_waiver = |placed: &Placed| placed.finding.rule == &UNUSED_WAIVER;
        let has = |findings: &[Placed], placed: &Placed| findings.iter().any(|other| other.span() == placed.span());
        known.findings.retain(|placed| !is_waiver(placed) || has(&report.findings, placed));
        let new: Vec<Placed> =
            report.findings.into_iter().filter(|placed| !is_waiver(placed) && !has(&known.findings, placed)).collect();
        known.findings.extend(new);
    }
    merged
}
