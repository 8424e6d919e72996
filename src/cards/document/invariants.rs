//! What must hold after any edit. The property tests and the fuzzer both assert it.

use std::sync::Arc;

use super::Document;
use crate::cards::diagnostics::Fixes;
use crate::cards::syntax::PieceReader;

impl Document {
    pub fn assert_equals_fresh_read(&self) {
        let text = self.text.to_string();
        let whole: Vec<usize> =
            PieceReader::new(&text, true, self.facts.vocabulary.key_owners()).map(|piece| piece.text.len()).collect();
        let cut: Vec<Option<usize>> =
            self.pieces().map(|piece| self.visit(piece, |context| Some(context.piece.text.len()))).collect();
        assert_eq!(whole.iter().sum::<usize>(), text.len(), "{text:?}");
        assert_eq!(cut, whole.into_iter().map(Some).collect::<Vec<Option<usize>>>(), "{text:?}");

        let fresh = Self::new(&text, Arc::clone(&self.facts));
        let state = |document: &Self| {
            let findings = document.findings(Fixes::Skip);
            let starts: Vec<usize> = document.pieces().map(|piece| document.start_of(piece)).collect();
            (findings.shown, findings.counts, starts, document.is_broken(), document.cards_without_upgrade().len())
        };
        assert_eq!(state(self), state(&fresh), "{text:?}");
    }
}
