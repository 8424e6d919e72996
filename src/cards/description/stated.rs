//! The numbers that a description surely gives.

use itertools::Itertools;

use super::coverage::EffectCoverage;
use super::reading::{NumberMatch, Reading};
use super::rewrite::{has_ambiguous_twin, number_edit};
use crate::cards::model::{NumberField, Numbers, Vocabulary};
use crate::cards::syntax::{Span, apply_edits};

pub struct StatedNumber {
    pub field: NumberField,
    /// In the decoded text.
    pub span: Span,
    pub written: i32,
    /// No other number of the text could be meant instead, and this one stands for no other field.
    pub is_exclusive: bool,
}

/// Leaves out the numbers that combat ignores.
pub fn stated_numbers(text: &str, numbers: &Numbers, vocabulary: &Vocabulary) -> Vec<StatedNumber> {
    let coverage = EffectCoverage::new(text, &numbers.effects, None, vocabulary);
    let (reading, mut stated) = (&coverage.reading, Vec::new());
    for matched in &reading.matches {
        let (field, span, written) = (matched.field(), matched.span, matched.written);
        if matched.is_certain && !coverage.is_invented(span) && !numbers.is_ignored(field) {
            let is_exclusive = reading.matches_at(span).count() == 1 && !has_ambiguous_twin(reading, matched);
            stated.push(StatedNumber { field, span, written, is_exclusive });
        }
    }
    let cost = |(span, written)| StatedNumber { field: NumberField::Cost, span, written, is_exclusive: true };
    stated.extend(reading.costs().map(cost));
    stated
}

/// Makes "turn" or "turns" agree with the number before it, for the chosen fields.
pub fn with_plurals(text: &str, numbers: &Numbers, is_chosen: impl Fn(NumberField) -> bool) -> String {
    let reading = Reading::new(text, &numbers.effects);
    let chosen = reading.matches.iter().filter(|matched| matched.is_certain && is_chosen(matched.field()));
    let edit = |matched: &NumberMatch| {
        let edit = number_edit(text, &reading, matched, matched.written, None);
        // A number in words, such as "two", stays as it is unless its unit changes.
        (edit.span != matched.span).then_some(edit)
    };
    apply_edits(text, &chosen.filter_map(edit).collect_vec()).text
}
