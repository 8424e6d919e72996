//! `test --update`.

use super::*;
use crate::support::checkout::CARDS;
use crate::support::game::{quick_gradle_game, updated_java};
use crate::support::java::assert_formatted;
use crate::workflow::update::command::BALANCE_PASS;

#[test]
#[ignore = "needs a JDK and Gradle"]
fn after_each_kind_of_change_to_every_card_gradle_and_the_formatter_pass() {
    let (game, mut sources) = (quick_gradle_game(), Vec::new());
    let mut update = |what: &str| {
        let run = run_tests(&game, &["--update"]);
        assert!(run.status == 0 && run.stderr.contains(" → "), "{what}: {}{}", run.stdout, run.stderr);
        assert_eq!(gradle_failures(&game), BTreeSet::new(), "{what}");
        sources.extend(updated_java([&game].into_iter()));
    };
    // Nothing is committed in between, so each update meets the literals of those before.
    for kinds in [&[Tweak::UpgradeValue, Tweak::Value][..], &[Tweak::Cost, Tweak::Name, Tweak::Text]] {
        ids(&game).iter().for_each(|id| kinds.iter().for_each(|&kind| tweak(&game, id, kind)));
        update(&format!("{kinds:?}"));
    }
    sources.sort();
    sources.dedup();
    assert_formatted(&sources);
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_balance_pass_then_update_then_test_update_leaves_no_finding_and_gradle_green() {
    let game = quick_gradle_game();
    BALANCE_PASS.iter().for_each(|(old, new)| game.edit(CARDS, old, new));
    assert_eq!(game.run(&["update"]).status, 0);
    let run = run_tests(&game, &["--update"]);
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    assert_eq!((game.findings(), gradle_failures(&game)), (Vec::new(), BTreeSet::new()));
    assert!(BALANCE_PASS.iter().all(|(_, new)| game.read(CARDS).contains(new)));
    assert_formatted(&updated_java([&game].into_iter()));
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_broken_engine_is_no_cards_fault_and_is_never_written_into_a_test() {
    let game = quick_gradle_game();
    game.edit(BATTLE, "target.health += effect.value", "target.health += 2 * effect.value");
    let found = failures(&game, &["--update"]);
    assert_eq!(found.len(), 1);
    assert!(found[0]["card"].is_null() && found[0]["message"].as_str().unwrap().contains("No card is at fault"));

    // The draught's result now has two causes. The wall's has one.
    tweak(&game, "sap_draught", Tweak::Value);
    tweak(&game, "moss_wall", Tweak::Value);
    let run = run_tests(&game, &["--update"]);
    assert!(run.status == 1 && run.stderr.contains("left alone"), "{}", run.stderr);
    let test = game.read(EVERY_CARD_TEST);
    assert!(
        test.contains("assertEquals(64, battle.hero.health)") && test.contains("assertEquals(4, battle.hero.armour")
    );
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_bound_a_missing_id_and_a_shared_literal_are_reported_and_left_alone() {
    let game = quick_gradle_game();
    let shared = r#"int block = 2;
        org.junit.jupiter.api.Assertions.assertEquals(block, battle.play("fern_cloak").hero.block);
        org.junit.jupiter.api.Assertions.assertEquals(block, new Battle().play("oak_stance").hero.block);"#;
    add_test(&game, shared);
    let helped = r#"void atMost(int limit, int block) { assertTrue(block <= limit); }
        @Test void isSmall() {
          atMost(2, new Battle().play("oak_stance").hero.block);
          atMost(2, new Battle().play("fern_cloak").hero.block); }"#;
    let helped = game.read(&add_class(&game, "HelpedTest", 0, helped));
    game.commit();
    game.change_cards(|cards| {
        cards.push(cards[0].clone());
        cards.last_mut().unwrap()["id"] = "briar_whip".into();
        card_named(cards, "fern_cloak")["effects"][0]["value"] = 25.into();
        card_named(cards, "fern_cloak")["upgrade"]["effects"][0]["value"] = 30.into();
    });
    let cards = game.read(CARDS);
    let run = run_tests(&game, &["--update"]);
    assert_eq!((run.status, game.read(CARDS)), (1, cards));
    for (class, reason) in [
        ("LongFightTest", "a bound, a sum or a list. Change the card"),
        ("EveryCardTest", "briar_whip"),
        ("OddTest", "needs this value"),
    ] {
        let is_reported =
            |line: &str| [&format!("{class}.java:"), "left alone", reason].iter().all(|part| line.contains(part));
        assert!(run.stderr.lines().any(is_reported), "{class}: {}", run.stderr);
    }
    let line = helped.lines().position(|line| line.contains("fern_cloak")).unwrap() + 1;
    let in_caller = format!("HelpedTest.java:{line}: left alone. `block <= limit` is false, and the test expects true");
    assert!(run.stderr.contains(&in_caller), "{}", run.stderr);
    assert!(run.stdout.contains("has `briar_whip`, which the test does not expect"), "{}", run.stdout);
    let diff = game.git(&["diff", "--unified=0", "--", "*.java"]);
    assert!(
        diff.contains("assertEquals(25, battle.hero.block)") && !diff.contains("<= 2") && !diff.contains("OddTest")
    );
}
