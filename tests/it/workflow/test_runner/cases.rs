//! Cards come, go and change, and nobody types Java. Gradle and the formatter judge the result.

use serde_json::json;

use super::*;
use crate::ide::new_cards::describe;
use crate::support::checkout::CARDS;
use crate::support::editor::{Editor, Habit, Route};
use crate::support::game::{main_class, quick_gradle_game, updated_java};
use crate::support::java::assert_formatted;

/// Gives what `test --update` has said.
#[track_caller]
fn finish(game: &Folder) -> String {
    game.run(&["update"]);
    let run = run_tests(game, &["--update"]);
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    assert_eq!((game.flagged(), gradle_failures(game)), (Vec::new(), BTreeSet::new()));
    assert_formatted(&updated_java([game].into_iter()));
    run.stderr
}

#[track_caller]
fn assert_gradle_notices(game: &Folder, id: &str, effect: usize) {
    let cards = game.read(CARDS);
    game.change_cards(|cards| card_named(cards, id)["effects"][effect]["value"] = 1.into());
    assert!(gradle_failures(game).contains("EveryCardTest.everyCardPlays"), "{id}");
    game.write(CARDS, cards);
}

#[track_caller]
fn assert_has(game: &Folder, code: &str) {
    let text = game.read(EVERY_CARD_TEST);
    assert!(text.split_whitespace().collect::<Vec<&str>>().join(" ").contains(code), "{text}");
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn cards_are_added_copied_changed_renamed_and_removed_and_gradle_stays_green() {
    let game = quick_gradle_game();
    describe(&game, "Briar Lash", "Deal 9 damage.");
    describe(&game, "Bog Fang", "Deal 5 damage. Apply 2 Poison for 2 turns.");
    let mut editor = Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit);
    let position = editor.client.range_of(&editor.cards, "\"oak_stance\"")["end"].take();
    editor.run(
        json!({ "command": "cards-lsp.duplicateCard", "arguments": [{ "name": "Elm Stance", "position": position }] }),
    );
    editor.save_all();
    drop(editor);
    game.assert_only_lack_cases(&["briar_lash", "bog_fang", "elm_stance"]);
    assert_eq!(gradle_failures(&game), ["EveryCardTest.everyCardPlays".into()].into());
    let told = finish(&game);
    assert!(!told.contains("does not check") && told.contains("Updated 3 cases in 1 file"), "{told}");
    assert_has(&game, r#"case "briar_lash" -> wolves(battle, 291, 300);"#);
    assert_has(&game, r#"case "bog_fang" -> { wolves(battle, 295, 300); poisoned(battle.wolves.get(0), 2, 2); }"#);
    assert_has(&game, r#"case "elm_stance" -> battle.energy = 2;"#);
    for (id, effect) in [("briar_lash", 0), ("bog_fang", 1), ("elm_stance", 0)] {
        assert_gradle_notices(&game, id, effect);
    }

    game.commit();
    game.change_cards(|cards| {
        cards.retain(|card| card["id"] != "elm_stance");
        card_named(cards, "bog_fang")["effects"].as_array_mut().unwrap().remove(0);
        let poison = json!({ "type": "POISON", "value": 3, "duration": 4 });
        card_named(cards, "briar_lash")["effects"].as_array_mut().unwrap().push(poison);
        card_named(cards, "moss_wall")["id"] = "moss_bank".into();
        card_named(cards, "moss_bank")["effects"][0]["value"] = 4.into();
    });
    finish(&game);
    assert!(!game.read(EVERY_CARD_TEST).contains("elm_stance"));
    assert_has(&game, r#"case "bog_fang" -> poisoned(battle.wolves.get(0), 2, 2);"#);
    assert_has(&game, r#"case "briar_lash" -> { wolves(battle, 291, 300); poisoned(battle.wolves.get(0), 3, 4); }"#);
    assert_gradle_notices(&game, "briar_lash", 1);
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_case_that_would_not_check_its_card_is_not_written_and_a_string_changes_only_if_its_test_needs_it() {
    let game = quick_gradle_game();
    let strings = r#"@Test void strings() {
        String sound = "fern_cloak";
        assertEquals(9, Integer.parseInt("9" + sound.substring(sound.indexOf("cloak") + 5)));
        String unused = "fern_cloak";
        assertEquals(2, new Battle().play("fern_cloak").hero.block);
    }"#;
    let test = add_class(&game, "StringsTest", 0, strings);
    game.edit(&main_class("EffectType"), "  POISON(true),", "  POISON(true),\n  VULNERABLE(true),");
    game.edit(
        EVERY_CARD_TEST,
        "assertEquals(2, battle.hero.strength);",
        "assertEquals(2, battle.hero.strength);\nassertEquals(true, battle.hero.strength < 3);",
    );
    game.commit();
    let old = game.read(&test);
    game.edit(CARDS, "\"fern_cloak\"", "\"fern_cape\"");
    // The Block's statement may go with its effect, but not the bound that the Strength breaks.
    game.change_cards(|cards| card_named(cards, "oak_stance")["effects"] = json!([{ "type": "STRENGTH", "value": 3 }]));
    game.run(&["update"]);
    describe(&game, "Hex", "Deal 2 damage. Apply Vulnerable for 2 turns.");
    let cases = game.read(EVERY_CARD_TEST);

    let run = run_tests(&game, &["--update"]);
    let line = cases.lines().position(|line| line.contains("default -> throw")).unwrap() + 1;
    let advice = format!("EveryCardTest.java:{line}: left alone. No case could be made for `hex`");
    assert!(run.status == 1 && run.stderr.contains(&advice) && run.stderr.contains("VULNERABLE"), "{}", run.stderr);
    assert!(run.stdout.contains("\"id\": \"hex\"") && !run.stdout.contains("No card is at fault"), "{}", run.stdout);
    assert!(run.stderr.contains("An assertion in the case of `oak_stance` fails"), "{}", run.stderr);
    assert_eq!(game.read(EVERY_CARD_TEST), cases);
    assert_eq!(game.read(&test), old.replace("play(\"fern_cloak", "play(\"fern_cape"));
    assert!(!gradle_failures(&game).contains("StringsTest.strings"));
}
