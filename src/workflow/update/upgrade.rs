//! Derives an upgrade: each number follows the base's, unless the author has set it.

use super::deriver::{CommittedPair, Deriver, PreferredSide, UpdateConflict};
use super::description::DescriptionTask;
use super::wording::Wording;
use crate::cards::change::LogPlace;
use crate::cards::diff::{EffectKey, JsonText, NumberSlot, PlainNumbers, PlainVersion, VersionKind};
use crate::cards::identity::MatchKind;
use crate::cards::model::{NumberField, Numbers, Quantity, Vocabulary};

const OTHER_EFFECTS: &str = "it has other effects than the card";
const UNSURE: &str = "we cannot tell which of its effects belongs to which of the card's";

/// An upgrade's numbers, and the slots of those that we have derived.
type DerivedNumbers = (PlainNumbers, Vec<NumberSlot>);

impl Deriver<'_, '_> {
    pub fn upgrade(&mut self) -> Result<(), UpdateConflict> {
        let Some(mut present) = self.result.present.upgrade.clone() else { return Ok(()) };
        let origin = self.origin.upgraded.as_ref();
        let committed =
            origin.and_then(|card| Some(CommittedPair { base: &card.base, upgrade: card.upgrade.as_ref()? }));
        let base = &self.result.wanted.base.numbers;
        let keyed = committed.and_then(|committed| self.keyed_base(base, committed));
        // If it is not clear which effect is which, the committed numbers are of no use.
        let start = if keyed.is_some() { committed } else { None };
        self.start = start;
        let conflict = |reason: String| {
            let reason = if committed.is_some() && start.is_none() { UNSURE.into() } else { reason };
            UpdateConflict { version: VersionKind::Upgrade, is_in_text: false, reason }
        };
        let base = keyed.unwrap_or_else(|| base.clone());
        present.numbers = self.keyed_upgrade(&present.numbers, &base).ok_or_else(|| conflict(OTHER_EFFECTS.into()))?;
        let (numbers, derived) = self.upgrade_numbers(&present, &base).map_err(conflict)?;
        let description = self.description(&DescriptionTask {
            version: VersionKind::Upgrade,
            text: &present.description,
            committed: origin.zip(committed).map(|(card, it)| Wording::of(it.upgrade, &card.target, self.vocabulary)),
            present: &present.numbers,
            wanted: &numbers,
            derived: derived.clone(),
        })?;
        if let Some(CommittedPair { upgrade: old, .. }) = start {
            for slot in derived.into_iter().filter(|slot| numbers.get(slot) != present.numbers.get(slot)) {
                self.log.record(LogPlace::UpgradeNumber(slot.clone()), old.numbers.get(&slot), numbers.get(&slot));
            }
            if numbers.keys() != present.numbers.keys() {
                self.log.record(LogPlace::UpgradeOrder, old.numbers.keys(), numbers.keys());
            }
        }
        let mut wanted = PlainVersion { description, numbers, ..present.clone() };
        self.name_and_rarity(&mut wanted, committed);
        (self.result.present.upgrade, self.result.wanted.upgrade) = (Some(present), Some(wanted));
        Ok(())
    }

    /// The base's numbers with the keys of the committed effects. `None` if the match is unsure and that affects a
    /// number.
    fn keyed_base(&self, base: &PlainNumbers, committed: CommittedPair) -> Option<PlainNumbers> {
        let old = &committed.base.numbers;
        let matches = base.typed(self.vocabulary).matches_in(&old.typed(self.vocabulary));
        let are_alike = |numbers: &PlainNumbers, kind: &str| {
            let mut group = numbers.effects.iter().filter(|effect| effect.key.kind == kind);
            group.next().is_none_or(|first| group.all(|it| (it.value, it.duration) == (first.value, first.duration)))
        };
        let is_clear = |(kind, found): (&str, &MatchKind)| {
            !matches!(found, MatchKind::Unsure(_))
                || [base, old, &committed.upgrade.numbers].iter().all(|numbers| are_alike(numbers, kind))
        };
        base.kinds().into_iter().zip(&matches).all(is_clear).then(|| base.keyed_as_in(old, &matches))
    }

    /// Gives the upgrade's effects their keys. They may be in the base's order, the committed order or one that we
    /// wrote. We take the order that accounts for most of the numbers.
    fn keyed_upgrade(&self, upgrade: &PlainNumbers, base: &PlainNumbers) -> Option<PlainNumbers> {
        let mut orders = vec![base.keys()];
        if let Some(committed) = self.start.map(|start| start.upgrade.numbers.keys()) {
            orders.extend(self.log.written::<Vec<EffectKey>>(LogPlace::UpgradeOrder, &committed));
            orders.push(committed);
        }
        let authors = |numbers: &PlainNumbers| {
            numbers.slots().into_iter().filter(|(_, slot)| self.is_set_by_author(numbers, slot)).count()
        };
        let keyed = orders.iter().filter_map(|keys| upgrade.with_keys(keys)).min_by_key(authors);
        if keyed.is_none() && self.options.repairs {
            let model = self.start.map_or(base, |start| &start.upgrade.numbers);
            let matches = upgrade.typed(self.vocabulary).matches_in(&model.typed(self.vocabulary));
            return Some(upgrade.keyed_as_in(model, &matches));
        }
        keyed
    }

    fn is_set_by_author(&self, numbers: &PlainNumbers, slot: &NumberSlot) -> bool {
        let (Some(start), Some(number)) = (self.start, numbers.get(slot)) else { return true };
        let committed = start.upgrade.numbers.get(slot);
        !self.log.may_overwrite(LogPlace::UpgradeNumber(slot.clone()), committed.as_ref(), &number)
    }

    /// The derived numbers with the author's own applied over them, and the slots that are derived. Fails if the
    /// author's numbers make the upgrade an error, or would be removed.
    fn upgrade_numbers(&self, present: &PlainVersion, base: &PlainNumbers) -> Result<DerivedNumbers, String> {
        let (vocabulary, mut now) = (self.vocabulary, present.numbers.clone());
        let from_text = self.take_from_text(VersionKind::Upgrade, &present.description, &mut now);
        let (old, old_base) =
            self.start.map_or((&now, None), |start| (&start.upgrade.numbers, Some(&start.base.numbers)));
        let derived = upgraded(old, old_base, base, vocabulary, self.scaffold_factor);
        let is_at_cursor = |field| {
            self.options.preference.is_some_and(|it| it.only.is_some())
                && self.prefers(PreferredSide::Effects, VersionKind::Upgrade, field)
        };
        let mut own = now.slots();
        own.retain(|(field, slot)| {
            from_text.contains(slot) || is_at_cursor(*field) || self.is_set_by_author(&now, slot)
        });

        let (mut numbers, mut slots, typed_base) = (derived.clone(), base.slots(), base.typed(vocabulary));
        for (_, slot) in own {
            let number = now.get(&slot).unwrap_or_default();
            let place = slots.iter().position(|(_, other)| *other == slot);
            let mut with_it = numbers.clone();
            with_it.set(&slot, number);
            match place.map(|place| (place, slots[place].0)) {
                Some((place, field))
                    if with_it == numbers || !is_refused(&typed_base, &with_it.typed(vocabulary), field) =>
                {
                    numbers = with_it;
                    slots.remove(place);
                }
                _ if self.options.repairs => {}
                Some((_, field)) => {
                    let (name, other) = (slot.name(), typed_base.get(field));
                    return Err(format!("you set {name} to {number} there, and the card has {other}"));
                }
                None => {
                    let name = slot.name();
                    return Err(format!("you set {name} to {number} there, and the card has lost that effect"));
                }
            }
        }
        if numbers != derived && !has_gain(&typed_base, &numbers.typed(vocabulary)) {
            if !self.options.repairs {
                return Err("with the numbers that you set, it is no better than the card".into());
            }
            (numbers, slots) = (derived, base.slots());
        }
        Ok((numbers, slots.into_iter().map(|(_, slot)| slot).collect()))
    }

    /// Derives the upgrade's name and rarity. While the base's is as committed, the upgrade's stays as committed too.
    fn name_and_rarity(&mut self, upgrade: &mut PlainVersion, committed: Option<CommittedPair>) {
        let base = self.result.wanted.base.clone();
        let usual_name = JsonText::new(format!("{}+", base.name.value));
        let name =
            committed.filter(|it| it.base.name.value == base.name.value).map_or(&usual_name, |it| &it.upgrade.name);
        let old_name = committed.map(|it| &it.upgrade.name.value);
        if self.may_write(LogPlace::UpgradeName, old_name, &upgrade.name.value, &name.value) {
            upgrade.name = name.clone();
        } else if upgrade.name.value != usual_name.value {
            self.leave_to_author("Its upgrade has a name that you typed. Give it the card's name with a `+`.");
        }
        let rarity = committed.filter(|it| it.base.rarity == base.rarity).map_or(&base.rarity, |it| &it.upgrade.rarity);
        if self.may_write(LogPlace::UpgradeRarity, committed.map(|it| &it.upgrade.rarity), &upgrade.rarity, rarity) {
            upgrade.rarity.clone_from(rarity);
        } else if upgrade.rarity != base.rarity {
            self.leave_to_author("Its upgrade has a rarity that you typed. Give it the card's rarity.");
        }
    }

    /// Returns whether a place may be overwritten, and logs the write if so.
    fn may_write(&mut self, place: LogPlace, committed: Option<&String>, present: &String, wanted: &String) -> bool {
        let is_allowed = self.options.repairs || self.log.may_overwrite(place.clone(), committed, present);
        if is_allowed && present != wanted {
            self.log.record(place, committed, wanted);
        }
        is_allowed || present == wanted
    }
}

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
fn is_refused(base: &Numbers, upgrade: &Numbers, field: NumberField) -> bool {
    upgrade.is_worse_than(base, field) || !is_accepted(base, field, upgrade.get(field))
}

fn has_gain(base: &Numbers, upgrade: &Numbers) -> bool {
    let mut counted = base.effect_fields().filter(|&field| !base.is_ignored(field));
    upgrade.cost < base.cost || counted.any(|field| upgrade.get(field) > base.get(field))
}

fn is_accepted(base: &Numbers, field: NumberField, number: i32) -> bool {
    match field {
        NumberField::Effect(index, Quantity::Duration) => base.effects[index].kind.duration.allows(number),
        _ => true,
    }
}
