//! Random edits that hide which card, effect or list is which. The model knows, so it knows the one right merge.
//!
//! The driver's result must be that merge or a conflict, and no conflict where the sides plainly do not conflict.

mod cases;

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::property::seeded;

const COUNT: usize = 4;

/// A card, an effect or a Java statement. `key` says which it truly is, and is never written to a file.
#[derive(Clone, Debug, PartialEq)]
struct Thing {
    key: usize,
    fields: BTreeMap<&'static str, Value>,
    effects: Vec<Thing>,
}

#[derive(Clone, Debug)]
enum Step {
    Set(&'static str),
    /// Changes these fields. With `true`, a new card then takes the old id.
    Rename(&'static [&'static str], bool),
    Remove,
    AddBefore,
    AddEffect(usize, &'static str),
    SetEffect(usize, &'static str),
    RemoveEffect(usize),
    SwapEffects,
}

type Steps = Vec<(usize, Step)>;

fn thing(key: usize, fields: impl IntoIterator<Item = (&'static str, Value)>) -> Thing {
    Thing { key, fields: fields.into_iter().collect(), effects: Vec::new() }
}

fn effect(key: usize, kind: &str) -> Thing {
    thing(key, [("type", json!(kind)), ("value", json!(key)), ("duration", json!(key))])
}

fn card(key: usize) -> Thing {
    let texts = ["id", "name", "texturePath", "lore"].map(|field| (field, json!(format!("{field}_{key}"))));
    let effects = ["DAMAGE", "POISON", "POISON"].into_iter().enumerate().take(2 + key % 2);
    let effects = effects.map(|(index, kind)| effect(1000 + 10 * key + index, kind)).collect();
    Thing { effects, ..thing(key, texts.into_iter().chain([("cost", json!(1)), ("type", json!("SKILL"))])) }
}

fn after(mut cards: Vec<Thing>, steps: &Steps, side: usize) -> Vec<Thing> {
    for (index, (key, step)) in steps.iter().enumerate() {
        let mark = 100 * side + index;
        let Some(place) = cards.iter().position(|card| card.key == *key) else { continue };
        let (old_id, count) = (cards[place].fields["id"].clone(), cards[place].effects.len());
        let mut set = |field| cards[place].fields.insert(field, json!(format!("{field}_new_{mark}")));
        match *step {
            Step::Set(field) => drop(set(field)),
            Step::Rename(fields, is_reused) => {
                fields.iter().for_each(|field| drop(set(field)));
                if is_reused {
                    cards.insert(place + index % 2, card(mark));
                    cards[place + index % 2].fields.insert("id", old_id);
                }
            }
            Step::Remove => drop(cards.remove(place)),
            Step::AddBefore => cards.insert(place, card(mark)),
            Step::AddEffect(at, kind) => cards[place].effects.insert(at.min(count), effect(mark, kind)),
            Step::SetEffect(at, field) => drop(cards[place].effects[at % count].fields.insert(field, json!(mark))),
            Step::RemoveEffect(at) if count > 1 => drop(cards[place].effects.remove(at % count)),
            Step::RemoveEffect(_) | Step::SwapEffects => cards[place].effects.swap(0, count - 1),
        }
    }
    cards
}

/// The one right merge, or `None` where the sides truly conflict. Its order is that of the side which changed the order.
fn right_merge(base: &[Thing], ours: &[Thing], theirs: &[Thing]) -> Option<Vec<Thing>> {
    let order = if keys(ours) == keys(base) { [theirs, ours] } else { [ours, theirs] }.map(keys).concat();
    let (mut merged, mut seen) = (Vec::new(), BTreeSet::new());
    for key in order.into_iter().filter(|&key| seen.insert(key)) {
        match [base, ours, theirs].map(|things| things.iter().find(|thing| thing.key == key)) {
            [Some(old), Some(first), Some(second)] => {
                let mut both =
                    Thing { effects: right_merge(&old.effects, &first.effects, &second.effects)?, ..first.clone() };
                for (field, value) in second.fields.iter().filter(|(field, value)| old.fields[*field] != **value) {
                    let replaced = both.fields.insert(field, value.clone());
                    replaced.filter(|replaced| *replaced == old.fields[field])?;
                }
                merged.push(both);
            }
            [None, first, second] => merged.extend(first.or(second).cloned()),
            [old, first, second] => drop(first.or(second).filter(|kept| Some(*kept) == old)?),
        }
    }
    Some(merged)
}

fn keys(things: &[Thing]) -> Vec<usize> {
    things.iter().map(|thing| thing.key).collect()
}

fn to_json(things: &[Thing]) -> Value {
    let object = |thing: &Thing| {
        let effects = (!thing.effects.is_empty()).then(|| ("effects", to_json(&thing.effects)));
        Value::from_iter(thing.fields.clone().into_iter().chain(effects))
    };
    things.iter().map(object).collect()
}

fn sorted(mut list: Value) -> Value {
    list.as_array_mut().unwrap().sort_by_key(Value::to_string);
    list
}

/// The driver's text, or `None` for a conflict.
fn drive(texts: [String; 3]) -> Option<String> {
    let folder = Folder::new();
    ["o", "a", "b"].iter().zip(texts).for_each(|(name, text)| folder.write(name, text));
    let (run, text) = (folder.run(&["merge", "--driver", "o", "a", "b"]), folder.read("a"));
    assert_eq!(run.status, i32::from(text.contains("<<<<<<<")), "{}\n{text}", run.stderr);
    (run.status == 0).then_some(text)
}

fn merge_cards(ours: &Steps, theirs: &Steps) -> Result<(), TestCaseError> {
    let base: Vec<Thing> = (0..COUNT).map(card).collect();
    let sides = [after(base.clone(), ours, 1), after(base.clone(), theirs, 2)];
    let right = right_merge(&base, &sides[0], &sides[1]);
    let text = drive([&base, &sides[0], &sides[1]].map(|cards| format!("{:#}\n", json!({ "cards": to_json(cards) }))));
    let Some(text) = text else {
        let is_plain = |step: &Step| matches!(step, Step::Set("cost" | "lore") | Step::AddBefore);
        let are_apart = |(card, step): &(usize, Step)| {
            theirs.iter().all(|(other, its_step)| card != other || (is_plain(step) && is_plain(its_step)))
        };
        prop_assert!(right.is_none() || !ours.iter().all(are_apart), "a needless conflict");
        return Ok(());
    };
    prop_assert!(right.is_some(), "a conflict was merged:\n{}", text);
    let (right, mut merged) = (right.unwrap(), serde_json::from_str::<Value>(&text).unwrap()["cards"].take());
    let mut expected = to_json(&right);
    // Where both sides have changed which effects a card has, more than one order is right.
    for card in &right {
        let effects =
            |cards: &[Thing]| cards.iter().find(|other| other.key == card.key).map(|card| keys(&card.effects));
        if sides.iter().all(|side| effects(side) != effects(&base) && effects(side).is_some()) {
            let all = [&mut expected, &mut merged].into_iter().flat_map(|cards| cards.as_array_mut().unwrap());
            all.filter(|other| other["id"] == card.fields["id"])
                .for_each(|card| card["effects"] = sorted(card["effects"].take()));
        }
    }
    prop_assert_eq!(sorted(merged), sorted(expected), "{}", text);
    Ok(())
}

fn card_steps() -> impl Strategy<Value = Steps> {
    let pick = |names: &'static [&'static str]| prop::sample::select(names);
    let renamed = prop::sample::select(vec![&["id"][..], &["id", "name"], &["id", "name", "texturePath"]]);
    let step = prop_oneof![
        3 => pick(&["cost", "lore", "name"]).prop_map(Step::Set),
        4 => (renamed, any::<bool>()).prop_map(|(fields, is_reused)| Step::Rename(fields, is_reused)),
        1 => Just(Step::Remove),
        1 => Just(Step::AddBefore),
        2 => (0..3usize, pick(&["POISON", "DAMAGE", "BLOCK"])).prop_map(|(at, kind)| Step::AddEffect(at, kind)),
        3 => (0..3usize, pick(&["value", "duration"])).prop_map(|(at, field)| Step::SetEffect(at, field)),
        1 => (0..3usize).prop_map(Step::RemoveEffect),
        1 => Just(Step::SwapEffects),
    ];
    prop::collection::vec((0..COUNT, step), 1..4)
}

#[derive(Clone, Debug)]
enum JavaStep {
    AddId,
    ReplaceId,
    AddCallBefore,
    AddPending,
}

fn call(key: usize) -> Thing {
    thing(key, [("method", json!(["draw", "play"][key % 2])), ("ids", json!([format!("id_{key}"), "strike"]))])
}

fn java(calls: &[Thing], pending: &[usize]) -> String {
    let line = |call: &Thing| {
        let (method, ids) = (call.fields["method"].as_str().unwrap(), call.fields["ids"].to_string());
        format!("    {method}(List.of({}));\n", ids[1..ids.len() - 1].replace(',', ", "))
    };
    let pending: String = pending.iter().map(|mark| format!(", \"p{mark}\"")).collect();
    let body: String = calls.iter().map(line).collect();
    format!(
        "class T {{\n  Set<String> PENDING_UPGRADES = Set.of(\"p\"{pending});\n\n  void plays() {{\n{body}  }}\n}}\n"
    )
}

fn merge_java(steps: [&[(usize, JavaStep)]; 2]) -> Result<(), TestCaseError> {
    let base: Vec<Thing> = (0..COUNT).map(call).collect();
    let [ours, theirs] = [1, 2].map(|side| {
        let (mut calls, mut pending) = (base.clone(), Vec::new());
        for (index, (key, step)) in steps[side - 1].iter().enumerate() {
            let (mark, place) = (100 * side + index, calls.iter().position(|call| call.key == *key).unwrap());
            let ids = calls[place].fields.get_mut("ids").unwrap().as_array_mut().unwrap();
            match step {
                JavaStep::AddId => ids.push(json!(format!("new_{mark}"))),
                JavaStep::ReplaceId => ids[1] = json!(format!("new_{mark}")),
                JavaStep::AddCallBefore => calls.insert(place, call(mark)),
                JavaStep::AddPending => pending.push(mark),
            }
        }
        (calls, pending)
    });
    let Some(text) = drive([java(&base, &[]), java(&ours.0, &ours.1), java(&theirs.0, &theirs.1)]) else {
        prop_assert!(ours.0 != base && theirs.0 != base, "a needless conflict");
        return Ok(());
    };
    let right = right_merge(&base, &ours.0, &theirs.0).map(|calls| java(&calls, &[ours.1, theirs.1].concat()));
    let lines = |text: &str| text.lines().map(String::from).collect::<BTreeSet<_>>();
    prop_assert_eq!(Some(lines(&text)), right.as_deref().map(lines));
    Ok(())
}

fn java_steps() -> impl Strategy<Value = Vec<(usize, JavaStep)>> {
    let steps = vec![JavaStep::AddId, JavaStep::ReplaceId, JavaStep::AddCallBefore, JavaStep::AddPending];
    prop::collection::vec((0..COUNT, prop::sample::select(steps)), 1..3)
}

proptest! {
    #![proptest_config(seeded(19, 300))]

    #[test]
    fn cards_and_effects_merge_rightly_or_conflict(ours in card_steps(), theirs in card_steps()) {
        merge_cards(&ours, &theirs)?;
    }

    #[test]
    fn java_merges_rightly_or_conflicts(ours in java_steps(), theirs in java_steps()) {
        merge_java([&ours, &theirs])?;
    }
}
