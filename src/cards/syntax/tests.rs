use std::fmt::Write;

use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::*;
use crate::cards::model::Vocabulary;
use crate::testing::files::config;

const FILE: &str = r#"{ "cards": [
  { "id": "a", "effects": [{ "value": 1 }], "upgrade": { "name": "A+" } },
  { "id": "b" }
] }"#;

fn sketch(node: &Node) -> String {
    let entry = |entry: &Entry| match &entry.key {
        Some(key) => format!("{}{}: {}", key.name, if key.broken { "?" } else { "" }, sketch(&entry.node)),
        None => sketch(&entry.node),
    };
    match &node.value {
        Value::Container { bracket, entries, closed } => {
            let entries: Vec<String> = entries.iter().map(entry).collect();
            format!("{}{}{}", bracket.opener(), entries.join(", "), if *closed { bracket.closer() } else { '…' })
        }
        Value::Broken => "<broken>".into(),
        _ => node.to_json().to_string(),
    }
}

#[test]
fn the_tree_after_each_kind_of_mistake() {
    let mistakes = [
        ("nothing", "", ""),
        ("a lost closing quote", "\"a\"", "\"a"),
        ("a lost opening quote", "\"a\"", "a\""),
        ("curly quotes", "\"A+\"", "“A+”"),
        ("a lost colon", "\"value\":", "\"value\""),
        ("a lost value", "\"a\"", ""),
        ("a lost comma", "\"a\",", "\"a\""),
        ("two commas", "\"a\",", "\"a\",,"),
        ("an effect left open", "1 }", "1"),
        ("the effects left open", "}]", "}"),
        ("the effects never opened", "[{ \"value", "{ \"value"),
        ("the upgrade never opened", "{ \"name", "\"name"),
        ("a card left open", "} },", "},"),
        ("a card never opened", "{ \"id\": \"b", "\"id\": \"b"),
        ("a card closed early", "\"a\",", "\"a\" },"),
        ("the root closed early", "} },", "} } ] },"),
        ("a file cut short", " }\n] }", ""),
        ("a comment left open", "\"upgrade", "/* \"upgrade"),
        ("a conflict", "  { \"id\": \"b\" }", "<<<<<<< a\n{}\n=======\n{}\n>>>>>>> b"),
        ("a Markdown fence", "{ \"cards", "```json\n{ \"cards"),
    ];
    let (vocabulary, mut trees) = (Vocabulary::default(), String::new());
    for (name, old, new) in mistakes {
        assert!(FILE.contains(old), "{name}");
        let text = FILE.replacen(old, new, 1);
        writeln!(trees, "# {name}").unwrap();
        for piece in PieceReader::new(&text, true, vocabulary.key_owners()) {
            if piece.role == PieceRole::Card {
                writeln!(trees, "{}", piece.node.as_ref().map_or("<nothing>".into(), sketch)).unwrap();
            }
            for problem in &piece.problems {
                writeln!(trees, "  {:?} at {:?}", problem.kind, &piece.text[problem.span.range()]).unwrap();
            }
        }
    }
    insta::assert_snapshot!(trees);
}

fn json_value() -> impl Strategy<Value = Json> {
    let text = || prop::collection::vec(any::<char>(), 0..6).prop_map(String::from_iter);
    let plain = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i64>().prop_map(Json::from),
        any::<f64>().prop_map(Json::from),
        text().prop_map(Json::from),
    ];
    let key = move || {
        prop_oneof![text(), prop::sample::select(&["id", "effects", "upgrade", "cards"][..]).prop_map(String::from)]
    };
    plain.prop_recursive(4, 16, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
            prop::collection::vec((key(), inner), 0..4).prop_map(Json::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn valid_json_has_the_values_that_serde_json_reads(cards in prop::collection::vec(json_value(), 1..4), is_pretty: bool) {
        let file = json!({ "cards": cards });
        let text = if is_pretty { format!("{file:#}") } else { file.to_string() };
        let expected: Json = serde_json::from_str(&text).unwrap();
        prop_assert_eq!(read_json(&text).valid_node().map(Node::to_json), Some(expected.clone()));

        let vocabulary = Vocabulary::default();
        let pieces = PieceReader::new(&text, true, vocabulary.key_owners()).filter(|piece| piece.role == PieceRole::Card);
        let read: Option<Json> = pieces.map(|piece| piece.valid_node().map(Node::to_json)).collect();
        prop_assert_eq!(read.as_ref(), Some(&expected["cards"]), "{}", text);
    }
}
