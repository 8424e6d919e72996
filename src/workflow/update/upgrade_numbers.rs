//! The numbers that an upgrade needs once its base has changed.

use crate::cards::diff::PlainNumbers;
use crate::cards::model::{NumberField, Numbers, Quantity, Vocabulary};

/// How one number of the upgrade related to the base's before the change.
enum NumberRelation {
    /// The base's number is still the same.
    Untouched,
    Equal,
    /// By how much the upgrade's was higher. It is below 0 if that was lower.
    Apart(i32),
    Unknown,
}

/// The numbers that `upgrade` needs for `base`, with the base's effects in their order. It was written for `old_base`,
/// if that is known.
pub fn upgraded(
    upgrade: &PlainNumbers,
    old_base: Option<&PlainNumbers>,
    base: &PlainNumbers,
    vocabulary: &Vocabulary,
    scaffold_factor: f64,
) -> PlainNumbers {
    let typed = base.typed(vocabulary);
    let (scaffold, mut new) = (typed.scaffolded(scaffold_factor), base.clone());
    for (field, slot) in base.slots() {
        let (now, scaffolded) = (typed.get(field), scaffold.get(field));
        let Some(own) = upgrade.get(&slot).filter(|&own| is_accepted(&typed, field, own)) else {
            new.set(&slot, scaffolded);
            continue;
        };
        let relation = match old_base.and_then(|old| old.get(&slot)) {
            None => NumberRelation::Unknown,
            Some(old) if old == now => NumberRelation::Untouched,
            Some(old) if old == own => NumberRelation::Equal,
            Some(old) => NumberRelation::Apart(own.saturating_sub(old)),
        };
        let number = match (relation, field) {
            (NumberRelation::Untouched, _) => own,
            (NumberRelation::Equal, _) => now,
            (relation, NumberField::Cost) => cost(relation, own, now, scaffolded),
            // A value that combat ignores only has to be as high as the base's, for the game's test.
            _ if typed.is_ignored(field) => own.max(now),
            (relation, _) => effect_number(relation, own, now, scaffolded),
        };
        new.set(&slot, number);
    }
    // The change may have taken the only gain away, as removing the one effect that grew does.
    if old_base != Some(base) && !has_gain(&typed, &new.typed(vocabulary)) {
        for (field, slot) in base.slots().into_iter().filter(|&(field, _)| !typed.is_ignored(field)) {
            new.set(&slot, scaffold.get(field));
        }
    }
    new
}

/// Base 6 → 10: an upgrade of 12 stays, and one of 9 becomes 15.
fn effect_number(relation: NumberRelation, own: i32, base: i32, scaffolded: i32) -> i32 {
    match relation {
        NumberRelation::Apart(_) if own > base => own,
        // The scaffold does not raise this number, but the author did.
        NumberRelation::Apart(lead) if scaffolded == base => base.saturating_add(lead.max(0)),
        NumberRelation::Unknown if own >= base => own,
        _ => scaffolded,
    }
}

/// Base 3 → 2: an upgrade of 1 stays, and one of 2 becomes 1.
fn cost(relation: NumberRelation, own: i32, base: i32, scaffolded: i32) -> i32 {
    match relation {
        NumberRelation::Apart(_) if own < base => own,
        NumberRelation::Apart(lead) => base.saturating_add(lead.min(0)).max(0),
        NumberRelation::Unknown if own <= base => own,
        _ => scaffolded,
    }
}

/// Whether the game would refuse an upgrade for this one number.
pub fn is_refused(base: &Numbers, upgrade: &Numbers, field: NumberField) -> bool {
    upgrade.is_worse_than(base, field) || !is_accepted(base, field, upgrade.get(field))
}

pub fn has_gain(base: &Numbers, upgrade: &Numbers) -> bool {
    let mut counted = base.effect_fields().filter(|&field| !base.is_ignored(field));
    upgrade.cost < base.cost || counted.any(|field| upgrade.get(field) > base.get(field))
}

fn is_accepted(base: &Numbers, field: NumberField, number: i32) -> bool {
    match field {
        NumberField::Effect(index, Quantity::Duration) => base.effects[index].kind.duration.allows(number),
        _ => true,
    }
}
