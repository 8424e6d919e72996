//! Matches the items of the three versions of an object or array.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::container::{Container, ContainerItem, SourceValue};
use super::identity::{ItemKey, ItemKeys, merged_order};
use super::versions::{Side, Versions};
use crate::cards::identity::{CardSignature, EffectSignature, MatchKind, match_cards, match_effects};

/// One item, in each version that has it.
pub type Row<'c, 't> = Versions<Option<&'c ContainerItem<'t>>>;

#[derive(Default)]
pub struct Pairing<'c, 't> {
    pub rows: Vec<Row<'c, 't>>,
    /// The rows whose items may not be the same item after all. Their parts must not be mixed.
    pub doubtful: HashSet<usize>,
}

/// Returns `None` if the two sides' changes to a list cannot be told apart. `parts` has no base for a new container.
pub fn pair<'c, 't>(
    parts: Versions<Option<SourceValue<'t>>>,
    containers: Versions<&'c Container<'t>>,
) -> Option<Pairing<'c, 't>> {
    if have_the_same_keys(containers) {
        let row = |index: usize| containers.map(|container| container.items.get(index));
        return Some(Pairing { rows: (0..containers.base.items.len()).map(row).collect(), ..Pairing::default() });
    }
    let mut doubts = HashSet::new();
    let identities = identify(parts, containers, &mut doubts)?;
    let items = identities.as_ref().zip(containers).map(|(identities, container)| {
        identities.iter().copied().zip(&container.items).collect::<HashMap<ItemKey, &ContainerItem>>()
    });
    let ordered = merged_order(&identities);
    Some(Pairing {
        rows: ordered.iter().map(|identity| items.as_ref().map(|items| items.get(identity).copied())).collect(),
        doubtful: (0..ordered.len()).filter(|&row| doubts.contains(&ordered[row])).collect(),
    })
}

/// This is true of nearly every object, which then needs no matching.
fn have_the_same_keys(containers: Versions<&Container>) -> bool {
    let keys = containers.map(|container| container.items.iter().map(|item| item.key));
    let is_object = containers.base.items.first().is_some_and(|item| !item.key.is_empty());
    is_object && keys.base.clone().eq(keys.ours) && keys.base.eq(keys.theirs)
}

fn identify<'t>(
    parts: Versions<Option<SourceValue<'t>>>,
    containers: Versions<&Container<'t>>,
    doubts: &mut HashSet<ItemKey<'t>>,
) -> Option<Versions<ItemKeys<'t>>> {
    let by = |name: fn(SourceValue<'t>) -> Option<&'t str>| {
        let names = |container: &Container<'t>| container.items.iter().map(|item| name(item.value)).collect();
        containers.map(|container| Option::map(names(container), numbered)).transpose()
    };
    if parts.ours?.node.is_object() {
        let keys = |part: SourceValue<'t>| part.node.entries().iter().map(|entry| entry.name()).collect();
        return Some(parts.map(|part| numbered(part.map(keys).unwrap_or_default())));
    }
    if let Some(ids) = by(|id| id.node.text()) {
        return Some(ids);
    }
    let has_ids = |container: &Container<'t>| container.items.iter().any(|item| item.value.member("id").is_some());
    if has_ids(containers.ours) || has_ids(containers.theirs) {
        return by(|card| Some(card.member("id").unwrap_or(card.source())))
            .map(|ids| identify_cards(ids, containers, doubts));
    }
    let types = by(|effect| effect.node.is_object().then(|| effect.member("type").unwrap_or_default()))?;
    identify_effects(types, containers)
}

fn numbered(names: Vec<&str>) -> ItemKeys<'_> {
    let mut counts: HashMap<&str, usize> = HashMap::with_capacity(names.len());
    let identity = |name| ItemKey { name, repeat: *counts.entry(name).and_modify(|count| *count += 1).or_insert(0) };
    names.into_iter().map(identity).collect()
}

/// Returns `None` if the matches are not certain, or both sides have rearranged the effects, whose order matters.
fn identify_effects<'t>(
    mut types: Versions<ItemKeys<'t>>,
    lists: Versions<&Container<'t>>,
) -> Option<Versions<ItemKeys<'t>>> {
    if [&types.base, &types.ours, &types.theirs].into_iter().flatten().any(|effect| effect.repeat > 0) {
        let values = lists.map(|list| Value::from_iter(list.items.iter().map(|effect| effect.value.node.to_json())));
        let effects = values.as_ref().map(EffectSignature::of_list);
        for (side, own) in [(Side::Ours, &mut types.ours), (Side::Theirs, &mut types.theirs)] {
            let matches = match_effects(&effects.base, effects.as_ref().of(side));
            // An unsure match is harmless if the other side has not changed any effect of that type.
            let is_left_alone = |name: &str| {
                let is_of_type = |effect: &&Value| effect["type"].as_str().unwrap_or_default() == name;
                let groups = values.as_ref().map(|list| list.as_array().into_iter().flatten().filter(is_of_type));
                groups.base.clone().eq(groups.of(side.other()))
            };
            for (index, (effect, found)) in own.iter_mut().zip(matches).enumerate() {
                *effect = match found {
                    MatchKind::Unsure(_) if !is_left_alone(effect.name) => return None,
                    MatchKind::Same(old) | MatchKind::Unsure(old) => types.base[old],
                    MatchKind::New => ItemKey { repeat: types.base.len() + index, ..*effect },
                };
            }
        }
    }
    types.changed_side().map(|_| types)
}

/// Each version's card texts.
type CardsById<'t> = HashMap<ItemKey<'t>, &'t str>;

/// Gives each renamed card its old key, and adds the cards in doubt to `doubts`.
/// Those have no certain match. Each is taken whole from the one side that changed it, or else it is a conflict.
fn identify_cards<'t>(
    ids: Versions<ItemKeys<'t>>,
    lists: Versions<&Container<'t>>,
    doubts: &mut HashSet<ItemKey<'t>>,
) -> Versions<ItemKeys<'t>> {
    let signatures =
        lists.map_in_parallel(|list| Vec::from_iter(list.items.iter().map(|card| CardSignature::of(card.value.node))));
    let sources = lists.map(|list| list.items.iter().map(|card| card.value.source()));
    let cards: Versions<CardsById<'t>> =
        ids.as_ref().zip(sources).map(|(ids, all)| ids.iter().copied().zip(all).collect());
    let repeats = [&ids.base, &ids.ours, &ids.theirs].into_iter().flatten().filter(|id| id.repeat > 0);
    doubts.extend(repeats.flat_map(|&id| [id, ItemKey { repeat: 0, ..id }]));

    let [ours, theirs] = [Side::Ours, Side::Theirs].map(|side| {
        let (own_ids, own, other) = (ids.as_ref().of(side), cards.as_ref().of(side), cards.as_ref().of(side.other()));
        let mut matches = match_cards(&signatures.base, signatures.as_ref().of(side));
        mark_possible_rewrites(&mut matches, &ids.base, other);
        let identify = |(&new, found): (&ItemKey<'t>, MatchKind)| {
            let old = found.likeliest().map_or(new, |index| ids.base[index]);
            let is_unsure = matches!(found, MatchKind::Unsure(_)) && other.get(&old) != cards.base.get(&old);
            // An id that has moved from one card to another cannot be the key of either.
            let has_moved = if old == new {
                found == MatchKind::New && cards.base.contains_key(&new)
            } else {
                own.contains_key(&old) || cards.base.contains_key(&new)
            };
            let is_taken = other.contains_key(&new) && other.contains_key(&old);
            if has_moved {
                doubts.extend([old, new]);
            } else if !is_taken || old == new {
                if is_unsure {
                    doubts.insert(old);
                }
                if is_unsure || matches!(found, MatchKind::Same(_)) {
                    return old;
                }
            }
            new
        };
        own_ids.iter().zip(matches).map(identify).collect()
    });
    Versions { ours, theirs, base: ids.base }
}

/// A new card in the place of one that both sides have lost may be that card, heavily edited. Keeping it would then
/// undo the other side's removal, so it is marked as unsure.
fn mark_possible_rewrites(matches: &mut [MatchKind], base: &[ItemKey], other: &CardsById) {
    let mut kept: HashSet<usize> = matches.iter().filter_map(|found| found.likeliest()).collect();
    let mut next = 0;
    for found in matches {
        match found.likeliest() {
            Some(index) => next = index + 1,
            None => {
                let mut lost = (next..base.len()).take_while(|index| !kept.contains(index));
                if let Some(index) = lost.find(|&index| !other.contains_key(&base[index])) {
                    kept.insert(index);
                    (*found, next) = (MatchKind::Unsure(index), index + 1);
                }
            }
        }
    }
}
