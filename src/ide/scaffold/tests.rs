use proptest::prelude::*;

use crate::cards::description::Reading;
use crate::cards::diagnostics::{Fixes, SAMPLE, Severity};
use crate::cards::document::Document;
use crate::cards::model::{EffectStats, Quantity};
use crate::cards::syntax::{Span, apply_edits};
use crate::ide::assists::{Action, Demand};
use crate::testing::files::{config, valid_file};
use crate::testing::{actions, document, plain_card};

fn scaffolds(document: &Document, offset: usize) -> Vec<Action> {
    let mut actions = actions(document, Span::empty(offset), |_| Demand::IfCheap);
    actions.retain(|action| action.fix.id.starts_with("add-upgrade"));
    actions
}

fn offered(text: &str) -> Vec<Action> {
    scaffolds(&document(text), text.find("\"cost\"").unwrap())
}

fn scaffolded(text: &str) -> String {
    apply_edits(text, &offered(text)[0].fix.change.edits).text
}

#[track_caller]
fn check_titles(cost: i32, target: &str, effects: &str, expected: &[&str]) {
    let text = plain_card(target, "", effects).replace("\"cost\": 1", &format!("\"cost\": {cost}"));
    assert_eq!(offered(&text).iter().map(|action| &action.fix.title).collect::<Vec<_>>(), expected);
}

#[test]
fn values_grow_by_half_rounded_to_even() {
    for (old, new) in [(1, 2), (2, 3), (3, 4), (4, 6), (5, 8), (6, 9), (7, 10)] {
        let effect = format!(r#"{{ "type": "BLOCK", "value": {old} }}"#);
        check_titles(0, "SELF", &effect, &[&format!("Add upgrade (BLOCK {old} → {new})")]);
    }
}

#[test]
fn a_line_comment_does_not_swallow_the_upgrade_in_a_file_of_lone_carriage_returns() {
    let text = SAMPLE[..SAMPLE.find(",\n      \"upgrade\"").unwrap()].replace('\n', "\r") + " // art\n    }\r  ]\r}";
    assert!(scaffolded(&text).contains(", // art\n      \"upgrade\": {\r"));
}

#[test]
fn variants_are_offered_where_they_differ() {
    let poison = r#"{ "type": "POISON", "value": 2, "duration": 3 }, { "type": "FEEBLE", "value": 1, "duration": 1 }"#;
    let expected = [
        "Add upgrade (POISON 2 → 3, FEEBLE 1 → 2 turns)",
        "Add upgrade: cheaper (cost 1 → 0)",
        "Add upgrade: lasts a turn longer (POISON 3 → 4 turns)",
    ];
    check_titles(1, "ALL_ENEMIES", poison, &expected);
    check_titles(2, "SELF", r#"{ "type": "ENERGY_GAIN", "value": 2 }"#, &["Add upgrade (cost 2 → 1)"]);
    check_titles(0, "SELF", r#"{ "type": "ENERGY_GAIN", "value": 4 }"#, &["Add upgrade (ENERGY_GAIN 4 → 5)"]);
}

#[test]
fn disabled_where_no_honest_upgrade_exists() {
    let free = plain_card("SELF", "", r#"{ "type": "CLEANSE", "value": 1 }"#).replace("\"cost\": 1", "\"cost\": 0");
    assert!(offered(&free)[0].disabled.as_ref().unwrap().contains("already free"));
    let misspelt = plain_card("SELF", "", r#"{ "type": "BLOK", "value": 1 }"#);
    let lasting = plain_card("SELF", "", r#"{ "type": "BLOCK", "value": 1, "duration": 2 }"#);
    let misaimed = plain_card("ALL_ENEMIES", "", r#"{ "type": "BLOCK", "value": 1 }"#);
    let worthless = plain_card("SELF", "", r#"{ "type": "BLOCK", "value": 0 }"#);
    for text in [misspelt, lasting, misaimed, worthless] {
        assert!(offered(&text)[0].disabled.as_ref().unwrap().contains("has errors"), "{text}");
    }
}

#[test]
fn the_title_says_when_the_text_needs_a_look() {
    let text = plain_card("SELF", "Hunker down for 5.", r#"{ "type": "BLOCK", "value": 5 }"#);
    assert_eq!(offered(&text)[0].fix.title, "Add upgrade (BLOCK 5 → 8); check the text");
}

#[test]
fn not_offered_outside_a_card_or_beside_an_upgrade() {
    assert!(offered(SAMPLE).is_empty());
    assert!(scaffolds(&document(&plain_card("SELF", "", r#"{ "type": "BLOCK", "value": 1 }"#)), 3).is_empty());
}

#[test]
fn follows_the_layout_of_the_card() {
    let text = plain_card("SELF", r#"\"Hold.\" Gain 5 Block."#, r#"{"type": "BLOCK", "value": 5}"#)
        .replace(".png\"", ".png\" // art");
    let expected = r#".png", // art
      "upgrade": {
        "name": "Probe+",
        "description": "\"Hold.\" Gain 8 Block.",
        "cost": 1,
        "rarity": "RARE",
        "effects": [{"type": "BLOCK", "value": 8}]
      }"#;
    let expected = text.replace(".png\" // art", expected);
    assert_eq!(scaffolded(&text), expected);

    let tabs_and_crlf = |text: &str| text.replace("  ", "\t").replace('\n', "\r\n");
    assert_eq!(scaffolded(&tabs_and_crlf(&text)), tabs_and_crlf(&expected));
    let one_line = |text: &str| {
        text.replace(" // art", "")
            .split('\n')
            .map(str::trim)
            .collect::<String>()
            .replace("\": ", "\":")
            .replace(", ", ",")
    };
    assert_eq!(scaffolded(&one_line(&text)), one_line(&expected));
}

#[test]
fn replaces_a_null_upgrade_in_place() {
    let (start, end) = (SAMPLE.find("\"upgrade\"").unwrap(), SAMPLE.rfind("\n    }").unwrap());
    assert_eq!(scaffolded(&format!("{}\"upgrade\": null{}", &SAMPLE[..start], &SAMPLE[end..])), {
        let upgrade =
            SAMPLE[start..].replace("for 2 turns", "for 3 turns").replace("\"duration\": 2", "\"duration\": 3");
        SAMPLE[..start].to_owned() + &upgrade
    });
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn every_scaffold_of_a_valid_card_is_valid_and_true(text in valid_file(1..2)) {
        let before = document(&text);
        let card = before.pieces().nth(1).unwrap();
        for action in scaffolds(&before, before.start_of(card)).iter().filter(|action| action.disabled.is_none()) {
            let after = document(&apply_edits(&text, &action.fix.change.edits).text);
            prop_assert_eq!(after.findings(Fixes::Skip).counts.count(Severity::Error), 0, "{}", after.text());
            let is_true = after.visit(after.pieces().nth(1).unwrap(), |context| {
                let card = context.card.as_ref()?;
                let (old, new) = (EffectStats::of(&card.base)?, EffectStats::of(card.upgrade()?)?);
                let reading = Reading::new(card.upgrade()?.description.get()?, &new);
                let tells = |effect: usize, quantity: Quantity| {
                    old[effect].number(quantity) == new[effect].number(quantity) || reading.matches_of(effect, quantity).next().is_some()
                };
                let tells_all = (0..new.len()).all(|effect| Quantity::BOTH.into_iter().all(|quantity| tells(effect, quantity)));
                Some(tells_all && !reading.matches.iter().any(|matched| matched.contradicts(&new)))
            });
            prop_assert_eq!(is_true, Some(true), "{}", after.text());
        }
    }
}
