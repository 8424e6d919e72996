//! On each finding of a card that has just been edited, the first action fixes that finding and keeps the edit.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::checkout::CARDS;
use crate::support::editor::{Editor, Habit, Route};
use crate::support::game::game;
use crate::support::property::seeded;
use crate::workflow::update::final_value::place;

const DISCARDS: [&str; 3] = ["scaffold-again", "rewrite-text", "remove-card"];

#[derive(Clone, Copy, Debug)]
enum Damage {
    Value,
    ValueInText,
    Duration,
    Cost,
    Name,
    Rarity,
    Target,
    Type,
    AddEffect,
    RemoveEffect,
    AddSentence,
    CopyText,
}

/// One value that the author types over.
#[derive(Debug)]
struct Typed {
    /// From the card down.
    path: String,
    value: Value,
    /// Whatever else is changed, the card cannot keep it and be right.
    is_wrong: bool,
}

fn typed(card: &Value, damage: Damage, in_upgrade: bool, effect: Index, number: i64) -> Typed {
    let version = if in_upgrade { &card["upgrade"] } else { card };
    let (mut effects, text) =
        (version["effects"].as_array().unwrap().clone(), version["description"].as_str().unwrap());
    let at = effect.index(effects.len());
    let (own, base, is_for_self) = (effects[at].clone(), &card["effects"][at], card["target"] == "SELF");
    let other = json!({ "type": if is_for_self { "ENERGY_GAIN" } else { "PIERCE" }, "value": 2, "duration": 0 });
    let is_too_low = |key: &str| in_upgrade && number < base[key].as_i64().unwrap();
    // An upgrade may keep one of the base's values if another effect improves.
    let is_no_gain = in_upgrade && effects.len() == 1 && number == base["value"];
    let is_bad_value = number < 1 || own["type"] == "FEEBLE" || is_too_low("value") || is_no_gain;
    let (path, value, is_wrong) = match damage {
        Damage::Value => (format!("effects/{at}/value"), json!(number), is_bad_value),
        Damage::ValueInText => {
            let text = text.replacen(&format!(" {} ", own["value"]), &format!(" {number} "), 1);
            ("description".into(), json!(text), is_bad_value)
        }
        Damage::Duration => {
            let is_refused = own["type"] != "HEAL" && (own["duration"] == 0) != (number == 0);
            (format!("effects/{at}/duration"), json!(number), is_refused || number < 0 || is_too_low("duration"))
        }
        Damage::Cost => {
            let cost = number % 4;
            ("cost".into(), json!(cost), cost < 0 || (in_upgrade && cost > card["cost"].as_i64().unwrap()))
        }
        Damage::Name => ("name".into(), json!("Briar"), in_upgrade),
        Damage::Rarity => ("rarity".into(), json!("RARE"), in_upgrade),
        Damage::Target => {
            let target = ["SELF", "SINGLE_ENEMY", "ALL_ENEMIES"][number.rem_euclid(3) as usize];
            return Typed { path: "target".into(), value: json!(target), is_wrong: (target == "SELF") != is_for_self };
        }
        Damage::Type => (format!("effects/{at}"), other, in_upgrade),
        Damage::AddEffect => {
            effects.insert(at, other);
            ("effects".into(), json!(effects), in_upgrade)
        }
        Damage::RemoveEffect => {
            effects.remove(at);
            ("effects".into(), json!(effects), in_upgrade || effects.is_empty())
        }
        Damage::AddSentence => ("description".into(), json!(format!("{text} Apply Vulnerable for 2 turns.")), true),
        Damage::CopyText => {
            let other = if in_upgrade { card } else { &card["upgrade"] };
            ("description".into(), other["description"].clone(), in_upgrade)
        }
    };
    Typed { path: format!("{}{path}", if in_upgrade { "upgrade/" } else { "" }), value, is_wrong }
}

fn card_in(editor: &Editor<'_>, index: usize) -> Value {
    serde_json::from_str::<Value>(&editor.text(CARDS)).unwrap()["cards"][index].take()
}

fn check(index: usize, damage: Damage, in_upgrade: bool, effect: Index, number: i64) {
    let game = game();
    let mut editor = Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit);
    let (old, typed) = (game.read(CARDS), typed(&game.cards()[index], damage, in_upgrade, effect, number));
    let mut text = old.clone();
    text.replace_range(place(&old, &format!("cards/{index}/{}", typed.path)), &typed.value.to_string());
    editor.client.wait_for_java(&editor.cards);
    editor.type_over(&old, &text);
    let damaged = card_in(&editor, index);

    let findings = editor.client.pull(&editor.cards);
    for finding in findings.iter().filter(|finding| finding["severity"].as_i64() <= Some(2)) {
        let menu = editor.client.actions_in(&editor.cards, &finding["range"], Value::Null);
        let Some(first) = menu.iter().find(|action| action.get("disabled").is_none()) else { continue };
        let (title, id) = (first["title"].as_str().unwrap(), &first["data"]["id"]);
        let context = format!("{title:?} on {} after {typed:?}", finding["message"]);
        assert!(!DISCARDS.iter().any(|discards| id == discards), "{context}");
        if id == "waive" {
            continue;
        }
        editor.carry_out(first);
        let (card, left) = (card_in(&editor, index), editor.client.pull(&editor.cards));

        // One row cannot answer two findings on one value, nor update a test that needs more than a value.
        let is_gone = |finding: &Value| {
            let count = |all: &[Value]| all.iter().filter(|other| other["message"] == finding["message"]).count();
            count(&left) < count(&findings)
        };
        let mut here = findings.iter().filter(|other| other["range"] == finding["range"]);
        let is_beyond_us = finding["code"] == "test-expects" && title.contains("still needs a change");
        assert!(here.any(is_gone) || is_beyond_us, "{context} leaves the finding in {card:#}");
        let pointer = format!("/{}", typed.path);
        // We may make "1 turns" read "1 turn".
        let read = |card: &Value| card.pointer(&pointer).map(|value| value.to_string().replace("turns", "turn"));
        if finding["code"] == "description-mismatch" && !typed.is_wrong {
            // The cursor is on the text's number, so that is the one which is kept.
            let text = |card: &Value| {
                let version = if in_upgrade { &card["upgrade"] } else { card };
                version["description"].to_string().replace("turns", "turn")
            };
            assert!(read(&card) == read(&damaged) || text(&card) == text(&damaged), "{context} gives {card:#}");
        } else {
            assert!(typed.is_wrong || read(&card) == read(&damaged), "{context} gives {card:#}");
        }
        // A number that makes the upgrade an error must not spread to its text.
        if in_upgrade && typed.is_wrong && matches!(damage, Damage::Value) {
            assert_eq!(card["upgrade"]["description"], damaged["upgrade"]["description"], "{context}");
        }
        editor.undo();
        assert_eq!(editor.text(CARDS), text);
    }
}

proptest! {
    #![proptest_config(seeded(24, 200))]

    #[test]
    fn the_first_action_fixes_the_finding_and_keeps_what_was_typed(
        card in 0..9_usize,
        damage in select(vec![
            Damage::Value, Damage::Value, Damage::ValueInText, Damage::Duration, Damage::Cost, Damage::Name,
            Damage::Rarity, Damage::Target, Damage::Type, Damage::AddEffect, Damage::RemoveEffect, Damage::AddSentence,
            Damage::CopyText,
        ]),
        in_upgrade: bool,
        effect: Index,
        number in -1..11_i64,
    ) {
        check(card, damage, in_upgrade, effect, number);
    }
}

#[test]
fn an_upgrade_that_is_only_made_cheaper_has_nothing_that_takes_that_back() {
    let game = game().committed();
    let mut editor = Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit);
    editor.type_over("9 damage.\",\n        \"cost\": 1", "9 damage.\",\n        \"cost\": 0 ");
    assert_eq!(editor.client.actions(&editor.cards, "0 ,", Value::Null), [] as [Value; 0]);
    editor.client.action(&editor.cards, "\"upgrade\"", "Scaffold the upgrade again (cost 0 → 1)");
}

#[test]
fn removing_the_card_is_never_the_answer_to_a_finding() {
    let game = game();
    game.write(
        "core/src/test/LoreTest.java",
        "class LoreTest { @Test void t() { assertNotNull(new CardLibrary(CardConfigLoader.loadCards()).getCard(\"fern_cloak\").orElseThrow().lore); } }",
    );
    let mut editor = Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit);
    editor.client.wait_for_java(&editor.cards);
    assert!(editor.messages().contains("LoreTest expects"));
    let titles = |editor: &mut Editor<'_>, only: Value| {
        json!(editor.client.actions(&editor.cards, "fern_cloak", only)).to_string()
    };
    assert!(!titles(&mut editor, Value::Null).contains("Remove the card"));
    assert!(titles(&mut editor, json!(["refactor"])).contains("Remove the card"));
}

#[test]
fn with_two_new_numbers_in_a_text_each_sets_its_own_effect() {
    let game = game().committed();
    let mut editor = Editor::open_with(&game, Habit::ShowsItsBuffers, Route::ApplyEdit);
    editor.type_over("Gain 2 Strength and 2 Block.", "Gain 5 Strength and 7 Block.");
    for number in ["5 Strength", "7 Block."] {
        let first = editor.client.actions(&editor.cards, number, Value::Null).remove(0);
        editor.carry_out(&first);
    }
    let card = card_in(&editor, 5);
    assert_eq!(card["description"], "Gain 5 Strength and 7 Block.");
    assert_eq!([&card["effects"][0]["value"], &card["effects"][1]["value"]], [5, 7]);
    assert_eq!(card["upgrade"]["description"], "Gain 8 Strength and 10 Block.");
}
