use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::ide::{Demand, actions};
use crate::model::drafts::usual_stats;
use crate::model::{ValueRole, Vocabulary};
use crate::rules::SAMPLE;
use crate::syntax::{Span, apply_edits};
use crate::testing::files::{config, valid_file};
use crate::testing::{codes, cursor, document, flagged, sample_with};

/// The first action whose title starts so, and the text after it.
fn take(text: &str, at: usize, title: &str) -> Option<(usize, String, String)> {
    let offered = actions(&document(text), Span::empty(at), |_| Demand::IfCheap);
    let (place, action) = offered.into_iter().enumerate().find(|(_, action)| action.fix.title.starts_with(title))?;
    Some((place, action.fix.title, apply_edits(text, &action.fix.change.edits).text))
}

/// Asserts that the update comes first after an edit to the sample, and what it changes.
#[track_caller]
fn check(old: &str, typed: &str, changes: &[(&str, &str)]) {
    let (text, at) = cursor(&sample_with(old, typed));
    let (place, _, updated) = take(&text, at, "Update the text and upgrade").unwrap();
    assert_eq!((place, &updated), (0, &changes.iter().fold(text, |text, (old, new)| text.replace(old, new))));
    assert_eq!(codes(&flagged(&document(&updated))), [] as [&str; 0]);
}

#[test]
fn numbers_that_still_improve_are_kept_and_the_others_scaffolded() {
    check(": 4", ": 5$0", &[("Deal 4", "Deal 5")]);
    check(": 4", ": 9$0", &[("Deal 4", "Deal 9"), ("Deal 6", "Deal 14"), (": 6", ": 14")]);
    check(
        ": 4",
        ": 6$0",
        &[
            ("Deal 6", "Deal 9"),
            ("Deal 4", "Deal 6"),
            ("          { \"type\": \"DAMAGE\", \"value\": 6", "          { \"type\": \"DAMAGE\", \"value\": 9"),
        ],
    );
    check(": 6", ": 7$0", &[("Deal 6", "Deal 7")]);
    check("\"cost\": 1", "\"cost\": 0$0", &[("\"cost\": 1", "\"cost\": 0")]);
}

#[test]
fn a_name_and_a_rarity_carry_over() {
    check("Thorn Whip", "Briar$0", &[("Thorn Whip+", "Briar+")]);
    check("COMMON", "RARE$0", &[("COMMON", "RARE")]);
}

#[test]
fn a_removed_effect_leaves_both_texts_and_the_upgrade() {
    let vulnerable = "{ \"type\": \"VULNERABLE\", \"value\": 1, \"duration\": 2 }";
    let upgraded = format!(",\n          {vulnerable}");
    check(&format!(",\n        {vulnerable}"), "$0", &[(&upgraded, ""), (" Apply Vulnerable for 2 turns.", "")]);
}

#[test]
fn healing_that_comes_to_last_is_said_once() {
    let text = sample_with("SINGLE_ENEMY", "SELF")
        .replace("DAMAGE", "HEAL")
        .replace("VULNERABLE", "BLOCK")
        .replace("\"duration\": 2", "\"duration\": 0");
    let text = text
        .replace("Deal ", "Heal ")
        .replace("damage. Apply Vulnerable for 2 turns", "HP. Gain 1 Block")
        .replacen("\"duration\": 0", "\"duration\": 2", 1);
    let (.., updated) = take(&text, text.find(": 4").unwrap(), "Update").unwrap();
    for value in [4, 6] {
        assert!(updated.contains(&format!("\"Heal {value} health per turn for 2 turns. Gain 1 Block.\"")), "{updated}");
    }
}

#[test]
fn an_ignored_value_is_first_offered_its_way_back() {
    let (text, at) = cursor(&sample_with("\"value\": 1", "\"value\": 2$0"));
    assert_eq!(take(&text, at, "").unwrap().2, SAMPLE);
}

#[test]
fn a_card_that_agrees_has_no_update_and_can_be_scaffolded_again() {
    assert_eq!(take(SAMPLE, SAMPLE.find(": 4").unwrap(), "Update"), None);
    let (_, title, again) = take(SAMPLE, SAMPLE.find(": 6").unwrap(), "Scaffold the upgrade again").unwrap();
    assert_eq!(title, "Scaffold the upgrade again (VULNERABLE 2 → 3 turns)");
    assert!(again.contains("Deal 6 damage. Apply Vulnerable for 3 turns."));
}

/// Changes the base's numbers or effects, to others that the game accepts and that count.
fn change(card: &mut Value, (how, which, kind, number): (usize, Index, Index, i32)) {
    let vocabulary = Vocabulary::default();
    let suitable: Vec<_> = vocabulary.effects().filter(|kind| kind.suits(card["target"].as_str().unwrap())).collect();
    let usual = usual_stats(suitable[kind.index(suitable.len())]);
    let new = json!({ "type": usual.kind.name, "value": usual.value, "duration": usual.duration });
    let effects = card["effects"].as_array_mut().unwrap();
    let at = which.index(effects.len());
    let own = vocabulary.effect(effects[at]["type"].as_str().unwrap()).unwrap();
    match how {
        0 if own.value == ValueRole::Amount => effects[at]["value"] = json!(number + 1),
        1 if own.duration.allows(number % 5) => effects[at]["duration"] = json!(number % 5),
        2 => effects.insert(which.index(effects.len() + 1), new),
        3 if effects.len() > 1 => drop(effects.remove(at)),
        4 => effects[at] = new,
        5 => effects.rotate_left(at),
        _ => card["cost"] = json!(1 + number % 3),
    }
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn one_action_finishes_any_change(text in valid_file(1..2), edit in (0..7_usize, any::<Index>(), any::<Index>(), 0..20)) {
        let plain = text.replace('\r', "\n");
        let mut file: Value = jsonc_parser::parse_to_ast(&plain, &Default::default(), &Default::default()).unwrap().value.unwrap().into();
        file["cards"][0]["cost"] = json!(file["cards"][0]["cost"].as_i64().unwrap().max(1));
        let before = codes(&flagged(&document(&file.to_string())));
        change(&mut file["cards"][0], edit);
        let text = serde_json::to_string_pretty(&file).unwrap();
        let updated = take(&text, text.find("\"effects\"").unwrap(), "Update the text");
        prop_assert!(updated.as_ref().is_none_or(|(place, ..)| *place == 0));
        let updated = updated.map_or(text.clone(), |(.., updated)| updated);
        let mut after = codes(&flagged(&document(&updated)));
        // A generated card may start with a value that combat ignores, which is not this action's to change.
        after.retain(|code| *code != "unused-value" || !before.contains(code));
        prop_assert!(after.is_empty(), "{:?} are left of\n{}\nin\n{}", after, text, updated);
    }
}
