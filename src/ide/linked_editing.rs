//! An effect's number and the same number in its description, which an editor changes together.

use itertools::Itertools;

use crate::cards::description::stated_numbers;
use crate::cards::diagnostics::CardContext;
use crate::cards::document::Document;
use crate::cards::model::{NumberField, Numbers};
use crate::cards::syntax::{Edit, Span, apply_edits, source_span};

/// Replaces a number that has just been deleted, so that the card can be parsed.
const PLACEHOLDER: &str = "97";
/// Far more double spaces than a description has.
const MAX_GAPS: usize = 8;

/// The number at `offset` and the same number in the description. There is no link in the other direction, since a word
/// typed over the number in the text would empty the effect's value.
pub fn linked_numbers(document: &Document, offset: usize) -> Option<[Span; 2]> {
    let piece = document.piece_at(offset)?;
    let start = document.start_of(piece);
    let spans = document
        .visit(piece, |context| link(context, offset - start).or_else(|| empty_link(context, offset - start)))?;
    Some(spans.map(|span| span.shifted(start)))
}

fn link(context: &CardContext, offset: usize) -> Option<[Span; 2]> {
    let text = context.piece.text;
    context.card.as_ref()?.versions().find_map(|version| {
        let (numbers, description) = (Numbers::of(version)?, version.description.read()?);
        let with_span = |field: NumberField| Some((field, version.number(field).span()?));
        let (field, number) = numbers.effect_fields().filter_map(with_span).find(|(_, span)| span.touches(offset))?;
        let mut stated = stated_numbers(description.value, &numbers, &context.facts.vocabulary);
        stated.retain(|stated| stated.field == field);
        let [only] = &stated[..] else { return None };
        let in_text = source_span(text, description.span(), only.span);
        let is_the_same = text[in_text.range()] == text[number.range()] && text[number.range()].parse::<u32>().is_ok();
        (only.is_exclusive && is_the_same).then_some([number, in_text])
    })
}

/// After Backspace both numbers are gone, as in "Deal  damage.". The link holds if exactly one gap in a string would
/// restore it.
fn empty_link(context: &CardContext, offset: usize) -> Option<[Span; 2]> {
    let text = context.piece.text;
    let (before, after) = text.split_at_checked(offset)?;
    if !before.trim_end().ends_with(':') || after.starts_with(|c: char| !c.is_whitespace() && !",}".contains(c)) {
        return None;
    }
    let is_gap = |&at: &usize| {
        let (left, right) = text.split_at(at);
        let follows_a_word = left.strip_suffix(' ').is_some_and(|left| !left.ends_with([' ', '\t', '\n', '\r', ':']));
        (follows_a_word && right.starts_with([' ', '.', ',', ')']))
            || (left.ends_with(['"', '+', '(']) && right.starts_with(' '))
    };
    let gives_a_link = |&gap: &usize| {
        let filled = apply_edits(text, &[gap, offset].map(|at| Edit::insert(at, PLACEHOLDER))).text;
        let shifted = |at: usize, other: usize| if other < at { at + PLACEHOLDER.len() } else { at };
        let found = CardContext::with_text(&filled, context.facts, |filled| link(filled, shifted(offset, gap)));
        found.is_some_and(|[_, in_text]| in_text.start == shifted(gap, offset))
    };
    let gaps = text.char_indices().map(|(at, _)| at).filter(is_gap).take(MAX_GAPS);
    Some([offset, gaps.filter(gives_a_link).exactly_one().ok()?].map(Span::empty))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{cursor, document, plain_card, sample_with};

    /// `$0` is the cursor, and each `«…»` one of the linked ranges.
    #[track_caller]
    fn check(marked: &str) {
        let (text, at) = cursor(&marked.replace(['«', '»'], ""));
        let spans = linked_numbers(&document(&text), at).into_iter().flatten();
        let marks = spans.flat_map(|span| [Edit::insert(span.start, "«"), Edit::insert(span.end, "»")]);
        assert_eq!(apply_edits(&text, &Vec::from_iter(marks)).text, marked.replace("$0", ""));
    }

    fn hit(text: &str, values: &[&str]) -> String {
        let effects = values.iter().map(|value| format!(r#"{{ "type": "DAMAGE", "value": {value} }}"#));
        plain_card("SINGLE_ENEMY", text, &Vec::from_iter(effects).join(", "))
    }

    #[test]
    fn a_value_or_duration_is_linked_with_its_own_description() {
        check(&sample_with("Deal 4", r"\u00c9! Deal «4»").replace(": 4", ": «4$0»"));
        check(&sample_with("Deal 6", "Deal «6»").replace(": 6", ": «$06»").replace('\n', "\r\n"));
        check(&sample_with("for 2", "for «2»").replacen("\"duration\": 2", "\"duration\": «2$0»", 1));
        check(&hit("Deal 3 damage, then deal «3» damage.", &["3", "«3$0»"]));
        check(&hit("Forged 3 times. Deal «0» damage.", &["«0$0»"]));
    }

    #[test]
    fn the_link_outlasts_backspace() {
        check(&sample_with("Deal 4", "Deal «»").replace(": 4", ": «$0»"));
        check(&sample_with("Deal 6", "Deal «»").replace(": 6", ": «$0»"));
        check(&sample_with("for 2", "for «»").replacen("\"duration\": 2", "\"duration\": «$0»", 1));
        check(&hit("Hush.  Deal «» damage.", &["«$0»"]));
        check(&hit("Deal 4 damage.", &["$0"]));
    }

    #[test]
    fn nothing_is_linked_unless_it_is_certain() {
        check(&sample_with("Deal 4", "Deal 4$0"));
        check(&sample_with("\"value\": 1", "\"value\": 1$0"));
        check(&hit("Deal 4 damage.", &["5$0"]));
        check(&hit("Deal four damage.", &["4$0"]));
        check(&hit("Deal 3 damage twice.", &["3$0", "3"]));
        check(&hit("Deal 3 damage. Deal 3 damage.", &["3$0"]));
        let effects =
            r#"{ "type": "FEEBLE", "value": 1, "duration": 2$0 }, { "type": "POISON", "value": 4, "duration": 2 }"#;
        check(&plain_card("ALL_ENEMIES", "Apply Feeble and 4 Poison for 2 turns.", effects));
    }
}
