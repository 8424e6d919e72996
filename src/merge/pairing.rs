//! Which items of three versions of a container are the same item, and in which order they go.

use std::collections::{HashMap, HashSet};

use super::cards::identify_cards;
use super::container::{Container, Item, Part};
use super::effects::identify_effects;
use super::versions::{Side, Versions};

/// One item, in each version that has it.
pub type Row<'c, 't> = Versions<Option<&'c Item<'t>>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity<'t> {
    pub name: &'t str,
    /// How many earlier items have that name.
    pub repeat: usize,
}

pub type Identities<'t> = Vec<Identity<'t>>;

#[derive(Default)]
pub struct Pairing<'c, 't> {
    pub rows: Vec<Row<'c, 't>>,
    /// The rows whose items may not be the same item after all. Their parts must not be mixed.
    pub doubtful: HashSet<usize>,
}

/// `None` if the two sides' changes to a list cannot be told apart. `parts` has no base for a new container.
pub fn pair<'c, 't>(
    parts: Versions<Option<Part<'t>>>,
    containers: Versions<&'c Container<'t>>,
) -> Option<Pairing<'c, 't>> {
    if have_the_same_keys(containers) {
        let row = |index: usize| containers.map(|container| container.items.get(index));
        return Some(Pairing { rows: (0..containers.base.items.len()).map(row).collect(), ..Pairing::default() });
    }
    let mut doubts = HashSet::new();
    let identities = identify(parts, containers, &mut doubts)?;
    let items = identities.as_ref().zip(containers).map(|(identities, container)| {
        identities.iter().copied().zip(&container.items).collect::<HashMap<Identity<'_>, &Item<'_>>>()
    });
    let ordered = order(&identities);
    Some(Pairing {
        rows: ordered.iter().map(|identity| items.as_ref().map(|items| items.get(identity).copied())).collect(),
        doubtful: (0..ordered.len()).filter(|&row| doubts.contains(&ordered[row])).collect(),
    })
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
    doubts: &mut HashSet<Identity<'t>>,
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
        return by(|card| Some(card.member("id").unwrap_or(card.source())))
            .map(|ids| identify_cards(ids, containers, doubts));
    }
    identify_effects(
        by(|effect| effect.node.is_object().then(|| effect.member("type").unwrap_or_default()))?,
        containers,
    )
}

fn numbered(names: Vec<&str>) -> Identities<'_> {
    let mut counts: HashMap<&str, usize> = HashMap::with_capacity(names.len());
    let identity = |name| Identity { name, repeat: *counts.entry(name).and_modify(|count| *count += 1).or_insert(0) };
    names.into_iter().map(identity).collect()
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
