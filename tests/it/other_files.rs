//! Edits to the files around the cards, one after another, in editors of different habits.

use serde_json::{Value, json};

use crate::support::checkout::*;
use crate::support::client::{Client, after_action, list};
use crate::support::editor::{Editor, Habit};
use crate::support::game::game;
use crate::support::{Folder, card, codes, file, upgraded_card};

const IDS: [&str; 2] = ["reed_shield", "moss_wall"];

fn two_pending_cards() -> Folder {
    let game = checkout();
    game.write(CARDS, file(&IDS.map(card)));
    game.write(TEST, pending(&IDS));
    game
}

#[test]
fn two_fixes_in_a_row_build_on_each_other() {
    let game = two_pending_cards();
    let pool = game.read(POOL);
    game.write(POOL, "{\n  \"eligibleCardIds\": [\n  ]\n}\n");
    let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
    for title in ["Waive `missing-upgrade`", "Add the card to the pool", "Add upgrade"] {
        IDS.into_iter().for_each(|id| editor.take(id, title));
    }
    assert_eq!((editor.text(POOL), editor.text(TEST)), (pool, pending(&[])));
    let config: Value = serde_json::from_str(&editor.text(CONFIG)).unwrap();
    assert_eq!(list(config["waivers"].clone()).iter().map(|waiver| &waiver["card"]).collect::<Vec<_>>(), IDS);
}

#[test]
fn a_file_that_the_editor_hides_is_left_alone_until_it_is_saved() {
    for habit in [Habit::HidesItsBuffers, Habit::IsSlowWithCommands, Habit::IsSlowWithChanges] {
        let game = two_pending_cards();
        let mut editor = Editor::open(&game, habit);
        IDS.into_iter().for_each(|id| editor.take(id, "Add upgrade"));
        assert_eq!((editor.text(CARDS), editor.text(TEST)), (file(&IDS.map(upgraded_card)), pending(&["moss_wall"])));
        assert!(editor.messages().contains("has not shown its changes to CardUpgradeStandardTest.java; save or open"));

        editor.save_all();
        editor.take("moss_wall", "Remove the card from PENDING");
        editor.save_all();
        assert_eq!((game.read(TEST), editor.messages()), (pending(&[]), String::new()), "{habit:?}");
    }
}

#[test]
fn a_second_fix_to_a_hidden_pool_or_config_waits_and_says_why() {
    for title in ["Add the card to the pool", "Waive `not-in-pool`"] {
        let game = checkout();
        game.write(POOL, r#"{ "eligibleCardIds": [] }"#);
        let mut editor = Editor::open(&game, Habit::HidesItsBuffers);
        editor.take("reed_shield", title);
        let waiting = editor.action("moss_wall", title);
        assert!(waiting["edit"].is_null() && waiting["disabled"]["reason"].as_str().unwrap().contains("save or open"));
        editor.save_all();
        editor.take("moss_wall", title);
        editor.save_all();
        game.assert_flagged(&[]);
    }
}

#[test]
fn a_branch_switch_that_the_editor_does_not_report() {
    let game = two_pending_cards();
    let mut editor = Editor::open(&game, Habit::HidesItsBuffers);
    editor.messages();
    let on_branch = |ids: &[&str]| format!("// Another branch.\n{}", pending(ids));
    game.write(TEST, on_branch(&["moss_wall", "reed_shield"]));
    editor.take("reed_shield", "Add upgrade");
    assert_eq!(editor.text(TEST), on_branch(&["moss_wall"]));

    // Now the editor holds the file, and keeps its old text through the next switch.
    editor.save_all();
    editor.messages();
    game.write(TEST, pending(&IDS));
    editor.take("moss_wall", "Add upgrade");
    assert_eq!(editor.text(TEST), on_branch(&["moss_wall"]));
}

#[test]
fn fix_all_and_a_completed_upgrade_update_the_pending_list() {
    let game = two_pending_cards();
    game.write(CARDS, file(&[upgraded_card("reed_shield"), card("moss_wall").replace(".png\"", ".png\",\n\"upg\"")]));
    let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
    editor.take("reed_shield", "Apply all safe fixes");
    assert_eq!(editor.text(TEST), pending(&["moss_wall"]));

    let items = list(editor.client.ask("completion", &editor.cards, "\n\"upg"));
    let upgrade = items.iter().find(|item| item["label"] == "upgrade").unwrap();
    editor.client.request("workspace/executeCommand", upgrade["command"].clone());
    let request = editor.client.wait_for(|message| message["method"] == "workspace/applyEdit");
    editor.apply(&request["params"]["edit"]);
    assert_eq!(editor.text(TEST), pending(&[]));
}

#[test]
fn an_upgrade_that_is_completed_or_typed_is_not_taken_for_the_scaffold_on_offer() {
    for is_completed in [true, false] {
        let game = checkout();
        let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
        let scaffold = editor.action("moss_wall", "Add upgrade");
        let (old, cards) = (game.read(CARDS), editor.cards.clone());
        if is_completed {
            editor.client.ask("completion", &cards, "moss_wall.png\"");
        } else {
            editor.client.replace(&cards, "moss_wall.png\"", "moss_wall.png\",");
        }
        let now = editor.client.text(&cards).to_owned();
        editor.client.replace(&cards, &now, &after_action(&scaffold, &cards, &old));
        editor.take("moss_wall", "Remove the card from PENDING");
        assert_eq!(editor.text(TEST), pending(&[]));
    }
}

#[test]
fn a_test_can_be_updated_after_the_rebalancing_that_left_it_alone() {
    for habit in [Habit::ShowsItsBuffers, Habit::HidesItsBuffers] {
        let (game, typed) = (game(), r#""POISON", "value": 7"#);
        game.edit(CARDS, r#""POISON", "value": 4"#, typed);
        let mut editor = Editor::open(&game, habit);
        for title in ["Update the text and upgrade", "Update the test to expect 7"] {
            let action = editor.client.action(&editor.cards, typed, title);
            editor.carry_out(&action);
        }
        editor.save_all();
        assert!(!editor.messages().contains("not 7"), "{habit:?}");
    }
}

#[test]
fn a_rename_that_waited_for_the_author_still_hides_the_files_it_edits() {
    let game = checkout();
    let mut editor = Editor::open(&game, Habit::HidesItsBuffers);
    let first = editor.rename("moss_wall", "moss");
    editor.action("moss_wall", "Add upgrade");
    editor.apply(&first["result"]);
    assert!(editor.rename("reed_shield", "reed")["error"]["message"].as_str().unwrap().contains("save or open"));
    editor.save_all();
    let second = editor.rename("reed_shield", "reed");
    editor.apply(&second["result"]);
    editor.save_all();
    game.assert_flagged(&[]);
}

#[test]
fn saving_an_open_file_ends_the_wait_for_an_edit_that_never_came() {
    let game = two_pending_cards();
    let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
    editor.client.open(&game.uri(TEST), &game.read(TEST));
    let scaffold = editor.action("moss_wall", "Add upgrade");
    editor.client.request("workspace/executeCommand", scaffold["command"].clone());
    assert_ne!(editor.action("moss_wall", "Add upgrade")["edit"], scaffold["edit"]);
    editor.client.save(&game.uri(TEST));
    assert_eq!(editor.action("moss_wall", "Add upgrade")["edit"], scaffold["edit"]);
}

#[test]
fn with_neovims_capabilities_a_config_is_made_and_no_diagnostic_comes_twice() {
    let game = checkout();
    game.edit(POOL, "moss_wall", "moss");
    let mut client = Client::with(json!({
        "workspace": { "workspaceEdit": { "resourceOperations": ["create"] } },
        "textDocument": { "diagnostic": {} },
    }));
    // The pool comes first, or its findings might be pushed before it has a version.
    for name in [POOL, CARDS] {
        client.open(&game.uri(name), &game.read(name));
    }
    let waiver = client.action(&game.uri(CARDS), "\"moss_wall\"", "Waive");
    assert_eq!(
        (&waiver["data"]["id"], &waiver["edit"]["documentChanges"][0]["kind"]),
        (&"waive".into(), &"create".into())
    );
    assert_eq!(codes(&client.pushed(&game.uri(POOL))), ["unknown-card"]);
    assert_eq!(client.pull(&game.uri(POOL)), [Value::Null; 0]);
}

#[test]
fn a_draft_never_edits_the_pending_list() {
    let game = checkout();
    let paths = r#"{ "paths": { "upgradeTest": "src/test/com/csse3200/game/cards/CardUpgradeStandardTest.java" } }"#;
    game.write(CONFIG, paths);
    for draft in ["core/assets/configs/draft.json", "core/drafts/cards.json"] {
        game.write(draft, cards());
        assert_eq!(game.run(&["scaffold", draft]).status, 0);
        assert_eq!((game.read(draft), game.read(TEST)), (file(&IDS.map(upgraded_card)), pending(&["moss_wall"])));
    }
}
