//! Upgrades that come back to the hand later than their base.

use crate::model::description::Stats;
use crate::model::{Card, Cooldown};
use crate::rules::{Checker, EnforcedBy, Example, Rule, Severity};

pub static UPGRADE_SLOWER: Rule = Rule {
    code: "upgrade-slower",
    severity: Severity::Info,
    enforced_by: EnforcedBy::Nothing,
    summary: "An upgrade has a longer cooldown than its base card.",
    reason: "A played card stays away for 1 to 3 rounds, by the sum of its effects' values and the steps in \
        CardCooldown.java. So a stronger card may be played less often. That can be a fair price, so an editor shows \
        only a hint.",
    example: Example::Beside {
        file: "src/main/com/csse3200/game/cards/CardCooldown.java",
        bad: "class CardCooldown { int LOW_VALUE_MAX = 5, MID_VALUE_MAX = 9; }",
        good: "class CardCooldown { int LOW_VALUE_MAX = 4, MID_VALUE_MAX = 9; }",
    },
};

pub fn check(card: &Card<'_>, checker: &mut Checker<'_>) {
    let (Some(cooldown), Some(upgrade)) = (checker.facts.game.cooldown, card.upgrade.read()) else { return };
    let (Some(base), Some(own)) = (Stats::of(&card.base), Stats::of(&upgrade.value)) else { return };
    if let Some(limit) = cooldown.limit(&base)
        && cooldown.rounds(&own) > cooldown.rounds(&base)
    {
        let message = format!(
            "The upgrade returns to the hand after {} rounds, and the base card after {}: its values add up to {}, \
             which is more than {limit}",
            cooldown.rounds(&own),
            cooldown.rounds(&base),
            Cooldown::total(&own),
        );
        checker.report(&UPGRADE_SLOWER, upgrade.key, message).quiet_if(true);
    }
}
