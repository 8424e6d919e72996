//! Matches each effect of a branch with the same effect in the base version.
//!
//! The game applies effects in order, so only one side may add, remove or move them.

use serde_json::Value;

use super::container::Container;
use super::identity::{ItemKey, ItemKeys};
use super::versions::{Side, Versions};
use crate::cards::identity::{EffectSignature, MatchKind, match_effects};

/// Returns `None` if the matches are not certain, or both sides have rearranged the effects.
pub fn identify_effects<'t>(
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
