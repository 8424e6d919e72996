//! Gathers a document's findings from its pieces.

use std::sync::Arc;

use itertools::Itertools;

use super::Document;
use super::findings::{Counts, Findings, LocatedFinding};
use super::gap_buffer::PieceId;
use crate::cards::diagnostics::{Finding, Fixes, MAX_FINDINGS, Severity};
use crate::cards::rules;

impl Document {
    pub fn findings(&self, fixes: Fixes) -> Findings {
        let from_project = &self.project_findings(fixes).own;
        let mut counts = self.index.counts;
        counts += Counts::of(from_project.iter().map(|located| &*located.finding));

        let mut shown: Vec<LocatedFinding> = Vec::new();
        for severity in counts.severities() {
            let room = MAX_FINDINGS - shown.len();
            let has_severity = |located: &LocatedFinding| located.finding.severity == severity;
            let pieces = self.first_flagged(severity, room);
            let mut batch: Vec<LocatedFinding> =
                pieces.flat_map(|piece| self.own_findings(piece, fixes)).filter(has_severity).take(room).collect();
            batch.extend(from_project.iter().filter(|located| has_severity(located)).cloned());
            batch.sort_by_key(LocatedFinding::order);
            shown.extend(batch.into_iter().take(room));
        }
        if shown.len() == counts.total() {
            shown.sort_by_key(LocatedFinding::order);
        }
        Findings { shown, counts }
    }

    /// All findings on one piece, whatever the limit on a file's.
    pub fn findings_in(&self, piece: PieceId, fixes: Fixes) -> Vec<LocatedFinding> {
        let mut findings = self.own_findings(piece, fixes);
        let (start, len) = (self.pieces.start(piece), self.pieces.len_of(piece).max(1));
        let within = |fixes: Fixes| {
            let all = &self.project_findings(fixes).own;
            let from = all.partition_point(|located| located.span().start < start);
            all[from..].iter().take_while(|located| located.span().start < start + len).cloned()
        };
        if within(Fixes::Skip).next().is_some() {
            findings.extend(within(fixes));
        }
        findings
    }

    /// The findings of each piece that has any, beyond the limit too. They are not kept.
    pub fn every_finding(&self) -> impl Iterator<Item = LocatedFinding> {
        let flagged = self.pieces().filter(|&piece| self.pieces[piece].counts.total() > 0);
        let own = flagged.flat_map(|piece| self.own_findings(piece, Fixes::Include));
        self.project_findings(Fixes::Include).own.iter().cloned().chain(own)
    }

    /// The size of the largest piece that has a finding.
    pub fn largest_flagged_piece(&self) -> usize {
        self.index.flagged.iter().flatten().map(|&piece| self.pieces.len_of(piece)).max().unwrap_or(0)
    }

    /// The findings of the rules on one card. Fixes are not cached: they cost far more than findings, and few are asked
    /// for.
    pub(super) fn own_findings(&self, piece: PieceId, fixes: Fixes) -> Vec<LocatedFinding> {
        let check = || -> Vec<Arc<Finding>> {
            let findings = self.visit(piece, |context| Some(rules::check(context, fixes)));
            findings.into_iter().flatten().map(Arc::new).collect()
        };
        let findings = match fixes {
            Fixes::Include if self.pieces[piece].counts.total() > 0 => check(),
            Fixes::Include => Vec::new(),
            Fixes::Skip => self.pieces[piece].findings.get_or_init(check).clone(),
        };
        let origin = self.pieces.start(piece);
        findings.into_iter().map(|finding| LocatedFinding { origin, finding }).collect()
    }

    fn first_flagged(&self, severity: Severity, count: usize) -> impl Iterator<Item = PieceId> {
        let flagged = self.index.flagged[severity as usize].iter().map(|&piece| (self.pieces.start(piece), piece));
        flagged.k_smallest_relaxed_by_key(count, |&(start, _)| start).map(|(_, piece)| piece)
    }
}
