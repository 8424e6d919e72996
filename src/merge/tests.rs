use super::{Labels, Versions, align_java, merge_json};

/// With LF and with CRLF.
#[track_caller]
fn check(base: &str, ours: &str, theirs: &str, expected: &str) {
    for line_end in ["\n", "\r\n"] {
        let texts = Versions { base, ours, theirs }.map(|text| format!("{text}\n").replace('\n', line_end));
        let merged = merge_json(texts.as_ref().map(String::as_str), &Labels::like("")).unwrap();
        assert_eq!(merged.text, format!("{expected}\n").replace('\n', line_end));
        assert_eq!(merged.clashes, expected.matches("<<<<<<<").count());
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
fn a_change_of_spelling_or_layout_is_no_clash() {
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
    let clash = |ours: &[&str], theirs: &[&str]| {
        format!(
            "{{\n<<<<<<< ours\n\"effects\": [{}]\n=======\n\"effects\": [{}]\n>>>>>>> theirs\n}}",
            ours.join(", "),
            theirs.join(", ")
        )
    };
    check(&card(&[&hit]), &card(&[&guard, &hit]), &card(&[&harder]), &card(&[&guard, &harder]));
    check(&card(&[&hit]), &card(&[&guard]), &card(&[&harder]), &card(&[&guard.replace('1', "2")]));
    check(&card(&[&hit]), &card(&[&hit, &guard]), &card(&[&hit, &heal]), &clash(&[&hit, &guard], &[&hit, &heal]));
    check(
        &card(&[&hit, &harder]),
        &card(&[&harder]),
        &card(&[&harder, &harder]),
        &clash(&[&harder], &[&harder, &harder]),
    );
}

#[test]
fn a_clash_is_marked_around_its_field() {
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
fn a_file_on_one_long_line_is_broken_around_the_clash() {
    let (long, text) = (format!("\"{}\"", "x".repeat(2000)), |long: &str, value: u8| {
        format!("{{\"a\":{long},\"b\":{value},\"c\":{long}}}")
    });
    let expected =
        format!("{{\"a\":{long},\n<<<<<<< ours\n\"b\":2,\n=======\n\"b\":3,\n>>>>>>> theirs\n\"c\":{long}}}");
    let texts = Versions { base: 1, ours: 2, theirs: 3 }.map(|value| text(&long, value));
    assert_eq!(merge_json(texts.as_ref().map(String::as_str), &Labels::like("")).unwrap().text, expected);
}

#[test]
fn a_broken_version_is_named_with_its_line() {
    let error = merge_json(Versions { base: "", ours: "[1]", theirs: "[\n\"a]" }, &Labels::like("")).unwrap_err();
    assert_eq!(error.to_string(), "their version has a syntax error on line 2");
}

#[test]
fn only_javas_lists_of_ids_are_merged() {
    let align = |call: &str, [base, ours, theirs]: [&str; 3]| {
        let texts =
            Versions { base, ours, theirs }.map(|list| format!("class T {{\n  Object ids = {call}({list});\n}}\n"));
        align_java(texts.as_ref().map(String::as_str), None).map(|aligned| aligned.map(|texts| texts.base))
    };
    let lists = [r#""a""#, r#""a", "b""#, r#""c""#];
    assert_eq!(align("Set.of", lists), Ok(Some("class T {\n  Object ids = Set.of(\"b\", \"c\");\n}\n".into())));
    assert_eq!(align("format", lists), Ok(None));
    assert_eq!(align("List.of", [r#""a""#, r#""a", "a""#, r#""c""#]), Ok(None));
    assert_eq!(align("List.of", [r#""A b""#, r#""B""#, r#""C""#]), Ok(None));
    assert_eq!(align("Set.of", [r#""a""#, r#""a" "b""#, r#""c""#]), Err("our version"));
}
