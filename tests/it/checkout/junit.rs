//! Our verdict on edits to a game, and our updates to its tests, judged by JUnit itself.

use serde_json::{Value, json};

use crate::support::checkout::{CARDS, POOL};
use crate::support::editor::{Editor, Habit};
use crate::support::game::{game, junit_failures, main_class, picture, test_class, updated_java};
use crate::support::java::assert_formatted;
use crate::support::{Folder, png};

type Edit = (String, Box<dyn Fn(&Folder)>);
type CardEdit = (&'static str, fn(&mut Value));

fn add(number: &mut Value, more: i64) {
    *number = json!(number.as_i64().unwrap() + more);
}

fn append(text: &mut Value, more: &str) {
    *text = json!(text.as_str().unwrap().to_owned() + more);
}

fn switch(name: &mut Value, one: &str, other: &str) {
    *name = json!(if name == one { other } else { one });
}

fn both_versions(card: &mut Value, change: fn(&mut Value)) {
    change(card);
    change(&mut card["upgrade"]);
}

fn effects(version: &mut Value) -> &mut Vec<Value> {
    version["effects"].as_array_mut().unwrap()
}

/// Each is made to each card.
const CARD_EDITS: [CardEdit; 16] = [
    ("dearer", |card| add(&mut card["cost"], 1)),
    ("upgrade cheaper", |card| add(&mut card["upgrade"]["cost"], -1)),
    ("stronger", |card| add(&mut card["effects"][0]["value"], 1)),
    ("last effect weaker", |card| add(&mut effects(card).last_mut().unwrap()["value"], -1)),
    ("upgrade far stronger", |card| add(&mut effects(&mut card["upgrade"]).last_mut().unwrap()["value"], 1000)),
    ("longer", |card| both_versions(card, |version| add(&mut version["effects"][0]["duration"], 1))),
    ("reworded", |card| append(&mut card["description"], " \"Quoted\", with a \\, and long enough for a new line.")),
    ("upgrade reworded", |card| append(&mut card["upgrade"]["description"], " Again.")),
    ("renamed", |card| {
        append(&mut card["name"], " of the Very Deep and Very Old Wood");
        card["upgrade"]["name"] = json!(format!("{}+", card["name"].as_str().unwrap()));
    }),
    ("other rarity", |card| both_versions(card, |version| switch(&mut version["rarity"], "RARE", "COMMON"))),
    ("other type", |card| switch(&mut card["type"], "POWER", "SKILL")),
    ("other target", |card| switch(&mut card["target"], "ALL_ENEMIES", "SINGLE_ENEMY")),
    ("lore", |card| card["lore"] = json!("Found under a log.")),
    ("no upgrade", |card| card["upgrade"] = Value::Null),
    ("effects reversed", |card| both_versions(card, |version| effects(version).reverse())),
    ("one more effect", |card| {
        both_versions(card, |version| {
            let first = version["effects"][0].clone();
            effects(version).push(first);
        });
    }),
];

fn add_card(game: &Folder, id: &str, is_offered: bool) {
    game.change_cards(|cards| {
        cards.push(cards[8].clone());
        cards.last_mut().unwrap()["id"] = json!(id);
    });
    if is_offered {
        game.edit(POOL, "[", &format!("[\n    {id:?},"));
    }
}

fn remove_card(game: &Folder, id: &str) {
    game.change_cards(|cards| cards.retain(|card| card["id"] != id));
    let ids: Vec<Value> = game.cards().iter().map(|card| card["id"].clone()).collect();
    game.write(POOL, json!({ "eligibleCardIds": ids }).to_string());
}

fn use_new_effect(game: &Folder, constant: &str, card: usize, duration: i64) {
    game.edit(&main_class("EffectType"), "  BLOCK(", &format!("  {constant},\n  BLOCK("));
    game.change_cards(|cards| {
        both_versions(&mut cards[card], |version| version["effects"][0]["type"] = json!("THORNS"));
        add(&mut cards[card]["effects"][0]["duration"], duration);
        add(&mut cards[card]["upgrade"]["effects"][0]["duration"], duration);
    });
}

fn postpone_upgrade(game: &Folder) {
    game.change_cards(|cards| cards[8]["upgrade"] = Value::Null);
    game.edit(&test_class("CardUpgradeStandardTest"), "Set.of()", "Set.of(\"fern_cloak\")");
}

type GameEdit = (&'static str, fn(&Folder));
const GAME_EDITS: [GameEdit; 22] = [
    ("nothing", |_| {}),
    ("cards reordered", |game| game.change_cards(|cards| cards.reverse())),
    ("new card", |game| add_card(game, "ivy_snare", true)),
    ("new card outside the pool", |game| add_card(game, "ivy_snare", false)),
    ("one card for another", |game| {
        add_card(game, "ivy_snare", true);
        remove_card(game, "fern_cloak");
    }),
    ("not offered", |game| game.edit(POOL, "\"moss_wall\",", "")),
    ("not offered, and no test of it", |game| {
        game.edit(POOL, "\"moss_wall\",", "");
        game.remove(&test_class("CardAcquisitionPoolTest"));
    }),
    ("offered twice", |game| game.edit(POOL, "\"moss_wall\",", "\"moss_wall\", \"moss_wall\",")),
    ("unknown card offered", |game| game.edit(POOL, "[", "[\"ivy_snare\",")),
    ("pool in conflict", |game| game.edit(POOL, "[", "[\n<<<<<<< ours\n=======\n>>>>>>> theirs")),
    ("pool without its key", |game| game.edit(POOL, "eligibleCardIds", "cardIds")),
    ("small picture", |game| game.write(&picture("moss_wall"), png::header(512, 384))),
    ("small picture, and no test of it", |game| {
        game.write(&picture("moss_wall"), png::header(512, 384));
        game.remove(&test_class("CommonCardWidgetTest"));
    }),
    ("small picture, and a test that does not look at the size", |game| {
        game.write(&picture("moss_wall"), png::header(512, 384));
        let assertion = "assertEquals(List.of(1024, 768), List.of(png.getInt(16), png.getInt(20)), card.id);";
        game.edit(&test_class("CommonCardWidgetTest"), assertion, "assertEquals(13, png.getInt(8)); // 1024, 768");
    }),
    ("pending", postpone_upgrade),
    ("pending, and no preview test", |game| {
        postpone_upgrade(game);
        game.remove(&test_class("CardUpgradePreviewTest"));
    }),
    ("new effect", |game| use_new_effect(game, "THORNS(false)", 8, 0)),
    ("new effect that the validator names", |game| {
        use_new_effect(game, "THORNS(false)", 8, 0);
        game.edit(
            &main_class("CardValidator"),
            "EffectType.FORTIFY",
            "EffectType.FORTIFY\n        || kind == EffectType.THORNS",
        );
    }),
    ("new lasting effect on oneself", |game| use_new_effect(game, "THORNS(true)", 8, 2)),
    ("new lasting effect on enemies", |game| use_new_effect(game, "THORNS(true)", 7, 2)),
    ("unknown card in the first deck", |game| game.edit(&main_class("deck/PlayerDeckFactory"), "moss_wall", "moss")),
    ("id repeated in a set", |game| game.edit(&test_class("RosterTest"), "\"acorn_volley\")", "\"reed_shield\")")),
];

fn edits() -> Vec<Edit> {
    let mut edits: Vec<Edit> = GAME_EDITS.map(|(name, edit)| (name.into(), Box::new(edit) as _)).into();
    for (index, card) in game().cards().iter().enumerate() {
        let id = card["id"].as_str().unwrap().to_owned();
        for (name, edit) in CARD_EDITS {
            edits.push((
                format!("{id}: {name}"),
                Box::new(move |game| game.change_cards(|cards| edit(&mut cards[index]))),
            ));
        }
        edits.push((format!("{id}: removed"), Box::new(move |game| remove_card(game, &id))));
    }
    edits
}

fn errors(game: &Folder) -> Vec<String> {
    let findings: Vec<Value> = serde_json::from_str(&game.run(&["check", "--format", "json"]).stdout).unwrap();
    // The referee leaves out the tagged test that has the cases. `workflow/test_runner/cases.rs` has Gradle judge that rule.
    let errors =
        findings.into_iter().filter(|finding| finding["severity"] == "error" && finding["code"] != "missing-case");
    errors.map(|finding| format!("{}: {}", finding["code"].as_str().unwrap(), finding["message"])).collect()
}

/// Takes one "Update the test" after another, without saving in between. Says whether there was one.
fn update_tests(game: &Folder) -> bool {
    let mut editor = Editor::open(game, Habit::ShowsItsBuffers);
    // The first answer need not wait for the Java.
    editor.messages();
    let mut taken = 0;
    while let Some(action) = editor.client.pull(&editor.cards).iter().find_map(|finding| {
        let actions = editor.client.actions_in(&editor.cards, &finding["range"], Value::Null);
        actions.into_iter().find(|action| action["title"].as_str().unwrap().starts_with("Update the test"))
    }) {
        editor.apply(&action["edit"]);
        taken += 1;
        assert!(taken < 20, "the updates never end: {action}");
    }
    assert_eq!(editor.text(CARDS), game.read(CARDS));
    editor.save_all();
    taken > 0
}

/// Asserts that we give an error exactly where JUnit fails, and says which games pass.
fn assert_same_verdicts(games: &[(&String, Folder)]) -> Vec<bool> {
    let failures = junit_failures(games.iter().map(|(_, game)| game));
    assert_eq!(failures.len(), games.len());
    let mut differences = String::new();
    for ((name, game), failure) in games.iter().zip(&failures) {
        let errors = errors(game);
        if errors.is_empty() != failure.is_none() {
            differences += &format!("{name}: we say {errors:?}, JUnit says {failure:?}\n");
        }
    }
    assert!(differences.is_empty(), "{differences}");
    failures.iter().map(Option::is_none).collect()
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn an_error_exactly_when_junit_fails_and_updated_tests_pass() {
    let edits = edits();
    let mut games: Vec<(&String, Folder)> = edits.iter().map(|(name, _)| (name, game())).collect();
    edits.iter().zip(&games).for_each(|((_, edit), (_, game))| edit(game));
    let passing = assert_same_verdicts(&games).into_iter().filter(|&passes| passes).count();
    println!("{} edits, of which {passing} pass", games.len());
    assert!(passing >= 50 && games.len() - passing >= 50);

    games.retain(|(_, game)| update_tests(game));
    let passes = assert_same_verdicts(&games);
    // The rest break more than a value: a starter deck, say, or a list of expected effects.
    let passing = passes.into_iter().filter(|&passes| passes).count();
    println!("{} updated, of which {passing} pass", games.len());
    assert!(passing >= 30);

    assert_formatted(&updated_java(games.iter().map(|(_, game)| game)));
}
