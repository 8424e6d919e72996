//! Upgrades that come back to the hand later than their base.

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Rule, Severity};
use crate::cards::model::{Card, Cooldown, EffectStats};

pub static UPGRADE_SLOWER: Rule = Rule {
    code: "upgrade-slower",
    enforced_by: EnforcedBy::Nothing(Severity::Info),
    summary: "An upgrade has a longer cooldown than its base card.",
    reason: "A played card stays away for 1 to 3 rounds, by the sum of its effects' values and the steps in \
        CardCooldown.java. So a stronger card may be played less often. That can be a fair price, so an editor shows \
        only a hint.",
    example: Example::InPlaceOf {
        part: r#"{ "type": "DAMAGE", "value": 6, "duration": 0 },"#,
        place: "in the upgrade, where values that add up to more than 7 cost another round, and Vulnerable adds 1",
        beside: Some((
            "src/main/com/csse3200/game/cards/CardCooldown.java",
            "class CardCooldown { int LOW_VALUE_MAX = 7, MID_VALUE_MAX = 12; }",
        )),
        bad: r#"{ "type": "DAMAGE", "value": 7, "duration": 0 },"#,
        good: r#"{ "type": "DAMAGE", "value": 6, "duration": 0 },"#,
    },
};

pub fn check(card: &Card, checker: &mut Checker) {
    let (Some(cooldown), Some(upgrade)) = (checker.facts.game.cooldown, card.upgrade.read()) else { return };
    let (Some(base), Some(own)) = (EffectStats::of(&card.base), EffectStats::of(&upgrade.value)) else { return };
    let (rounds, base_rounds, total) = (cooldown.rounds(&own), cooldown.rounds(&base), Cooldown::total(&own));
    if let Some(limit) = cooldown.limit(&base)
        && rounds > base_rounds
    {
        let message = format!(
            "The upgrade returns to the hand after {rounds} rounds, and the base card after {base_rounds}: its values \
             add up to {total}, which is more than {limit}"
        );
        checker.report(&UPGRADE_SLOWER, upgrade.key, message).quiet_if(true);
    }
}
