//! The numbers that an upgrade needs once its base has changed.

use super::plain::{NumberSlot, PlainNumbers};
use crate::model::{NumberField, Numbers, Quantity};

/// An upgrade's numbers before the change, and its base's if those are known.
#[derive(Clone, Copy)]
pub struct Before<'b> {
    pub base: Option<&'b PlainNumbers>,
    pub upgrade: &'b PlainNumbers,
    /// These numbers of the upgrade were written for some other base.
    pub unrelated: &'b [NumberSlot],
}

/// How one number of the upgrade stood to the base's.
enum Relation {
    /// The base's number is still the same.
    Untouched,
    Equal,
    /// By how much the upgrade's was higher. It is below 0 if that was lower.
    Apart(i32),
    Unknown,
}

/// The upgrade's numbers for this base, with the base's effects in their order.
pub fn upgraded(before: Before<'_>, base: &Numbers<'_>, scaffold_factor: f64) -> PlainNumbers {
    let (plain, scaffold) = (PlainNumbers::of(base), base.preferred(scaffold_factor));
    let mut new = scaffold.clone();
    for (field, slot) in plain.slots() {
        // An effect that the upgrade lacks stays as in the scaffold.
        let Some(own) = before.upgrade.get(&slot).filter(|&own| is_accepted(base, field, own)) else { continue };
        let relation = before.relation(&slot, own, base.get(field));
        let number = match field {
            NumberField::Cost => cost(relation, own, base.cost, scaffold.cost),
            _ if base.is_ignored(field) => ignored_value(relation, own, base.get(field)),
            _ => effect_number(relation, own, base.get(field), scaffold.get(field)),
        };
        new.set(field, number);
    }
    // The change may have taken the only gain away, as removing the one effect that grew does.
    let has_base_changed = before.base != Some(&plain) || !before.unrelated.is_empty();
    if has_base_changed && !has_gain(base, &new) {
        new.cost = scaffold.cost;
        for field in base.effect_fields().filter(|&field| !base.is_ignored(field)) {
            new.set(field, scaffold.get(field));
        }
    }
    PlainNumbers::of(&new)
}

/// Base 6 → 10: an upgrade of 6 becomes 10, one of 12 stays, and one of 9 becomes 15.
fn effect_number(relation: Relation, own: i32, base: i32, scaffolded: i32) -> i32 {
    match relation {
        Relation::Untouched => own,
        Relation::Equal => base,
        Relation::Apart(_) if own > base => own,
        // The scaffold does not raise this number, but the author did.
        Relation::Apart(lead) if scaffolded == base => base.saturating_add(lead.max(0)),
        Relation::Unknown if own >= base => own,
        Relation::Apart(_) | Relation::Unknown => scaffolded,
    }
}

/// Base 3 → 2: an upgrade of 3 becomes 2, one of 1 stays, and one of 2 becomes 1.
fn cost(relation: Relation, own: i32, base: i32, scaffolded: i32) -> i32 {
    match relation {
        Relation::Untouched => own,
        Relation::Equal => base,
        Relation::Apart(_) if own < base => own,
        Relation::Apart(lead) => base.saturating_add(lead.min(0)).max(0),
        Relation::Unknown if own <= base => own,
        Relation::Unknown => scaffolded,
    }
}

/// It has only to keep up, for the sake of the game's test.
fn ignored_value(relation: Relation, own: i32, base: i32) -> i32 {
    match relation {
        Relation::Untouched => own,
        Relation::Equal => base,
        Relation::Apart(_) | Relation::Unknown => own.max(base),
    }
}

/// Why the game would refuse an upgrade for one of these numbers. The two have the same effects.
pub fn fault(base: &Numbers<'_>, upgrade: &Numbers<'_>, suspects: &[(NumberField, NumberSlot)]) -> Option<String> {
    for (field, slot) in suspects {
        let (own, other) = (upgrade.get(*field), base.get(*field));
        if upgrade.is_worse_than(base, *field) || !is_accepted(base, *field, own) {
            return Some(format!("you set {} to {own} there, and the card has {other}", slot.name()));
        }
    }
    let is_idle = !suspects.is_empty() && !has_gain(base, upgrade);
    is_idle.then(|| "with the numbers that you set, it is no better than the card".into())
}

fn has_gain(base: &Numbers<'_>, upgrade: &Numbers<'_>) -> bool {
    let mut counted = base.effect_fields().filter(|&field| !base.is_ignored(field));
    upgrade.cost < base.cost || counted.any(|field| upgrade.get(field) > base.get(field))
}

fn is_accepted(base: &Numbers<'_>, field: NumberField, number: i32) -> bool {
    match field {
        NumberField::Effect(index, Quantity::Duration) => base.effects[index].kind.duration.allows(number),
        _ => true,
    }
}

impl Before<'_> {
    fn relation(self, slot: &NumberSlot, own: i32, base_now: i32) -> Relation {
        match self.base.filter(|_| !self.unrelated.contains(slot)).and_then(|base| base.get(slot)) {
            None => Relation::Unknown,
            Some(base) if base == base_now => Relation::Untouched,
            Some(base) if base == own => Relation::Equal,
            Some(base) => Relation::Apart(own.saturating_sub(base)),
        }
    }
}
