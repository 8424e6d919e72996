//! Ways to a card that once left a trace, or lost the author's last change.

use serde_json::{Value, json};

use crate::support::checkout::{CARDS, POOL};
use crate::support::editor::{Editor, Habit, Route};
use crate::support::game::{game, main_class, test_class};
use crate::support::{Folder, card, upgraded_card};

fn open(game: &Folder) -> Editor<'_> {
    Editor::open_with(game, Habit::ShowsItsBuffers, Route::ApplyEdit)
}

/// Edits the cards, runs `update`, and gives what that says.
#[track_caller]
fn update(game: &Folder, old: &str, new: &str) -> String {
    game.edit(CARDS, old, new);
    game.run(&["update"]).stderr
}

#[track_caller]
fn update_from_text(game: &Folder, old: &str, new: &str) -> String {
    game.edit(CARDS, old, new);
    game.run(&["update", "--from-text"]).stderr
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
    update_from_text(&game, "Deal 7", "Deal 6");
    assert_clean(&game);
}

#[test]
fn a_number_and_a_text_come_back_as_they_were_spelled() {
    let game = game();
    game.edit(CARDS, &whip(6), &whip(6).replace('6', "\"6\""));
    game.edit(CARDS, "Deal 9 damage.", "Caf\\u00e9! Deal 9 damage.");
    game.write(CARDS, game.read(CARDS).replace('\n', "\r\n"));
    let game = game.committed();
    update_from_text(&game, "Deal 6", "Deal 70");
    assert_eq!(game.cards()[0]["upgrade"]["description"], "Café! Deal 105 damage.");
    update_from_text(&game, "Deal 70", "Deal 6");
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
    update_from_text(&game, "4 Poison for 3 turns", "4 Poison for 1 turns");
    assert_eq!(game.cards()[2]["description"], "Apply 4 Poison for 1 turn.");
    update_from_text(&game, "4 Poison for 1 turn", "4 Poison for 3 turn");
    assert_clean(&game);
    update(&game, "Feeble for 2 turns", "Feeble for 2 turn");
    assert!(game.read(CARDS).contains("Feeble for 2 turn and"));
}

#[test]
fn an_upgrade_that_the_author_has_set_is_theirs_even_when_the_base_passes_it() {
    let game = game().committed();
    update_from_text(&game, "Deal 9", "Deal 12");
    let said = update(&game, &whip(6), &whip(70));
    assert!(said.contains("upgrade of `thorn_whip` alone: you set DAMAGE's value to 12 there, and the card has 70"));
    game.assert_flagged(&["cards.json: upgrade-weakens"]);
    update(&game, &whip(70), &whip(7));
    assert_eq!(game.cards()[0]["upgrade"]["effects"][0]["value"], 12);
    game.assert_flagged(&[]);
}

#[test]
fn a_pull_between_two_changes_of_mind_leaves_no_trace() {
    let game = game().committed();
    game.git(&["switch", "--create", "teammate"]);
    game.edit(CARDS, "thorn_whip.png\",", "thorn_whip.png\",\n      \"lore\": \"Ouch.\",");
    game.commit();
    game.git(&["switch", "main"]);
    update(&game, "\"cost\": 1", "\"cost\": 2");
    update(&game, "\"Thorn Whip\"", "\"Briar\"");
    update(&game, "\"moss_wall\"", "\"peat_wall\"");
    update(&game, &wall(3), &wall(30));
    game.git(&["pull", "--autostash", "--ff-only", ".", "teammate"]);
    update(&game, &wall(30), &wall(3));
    update(&game, "\"peat_wall\"", "\"moss_wall\"");
    update(&game, "\"Briar\"", "\"Thorn Whip\"");
    update(&game, "\"cost\": 2", "\"cost\": 1");
    game.git(&["add", "--all"]);
    assert_clean(&game);
}

#[test]
fn without_the_log_what_we_wrote_is_left_alone_and_the_way_out_is_named() {
    let game = game().committed();
    update(&game, &whip(6), &whip(7));
    std::fs::remove_dir_all(game.path(".git/cards-lsp-writes")).unwrap();
    let said = update(&game, &whip(7), &whip(6));
    assert!(said.contains("the text says 7 and DAMAGE's value is 6") && said.contains("`--from-effects`"), "{said}");
    assert!(game.read(CARDS).contains("Deal 7") && game.read(CARDS).contains(&whip(6)));
    let said = game.run(&["update", "--from-effects"]).stderr;
    assert!(said.contains("MarshCardsTest.java:16 still expects DAMAGE's value to be 7, not 6"), "{said}");
}

#[test]
fn a_card_or_an_upgrade_that_we_have_just_made_follows_like_a_committed_one() {
    let game = game().committed();
    let mut editor = open(&game);
    editor.run(
        json!({ "command": "cards-lsp.newCard", "arguments": [{ "name": "Ivy", "description": "Gain 11 Block." }] }),
    );
    editor.save_all();
    game.edit(CARDS, "\n  ]\n}", &format!(",\n{}\n  ]\n}}", card("yew")));
    game.run(&["scaffold"]);
    game.run(&["update"]);
    game.git(&["add", "--all"]);
    let edits = [
        ("\"value\": 11,", "\"value\": 40,"),
        ("\"ivy\"", "\"vine\""),
        ("\"Ivy\"", "\"Vine\""),
        ("\"Yew\"", "\"Fir\""),
    ];
    edits.iter().for_each(|(old, new)| drop(update(&game, old, new)));
    game.assert_only_lack_cases(&["vine", "yew"]);
    assert_eq!(game.cards()[9]["upgrade"]["description"], "Gain 60 Block.");
    edits.iter().for_each(|(old, new)| drop(update(&game, new, old)));
    assert_eq!(game.git(&["diff"]), "");
}

fn double_hit(first: i32, second: i32) -> String {
    format!(r#"[{{ "type": "DAMAGE", "value": {first} }}, {{ "type": "DAMAGE", "value": {second} }}]"#)
}

#[test]
fn two_effects_of_one_type_keep_their_own_upgrades() {
    let game = game();
    for (old, [first, second]) in [(4, [10, 2]), (6, [15, 3])] {
        let text = game.read(CARDS);
        let (before, card) = text.split_at(text.find("acorn_volley").unwrap());
        let card = card.replacen(
            &format!(r#"[{{ "type": "DAMAGE", "value": {old}, "duration": 0 }}]"#),
            &double_hit(first, second),
            1,
        );
        let words = format!("Deal {first} damage to all enemies. Deal {second} damage to all enemies.");
        game.write(CARDS, before.to_owned() + &card.replacen(&format!("Deal {old} damage to all enemies."), &words, 1));
    }
    let game = game.committed();
    let only_second = r#"[{ "type": "DAMAGE", "value": 2 }]"#;
    for (effects, upgraded) in
        [(only_second.into(), &[3][..]), (double_hit(2, 10), &[3, 15]), (double_hit(12, 4), &[15, 6])]
    {
        update(&game, &double_hit(10, 2), &effects);
        let upgrade = game.cards()[7]["upgrade"].take();
        assert_eq!(
            Vec::from_iter(upgrade["effects"].as_array().unwrap().iter().map(|it| it["value"].clone())),
            upgraded
        );
        let sentences = Vec::from_iter(upgraded.iter().map(|value| format!("Deal {value} damage to all enemies.")));
        assert_eq!(upgrade["description"], sentences.join(" "));
        update(&game, &effects, &double_hit(10, 2));
        assert_clean(&game);
    }
    let said = update(&game, &double_hit(10, 2), &double_hit(2, 12));
    assert!(
        said.contains("cannot tell which of its effects") && game.read(CARDS).contains(&double_hit(15, 3)),
        "{said}"
    );
}

#[test]
fn an_id_that_passes_to_another_card_is_a_rename_of_that_card() {
    let (stepwise, at_once) = (game().committed(), game().committed());
    update(&stepwise, "\"moss_wall\"", "\"peat_wall\"");
    at_once.edit(CARDS, "\"moss_wall\"", "\"peat_wall\"");
    for game in [&stepwise, &at_once] {
        let said = update(game, "\"sap_draught\"", "\"moss_wall\"");
        assert!(said.contains("Renamed `sap_draught` to `moss_wall`") && !said.contains("Took"), "{said}");
        game.assert_flagged(&[]);
        let cases = game.git(&["diff", "--numstat", "*EveryCardTest.java"]);
        assert_eq!(cases.split('\t').next(), cases.split('\t').nth(1), "a case is lost");
        let changes: Value = serde_json::from_str(&game.run(&["changes", "--format", "json"]).stdout).unwrap();
        let ids = Vec::from_iter(changes.as_array().unwrap().iter().map(|change| change["fields"][0]["old"].clone()));
        assert_eq!(ids, ["sap_draught", "moss_wall"]);
    }
}

#[test]
fn a_card_that_may_be_a_renamed_one_is_neither_added_nor_removed() {
    let game = game().committed();
    game.edit(CARDS, "moss_wall.png", "peat_wall.png");
    game.edit(CARDS, "\"Moss Wall\"", "\"Peat Wall\"");
    let said = update(&game, "\"moss_wall\"", "\"peat_wall\"");
    assert!(said.contains("`peat_wall` may be `moss_wall` under a new id"), "{said}");
    assert_eq!(game.git(&["diff", "--name-only"]).trim(), CARDS);
    game.edit(POOL, "\"moss_wall\"", "\"moss_wall\", \"peat_wall\"");
    assert!(game.run(&["update"]).stderr.contains("Took `moss_wall` out"));
}

#[test]
fn a_count_of_effects_stays_while_the_test_reads_a_later_one() {
    let (game, name) = (game(), test_class("PairTest"));
    let test = "class PairTest {\n  @Test\n  void oak() {\n    \
        var library = new CardLibrary(CardConfigLoader.loadCards());\n    \
        hasTwo(library.getCard(\"oak_stance\").orElseThrow());\n  }\n\n  void hasTwo(CardConfig card) {\n    \
        assertEquals(2, card.effects.length);\n    assertTrue(card.effects[1].value > 0);\n  }\n}\n";
    game.write(&name, test);
    let game = game.committed();
    let said = update(&game, ",\n        { \"type\": \"BLOCK\", \"value\": 2, \"duration\": 0 }", "");
    assert!(said.contains("PairTest.java:5 still expects the number of effects to be 2, not 1"), "{said}");
    assert_eq!(game.read(&name), test);
}

#[test]
fn a_stray_line_end_does_not_spread_through_a_set_of_ids() {
    for (usual, stray) in [("\n", "\r\n"), ("\r\n", "\n")] {
        let (game, roster) = (game(), test_class("RosterTest"));
        game.write(&roster, game.read(&roster).replace('\n', usual).replacen(usual, stray, 1));
        let game = game.committed();
        update(&game, "\n  ]\n}", &format!(",\n{}\n  ]\n}}", upgraded_card("ivy")));
        assert!(game.git(&["diff", "--numstat", &roster]).starts_with("3\t2\t"));
        assert!(game.read(&roster).contains(&format!("\"fern_cloak\",{usual}          \"ivy\"")));
    }
}

#[test]
fn a_description_in_a_text_block_is_reported_and_updated() {
    let (game, name) = (game(), test_class("BlockTest"));
    let test = "class BlockTest {\n  @Test\n  void whip() {\n    \
        var whip = new CardLibrary(CardConfigLoader.loadCards()).getCard(\"thorn_whip\").orElseThrow();\n    \
        assertEquals(\n        \"\"\"\n        Deal 6 \\\n        damage.\"\"\",\n        whip.description);\n    \
        assertEquals(\n        \"\"\"\n        Deal 9 damage.\n        \"\"\"\n            .strip(),\n        whip.upgrade.description);\n  }\n}\n";
    game.write(&name, test);
    let game = game.committed();
    game.edit(CARDS, "Deal 6", "Hush. Deal 6");
    game.assert_flagged(&["cards.json: test-expects: BlockTest expects the description to be `Deal 6 damage.`"]);
    game.git(&["restore", "."]);
    update(&game, &whip(6), &whip(70));
    assert_eq!(game.read(&name), test.replace("Deal 6", "Deal 70").replace("Deal 9", "Deal 105"));
    update(&game, &whip(70), &whip(6));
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
fn after_an_undo_the_command_keeps_the_effect_and_the_cursor_keeps_either() {
    let game = game().committed();
    let mut editor = open(&game);
    editor.type_over(&wall(3), &wall(4));
    editor.take_first(&wall(4));
    let updated = editor.text(CARDS);
    editor.undo();
    for (needle, first) in [(wall(4).as_str(), "Update the text"), ("3 Armour", "Change FORTIFY's value to 3")] {
        assert_eq!(editor.client.actions(&editor.cards, needle, Value::Null)[0]["title"], first);
    }
    editor.run(json!({ "command": "cards-lsp.updateCards" }));
    assert_eq!(editor.text(CARDS), updated);
}

#[test]
fn no_action_takes_back_the_upgrades_cost_that_is_under_the_cursor() {
    let game = game().committed();
    let mut editor = open(&game);
    editor.type_over("\"cost\": 1", "\"cost\": 3");
    editor.take_first("\"cost\": 3");
    editor.type_over("        \"cost\": 3", "        \"cost\": 1 ");
    assert_eq!(editor.client.actions(&editor.cards, "1 ,", Value::Null), [] as [Value; 0]);
}

#[test]
fn the_committed_number_can_be_typed_back_into_the_text() {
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
fn an_upgrade_that_was_written_by_hand_and_never_committed_is_raised_only_on_request() {
    let game = game().committed();
    let raised = upgraded_card("ivy").replace("Gain 5", "Gain 50").replace(": 5,", ": 50,");
    assert!(update(&game, "[\n", &format!("[\n{raised},\n")).contains("you set BLOCK's value to 8 there"));
    assert!(game.read(CARDS).contains(&raised));
    assert_eq!(open(&game).take_first(": 50"), "Update the upgrade (BLOCK 8 → 75)");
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
