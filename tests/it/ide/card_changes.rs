//! One action for each everyday change to a card, in a game with tests.

use serde_json::{Value, json};

use crate::ide::first_action::typed_over;
use crate::ide::new_cards::by_command;
use crate::support::Folder;
use crate::support::checkout::{CARDS, CONFIG, POOL};
use crate::support::client::{Client, apply, list, slice};
use crate::support::editor::{Editor, Habit};
use crate::support::game::{game, junit_failures, main_class, picture, test_class, updated_java};
use crate::support::java::assert_formatted;
use crate::support::{card, clean, upgraded_card};

/// Takes the action at the first `needle` and saves. With `is_first`, it must head the list.
fn take(game: &Folder, needle: &str, title: &str, is_first: bool) {
    let mut editor = Editor::open(game, Habit::ShowsItsBuffers);
    let action = editor.client.action(&editor.cards, needle, title);
    assert!(!is_first || editor.client.actions(&editor.cards, needle, Value::Null)[0] == action);
    editor.carry_out(&action);
    editor.save_all();
}

fn rebalanced(old: &str, new: &str) -> Folder {
    let game = game();
    game.edit(CARDS, old, new);
    take(&game, new, "Update the ", true);
    game
}

fn renamed(old: &str, new: &str) -> Folder {
    let game = game();
    let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
    let answer = editor.rename(old, new);
    editor.apply(&answer["result"]);
    editor.save_all();
    // The fixture drill.json names one of the pictures.
    let [moved, stayed] = [new, old].map(|id| game.path(&picture(id)).exists());
    assert_eq!((moved, stayed), (old != "moss_wall", old == "moss_wall"));
    game
}

fn with_new_cards(cards: &[String]) -> Folder {
    let game = game();
    game.edit(CARDS, "[\n", &format!("[\n{},\n", cards.join(",\n")));
    game
}

/// The game after each kind of change.
fn changed_games() -> Vec<(&'static str, Folder)> {
    let unpinned = game();
    unpinned.edit(CARDS, r#""FORTIFY", "value": 3"#, r#""FORTIFY", "value": 9"#);
    take(&unpinned, r#""FORTIFY", "value": 9"#, "Update the text and upgrade (upgrade's FORTIFY 5 → 14)", true);
    let removed = game();
    take(&removed, "\"fern_cloak\"", "Remove the card", false);

    let (upgraded, pending) = (with_new_cards(&[card("ivy")]), with_new_cards(&[card("ivy")]));
    let several = with_new_cards(&[card("ivy"), upgraded_card("a_yew_with_a_long_name")]);
    pending.remove(&test_class("CardUpgradePreviewTest"));
    take(&upgraded, "\"ivy\"", "Add the card to the game", true);
    take(&pending, "\"ivy\"", "Add the card to the game", true);
    take(&several, "{", "Add all 2 new cards to the game", false);
    assert!(pending.read(&test_class("CardUpgradeStandardTest")).contains("Set.of(\"ivy\")"));
    vec![
        ("an unpinned value", unpinned),
        ("a value", rebalanced(r#""POISON", "value": 4"#, r#""POISON", "value": 7"#)),
        ("a duration", rebalanced(r#"4, "duration": 3"#, r#"4, "duration": 4"#)),
        ("a value whose upgrade is pinned", rebalanced(r#""BLOCK", "value": 5"#, r#""BLOCK", "value": 9"#)),
        ("a constant", rebalanced(r#""DAMAGE", "value": 6"#, r#""DAMAGE", "value": 10"#)),
        ("a cost", rebalanced("\"cost\": 2,\n      \"type\": \"POWER\"", "\"cost\": 1,\n      \"type\": \"POWER\"")),
        ("a name", rebalanced("\"Nettle Sting\"", "\"Sting of the Nettle That Grows by the Old Mill\"")),
        ("a second effect", rebalanced(r#""DAMAGE", "value": 3"#, r#""DAMAGE", "value": 8"#)),
        ("a pinned id", renamed("nettle_sting", "sting_of_the_nettle_that_grows_by_the_old_mill_pond")),
        ("an id that a fixture has too", renamed("moss_wall", "moss")),
        ("an id that a test builds too", renamed("fern_cloak", "fern")),
        ("an id in a result of combat", renamed("acorn_volley", "acorns")),
        ("an id that was typed over", typed_over("nettle_sting", "sting")),
        ("a removal", removed),
        ("a card from New Card", by_command("cards-lsp.newCard", "Ivy Lash")),
        ("a card from Duplicate Card", by_command("cards-lsp.duplicateCard", "Ivy Lash")),
        ("a new card", upgraded),
        ("a new card that may wait", pending),
        ("two new cards", several),
    ]
}

#[test]
fn each_change_leaves_no_finding() {
    for (name, game) in changed_games() {
        // Only a run of the tests can write a new card's case.
        let mut flagged = game.flagged();
        flagged.retain(|line| game.cards().len() <= 9 || !line.contains("missing-case"));
        assert_eq!(flagged, [] as [&str; 0], "{name}");
    }
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn each_change_passes_junit_and_the_formatter() {
    let games = changed_games();
    for ((name, _), failure) in games.iter().zip(junit_failures(games.iter().map(|(_, game)| game))) {
        assert_eq!(failure, None, "{name}");
    }
    assert_formatted(&updated_java(games.iter().map(|(_, game)| game)));
}

#[test]
fn a_rename_leaves_fixtures_and_built_cards_alone() {
    let (game, original) = (renamed("moss_wall", "moss"), game());
    let fixture = "core/assets/configs/drill.json";
    assert_eq!(game.read(fixture), original.read(fixture));
    let test = game.read(&test_class("LookalikesTest"));
    assert!(test.contains("fixture.getCard(\"moss_wall\")") && !test.contains("library.getCard(\"moss_wall\")"));
    assert_eq!(renamed("fern_cloak", "fern").read(&test_class("LookalikesTest")).matches("\"fern_cloak\"").count(), 2);
}

#[test]
fn a_rename_asks_where_it_is_unsure_or_says_what_it_left() {
    let game = game();
    let sounds = main_class("Sounds");
    game.write(&sounds, "class Sounds {\n  String rustle = \"fern_cloak\";\n  String giftCard = \"fern_cloak\";\n}\n");
    game.write(CONFIG, r#"{ "waivers": [{ "card": "fern_cloak", "rule": "id-style", "reason": "Old." }] }"#);
    let edits_of = |edit: &Value, name: &str| {
        let changes = list(edit["documentChanges"].clone());
        list(
            changes.into_iter().find(|change| change["textDocument"]["uri"] == game.uri(name)).unwrap()["edits"].take(),
        )
    };
    let edit = Editor::open(&game, Habit::ShowsItsBuffers).rename("fern_cloak", "fern")["result"].take();
    let asks = |edit: &Value| edit["annotationId"].as_str().map(|id| id.to_owned());
    let annotations: Vec<_> = edits_of(&edit, &sounds).iter().map(asks).collect();
    assert!(
        matches!(&annotations[..], [Some(id), Some(_)] if edit["changeAnnotations"][id]["needsConfirmation"] == true)
    );
    assert!(apply(&game.read(CONFIG), &edits_of(&edit, CONFIG)).contains("\"fern\""));

    // This editor can neither ask nor move a file.
    let (mut client, cards) = (Client::start(), game.uri(CARDS));
    client.open(&cards, &game.read(CARDS));
    let position = client.range_of(&cards, "fern_cloak")["end"].take();
    let edit = client.request(
        "textDocument/rename",
        json!({ "textDocument": { "uri": cards }, "position": position, "newName": "fern" }),
    );
    assert!(!edit.to_string().contains("Sounds") && edits_of(&edit, CARDS).len() == 1);
    let messages = json!(client.take_all("window/showMessage")).to_string();
    assert!(["Sounds.java", "cannot move a file", "saves hold card ids"].iter().all(|part| messages.contains(part)));
}

#[test]
fn a_rename_is_prepared_on_an_id_and_refuses_a_bad_one() {
    let game = game();
    let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
    let prepared = editor.client.ask("prepareRename", &editor.cards, "\"moss");
    assert_eq!(slice(&game.read(CARDS), &prepared["range"]), "moss_wall");
    assert_eq!(editor.client.ask("prepareRename", &editor.cards, "Moss W"), Value::Null);
    for (id, reason) in [("fern_cloak", "Another card has the id `fern_cloak`"), (" ", "An id cannot be blank")] {
        assert!(editor.rename("moss_wall", id)["error"]["message"].as_str().unwrap().starts_with(reason));
    }
}

#[test]
fn what_still_needs_a_removed_card_shows_and_its_picture_stays() {
    let game = game();
    let title = "Remove the card (PlayerDeckFactory and LookalikesTest still need it; players' saves";
    take(&game, "\"moss_wall\"", title, false);
    game.assert_flagged(&["PlayerDeckFactory.java: unknown-card", "LookalikesTest.java: unknown-card"]);
    assert!(game.path(&picture("moss_wall")).exists() && !game.read(POOL).contains("moss_wall"));
}

#[test]
fn a_placeholder_never_replaces_a_file_or_leaves_the_assets() {
    let game = game();
    let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
    for path in ["images/cards/moss_wall.png", "../outside.png", "configs/new.json"] {
        let intents = json!({ "uri": editor.cards, "intents": [{ "placeholder": path }] });
        let answer = editor
            .client
            .call("workspace/executeCommand", json!({ "command": "cards-lsp.runIntents", "arguments": [intents] }));
        assert!(answer["error"]["message"].as_str().unwrap().contains("not the path of a missing PNG"), "{answer}");
    }
}

#[test]
fn an_unknown_effect_leads_to_its_enum() {
    let game = game();
    game.edit(CARDS, "FORTIFY", "THORNS");
    let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
    let effects = json!(game.uri(&main_class("EffectType")));
    assert_eq!(editor.client.pull(&editor.cards)[0]["relatedInformation"][0]["location"]["uri"], effects);
    assert_eq!(editor.client.ask("definition", &editor.cards, "THOR")["uri"], effects);
}

#[test]
fn ranges_are_formatted_and_selected_and_cards_are_found() {
    let (mut client, uri) = (Client::start(), "untitled:cards");
    let text = clean().replace("\"cost\": 1", "\"cost\":1");
    client.open(uri, &text);
    let (range, options) = (client.range_of(uri, "\"cost\":1"), json!({ "tabSize": 2, "insertSpaces": true }));
    let edits = client.request(
        "textDocument/rangeFormatting",
        json!({ "textDocument": { "uri": uri }, "range": range, "options": options }),
    );
    assert_eq!(apply(&text, &list(edits)), text.replacen(":1", ": 1", 1));

    let position = client.range_of(uri, "BLO")["end"].take();
    let answer = client
        .request("textDocument/selectionRange", json!({ "textDocument": { "uri": uri }, "positions": [position] }));
    let chain = std::iter::successors(Some(&answer[0]), |inner| inner.get("parent"));
    let starts: Vec<String> =
        chain.map(|each| slice(&text, &each["range"]).split_whitespace().take(2).collect()).collect();
    let expected = [
        "BLOCK",
        "\"BLOCK\"",
        "\"type\":\"BLOCK\"",
        "{\"type\":",
        "[{\"type\":",
        "\"effects\":[{",
        "{\"id\":",
        "\"cards\":[",
        "{\"cards\":",
    ];
    assert_eq!(starts, expected);

    let symbols = client.request("textDocument/documentSymbol", json!({ "textDocument": { "uri": uri } }));
    assert_eq!(symbols[0]["children"][1]["children"][0]["children"][0]["name"], "BLOCK 8");
    for (query, count) in [("reed_sh", 1), ("Reed Shi", 1), ("moss", 0)] {
        assert_eq!(list(client.request("workspace/symbol", json!({ "query": query }))).len(), count);
    }
}
