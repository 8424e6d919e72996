//! Runs the rules over all the cards and the checkout, once for each state of the text.

use std::collections::HashSet;
use std::sync::Arc;

use itertools::Itertools;

use super::Document;
use super::findings::{FileFindings, LocatedFinding, ProjectFindings};
use super::gap_buffer::PieceId;
use crate::cards::diagnostics::{CardIndex, DuplicateValue, Finding, Fixes, UniqueField};
use crate::cards::rules;
use crate::cards::syntax::{Encoding, Span};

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
