//! Two branches add, remove, rename and rebalance cards, with their cases. Real git merges them through our driver.
//!
//! The model knows which card is which, so it knows the one right merge of the set of ids, the cases and the pool.
#![cfg(unix)]

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::checkout::{CARDS, POOL};
use crate::support::game::test_class;
use crate::support::property::seeded;

const COUNT: usize = 4;

#[derive(Clone, Debug, PartialEq)]
struct Card {
    id: String,
    value: usize,
    is_in_pool: bool,
}

/// By a key that says which card it truly is.
type Cards = BTreeMap<usize, Card>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Add,
    Remove,
    Rename,
    Rebalance,
    LeavePool,
}

fn card(key: usize) -> (usize, Card) {
    (key, Card { id: format!("card_{key}"), value: key + 1, is_in_pool: true })
}

fn take(cards: &mut Cards, (key, step): (usize, Step), mark: usize) {
    match (step, cards.get_mut(&key)) {
        (Step::Add, _) => cards.extend([card(mark)]),
        (Step::Remove, _) => drop(cards.remove(&key)),
        (Step::Rename, Some(card)) => card.id = format!("renamed_{mark}"),
        (Step::Rebalance, Some(card)) => card.value = mark,
        (Step::LeavePool, Some(card)) => card.is_in_pool = false,
        (_, None) => {}
    }
}

/// `None` where the sides truly conflict.
fn right_merge(base: &Cards, ours: &Cards, theirs: &Cards) -> Option<Cards> {
    fn pick<T: PartialEq + Clone>(old: &T, one: &T, other: &T) -> Option<T> {
        if one == old { Some(other.clone()) } else { (other == old || other == one).then(|| one.clone()) }
    }
    let mut merged: Cards = ours.clone().into_iter().chain(theirs.clone()).filter(|(key, _)| *key >= COUNT).collect();
    for (key, old) in base {
        match (ours.get(key), theirs.get(key)) {
            (Some(one), Some(other)) => {
                let (id, value) = (pick(&old.id, &one.id, &other.id)?, pick(&old.value, &one.value, &other.value)?);
                merged.insert(*key, Card { id, value, is_in_pool: one.is_in_pool && other.is_in_pool });
            }
            (Some(kept), None) | (None, Some(kept)) if (&kept.id, kept.value) != (&old.id, old.value) => return None,
            _ => {}
        }
    }
    Some(merged)
}

fn files(cards: &Cards) -> [(String, String); 3] {
    let json = |(key, card): (&usize, &Card)| {
        let effects = json!([{ "type": "BLOCK", "value": card.value }]);
        json!({ "id": card.id, "name": format!("Name {key}"), "texturePath": format!("{key}.png"), "target": "SELF", "effects": effects })
    };
    let pool: Vec<&String> = cards.values().filter(|card| card.is_in_pool).map(|card| &card.id).collect();
    let ids: Vec<String> = cards.values().map(|card| format!("\n          {:?}", card.id)).collect();
    let cases: String =
        cards.values().map(|card| format!("      case {:?} -> check({});\n", card.id, card.value)).collect();
    let java = format!(
        "import org.junit.jupiter.api.Test;\n\nclass AllTest {{\n  Set<String> ALL =\n      Set.of({});\n\n  void plays(String id) {{\n    \
         switch (id) {{\n{cases}      default -> fail();\n    }}\n  }}\n}}\n",
        ids.join(",")
    );
    [
        (CARDS.into(), format!("{:#}\n", json!({ "cards": cards.iter().map(json).collect::<Vec<Value>>() }))),
        (POOL.into(), format!("{:#}\n", json!({ "eligibleCardIds": pool }))),
        (test_class("AllTest"), java),
    ]
}

fn write(folder: &Folder, cards: &Cards) {
    files(cards).iter().for_each(|(name, text)| folder.write(name, text));
}

/// The strings and the cases, in any order and layout.
fn gist(text: &str) -> Vec<&str> {
    let cases = text.lines().filter(|line| line.contains("case ") || line.starts_with("<<<"));
    let mut parts: Vec<&str> = text.split('"').skip(1).step_by(2).chain(cases).collect();
    parts.sort_unstable();
    parts
}

fn merge(steps: [&[(usize, Step)]; 2], has_driver: bool) -> Result<(), TestCaseError> {
    let (folder, base) = (Folder::plain(), Cards::from_iter((0..COUNT).map(card)));
    write(&folder, &base);
    let folder = folder.committed();
    let mut sides = [base.clone(), base.clone()];
    for (side, branch) in ["ours", "theirs"].into_iter().enumerate() {
        folder.git(&["checkout", "--quiet", "-b", branch, "main"]);
        for (index, &step) in steps[side].iter().enumerate() {
            take(&mut sides[side], step, 100 * (side + 1) + index);
            write(&folder, &sides[side]);
            folder.commit();
        }
    }
    folder.git(&["checkout", "--quiet", "ours"]);
    if has_driver {
        prop_assert_eq!(folder.run(&["setup"]).status, 0);
    }
    let mut is_clean = folder.try_git(&["merge", "--no-commit", "theirs"]).status == 0;
    if !is_clean && !has_driver {
        is_clean = folder.run(&["merge"]).status == 0;
    }
    let Some(right) = right_merge(&base, &sides[0], &sides[1]) else {
        prop_assert!(!is_clean, "a conflict was merged");
        return Ok(());
    };
    // The cards have a test of their own, and may stay in conflict where a card is in doubt.
    for (name, text) in &files(&right)[1..] {
        let merged = folder.read(name);
        prop_assert_eq!(gist(&merged), gist(text), "{}", merged);
    }
    Ok(())
}

#[test]
fn two_new_cards_merge_and_a_renamed_card_does_not_come_back_into_the_pool() {
    for has_driver in [true, false] {
        merge([&[(0, Step::Add)], &[(0, Step::Add)]], has_driver).unwrap();
        merge([&[(3, Step::LeavePool)], &[(3, Step::Rename), (3, Step::Rename)]], has_driver).unwrap();
        merge([&[(3, Step::Remove)], &[(3, Step::Remove), (0, Step::Add)]], has_driver).unwrap();
        merge([&[(1, Step::Rebalance)], &[(1, Step::Rename)]], has_driver).unwrap();
        merge([&[(1, Step::Rebalance)], &[(1, Step::Rebalance)]], has_driver).unwrap();
    }
}

fn steps() -> impl Strategy<Value = Vec<(usize, Step)>> {
    let steps = vec![Step::Add, Step::Remove, Step::Rename, Step::Rebalance, Step::LeavePool];
    prop::collection::vec((1..COUNT, prop::sample::select(steps)), 1..4)
}

proptest! {
    #![proptest_config(seeded(26, 40))]

    #[test]
    fn ids_cases_and_the_pool_merge_rightly_and_a_conflict_stays_a_conflict(ours in steps(), theirs in steps()) {
        merge([&ours, &theirs], true)?;
    }
}
