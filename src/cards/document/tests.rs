use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::cards::diagnostics::{Finding, Fixes, MAX_FINDINGS, SAMPLE, Severity};
use crate::cards::model::{FieldSpec, FieldType, ObjectKind};
use crate::testing::files::{config, valid_file};
use crate::testing::{codes, document, flagged, sample_with_ids};

#[rustfmt::skip]
const INSERTIONS: &[&str] = &[
    "", "\"", "{", "}", "[", "]", ",", ":", "\\", "/*", "*/", "//", "#", "\n", "\r", "\r\n", "😀", "é", "\u{FEFF}", "7", "x",
    "'", "null", "\"id\": \"card_0\",", "\"upgrade\": {", "\"effects\": [", "\"cards\": [", "]}", "{ \"id\": \"new\" },",
    "\n<<<<<<< a\n", "\n>>>>>>> b\n",
];

/// Each card's findings, with spans that count from the card.
fn findings_by_card(document: &Document) -> Vec<(Option<String>, Vec<Arc<Finding>>)> {
    let cards = document.pieces().filter(|&piece| document.role_of(piece) == PieceRole::Card);
    let findings =
        |piece| document.findings_in(piece, Fixes::Skip).into_iter().map(|located| located.finding).collect();
    cards.map(|piece| (document.id_of(piece).map(String::from), findings(piece))).collect()
}

fn card_span(document: &Document, index: usize) -> Span {
    let piece = document.pieces().nth(index + 1).unwrap();
    document.visit(piece, |context| Some(context.piece.node.as_ref()?.span)).unwrap().shifted(document.start_of(piece))
}

/// How many pieces an edit reads again.
fn pieces_read_by(document: &mut Document, span: Span, new: &str) -> usize {
    for piece in document.pieces() {
        document.findings_in(piece, Fixes::Skip);
    }
    document.edit(span, new);
    document.pieces().filter(|&piece| document.pieces[piece].findings.get().is_none()).count()
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn valid_files_have_no_errors(text in valid_file(1..5)) {
        prop_assert_eq!(document(&text).findings(Fixes::Skip).counts.count(Severity::Error), 0, "{}", text);
    }

    #[test]
    fn edits_equal_a_fresh_read(
        text in valid_file(1..7),
        edits in prop::collection::vec((any::<Index>(), select(&[0, 0, 0, 1, 1, 5, 60, 900][..]), select(INSERTIONS)), 1..12),
    ) {
        let mut document = document(&text);
        for (at, len, new) in edits {
            let start = at.index(document.text().len_bytes() + 1);
            document.edit(Span::new(start, start + len), new);
            document.assert_equals_fresh_read();
        }
    }

    #[test]
    fn a_half_typed_card_changes_no_other_card(text in valid_file(3..4), cut in any::<Index>()) {
        let mut document = document(&text);
        let before = findings_by_card(&document);
        let card = card_span(&document, 1);
        let cut = card.start + 1 + cut.index(card.end - card.start - 1);
        // An open comment rightly runs on into the next card.
        let typed = &text[card.start..text.floor_char_boundary(cut)];
        prop_assume!(!typed.rsplit("*/").next().unwrap().contains("/*") && !typed.contains("//"));
        document.edit(Span::new(cut, card.end), "");
        let after = findings_by_card(&document);
        prop_assert!((before.first(), before.last()) == (after.first(), after.last()), "{}", document.text());
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn losing_any_one_mark_changes_no_other_card(text in valid_file(3..4)) {
        let mut document = document(&text);
        let before = findings_by_card(&document);
        let card = card_span(&document, 1);
        for (index, mark) in text[card.range()].match_indices(['"', '{', '}', '[', ']', ',', ':']) {
            let at = card.start + index;
            document.edit(Span::byte(at), "");
            let after = findings_by_card(&document);
            prop_assert!((before.first(), before.last()) == (after.first(), after.last()), "{}", document.text());
            document.edit(Span::empty(at), mark);
        }
    }
}

#[test]
fn a_lost_quote_does_not_turn_card_text_into_a_comment_or_a_list() {
    let cards = sample_with_ids(&["\"a\"", "\"b\"", "\"c\""]);
    let on_one_line = cards.replace('\n', "").replace("\"b\"", r#""b", "lore": "x /* y},{/* z */ "id": "d""#);
    assert!(document(&on_one_line).card("b").is_some() && document(&on_one_line).card("d").is_some());
    let with_lone_returns = cards.replace('\n', "\r").replace("\"b\"", "\"b\", \"lore\": x // y\"\r");
    assert!(document(&with_lone_returns).card("c").is_some());
    assert!(document(&cards.replace("\"b\",", "\"b\", \"lore\": \"{x} [,\n")).card("c").is_some());
}

#[test]
fn an_edit_reads_about_one_card_again() {
    let ids: Vec<String> = (0..60).map(|index| format!("\"card_{index}\"")).collect();
    let text = sample_with_ids(&ids.iter().map(String::as_str).collect::<Vec<_>>());
    for text in [text.replace('\n', ""), text] {
        let mut document = document(&text);
        let card = card_span(&document, 20);
        for at in card.range().step_by(3) {
            for new in ["7", "\"", "{", "[", "}", "]"] {
                assert!(pieces_read_by(&mut document, Span::empty(at), new) <= 4, "{new} at {at}");
                assert!(document.pieces.lookahead(document.piece_at(at).unwrap()) < text.len() / 3, "{new} at {at}");
                assert!(pieces_read_by(&mut document, Span::byte(at), "") <= 4, "{new} at {at}");
            }
        }
    }
}

#[test]
fn a_new_key_at_the_start_of_each_card_does_not_hide_the_next_card() {
    let members = ["\"flavour\": \"x\"", "\"tags\": [\"a\", \"b\"], \"art\": { \"by\": 1 }", "\"duration\": 2"];
    for (member, known) in members.into_iter().flat_map(|member| [(member, true), (member, false)]) {
        let mut facts = Facts::default();
        let mut fields = facts.vocabulary.fields(ObjectKind::Card).to_vec();
        let names = ["flavour", "tags", "art", "duration"].into_iter().filter(|&name| known || name == "duration");
        fields.extend(names.map(|name| FieldSpec {
            name: name.into(),
            kind: FieldType::Unchecked,
            required: false,
            doc: String::new(),
        }));
        facts.vocabulary.set_fields(ObjectKind::Card, fields);
        let text = sample_with_ids(&["\"a\"", "\"b\"", "\"c\""]).replace("\"id\"", &format!("{member},\n      \"id\""));
        let mut document = Document::new(&text, Arc::new(facts));
        let (before, card) = (findings_by_card(&document), card_span(&document, 1));
        for cut in card.start + 1..card.end {
            document.edit(Span::new(cut, card.end), "");
            let after = findings_by_card(&document);
            assert!((before.first(), before.last()) == (after.first(), after.last()), "{}", document.text());
            document.edit(Span::empty(cut), &text[cut..card.end]);
        }
    }
}

#[test]
fn one_lost_mark_is_one_finding() {
    for text in [SAMPLE.to_owned(), SAMPLE.split('\n').map(str::trim).collect()] {
        for (at, _) in text.match_indices(['"', '{', '}', '[', ']', ',', ':']) {
            let broken = format!("{}{}", &text[..at], &text[at + 1..]);
            assert_eq!(flagged(&document(&broken)).len(), 1, "{:?} in {broken}", codes(&flagged(&document(&broken))));
        }
    }
}

#[test]
fn valid_json_that_looks_like_cards_is_read_exactly() {
    let nested =
        SAMPLE.replacen("\"effects\": [", "\"effects\": [{ \"id\": \"x\", \"value\": 1, \"type\": \"DAMAGE\" },", 1);
    assert_eq!(codes(&flagged(&document(&nested))), ["description-omits", "unknown-field", "upgrade-changes-effects"]);
}

#[test]
fn beyond_the_limit_errors_come_first_and_the_rest_is_counted() {
    let text = format!("{{ \"cards\": [{}null] }}", "{ id: \"\" },\n".repeat(MAX_FINDINGS));
    let findings = document(&text).findings(Fixes::Skip);
    assert_eq!(findings.shown.len(), MAX_FINDINGS);
    assert!(findings.shown.iter().all(|located| located.finding.severity == Severity::Error));
    assert!(findings.overflow().unwrap().starts_with("3001 more findings"));
}
