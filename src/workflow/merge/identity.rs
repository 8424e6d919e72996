//! The keys that identify the items of a list, and the order of the merged items.

use std::collections::{HashMap, HashSet};

use super::versions::{Side, Versions};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ItemKey<'t> {
    pub name: &'t str,
    /// How many earlier items have that name.
    pub repeat: usize,
}

pub type ItemKeys<'t> = Vec<ItemKey<'t>>;

/// Uses the order of the side that moved items, or else ours. An item that only the other side has goes after its
/// neighbour there, and after what this side has added in the same place.
pub fn merged_order<'t>(identities: &Versions<ItemKeys<'t>>) -> ItemKeys<'t> {
    let has = identities.as_ref().map(|all| all.iter().copied().collect::<HashSet<ItemKey>>());
    let is_on_both_sides = |identity: &ItemKey| has.ours.contains(identity) && has.theirs.contains(identity);
    let is_everywhere = |identity: &&ItemKey| is_on_both_sides(identity) && has.base.contains(identity);
    let orders = identities.as_ref().map(|all| all.iter().filter(is_everywhere).collect::<Vec<&ItemKey>>());
    let leader = orders.changed_side().unwrap_or(Side::Ours);

    let (mut followers, mut neighbour): (HashMap<Option<ItemKey>, ItemKeys>, _) = (HashMap::new(), None);
    for &identity in identities.as_ref().of(leader.other()) {
        if is_on_both_sides(&identity) {
            neighbour = Some(identity)
        } else {
            followers.entry(neighbour).or_default().push(identity)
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
