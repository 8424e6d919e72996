//! Brings the rest of a card into line with its base's numbers and effects.

use super::description::{EffectCoverage, Extent, Rewritten, SentenceSync, Stats};
use super::effect_edits::Pairing;
use super::{Card, Located, Numbers, Quantity, ValueRole, Version, Vocabulary, is_blank};
use crate::syntax::{Edit, quote};

/// A card whose base has numbers that the game accepts.
pub struct Rebalance<'c, 'a> {
    /// The text that the card was read from.
    pub source: &'a str,
    pub card: &'c Card<'a>,
    pub vocabulary: &'a Vocabulary,
    pub base: Numbers<'a>,
    /// What the scaffold would make of `base`.
    pub fresh: Numbers<'a>,
}

pub struct Plan {
    pub edits: Vec<Edit>,
    /// What becomes of the upgrade's numbers, as in "BLOCK 8 → 14".
    pub changes: String,
    /// If false, the author should read the descriptions.
    pub is_sure: bool,
}

impl<'c, 'a> Rebalance<'c, 'a> {
    pub fn of(source: &'a str, card: &'c Card<'a>, vocabulary: &'a Vocabulary, factor: f64) -> Option<Self> {
        let mut numbers =
            card.base.effects().iter().flat_map(|effect| Quantity::BOTH.map(|quantity| effect.valid_number(quantity)));
        if numbers.any(|number| number.is_none()) {
            return None;
        }
        let base = Numbers::of(&card.base)?;
        Some(Self { source, card, vocabulary, fresh: base.preferred(factor), base })
    }

    /// Mends both texts, and the upgrade's numbers that no longer improve on the base.
    pub fn update(&self) -> Option<Plan> {
        let extent = if self.card.effect_pairs().is_some() { Extent::WhatIsFalse } else { Extent::Order };
        let own = self.card.base.description.read()?;
        // A base may go without a description.
        let text = match is_blank(own.value) {
            true => Rewritten { text: own.value.into(), is_sure: true },
            false => self.sync(own.value, &self.base, &self.base).run(extent),
        };
        let mut plan = match self.card.upgrade() {
            None => self.card.upgrade.is_absent().then(|| Plan {
                edits: Vec::new(),
                changes: String::new(),
                is_sure: true,
            })?,
            Some(upgrade) => {
                let (pairing, old) = self.paired(upgrade)?;
                let new = self.kept_numbers(&pairing, &old)?;
                let mut own = self.sync(upgrade.description.get()?, &old, &new).run(extent);
                if own.text.text == text.text.text {
                    own = self.base.rewrite(&text.text.text, self.card.target_name(), &new).run_for_upgrade();
                }
                self.upgrade_plan(upgrade, &pairing, &old, &new, &own)?
            }
        };
        plan.edits.extend(set_text(own, &text.text.text));
        plan.is_sure &= text.is_sure;
        Some(plan)
    }

    /// Gives the upgrade the numbers and the text of a new scaffold.
    pub fn scaffold_again(&self) -> Option<Plan> {
        if self.fresh == self.base {
            return None;
        }
        let upgrade = self.card.upgrade()?;
        let (pairing, old) = self.paired(upgrade)?;
        let base_text =
            self.sync(self.card.base.description.get()?, &self.base, &self.base).run(Extent::WhatIsFalse).text.text;
        let text = self.base.rewrite(&base_text, self.card.target_name(), &self.fresh).run_for_upgrade();
        self.upgrade_plan(upgrade, &pairing, &old, &self.fresh, &text)
    }

    fn paired(&self, upgrade: &'c Version<'a>) -> Option<(Pairing<'c, 'a>, Numbers<'a>)> {
        let pairing = Pairing::of(&self.card.base, upgrade)?;
        let old = Numbers { cost: upgrade.valid_cost()?, effects: pairing.stats()? };
        Some((pairing, old))
    }

    /// `None` if no upgrade could be better than the base.
    fn kept_numbers(&self, pairing: &Pairing<'_, '_>, old: &Numbers<'a>) -> Option<Numbers<'a>> {
        let told =
            EffectCoverage::new(self.card.base.description.get()?, &self.base.effects, None, self.vocabulary).reading;
        let effect = |(index, &base): (usize, &Stats<'a>)| {
            let number = |quantity: Quantity| {
                let (own, least, fresh) = (
                    old.effects[index].number(quantity),
                    base.number(quantity),
                    self.fresh.effects[index].number(quantity),
                );
                // The base's text has not been updated yet, so it shows which numbers the author has just changed.
                // Where the base has not changed, an upgrade with the same number is right as it is.
                let has_moved = told.matches_of(index, quantity).any(|matched| matched.written != least);
                let counts = match quantity {
                    Quantity::Value => base.kind.value == ValueRole::Amount,
                    Quantity::Duration => base.kind.duration.allows(own),
                };
                let is_kept =
                    pairing.partners[index].is_some() && counts && (own > least || (own == least && !has_moved));
                if is_kept { own } else { fresh }
            };
            Stats { kind: base.kind, value: number(Quantity::Value), duration: number(Quantity::Duration) }
        };
        let cost = if old.cost <= self.base.cost { old.cost } else { self.fresh.cost };
        let kept = Numbers { cost, effects: self.base.effects.iter().enumerate().map(effect).collect() };
        [kept, self.fresh.clone()].into_iter().find(|numbers| *numbers != self.base)
    }

    fn upgrade_plan(
        &self,
        upgrade: &Version<'_>,
        pairing: &Pairing<'_, '_>,
        old: &Numbers<'_>,
        new: &Numbers<'_>,
        text: &Rewritten,
    ) -> Option<Plan> {
        let mut edits = pairing.edits(self.source, &new.effects)?;
        edits.extend(set_text(upgrade.description.read()?, &text.text.text));
        edits.extend(set_text(upgrade.name.read()?, &format!("{}+", self.card.base.name.get()?)));
        let (rarity, wanted) = (upgrade.rarity.read()?, &self.card.base.rarity.get()?.name);
        edits.extend((rarity.value.name != *wanted).then(|| Edit::replace(rarity.span(), quote(wanted))));
        edits.extend((old.cost != new.cost).then_some(Edit::replace(upgrade.cost.span()?, new.cost.to_string())));
        Some(Plan { edits, changes: new.changes_from(old), is_sure: text.is_sure })
    }

    fn sync<'r>(&'r self, text: &'r str, old: &'r Numbers<'r>, new: &'r Numbers<'r>) -> SentenceSync<'r> {
        SentenceSync { text, target: self.card.target_name(), vocabulary: self.vocabulary, old, new }
    }
}

fn set_text(old: &Located<'_, &str>, new: &str) -> Option<Edit> {
    (old.value != new).then(|| Edit::replace(old.span(), quote(new)))
}
