//! Diagnostics, completion and the scaffold, over stdio.

use serde_json::{Value, json};

use crate::support::client::{Client, after_action, apply, list, slice, usual_capabilities};
use crate::support::{card, clean, codes, file};

const URI: &str = "untitled:cards.json";

#[test]
fn diagnostics_follow_typing_and_clear_on_close() {
    let mut client = Client::start();
    client.open(URI, &clean());
    assert_eq!(client.pushed(URI), [Value::Null; 0]);

    client.replace(URI, "        \"cost\": 1", "        \"cost\": 2");
    let diagnostics = client.pushed(URI);
    assert_eq!(codes(&diagnostics), ["upgrade-costs-more"]);
    assert_eq!(diagnostics[0]["message"], "`reed_shield`: Upgrade costs 2, more than the base card's 1");
    assert_eq!(slice(client.text(URI), &diagnostics[0]["range"]), "2");
    assert_eq!(
        diagnostics[0]["relatedInformation"][0]["location"]["range"]["start"],
        json!({ "line": 6, "character": 14 })
    );

    client.close(URI);
    assert_eq!(client.pushed(URI), [Value::Null; 0]);
}

#[test]
fn a_client_that_pulls_is_not_pushed_to() {
    let mut client = Client::with(json!({ "textDocument": { "diagnostic": {} } }));
    assert!(client.server["diagnosticProvider"].is_object());
    client.open(URI, &file(&[card("a")]));
    assert_eq!(codes(&client.pull(URI)), ["missing-upgrade"]);
    client.request("shutdown", Value::Null);
    assert!(client.inbox.iter().all(|message| message["method"] != "textDocument/publishDiagnostics"));
}

#[test]
fn completion_has_documentation_and_marks_what_does_not_fit() {
    let mut client = Client::start();
    client.open(URI, &clean().replacen("\"BLOCK\"", "\"bl", 1));
    let items = list(client.ask("completion", URI, "\"bl"));
    assert_eq!(items[0]["label"], "BLOCK");
    assert_eq!(items[0]["filterText"], "\"BLOCK\"");
    assert!(items[0]["documentation"]["value"].as_str().unwrap().contains("Target: SELF"));
    assert_eq!(items.last().unwrap()["detail"], "does not fit target SELF");
    assert_eq!(apply(client.text(URI), &[items[0]["textEdit"].clone()]), clean());
}

#[test]
fn snippet_syntax_goes_only_to_clients_that_have_it() {
    for (snippets, expected) in [(true, "\"cost\": ${1:1}"), (false, "\"cost\": 1")] {
        let mut client = Client::with(
            json!({ "textDocument": { "completion": { "completionItem": { "snippetSupport": snippets } } } }),
        );
        client.open(URI, &clean().replacen("\"cost\": 1,", "co", 1));
        assert_eq!(client.ask("completion", URI, "  co")[0]["textEdit"]["newText"], expected);
    }
}

#[test]
fn the_scaffold_is_a_versioned_edit_on_the_finding() {
    let mut client = Client::start();
    client.open(URI, &file(&[card("reed_shield")]).replace("COMMON", "RARE"));
    client.replace(URI, "RARE", "COMMON");
    let action = client.action(URI, "\"target\"", "Add upgrade");
    assert_eq!(action["isPreferred"], true);
    assert_eq!(action["diagnostics"][0]["code"], "missing-upgrade");
    assert_eq!(action["edit"]["documentChanges"][0]["textDocument"]["version"], 2);
    assert_eq!(after_action(&action, URI, client.text(URI)), clean());
}

#[test]
fn snippet_edits_link_numbers_and_escape_the_authors_text() {
    let mut capabilities = usual_capabilities();
    capabilities["workspace"]["workspaceEdit"]["snippetEditSupport"] = true.into();
    let mut client = Client::with(capabilities);
    client.open(URI, &file(&[card("reed_shield").replace("Gain", "${x}\\\\ Gain")]));
    let action = client.action(URI, "\"target\"", "Add upgrade");
    let expected = r#",
"upgrade": {
  "name": "Reed Shield+",
  "description": "\${x}\\\\ Gain ${1:8} Block.",
  "cost": 1,
  "rarity": "COMMON",
  "effects": [{ "type": "BLOCK", "value": ${1:8}, "duration": 0 }]
}"#;
    assert_eq!(action["edit"]["documentChanges"][0]["edits"][0]["snippet"]["value"], expected);
}

#[test]
fn a_disabled_scaffold_is_shown_only_where_its_reason_can_be() {
    let text = file(&[card("a")
        .replace("\"BLOCK\", \"value\": 5", "\"CLEANSE\", \"value\": 1")
        .replace("Gain 5 Block.", "Remove all debuffs.")
        .replace("\"cost\": 1", "\"cost\": 0")]);
    let mut client = Client::start();
    client.open(URI, &text);
    assert!(client.action(URI, "\"target\"", "Add upgrade")["disabled"]["reason"].is_string());
    let mut plain = Client::with(json!({}));
    plain.open(URI, &text);
    assert_eq!(plain.actions(URI, "\"target\"", json!(["quickfix"])), [Value::Null; 0]);
}
