//! Brings the rest of a card into line with a change to one of its parts.

use super::description::{Extent, Rewritten, SentenceSync};
use super::effect_edits::{Pairing, set_numbers};
use super::history::NumberChanges;
use super::upgrade_numbers::UpgradeNumbers;
use super::{Card, Doubt, History, Located, NumberField, Numbers, Quantity, Version, Vocabulary, is_blank};
use crate::syntax::{Edit, quote};

/// A card whose base has numbers that the game accepts.
pub struct Rebalance<'c, 'a> {
    /// The text that the card was read from.
    pub source: &'a str,
    pub card: &'c Card<'a>,
    pub vocabulary: &'a Vocabulary,
    pub base: Numbers<'a>,
    scaffold_factor: f64,
}

#[derive(Default)]
pub struct Plan {
    pub edits: Vec<Edit>,
    /// What it edits, such as "text" and "upgrade".
    pub parts: Vec<&'static str>,
    /// What becomes of the numbers, as in "BLOCK 8 → 14".
    pub changes: Vec<String>,
    /// The base's numbers that the author has changed, even if only back to what they were.
    pub moved: Vec<NumberField>,
    /// The author should read the descriptions.
    pub needs_a_look: bool,
}

impl<'c, 'a> Rebalance<'c, 'a> {
    pub fn of(source: &'a str, card: &'c Card<'a>, vocabulary: &'a Vocabulary, scaffold_factor: f64) -> Option<Self> {
        let mut numbers =
            card.base.effects().iter().flat_map(|effect| Quantity::BOTH.map(|quantity| effect.valid_number(quantity)));
        if numbers.any(|number| number.is_none()) {
            return None;
        }
        Some(Self { source, card, vocabulary, base: Numbers::of(&card.base)?, scaffold_factor })
    }

    /// Finishes the author's change, and touches nothing else. `None` if a part of the card cannot be read.
    pub fn update(&self, history: &History<'_, '_>) -> Result<Option<Plan>, Doubt> {
        let base = history.of_base(&self.card.base, self.base.clone(), self.vocabulary)?;
        let Some((mut plan, base_text)) = self.update_base(history, &base) else { return Ok(None) };
        let Some(upgrade) = self.card.upgrade() else { return Ok(self.card.upgrade.is_absent().then_some(plan)) };
        if self.card.effect_pairs().is_none() && !self.has_new_effects(history) {
            return Err(Doubt("the upgrade's effects were changed, and not the base's".into()));
        }
        let Some((pairing, old)) = self.paired(upgrade) else { return Ok(None) };
        let own = history.of_upgrade(upgrade, old.clone(), self.vocabulary)?;
        let new = UpgradeNumbers {
            base: &base,
            upgrade: &own,
            fresh: base.numbers.preferred(self.scaffold_factor),
            missing: (0..pairing.partners.len()).filter(|&index| pairing.partners[index].is_none()).collect(),
            shared_cost: history.agreed.and_then(|agreed| agreed.shared_cost),
        }
        .get();

        let mut text = self.sync_text(history, upgrade.description.get().unwrap_or_default(), &own, &new);
        if text.text.text == base_text {
            text = base.numbers.rewrite(&base_text, self.card.target_name(), &new).run_for_upgrade();
        }
        let Some(edits) = self.upgrade_edits(history, &pairing, &new, &text) else { return Ok(None) };
        plan.parts.extend((!edits.is_empty()).then_some("upgrade"));
        plan.edits.extend(edits);
        let whose = if plan.parts == ["upgrade"] { "" } else { "upgrade's " };
        plan.changes.extend((new != old).then(|| format!("{whose}{}", new.changes_from(&old))));
        plan.moved.extend((new.cost != old.cost).then_some(NumberField::Cost));
        plan.needs_a_look |= !text.is_sure;
        Ok(Some(plan))
    }

    /// Gives the upgrade the numbers and the text of a new scaffold.
    pub fn scaffold_again(&self) -> Option<Plan> {
        let fresh = Some(self.scaffold()).filter(|fresh| *fresh != self.base)?;
        let (pairing, old) = self.paired(self.card.upgrade()?)?;
        let target = self.card.target_name();
        let sync = SentenceSync::of(self.card.base.description.get()?, target, self.vocabulary, &self.base);
        let text = self.base.rewrite(&sync.run(Extent::WhatIsFalse).text.text, target, &fresh).run_for_upgrade();
        Some(Plan {
            edits: self.upgrade_edits(&History::default(), &pairing, &fresh, &text)?,
            changes: Vec::from_iter((fresh != old).then(|| fresh.changes_from(&old))),
            needs_a_look: !text.is_sure,
            ..Plan::default()
        })
    }

    pub fn scaffold(&self) -> Numbers<'a> {
        self.base.preferred(self.scaffold_factor)
    }

    /// The plan for the base card alone, and its new text.
    fn update_base(&self, history: &History<'_, '_>, changes: &NumberChanges<'a>) -> Option<(Plan, String)> {
        let (base, new) = (&self.card.base, &changes.numbers);
        let mut plan = Plan { moved: changes.unfinished.keys().copied().collect(), ..Plan::default() };
        if *new != self.base {
            let effects = base.effects().iter().zip(&new.effects);
            plan.edits.extend(effects.flat_map(|(effect, &stats)| set_numbers(self.source, effect, stats)));
            plan.edits.extend(set_cost(base.cost.read()?, new.cost));
            plan.parts.push(if new.effects == self.base.effects { "cost" } else { "effect" });
            plan.changes.push(new.changes_from(&self.base));
        }
        let old_text = base.description.read()?;
        // A base may go without a description.
        if is_blank(old_text.value) {
            return Some((plan, old_text.value.into()));
        }
        let text = self.sync_text(history, old_text.value, changes, new);
        if let Some(edit) = set_text(old_text, &text.text.text) {
            plan.edits.push(edit);
            plan.parts.push("text");
            plan.needs_a_look = !text.is_sure;
        }
        Some((plan, text.text.text))
    }

    fn sync_text(
        &self,
        history: &History<'_, '_>,
        text: &str,
        changes: &NumberChanges<'a>,
        new: &Numbers<'a>,
    ) -> Rewritten {
        let old = &changes.numbers;
        let left_alone: Vec<NumberField> =
            changes.left_alone.iter().copied().filter(|&field| old.get(field) == new.get(field)).collect();
        let sync = SentenceSync::of(text, self.card.target_name(), self.vocabulary, old);
        let sync = SentenceSync { new, left_alone: &left_alone, ..sync };
        match self.card.effect_pairs() {
            // With the same effects as before, a sentence on another one is the author's own doing.
            _ if !self.has_new_effects(history) && !sync.has_right_effects() => sync.run_on_numbers(),
            None if self.has_new_effects(history) => sync.run(Extent::Order),
            _ => sync.run(Extent::WhatIsFalse),
        }
    }

    /// Whether the base's effects may differ from before in more than their amounts, or hit someone else.
    fn has_new_effects(&self, history: &History<'_, '_>) -> bool {
        let outline = |card: &Card<'_>| {
            let effects = Numbers::of(&card.base)?.effects.into_iter();
            let kinds: Vec<(String, bool)> =
                effects.map(|stats| (stats.kind.name.clone(), stats.duration > 0)).collect();
            Some((kinds, card.target_name().map(String::from)))
        };
        history.earlier.is_none_or(|earlier| outline(earlier) != outline(self.card))
    }

    fn paired(&self, upgrade: &'c Version<'a>) -> Option<(Pairing<'c, 'a>, Numbers<'a>)> {
        let pairing = Pairing::of(&self.card.base, upgrade)?;
        let old = Numbers { cost: upgrade.valid_cost()?, effects: pairing.stats()? };
        Some((pairing, old))
    }

    /// The name and the rarity follow the base's only if those have changed.
    fn upgrade_edits(
        &self,
        history: &History<'_, '_>,
        pairing: &Pairing<'_, '_>,
        new: &Numbers<'_>,
        text: &Rewritten,
    ) -> Option<Vec<Edit>> {
        let (base, upgrade) = (&self.card.base, self.card.upgrade()?);
        let mut edits = pairing.edits(self.source, &new.effects)?;
        edits.extend(set_text(upgrade.description.read()?, &text.text.text));
        edits.extend(set_cost(upgrade.cost.read()?, new.cost));
        let (name, rarity) = (base.name.get()?, &base.rarity.get()?.name);
        if history.earlier.is_none_or(|earlier| earlier.base.name.get() != Some(name)) {
            edits.extend(set_text(upgrade.name.read()?, &format!("{name}+")));
        }
        let own = upgrade.rarity.read()?;
        if history.earlier.is_none_or(|earlier| earlier.base.rarity.get().is_none_or(|old| old.name != *rarity)) {
            edits.extend((own.value.name != *rarity).then(|| Edit::replace(own.span(), quote(rarity))));
        }
        Some(edits)
    }
}

pub fn set_text(old: &Located<'_, &str>, new: &str) -> Option<Edit> {
    (old.value != new).then(|| Edit::replace(old.span(), quote(new)))
}

fn set_cost(old: &Located<'_, i32>, new: i32) -> Option<Edit> {
    (old.value != new).then(|| Edit::replace(old.span(), new.to_string()))
}
