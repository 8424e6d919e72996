//! A card's cost against the energy that a player has.

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Rule, Severity};
use crate::cards::model::Card;

pub static COST_ABOVE_ENERGY: Rule = Rule {
    code: "cost-above-energy",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "A card costs more than `maxEnergy` in player.json.",
    reason: "ENERGY_GAIN cannot pass that maximum, so the card cannot be played until rewards have raised it. Waive \
        the rule for a card that is meant for late in a run.",
    example: Example::InPlaceOf {
        part: r#""cost": 1,"#,
        place: "where `player.json` has a `maxEnergy` of 3",
        beside: Some(("assets/configs/player.json", r#"{ "maxEnergy": 3 }"#)),
        bad: r#""cost": 4,"#,
        good: r#""cost": 3,"#,
    },
};

/// Checks only the base card, since an upgrade that costs more has an error of its own.
pub fn check(card: &Card, checker: &mut Checker) {
    if let (Some(energy), Some(cost)) = (&checker.facts.game.max_energy, card.base.cost.read())
        && cost.value > energy.amount
    {
        let message = format!(
            "The cost is {}, but a player starts with at most {} energy, and cannot play this card until that is raised",
            cost.value, energy.amount
        );
        checker.report(&COST_ABOVE_ENERGY, cost.span(), message).related_in(&energy.file, energy.span, "The maximum");
    }
}
