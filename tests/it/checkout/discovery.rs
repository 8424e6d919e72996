//! Which files are checked against what, and saying so when a check cannot be made.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::checkout::*;
use crate::support::client::{Client, list};
use crate::support::{BINARY, Folder, card, clean, codes, file};

const FLASH_CARDS: &str = r#"{ "cards": [{ "front": "chien", "back": "dog" }] }"#;

#[test]
fn other_peoples_cards_are_checked_only_when_named_or_claimed() {
    let folder = Folder::new();
    folder.write("french/cards.json", FLASH_CARDS);
    let run = folder.run(&["check", "--format", "json"]);
    assert!(
        run.status == 0 && run.stdout == "[]\n" && run.stderr.contains("Skipped french/cards.json"),
        "{}",
        run.stderr
    );
    assert_eq!(folder.run(&["scaffold"]).status, 2);
    assert_eq!(folder.run(&["check", ".", "french/cards.json"]).status, 1);

    folder.write("game/cards.json", file(&[card("reed_shield")]));
    assert_eq!((folder.run(&["scaffold"]).status, folder.read("game/cards.json")), (0, clean()));
    folder.write("cards-lsp.json", "{}");
    assert_eq!(folder.run(&["check"]).status, 1);
}

#[test]
fn the_server_leaves_them_alone_until_they_become_ours() {
    let folder = Folder::new();
    let (mut client, uri) = (Client::start(), folder.uri("cards.json"));
    client.open(&uri, FLASH_CARDS);
    assert_eq!((client.pushed(&uri), client.ask("completion", &uri, "\"fr")), (vec![], Value::Null));
    client.replace(&uri, FLASH_CARDS, "");
    assert_eq!(list(client.ask("completion", &uri, ""))[0]["label"], "card: SELF");
    client.replace(&uri, "", FLASH_CARDS);
    assert!(codes(&client.pull(&uri)).contains(&"unknown-field"));
}

#[test]
fn a_mistyped_path_is_a_finding_in_the_config() {
    let game = checkout();
    game.write(CONFIG, r#"{ "paths": { "java": "src", "pool": "assets/pol.json", "assets": "assets" } }"#);
    game.assert_flagged(&[
        "cards-lsp.json: missing-path: `paths.java` is `src`",
        "cards-lsp.json: missing-path: `paths.pool`",
    ]);
}

#[test]
fn an_unreadable_list_and_an_oversized_config_are_reported() {
    let game = checkout();
    game.write(TEST, "class T { Set<String> PENDING_UPGRADES = Set.of(Ids.MOSS); }");
    std::fs::remove_file(game.path(SHOP)).unwrap();
    std::fs::create_dir(game.path(SHOP)).unwrap();
    let stderr = game.run(&["check"]).stderr;
    assert!(
        stderr.contains("Test.java cannot be parsed") && stderr.contains("shopItems.json cannot be read"),
        "{stderr}"
    );

    game.write(CONFIG, format!(r#"{{ "vocabulary": {{ "rarities": [{}"Z"] }} }}"#, "\"A\",".repeat(250_000)));
    let run = game.run(&["check"]);
    assert!(run.status == 2 && run.stderr.contains("limit of 200000 values"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn a_link_keeps_its_checkout() {
    let game = checkout();
    std::os::unix::fs::symlink(game.path(CARDS), game.path("shortcut.json")).unwrap();
    assert_eq!(game.run(&["scaffold", "shortcut.json"]).status, 0);
    assert_eq!(game.read(TEST), pending(&[]));
}

#[test]
fn a_moved_java_folder_is_noticed() {
    let game = checkout();
    let mut client = Client::with(json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } }));
    client.open(&game.uri(CARDS), &cards());
    client.wait_for(|message| {
        message["method"] == "client/registerCapability" && message.to_string().contains("\"**/csse3200\"")
    });

    let folder = "core/src/main/com/csse3200";
    std::fs::rename(game.path(folder), game.path("core/src/main/com/other")).unwrap();
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": game.uri(folder), "type": 3 }] }));
    client.wait_for(|message| message.to_string().contains("cards is missing; using the built-in names and keys"));
    assert!(game.run(&["check"]).stderr.contains("cards is missing; using the built-in names and keys"));
}

#[test]
fn a_gitignore_above_the_repository_has_no_say() {
    let folder = Folder::new();
    folder.write(".gitignore", "assets/\n");
    folder.write("game/.git/HEAD", "");
    folder.write("game/.gitignore", "build/\n");
    for name in ["game/core/assets/cards.json", "game/core/build/cards.json"] {
        folder.write(name, "{}");
    }
    for path in [".", "game", "game/core"] {
        let run = folder.run(&["check", path]);
        assert!(run.stdout.contains("assets/cards.json") && !run.stdout.contains("build"), "{path}: {}", run.stderr);
    }
}

#[test]
fn private_and_inherited_fields_are_keys() {
    let game = checkout();
    game.write(EFFECT_CONFIG, "public class EffectConfig extends Base { public EffectType type; private int hits; }");
    game.write(&EFFECT_CONFIG.replace("EffectConfig", "Base"), "class Base { int value; protected int duration; }");
    game.write(CARDS, cards().replace("\"duration\": 0", "\"duration\": 0, \"hits\": 2"));
    game.assert_flagged(&[]);
}

#[test]
fn names_from_the_config_stay_text_in_the_terminal() {
    let folder = Folder::with_cards(clean().replace("COMMON", "EPIC"));
    folder.write("cards-lsp.json", r#"{ "vocabulary": { "rarities": ["EPIC\u001b[2J"] } }"#);
    let run = folder.run_command(Command::new(BINARY).arg("check").env("CLICOLOR_FORCE", "1"), "");
    assert!(run.stdout.contains("`EPIC\\u001B[2J`") && !run.stdout.contains("\u{1b}[2J"), "{}", run.stdout);
}

#[test]
fn annotations_name_their_place_from_the_workspace_and_leave_out_waivers() {
    let folder = Folder::new();
    folder.write("source/cards.json", file(&[card("a"), card("b")]));
    folder
        .write("cards-lsp.json", r#"{ "waivers": [{ "card": "a", "rule": "missing-upgrade", "reason": "Later." }] }"#);
    let mut command = Command::new(BINARY);
    command
        .args(["check", "--format", "github"])
        .env("GITHUB_WORKSPACE", folder.path(""))
        .current_dir(folder.path("source"));
    let expected = "::notice file=source/cards.json,line=15,endLine=15,col=13,endColumn=16,title=missing-upgrade::\
        `b` has no upgrade, so the campfire will skip it (source/cards.json:15:13, missing-upgrade)\n";
    assert_eq!(String::from_utf8(command.output().unwrap().stdout).unwrap(), expected);
}
