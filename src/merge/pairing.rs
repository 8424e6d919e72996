//! Which items of three versions of a container are the same item, and in which order they go.

use std::collections::{HashMap, HashSet};

use super::container::{Container, Item, Part};
use super::versions::{Side, Versions};

/// One item, in each version that has it.
pub type Row<'c, 't> = Versions<Option<&'c Item<'t>>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Identity<'t> {
    name: &'t str,
    /// How many earlier items have that name.
    repeat: usize,
}

type Identities<'t> = Vec<Identity<'t>>;

/// `None` if the two sides' changes to a list cannot be told apart. `parts` has no base for a new container.
pub fn pair<'c, 't>(
    parts: Versions<Option<Part<'t>>>,
    containers: Versions<&'c Container<'t>>,
) -> Option<Vec<Row<'c, 't>>> {
    if have_the_same_keys(containers) {
        let row = |index: usize| containers.map(|container| container.items.get(index));
        return Some((0..containers.base.items.len()).map(row).collect());
    }
    let identities = identify(parts, containers)?;
    let items = identities.as_ref().zip(containers).map(|(identities, container)| {
        identities.iter().copied().zip(&container.items).collect::<HashMap<Identity<'_>, &Item<'_>>>()
    });
    let row = |identity: Identity<'t>| items.as_ref().map(|items| items.get(&identity).copied());
    Some(order(&identities).into_iter().map(row).collect())
}

/// Nearly every object does, and then needs no search.
fn have_the_same_keys(containers: Versions<&Container<'_>>) -> bool {
    let keys = containers.map(|container| container.items.iter().map(|item| item.key));
    let is_object = containers.base.items.first().is_some_and(|item| !item.key.is_empty());
    is_object && keys.base.clone().eq(keys.ours) && keys.base.eq(keys.theirs)
}

fn identify<'t>(
    parts: Versions<Option<Part<'t>>>,
    containers: Versions<&Container<'t>>,
) -> Option<Versions<Identities<'t>>> {
    let by = |name: fn(Part<'t>) -> Option<&'t str>| {
        let names = |container: &Container<'t>| container.items.iter().map(|item| name(item.value)).collect();
        containers.try_map(|container, _| Option::map(names(container), numbered).ok_or(())).ok()
    };
    if parts.ours?.node.is_object() {
        let keys = |part: Part<'t>| part.node.entries().iter().map(|entry| entry.name()).collect();
        return Some(parts.map(|part| numbered(part.map(keys).unwrap_or_default())));
    }
    if let Some(ids) = by(|id| id.node.text()) {
        return Some(ids);
    }
    let has_ids = |container: &Container<'t>| container.items.iter().any(|item| item.value.member("id").is_some());
    if has_ids(containers.ours) || has_ids(containers.theirs) {
        return by(|card| Some(card.member("id").unwrap_or(card.source()))).map(|ids| follow_renames(ids, containers));
    }
    pair_effects(by(|effect| effect.node.is_object().then(|| effect.member("type").unwrap_or_default()))?)
}

fn numbered(names: Vec<&str>) -> Identities<'_> {
    let mut counts: HashMap<&str, usize> = HashMap::with_capacity(names.len());
    let identity = |name| Identity { name, repeat: *counts.entry(name).and_modify(|count| *count += 1).or_insert(0) };
    names.into_iter().map(identity).collect()
}

/// A card with a new id and the name of one that has gone is that card.
fn follow_renames<'t>(ids: Versions<Identities<'t>>, cards: Versions<&Container<'t>>) -> Versions<Identities<'t>> {
    let has = ids.as_ref().map(|ids| ids.iter().copied().collect::<HashSet<Identity<'_>>>());
    let mut by_name: HashMap<&str, Option<Identity<'_>>> = HashMap::new();
    for (&id, card) in ids.base.iter().zip(&cards.base.items) {
        if let Some(name) = card.value.member("name") {
            by_name.entry(name).and_modify(|only| *only = None).or_insert(Some(id));
        }
    }
    let follow = |side: Side| {
        let (own, other, mut taken) = (has.as_ref().of(side), has.as_ref().of(side.other()), HashSet::new());
        let mut former = |id: Identity<'t>, card: &Item<'t>| {
            let old = (*by_name.get(card.value.member("name")?)?)?;
            // The other side may have given the new id to a card of its own.
            let is_in_use = has.base.contains(&id) || (other.contains(&id) && other.contains(&old));
            (!is_in_use && !own.contains(&old) && taken.insert(old)).then_some(old)
        };
        ids.as_ref()
            .of(side)
            .iter()
            .zip(&cards.of(side).items)
            .map(|(&id, card)| former(id, card).unwrap_or(id))
            .collect()
    };
    Versions { ours: follow(Side::Ours), theirs: follow(Side::Theirs), base: ids.base }
}

/// Effects have no ids and resolve in order, so only one side may add, remove or move them.
fn pair_effects(types: Versions<Identities<'_>>) -> Option<Versions<Identities<'_>>> {
    let base = types.base;
    let in_base: HashSet<Identity<'_>> = base.iter().copied().collect();
    let paired = [types.ours, types.theirs].map(|mut side| {
        let in_side: HashSet<Identity<'_>> = side.iter().copied().collect();
        // With its type changed, it is still the same effect.
        if side.len() == base.len()
            && side.iter().zip(&base).all(|(new, old)| new == old || !in_base.contains(new) && !in_side.contains(old))
        {
            side.clone_from(&base);
        }
        let has_repeats = side.iter().chain(&base).any(|effect| effect.repeat > 0);
        (!has_repeats || side.starts_with(&base)).then_some(side)
    });
    let [Some(ours), Some(theirs)] = paired else { return None };
    Some(Versions { base, ours, theirs }).filter(|types| types.changed_side().is_some())
}

/// The order of the side that moved items, or ours. Each item that only the other side has comes after its
/// neighbour there, and after what this side put in the same place.
fn order<'t>(identities: &Versions<Identities<'t>>) -> Identities<'t> {
    let has = identities.as_ref().map(|all| all.iter().copied().collect::<HashSet<Identity<'_>>>());
    let is_on_both_sides = |identity: &Identity<'_>| has.ours.contains(identity) && has.theirs.contains(identity);
    let is_everywhere = |identity: &&Identity<'_>| is_on_both_sides(identity) && has.base.contains(identity);
    let orders = identities.as_ref().map(|all| all.iter().filter(is_everywhere).collect::<Vec<&Identity<'_>>>());
    let leader = orders.changed_side().unwrap_or(Side::Ours);

    let (mut followers, mut neighbour): (HashMap<Option<Identity<'_>>, Identities<'_>>, _) = (HashMap::new(), None);
    for &identity in identities.as_ref().of(leader.other()) {
        match is_on_both_sides(&identity) {
            true => neighbour = Some(identity),
            false => followers.entry(neighbour).or_default().push(identity),
        }
    }
    let (mut ordered, mut neighbour) = (Vec::new(), None);
    for &identity in identities.as_ref().of(leader) {
        if is_on_both_sides(&identity) {
            ordered.extend(followers.remove(&neighbour.replace(identity)).unwrap_or_default());
        }
        ordered.push(identity);
    }
    ordered.extend(followers.remove(&neighbour).unwrap_or_default());
    ordered
}
