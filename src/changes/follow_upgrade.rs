//! The upgrade that a change to its base calls for. A number that the author has set in it stays.

use super::checkpoint::{Checkpoint, UpgradeCheckpoint};
use super::follow::{Follower, Wordings};
use super::moved::Meant;
use super::plain::{NumberSlot, PlainCard, PlainNumbers, PlainVersion, Text};
use super::upgrade_numbers::{Before, fault, upgraded};
use super::wording::Wording;

const OTHER_EFFECTS: &str = "it has other effects than the card";

impl Follower<'_> {
    /// The upgrade for this base. If the author's own numbers make it an error, it stays as it is, and so does `next`.
    pub(super) fn upgrade(
        &mut self,
        next: &mut Checkpoint,
        base: &PlainVersion,
        now: &PlainVersion,
    ) -> Option<PlainVersion> {
        let start = match self.start_of_upgrade(next, base, now) {
            Ok(start) => start,
            Err(fault) => return Some(self.leave_alone(now, fault)),
        };
        let (known, origin) = (start.upgrade.as_ref()?, start.origin.upgrade.as_ref()?);

        // First the numbers that we would derive, and then the author's own over them.
        let meant = self.meant(Some(&known.agreed), now)?;
        let before =
            Before { base: Some(&start.origin.base.numbers), upgrade: &origin.numbers, unrelated: &start.unrelated };
        let derived = upgraded(before, &base.numbers.typed(self.vocabulary)?, self.scaffold_factor);
        let own_numbers = own_numbers(known, &meant.numbers, &derived, &origin.numbers);
        let numbers = with_numbers(derived, &own_numbers);
        if let Some(fault) = self.fault(&base.numbers, &numbers, |slot| own_numbers.iter().any(|(own, _)| own == slot))
        {
            return Some(self.leave_alone(now, fault));
        }

        let wordings = Wordings { own: &known.wording, origin, agreed: &known.agreed };
        let old_numbers = |wording: &Wording| with_numbers(numbers.overlaid_with(wording.numbers()), &own_numbers);
        let meant = Meant { numbers: numbers.clone(), ..meant };
        let (description, wording) = self.description(&start, wordings, now, meant, old_numbers)?;
        let list = if now.list.layout == known.agreed.list.layout { &known.list } else { &now.list };
        let spellings = origin.spellings.clone();
        let mut upgrade = PlainVersion { description, numbers, spellings, list: list.clone(), ..now.clone() };
        follow_name_and_rarity(&mut upgrade, base, known, &start.origin);
        self.tell_apart(&mut upgrade, base)?;

        // It keeps the layout that was seen, so that only a later change to that counts as the author's.
        let agreed = PlainVersion { list: now.list.clone(), ..upgrade.clone() };
        next.upgrade =
            Some(UpgradeCheckpoint { agreed, agreed_base: base.clone(), wording, list: list.clone(), own_numbers });
        (next.origin, next.unrelated) = (start.origin, start.unrelated);
        Some(upgrade)
    }

    /// The checkpoint that this upgrade is counted from, or why the author has to mend the upgrade.
    fn start_of_upgrade(
        &self,
        start: &Checkpoint,
        base: &PlainVersion,
        now: &PlainVersion,
    ) -> Result<Checkpoint, String> {
        let is_the_same = |known: &&UpgradeCheckpoint| start.agreed.upgrade.is_some() || known.agreed == *now;
        let Some(known) = start.upgrade.as_ref().filter(is_the_same) else {
            let origin = self.origin_of_new_upgrade(&start.agreed.base, base, now)?;
            let Checkpoint { upgrade, unrelated, .. } = Checkpoint::of(&origin, self.vocabulary);
            return Ok(Checkpoint { unrelated, upgrade, origin, ..start.clone() });
        };
        let (kinds, base_kinds) = (now.numbers.kinds(), base.numbers.kinds());
        let has_only_base_changed =
            kinds == known.agreed.numbers.kinds() && base_kinds != known.agreed_base.numbers.kinds();
        if kinds == base_kinds || has_only_base_changed { Ok(start.clone()) } else { Err(OTHER_EFFECTS.into()) }
    }

    /// A new upgrade is wholly the author's. They wrote it for the base as it is, or else as it just was.
    fn origin_of_new_upgrade(
        &self,
        earlier_base: &PlainVersion,
        base: &PlainVersion,
        upgrade: &PlainVersion,
    ) -> Result<PlainCard, String> {
        let fault_against = |base: &PlainVersion| {
            if base.numbers.kinds() != upgrade.numbers.kinds() {
                return Some(OTHER_EFFECTS.into());
            }
            self.fault(&base.numbers, &upgrade.numbers, |_| true)
        };
        match (fault_against(base), fault_against(earlier_base)) {
            (None, _) => Ok(self.now.with_versions(base.clone(), Some(upgrade.clone()))),
            (_, None) => Ok(self.now.with_versions(earlier_base.clone(), Some(upgrade.clone()))),
            (Some(fault), Some(_)) => Err(fault),
        }
    }

    /// The game's test wants the two descriptions to differ.
    pub(super) fn tell_apart(&mut self, upgrade: &mut PlainVersion, base: &PlainVersion) -> Option<()> {
        if upgrade.description == base.description && upgrade.numbers != base.numbers {
            let (old, new) = (base.numbers.typed(self.vocabulary)?, upgrade.numbers.typed(self.vocabulary)?);
            let text = old.rewrite(&base.description.value, Some(&self.now.target), &new).run_for_upgrade();
            self.remarks.needs_a_look |= !text.is_sure;
            upgrade.description = Text::new(text.text.text);
        }
        Some(())
    }

    fn leave_alone(&mut self, upgrade: &PlainVersion, fault: String) -> PlainVersion {
        self.remarks.upgrade_fault = Some(fault);
        upgrade.clone()
    }

    fn fault(
        &self,
        base: &PlainNumbers,
        upgrade: &PlainNumbers,
        is_suspect: impl Fn(&NumberSlot) -> bool,
    ) -> Option<String> {
        let mut suspects = upgrade.slots();
        suspects.retain(|(_, slot)| is_suspect(slot));
        fault(&base.typed(self.vocabulary)?, &upgrade.typed(self.vocabulary)?, &suspects)
    }
}

fn with_numbers(mut numbers: PlainNumbers, others: &[(NumberSlot, i32)]) -> PlainNumbers {
    others.iter().for_each(|(slot, number)| numbers.set(slot, *number));
    numbers
}

/// The upgrade's numbers that are the author's. One that they type is theirs, unless we would have `derived` the same.
fn own_numbers(
    known: &UpgradeCheckpoint,
    now: &PlainNumbers,
    derived: &PlainNumbers,
    origin: &PlainNumbers,
) -> Vec<(NumberSlot, i32)> {
    let mut own = known.own_numbers.clone();
    for (_, slot) in now.slots() {
        let number = now.get(&slot);
        if number != known.agreed.numbers.get(&slot) {
            own.retain(|(other, _)| *other != slot);
            own.extend(number.filter(|_| number != derived.get(&slot)).map(|number| (slot, number)));
        }
    }
    // A number that is back where it began has not been changed at all.
    own.retain(|(slot, number)| [origin, derived].iter().any(|numbers| numbers.get(slot) != Some(*number)));
    own
}

/// Each follows the base's if that has changed and the upgrade's has not.
fn follow_name_and_rarity(
    upgrade: &mut PlainVersion,
    base: &PlainVersion,
    known: &UpgradeCheckpoint,
    origin: &PlainCard,
) {
    let first = origin.upgrade.as_ref();
    if base.name != known.agreed_base.name && upgrade.name == known.agreed.name {
        upgrade.name = match first.filter(|_| base.name == origin.base.name) {
            Some(first) => first.name.clone(),
            None => Text::new(format!("{}+", base.name.value)),
        };
    }
    if base.rarity != known.agreed_base.rarity && upgrade.rarity == known.agreed.rarity {
        upgrade.rarity = first.filter(|_| base.rarity == origin.base.rarity).unwrap_or(base).rarity.clone();
    }
}
