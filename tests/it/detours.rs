//! Ways to a card that once left a trace, or lost the author's last change.

use serde_json::{Value, json};

use crate::support::checkout::{CARDS, POOL};
use crate::support::editor::{Editor, Habit, Route};
use crate::support::game::{game, main_class, test_class};
use crate::support::{Folder, upgraded_card};

fn open(game: &Folder) -> Editor<'_> {
    Editor::open_with(game, Habit::ShowsItsBuffers, Route::ApplyEdit)
}

/// Edits the cards, runs `update`, and gives what that says.
#[track_caller]
fn update(game: &Folder, old: &str, new: &str) -> String {
    game.edit(CARDS, old, new);
    game.run(&["update"]).stderr
}

fn whip(value: i32) -> String {
    format!("\"effects\": [{{ \"type\": \"DAMAGE\", \"value\": {value},")
}

/// No test pins this card's numbers.
fn wall(value: i32) -> String {
    format!("\"FORTIFY\", \"value\": {value},")
}

#[track_caller]
fn assert_clean(game: &Folder) {
    assert_eq!(game.git(&["status", "--porcelain"]), "", "{}", game.git(&["diff"]));
}

#[test]
fn a_mistyped_number_leaves_no_trace_in_the_upgrade() {
    let game = game().committed();
    update(&game, &whip(6), &whip(70));
    assert_eq!(game.cards()[0]["upgrade"]["effects"][0]["value"], 105);
    update(&game, &whip(70), &whip(7));
    assert_eq!(game.cards()[0]["upgrade"]["description"], "Deal 9 damage.");
    update(&game, "Deal 7", "Deal 6");
    assert_clean(&game);
}

#[test]
fn a_number_and_a_text_come_back_as_they_were_spelled() {
    let game = game();
    game.edit(CARDS, &whip(6), &whip(6).replace('6', "\"6\""));
    game.edit(CARDS, "Deal 9 damage.", "Caf\\u00e9! Deal 9 damage.");
    game.write(CARDS, game.read(CARDS).replace('\n', "\r\n"));
    let game = game.committed();
    update(&game, "Deal 6", "Deal 70");
    assert_eq!(game.cards()[0]["upgrade"]["description"], "Café! Deal 105 damage.");
    update(&game, "Deal 70", "Deal 6");
    assert_clean(&game);
}

#[test]
fn a_value_that_the_game_refuses_on_the_way_is_said_and_leaves_no_trace() {
    let game = game().committed();
    update(&game, &whip(6), &whip(70));
    assert!(update(&game, &whip(70), &whip(0)).contains("Left `thorn_whip` alone: it has an error"));
    update(&game, &whip(0), &whip(6));
    assert_clean(&game);
}

#[test]
fn a_plural_follows_its_number_unless_it_is_what_the_author_has_changed() {
    let game = game().committed();
    update(&game, "4 Poison for 3 turns", "4 Poison for 1 turns");
    assert_eq!(game.cards()[2]["description"], "Apply 4 Poison for 1 turn.");
    update(&game, "4 Poison for 1 turn", "4 Poison for 3 turn");
    assert_clean(&game);
    update(&game, "4 Poison for 3 turns", "4 Poison for 3 turn");
    assert_eq!(game.cards()[2]["description"], "Apply 4 Poison for 3 turn.");
}

#[test]
fn an_upgrade_that_the_author_has_set_is_theirs_even_when_the_base_passes_it() {
    let game = game().committed();
    update(&game, "Deal 9", "Deal 12");
    let said = update(&game, &whip(6), &whip(70));
    assert!(said.contains("upgrade of `thorn_whip` alone: you set DAMAGE's value to 12 there, and the card has 70"));
    game.assert_flagged(&["cards.json: upgrade-weakens"]);
    update(&game, &whip(70), &whip(7));
    assert_eq!(game.cards()[0]["upgrade"]["effects"][0]["value"], 12);
    game.assert_flagged(&[]);
}

#[test]
fn what_git_has_taken_away_is_not_the_authors_newest_change() {
    for command in [&["stash"][..], &["restore", "."], &["reset", "--hard"]] {
        for (old, new) in [(wall(3), wall(4)), ("Gain 3 Armour".into(), "Gain 4 Armour".into())] {
            let game = game().committed();
            update(&game, &wall(3), &wall(4));
            let updated = game.read(CARDS);
            game.git(command);
            update(&game, &old, &new);
            assert_eq!(game.read(CARDS), updated, "{command:?}");
        }
    }
}

#[test]
fn a_stash_that_comes_back_after_other_work_is_told_by_the_tests_or_left_alone() {
    let game = game().committed();
    game.edit(CARDS, &wall(3), &wall(4));
    update(&game, &whip(6), &whip(7));
    game.git(&["stash"]);
    update(&game, "Heal 4", "Heal 5");
    game.commit();
    game.git(&["stash", "pop"]);
    game.edit(CARDS, &wall(4), &wall(3));
    let said = update(&game, &whip(7), &whip(6));
    assert!(said.contains("Left `moss_wall` alone: the text says 4 and FORTIFY's value is 3"), "{said}");
    update(&game, "Gain 4 Armour", "Gain 3 Armour");
    assert_clean(&game);
}

#[test]
fn the_terminal_and_the_editor_go_on_from_each_other() {
    let game = game().committed();
    update(&game, &wall(3), &wall(30));
    let mut editor = open(&game);
    editor.type_over(&wall(30), &wall(40));
    editor.take_first(&wall(40));
    editor.save_all();
    editor.messages();
    drop(editor);
    update(&game, &wall(40), &wall(3));
    assert_clean(&game);
}

#[test]
fn an_undo_that_looks_like_typing_gets_both_readings() {
    let game = game().committed();
    let mut editor = open(&game);
    editor.type_over(&wall(3), &wall(4));
    editor.take_first(&wall(4));
    editor.undo();
    let undone = editor.text(CARDS);
    editor.run(json!({ "command": "cards-lsp.updateCards" }));
    assert!(editor.popups().contains("the text says 3 and FORTIFY's value is 4") && editor.text(CARDS) == undone);
    for (needle, first) in [(wall(4).as_str(), "Update the text"), ("3 Armour", "Change FORTIFY's value to 3")] {
        let menu = editor.client.actions(&editor.cards, needle, Value::Null);
        assert!(menu[0]["title"] == first && menu.iter().all(|action| action["isPreferred"] == false), "{menu:#?}");
    }
}

#[test]
fn an_upgrades_cost_that_is_typed_back_stays() {
    let game = game().committed();
    let mut editor = open(&game);
    editor.type_over("\"cost\": 1", "\"cost\": 3");
    editor.take_first("\"cost\": 3");
    editor.type_over("        \"cost\": 3", "        \"cost\": 1 ");
    assert_eq!(editor.client.actions(&editor.cards, "1 ,", Value::Null), [] as [Value; 0]);
    editor.type_over(&whip(6), &whip(7));
    assert_eq!(editor.take_first(&whip(7)), "Update the text and tests");
}

#[test]
fn a_number_that_is_typed_key_by_key_is_no_undo() {
    let game = game().committed();
    let mut editor = open(&game);
    editor.type_over(&wall(3), &wall(4));
    editor.take_first(&wall(4));
    editor.type_over("Gain 4 Armour", "Gain  Armour");
    editor.type_over("Gain  Armour", "Gain 3 Armour");
    editor.take_first("3 Armour");
    assert_eq!(editor.text(CARDS), game.read(CARDS));
}

#[test]
fn an_upgrade_that_we_raised_on_a_card_that_was_never_committed_comes_back() {
    let game = game().committed();
    let (ivy, committed) = (upgraded_card("ivy"), game.read(CARDS));
    let raised = ivy.replace("Gain 5", "Gain 50").replace(": 5,", ": 50,");
    assert!(update(&game, "[\n", &format!("[\n{raised},\n")).contains("BLOCK 8 → 75"));
    update(&game, ": 50,", ": 5,");
    assert_eq!(game.read(CARDS), committed.replacen("[\n", &format!("[\n{ivy},\n"), 1));
}

#[test]
fn a_card_that_was_changed_while_it_had_a_twin_is_updated() {
    let game = game().committed();
    let (mut editor, twin) = (open(&game), format!(",\n{}\n  ]\n}}", upgraded_card("thorn_whip")));
    editor.type_over("\n  ]\n}", &twin);
    editor.type_over(&whip(6), &whip(7));
    editor.type_over(&twin, "\n  ]\n}");
    editor.run(json!({ "command": "cards-lsp.updateCards" }));
    assert!(editor.text(CARDS).contains("Deal 7 damage."));
}

#[test]
fn an_id_that_is_mistyped_on_the_way_leaves_no_trace_in_the_starter_deck() {
    let game = game().committed();
    for (old, new) in [("thorn_whip", "Briar Whip"), ("Briar Whip", "briar"), ("briar", "thorn_whip")] {
        update(&game, &format!("\"{old}\""), &format!("\"{new}\""));
        assert!(game.read(&main_class("deck/PlayerDeckFactory")).contains(&format!("WHIP = \"{new}\"")));
    }
    assert_clean(&game);
}

#[test]
fn a_test_that_the_author_has_edited_since_keeps_that_edit() {
    let (game, marsh) = (game().committed(), test_class("MarshCardsTest"));
    update(&game, &whip(6), &whip(7));
    game.edit(&marsh, "WHIP_DAMAGE = 7", "WHIP_DAMAGE = 8");
    assert_eq!(game.run(&["update"]).status, 1);
    assert!(game.read(&marsh).contains("WHIP_DAMAGE = 8"));
}

#[test]
fn a_constant_that_another_class_uses_stays_and_comes_back_into_use() {
    let (game, marsh) = (game(), test_class("MarshCardsTest"));
    game.edit(&marsh, "private static final int WHIP", "static final int WHIP");
    game.write(&test_class("SwingTest"), "class SwingTest {\n  int twice = 2 * MarshCardsTest.WHIP_DAMAGE;\n}\n");
    let game = game.committed();
    update(&game, &whip(6), &whip(7));
    assert!(game.read(&marsh).contains("WHIP_DAMAGE = 6") && game.read(&marsh).contains("DAMAGE, 7, find("));
    game.edit(&marsh, "thornWhipHurts", "theWhipHurts");
    update(&game, &whip(7), &whip(6));
    game.edit(&marsh, "theWhipHurts", "thornWhipHurts");
    assert_clean(&game);
}

#[test]
fn a_new_target_and_a_new_type_reach_the_text() {
    let (game, effects) = (game(), main_class("EffectType"));
    game.edit(&effects, "  POISON(true),", "  POISON(true),\n  BURN(true),");
    let game = game.committed();
    let texts = |index: usize| {
        let card = &game.cards()[index];
        [&card["description"], &card["upgrade"]["description"]].map(|text| text.as_str().unwrap().to_owned())
    };
    update(&game, "SINGLE_ENEMY", "ALL_ENEMIES");
    assert_eq!(texts(0), ["Deal 6 damage to all enemies.", "Deal 9 damage to all enemies."]);
    game.edit(CARDS, "\"POISON\"", "\"BURN\"");
    assert!(
        game.flagged().iter().any(|line| line.contains("description-invents: The description says `Apply 4 Poison"))
    );
    update(&game, "\"DAMAGE\", \"value\": 6, \"duration\": 0", "\"BURN\", \"value\": 6, \"duration\": 1");
    assert_eq!(texts(2), ["Apply 4 Burn for 3 turns.", "Apply 6 Burn for 3 turns."]);
    assert_eq!(texts(0)[0], "Apply 6 Burn to all enemies for 1 turn.");
}

#[test]
fn a_card_that_borrows_a_deleted_cards_picture_is_no_rename() {
    let (game, deck) = (game().committed(), main_class("deck/PlayerDeckFactory"));
    let starters = game.read(&deck);
    game.change_cards(|cards| {
        cards[0] = cards[1].clone();
        (cards[0]["id"], cards[0]["name"]) = (json!("bark_skin"), json!("Bark Skin"));
        cards[0]["texturePath"] = json!("images/cards/thorn_whip.png");
    });
    assert!(!game.run(&["update"]).stderr.contains("Renamed"));
    assert_eq!(game.read(&deck), starters);
    assert!(game.read(POOL).contains("\"fern_cloak\",\n    \"bark_skin\"") && !game.read(POOL).contains("thorn_whip"));
    let mut editor = open(&game);
    assert!(!json!(editor.client.actions(&editor.cards, "bark_skin", Value::Null)).to_string().contains("renaming"));
}

#[test]
fn a_second_rename_is_made_and_is_one_changed_card() {
    let game = game().committed();
    update(&game, "\"moss_wall\"", "\"moss\"");
    assert!(update(&game, "\"moss\"", "\"peat\"").contains("Renamed `moss` to `peat`"));
    game.assert_flagged(&[]);
    assert!(!game.run(&["update"]).stderr.contains("Renamed"));
    let mut changes: Value = serde_json::from_str(&game.run(&["changes", "--format", "json"]).stdout).unwrap();
    changes[0]["tests"].take();
    let fields = json!([{ "field": "id", "old": "moss_wall", "new": "peat" }]);
    assert_eq!(changes, json!([{ "card": "peat", "change": "changed", "fields": fields, "tests": null }]));
    update(&game, "\"peat\"", "\"moss_wall\"");
    assert_clean(&game);
}

#[test]
#[cfg(unix)]
fn a_rename_whose_picture_cannot_move_changes_nothing() {
    use std::os::unix::fs::PermissionsExt;

    let game = game().committed();
    let folder = game.path("core/assets/images/cards");
    let set_mode = |mode: u32| std::fs::set_permissions(&folder, std::fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o555);
    let refusal = open(&game).rename("thorn_whip", "briar")["error"]["message"].take();
    let said = update(&game, "\"thorn_whip\"", "\"briar\"");
    set_mode(0o755);
    assert_eq!(refusal, "thorn_whip.png cannot be renamed: its folder is read-only");
    assert!(said.contains("its folder is read-only"), "{said}");
    game.edit(CARDS, "\"briar\"", "\"thorn_whip\"");
    assert_clean(&game);
}
