//! What the editor is told names the card, shows the difference, and comes as one list.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::checkout::{CARDS, checkout};
use crate::support::client::{Client, Connection, list, usual_capabilities};
use crate::support::editor::{Editor, Habit, Route};
use crate::support::game::{game, picture};
use crate::support::{BINARY, Folder, card, codes, file, upgraded_card};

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
    let mut editor = editor_with_lists(&game);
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

fn editor_with_lists(game: &Folder) -> Editor<'_> {
    let mut capabilities = usual_capabilities();
    capabilities["workspace"]["applyEdit"] = true.into();
    let params = json!({ "capabilities": capabilities, "initializationOptions": { "showsLists": true } });
    let client = Client::initialize(Connection::spawn(&mut Command::new(BINARY)), params);
    Editor::with_client(game, Habit::ShowsItsBuffers, client)
}

#[test]
fn a_note_leaves_the_list_once_its_card_has_no_problem() {
    let game = game().committed();
    let mut editor = editor_with_lists(&game);
    editor.type_over("Heal 4 health", "Heal 5 health");
    editor.type_over("Deal 6 damage", "Deal 5 damage");
    editor.run(json!({ "command": "cards-lsp.updateCards", "arguments": [editor.cards] }));
    let notes = |editor: &mut Editor<'_>, method: &str| {
        list(editor.client.wait_for(|message| message["method"] == method)["params"]["notes"].take())
    };
    assert_eq!(notes(&mut editor, "cards-lsp/showList").len(), 2);
    editor.type_over("Heal 5 health", "Heal 4 health");
    let left = notes(&mut editor, "cards-lsp/updateList");
    assert!(left.len() == 1 && left[0]["text"].as_str().unwrap().contains("`thorn_whip`"), "{left:?}");
    editor.type_over(
        "\"Thorn Whip\",\n      \"description\": \"Deal 5",
        "\"Thorn Whip\",\n      \"description\": \"Deal 6",
    );
    assert_eq!(notes(&mut editor, "cards-lsp/updateList").len(), 0);
}

#[test]
fn a_rename_names_a_fixture_in_a_message_and_opens_no_list() {
    let game = game().committed();
    game.write("core/assets/test/chance/rewards.json", r#"{ "cardRewardId": "moss_wall" }"#);
    game.write("core/assets/test/cards/own.json", file(&[card("moss_wall")]).replace("moss_wall.png", "own.png"));
    let mut editor = editor_with_lists(&game);
    editor.rename("moss_wall", "peat_wall");
    let told = editor.popups();
    assert!(told.contains("`moss_wall` is left in rewards.json. ") && told.contains("Players' saves"), "{told}");
    assert_eq!(editor.client.take_all("cards-lsp/showList").len(), 0);
}

#[test]
fn a_card_that_is_typed_by_hand_has_one_finding_and_one_fix() {
    let game = game().committed();
    game.change_cards(|cards| cards.push(serde_json::from_str(&card("peat_wall")).unwrap()));
    let in_a_terminal = ["test-expects", "pending-upgrades", "missing-upgrade", "not-in-pool", "artwork-missing"];
    assert!(in_a_terminal.iter().all(|code| codes(&game.findings()).contains(code)));

    let mut editor = Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit);
    editor.client.wait_for_java(&editor.cards);
    let needs = "a place in the tests, a place in the pool, an upgrade and a picture";
    assert_eq!(editor.messages(), format!("\"`peat_wall` is not in the game yet. It needs {needs}\"\n"));
    let menu = editor.client.actions(&editor.cards, "\"peat_wall\"", Value::Null);
    let titles: Vec<&str> = menu.iter().filter_map(|action| action["title"].as_str()).collect();
    assert_eq!(
        titles,
        [
            "Add the card to the game",
            "Add upgrade (BLOCK 5 → 8)",
            "Add upgrade: cheaper (cost 1 → 0)",
            "Remove the card"
        ]
    );
    assert!(editor.take_first("\"peat_wall\"").starts_with("Add the card to the game"));
    editor.client.wait_for_codes(&editor.cards, &["missing-case", "placeholder-artwork"]);

    game.write(&picture("peat_wall"), std::fs::read(game.path(&picture("moss_wall"))).unwrap());
    editor.save_all();
    assert_eq!(codes(&game.findings()), ["missing-case"]);
}
