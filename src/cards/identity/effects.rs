//! Effects have no ids, so they are matched by type, and then by their numbers and their order.

use serde_json::Value;

use super::match_kind::MatchKind;

/// Matching takes quadratic time, so longer lists are only matched in order. No real card comes near this.
pub const MAX_MATCHED_EFFECTS: usize = 100;

#[derive(PartialEq)]
pub struct EffectSignature<'e> {
    kind: &'e str,
    /// The value and the duration.
    numbers: [i64; 2],
    other_fields: Vec<(&'e String, &'e Value)>,
}

impl<'e> EffectSignature<'e> {
    pub fn new(kind: &'e str, value: i32, duration: i32) -> Self {
        Self { kind, numbers: [value.into(), duration.into()], other_fields: Vec::new() }
    }

    pub fn of_list(effects: &'e Value) -> Vec<Self> {
        let signature = |effect: &'e Value| {
            let fields = effect.as_object().into_iter().flatten();
            Self {
                kind: effect["type"].as_str().unwrap_or_default(),
                numbers: ["value", "duration"].map(|key| effect[key].as_i64().unwrap_or_default()),
                other_fields: fields.filter(|(key, value)| *key != "type" && !value.is_i64()).collect(),
            }
        };
        effects.as_array().into_iter().flatten().map(signature).collect()
    }
}

/// One answer for each new effect. Where it is unsure, effects of one type are paired in their order.
pub fn match_effects(old: &[EffectSignature], new: &[EffectSignature]) -> Vec<MatchKind> {
    if old.len().max(new.len()) > MAX_MATCHED_EFFECTS {
        let in_order = |index: usize| match old.get(index) {
            Some(effect) if effect.kind == new[index].kind => MatchKind::Unsure(index),
            _ => MatchKind::New,
        };
        return (0..new.len()).map(in_order).collect();
    }
    let match_one = |(index, effect): (usize, &EffectSignature)| {
        let places: Vec<usize> = (0..old.len()).filter(|&place| old[place].kind == effect.kind).collect();
        let old_group: Vec<&EffectSignature> = places.iter().map(|&place| &old[place]).collect();
        let new_group: Vec<&EffectSignature> = new.iter().filter(|other| other.kind == effect.kind).collect();
        let nth = new[..index].iter().filter(|other| other.kind == effect.kind).count();
        if have_only_moved(&old_group, &new_group) {
            places.iter().find(|&&place| old[place] == *effect).map_or(MatchKind::New, |&place| MatchKind::Same(place))
        } else if have_changed_in_place(&old_group, &new_group) {
            MatchKind::Same(places[nth])
        } else {
            places.get(nth).map_or(MatchKind::New, |&place| MatchKind::Unsure(place))
        }
    };
    new.iter().enumerate().map(match_one).collect()
}

/// Whether effects were only added, removed or moved, and each remaining one is unique.
fn have_only_moved(old: &[&EffectSignature], new: &[&EffectSignature]) -> bool {
    let (shorter, longer) = if old.len() <= new.len() { (old, new) } else { (new, old) };
    let count_in =
        |group: &[&EffectSignature], effect: &EffectSignature| group.iter().filter(|other| **other == effect).count();
    shorter.iter().all(|effect| count_in(shorter, effect) == 1 && count_in(longer, effect) == 1)
}

/// Whether each effect has kept its place. Two changed effects may have swapped if one now has the other's old numbers,
/// or if their order by size is reversed.
fn have_changed_in_place(old: &[&EffectSignature], new: &[&EffectSignature]) -> bool {
    if old.len() != new.len() {
        return false;
    }
    let changed: Vec<usize> = (0..old.len()).filter(|&place| old[place] != new[place]).collect();
    let may_have_moved = |one: usize, other: usize| {
        let is_reversed = |key: usize| {
            old[one].numbers[key] < old[other].numbers[key] && new[one].numbers[key] > new[other].numbers[key]
        };
        new[one] == old[other] || is_reversed(0) || is_reversed(1)
    };
    !changed.iter().any(|&one| changed.iter().any(|&other| may_have_moved(one, other)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cards::identity::match_kind::MatchKind::{New, Same, Unsure};

    fn hits(old: &[i32], new: &[i32]) -> Vec<MatchKind> {
        let list = |values: &[i32]| Vec::from_iter(values.iter().map(|&value| EffectSignature::new("HIT", value, 0)));
        match_effects(&list(old), &list(new))
    }

    #[test]
    fn effects_of_one_type_go_by_their_numbers_and_then_by_their_order() {
        assert_eq!(hits(&[10, 2], &[2]), [Same(1)]);
        assert_eq!(hits(&[10, 2], &[2, 10]), [Same(1), Same(0)]);
        assert_eq!(hits(&[10], &[3, 10]), [New, Same(0)]);
        assert_eq!(hits(&[10, 2], &[1, 2]), [Same(0), Same(1)]);
        assert_eq!(hits(&[4, 6], &[5, 8]), [Same(0), Same(1)]);
        assert_eq!(hits(&[3, 3], &[5, 4]), [Same(0), Same(1)]);
        assert_eq!(hits(&[], &[3]), [New]);
    }

    #[test]
    fn a_change_together_with_a_move_is_unsure() {
        assert_eq!(hits(&[10, 2], &[2, 12]), [Unsure(0), Unsure(1)]);
        assert_eq!(hits(&[4, 6], &[6, 8]), [Unsure(0), Unsure(1)]);
        assert_eq!(hits(&[10, 2], &[3]), [Unsure(0)]);
        assert_eq!(hits(&[3], &[3, 3]), [Unsure(0), New]);
    }
}
