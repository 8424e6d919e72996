//! Gathers a document's findings from its pieces, and from the rules over all the cards and the checkout.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;

use super::Document;
use super::findings::{Counts, FileFindings, Findings, LocatedFinding, ProjectFindings};
use super::gap_buffer::PieceId;
use crate::cards::diagnostics::{CardIndex, DuplicateValue, Finding, Fixes, MAX_FINDINGS, Severity, UniqueField};
use crate::cards::rules;
use crate::cards::syntax::{Encoding, Span};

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

impl Document {
    pub fn findings_in_other_files(&self, fixes: Fixes) -> Vec<FileFindings> {
        self.project_findings(fixes).in_other_files.clone()
    }

    pub(super) fn project_findings(&self, fixes: Fixes) -> &ProjectFindings {
        self.project_findings[fixes as usize].get_or_init(|| {
            let (own, other_files) = rules::check_project(&self.facts, self, fixes);
            let located = |findings: Vec<Finding>| -> Vec<LocatedFinding> {
                findings.into_iter().map(LocatedFinding::from).collect()
            };
            let mut own = located(own);
            own.sort_by(|one, other| (one.span(), &one.finding.message).cmp(&(other.span(), &other.finding.message)));
            let in_file = |(file, findings)| FileFindings { file, findings: located(findings) };
            let in_other_files = other_files.into_iter().map(in_file);
            ProjectFindings { own, in_other_files: in_other_files.collect() }
        })
    }
}

impl CardIndex for Document {
    fn id_spans(&self, id: &str) -> Vec<Span> {
        let span = |piece| self.pieces[piece].id.as_ref().map(|(_, span)| span.shifted(self.pieces.start(piece)));
        self.index.ids.cards_with(id).filter_map(span).sorted().collect()
    }

    fn ids(&self) -> Vec<&str> {
        self.pieces().filter_map(|piece| self.id_of(piece)).collect()
    }

    fn watched_ids(&self) -> &HashSet<Arc<str>> {
        &self.index.watched
    }

    fn repeats(&self, field: UniqueField) -> Vec<Vec<DuplicateValue<'_>>> {
        let holder = |piece: PieceId| {
            let (id, (value, span)) = (self.id_of(piece)?, self.pieces[piece].distinct[field as usize].as_ref()?);
            let repeats_an_id = self.index.ids.cards_with(id).nth(1).is_some();
            Some(DuplicateValue { id, repeats_an_id, value, span: span.shifted(self.pieces.start(piece)) })
        };
        let index = &self.index.distinct[field as usize];
        let group = |value: &Arc<str>| self.in_order(index.cards_with(value)).into_iter().filter_map(holder).collect();
        index.repeated.iter().map(group).collect()
    }

    fn count_with(&self, field: UniqueField, value: &str) -> usize {
        self.index.distinct[field as usize].cards_with(&field.key(value)).count()
    }

    fn unknown_ids(&self) -> Option<&HashSet<Arc<str>>> {
        (self.exceeded_limit.is_none() && self.index.hidden_ids == 0).then_some(&self.index.unmatched)
    }

    fn count(&self) -> Option<usize> {
        (!self.is_broken()).then_some(self.index.cards)
    }

    fn list_key(&self) -> Span {
        let key = |head| self.visit(head, |context| Some(context.piece.node.as_ref()?.entries().last()?.head()));
        self.piece_at(0).and_then(key).unwrap_or_default()
    }

    fn findings_on(&self, id: &str) -> Vec<Arc<Finding>> {
        let findings = self.index.ids.cards_with(id).flat_map(|piece| self.own_findings(piece, Fixes::Skip));
        findings.map(|located| located.finding).collect()
    }

    fn encoding(&self) -> Encoding {
        self.encoding
    }

    fn char_at(&self, offset: usize) -> (Option<char>, Span) {
        let index = self.text.byte_to_char(offset.min(self.text.len_bytes()));
        let c = self.text.get_char(index);
        (c, Span::new(0, c.map_or(0, char::len_utf8)).shifted(self.text.char_to_byte(index)))
    }

    fn exceeded_limit(&self) -> Option<&str> {
        self.exceeded_limit.as_deref()
    }
}
