//! Edits to the files around the cards, one after another, in editors of different habits.

use serde_json::{Value, json};

use crate::support::checkout::*;
use crate::support::client::{Client, after_action, list};
use crate::support::editor::{Editor, Habit, Route};
use crate::support::game::game;
use crate::support::{Folder, card, codes, file, upgraded_card};

const IDS: [&str; 2] = ["reed_shield", "moss_wall"];
const ROUTES: [Route; 2] = [Route::Edit, Route::ApplyEdit];

fn disabled_reason(action: &Value) -> String {
    assert!(action["edit"].is_null() && action["command"].is_null(), "{action}");
    action["disabled"]["reason"].as_str().unwrap().into()
}

fn warning(client: &mut Client) -> String {
    client.wait_for(|message| message["method"] == "window/showMessage")["params"]["message"].as_str().unwrap().into()
}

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
    for title in ["Add the card to the pool", "Waive `missing-upgrade`", "Add upgrade"] {
        IDS.into_iter().for_each(|id| editor.take(id, title));
    }
    assert_eq!((editor.text(POOL), editor.text(TEST)), (pool, pending(&[])));
    let config: Value = serde_json::from_str(&editor.text(CONFIG)).unwrap();
    assert_eq!(list(config["waivers"].clone()).iter().map(|waiver| &waiver["card"]).collect::<Vec<_>>(), IDS);
}

#[test]
fn an_action_on_a_file_that_the_editor_hides_is_disabled_until_it_is_saved() {
    for habit in [Habit::HidesItsBuffers, Habit::IsSlowWithChanges] {
        for route in ROUTES {
            let game = two_pending_cards();
            let mut editor = Editor::open_with(&game, habit, route);
            editor.take("reed_shield", "Add upgrade");
            for title in ["Add upgrade", "Remove the card"] {
                let reason = disabled_reason(&editor.action("moss_wall", title));
                assert!(reason.contains("has not shown its changes to CardUpgradeStandardTest.java; save or open"));
            }

            editor.save_all();
            editor.take("moss_wall", "Add upgrade");
            editor.save_all();
            assert_eq!((game.read(CARDS), game.read(TEST)), (file(&IDS.map(upgraded_card)), pending(&[])));
        }
    }
}

#[test]
fn a_second_removal_in_hidden_buffers_is_not_made_by_half() {
    for route in ROUTES {
        let game = game();
        let mut editor = Editor::open_with(&game, Habit::HidesItsBuffers, route);
        editor.take("fern_cloak", "Remove the card");
        assert!(disabled_reason(&editor.action("acorn_volley", "Remove the card")).contains("save or open"));
        editor.show_all();
        editor.take("acorn_volley", "Remove the card");
        assert!(!editor.text(POOL).contains("acorn_volley") && !editor.text(POOL).contains("fern_cloak"));
    }
}

#[test]
fn nothing_is_blocked_by_an_edit_that_the_editor_never_made() {
    let deleted_by_hand = |editor: &mut Editor| {
        editor.action("moss_wall", "Remove the card");
        editor.type_over(&format!(",\n{}", card("moss_wall")), "");
    };
    let renamed_by_hand = |editor: &mut Editor| {
        let answer = editor.rename("moss_wall", "moss");
        editor.finish_rename(&answer);
        editor.type_over("\"moss_wall\"", "\"moss\"");
    };
    let refused = |editor: &mut Editor| editor.take("moss_wall", "Remove the card");
    for step in [deleted_by_hand, renamed_by_hand, refused] {
        for (habit, route) in [Habit::ShowsItsBuffers, Habit::HidesItsBuffers]
            .into_iter()
            .flat_map(|habit| ROUTES.map(|route| (habit, route)))
        {
            let game = two_pending_cards();
            let mut editor = Editor::open_with(&game, habit, route);
            editor.refuses = true;
            step(&mut editor);
            editor.refuses = false;
            let answer = editor.rename("reed_shield", "reed");
            assert_eq!(answer["error"], Value::Null, "{habit:?} {route:?}");
            editor.finish_rename(&answer);
            assert_eq!(editor.text(TEST), pending(&["reed", "moss_wall"]));
        }
    }
}

#[test]
fn a_refused_completion_edit_blocks_nothing_and_the_author_is_told() {
    let game = two_pending_cards();
    let mut editor = Editor::open_with(&game, Habit::HidesItsBuffers, Route::ApplyEdit);
    editor.type_over("moss_wall.png\"", "moss_wall.png\",\n\"upg\"");
    let items = list(editor.client.ask("completion", &editor.cards, "\n\"upg"));
    let upgrade = items.iter().find(|item| item["label"] == "upgrade").unwrap();
    editor.client.request("workspace/executeCommand", upgrade["command"].clone());
    let request = editor.client.wait_for(|message| message["method"] == "workspace/applyEdit");
    assert!(
        disabled_reason(&editor.action("reed_shield", "Add upgrade")).contains("save or open"),
        "it may yet be made"
    );

    editor.client.respond(&request, json!({ "applied": false, "failureReason": "read-only" }));
    assert!(warning(&mut editor.client).ends_with("did not apply \"Update the other files\": read-only"));
    editor.take("reed_shield", "Add upgrade");
    assert_eq!(editor.text(TEST), pending(&["moss_wall"]));
}

#[test]
fn the_half_of_an_edit_that_an_editor_has_kept_is_remembered() {
    let game = two_pending_cards();
    let workspace =
        json!({ "applyEdit": true, "workspaceEdit": { "documentChanges": true, "failureHandling": "abort" } });
    let (mut client, cards) = (Client::with(json!({ "workspace": workspace })), game.uri(CARDS));
    client.open(&cards, &game.read(CARDS));
    let removal = client.action(&cards, "\"moss_wall\"", "Remove the card");
    client.send("workspace/executeCommand", removal["command"].clone());
    let request = client.wait_for(|message| message["method"] == "workspace/applyEdit");
    assert_eq!(request["params"]["edit"]["documentChanges"][2]["textDocument"]["uri"], game.uri(POOL));
    client.respond(&request, json!({ "applied": false, "failedChange": 2 }));
    assert_eq!(client.next_response()["result"][0]["uri"], game.uri(TEST));
    assert!(warning(&mut client).contains("did not apply"));

    // This client cannot grey an action out, so taking the action gives the reason.
    let scaffold = client.action(&cards, "\"reed_shield\"", "Add upgrade");
    client.request("workspace/executeCommand", scaffold["command"].clone());
    assert!(warning(&mut client).contains("has not shown its changes to CardUpgradeStandardTest.java"));
}

#[test]
fn an_action_that_is_taken_after_its_files_have_changed_is_refused() {
    let in_cards = |editor: &mut Editor, _: &Folder| editor.type_over("{", "\n{");
    let on_disk = |_: &mut Editor, game: &Folder| game.edit(TEST, "class", "\n\nclass");
    for change in [in_cards, on_disk] {
        let game = two_pending_cards();
        let mut editor = Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit);
        let scaffold = editor.action("moss_wall", "Add upgrade");
        change(&mut editor, &game);
        editor.carry_out(&scaffold);
        assert!(warning(&mut editor.client).contains("has changed since this action was offered"));
        assert!(!editor.text(CARDS).contains("upgrade") && editor.text(TEST).contains("moss_wall"));
    }
}

#[test]
fn a_second_fix_to_a_hidden_pool_or_config_waits_and_says_why() {
    for title in ["Add the card to the pool", "Waive `not-in-pool`"] {
        let game = checkout();
        game.write(POOL, r#"{ "eligibleCardIds": [] }"#);
        let mut editor = Editor::open(&game, Habit::HidesItsBuffers);
        editor.take("reed_shield", title);
        assert!(disabled_reason(&editor.action("moss_wall", title)).contains("save or open"));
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
    assert!(disabled_reason(&editor.action("moss_wall", "Add upgrade")).contains("save or open"));
}

#[test]
fn fix_all_and_a_completed_upgrade_update_the_pending_list() {
    let game = two_pending_cards();
    game.write(CARDS, file(&[upgraded_card("reed_shield"), card("moss_wall").replace(".png\"", ".png\",\n\"upg\"")]));
    let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
    editor.take("cards", "Apply all safe fixes");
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
fn lsp4ij_is_asked_to_make_a_rename_so_that_its_hidden_files_are_known() {
    let game = checkout();
    let mut editor = Editor::open_with(&game, Habit::HidesItsBuffers, Route::ApplyEdit);
    let first = editor.rename("moss_wall", "moss");
    editor.finish_rename(&first);
    assert!(editor.rename("reed_shield", "reed")["error"]["message"].as_str().unwrap().contains("save or open"));
    editor.save_all();
    let second = editor.rename("reed_shield", "reed");
    editor.finish_rename(&second);
    editor.save_all();
    assert!(game.read(POOL).contains("\"reed\",\n    \"moss\""));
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
