//! Accepting and blaming among pulls, restores and merges, and what the commit hook knows of a run.

use serde_json::json;

use super::*;
use crate::ide::new_cards::describe;
use crate::support::checkout::CARDS;
use crate::support::game::{main_class, quick_gradle_game, updated_java};
use crate::support::java::assert_formatted;

fn add_whip_test(game: &Folder, name: &str, health: u32) -> String {
    let body = format!(r#"assertEquals({health}, new Battle().play("thorn_whip").wolves.get(0).health);"#);
    add_class(game, name, 0, &format!("@Test void hurts() {{ {body} }}"))
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_green_run_never_hides_the_committed_cards() {
    let game = quick_gradle_game();
    for _ in 0..2 {
        game.git(&["checkout", "."]);
        set_value(&game, "thorn_whip", 8);
        accept(&game, &[]);
    }
    // A teammate's test arrives with the old number.
    let pulled = add_whip_test(&game, "PulledTest", 294);
    game.git(&["add", &pulled]);
    game.git(&["commit", "--quiet", "--message=Add a test"]);
    accept(&game, &[]);
    assert!(game.read(&pulled).contains("assertEquals(292, "));
    game.commit();

    // A teammate's green commit adds an effect, and a card that has it.
    game.edit(&main_class("EffectType"), "  POISON(true),", "  POISON(true),\n  VULNERABLE(true),");
    describe(&game, "Hex", "Apply Vulnerable for 2 turns.");
    let case = "case \"hex\" -> assertEquals(2, battle.wolves.get(0).turnsOf(EffectType.VULNERABLE));";
    game.edit(EVERY_CARD_TEST, "default -> throw", &format!("{case}\n      default -> throw"));
    game.commit();
    set_value(&game, "reed_shield", 6);
    accept(&game, &[]);
    assert!(game.read(FIGHT_TEST).contains("reed_shield, 42"));
    assert_eq!(gradle_failures(&game), BTreeSet::new());
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn an_old_value_that_makes_up_for_a_change_to_the_engine_gets_no_blame() {
    let game = quick_gradle_game();
    for poison in [3, 4] {
        set_value(&game, "nettle_sting", poison);
        accept(&game, &[]);
        game.commit();
    }
    game.edit(BATTLE, "target.poison = effect.value", "target.poison = effect.value + 1");
    for is_committed in [false, true] {
        if is_committed {
            game.commit();
        }
        let found = failures(&game, &["--update"]);
        assert_eq!(names(&found), gradle_failures(&game));
        let blames_the_java = |failure: &Value| {
            failure["card"].is_null() && failure["message"].as_str().unwrap().contains("before Battle.java changed")
        };
        assert!(!found.is_empty() && found.iter().all(blames_the_java), "{found:#?}");
        assert_eq!(game.git(&["diff", "--", "*Test.java"]), "");
    }
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_failure_that_names_a_longer_id_does_not_blame_a_new_card() {
    let game = quick_gradle_game();
    describe(&game, "Bog", "Gain 3 Block.");
    add_test(&game, r#"assertEquals(99, CardConfigLoader.loadCards().size(), "bog_fang is missing");"#);
    let found = failures(&game, &[]);
    let card_of = |test: &str| &found.iter().find(|failure| failure["test"] == test).unwrap()["card"];
    assert_eq!([card_of("OddTest.odd"), card_of("EveryCardTest.everyCardPlays")], [&Value::Null, &json!("bog")]);
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn the_tests_of_a_removed_card_are_named_and_deleted_only_on_request() {
    let game = quick_gradle_game();
    game.change_cards(|cards| cards.retain(|card| card["id"] != "fern_cloak" && card["id"] != "oak_stance"));
    game.run(&["update"]);
    let before = game.read(FIGHT_TEST);
    let run = run_tests(&game, &["--update"]);
    assert_left_alone(&run, "LongFightTest", "`LongFightTest.aFreeCardStaysWeak` could be deleted");
    assert_left_alone(&run, "LongFightTest", "strengthAddsToTheNextAttack still uses `oak_stance`, which was removed");
    assert!(run.stderr.contains("--delete-tests") && !run.stderr.contains("Change the card"), "{}", run.stderr);
    assert_eq!(game.read(FIGHT_TEST), before);

    run_tests(&game, &["--update", "--delete-tests"]);
    let after = game.read(FIGHT_TEST);
    assert!(!after.contains("aFreeCardStaysWeak") && !after.contains("assertTrue"), "{after}");
    let failing = gradle_failures(&game);
    assert!(failing.contains("LongFightTest.strengthAddsToTheNextAttack"), "{failing:?}");
    assert_eq!(names(&failures(&game, &[])), failing);
    assert_formatted(&updated_java([&game].into_iter()));
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn either_side_of_a_conflict_over_one_number_can_be_accepted() {
    let game = quick_gradle_game();
    let raise = |effect: &'static str, values: [u32; 2], health: &'static str| {
        move |game: &Folder| {
            let [old, new] = values.map(|value| format!("\"{effect}\", \"value\": {value}"));
            game.edit(CARDS, &old, &new);
            game.run(&["update"]);
            accept(game, &[]);
            assert!(game.read(FIGHT_TEST).contains(health));
        }
    };
    game.diverge(raise("DAMAGE", [6, 7], "(291, "), raise("STRENGTH", [2, 4], "(290, "));
    for side in ["--ours", "--theirs"] {
        // As in a teammate's clone, which has run neither side.
        std::fs::remove_dir_all(game.path(".gradle/cache/cards-lsp/builds")).unwrap();
        assert_eq!(game.try_git(&["merge", "theirs"]).status, 1);
        assert!(game.run(&["merge"]).stderr.contains("Take either side"));
        game.git(&["checkout", side, FIGHT_TEST]);
        accept(&game, &[]);
        assert!(game.read(FIGHT_TEST).contains("assertEquals(289, "), "{side}");
        assert_eq!(gradle_failures(&game), BTreeSet::new());
        game.git(&["reset", "--hard", "--quiet"]);
    }
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn the_hook_refuses_the_very_files_on_which_a_card_has_failed() {
    let game = quick_gradle_game();
    let hook = || game.run_command(program(&game).args(["check", "--staged", "--quiet"]), "");
    set_value(&game, "sap_draught", 5);
    game.git(&["add", "--all"]);
    assert_eq!(hook().status, 0);
    run_tests(&game, &[]);
    let refusal = hook();
    assert!(refusal.status == 1 && refusal.stderr.contains("`sap_draught` makes EveryCardTest.everyCardPlays fail"));

    // The commit is still red while the accepted test is not staged.
    accept(&game, &[]);
    assert_eq!(hook().status, 1);
    // Of any other Java, nothing is known.
    let other = add_whip_test(&game, "OtherTest", 294);
    game.git(&["add", &other]);
    assert_eq!(hook().status, 0);
    game.git(&["rm", "--force", "--quiet", &other]);
    game.git(&["add", "--all"]);
    assert_eq!(hook().status, 0);
}
