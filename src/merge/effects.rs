//! Which effect of a branch is which effect of the common version.
//!
//! Effects have no ids, so they go by their type. They resolve in order, so only one side may add, remove or move them.

use std::collections::HashSet;

use super::container::{Container, Part};
use super::identity::{Identities, Identity};
use super::versions::{Side, Versions};

/// Telling effects of one type apart takes time in the square of their number.
const MAX_EFFECTS: usize = 100;

/// The effects of one type in one version, each with its place in the whole list.
type EffectGroup<'t> = Vec<(usize, Part<'t>)>;

/// `None` if that is not certain.
pub fn identify_effects<'t>(
    mut types: Versions<Identities<'t>>,
    lists: Versions<&Container<'t>>,
) -> Option<Versions<Identities<'t>>> {
    let all = || [&types.base, &types.ours, &types.theirs].into_iter().flatten();
    let repeated: HashSet<&'t str> = all().filter(|effect| effect.repeat > 0).map(|effect| effect.name).collect();
    if !repeated.is_empty() && all().count() > 3 * MAX_EFFECTS {
        return None;
    }
    for name in repeated {
        let groups: Versions<EffectGroup<'t>> = types.as_ref().zip(lists).map(|(types, list)| {
            let of_type = (0..types.len()).filter(|&index| types[index].name == name);
            of_type.map(|index| (index, list.items[index].value)).collect()
        });
        for (side, types) in [(Side::Ours, &mut types.ours), (Side::Theirs, &mut types.theirs)] {
            let own = groups.as_ref().of(side);
            match former_places(&groups.base, own) {
                Some(places) => {
                    own.iter().zip(places).for_each(|(&(index, _), repeat)| types[index] = Identity { name, repeat })
                }
                // Whichever is which, this side's effects win, since the other has left those of this type alone.
                None if are_the_same(&groups.base, groups.as_ref().of(side.other())) => {}
                None => return None,
            }
        }
    }
    Some(types).filter(|types| types.changed_side().is_some())
}

/// For each effect of a group, its place in the old group. A new effect gets a number beyond those.
fn former_places(old: &EffectGroup<'_>, new: &EffectGroup<'_>) -> Option<Vec<usize>> {
    let places_of = |effect: Part<'_>, group: &EffectGroup<'_>| -> Vec<usize> {
        (0..group.len()).filter(|&place| group[place].1.means_the_same_as(effect)).collect()
    };
    let mut changed = old.iter().zip(new).filter(|(old, new)| !old.1.means_the_same_as(new.1));
    if old.len() == new.len() && (changed.next(), changed.next()).1.is_none() {
        return Some((0..new.len()).collect());
    }
    // Otherwise effects may only have come, gone or moved, and no two may look alike.
    let mut fresh = old.len()..;
    let place = |&(_, effect): &(usize, Part<'_>)| match places_of(effect, old)[..] {
        [] => fresh.next(),
        [place] => (places_of(effect, new).len() == 1).then_some(place),
        _ => None,
    };
    let places: Vec<usize> = new.iter().map(place).collect::<Option<_>>()?;
    let kept = places.iter().filter(|&&place| place < old.len()).count();
    (kept == old.len().min(new.len())).then_some(places)
}

fn are_the_same(old: &EffectGroup<'_>, new: &EffectGroup<'_>) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old.1.means_the_same_as(new.1))
}
