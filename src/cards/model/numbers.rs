//! A card's numbers, the ways in which an upgrade can improve them, and the cooldown that they give.

use super::card::{EffectStats, NumberField, Quantity, Version};
use super::spelling::counted;
use super::vocabulary::{UpgradeBy, ValueRole};
use crate::cards::identity::{EffectSignature, MatchKind, match_effects};

/// Far more than any real card has.
const MAX_LISTED_EFFECTS: usize = 32;

#[derive(Clone, PartialEq)]
pub struct Numbers<'a> {
    pub cost: i32,
    pub effects: Vec<EffectStats<'a>>,
}

impl<'a> Numbers<'a> {
    pub fn of(version: &Version<'a>) -> Option<Self> {
        Some(Self { cost: version.valid_cost()?, effects: EffectStats::of(version)? })
    }

    pub fn get(&self, field: NumberField) -> i32 {
        match field {
            NumberField::Cost => self.cost,
            NumberField::Effect(index, quantity) => self.effects[index].number(quantity),
        }
    }

    pub fn set(&mut self, field: NumberField, number: i32) {
        *match field {
            NumberField::Cost => &mut self.cost,
            NumberField::Effect(index, Quantity::Value) => &mut self.effects[index].value,
            NumberField::Effect(index, Quantity::Duration) => &mut self.effects[index].duration,
        } = number;
    }

    pub fn effect_fields(&self) -> impl Iterator<Item = NumberField> + use<> {
        (0..self.effects.len()).flat_map(|index| Quantity::BOTH.map(|quantity| NumberField::Effect(index, quantity)))
    }

    pub fn fields(&self) -> impl Iterator<Item = NumberField> + use<> {
        self.effect_fields().chain([NumberField::Cost])
    }

    /// Whether combat ignores this number, as it does VULNERABLE's value.
    pub fn is_ignored(&self, field: NumberField) -> bool {
        matches!(field, NumberField::Effect(index, Quantity::Value) if self.effects[index].kind.value != ValueRole::Amount)
    }

    /// Whether a description may set the field to this number. A text never gives a duration of 0.
    pub fn allows(&self, field: NumberField, number: i32) -> bool {
        match field {
            NumberField::Cost => number >= 0,
            NumberField::Effect(_, Quantity::Value) => number > 0,
            NumberField::Effect(index, _) => number > 0 && self.effects[index].kind.duration.allows(number),
        }
    }

    /// Whether this number is lower than in `other`, or for the cost higher. Both must have the same effect types.
    pub fn is_worse_than(&self, other: &Self, field: NumberField) -> bool {
        match field {
            NumberField::Cost => self.cost > other.cost,
            NumberField::Effect(..) => self.get(field) < other.get(field),
        }
    }

    /// The numbers of the default upgrade. They equal `self` if nothing can improve.
    pub fn scaffolded(&self, factor: f64) -> Self {
        let stronger = self.with_effects(|stats| match stats.kind.growth {
            UpgradeBy::Value => EffectStats { value: grow(stats.value, factor), ..stats },
            UpgradeBy::Duration => lengthen(stats),
            UpgradeBy::Cost | UpgradeBy::CostThenValue => stats,
        });
        if stronger != *self {
            return stronger;
        }
        self.cheaper().unwrap_or_else(|| {
            self.with_effects(|stats| match stats.kind.growth {
                UpgradeBy::CostThenValue => EffectStats { value: stats.value.saturating_add(1), ..stats },
                _ => stats,
            })
        })
    }

    pub fn cheaper(&self) -> Option<Self> {
        (self.cost > 0).then(|| Self { cost: self.cost - 1, effects: self.effects.clone() })
    }

    pub fn longer(&self) -> Self {
        self.with_effects(|stats| {
            if stats.kind.growth == UpgradeBy::Value && stats.duration > 0 { lengthen(stats) } else { stats }
        })
    }

    fn with_effects(&self, change: impl Fn(EffectStats<'a>) -> EffectStats<'a>) -> Self {
        Self { cost: self.cost, effects: self.effects.iter().copied().map(change).collect() }
    }

    /// For each of these effects, its match among the effects of `old`.
    pub fn matches_in(&self, old: &Self) -> Vec<MatchKind> {
        let signature = |stats: &EffectStats<'a>| EffectSignature::new(&stats.kind.name, stats.value, stats.duration);
        let [old, new] = [old, self].map(|numbers| Vec::from_iter(numbers.effects.iter().map(signature)));
        match_effects(&old, &new)
    }

    /// Describes the differences, as in "DAMAGE 4 → 6, cost 2 → 1".
    pub fn changes_from(&self, old: &Self) -> String {
        let mut changes = Vec::new();
        for (new, found) in self.effects.iter().zip(self.matches_in(old)).take(MAX_LISTED_EFFECTS) {
            changes.extend(change_of_effect(found.likeliest().map(|index| old.effects[index]), *new));
        }
        if old.cost != self.cost {
            changes.push(format!("cost {} → {}", old.cost, self.cost));
        }
        changes.join(", ")
    }
}

fn change_of_effect(old: Option<EffectStats>, new: EffectStats) -> Option<String> {
    let (name, EffectStats { value, duration, .. }) = (&new.kind.name, new);
    let Some(old) = old else {
        let value = if new.kind.value == ValueRole::Amount { format!(" {value}") } else { String::new() };
        let turns = if duration > 0 { format!(" for {}", counted(duration as usize, "turn")) } else { String::new() };
        return Some(format!("new {name}{value}{turns}"));
    };
    match (old.value == value, old.duration == duration) {
        (true, true) => None,
        (true, false) => Some(format!("{name} {} → {duration} turns", old.duration)),
        (false, true) => Some(format!("{name} {} → {value}", old.value)),
        (false, false) => Some(format!("{name} {} → {value} for {} → {duration} turns", old.value, old.duration)),
    }
}

fn grow(value: i32, factor: f64) -> i32 {
    ((f64::from(value) * factor).round_ties_even() as i32).max(value.saturating_add(1))
}

fn lengthen(stats: EffectStats<'_>) -> EffectStats<'_> {
    let duration = stats.duration.saturating_add(1);
    if stats.kind.duration.allows(duration) { EffectStats { duration, ..stats } } else { stats }
}

/// The constants of the game's `CardCooldown`, which turns a card's values into the rounds until it returns to the
/// hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cooldown {
    pub low_value_max: i64,
    pub mid_value_max: i64,
    pub min_rounds: i64,
    pub max_rounds: i64,
}

/// The game has no constant for its middle step.
const MID_ROUNDS: i64 = 2;

impl Cooldown {
    /// The sum of the values, including those that combat ignores.
    pub fn total(effects: &[EffectStats]) -> i64 {
        effects.iter().map(|stats| i64::from(stats.value)).sum()
    }

    pub fn rounds(self, effects: &[EffectStats]) -> i64 {
        self.rounds_of_total(Self::total(effects))
    }

    pub fn rounds_of_total(self, total: i64) -> i64 {
        match total {
            total if total <= self.low_value_max => self.min_rounds,
            total if total <= self.mid_value_max => MID_ROUNDS,
            _ => self.max_rounds,
        }
    }

    /// The highest sum that has the same cooldown as these effects, unless they have the longest.
    pub fn limit(self, effects: &[EffectStats]) -> Option<i64> {
        [self.low_value_max, self.mid_value_max].into_iter().find(|&limit| Self::total(effects) <= limit)
    }

    /// "cooldown 1 → 2 rounds", if the upgrade stays away longer than its base.
    pub fn slowdown(self, base: &[EffectStats], upgrade: &[EffectStats]) -> Option<String> {
        let (old, new) = (self.rounds(base), self.rounds(upgrade));
        (new > old).then(|| format!("cooldown {old} → {new} rounds"))
    }
}
