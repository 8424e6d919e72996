//! How many rounds pass before a played card returns to the hand. The game derives that from the sum of its values.

use super::card::EffectStats;

/// The constants of the game's `CardCooldown`.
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
