//! Matches the items of the three versions of an object or array.

use std::collections::{HashMap, HashSet};

use super::cards::identify_cards;
use super::container::{Container, ContainerItem, SourceValue};
use super::effects::identify_effects;
use super::identity::{ItemKey, ItemKeys, merged_order};
use super::versions::Versions;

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
