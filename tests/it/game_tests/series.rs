//! A long series of saves in one server. After each, the editor shows what Gradle's whole suite says.
#![cfg(unix)]

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::author::Author;
use super::*;
use crate::support::checkout::CARDS;
use crate::support::game::gradle_game;

const SAVES: usize = OTHER_EDITS.len() + 1;
const PURSE: &str = "core/src/main/com/csse3200/game/services/Purse.java";
const DICE: &str = "core/src/main/com/csse3200/game/maps/Dice.java";
const DEN: &str = "core/src/test/resources/maps/den.json";
/// Each breaks some tests.
const OTHER_EDITS: [(&str, &str, &str); 4] = [
    (BATTLE, "BITE = 12", "BITE = 13"),
    (PURSE, "gold = 100", "gold = 90"),
    (DICE, "dice * 6", "dice * 8"),
    (DEN, "2", "3"),
];

#[test]
#[ignore = "needs a JDK and Gradle"]
fn every_save_in_one_server_agrees_with_gradles_whole_suite() {
    let game = gradle_game();
    let mut author = Author::new(&game);
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let mut verdicts = BTreeSet::new();
    author.run();
    author.verdict();
    for save in 0..SAVES {
        // Each save puts back what the one before has broken. All but the last break another file, and a random card.
        let mut changed: Vec<String> = game.git(&["diff", "--name-only"]).lines().map(String::from).collect();
        game.git(&["checkout", "--", "."]);
        if let Some(&(file, old, new)) = OTHER_EDITS.get(save) {
            game.edit(file, old, new);
            changed.extend([file.into(), CARDS.into()]);
            let id = &ids(&game)[random.random_range(0..ids(&game).len())];
            tweak(&game, id, Tweak::ALL[random.random_range(0..Tweak::ALL.len())]);
        }
        changed.iter().for_each(|file| author.client.report(&game.uri(file)));
        let shown = author.client.text(&author.uri).to_owned();
        author.client.replace(&author.uri, &shown, &game.read(CARDS));
        author.save();

        let (lenses, errors, gradles) = (author.verdict(), author.errors(), gradle_failures(&game));
        let is_pass = lenses.iter().all(|lens| lens.contains("Tests pass"));
        assert_eq!(is_pass, gradles.is_empty(), "save {save}: {lenses:?}, {gradles:?}");
        assert_shown(&errors, &gradles, save);
        assert_eq!(jvms_of(&game).len(), 2, "save {save}");
        verdicts.insert(gradles);
    }
    assert!(verdicts.contains(&BTreeSet::new()) && verdicts.len() > SAVES / 2, "{verdicts:?}");
}

/// A failure that reading has found too is shown only once, under its class's name.
#[track_caller]
fn assert_shown(errors: &[Value], failed: &BTreeSet<String>, save: usize) {
    let (run, read): (Vec<&Value>, Vec<&Value>) = errors.iter().partition(|error| error["code"] == "test-fails");
    let test_of = |error: &&Value| {
        let words: Vec<&str> = error["message"].as_str().unwrap().split(' ').collect();
        let test = words.windows(2).rfind(|pair| pair[0].contains('.') && pair[1].starts_with("fail"));
        test.unwrap_or_else(|| panic!("no test is named in {error}"))[0].to_owned()
    };
    let ours: BTreeSet<String> = run.iter().map(test_of).collect();
    assert!(ours.is_subset(failed), "save {save}: {ours:?} against {failed:?}");
    for test in failed.difference(&ours) {
        let class = test.split('.').next().unwrap();
        assert!(read.iter().any(|error| error.to_string().contains(class)), "save {save}: {test} is not in {errors:?}");
    }
}
