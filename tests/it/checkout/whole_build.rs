//! What the rest of a game's build says about its cards: tests, decks, the validator and the fonts.

use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::checkout::{CARDS, CONFIG, POOL};
use crate::support::client::{Client, list, slice};
use crate::support::editor::{Editor, Habit};
use crate::support::game::{game, main_class, picture, test_class};
use crate::support::png;

fn file_names(locations: Value) -> Vec<String> {
    let name = |location: &Value| location["uri"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
    let mut names: Vec<String> = list(locations).iter().map(name).collect();
    names.sort();
    names.dedup();
    names
}

fn with_stronger_nettle() -> Folder {
    let game = game();
    game.edit(CARDS, "Apply 4 Poison", "Apply 5 Poison");
    game.edit(CARDS, r#""POISON", "value": 4"#, r#""POISON", "value": 5"#);
    game
}

#[test]
fn a_broken_pin_names_its_test_and_has_two_unsafe_fixes() {
    game().assert_flagged(&[]);
    let game = with_stronger_nettle();
    let expected = [
        "cards.json: test-expects: ThicketCardsTest expects the description to be",
        "cards.json: test-expects: ThicketCardsTest expects POISON's value to be 4, not 5",
    ];
    game.assert_flagged(&expected);
    game.run(&["check", "--fix"]);
    game.assert_flagged(&expected);

    let (mut editor, test) = (Editor::open(&game, Habit::ShowsItsBuffers), test_class("ThicketCardsTest"));
    let value = r#"5, "duration": 3"#;
    let titles = editor.client.actions(&editor.cards, value, json!(["quickfix"]));
    let titles: Vec<&str> = titles.iter().map(|action| action["title"].as_str().unwrap()).collect();
    assert_eq!(titles, ["Update the test to expect 5", "Change 5 back to 4"]);
    let related = &editor.client.pull(&editor.cards)[1]["relatedInformation"][0]["location"];
    assert_eq!((&related["uri"], slice(&game.read(&test), &related["range"])), (&json!(game.uri(&test)), "4"));

    let update = editor.client.action(&editor.cards, value, "Update");
    editor.apply(&update["edit"]);
    assert_eq!(editor.text(&test), game.read(&test).replace("(4, nettle", "(5, nettle"));
}

#[test]
fn a_broken_pin_cannot_be_waived() {
    let game = with_stronger_nettle();
    let waiver = json!({ "card": "nettle_sting", "rule": "test-expects", "reason": "Agreed." });
    game.write(CONFIG, json!({ "waivers": [waiver] }).to_string());
    game.assert_flagged(&["cards.json: test-expects", "cards.json: test-expects", "cards-lsp.json: unused-waiver"]);
}

#[test]
fn the_findings_of_the_java_follow_unasked_and_mind_its_buffers() {
    let game = with_stronger_nettle();
    let (mut client, cards, test) = (Client::start(), game.uri(CARDS), test_class("ThicketCardsTest"));
    let wait_for = |client: &mut Client, count: usize| while client.pushed(&cards).len() != count {};
    client.open(&cards, &game.read(CARDS));
    wait_for(&mut client, 2);
    client.open(&game.uri(&test), &game.read(&test));
    client.replace(&game.uri(&test), "(4, nettle", "(5, nettle");
    wait_for(&mut client, 1);
    client.replace(&game.uri(&test), "class Thicket", "@Disabled class Thicket");
    wait_for(&mut client, 0);
}

#[test]
fn a_pinned_field_and_a_fix_that_would_break_it_say_so() {
    let game = game();
    game.edit(CARDS, r#""FEEBLE", "value": 1"#, r#""FEEBLE", "value": 2"#);
    game.edit(CARDS, r#""FEEBLE", "value": 1"#, r#""FEEBLE", "value": 2"#);
    game.edit(&test_class("MarshCardsTest"), "FEEBLE, 2, 1", "FEEBLE, 2, 2");
    let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
    let fix = editor.client.action(&editor.cards, r#"2, "duration": 2"#, "Set the value");
    assert_eq!(fix["title"], "Set the value to 1 (breaks MarshCardsTest)");
    let hover = editor.client.ask("hover", &editor.cards, r#""POISON", "value": "#).to_string();
    assert!(hover.contains("In the tests") && hover.contains("ThicketCardsTest"), "{hover}");
}

#[test]
fn references_and_the_hover_list_every_file_that_names_a_card() {
    let game = game();
    game.write("core/assets/configs/quests.json", r#"{ "prize": "thorn_whip" }"#);
    let mut editor = Editor::open(&game, Habit::ShowsItsBuffers);
    let java = ["EveryCardTest", "LongFightTest", "MarshCardsTest", "PlayerDeckFactory", "RosterTest"];
    let mut others = java.map(|class| format!("{class}.java")).to_vec();
    others.extend(["cardAcquisitionPool.json".into(), "quests.json".into()]);
    let mut found = file_names(editor.client.ask("references", &editor.cards, "\"thorn"));
    found.retain(|name| name != "cards.json");
    assert_eq!(found, others);
    let hover = editor.client.ask("hover", &editor.cards, "\"thorn").to_string().replace('\\', "");
    assert!(others.iter().all(|name| hover.contains(name)), "{hover}");
}

#[test]
fn the_pool_completes_ids_and_leads_to_their_cards_even_when_opened_alone() {
    let game = game();
    let (mut client, pool) = (Client::start(), game.uri(POOL));
    client.open(&pool, &game.read(POOL).replace("moss_wall", "mo"));
    let offered = list(client.ask("completion", &pool, "\"mo"));
    assert_eq!(offered.iter().map(|item| &item["label"]).collect::<Vec<_>>(), ["moss_wall"]);
    let place = client.ask("definition", &pool, "\"fern");
    assert_eq!((&place["uri"], slice(&game.read(CARDS), &place["range"])), (&json!(game.uri(CARDS)), "\"fern_cloak\""));
}

#[test]
fn ids_that_a_deck_or_a_test_needs_must_exist() {
    let game = game();
    game.edit(&main_class("deck/PlayerDeckFactory"), "moss_wall", "moss_wal");
    game.edit(&test_class("ThicketCardsTest"), "sap_draught", "sap");
    game.assert_flagged(&[
        "PlayerDeckFactory.java: unknown-card: No card has the id `moss_wal`",
        "ThicketCardsTest.java: unknown-card: No card has the id `sap`",
    ]);
}

#[test]
fn targets_come_from_the_validator_or_it_says_that_they_do_not() {
    let game = game();
    game.edit(&main_class("EffectType"), "  BLOCK(", "  THORNS(false),\n  BLOCK(");
    game.write(CARDS, game.read(CARDS).replace("FORTIFY", "THORNS"));
    let refusal = game.findings().into_iter().find(|finding| finding["code"] == "effect-target").unwrap().to_string();
    assert!(refusal.contains("THORNS suits no target until isCompatibleWithTarget in CardValidator.java"), "{refusal}");

    game.edit(&main_class("CardValidator"), "kind.usesDuration()", "Rules.allow(kind)");
    let run = game.run(&["check"]);
    assert!(run.status == 0 && run.stderr.contains("cannot be read; using the built-in targets"), "{}", run.stderr);
}

#[test]
fn a_test_that_enforces_a_rule_makes_it_an_error_unless_the_config_lowers_it() {
    let game = game();
    game.edit(POOL, "\"moss_wall\",", "");
    game.write(&picture("moss_wall"), png::header(512, 384));
    game.change_cards(|cards| cards[6]["upgrade"] = Value::Null);
    game.edit(&test_class("CardUpgradeStandardTest"), "Set.of()", "Set.of(\"moss_wall\")");
    let findings = game.findings();
    let enforcers = [
        ("not-in-pool", "CardAcquisitionPoolTest"),
        ("artwork-size", "CommonCardWidgetTest"),
        ("missing-upgrade", "CardUpgradePreviewTest"),
    ];
    for (code, test) in enforcers {
        let finding = findings.iter().find(|finding| finding["code"] == code).unwrap();
        assert!(finding["severity"] == "error" && finding["message"].as_str().unwrap().contains(test), "{finding}");
    }
    let lowered: Value = enforcers.iter().map(|(code, _)| (*code, "warning")).collect();
    game.write(CONFIG, json!({ "rules": lowered }).to_string());
    assert_eq!(game.run(&["check"]).status, 0);
}

#[test]
fn the_pool_and_the_javas_lists_are_checked_as_files() {
    let conflict = "\n<<<<<<< ours\n\"a\",\n=======\n\"b\",\n>>>>>>> theirs\n";
    let (roster, pending) = (test_class("RosterTest"), test_class("CardUpgradeStandardTest"));
    for (file, old, new, expected) in [
        (POOL, "\"moss_wall\",", conflict, "merge-conflict"),
        (POOL, "\"moss_wall\",", "\"moss_wall\" \"x\",", "syntax"),
        (POOL, "eligibleCardIds", "ids", "broken-list"),
        (POOL, "\"moss_wall\",", "\"moss_wall\", \"moss_wall\",", "broken-list"),
        (POOL, "\"moss_wall\",", "\"moss_wall\", null,", "broken-list"),
        (&roster, "\"moss_wall\",", conflict, "merge-conflict"),
        (&roster, "\"moss_wall\",", "\"moss_wall\", \"moss_wall\",", "broken-list"),
        (&pending, "Set.of()", "Set.of(\"a\" \"b\")", "syntax"),
    ] {
        let game = game();
        game.edit(file, old, new);
        let start = format!("{}: {expected}", file.rsplit('/').next().unwrap());
        let flagged = game.flagged();
        assert!(flagged.iter().any(|line| line.starts_with(&start)), "{new}: {flagged:#?}");
        assert_eq!(game.run(&["check"]).status, 1);
    }
}

#[test]
fn glyphs_come_from_the_font_files() {
    let game = game();
    game.edit(CARDS, "Gain 3 Armour.", "Café’s wall. Gain 3 Armour.");
    game.assert_flagged(&[]);
    let glyphs: String = (32..127).chain([233]).map(|id| format!("char id={id} x=0 y=0\r\n")).collect();
    game.write("core/assets/flat-earth/skin/fonts/pixel_18.fnt", format!("chars count=96\r\n{glyphs}"));
    game.assert_flagged(&["cards.json: missing-glyph: The game's fonts have no `’`"]);
}
