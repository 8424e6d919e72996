//! The text and the upgrade that the author's change to a card calls for.

use super::checkpoint::{Checkpoint, UpgradeCheckpoint};
use super::moved::{Meant, Place, meant_numbers};
use super::plain::{PlainCard, PlainNumbers, PlainVersion, Slot, Text};
use super::upgrade::{Before, fault, upgraded};
use super::wording::{Retold, Subject, Wording};
use crate::model::Vocabulary;
use crate::project::Facts;

const OTHER_EFFECTS: &str = "it has other effects than the card";

/// One reading of the author's change, carried through the whole card.
pub struct Followed {
    /// The card as it should be.
    pub card: PlainCard,
    /// What holds once it is so.
    pub checkpoint: Checkpoint,
    pub remarks: Remarks,
}

#[derive(Default)]
pub struct Remarks {
    /// The author should read the descriptions.
    pub needs_a_look: bool,
    /// Why the upgrade is left as it is.
    pub upgrade_fault: Option<String>,
    /// "The text says 7 and DAMAGE's value is 8", without the capital.
    pub mismatch: Option<String>,
    was_in_doubt: bool,
}

/// The work on one reading.
pub(super) struct Follower<'f> {
    pub now: &'f PlainCard,
    pub vocabulary: &'f Vocabulary,
    pub scaffold_factor: f64,
    /// Which of a number's two places counts where both have moved.
    in_doubt: Place,
    pub remarks: Remarks,
}

/// The descriptions that a version has had.
struct Wordings<'w> {
    /// The author's last.
    own: &'w Wording,
    origin: Option<&'w PlainVersion>,
    agreed: &'w PlainVersion,
}

/// The card with the author's change finished. There are two readings where a number is new in both of its places.
pub fn follow(start: &Checkpoint, now: &PlainCard, facts: &Facts) -> Vec<Followed> {
    each_reading(now, facts, |follower| follower.card(start))
}

pub(super) fn each_reading(
    now: &PlainCard,
    facts: &Facts,
    follow: impl Fn(&mut Follower<'_>) -> Option<(PlainCard, Checkpoint)>,
) -> Vec<Followed> {
    let (vocabulary, scaffold_factor) = (&facts.vocabulary, facts.settings.scaffold_factor);
    let mut readings = Vec::new();
    for in_doubt in [Place::Effect, Place::Text] {
        let mut follower = Follower { now, vocabulary, scaffold_factor, in_doubt, remarks: Remarks::default() };
        let Some((card, checkpoint)) = follow(&mut follower) else { break };
        if !readings.push_mut(Followed { card, checkpoint, remarks: follower.remarks }).remarks.was_in_doubt {
            break;
        }
    }
    readings
}

impl Follower<'_> {
    fn card(&mut self, start: &Checkpoint) -> Option<(PlainCard, Checkpoint)> {
        let mut next = start.clone();
        let meant = self.meant(Some(&start.agreed.base), &self.now.base)?;
        let wordings = Wordings { own: &start.wording, origin: Some(&start.origin.base), agreed: &start.agreed.base };
        let numbers = meant.numbers.clone();
        let (description, wording) = self.description(start, wordings, &self.now.base, meant, |_| numbers.clone())?;
        let base = PlainVersion { description, numbers, ..self.now.base.clone() };
        next.wording = wording;

        let mut upgrade = self.now.upgrade.clone();
        if let Some(now) = &self.now.upgrade {
            match self.upgrade(&mut next, &base, now)? {
                Ok(new) => upgrade = Some(new),
                Err(fault) => self.remarks.upgrade_fault = Some(fault),
            }
        }
        next.agreed = self.now.with_versions(base, upgrade);
        Some((next.agreed.clone(), next))
    }

    /// The upgrade for this base, or why the author has to mend it. `next` changes only in the first case.
    fn upgrade(
        &mut self,
        next: &mut Checkpoint,
        base: &PlainVersion,
        now: &PlainVersion,
    ) -> Option<Result<PlainVersion, String>> {
        let mut start = next.clone();
        let is_back = start.upgrade.as_ref().is_some_and(|known| known.agreed == *now);
        if start.upgrade.is_none() || (start.agreed.upgrade.is_none() && !is_back) {
            let origin = match self.origin_of_new_upgrade(&start.agreed.base, base, now) {
                Ok(origin) => origin,
                Err(fault) => return Some(Err(fault)),
            };
            start.upgrade = Checkpoint::of(&origin, self.vocabulary).upgrade;
            start.origin = origin;
        }
        let (known, origin) = (start.upgrade.as_ref()?, start.origin.upgrade.as_ref()?);
        let (kinds, base_kinds) = (now.numbers.kinds(), base.numbers.kinds());
        if kinds != base_kinds
            && (kinds != known.agreed.numbers.kinds() || base_kinds == known.agreed_base.numbers.kinds())
        {
            return Some(Err(OTHER_EFFECTS.into()));
        }

        let meant = self.meant(Some(&known.agreed), now)?;
        let before = Before { base: Some(&start.origin.base.numbers), upgrade: &origin.numbers };
        let mut numbers = upgraded(before, &base.numbers.typed(self.vocabulary)?, self.scaffold_factor);
        let own_numbers = own_numbers(known, &meant.numbers, &numbers, &origin.numbers);
        own_numbers.iter().for_each(|(slot, number)| numbers.set(slot, *number));
        let is_own = |slot: &Slot| own_numbers.iter().any(|(own, _)| own == slot);
        if let Some(fault) = self.fault(&base.numbers, &numbers, is_own) {
            return Some(Err(fault));
        }

        let wordings = Wordings { own: &known.wording, origin: Some(origin), agreed: &known.agreed };
        let old_numbers = |wording: &Wording| {
            let mut old = numbers.overlaid_with(wording.numbers());
            own_numbers.iter().for_each(|(slot, number)| old.set(slot, *number));
            old
        };
        let (description, wording) =
            self.description(&start, wordings, now, Meant { numbers: numbers.clone(), ..meant }, old_numbers)?;
        let list = if now.list.layout == known.agreed.list.layout { known.list.clone() } else { now.list.clone() };
        let mut upgrade = PlainVersion { description, numbers, list: list.clone(), ..now.clone() };
        follow_name_and_rarity(&mut upgrade, base, known, &start.origin);
        self.tell_apart(&mut upgrade, base)?;

        let agreed = upgrade.clone();
        next.upgrade = Some(UpgradeCheckpoint { agreed, agreed_base: base.clone(), wording, list, own_numbers });
        next.origin = start.origin;
        Some(Ok(upgrade))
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

    /// A version's new description, and the wording that it comes from. A text that we would have written ourselves
    /// is no new wording, whoever has typed it.
    fn description(
        &mut self,
        start: &Checkpoint,
        wordings: Wordings<'_>,
        now: &PlainVersion,
        meant: Meant,
        old_numbers: impl Fn(&Wording) -> PlainNumbers,
    ) -> Option<(Text, Wording)> {
        let (target, vocabulary) = (self.now.target.as_str(), self.vocabulary);
        let retell = |wording: &Wording| {
            wording.retell(Subject { numbers: &meant.numbers, old_numbers: &old_numbers(wording), target, vocabulary })
        };
        let mut wording = wordings.own.clone();
        if now.description != wordings.agreed.description {
            let first = wordings.origin.map(|origin| Wording::of(origin, &start.origin.target, vocabulary));
            let mut known = first.into_iter().chain([wording]);
            wording = known
                .find(|known| retell(known).is_some_and(|told| told.reads_as(&now.description)))
                .unwrap_or_else(|| {
                    Wording::new(now.description.clone(), now.numbers.clone(), target, meant.left_alone.clone())
                        .or_written_for(&wordings.agreed.numbers, &start.agreed.target, vocabulary)
                });
        }
        let told = retell(&wording)?;
        Some((self.take(told, now), wording))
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

    pub(super) fn meant(&mut self, agreed: Option<&PlainVersion>, now: &PlainVersion) -> Option<Meant> {
        let mut meant = meant_numbers(agreed, now, self.in_doubt, self.vocabulary)?;
        self.remarks.was_in_doubt |= meant.was_in_doubt;
        self.remarks.mismatch = self.remarks.mismatch.take().or(meant.mismatch.take());
        Some(meant)
    }

    pub(super) fn take(&mut self, told: Retold, now: &PlainVersion) -> Text {
        self.remarks.needs_a_look |= !told.is_sure && told.text != now.description;
        told.text
    }

    fn fault(&self, base: &PlainNumbers, upgrade: &PlainNumbers, is_suspect: impl Fn(&Slot) -> bool) -> Option<String> {
        let mut suspects = upgrade.slots();
        suspects.retain(|(_, slot)| is_suspect(slot));
        fault(&base.typed(self.vocabulary)?, &upgrade.typed(self.vocabulary)?, &suspects)
    }
}

/// The upgrade's numbers that are the author's. One that they type is theirs, unless we would have `derived` the same.
fn own_numbers(
    known: &UpgradeCheckpoint,
    now: &PlainNumbers,
    derived: &PlainNumbers,
    origin: &PlainNumbers,
) -> Vec<(Slot, i32)> {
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
