//! Only some of the tests run, and yet the verdict is that of them all.

use super::*;
use crate::support::game::{gradle_game, picture, quick_gradle_game};

/// How many tests have run, and passed.
#[track_caller]
fn passing(game: &Folder, flags: &[&str]) -> usize {
    let run = run_tests(game, flags);
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    run.stdout.split(' ').nth(1).unwrap().parse().unwrap()
}

#[track_caller]
fn assert_fails(game: &Folder, test: &str) {
    let ours = names(&failures(game, &[]));
    assert!(ours.contains(test), "{ours:?}");
    assert_eq!(ours, gradle_failures(game));
    game.git(&["checkout", "--", "."]);
    passing(game, &[]);
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_test_runs_once_the_cards_a_file_or_a_class_that_it_uses_has_changed() {
    let game = gradle_game();
    let looks = r#"@Test void isThere() { assertTrue(com.badlogic.gdx.Gdx.files.internal("images/cards/fern_cloak.png").exists()); }"#;
    add_class(&game, "PictureTest", 0, looks);
    // Each adds a type to one table, which must not tie the second to the first, and so to the cards.
    let table = "static class Kind { static final java.util.Map<Class<?>, Kind> ALL = new java.util.HashMap<>(); }";
    add_class(
        &game,
        "FirstKindTest",
        1,
        &format!("{table} @Test void adds() {{ Kind.ALL.put(new Battle().getClass(), new Kind()); }}"),
    );
    add_class(
        &game,
        "SecondKindTest",
        2,
        "@Test void adds() { FirstKindTest.Kind.ALL.put(getClass(), new FirstKindTest.Kind()); }",
    );
    game.commit();
    let (all, picked) = (passing(&game, &[]), passing(&game, &[]));
    // DiceTest, RewardsTest, PictureTest, SecondKindTest and the two of PurseTest.
    assert_eq!((all - picked, passing(&game, &["--all"])), (6, all));
    assert!(run_tests(&game, &[]).stdout.contains("6 others did not need to run"));

    game.write(POOL, r#"{ "eligibleCardIds": ["thorn_whip"] }"#);
    assert_fails(&game, "RewardsTest.thereIsAChoice");
    game.remove(&picture("fern_cloak"));
    assert_fails(&game, "PictureTest.isThere");
    game.edit("core/src/main/com/csse3200/game/maps/Dice.java", "dice * 6", "dice * 8");
    assert_fails(&game, "DiceTest.twoDiceReachTwelve");

    // Only the first of these two opens the file. The other has the cards from a static field.
    tweak(&game, "bog_breath", Tweak::Cost);
    tweak(&game, "acorn_volley", Tweak::UpgradeValue);
    let ours = names(&failures(&game, &[]));
    assert!(ours.contains("MerchantTest.thePriceFollowsTheCost") && ours.contains("DeckTest.theVolleyIsUpgraded"));
    assert_eq!(ours, gradle_failures(&game));
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_test_that_needs_another_in_a_way_that_cannot_be_seen_gives_no_false_failure() {
    let game = quick_gradle_game();
    add_class(&game, "GivingTest", 1, r#"@Test void gives() { System.setProperty("weather", "rain"); }"#);
    let needs = r#"@Test void needs() { new Battle(); assertEquals("rain", System.getProperty("weather")); }"#;
    add_class(&game, "NeedingTest", 2, needs);
    game.commit();
    let all = passing(&game, &[]);
    // Without GivingTest it fails, and no card explains that. So the whole suite is asked, and the lesson is kept.
    assert_eq!(passing(&game, &[]), all);
    assert!(passing(&game, &[]) < all);
}
