//! Pairs old cards with new ones: by id, and then by rename.
//!
//! A merge has three versions, and pairs them by itself in `merge/cards.rs`.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

use super::listed::{CardList, meaning};

/// A name or picture that more cards share tells none of them apart, and trying each pair would take long.
const MAX_HOLDERS: usize = 16;

/// For each new card, the index of the old card that it was.
pub fn pair(old: &CardList<'_>, new: &CardList<'_>) -> Vec<Option<usize>> {
    let mut unpaired: HashMap<Option<&str>, VecDeque<usize>> = HashMap::new();
    for (index, card) in old.cards.iter().enumerate() {
        unpaired.entry(card.id.as_deref()).or_default().push_back(index);
    }
    let mut partners: Vec<Option<usize>> =
        new.cards.iter().map(|card| unpaired.get_mut(&card.id.as_deref())?.pop_front()).collect();

    let gone: Vec<usize> = unpaired.into_values().flatten().collect();
    if !gone.is_empty() {
        let arrived: Vec<usize> = (0..partners.len()).filter(|&index| partners[index].is_none()).collect();
        for Rename { from, to } in renames(&meanings(old, &gone), &meanings(new, &arrived)) {
            partners[arrived[to]] = Some(gone[from]);
        }
    }
    partners
}

/// Indexes into the cards that are gone, and into those that have arrived.
#[derive(Debug, PartialEq, Eq)]
pub struct Rename {
    pub from: usize,
    pub to: usize,
}

/// The cards that are gone only because they have a new id. Where a card has two likely partners, it gets neither.
pub fn renames(gone: &[Value], arrived: &[Value]) -> Vec<Rename> {
    let mut by_mark: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, card) in gone.iter().enumerate() {
        marks(card).for_each(|mark| by_mark.entry(mark).or_default().push(index));
    }
    by_mark.retain(|_, holders| holders.len() <= MAX_HOLDERS);

    let mut found = Vec::new();
    let mut claims = vec![0_usize; gone.len()];
    for (to, card) in arrived.iter().enumerate() {
        let mut likely: Vec<usize> = marks(card).filter_map(|mark| by_mark.get(mark)).flatten().copied().collect();
        likely.sort_unstable();
        likely.dedup();
        likely.retain(|&from| is_same_card(&gone[from], card));
        likely.iter().for_each(|&from| claims[from] += 1);
        if let [from] = likely[..] {
            found.push(Rename { from, to });
        }
    }
    found.retain(|rename| claims[rename.from] == 1);
    found
}

/// Whether two cards with different ids are one card. A name or a picture alone is no proof, since a new card may
/// take over either from a card that was deleted.
pub fn is_same_card(old: &Value, new: &Value) -> bool {
    let keeps = |key: &str| old[key] == new[key] && !old[key].is_null() && old[key] != "";
    if keeps("name") {
        keeps("texturePath") || keeps("description") || effect_types(old) == effect_types(new)
    } else {
        keeps("texturePath") && (keeps("description") || keeps("effects"))
    }
}

/// A renamed card keeps at least one of these.
fn marks(card: &Value) -> impl Iterator<Item = &str> {
    ["name", "texturePath"].into_iter().filter_map(|key| card[key].as_str())
}

fn effect_types(card: &Value) -> Vec<&Value> {
    card["effects"].as_array().into_iter().flatten().map(|effect| &effect["type"]).collect()
}

fn meanings(list: &CardList<'_>, indexes: &[usize]) -> Vec<Value> {
    indexes.iter().map(|&index| meaning(list.text_of(index))).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn jab(changes: Value) -> Value {
        let mut card = json!({
            "name": "Jab", "texturePath": "jab.png", "target": "SINGLE_ENEMY", "description": "Deal 2 damage.",
            "effects": [{ "type": "DAMAGE", "value": 2 }],
        });
        card.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        card
    }

    #[test]
    fn a_rename_keeps_its_name_or_its_picture_and_something_more() {
        let (stronger, block) = (json!([{ "type": "DAMAGE", "value": 5 }]), json!([{ "type": "BLOCK", "value": 2 }]));
        for (changes, is_rename) in [
            (json!({}), true),
            (json!({ "name": "Poke", "effects": stronger }), true),
            (json!({ "texturePath": "poke.png", "effects": stronger, "description": "Deal 5 damage." }), true),
            (json!({ "name": "Poke", "texturePath": "poke.png" }), false),
            (json!({ "name": "Duck", "target": "SELF", "effects": block, "description": "Gain 2 Block." }), false),
            (json!({ "name": "Smash", "effects": stronger, "description": "Deal 5 damage." }), false),
            (json!({ "texturePath": "duck.png", "effects": block, "description": "Gain 2 Block." }), false),
        ] {
            assert_eq!(is_same_card(&jab(json!({})), &jab(changes.clone())), is_rename, "{changes}");
        }
    }

    #[test]
    fn two_likely_partners_are_no_rename() {
        let (one, two) = ([jab(json!({}))], [jab(json!({})), jab(json!({ "name": "Poke" }))]);
        assert_eq!(renames(&one, &one), [Rename { from: 0, to: 0 }]);
        assert_eq!((renames(&one, &two), renames(&two, &one)), (vec![], vec![]));
    }
}
