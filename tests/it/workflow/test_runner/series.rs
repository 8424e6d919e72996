//! A seeded series of a team's steps in one server. After each, the editor shows what Gradle's whole suite says.
#![cfg(unix)]

use proptest::prelude::RngExt;

use super::author::Author;
use super::*;
use crate::support::checkout::CARDS;
use crate::support::game::gradle_game;
use crate::support::property::seeded_runner;

const PURSE: &str = "core/src/main/com/csse3200/game/services/Purse.java";
const DICE: &str = "core/src/main/com/csse3200/game/maps/Dice.java";
const DEN: &str = "core/src/test/resources/maps/den.json";
/// Each breaks some tests.
const OTHER_EDITS: [(&str, &str, &str); 4] = [
    (BATTLE, "BITE = 12", "BITE = 13"),
    (PURSE, "gold = 100", "gold = 90"),
    (DICE, "dice * 6", "dice * 8"),
    (DEN, ": 2", ": 3"),
];
/// The tests expect only plain numbers of these.
const PLAIN_CARDS: [&str; 4] = ["thorn_whip", "sap_draught", "moss_wall", "nettle_sting"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    EditCard,
    Accept,
    Restore,
    RestoreTests,
    Commit,
    PullTest,
    /// One of [`OTHER_EDITS`], for this step only.
    BreakJava(usize),
    RefactorJava,
}

/// The seed puts these in order. Within one, each step needs those before it.
const EPISODES: [&[Step]; 7] = [
    &[Step::EditCard, Step::Accept, Step::RestoreTests, Step::Accept],
    &[Step::EditCard, Step::PullTest, Step::Accept, Step::Restore],
    &[Step::EditCard, Step::RefactorJava, Step::Accept, Step::Commit],
    &[Step::BreakJava(0)],
    &[Step::EditCard, Step::BreakJava(1), Step::Accept],
    &[Step::BreakJava(2)],
    &[Step::BreakJava(3)],
];

#[test]
#[ignore = "needs a JDK and Gradle"]
fn every_step_in_one_server_agrees_with_gradles_whole_suite() {
    let (game, mut random) = (gradle_game(), seeded_runner(7).new_rng());
    let mut episodes = EPISODES;
    episodes.sort_by_cached_key(|_| random.random_range(0..u32::MAX));
    let (mut author, mut verdicts, mut card) = (Author::new(&game), BTreeSet::new(), PLAIN_CARDS[0]);
    author.run();
    author.verdict();
    for (number, step) in episodes.concat().into_iter().enumerate() {
        match step {
            Step::EditCard => {
                card = PLAIN_CARDS[random.random_range(0..PLAIN_CARDS.len())];
                let value = card_named(&mut game.cards(), card)["effects"][0]["value"].as_i64().unwrap();
                set_value(&game, card, value + random.random_range(1..3));
            }
            Step::Accept => author.accept(),
            Step::Restore => drop(game.git(&["checkout", "--", "."])),
            Step::RestoreTests => drop(game.git(&["checkout", "--", "*/combat/*Test.java"])),
            Step::Commit => game.commit(),
            Step::PullTest => pull_test(&game, card),
            Step::BreakJava(index) => game.edit(OTHER_EDITS[index].0, OTHER_EDITS[index].1, OTHER_EDITS[index].2),
            Step::RefactorJava => game.edit(BATTLE, "energy -= cost", "energy = energy - cost"),
        }
        if step != Step::Accept {
            author.reload();
        }
        let (lenses, errors, gradles) = (author.verdict(), author.errors(), gradle_failures(&game));
        assert_eq!(lenses[0].contains("Tests pass"), gradles.is_empty(), "{number} {step:?}: {lenses:?}, {gradles:?}");
        assert!(step != Step::Accept || gradles.is_empty(), "{number}: {gradles:?}");
        assert_shown(&errors, &gradles, number);
        assert_eq!(jvms_of(&game).len(), 2, "step {number}");
        verdicts.insert(gradles);
        if let Step::BreakJava(index) = step {
            game.edit(OTHER_EDITS[index].0, OTHER_EDITS[index].2, OTHER_EDITS[index].1);
            author.client.report(&game.uri(OTHER_EDITS[index].0));
        }
    }
    assert!(verdicts.contains(&BTreeSet::new()) && verdicts.len() > OTHER_EDITS.len(), "{verdicts:?}");
}

/// Commits a test that expects the card's committed value.
fn pull_test(game: &Folder, id: &str) {
    let mut committed: Value = serde_json::from_str(&game.git(&["show", &format!("HEAD:{CARDS}")])).unwrap();
    let value = &card_named(committed["cards"].as_array_mut().unwrap(), id)["effects"][0]["value"];
    let body = format!(r#"assertEquals({value}, CardCache.library().getCard("{id}").get().effects[0].value);"#);
    game.git(&["add", &add_class(game, "PulledTest", 0, &format!("@Test void pins() {{ {body} }}"))]);
    game.git(&["commit", "--quiet", "--message=Add a test"]);
}

/// A failure that reading has found too is shown only once, under its class's name.
#[track_caller]
fn assert_shown(errors: &[Value], failed: &BTreeSet<String>, step: usize) {
    let (run, read): (Vec<&Value>, Vec<&Value>) = errors.iter().partition(|error| error["code"] == "test-fails");
    let test_of = |error: &&Value| {
        let words: Vec<&str> = error["message"].as_str().unwrap().split(' ').collect();
        let test = words.windows(2).rfind(|pair| pair[0].contains('.') && pair[1].starts_with("fail"));
        test.unwrap_or_else(|| panic!("no test is named in {error}"))[0].to_owned()
    };
    let ours: BTreeSet<String> = run.iter().map(test_of).collect();
    assert!(ours.is_subset(failed), "step {step}: {ours:?} against {failed:?}");
    for test in failed.difference(&ours) {
        let class = test.split('.').next().unwrap();
        assert!(read.iter().any(|error| error.to_string().contains(class)), "step {step}: {test} is not in {errors:?}");
    }
}
