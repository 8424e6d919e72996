//! Hover, hints, the outline, formatting, `report` and `explain`.

use serde_json::json;

use crate::support::client::{Client, apply, list, slice};
use crate::support::{Folder, card, clean, file, upgraded_card};

const URI: &str = "untitled:cards.json";

#[test]
fn hover_hints_and_outline() {
    let mut client = Client::start();
    let text = file(&[upgraded_card("a"), card("b")]);
    client.open(URI, &text);
    let hover = client.ask("hover", URI, "\"id\": \"");
    assert!(hover["contents"]["value"].as_str().unwrap().contains("| BLOCK 5 | **BLOCK 8** |"));

    let document = json!({ "uri": URI });
    let range = client.range_of(URI, &text);
    let hints = client.request("textDocument/inlayHint", json!({ "textDocument": document, "range": range }));
    assert_eq!(
        hints,
        json!([{ "position": client.range_of(URI, "\"value\": 8")["end"], "label": "base 5", "paddingLeft": true }])
    );

    let symbols = list(client.request("textDocument/documentSymbol", json!({ "textDocument": document })));
    assert_eq!(symbols.iter().map(|symbol| &symbol["name"]).collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(symbols[1]["detail"], "B, no upgrade");
    assert_eq!(slice(&text, &symbols[1]["range"]), card("b").trim());
}

#[test]
fn formatting_edits_only_the_untidy_lines() {
    let mut client = Client::start();
    client.open(URI, &clean().replacen("  \"cost\": 1", "\"cost\" :1", 1));
    let params = json!({ "textDocument": { "uri": URI }, "options": { "tabSize": 2, "insertSpaces": true } });
    let edits = list(client.request("textDocument/formatting", params));
    assert_eq!((edits.len(), apply(client.text(URI), &edits)), (1, clean()));
}

#[test]
fn the_report_is_the_same_in_both_fronts() {
    let text = file(&[upgraded_card("a").replace("\"A", "\"Reed | *Shield*"), card("b")]);
    let table = "\
| Card | Base | Upgrade | Target | Rarity | Damage |
|:---|:---|:---|:---|:---|:---|
| Reed \\| \\*Shield\\* (a) | Cost 1; BLOCK 5 | Cost 1; BLOCK 8 | SELF | COMMON |  |
";
    let expected = format!("{table}\nStill without an upgrade:\n\n- B (b): Cost 1; BLOCK 5 (SELF, COMMON)\n");
    let folder = Folder::with_cards(&text);
    assert_eq!(folder.run(&["report"]).stdout, expected);
    assert_eq!(folder.run(&["report", "--card", "a"]).stdout, table);
    assert_eq!(folder.run(&["report", "--card", "z"]).status, 2);

    let mut client = Client::start();
    client.open(URI, &text);
    assert_eq!(client.request("cards-lsp/report", json!({ "uri": URI })), expected);
}

#[test]
fn explain() {
    let folder = Folder::new();
    assert!(folder.run(&["explain"]).stdout.lines().any(|line| line.starts_with("upgrade-weakens ")));
    let page = folder.run(&["explain", "negative-cost"]).stdout;
    assert!(page.contains("Bad:\n\n    \"cost\": -1,\n\nGood:\n\n    \"cost\": 1,"), "{page}");
    let unknown = folder.run(&["explain", "id-stile"]);
    assert_eq!(
        (unknown.status, unknown.stderr.as_str()),
        (2, "error: there is no rule `id-stile`; did you mean `id-style`?\n")
    );
}

#[test]
fn the_rule_reference_is_up_to_date() {
    let is_current = Folder::new().run(&["explain", "--all"]).stdout
        == std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md")).unwrap();
    assert!(is_current, "run `cargo run -- explain --all > docs/rules.md`");
}
