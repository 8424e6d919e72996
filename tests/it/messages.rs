//! What the editor is told names the card, shows the difference, and comes as one list.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::checkout::{CARDS, checkout};
use crate::support::client::{Client, Connection, usual_capabilities};
use crate::support::editor::{Editor, Habit};
use crate::support::game::game;
use crate::support::{BINARY, Folder, card, file, upgraded_card};

#[test]
fn every_finding_on_a_card_names_it_once() {
    let broken = |id: &str| upgraded_card(id).replace("\"cost\": 1", "\"cost\": -1").replace("Gain 5", "Gain 4");
    let folder = Folder::with_cards(file(&[broken("reed"), broken("reed"), card("Fern").replace("SKILL", "SKIL")]));
    let (mut client, uri) = (Client::start(), folder.uri("cards.json"));
    client.open(&uri, &folder.read("cards.json"));
    let (diagnostics, findings) = (client.pull(&uri), folder.findings());
    assert!(diagnostics.len() > 5 && diagnostics.len() == findings.len());
    for (diagnostic, finding) in diagnostics.iter().zip(findings) {
        let (message, id) = (diagnostic["message"].as_str().unwrap(), finding["card"].as_str().unwrap());
        assert_eq!(message.matches(&format!("`{id}`")).count(), 1, "{message}");
    }
}

#[test]
fn a_long_text_that_a_test_expects_is_shown_where_it_differs() {
    let (folder, start) = (checkout(), "The old folk of the marsh swear by this, come rain or frost or fog.");
    folder.edit(CARDS, "Gain 5 Block.", &format!("{start} Gain 5 Block at dusk."));
    let test = format!(
        r#"class ShieldTest {{ @Test void reads() {{
          var card = new CardLibrary(CardConfigLoader.loadCards()).getCard("reed_shield").orElseThrow();
          assertEquals("{start} Gain 5 Block at dawn.", card.description); }} }}"#
    );
    folder.write("core/src/test/ShieldTest.java", test);
    folder.assert_flagged(&[
        "cards.json: test-expects: ShieldTest expects the description to be `…Gain 5 Block at dawn.`, not `…Gain 5 Block at dusk.`",
    ]);
}

#[test]
fn an_update_gives_one_list_with_every_number_that_it_chose() {
    let game = game().committed();
    let mut capabilities = usual_capabilities();
    capabilities["workspace"]["applyEdit"] = true.into();
    let params = json!({ "capabilities": capabilities, "initializationOptions": { "showsLists": true } });
    let client = Client::initialize(Connection::spawn(&mut Command::new(BINARY)), params);
    let mut editor = Editor::with_client(&game, Habit::ShowsItsBuffers, client);
    editor.type_over("\"value\": 6", "\"value\": 10");
    editor.type_over("\"cost\": 0", "\"cost\": -1");
    editor.run(json!({ "command": "cards-lsp.updateCards", "arguments": [] }));
    let list = editor.client.wait_for(|message| message["method"] == "cards-lsp/showList");
    let notes: Vec<String> = list["params"]["notes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|note: &Value| format!("{} {}", note["kind"], note["text"]))
        .collect();
    assert_eq!(
        notes,
        [
            r#""open" "Left `fern_cloak` alone: it has an error that you need to fix first.""#,
            r#""done" "`thorn_whip`: updated the text, upgrade and tests (upgrade's DAMAGE 9 → 15).""#,
        ]
    );
    assert_eq!(editor.popups(), "");
}
