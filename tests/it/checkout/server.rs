//! The server in a game checkout, while the files around the cards change.

use serde_json::{Value, json};

use crate::support::checkout::*;
use crate::support::client::{Client, after_action, list, slice, usual_capabilities};
use crate::support::{Folder, card, codes, file, png, upgraded_card};

fn open(game: &Folder) -> (Client, String) {
    let (mut client, uri) = (Client::start(), game.uri(CARDS));
    client.open(&uri, &game.read(CARDS));
    client.pushed(&uri);
    (client, uri)
}

fn burning() -> String {
    file(&[
        upgraded_card("reed_shield"),
        card("moss_wall")
            .replace("Gain 5 Block", "Apply 5 Burn")
            .replace("BLOCK", "BURN")
            .replace("\"duration\": 0", "\"duration\": 2"),
    ])
}

#[test]
fn a_new_constant_is_accepted_completed_and_documented_at_once() {
    let game = checkout();
    game.write(CARDS, burning());
    let (mut client, uri) = open(&game);
    assert!(codes(&client.pull(&uri)).contains(&"unknown-value"));
    let log = client.wait_for(|message| message["method"] == "window/logMessage");
    assert!(log["params"]["message"].as_str().unwrap().contains("effect types from EffectType.java"));

    game.write(EFFECTS, effects("/** Scorches *each* turn. */ BURN(true),"));
    client.report(&game.uri(EFFECTS));
    client.wait_for_codes(&uri, &["missing-upgrade"]);
    let items = list(client.ask("completion", &uri, "\"BU"));
    let burn = items.iter().find(|item| item["label"] == "BURN").unwrap();
    assert!(burn["documentation"]["value"].as_str().unwrap().contains(r"Scorches \*each\* turn."));
    let definition = client.ask("definition", &uri, "\"BU");
    assert_eq!(definition["uri"], game.uri(EFFECTS));
    assert_eq!(slice(&game.read(EFFECTS), &definition["range"]), "BURN");

    game.write(EFFECTS, "public enum EffectType { BLOCK(");
    client.report(&game.uri(EFFECTS));
    assert_eq!(codes(&client.pull(&uri)), ["missing-upgrade"], "the last good list holds");
}

#[test]
fn without_watchers_the_disk_is_read_on_save_and_not_on_a_keystroke() {
    let game = checkout();
    game.write(CARDS, burning());
    let (mut client, uri) = open(&game);
    game.write(EFFECTS, effects("BURN(true),"));
    client.replace(&uri, "\"cost\": 1", "\"cost\": 2");
    assert!(codes(&client.pushed(&uri)).contains(&"unknown-value"));
    client.save(&uri);
    client.wait_for_codes(&uri, &["missing-upgrade"]);
}

#[test]
fn a_client_that_can_is_asked_to_watch_and_to_pull_again() {
    let game = checkout();
    let mut client = Client::with(json!({
        "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true }, "diagnostics": { "refreshSupport": true } },
        "textDocument": { "diagnostic": {} },
    }));
    let registration = client.wait_for(|message| message["method"] == "client/registerCapability");
    assert!(registration.to_string().contains("**/*.java"));

    // The registration is never answered, which must hold nothing up.
    client.open(&game.uri(CARDS), &cards());
    client.pull(&game.uri(CARDS));
    game.edit(POOL, "moss_wall", "moss");
    client.report(&game.uri(POOL));
    client.wait_for(|message| message["method"] == "workspace/diagnostic/refresh");
    assert_eq!(codes(&client.pushed(&game.uri(POOL))), ["unknown-card"]);
    assert!(codes(&client.pull(&game.uri(CARDS))).contains(&"not-in-pool"));
}

#[test]
fn the_scaffold_edits_the_unsaved_java_buffer() {
    let game = checkout();
    let (mut client, uri) = open(&game);
    let java = game.uri(TEST);
    client.open(&java, &game.read(TEST));
    client.replace(&java, "class", "// 😀 unsaved\n\nclass");
    let action = client.action(&uri, "\"moss_wall\"", "Add upgrade");
    assert_eq!(action["edit"]["documentChanges"][1]["textDocument"], json!({ "uri": java, "version": 2 }));
    assert_eq!(after_action(&action, &java, client.text(&java)), format!("// 😀 unsaved\n\n{}", pending(&[])));
    assert_eq!(after_action(&action, &uri, &cards()), file(&["reed_shield", "moss_wall"].map(upgraded_card)));

    client.replace(&java, "\"moss_wall\"", "");
    assert!(codes(&client.pull(&uri)).contains(&"pending-upgrades"));
    client.close(&java);
    assert_eq!(codes(&client.pull(&uri)), ["missing-upgrade"]);
}

#[test]
fn every_fix_to_a_list_clears_its_finding() {
    let cases = [
        (TEST, pending(&[]), CARDS, "\"moss_wall\"", "Add the card to PENDING"),
        (TEST, pending(&["reed_shield", "moss_wall"]), CARDS, "\"reed_shield\"", "Remove the card from PENDING"),
        (TEST, pending(&["moss_wall", "gone"]), TEST, "gone", "Remove `gone`"),
        (
            POOL,
            checkout().read(POOL).replace(",\n    \"moss_wall\"", ""),
            CARDS,
            "\"moss_wall\"",
            "Add the card to the pool",
        ),
        (SHOP, checkout().read(SHOP).replace("moss_wall", "mos_wall"), SHOP, "mos_wall", "Change to `moss_wall`"),
    ];
    for (name, broken, shown_in, needle, title) in cases {
        let game = checkout();
        let sound = game.read(name);
        game.write(name, &broken);
        assert_eq!(game.flagged().len(), 1, "{title}");
        let (mut client, _) = open(&game);
        client.open(&game.uri(shown_in), &game.read(shown_in));
        let action = client.action(&game.uri(shown_in), needle, title);
        assert_eq!(after_action(&action, &game.uri(name), &broken), sound, "{title}");
    }
}

#[test]
fn findings_in_other_files_follow_typing_and_clear_on_close() {
    let game = checkout();
    let (mut client, uri) = open(&game);
    client.replace(&uri, "\"moss_wall\"", "\"moss\"");
    let in_shop = client.pushed(&game.uri(SHOP));
    assert_eq!(slice(&game.read(SHOP), &in_shop[0]["range"]), "\"moss_wall\"");
    client.close(&uri);
    assert_eq!(client.pushed(&game.uri(SHOP)), [Value::Null; 0]);
}

#[test]
fn references_of_an_id() {
    let game = checkout();
    let (mut client, uri) = open(&game);
    let found = list(client.ask("references", &uri, "\"moss"));
    let uris: Vec<&str> = found.iter().map(|location| location["uri"].as_str().unwrap()).collect();
    assert_eq!(uris, [CARDS, TEST, POOL, ENCOUNTERS, SHOP].map(|name| game.uri(name)));
    assert_eq!(slice(&game.read(TEST), &found[1]["range"]), "\"moss_wall\"");
}

#[test]
fn artwork_is_completed_linked_and_shown() {
    let game = checkout();
    let (mut client, uri) = open(&game);
    let picture = game.uri("core/assets/images/cards/moss_wall.png");
    let hover = client.ask("hover", &uri, "\"moss");
    assert!(hover["contents"]["value"].as_str().unwrap().starts_with(&format!("![artwork]({picture})\n")));
    let links = client.request("textDocument/documentLink", json!({ "textDocument": { "uri": uri } }));
    assert_eq!(
        (slice(&cards(), &links[1]["range"]), &links[1]["target"]),
        ("images/cards/moss_wall.png", &picture.into())
    );

    game.write("core/assets/a.png", png::header(1024, 768));
    client.report(&game.uri("core/assets/a.png"));
    client.replace(&uri, "images/cards/reed_shield.png", "../../x");
    let labels: Vec<Value> =
        list(client.ask("completion", &uri, "\"../")).iter().map(|item| item["label"].clone()).collect();
    assert_eq!(labels, ["images/cards/reed_shield.png", "images/cards/moss_wall.png", "a.png"]);
    assert!(!client.ask("hover", &uri, "\"reed")["contents"]["value"].as_str().unwrap().contains("!["));
}

#[test]
fn two_checkouts_stay_apart() {
    let (one, other) = (checkout(), checkout());
    one.write(EFFECTS, effects("BURN(true),"));
    let mut client = Client::with(usual_capabilities());
    for game in [&one, &other] {
        client.open(&game.uri(CARDS), &burning());
    }
    assert_eq!(codes(&client.pull(&one.uri(CARDS))), ["missing-upgrade"]);
    assert_eq!(codes(&client.pull(&other.uri(CARDS))), ["missing-upgrade", "unknown-value"]);
}
