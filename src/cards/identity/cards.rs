//! Cards are matched by id, unless their other fields show that an id has changed or has passed to another card.

use std::collections::{HashMap, VecDeque};

use super::match_kind::MatchKind;
use crate::cards::syntax::{Node, hash};

/// Two different cards seldom share the value of one of these keys.
const DISTINCTIVE: [&str; 5] = ["name", "description", "lore", "texturePath", "effects"];
const OTHER_KEYS: [&str; 5] = ["cost", "type", "rarity", "target", "upgrade"];
/// A value that more cards share identifies none of them, and trying each pair would be slow.
const MAX_SHARING: usize = 16;

/// A card's id, with a hash of each other field. A field that is missing, null or empty has none.
#[derive(Clone)]
pub struct CardSignature {
    pub id: Option<String>,
    fields: [Option<u64>; DISTINCTIVE.len() + OTHER_KEYS.len()],
    effect_types: u64,
}

/// For each distinctive value, the new cards that have it and whose id or name is new.
type RenameCandidates = HashMap<(usize, u64), Vec<usize>>;

struct CardMatcher<'c> {
    old: &'c [CardSignature],
    new: &'c [CardSignature],
    /// For each new card, the old one with its id.
    old_by_id: Vec<Option<usize>>,
    /// For each old card, the new one with its id.
    new_by_id: Vec<Option<usize>>,
    candidates: RenameCandidates,
}

/// One answer for each new card. A card that keeps its id and its name is always paired with the card of that id.
pub fn match_cards(old: &[CardSignature], new: &[CardSignature]) -> Vec<MatchKind> {
    let matcher = CardMatcher::new(old, new);
    let (mut matches, mut is_taken) = (vec![MatchKind::New; new.len()], vec![false; old.len()]);
    let mut take = |from: usize, to: usize, found: fn(usize) -> MatchKind| {
        if !is_taken[from] && matches[to] == MatchKind::New {
            (is_taken[from], matches[to]) = (true, found(from));
        }
    };
    for (from, to) in matcher.renames() {
        take(from, to, MatchKind::Same);
    }
    for (from, holder) in matcher.new_by_id.iter().enumerate() {
        if let Some(to) = *holder {
            take(from, to, if matcher.keeps_its_id(from, to) { MatchKind::Same } else { MatchKind::Unsure });
        }
    }
    for from in (0..old.len()).filter(|&from| matcher.new_by_id[from].is_none()) {
        for to in matcher.similar_cards(from).into_iter().filter(|&to| !old[from].is_another_kind_than(&new[to])) {
            take(from, to, MatchKind::Unsure);
        }
    }
    matches
}

impl<'c> CardMatcher<'c> {
    fn new(old: &'c [CardSignature], new: &'c [CardSignature]) -> Self {
        let mut unpaired: HashMap<Option<&str>, VecDeque<usize>> = HashMap::new();
        for (index, card) in old.iter().enumerate() {
            unpaired.entry(card.id.as_deref()).or_default().push_back(index);
        }
        let old_by_id: Vec<Option<usize>> =
            new.iter().map(|card| unpaired.get_mut(&card.id.as_deref())?.pop_front()).collect();
        let (mut new_by_id, mut candidates) = (vec![None; old.len()], RenameCandidates::new());
        for (index, card) in new.iter().enumerate() {
            if let Some(from) = old_by_id[index] {
                new_by_id[from] = Some(index);
            }
            if old_by_id[index].is_none_or(|from| !old[from].has_name_of(card)) {
                card.distinctive_values().for_each(|value| candidates.entry(value).or_default().push(index));
            }
        }
        candidates.retain(|_, cards| cards.len() <= MAX_SHARING);
        Self { old, new, old_by_id, new_by_id, candidates }
    }

    /// Pairs of an old card and the new one that it was certainly renamed to. A card with two candidates gets neither.
    fn renames(&self) -> Vec<(usize, usize)> {
        let (mut renames, mut claims) = (Vec::new(), vec![0_usize; self.new.len()]);
        for from in 0..self.old.len() {
            let mut likely = self.similar_cards(from);
            likely.retain(|&to| self.is_renamed(from, to));
            likely.iter().for_each(|&to| claims[to] += 1);
            if let [to] = likely[..] {
                renames.push((from, to));
            }
        }
        renames.retain(|&(_, to)| claims[to] == 1);
        renames
    }

    /// Where either id is in both versions, the rename must also fit better than the pairing by id.
    fn is_renamed(&self, from: usize, to: usize) -> bool {
        let (old, new) = (&self.old[from], &self.new[to]);
        let beats = |other_old: &CardSignature, other_new: &CardSignature| {
            !other_old.has_name_of(other_new) && old.distance_to(new) < other_old.distance_to(other_new)
        };
        old.looks_renamed_to(new)
            && self.new_by_id[from].is_none_or(|holder| beats(old, &self.new[holder]))
            && self.old_by_id[to].is_none_or(|former| beats(&self.old[former], new))
    }

    /// Whether the new card with this id is certainly the old one, and no other new card resembles that more.
    fn keeps_its_id(&self, from: usize, holder: usize) -> bool {
        let (old, new) = (&self.old[from], &self.new[holder]);
        let has_better_claim = |rival: &CardSignature| {
            let (rivals, holders) = (old.distance_to(rival), old.distance_to(new));
            rivals < holders || (!old.has_name_of(new) && (rivals == holders || old.has_name_of(rival)))
        };
        let is_recognisable = old.has_name_of(new)
            || old.shares(new, "description")
            || old.shares(new, "effects")
            || (old.shares(new, "texturePath") && old.effect_types == new.effect_types);
        is_recognisable && !self.similar_cards(from).into_iter().any(|rival| has_better_claim(&self.new[rival]))
    }

    /// The candidates with another id that share a distinctive value with an old card, the most alike first.
    fn similar_cards(&self, from: usize) -> Vec<usize> {
        let old = &self.old[from];
        let groups = old.distinctive_values().filter_map(|value| self.candidates.get(&value));
        let mut found: Vec<usize> = groups.flatten().copied().filter(|&to| Some(to) != self.new_by_id[from]).collect();
        found.sort_by_key(|&to| (old.distance_to(&self.new[to]), to));
        found.dedup();
        found
    }
}

impl CardSignature {
    pub fn of(card: &Node) -> Self {
        let field = |key: &str| card.member(key).map(|entry| &entry.node);
        let mut keys = DISTINCTIVE.into_iter().chain(OTHER_KEYS);
        let has_content = |node: &&Node| !node.is_null() && node.text() != Some("");
        let effects = field("effects").map_or(&[][..], Node::entries);
        let types = effects.iter().map(|effect| effect.node.member("type").and_then(|kind| kind.node.text()));
        Self {
            id: field("id").and_then(Node::text).map(String::from),
            fields: std::array::from_fn(|_| field(keys.next()?).filter(has_content).map(hash_of_node)),
            effect_types: hash(&Vec::from_iter(types)),
        }
    }

    pub fn has_name_of(&self, other: &Self) -> bool {
        self.field("name") == other.field("name")
    }

    /// A name or a picture alone is no proof, since a new card may take over either from a card that was deleted.
    fn looks_renamed_to(&self, new: &Self) -> bool {
        let keeps = |key: &str| self.shares(new, key);
        if keeps("name") {
            keeps("texturePath") || keeps("description") || self.effect_types == new.effect_types
        } else {
            keeps("texturePath") && (keeps("description") || keeps("effects"))
        }
    }

    fn is_another_kind_than(&self, other: &Self) -> bool {
        let differs = |key: &str| self.field(key) != other.field(key);
        self.effect_types != other.effect_types && (differs("type") || differs("target"))
    }

    /// In how many fields the two differ, besides the id.
    fn distance_to(&self, other: &Self) -> usize {
        self.fields.iter().zip(&other.fields).filter(|(own, others)| own != others).count()
    }

    fn shares(&self, other: &Self, key: &str) -> bool {
        self.field(key).is_some() && self.field(key) == other.field(key)
    }

    fn field(&self, key: &str) -> Option<u64> {
        self.fields[DISTINCTIVE.iter().chain(&OTHER_KEYS).position(|known| *known == key)?]
    }

    /// The hash of each distinctive field, with the index of its key.
    fn distinctive_values(&self) -> impl Iterator<Item = (usize, u64)> {
        (0..DISTINCTIVE.len()).filter_map(|index| Some((index, self.fields[index]?)))
    }
}

/// Hashes a value regardless of its layout, its comments and the order of its keys.
fn hash_of_node(node: &Node) -> u64 {
    let entries = node.entries().iter().enumerate().map(|(index, entry)| {
        let position = if node.is_array() { index } else { 0 };
        hash(&(position, entry.name(), hash_of_node(&entry.node)))
    });
    entries.fold(hash(&node.text()), u64::wrapping_add)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::cards::identity::match_kind::MatchKind::{New, Same, Unsure};
    use crate::cards::syntax::read_json;

    fn card(name: &str, changes: Value) -> CardSignature {
        let mut card = json!({
            "id": name, "name": name, "texturePath": format!("{name}.png"), "target": "SINGLE_ENEMY",
            "description": format!("A {name}."), "effects": [{ "type": "DAMAGE", "value": name.len() }],
        });
        card.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        CardSignature::of(read_json(&card.to_string()).node.as_ref().unwrap())
    }

    #[test]
    fn a_rename_keeps_its_name_or_its_picture_and_something_more() {
        let (stronger, block) = (json!([{ "type": "DAMAGE", "value": 5 }]), json!([{ "type": "BLOCK", "value": 2 }]));
        for (mut changes, expected) in [
            (json!({}), Same(0)),
            (json!({ "name": "Poke", "effects": stronger }), Same(0)),
            (json!({ "texturePath": "poke.png", "effects": stronger, "description": "Deal 5 damage." }), Same(0)),
            (json!({ "name": "Poke", "texturePath": "poke.png" }), Unsure(0)),
            (json!({ "name": "Smash", "effects": stronger, "description": "Deal 5 damage." }), Unsure(0)),
            (json!({ "name": "Duck", "target": "SELF", "effects": block, "description": "Gain 2 Block." }), New),
            (json!({ "texturePath": "duck.png", "target": "SELF", "effects": block, "description": "Duck." }), New),
        ] {
            changes["id"] = json!("other");
            assert_eq!(
                match_cards(&[card("jab", json!({}))], &[card("jab", changes.clone())]),
                [expected],
                "{changes}"
            );
        }
    }

    #[test]
    fn two_likely_partners_are_no_certain_rename() {
        let copies = [card("jab", json!({ "id": "a" })), card("jab", json!({ "id": "b", "name": "Poke" }))];
        assert_eq!(match_cards(&[card("jab", json!({}))], &copies), [Unsure(0), New]);
    }

    #[test]
    fn an_id_may_pass_to_another_card_but_a_name_alone_does_not_take_it_along() {
        let old = [card("jab", json!({})), card("smash", json!({}))];
        let new = [card("jab", json!({ "id": "poke" })), card("smash", json!({ "id": "jab" }))];
        assert_eq!(match_cards(&old, &new), [Same(0), Same(1)]);
        let new = [card("jab", json!({ "name": "smash" })), card("smash", json!({ "name": "jab" }))];
        assert_eq!(Vec::from_iter(match_cards(&old, &new).into_iter().flat_map(MatchKind::likeliest)), [0, 1]);
    }
}
