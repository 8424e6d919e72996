//! We fail the tests that Gradle fails, and blame the card that was changed.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::*;
use crate::support::checkout::CARDS;
use crate::support::game::quick_gradle_game;

type Edit = Box<dyn Fn(&mut Vec<Value>)>;

fn set(id: &'static str, field: &'static str, value: Value) -> (String, Edit) {
    (id.into(), Box::new(move |cards| *card_named(cards, id).pointer_mut(field).unwrap() = value.clone()))
}

/// Each with the card that it changes.
fn single_edits(game: &Folder) -> Vec<(String, Edit)> {
    let with_kind = |(id, kind): (String, Tweak)| -> (String, Edit) {
        (id.clone(), Box::new(move |cards| kind.make(card_named(cards, &id))))
    };
    let mut edits: Vec<(String, Edit)> = ids(game).into_iter().zip(Tweak::ALL).map(with_kind).collect();
    let add_twin = |cards: &mut Vec<Value>| {
        cards.push(cards[0].clone());
        cards.last_mut().unwrap()["id"] = "briar_whip".into();
    };
    edits.extend([
        set("nettle_sting", "/effects/0/duration", json!(2)),
        set("acorn_volley", "/target", json!("SINGLE_ENEMY")),
        set("sap_draught", "/rarity", json!("RARE")),
        set("fern_cloak", "/effects/0/value", json!(25)),
        set("moss_wall", "/effects/0/type", json!("ARMOUR")),
        ("briar_whip".into(), Box::new(add_twin)),
        ("reed_shield".into(), Box::new(|cards| cards.retain(|card| card["id"] != "reed_shield"))),
    ]);
    edits
}

/// For each failing test, the cards that we blame.
#[track_caller]
fn blames_after(game: &Folder, edits: &[&Edit]) -> BTreeMap<String, BTreeSet<String>> {
    game.git(&["checkout", "--", CARDS]);
    game.change_cards(|cards| edits.iter().for_each(|edit| edit(cards)));
    let (cards, mut blames) = (game.read(CARDS), BTreeMap::<String, BTreeSet<String>>::new());
    for failure in failures(game, &[]) {
        let card = failure["card"].as_str().unwrap_or_else(|| panic!("no card is blamed: {failure}"));
        blames.entry(failure["test"].as_str().unwrap().into()).or_default().insert(card.into());
    }
    assert_eq!(game.read(CARDS), cards);
    assert_eq!(game.git(&["status", "--porcelain"]), format!(" M {CARDS}\n"));
    assert_eq!(blames.keys().cloned().collect::<BTreeSet<String>>(), gradle_failures(game));
    blames
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn each_kind_of_edit_fails_just_what_gradle_fails_and_is_blamed() {
    let game = quick_gradle_game();
    let edits = single_edits(&game);
    let mut alone: Vec<BTreeSet<String>> = Vec::new();
    for (index, (id, edit)) in edits.iter().enumerate() {
        let blames = blames_after(&game, &[edit]);
        assert!(blames.values().flatten().all(|card| card == id), "edit {index} of {id}: {blames:?}");
        alone.push(blames.into_keys().collect());
    }
    assert!(alone.iter().filter(|failed| !failed.is_empty()).count() > edits.len() / 2);

    // Together, a card is to blame for the tests that its change fails by itself.
    for group in [&[0, 5, 8][..], &[10, 2, 6]] {
        let mut expected: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (&index, test) in group.iter().flat_map(|index| alone[*index].iter().map(move |test| (index, test))) {
            expected.entry(test.clone()).or_default().insert(edits[index].0.clone());
        }
        let together: Vec<&Edit> = group.iter().map(|&index| &edits[index].1).collect();
        assert_eq!(blames_after(&game, &together), expected, "edits {group:?}");
    }
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_failure_is_on_the_changed_field_and_gradle_starts_only_for_new_java() {
    let game = quick_gradle_game();
    game.write("gradlew", "#!/bin/sh\nmkdir -p .gradle; echo >>.gradle/starts\nexec gradle \"$@\"\n");
    game.commit();
    game.edit(CARDS, "\"value\": 3, \"duration\": 0 }]", "\"value\": 4, \"duration\": 0 }]");
    game.edit(CARDS, "Gain 3 Armour", "Gain 4 Armour");
    let found = failures(&game, &[]);
    let failure = found.iter().find(|failure| failure["test"] == "EveryCardTest.everyCardPlays").unwrap();
    assert_eq!((&failure["code"], &failure["card"]), (&json!("test-fails"), &json!("moss_wall")));
    assert!(
        failure["message"]
            .as_str()
            .unwrap()
            .starts_with("`battle.hero.armour` is 4, and the test expects 3 (armour). `moss_wall` makes"),
        "{failure}"
    );
    let line = game.read(CARDS).lines().nth(failure["line"].as_u64().unwrap() as usize - 1).unwrap().to_owned();
    assert!(line.contains("FORTIFY"), "{line}");
    assert!(run_tests(&game, &["--format", "github"]).stdout.starts_with("::error "));

    game.commit();
    assert!(failures(&game, &[]).iter().all(|failure| failure["card"] == "moss_wall"));
    assert!(failures(&game, &["--since", "HEAD~"]).iter().all(|failure| failure["card"] == "moss_wall"));
    assert_eq!(game.read(".gradle/starts"), "\n");

    std::fs::remove_dir_all(game.path(".git")).unwrap();
    assert_eq!(failures(&game, &[]).len(), found.len());
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn a_test_task_that_does_more_than_start_a_jvm_is_run_by_gradle() {
    let game = quick_gradle_game();
    game.edit("build.gradle", "useJUnitPlatform()", "useJUnitPlatform()\n exclude '**/LongFightTest*'");
    game.commit();
    tweak(&game, "nettle_sting", Tweak::Value);
    let found = failures(&game, &[]);
    assert!(found.iter().all(|failure| failure["card"] == "nettle_sting"), "{found:?}");
    assert_eq!(names(&found), gradle_failures(&game));
}
