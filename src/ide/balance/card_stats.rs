//! A card's numbers in a form that can be compared with another card's. There is no score: different effects are never
//! added up.

use std::cmp::Reverse;

use serde::Serialize;

use crate::cards::facts::Facts;
use crate::cards::model::{Card, DamageKind, EffectStats, EnumKind, ValueRole, Version, is_built_in};

const MAX_EFFECTS: usize = 32;

/// A base card or an upgrade.
pub struct CardStats {
    id: String,
    pub name: String,
    /// The indexes of the target and the rarity in the game's enums. A later rarity is rarer.
    target: usize,
    rarity: usize,
    cost: i32,
    cooldown: Option<i64>,
    hits: Vec<DamageEffect>,
    /// Every effect but plain damage.
    effect_totals: Vec<EffectTotal>,
}

/// An effect that deals damage.
struct DamageEffect {
    value: i64,
    /// 0 if the damage is instant.
    turns: i64,
}

/// The sum of a card's instant effects of one type, or of its lasting ones.
struct EffectTotal {
    effect: String,
    /// 0 if combat ignores it.
    value: i64,
    turns: i64,
    total: i64,
}

/// A card that beats another in every number.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BetterCard {
    pub id: String,
    pub name: String,
    /// Higher values bring a longer cooldown, which may be what keeps the beaten card in use.
    pub has_longer_cooldown: bool,
}

/// An effect's value over all its turns, unless combat ignores the value.
pub fn total_of(stats: EffectStats) -> Option<i64> {
    (stats.kind.value == ValueRole::Amount).then(|| i64::from(stats.value) * i64::from(stats.duration.max(1)))
}

/// What one target loses to all these effects together. `None` if none of them hurts.
pub fn damage_of(effects: &[EffectStats]) -> Option<i64> {
    let damaging = effects.iter().filter(|stats| stats.kind.is_damage());
    damaging.filter_map(|&stats| total_of(stats)).reduce(i64::saturating_add)
}

/// To one decimal place. `None` for a card that is free.
pub fn per_energy(amount: i64, cost: i32) -> Option<f64> {
    (cost > 0).then(|| (amount as f64 / f64::from(cost) * 10.0).round() / 10.0)
}

impl CardStats {
    /// `None` if a part cannot be read, or it has more effects than any real card.
    pub fn of(card: &Card, version: &Version, facts: &Facts) -> Option<Self> {
        let place = |category: EnumKind, name: &str| facts.vocabulary.names(category).position(|known| known == name);
        let hit = |stats: &EffectStats| DamageEffect { value: stats.value.into(), turns: stats.duration.into() };
        let effects = EffectStats::of(version).filter(|effects| effects.len() <= MAX_EFFECTS)?;
        Some(Self {
            id: card.id.get()?.into(),
            name: version.name.get()?.into(),
            target: place(EnumKind::Target, card.target_name()?)?,
            rarity: place(EnumKind::Rarity, &version.rarity.get()?.name)?,
            cost: version.valid_cost()?,
            cooldown: facts.game.cooldown.map(|cooldown| cooldown.rounds(&effects)),
            hits: effects.iter().filter(|stats| stats.kind.is_damage()).map(hit).collect(),
            effect_totals: effect_totals(&effects),
        })
    }

    /// The best of the cards that beat this one, if any does.
    pub fn best_better_card<'w>(&self, others: impl Iterator<Item = &'w Self>) -> Option<BetterCard> {
        let best = others.filter(|other| other.beats(self)).min_by_key(|other| Reverse(other.order()))?;
        let has_longer_cooldown = best.cooldown > self.cooldown;
        Some(BetterCard { id: best.id.clone(), name: best.name.clone(), has_longer_cooldown })
    }

    pub fn beats(&self, other: &Self) -> bool {
        self.is_no_worse_than(other) && self.order().0 > other.order().0
    }

    /// Whether this card has the same target, costs no more, is no rarer, deals damage as fast, and has as much of each
    /// other effect.
    fn is_no_worse_than(&self, other: &Self) -> bool {
        let covers = |theirs: &EffectTotal| {
            self.effect_totals.iter().any(|own| own.is_like(theirs) && own.is_no_less_than(theirs))
        };
        // An effect that we know nothing of may be a drawback.
        let is_welcome = |own: &EffectTotal| {
            other.effect_totals.iter().any(|theirs| own.is_like(theirs)) || is_built_in(&own.effect)
        };
        self.target == other.target
            && self.cost <= other.cost
            && self.rarity <= other.rarity
            && self.damages_as_fast_as(other)
            && other.effect_totals.iter().all(covers)
            && self.effect_totals.iter().all(is_welcome)
    }

    /// Whether this card has dealt at least as much at once, and after each turn. That can only change where an effect
    /// ends.
    fn damages_as_fast_as(&self, other: &Self) -> bool {
        let ends = self.hits.iter().chain(&other.hits).map(|hit| hit.turns);
        ends.chain([0]).all(|turn| self.damage_after(turn) >= other.damage_after(turn))
    }

    fn damage_after(&self, turns: i64) -> i128 {
        self.hits.iter().map(|hit| i128::from(hit.value * if hit.turns == 0 { 1 } else { hit.turns.min(turns) })).sum()
    }

    /// Only for sorting: a card comes out higher than each one that it beats.
    fn order(&self) -> (i128, Reverse<usize>) {
        let numbers = self.effect_totals.iter().flat_map(|sum| [1, sum.value, sum.turns, sum.total]).map(i128::from);
        let total = numbers.sum::<i128>() + self.damage_after(0) + self.damage_after(i64::MAX);
        (total - i128::from(self.cost), Reverse(self.rarity))
    }
}

/// For each card, the best one that beats it. Each is compared only with the few that nothing beats.
pub fn better_cards(cards: &[Option<CardStats>]) -> Vec<Option<BetterCard>> {
    let mut best_first: Vec<&CardStats> = cards.iter().flatten().collect();
    best_first.sort_by_cached_key(|card| Reverse(card.order()));
    let mut unbeaten: Vec<&CardStats> = Vec::new();
    for card in best_first {
        if !unbeaten.iter().any(|better| better.is_no_worse_than(card)) {
            unbeaten.push(card);
        }
    }
    cards.iter().map(|card| card.as_ref()?.best_better_card(unbeaten.iter().copied())).collect()
}

fn effect_totals(effects: &[EffectStats]) -> Vec<EffectTotal> {
    let mut sums: Vec<EffectTotal> = Vec::new();
    for &stats in effects.iter().filter(|stats| stats.kind.damage != DamageKind::Plain) {
        let (value, total) = total_of(stats).map_or((0, 0), |total| (stats.value.into(), total));
        let new = EffectTotal { effect: stats.kind.name.clone(), value, turns: stats.duration.into(), total };
        match sums.iter_mut().find(|sum| sum.is_like(&new)) {
            Some(sum) => {
                sum.value += new.value;
                sum.turns = sum.turns.max(new.turns);
                sum.total = sum.total.saturating_add(new.total);
            }
            None => sums.push(new),
        }
    }
    sums
}

impl EffectTotal {
    fn is_like(&self, other: &Self) -> bool {
        self.effect == other.effect && (self.turns > 0) == (other.turns > 0)
    }

    fn is_no_less_than(&self, other: &Self) -> bool {
        self.value >= other.value && self.turns >= other.turns && self.total >= other.total
    }
}

impl BetterCard {
    /// What the reader should know beside the rival's name.
    pub fn caveat(&self) -> &'static str {
        if self.has_longer_cooldown { ", which has a longer cooldown" } else { "" }
    }
}
