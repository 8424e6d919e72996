//! The numbers that an upgrade needs after a change to its base. Each that the change does not bear on stays.

use super::history::NumberChanges;
use super::{NumberField, Numbers, Quantity};

/// The upgrade's effects are in the order of the base's here.
pub struct UpgradeNumbers<'c, 'a> {
    pub base: &'c NumberChanges<'a>,
    pub upgrade: &'c NumberChanges<'a>,
    /// What the scaffold would make of the base.
    pub fresh: Numbers<'a>,
    /// The effects that the upgrade does not have yet.
    pub missing: Vec<usize>,
    /// The last cost that the two had in common while the file was open.
    pub shared_cost: Option<i32>,
}

impl<'a> UpgradeNumbers<'_, 'a> {
    pub fn get(&self) -> Numbers<'a> {
        let (base, own) = (&self.base.numbers, &self.upgrade.numbers);
        let mut new = Numbers { cost: self.cost(), ..own.clone() };
        let fields = || base.effect_fields().filter(|&field| !base.is_ignored(field));
        base.effect_fields().for_each(|field| new.set(field, self.effect_number(field)));

        let is_better = new.cost < base.cost || fields().any(|field| new.get(field) > base.get(field));
        let has_base_moved =
            fields().chain([NumberField::Cost]).any(|field| self.base.has_moved(field)) || self.base.has_lost_an_effect;
        if !is_better && has_base_moved && self.upgrade.unfinished.is_empty() {
            fields().chain([NumberField::Cost]).for_each(|field| new.set(field, self.fresh.get(field)));
        }
        new
    }

    fn effect_number(&self, field: NumberField) -> i32 {
        let (base, own, fresh) = (self.base.numbers.get(field), self.upgrade.numbers.get(field), self.fresh.get(field));
        let NumberField::Effect(index, quantity) = field else { return own };
        let kind = self.base.numbers.effects[index].kind;
        if self.missing.contains(&index) || (quantity == Quantity::Duration && !kind.duration.allows(own)) {
            return fresh;
        }
        let is_just_typed = self.upgrade.unfinished.contains_key(&field);
        if !self.base.has_moved(field) || is_just_typed {
            return own;
        } else if self.base.numbers.is_ignored(field) {
            return own.max(base);
        }
        let (lead, unfinished) = (self.earlier_lead(field), self.base.unfinished.get(&field));
        let was_equal = unfinished.or(self.base.earlier.get(&field)) == Some(&own);
        if lead.map_or(was_equal, |lead| lead == 0 && (was_equal || own < base)) {
            return base;
        }
        // If the author has changed both and finished both texts, they mean what they wrote.
        let is_base_newer = unfinished.is_some() || !self.upgrade.has_moved(field);
        let is_unknown = lead.is_none() || !self.base.stated.contains(&field);
        match own > base || !(is_base_newer || (own < base && is_unknown)) {
            true => own,
            // The scaffold does not raise this number, but the author did.
            false if fresh == base => base.saturating_add(lead.unwrap_or(0).max(0)),
            false => fresh,
        }
    }

    fn cost(&self) -> i32 {
        let field = NumberField::Cost;
        let (base, own) = (self.base.numbers.cost, self.upgrade.numbers.cost);
        let is_base_newer = self.base.has_moved(field) && !self.upgrade.has_moved(field);
        let follows = |discount: i32| base.saturating_sub(discount.max(0)).max(0);
        match self.earlier_lead(field).map(|lead| -lead) {
            _ if self.upgrade.unfinished.contains_key(&field) => own,
            None | Some(0) if self.shared_cost == Some(own) => base,
            Some(discount) if is_base_newer && (discount == 0 || own >= base) => follows(discount),
            Some(discount) if own > base && self.base.has_moved(field) => follows(discount),
            None if own > base => self.fresh.cost,
            _ => own,
        }
    }

    /// By how much the upgrade's number was above the base's, before the change.
    fn earlier_lead(&self, field: NumberField) -> Option<i32> {
        Some(self.upgrade.earlier.get(&field)?.saturating_sub(*self.base.earlier.get(&field)?).max(-i32::MAX))
    }
}
