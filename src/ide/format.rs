//! Format Document. It changes only white space.
//!
//! dprint takes time exponential in the nesting of a line, and many times a text's size in memory. So it formats one
//! card at a time, and then the file with a placeholder for each card.

use std::path::Path;

use dprint_plugin_json::configuration::{Configuration, ConfigurationBuilder, TrailingCommaKind};
use itertools::Itertools;

use crate::cards::document::Document;
use crate::cards::syntax::{Edit, PieceRole, Span, line_start, nesting};

/// Wide enough that an effect on one line stays there, however deep the indentation.
const LINE_WIDTH: u32 = 200;
/// An upgrade's effect is six levels below the top of the file. Anything deeper or larger stays as it is.
const MAX_DEPTH: usize = 8;
const MAX_BYTES: usize = 1 << 20;
const PLACEHOLDER: &str = "\"\u{E000}\"";

/// The formatted text, unless it is the same or is not JSON with comments.
pub fn format(document: &Document, indent_width: u8, use_tabs: bool) -> Option<String> {
    let configuration = ConfigurationBuilder::new()
        .line_width(LINE_WIDTH)
        .indent_width(indent_width)
        .use_tabs(use_tabs)
        .trailing_commas(TrailingCommaKind::Maintain)
        .comment_line_force_space_after_slashes(false)
        .build();
    let (frame, cards) = split_out_cards(document)?;
    let frame = format_text(&frame, &configuration)?;
    let gaps: Vec<&str> = frame.split(PLACEHOLDER).collect();
    if gaps.len() != cards.len() + 1 {
        return None;
    }
    let mut new = String::from(gaps[0]);
    for (card, gap) in cards.iter().zip(&gaps[1..]) {
        new.push_str(&format_card(card, &configuration).unwrap_or_else(|| card.clone()));
        new.push_str(gap);
    }
    let new = new.replace('\n', document.line_end());
    (*document.text() != new).then_some(new)
}

/// The edits to the white space in `span`, and just before it on its line. The two texts differ only in white space.
pub fn white_space_edits(old: &str, new: &str, span: Span) -> Vec<Edit> {
    let gaps = |text: &str| {
        let visible = text.bytes().positions(|byte| !byte.is_ascii_whitespace());
        visible.tuple_windows().map(|(one, next)| Span::new(one + 1, next)).collect_vec()
    };
    let from = line_start(old, span.start);
    let within = gaps(old).into_iter().zip(gaps(new)).filter(|(gap, _)| from <= gap.end && gap.end < span.end);
    let differing = within.filter(|(gap, wanted)| old.as_bytes()[gap.range()] != new.as_bytes()[wanted.range()]);
    differing.map(|(gap, wanted)| Edit::replace(gap, &new[wanted.range()])).collect()
}

/// The file with a placeholder for each card, and the cards, all with LF for line ends.
fn split_out_cards(document: &Document) -> Option<(String, Vec<String>)> {
    if document.is_broken() {
        return None;
    }
    let unix = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut frame, mut cards) = (String::new(), Vec::new());
    for piece in document.pieces() {
        document.visit(piece, |context| {
            let piece = context.piece;
            // The formatter would misread what only the game forgives, and with CR a `//` would not end.
            if !piece.problems.is_empty() || (document.line_end() == "\r" && !piece.comments.is_empty()) {
                return None;
            }
            match (piece.role, &piece.node) {
                (PieceRole::Card, Some(card)) => {
                    cards.push(unix(&piece.text[card.span.range()]));
                    frame.extend([PLACEHOLDER, &piece.text[card.span.end..]]);
                }
                // A line end after an opening bracket gives each entry a line.
                (PieceRole::Head { has_cards: true }, Some(root)) => {
                    let list = root.entries().last()?.node.span;
                    let mut from = 0;
                    for inside in [root.span.start + 1, list.start + 1] {
                        let line = piece.text[inside..].split_once(['\n', '\r']);
                        let ends_line = line.is_some_and(|(line, _)| !line.contains('"'));
                        frame.extend([&piece.text[from..inside], if ends_line { "" } else { "\n" }]);
                        from = inside;
                    }
                    frame.push_str(&piece.text[from..]);
                }
                _ => frame.push_str(piece.text),
            }
            Some(())
        })?;
    }
    Some((unix(&frame), cards))
}

/// Two brackets around it give the card the indentation that it has in the file.
fn format_card(card: &str, configuration: &Configuration) -> Option<String> {
    let nested = format_text(&format!("[\n[\n{card}\n]\n]"), configuration)?;
    let inner = nested.trim().strip_prefix('[')?.strip_suffix(']')?.trim();
    Some(inner.strip_prefix('[')?.strip_suffix(']')?.trim().into())
}

fn format_text(text: &str, configuration: &Configuration) -> Option<String> {
    if text.len() > MAX_BYTES || nesting(text).any(|(_, _, depth)| depth > MAX_DEPTH) {
        return None;
    }
    let Some(new) = dprint_plugin_json::format_text(Path::new("cards.json"), text, configuration).ok()? else {
        return Some(text.into());
    };
    let is_visible = |c: &char| !c.is_ascii_whitespace();
    new.chars().filter(is_visible).eq(text.chars().filter(is_visible)).then_some(new)
}

#[cfg(test)]
mod tests {
    use super::format;
    use crate::cards::diagnostics::SAMPLE;
    use crate::testing::{document, plain_card, sample_with};

    #[test]
    fn keeps_comments_line_ends_and_one_line_effects() {
        let commented = sample_with("\"cost\": 1,", "//why\n      \"cost\": 1, /* é */");
        let compact = plain_card("SELF", "\\u00e9", r#"{ "type": "BLOCK", "value": 5, "duration": 0 }"#);
        for tidy in [commented.replace('\n', "\r\n"), commented, compact] {
            let messy = tidy.replace("  ", " ").replace("\": ", "\":");
            assert_eq!(format(&document(&messy), 2, false).unwrap(), tidy);
            assert_eq!(format(&document(&tidy), 2, false), None);
        }
        assert_eq!(format(&document(SAMPLE), 4, true).unwrap(), SAMPLE.replace("  ", "\t"));
    }

    #[test]
    fn changes_only_white_space() {
        let tidy =
            sample_with("2 }\n", "2 },\n").replace("    }\n  ]", "    }, // last\n  ],").replace("Thorn", "\\u0054\\/");
        assert_eq!(format(&document(&tidy.replace("  ", " ")), 2, false).unwrap(), tidy);
    }

    #[test]
    fn a_card_that_is_nested_too_deeply_stays_as_it_is() {
        let deep = format!("{}1{}", "[{\"a\":".repeat(28), "}]".repeat(28));
        let tidy = sample_with("\"cards\": [", &format!("\"cards\": [\n    {deep},"));
        assert_eq!(format(&document(&tidy.replace("  ", " ")), 2, false).unwrap(), tidy);
        assert_eq!(format(&document(&deep), 2, false), None);
    }

    #[test]
    fn a_file_of_one_line_gets_a_line_for_each_card() {
        let formatted = format(&document(r#"{"cards":[{"id":"a"},{"id":"b"}]}"#), 2, false).unwrap();
        assert_eq!(formatted, "{\n  \"cards\": [\n    { \"id\": \"a\" },\n    { \"id\": \"b\" }\n  ]\n}\n");
    }

    #[test]
    fn leaves_broken_and_loose_text_alone() {
        for broken in ["\"cost\"   1,", "\"cost\":   1", "cost:   1,", "\"cost\":   007,"] {
            assert_eq!(format(&document(&sample_with("\"cost\": 1,", broken)), 2, false), None, "{broken}");
        }
    }
}
