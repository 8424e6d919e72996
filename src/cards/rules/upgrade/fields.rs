//! The rules on an upgrade's name, rarity, cost, description and cooldown.

use super::effects::raise_numbers;
use crate::cards::description::Rewrite;
use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, Rule, Severity};
use crate::cards::model::{Card, Cooldown, EffectStats, Numbers, Version, is_blank};
use crate::cards::syntax::{excerpt, quote};

pub static UPGRADE_NAME: Rule = Rule {
    code: "upgrade-name",
    enforced_by: EnforcedBy::Tests,
    summary: "An upgrade's name is not the base card's name plus `+`.",
    reason: "Players recognise an upgraded card by the `+`. When a card is renamed, so is its upgrade.",
    example: Example::Upgrade { bad: r#""name": "Thorn Whip +","#, good: r#""name": "Thorn Whip+","# },
};

pub static UPGRADE_RARITY: Rule = Rule {
    code: "upgrade-rarity",
    enforced_by: EnforcedBy::Tests,
    summary: "An upgrade's rarity differs from the base card's.",
    reason: "Upgrading makes a card stronger, not rarer.",
    example: Example::Upgrade { bad: r#""rarity": "RARE","#, good: r#""rarity": "COMMON","# },
};

pub static UPGRADE_COSTS_MORE: Rule = Rule {
    code: "upgrade-costs-more",
    enforced_by: EnforcedBy::Tests,
    summary: "An upgrade costs more than the base card.",
    reason: "An upgrade must never be a worse choice, so its cost stays or falls.",
    example: Example::Upgrade { bad: r#""cost": 2,"#, good: r#""cost": 1,"# },
};

pub static UPGRADE_SAME_DESCRIPTION: Rule = Rule {
    code: "upgrade-same-description",
    enforced_by: EnforcedBy::Tests,
    summary: "An upgrade has the same description as the base card.",
    reason: "The text is how players see what they gain. If only the cost falls, say so.",
    example: Example::Upgrade {
        bad: r#""description": "Deal 4 damage. Apply Vulnerable for 2 turns.","#,
        good: r#""description": "Deal 6 damage. Apply Vulnerable for 2 turns.","#,
    },
};

pub fn check(card: &Card, checker: &mut Checker) {
    let Some(upgrade) = card.upgrade() else { return };
    let base = &card.base;

    if let (Some(base), Some(name)) = (base.name.read(), upgrade.name.read())
        && name.value.strip_suffix('+') != Some(base.value)
        && !is_blank(base.value)
        && !is_blank(name.value)
    {
        let wanted = format!("{}+", base.value);
        let (old, new) = (excerpt(name.value), excerpt(&wanted));
        let message = format!("Upgrade is named {old}, but must be {new}: the base card's name plus `+`");
        let fix = || Fix::replace("rename-upgrade", format!("Rename {old} to {new}"), name.span(), quote(&wanted));
        let report = checker.report(&UPGRADE_NAME, name.span(), message).related(base.span(), "The base card's name");
        report.fix(|| fix().safe_if(letters(name.value) == letters(&wanted)));
    }

    if let (Some(base), Some(rarity)) = (base.rarity.read(), upgrade.rarity.read())
        && base.value.name != rarity.value.name
    {
        let wanted = &base.value.name;
        let message = format!("Upgrade is {}, but must be {wanted} like the base card", rarity.value.name);
        let fix = || Fix::replace("set-rarity", format!("Change to `{wanted}`"), rarity.span(), quote(wanted));
        checker.report(&UPGRADE_RARITY, rarity.span(), message).related(base.span(), "The base card's rarity").fix(fix);
    }

    if let (Some(base), Some(cost)) = (base.cost.read(), upgrade.cost.read())
        && (0..cost.value).contains(&base.value)
    {
        let wanted = base.value;
        let message = format!("Upgrade costs {}, more than the base card's {wanted}", cost.value);
        let fix = || Fix::replace("set-cost", format!("Change the cost to {wanted}"), cost.span(), wanted.to_string());
        checker.report(&UPGRADE_COSTS_MORE, cost.span(), message).related(base.span(), "The base card's cost").fix(fix);
    }

    if let (Some(base), Some(description)) = (base.description.read(), upgrade.description.read())
        && base.value == description.value
        && !is_blank(description.value)
    {
        let (text, factor) = (checker.text, checker.facts.settings.scaffold_factor);
        let message = "Upgrade has the same description as the base card; say what has improved";
        let report = checker.report(&UPGRADE_SAME_DESCRIPTION, description.span(), message);
        report
            .related(base.span(), "The base card's description")
            .fix(|| describe_upgrade(text, card, upgrade, factor));
    }
}

/// Writes the upgrade's numbers into the copied text. If they were copied too, it raises them first.
fn describe_upgrade(text: &str, card: &Card, upgrade: &Version, factor: f64) -> Option<Fix> {
    card.effect_pairs()?;
    let (old, new, description) = (Numbers::of(&card.base)?, Numbers::of(upgrade)?, upgrade.description.read()?);
    if old == new {
        return raise_numbers(text, card, factor);
    }
    // A number that is worse than the base's has its own finding, and must not be copied into the text.
    if new.fields().any(|field| new.is_worse_than(&old, field)) {
        return None;
    }
    let new = Rewrite::new(description.value, card.target_name(), &old, &new).run_for_upgrade();
    Some(Fix::replace("describe-upgrade", new.title("Describe the upgrade"), description.span(), quote(&new.text.text)))
}

fn letters(name: &str) -> String {
    name.chars().filter(|&c| c != '+' && !c.is_whitespace()).flat_map(char::to_lowercase).collect()
}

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

pub fn check_cooldown(card: &Card, checker: &mut Checker) {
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

#[cfg(test)]
mod tests {
    use crate::testing::{apply_fix, check, check_clean, check_fix, document, flagged, sample_with};

    #[test]
    fn messages_give_both_values() {
        check("\"Thorn Whip+\"", "«\"Whip+\"»", "upgrade-name: Upgrade is named `Whip+`, but must be `Thorn Whip+`");
        check(
            "        \"cost\": 1",
            "\"cost\": «2»",
            "upgrade-costs-more: Upgrade costs 2, more than the base card's 1",
        );
        check(
            "        \"rarity\": \"COMMON\"",
            "\"rarity\": «\"RARE\"»",
            "upgrade-rarity: Upgrade is RARE, but must be COMMON",
        );
    }

    #[test]
    fn names_compare_as_decoded_text() {
        check_clean("\"Thorn Whip+\"", "\"Thorn\\u0020Whip\\u002b\"");
    }

    #[test]
    fn a_copied_description_gets_the_new_numbers() {
        check_fix("Deal 6 damage", "Deal 4 damage", "Deal 6 damage");
    }

    #[test]
    fn a_copied_card_is_improved_from_either_of_its_findings() {
        let text = sample_with("Deal 6", "Deal 4").replace("\"value\": 6", "\"value\": 4");
        let findings = flagged(&document(&text));
        assert_eq!(findings.len(), 2);
        assert!(findings.iter().all(|located| flagged(&document(&apply_fix(&text, located, 0))).is_empty()));
    }
}
