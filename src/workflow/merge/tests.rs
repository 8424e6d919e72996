use super::java::align_java;
use super::json::merge_json;
use super::markers::Markers;
use super::renames::CardHistory;
use super::versions::Versions;

/// With LF and with CRLF.
#[track_caller]
fn check(base: &str, ours: &str, theirs: &str, expected: &str) {
    for line_end in ["\n", "\r\n"] {
        let texts = Versions { base, ours, theirs }.map(|text| format!("{text}\n").replace('\n', line_end));
        let merged = merge_json(texts.as_ref().map(String::as_str), &Markers::default()).unwrap();
        assert_eq!(merged.text, format!("{expected}\n").replace('\n', line_end));
        assert_eq!(merged.conflicts, expected.matches("<<<<<<<").count());
    }
}

fn lines(items: &[&str]) -> String {
    format!("[\n  {}\n]", items.join(",\n  "))
}

#[test]
fn new_items_follow_their_neighbours_and_ours_come_first() {
    check("[1, 2]", "[0, 1, 2, 3]", "[9, 1, 8, 2, 7]", "[0, 9, 1, 8, 2, 3, 7]");
    check("[1, 2, 3]", "[1, 2, 3, 4]", "[3, 2, 1]", "[3, 4, 2, 1]");
    check("[1, 2]", "[1, 5, 2]", "[1, 2, 5]", "[1, 5, 2]");
    check("[]", "[\n  1\n]", "[\n  2\n]", "[\n  1,\n  2\n]");
    check("[1,2,]", "[1,2,3,]", "[1,2,4,]", "[1,2,3,4,]");
    check("[1\n, 2\n]", "[1\n, 2\n, 3\n]", "[2\n]", "[2,\n  3\n]");
    check("[\n  1,\n  2\n]", "[\n  2\n]", "[\n  1\n]", "[]");
}

#[test]
fn comments_stay_with_their_items() {
    check(
        "[\n  1 // one\n]",
        "[\n  1, // one\n  // ours\n  2\n]",
        "[\n  1, // first\n  3 /* theirs */\n  // end\n]",
        "[\n  1, // first\n  // ours\n  2,\n  3 /* theirs */\n  // end\n]",
    );
    check("// a\n[1]", "// a\n// b\n[1]", "// c\n[1]", "// b\n// c\n[1]");
    check("[\n  1\n]", "[\n  1 // a\n]", "[\n  1 /* b\n */\n]", "[\n  1 /* b\n */ // a\n]");
    check("[1, 2]", "[1, 2 // two\n]", "[1, 2, 3]", "[1, 2, // two\n 3\n]");
}

#[test]
fn a_comment_is_neither_doubled_nor_removed_with_its_neighbour() {
    check(
        "[\n  1\n  // more\n]",
        "[\n  1,\n  // more\n  2\n]",
        "[\n  1,\n  // more\n  3\n]",
        "[\n  1,\n  // more\n  2,\n  3\n]",
    );
    check(&lines(&["1", "2"]), &lines(&["2"]), &lines(&["// heading\n  1", "2"]), &lines(&["// heading\n  2"]));
}

#[test]
fn a_change_of_spelling_or_layout_is_no_conflict() {
    check(r#"{"a": "é", "b": 1}"#, r#"{"a": "\u00e9", "b": 1}"#, r#"{"a": "e", "b": 1}"#, r#"{"a": "e", "b": 1}"#);
    check(
        r#"{"a": 1, "b": 1}"#,
        "{\n\t\"b\": 1,\n\t\"a\": 1\n}",
        r#"{"a": 2, "b": 1}"#,
        "{\n\t\"b\": 1,\n\t\"a\": 2\n}",
    );
    check(r#"[{"id": "a"}, {"id": "b"}]"#, r#"[{"id": "b"}]"#, r#"[{ "id":"a" }, {"id": "b"}]"#, r#"[{"id": "b"}]"#);
}

#[test]
fn a_renamed_card_takes_the_other_sides_changes() {
    let card = |id: &str, cost: u8| format!(r#"[{{"id": "{id}", "name": "A", "cost": {cost}}}]"#);
    check(&card("a", 1), &card("b", 1), &card("a", 2), &card("b", 2));
}

#[test]
fn effects_merge_by_type_unless_both_sides_rearrange_them() {
    let [hit, harder, guard, heal] = [("HIT", 1), ("HIT", 2), ("GUARD", 1), ("HEAL", 1)]
        .map(|(kind, value)| format!(r#"{{"type": "{kind}", "value": {value}}}"#));
    let card = |effects: &[&str]| format!("{{\n\"effects\": [{}]\n}}", effects.join(", "));
    let conflict = |ours: &[&str], theirs: &[&str]| {
        format!(
            "{{\n<<<<<<< ours\n\"effects\": [{}]\n=======\n\"effects\": [{}]\n>>>>>>> theirs\n}}",
            ours.join(", "),
            theirs.join(", ")
        )
    };
    check(&card(&[&hit]), &card(&[&guard, &hit]), &card(&[&harder]), &card(&[&guard, &harder]));
    check(
        &card(&[&hit, &heal]),
        &card(&[&guard, &heal]),
        &card(&[&hit, &heal.replace('1', "2")]),
        &card(&[&guard, &heal.replace('1', "2")]),
    );
    check(&card(&[&hit]), &card(&[&hit, &guard]), &card(&[&hit, &heal]), &conflict(&[&hit, &guard], &[&hit, &heal]));
    check(
        &card(&[&hit, &harder]),
        &card(&[&harder]),
        &card(&[&harder, &harder]),
        &conflict(&[&harder], &[&harder, &harder]),
    );
}

#[test]
fn a_conflict_is_marked_around_its_field() {
    let card = |a: u8, b: u8| format!("{{\n  \"a\": {a}, // note\n  \"b\": {b}\n}}");
    check(
        &card(1, 1),
        &card(2, 1),
        &card(3, 4),
        "{\n<<<<<<< ours\n  \"a\": 2, // note\n=======\n  \"a\": 3, // note\n>>>>>>> theirs\n  \"b\": 4\n}",
    );
}

#[test]
fn a_card_that_is_removed_and_changed_is_marked_whole_with_its_comma() {
    let [a, b, changed] =
        ["{\n    \"id\": \"a\"\n  }", "{\n    \"id\": \"b\"\n  }", "{\n    \"id\": \"b\" // keep\n  }"];
    check(
        &lines(&[b, a]),
        &lines(&[a]),
        &lines(&[changed, a]),
        &format!("[\n<<<<<<< ours\n=======\n  {changed},\n>>>>>>> theirs\n  {a}\n]"),
    );
    let expected =
        format!("[\n  {{\n    \"id\": \"a\"\n<<<<<<< ours\n  }},\n  {changed}\n=======\n  }}\n>>>>>>> theirs\n]");
    check(&lines(&[a, b]), &lines(&[a, changed]), &lines(&[a]), &expected);
}

#[test]
fn two_new_cards_with_one_id_are_rivals() {
    let file = |card: &str| format!("{{\"cards\": [\n{card}\n]}}");
    let [ours, theirs] = ["{\n\"id\": \"a\",\n\"cost\": 1\n}", "{\n\"id\": \"a\",\n\"lore\": \"\"\n}"];
    check(
        &file(""),
        &file(ours),
        &file(theirs),
        &file(&format!("<<<<<<< ours\n{ours}\n=======\n{theirs}\n>>>>>>> theirs")),
    );
}

#[test]
fn a_file_on_one_long_line_is_broken_around_the_conflict() {
    let (long, text) = (format!("\"{}\"", "x".repeat(2000)), |long: &str, value: u8| {
        format!("{{\"a\":{long},\"b\":{value},\"c\":{long}}}")
    });
    let expected =
        format!("{{\"a\":{long},\n<<<<<<< ours\n\"b\":2,\n=======\n\"b\":3,\n>>>>>>> theirs\n\"c\":{long}}}");
    let texts = Versions { base: 1, ours: 2, theirs: 3 }.map(|value| text(&long, value));
    assert_eq!(merge_json(texts.as_ref().map(String::as_str), &Markers::default()).unwrap().text, expected);
}

#[test]
fn a_broken_version_is_named_with_its_line() {
    let error = merge_json(Versions { base: "", ours: "[1]", theirs: "[\n\"a]" }, &Markers::default()).unwrap_err();
    assert_eq!(error.to_string(), "their version has a syntax error on line 2");
}

#[track_caller]
fn merged(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let merged = merge_json(Versions { base, ours, theirs }, &Markers::default()).unwrap();
    (merged.conflicts == 0).then_some(merged.text)
}

#[test]
fn effects_of_one_type_are_told_apart_by_their_numbers_or_else_conflict() {
    let card = |effects: &[(u8, u8)]| {
        let effects = effects
            .iter()
            .map(|(value, turns)| format!(r#"{{"type": "POISON", "value": {value}, "duration": {turns}}}"#));
        format!(r#"{{"effects": [{}]}}"#, effects.collect::<Vec<_>>().join(", "))
    };
    let longer = card(&[(1, 9)]);
    assert_eq!(merged(&card(&[(1, 1)]), &card(&[(5, 1), (1, 1)]), &longer), Some(card(&[(5, 1), (1, 9)])));
    assert_eq!(merged(&card(&[(1, 1)]), &card(&[(5, 1), (2, 1)]), &longer), None);
    assert_eq!(merged(&card(&[(1, 1)]), &card(&[(1, 1), (1, 1)]), &longer), None);
    assert_eq!(merged(&card(&[(1, 1)]), &card(&[(1, 1)]).replace("POISON", "FEEBLE"), &longer), None);
    let (two, longer) = (card(&[(1, 1), (2, 1)]), card(&[(1, 9), (2, 1)]));
    assert_eq!(merged(&two, &card(&[(2, 1), (1, 1)]), &longer), Some(card(&[(2, 1), (1, 9)])));
    assert_eq!(merged(&two, &card(&[(1, 1), (3, 1)]), &longer), Some(card(&[(1, 9), (3, 1)])));
    assert_eq!(merged(&two, &card(&[(2, 1), (3, 1)]), &longer), None);
}

#[test]
fn another_kind_of_card_with_the_same_name_does_not_take_the_other_sides_changes() {
    let card = |id: &str, target: &str, kind: &str, cost: u8| {
        let effects = format!(r#"[{{"type": "{kind}", "value": 3}}]"#);
        format!(r#"[{{"id": "{id}", "name": "Jab", "target": "{target}", "effects": {effects}, "cost": {cost}}}]"#)
    };
    let (old, dearer) = (card("jab", "ENEMY", "DAMAGE", 1), card("jab", "ENEMY", "DAMAGE", 2));
    for replaced in [card("duck", "SELF", "BLOCK", 1), card("sting", "ENEMY", "POISON", 1)] {
        assert_eq!([merged(&old, &replaced, &dearer), merged(&old, &dearer, &replaced)], [None, None]);
    }
}

#[test]
fn a_card_whose_identity_is_in_doubt_is_never_mixed_doubled_or_revived() {
    let card = |id: &str, name: &str, text: &str, cost: u8| {
        format!(r#"{{"id": "{id}", "name": "{name}", "description": "{text}", "cost": {cost}}}"#)
    };
    let file = |cards: &[&str]| lines(&[cards, &[&card("z", "Z", "Last.", 1)]].concat());
    let (old, edited, new) = (card("a", "A", "Old.", 1), card("a", "A", "Old.", 2), card("a", "N", "New.", 1));
    let (moved, disguised) = (card("b", "A", "Old.", 1), card("b", "B", "Old.", 1));
    for (ours, theirs) in [
        (file(&[&moved, &new]), file(&[&edited])),
        (file(&[&disguised, &new]), file(&[&edited])),
        (file(&[&disguised]), file(&[&card("c", "A", "Old.", 1)])),
        (file(&[&disguised]), file(&[])),
        (file(&[&card("b", "B", "Reworded.", 3)]), file(&[])),
    ] {
        assert_eq!(
            [merged(&file(&[&old]), &ours, &theirs), merged(&file(&[&old]), &theirs, &ours)],
            [None, None],
            "{ours}"
        );
        // Against a change to another card, there is nothing to doubt.
        let other = file(&[&old]).replace("Last.", "First.");
        assert_eq!(merged(&file(&[&old]), &ours, &other), Some(ours.replace("Last.", "First.")));
    }
    let copy = card("b", "B", "Old.", 1);
    assert_eq!(merged(&file(&[&old]), &file(&[&old, &copy]), &file(&[&edited])), Some(file(&[&edited, &copy])));
}

#[test]
fn markers_can_be_longer_and_show_the_base() {
    let texts = Versions { base: 1, ours: 2, theirs: 3 }.map(|cost| format!("{{\n  \"cost\": {cost},\n  \"b\": 0\n}}"));
    let markers = Markers { size: 9, shows_base: true, ..Markers::default() };
    let expected = "{\n<<<<<<<<< ours\n  \"cost\": 2,\n||||||||| base\n  \"cost\": 1,\n=========\n  \"cost\": 3,\n>>>>>>>>> theirs\n";
    assert!(merge_json(texts.as_ref().map(String::as_str), &markers).unwrap().text.starts_with(expected));
}

#[test]
fn neither_side_of_a_conflict_in_the_base_counts_as_the_old_value() {
    let card = |cost: &str, lore: &str| format!("[{{\n\"id\": \"a\",\n{cost}\n\"lore\": \"{lore}\"\n}}]\n");
    let (two, three) = ("\"cost\": 2,", "\"cost\": 3,");
    let base = card(&format!("<<<<<<<<< one\n{two}\n=========\n{three}\n>>>>>>>>> other"), "A");
    assert_eq!(merged(&base, &card(two, "A"), &card(two, "B")), Some(card(two, "B")));
    let marked =
        merge_json(Versions { base: &base, ours: &card(two, "A"), theirs: &card(three, "B") }, &Markers::default());
    assert_eq!(marked.unwrap().text, card(&format!("<<<<<<< ours\n{two}\n=======\n{three}\n>>>>>>> theirs"), "B"));
}

/// The cards `a` and `z` are committed, and `z2` is the renamed `z`.
struct TwoCards;

impl CardHistory for TwoCards {
    fn former_ids(&self, id: &str) -> Option<Vec<String>> {
        Some(if id == "z2" { vec!["z".into()] } else { Vec::new() })
    }

    fn has_exactly(&self, ids: &[&str]) -> bool {
        ids == ["a", "z"]
    }
}

#[test]
fn only_javas_known_sets_of_ids_are_merged() {
    let align = |members: &str, [base, ours, theirs]: [&str; 3]| {
        let texts =
            Versions { base, ours, theirs }.map(|list| format!("class T {{\n  {}\n}}\n", members.replace("IDS", list)));
        align_java(texts.as_ref().map(String::as_str), None, &TwoCards)
            .map(|aligned| aligned.map(|aligned| aligned.texts.base))
    };
    let (lists, pending) = ([r#""a""#, r#""a", "b""#, r#""c""#], "Object PENDING_UPGRADES = Set.of(IDS);");
    assert!(align(pending, lists).unwrap().unwrap().contains(r#"Set.of("b", "c")"#));
    let all = "Set<String> ALL = Set.of(IDS);
        @Test void t() { assertEquals(ALL, CardConfigLoader.loadCards().stream().map(c -> c.id).collect(Collectors.toSet())); }";
    assert!(align(all, lists).unwrap().unwrap().contains(r#"Set.of("b", "c")"#));
    for other in ["Object DECK = List.of(IDS);", "Object SOME = Set.of(IDS);", "void t() { play(List.of(IDS)); }"] {
        assert_eq!(align(other, lists).unwrap(), None);
    }
    let committed = [r#""a""#, r#""a", "z""#, r#""a", "c""#];
    assert!(align("Object ALL = Set.of(IDS);", committed).unwrap().unwrap().contains(r#"Set.of("a", "z", "c")"#));
    assert_eq!(align("Object DECK = List.of(IDS);", committed).unwrap(), None);
    let removed_and_renamed = [r#""a", "z""#, r#""a""#, r#""a", "z2""#];
    assert!(align(pending, removed_and_renamed).unwrap().unwrap().contains(r#"Set.of("a")"#));
    assert_eq!(
        align(pending, [r#""a""#, r#""a" "b""#, r#""c""#]).unwrap_err().to_string(),
        "our version does not compile"
    );
}
