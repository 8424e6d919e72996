use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::all_cards::update_changed_cards;
use super::update_changed_cards::UPDATE_ASSISTS;
use crate::cards::description::describe;
use crate::cards::diagnostics::SAMPLE;
use crate::cards::diff::Baseline;
use crate::cards::document::Document;
use crate::cards::model::{EffectStats, ValueRole, Vocabulary, usual_stats};
use crate::cards::syntax::{Span, apply_edits};
use crate::checkout::write_log::WriteLog;
use crate::ide::{Action, ActionKind, AssistContext, Demand, WorkingCopy, actions};
use crate::testing::files::{config, valid_file};
use crate::testing::{codes, cursor, document, flagged, plain_card, sample_with};

struct EditedFile {
    document: Document,
    baseline: Baseline,
    log: WriteLog,
}

impl EditedFile {
    fn copy(&self) -> WorkingCopy<'_> {
        WorkingCopy::new(&self.document, Some(&self.baseline), &self.log)
    }

    fn text(&self) -> String {
        self.document.text().to_string()
    }
}

fn menu(file: &EditedFile, at: usize) -> Vec<Action> {
    let demand = |kind: ActionKind| if kind.is_on_whole_file() { Demand::No } else { Demand::IfCheap };
    actions(AssistContext::new(&file.copy(), Span::empty(at), Default::default()), UPDATE_ASSISTS, demand)
}

/// A file that is committed as `old`, and opened as `new`.
fn changed(old: &str, new: &str) -> EditedFile {
    EditedFile { document: document(new), baseline: Baseline::new(old.into(), Vec::new()), log: WriteLog::default() }
}

fn unchanged(text: &str) -> EditedFile {
    changed(text, text)
}

/// Types over the first `old`, and gives the place of the cursor.
fn type_over(file: &mut EditedFile, old: &str, new: &str) -> usize {
    let start = file.text().find(old).unwrap();
    file.document.edit(Span::new(start, start + old.len()), new);
    start + new.len()
}

/// Presses Ctrl+. and Enter, and gives the title.
#[track_caller]
fn take_first(file: &mut EditedFile, at: usize) -> String {
    let first = menu(file, at).remove(0);
    assert!(first.is_preferred, "{}", first.fix.title);
    take(file, first)
}

fn take(file: &mut EditedFile, mut first: Action) -> String {
    first.fix.change.edits.sort_by_key(|edit| edit.span);
    first.fix.change.edits.iter().rev().for_each(|edit| file.document.edit(edit.span, &edit.new.text));
    first.fix.change.intents.iter().for_each(|intent| file.log.add(intent.log_entries()));
    first.fix.title
}

/// Asserts all that the first action changes after one edit to `start`. It gives the action's title.
#[track_caller]
fn check_in(start: &str, old: &str, typed: &str, changes: &[(&str, &str)]) -> String {
    assert!(start.contains(old));
    let (text, at) = cursor(&start.replacen(old, typed, 1));
    let mut file = changed(start, &text);
    let title = take_first(&mut file, at);
    assert_eq!(file.text(), changes.iter().fold(text, |text, (old, new)| text.replace(old, new)));
    assert_eq!(codes(&flagged(&file.document)), codes(&flagged(&document(start))));
    title
}

#[track_caller]
fn check(old: &str, typed: &str, changes: &[(&str, &str)]) -> String {
    check_in(SAMPLE, old, typed, changes)
}

const UPGRADED_DAMAGE: &str = "          { \"type\": \"DAMAGE\", \"value\": 6";

#[test]
fn numbers_that_still_improve_are_kept_and_the_others_scaffolded() {
    assert_eq!(check(": 4", ": 5$0", &[("Deal 4", "Deal 5")]), "Update the text");
    let title = check(": 4", ": 9$0", &[("Deal 4", "Deal 9"), ("Deal 6", "Deal 14"), (": 6", ": 14")]);
    assert_eq!(title, "Update the text and upgrade (upgrade's DAMAGE 6 → 14)");
    let raised = UPGRADED_DAMAGE.replace('6', "9");
    check(": 4", ": 6$0", &[("Deal 6", "Deal 9"), ("Deal 4", "Deal 6"), (UPGRADED_DAMAGE, &raised)]);
    check(": 6", ": 7$0", &[("Deal 6", "Deal 7")]);
}

#[test]
fn a_number_that_the_upgrade_shared_goes_up_or_down_with_the_base() {
    for (turns, words) in [(3, "3 turns"), (1, "1 turn")] {
        let duration = format!("\"duration\": {turns}");
        check("\"duration\": 2", &format!("{duration}$0"), &[("\"duration\": 2", &duration), ("2 turns", words)]);
    }
    for cost in ["\"cost\": 0", "\"cost\": 2"] {
        assert!(check("\"cost\": 1", &format!("{cost}$0"), &[("\"cost\": 1", cost)]).contains("upgrade (cost 1 → "));
    }
}

#[test]
fn a_cheaper_upgrade_stays_cheaper_and_is_not_raised() {
    let start = sample_with("\"cost\": 1", "\"cost\": 2");
    check_in(&start, "\"cost\": 2", "\"cost\": 1$0", &[("        \"cost\": 1", "        \"cost\": 0")]);
    let (text, at) = cursor(&start.replace("\"cost\": 2", "\"cost\": 3$0"));
    assert!(menu(&changed(&start, &text), at).is_empty());
}

#[test]
fn a_text_that_is_changed_first_leads() {
    assert_eq!(check("Deal 4", "Deal 5$0", &[(": 4", ": 5")]), "Change DAMAGE's value to 5");
    let title = check("Deal 4", "Deal 8$0", &[(": 4", ": 8"), ("Deal 6", "Deal 12"), (": 6", ": 12")]);
    assert_eq!(title, "Update the effect and upgrade (DAMAGE 4 → 8; upgrade's DAMAGE 6 → 12)");
    check("Deal 6", "Deal 7$0", &[(": 6", ": 7")]);
}

#[test]
fn where_a_text_and_an_effect_disagree_the_cursor_decides() {
    for text in [
        sample_with("Deal 4", "Deal 3"),
        sample_with(": 4", ": 5"),
        sample_with("Deal 4", "Deal 3").replace(": 4", ": 5"),
    ] {
        for before in ["\"Deal ", "\"DAMAGE\", \"value\": "] {
            let (mut file, at) = (changed(SAMPLE, &text), text.find(before).unwrap() + before.len());
            take_first(&mut file, at);
            assert_eq!(file.text(), SAMPLE.replace('4', &text[at..=at]));
        }
    }
}

#[test]
fn the_cursor_decides_only_for_its_own_number() {
    let text = sample_with(": 4", ": 5").replacen("for 2", "for 1", 1);
    let mut file = changed(SAMPLE, &text);
    take_first(&mut file, text.find("1 turns").unwrap());
    let expected = SAMPLE.replace('4', "5").replace("2 turns", "1 turn").replace("\"duration\": 2", "\"duration\": 1");
    assert_eq!(file.text(), expected);
}

#[test]
fn a_second_round_before_a_commit_starts_from_the_commit_again() {
    let mut file = unchanged(SAMPLE);
    for (old, new, now) in [(": 4", ": 5", 5), ("Deal 5", "Deal 3", 3), (": 3", ": 2", 2), ("Deal 2", "Deal 4", 4)] {
        let at = type_over(&mut file, old, new);
        take_first(&mut file, at);
        assert_eq!(file.text(), SAMPLE.replace('4', &now.to_string()));
    }
    for (old, new) in
        [(1, 2), (2, 3), (3, 1)].map(|(old, new)| (format!("\"cost\": {old}"), format!("\"cost\": {new}")))
    {
        let at = type_over(&mut file, &old, &new);
        take_first(&mut file, at);
        assert_eq!(file.text(), SAMPLE.replace("\"cost\": 1", &new));
    }
}

#[test]
fn a_number_that_the_author_has_typed_in_the_text_stops_a_whole_pass_and_gets_no_preferred_fix_elsewhere() {
    let text = sample_with("Deal 4", "Deal 3").replace(": 4", ": 5");
    let file = changed(SAMPLE, &text);
    let offered = menu(&file, text.find("\"cost\"").unwrap());
    let results = offered.iter().map(|it| (it.is_preferred, apply_edits(&text, &it.fix.change.edits).text));
    assert_eq!(Vec::from_iter(results), ["3", "5"].map(|number| (false, SAMPLE.replace('4', number))));
    let updates = update_changed_cards(&file.copy(), Default::default(), None);
    assert!(updates.change.is_empty());
    assert!(
        updates.skipped[0].starts_with("Left `thorn_whip` alone: the text says 3 and DAMAGE's value is 5. Put the")
    );
}

#[test]
fn an_effect_that_was_deleted_from_the_upgrade_comes_back_with_its_own_number() {
    let without_it = sample_with(&format!("{UPGRADED_DAMAGE}, \"duration\": 0 }},\n"), "");
    let start = SAMPLE.replace("Deal 6", "Deal 7").replace(": 6", ": 7");
    // The number is known from the commit, from the text, or from both.
    for (old, text, expected) in [
        (start.as_str(), without_it.replace("Deal 6 damage. ", ""), start.as_str()),
        (SAMPLE, without_it.replace("Deal 6", "Deal 7"), &start),
        (&without_it, without_it.clone(), SAMPLE),
        (SAMPLE, without_it.clone(), SAMPLE),
    ] {
        let mut file = changed(old, &text);
        let first = menu(&file, text.rfind("VULNERABLE").unwrap()).remove(0);
        take(&mut file, first);
        assert_eq!(file.text(), expected);
    }
}

#[test]
fn what_was_wrong_before_stays_as_it_is() {
    let start = SAMPLE
        .replace("\"value\": 1, \"duration\": 2 }\n        ]", "\"value\": 2, \"duration\": 2 }\n        ]")
        .replace("Deal 6 damage. Apply Vulnerable", "Deal 6 damage. Apply 2 Vulnerable")
        .replacen("for 2 turns.", "for 3 turns. Gain 2 Block.", 1);
    check_in(&start, ": 4", ": 9$0", &[("Deal 4", "Deal 9"), ("Deal 6", "Deal 14"), (": 6", ": 14")]);
}

#[test]
fn a_sentence_that_the_author_has_added_is_not_taken_out() {
    let text = sample_with("2 turns.", "2 turns. Apply 3 Poison for 2 turns.").replace(": 4", ": 5");
    let mut file = changed(SAMPLE, &text);
    take_first(&mut file, text.find(": 5").unwrap());
    assert_eq!(file.text(), text.replace("Deal 4", "Deal 5"));
}

#[test]
fn two_effects_of_one_type_keep_their_order_and_their_words() {
    let card = |target: &str, kind: &str, text: &str, values: &[i32]| {
        let effects: Vec<String> =
            values.iter().map(|value| format!(r#"{{ "type": "{kind}", "value": {value} }}"#)).collect();
        plain_card(target, text, &effects.join(", "))
    };
    let hits = |text, values| card("SINGLE_ENEMY", "DAMAGE", text, values);
    let blocks = |text, values| card("SELF", "BLOCK", text, values);
    let (twice, later) = ("Deal 3 damage, then deal 3 damage.", "Gain 3 Block this turn and 3 Block next turn.");
    for (old, new, expected) in [
        (hits(twice, &[3, 3]), hits(twice, &[7, 3]), "Deal 7 damage, then deal 3 damage."),
        (hits(twice, &[3, 3]), hits(twice, &[3, 7]), "Deal 3 damage, then deal 7 damage."),
        (blocks(later, &[3, 3]), blocks(later, &[5, 3]), "Gain 5 Block this turn and 3 Block next turn."),
        (blocks(later, &[3]), blocks(later, &[5]), "Gain 5 Block this turn and 3 Block next turn."),
    ] {
        for mut file in [changed(&old, &new), unchanged(&new)] {
            let first = menu(&file, new.find("\"effects\"").unwrap()).remove(0);
            take(&mut file, first);
            assert!(file.text().contains(expected), "{}", file.text());
        }
        for action in menu(&unchanged(&new), new.find("\"description\"").unwrap()) {
            let after = apply_edits(&new, &action.fix.change.edits).text;
            assert_eq!(after.contains("next turn"), new.contains("next turn"), "{}", action.fix.title);
        }
    }
}

#[test]
fn a_number_in_the_text_is_not_taken_for_another_effect_with_that_value() {
    let heals = r#"{ "type": "HEAL", "value": 8 }, { "type": "HEAL", "value": 7, "duration": 2 }"#;
    let card = plain_card("SELF", "Heal 8 health. Heal 7 health per turn for 2 turns.", heals);
    check_in(&card, "Heal 8", "Heal 7$0", &[("\"value\": 8", "\"value\": 7")]);
    let hits = r#"{ "type": "PIERCE", "value": 5 }, { "type": "DAMAGE", "value": 5 }"#;
    let card = plain_card("SINGLE_ENEMY", "Deal 5 piercing damage. Deal 5 damage.", hits);
    let typed = r#""POISON$0", "value": 3, "duration": 2"#;
    check_in(&card, r#""PIERCE", "value": 5"#, typed, &[("Deal 5 piercing damage", "Apply 3 Poison for 2 turns")]);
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
fn a_number_that_linked_editing_has_emptied_goes_with_its_effect() {
    let vulnerable = ",\n        { \"type\": \"VULNERABLE\", \"value\": 1, \"duration\": 2 }";
    let text = sample_with(vulnerable, "").replacen("for 2 turns", "for  turns", 1);
    let mut file = changed(SAMPLE, &text);
    take_first(&mut file, text.find("\"effects\"").unwrap());
    assert!(
        file.text().contains("\"Deal 4 damage.\"") && file.text().contains("\"Deal 6 damage.\""),
        "{}",
        file.text()
    );
}

#[test]
fn healing_that_comes_to_last_is_said_once() {
    let start = sample_with("SINGLE_ENEMY", "SELF")
        .replace("DAMAGE", "HEAL")
        .replace("VULNERABLE", "BLOCK")
        .replace("\"duration\": 2", "\"duration\": 0")
        .replace("Deal ", "Heal ")
        .replace("damage. Apply Vulnerable for 2 turns", "HP. Gain 1 Block");
    let text = start.replacen("\"duration\": 0", "\"duration\": 2", 1);
    let mut file = changed(&start, &text);
    take_first(&mut file, text.find(": 4").unwrap());
    for value in [4, 6] {
        let expected = format!("\"Heal {value} health per turn for 2 turns. Gain 1 Block.\"");
        assert!(file.text().contains(&expected), "{}", file.text());
    }
}

#[test]
fn an_ignored_value_is_first_offered_its_way_back() {
    let (text, at) = cursor(&sample_with("\"value\": 1", "\"value\": 2$0"));
    let first = menu(&changed(SAMPLE, &text), at).remove(0);
    assert_eq!(apply_edits(&text, &first.fix.change.edits).text, SAMPLE);
}

#[test]
fn a_card_that_agrees_has_no_update_and_can_be_scaffolded_again() {
    assert!(menu(&unchanged(SAMPLE), SAMPLE.find(": 4").unwrap()).is_empty());
    assert!(menu(&unchanged(SAMPLE), SAMPLE.find(": 6").unwrap()).is_empty());
    let again = menu(&unchanged(SAMPLE), SAMPLE.find("\"upgrade").unwrap()).remove(0).fix;
    assert_eq!(again.title, "Scaffold the upgrade again (VULNERABLE 2 → 3 turns)");
    assert!(apply_edits(SAMPLE, &again.change.edits).text.contains("Deal 6 damage. Apply Vulnerable for 3 turns."));
}

fn parsed(text: &str) -> Value {
    let plain = text.replace('\r', "\n");
    jsonc_parser::parse_to_ast(&plain, &Default::default(), &Default::default()).unwrap().value.unwrap().into()
}

fn described(card: &Value, effects: &Value) -> String {
    let vocabulary = Vocabulary::default();
    let number = |effect: &Value, key: &str| effect[key].as_i64().unwrap() as i32;
    let stats = effects.as_array().unwrap().iter().map(|effect| EffectStats {
        kind: vocabulary.effect(effect["type"].as_str().unwrap()).unwrap(),
        value: number(effect, "value"),
        duration: number(effect, "duration"),
    });
    describe(&stats.collect::<Vec<_>>(), card["target"].as_str()).text
}

/// Makes one change that the game could accept, and gives the key that it is under.
fn change(card: &mut Value, (how, which, kind, number): (usize, Index, Index, i32)) -> &'static str {
    let vocabulary = Vocabulary::default();
    let suitable: Vec<_> = vocabulary.effects().filter(|kind| kind.suits(card["target"].as_str().unwrap())).collect();
    let usual = usual_stats(suitable[kind.index(suitable.len())]);
    let new = json!({ "type": usual.kind.name, "value": usual.value, "duration": usual.duration });
    let mut effects = card["effects"].as_array().unwrap().clone();
    let at = which.index(effects.len());
    let own = vocabulary.effect(effects[at]["type"].as_str().unwrap()).unwrap();
    let (counts, lasts) = (own.value == ValueRole::Amount, effects[at]["duration"] != 0);
    match how {
        0 | 6 if counts => effects[at]["value"] = json!(number + 1),
        1 if own.duration.allows(number % 5) => effects[at]["duration"] = json!(number % 5),
        6 if lasts => effects[at]["duration"] = json!(1 + number % 5),
        2 => effects.insert(which.index(effects.len() + 1), new),
        3 if effects.len() > 1 => drop(effects.remove(at)),
        4 => effects[at] = new,
        5 => effects.rotate_left(at),
        7 => return set(card, "name", json!("Another Name")),
        8 => return set(card, "rarity", json!("RARE")),
        _ => return set(card, "cost", json!(1 + number % 3)),
    }
    if how != 6 {
        return set(card, "effects", json!(effects));
    }
    let (old, new) = (described(card, &card["effects"]), described(card, &json!(effects)));
    set(card, "description", json!(card["description"].as_str().unwrap().replace(&old, &new)))
}

fn set(card: &mut Value, key: &'static str, value: Value) -> &'static str {
    card[key] = value;
    key
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn the_first_action_keeps_the_change_and_leaves_no_new_finding(
        text in valid_file(1..2),
        edit in (0..10_usize, any::<Index>(), any::<Index>(), 0..20),
        knows_the_past in prop::bool::weighted(0.8),
    ) {
        let mut file = parsed(&text);
        file["cards"][0]["cost"] = json!(file["cards"][0]["cost"].as_i64().unwrap().max(1));
        let old = serde_json::to_string_pretty(&file).unwrap();
        let key = change(&mut file["cards"][0], edit);
        let text = serde_json::to_string_pretty(&file).unwrap();
        let mut edited = changed(if knows_the_past || key == "description" { &old } else { &text }, &text);
        let at = text.find(&format!("\n      \"{key}\"")).unwrap() + 8;
        let first = menu(&edited, at).into_iter().next();
        if let Some(first) = first.filter(|action| !action.discards_work && action.fix.id != "add-upgrade") {
            take(&mut edited, first);
        }
        let updated = edited.text();
        prop_assert_eq!(&parsed(&updated)["cards"][0][key], &file["cards"][0][key], "{}\nbecame\n{}", text, updated);
        let (before, mut after) = (codes(&flagged(&document(&old))), codes(&flagged(&edited.document)));
        // The order of the effects is the author's change, and not this action's to take back.
        after.retain(|code| !before.contains(code) && *code != "effect-order");
        // Nothing tells which of two equal effects was added, removed or moved, so the upgrade is left to the author.
        let has_repeats = |text: &str| !parsed(text)["cards"][0]["effects"].as_array().unwrap().iter().all_unique();
        after.retain(|code| !["upgrade-changes-effects", "upgrade-weakens"].contains(code) || !(has_repeats(&old) || has_repeats(&text)));
        prop_assert!(after.is_empty(), "{:?} are left of\n{}\nthen\n{}\nin\n{}", after, old, text, updated);
    }
}
