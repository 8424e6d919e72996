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

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_null_passes_no_cards_on_but_a_value_that_only_new_cards_leave_does() {
    let game = quick_gradle_game();
    add_class(&game, "MusicTest", 1, r#"static String tune; @Test void starts() { tune = "march"; }"#);
    let stops =
        r#"@Test void stops() { MusicTest.tune = new Battle().play("moss_wall").energy < 9 ? "dirge" : null; }"#;
    add_class(&game, "StoppingTest", 2, stops);
    add_class(&game, "SilenceTest", 3, "@Test void isSilent() { assertNull(MusicTest.tune); }");
    game.commit();
    // Besides those two, DiceTest and RewardsTest are left out.
    assert_eq!(passing(&game, &[]) - passing(&game, &[]), 4);
    tweak(&game, "moss_wall", Tweak::Cost);
    assert_fails(&game, "SilenceTest.isSilent");
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_new_or_deleted_test_class_runs_with_its_neighbours_and_not_the_whole_suite() {
    let game = quick_gradle_game();
    add_class(&game, "RainTest", 1, r#"static String sky = "clear"; @Test void rains() { sky = "rain"; }"#);
    add_class(&game, "UmbrellaTest", 4, r#"@Test void isWet() { assertEquals("rain", RainTest.sky); }"#);
    game.commit();
    passing(&game, &[]);
    let picked = passing(&game, &[]);

    add_class(&game, "PuddleTest", 2, r#"@Test void isWet() { assertEquals("rain", RainTest.sky); }"#);
    game.edit("core/src/main/com/csse3200/game/services/Merchant.java", "\n}", "\n  static void rest() {}\n}");
    assert_eq!(passing(&game, &[]), picked + 2);
    game.commit();

    // UmbrellaTest has not changed, but now reads another class's value.
    let sun = add_class(&game, "SunTest", 3, r#"@Test void shines() { RainTest.sky = "sun"; }"#);
    assert_eq!(names(&failures(&game, &[])), ["UmbrellaTest.isWet".into()].into());
    game.remove(&sun);
    passing(&game, &[]);
    game.edit("core/src/test/com/csse3200/game/combat/RainTest.java", "@Order(1)", "@Order(5)");
    assert_fails(&game, "PuddleTest.isWet");
}
