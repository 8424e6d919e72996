//! The rule for accepting: a value is written only if the cards alone have changed it.

use super::*;
use crate::support::checkout::CARDS;
use crate::support::game::quick_gradle_game;

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_change_of_mind_and_an_early_commit_are_no_dead_ends() {
    let game = quick_gradle_game();
    set_value(&game, "thorn_whip", 8);
    accept(&game, &[]);
    set_value(&game, "thorn_whip", 7);
    accept(&game, &[]);
    assert!(game.read(EVERY_CARD_TEST).contains("wolves(battle, 293, 300)"));
    set_value(&game, "thorn_whip", 6);
    accept(&game, &[]);
    assert_eq!(game.git(&["diff", "--", "*.java"]), "");

    // A pinned value that was accepted is ours, so an update replaces it.
    game.edit(CARDS, "\"value\": 6", "\"value\": 8");
    accept(&game, &[]);
    game.edit(CARDS, "\"value\": 8", "\"value\": 7");
    game.run(&["update"]);
    assert!(game.git(&["diff", "--", "*.java"]).contains("WHIP_DAMAGE = 7;"));
    game.git(&["restore", "."]);

    // As in a new clone, where no green run is remembered.
    set_value(&game, "sap_draught", 5);
    game.commit();
    tweak(&game, "moss_wall", Tweak::Text);
    game.commit();
    std::fs::remove_dir_all(game.path(".gradle/cache/cards-lsp/builds")).unwrap();
    accept(&game, &[]);
    assert!(game.read(EVERY_CARD_TEST).contains("assertEquals(65, battle.hero.health)"));
    assert_eq!(gradle_failures(&game), BTreeSet::new());
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_leak_a_new_branch_a_rule_and_a_shifted_effect_are_never_written() {
    let game = quick_gradle_game();
    // This passes in Gradle's order, and would give 57 if the changed card's class ran first.
    let before = "static int health = 60; @Test void isWhole() { new Battle(); assertEquals(60, health); }";
    let after = r#"@Test void hurts() { BeforeTest.health -= 3; new Battle().play("thorn_whip"); }"#;
    let branch = r#"@Test void kills() {
        Battle battle = new Battle().play("thorn_whip");
        if (battle.wolves.get(0).health < 294) {
          assertEquals(5, battle.energy);
        } }"#;
    let rule = r#"@Test void isFair() {
        long offenders = CardConfigLoader.loadCards().stream().filter(card -> card.effects[0].value > 6).count();
        assertEquals(0, offenders); }"#;
    let shifted = r#"@Test void isFeebleFirst() {
        var effects = CardCache.library().getCard("bog_breath").get().effects;
        assertEquals(EffectType.FEEBLE, effects[0].type);
        assertEquals(1, effects[0].value); }"#;
    let classes = [("Before", before), ("After", after), ("Branch", branch), ("Rule", rule), ("Shifted", shifted)];
    let paths: Vec<String> =
        (1..).zip(classes).map(|(order, (name, code))| add_class(&game, &format!("{name}Test"), order, code)).collect();
    game.commit();
    tweak(&game, "thorn_whip", Tweak::Value);
    game.change_cards(|cards| _ = card_named(cards, "bog_breath")["effects"].as_array_mut().unwrap().remove(0));

    let run = run_tests(&game, &["--update"]);
    assert_left_alone(&run, "BranchTest", "nothing shows that it has ever held");
    assert_left_alone(&run, "RuleTest", "a rule for all the cards");
    assert_left_alone(&run, "ShiftedTest", "another effect's");
    paths.iter().for_each(|path| assert_eq!(game.git(&["diff", "--", path]), ""));
    assert!(game.read(EVERY_CARD_TEST).contains("wolves(battle, 293, 300)"));
    assert_eq!(names(&failures(&game, &[])), gradle_failures(&game));
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_coin_toss_is_blamed_on_no_card_and_is_never_written() {
    let game = quick_gradle_game();
    // The tosses follow a counter, so that this test of ours gives the same result each time.
    let toss = format!(
        r#"Path counter = Path.of({:?});
        Files.writeString(counter, "+", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        int side = new java.util.SplittableRandom(Files.size(counter)).nextBoolean() ? 1 : 2;
        assertEquals(1, side);"#,
        game.path(".gradle/tosses")
    );
    add_test(&game, &toss);
    game.commit();
    let mut lost_tosses = 0;
    for _ in 0..6 {
        tweak(&game, "fern_cloak", Tweak::Text);
        for failure in failures(&game, &["--update"]) {
            assert_eq!((&failure["test"], &failure["card"]), (&"OddTest.odd".into(), &Value::Null));
            lost_tosses += 1;
        }
        assert_eq!(game.git(&["diff", "--", "*/OddTest.java"]), "");
    }
    assert!(lost_tosses >= 2);
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_result_that_only_the_games_new_code_gives_must_be_confirmed() {
    let game = quick_gradle_game();
    // On the old cards, this fault does not show.
    game.edit(BATTLE, "target.health += effect.value", "target.health += effect.value > 4 ? 20 : effect.value");
    set_value(&game, "sap_draught", 5);
    set_value(&game, "moss_wall", 4);
    let run = run_tests(&game, &["--update"]);
    assert_left_alone(&run, "EveryCardTest", "64 → 80, but the game gives this only since Battle.java changed");
    let test = game.read(EVERY_CARD_TEST);
    assert!(
        test.contains("assertEquals(64, battle.hero.health)") && test.contains("assertEquals(4, battle.hero.armour")
    );

    accept(&game, &["--with-code-changes"]);
    assert!(game.read(EVERY_CARD_TEST).contains("assertEquals(80, battle.hero.health)"));
}
