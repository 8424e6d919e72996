//! The validator's rules on each effect, of the base card and of the upgrade.

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, Rule};
use crate::cards::drafts::{set_number, suits};
use crate::cards::facts::TARGET_METHOD;
use crate::cards::model::{Card, DurationRule, Effect, EnumKind, Field, Quantity, Targets, Version, list};
use crate::cards::syntax::quote;

pub static EFFECT_VALUE: Rule = Rule {
    code: "effect-value",
    enforced_by: EnforcedBy::Loader,
    summary: "An effect's value is missing or below 1.",
    reason: "Every effect needs a value of 1 or more, even one whose value combat ignores.",
    example: Example::Card {
        bad: r#""type": "VULNERABLE", "value": 0,"#,
        good: r#""type": "VULNERABLE", "value": 1,"#,
    },
};

pub static EFFECT_DURATION: Rule = Rule {
    code: "effect-duration",
    enforced_by: EnforcedBy::Loader,
    summary: "An effect's duration does not suit its type.",
    reason: "POISON, VULNERABLE and FEEBLE last 1 turn or more. HEAL may last or not. All others happen at \
        once, so their duration is 0 or left out.",
    example: Example::Card { bad: r#""value": 4, "duration": 2"#, good: r#""value": 4, "duration": 0"# },
};

pub static EFFECT_TARGET: Rule = Rule {
    code: "effect-target",
    enforced_by: EnforcedBy::Loader,
    summary: "An effect does not suit the card's target.",
    reason: "A card has one target for all its effects, so it cannot both hurt an enemy and help the player. In a \
        checkout, `isCompatibleWithTarget` in CardValidator.java says which effect suits which target.",
    example: Example::Card { bad: r#""target": "SELF","#, good: r#""target": "SINGLE_ENEMY","# },
};

pub fn check(card: &Card, checker: &mut Checker) {
    for (index, version) in card.versions().enumerate() {
        for (position, effect) in version.effects().iter().enumerate() {
            let base = card.base.effects().get(position).filter(|base| index > 0 && base.kind == effect.kind);
            check_value(effect, base, checker);
            check_duration(effect, base, checker);
        }
    }
    check_targets(card, checker);
}

pub fn number_fix(text: &str, effect: &Effect, quantity: Quantity, number: i32) -> Fix {
    let edit = set_number(text, effect, quantity, number);
    Fix::new("set-number", format!("Set the {} to {number}", quantity.key()), [edit])
}

fn check_value(effect: &Effect, base: Option<&Effect>, checker: &mut Checker) {
    let message = match &effect.value {
        Field::Absent => "This effect has no `value`; it needs one of 1 or more".into(),
        Field::Read(value) if value.value < 1 => format!("The value is {}, but it must be 1 or more", value.as_read()),
        _ => return,
    };
    let text = checker.text;
    let wanted = base.and_then(|base| base.valid_number(Quantity::Value)).unwrap_or(1);
    let span = effect.span_of(Quantity::Value);
    checker.report(&EFFECT_VALUE, span, message).fix(|| number_fix(text, effect, Quantity::Value, wanted));
}

fn check_duration(effect: &Effect, base: Option<&Effect>, checker: &mut Checker) {
    let (Some(kind), Some(duration)) = (effect.kind, effect.number(Quantity::Duration)) else { return };
    if kind.duration.allows(duration) {
        return;
    }
    let actual =
        effect.duration.read().map_or("but it has none".into(), |duration| format!("not {}", duration.as_read()));
    let demand = match kind.duration {
        DurationRule::None => "happens at once, so its duration must be 0",
        DurationRule::Required => "needs a duration of 1 turn or more",
        DurationRule::Optional => "needs a duration of 0 or more",
    };
    let text = checker.text;
    let least = i32::from(kind.duration == DurationRule::Required);
    let wanted = base.and_then(|base| base.valid_number(Quantity::Duration)).unwrap_or(least);
    let (span, message) = (effect.span_of(Quantity::Duration), format!("{} {demand}, {actual}", kind.name));
    checker.report(&EFFECT_DURATION, span, message).fix(|| number_fix(text, effect, Quantity::Duration, wanted));
}

fn check_targets(card: &Card, checker: &mut Checker) {
    let Some(target) = card.target.read() else { return };
    let vocabulary = checker.vocabulary();
    for effect in card.versions().flat_map(Version::effects) {
        let Some(kind) = effect.kind.filter(|kind| !kind.suits(&target.value.name)) else { continue };
        let context = match effect.type_field {
            Field::Absent => format!("An effect without `type` is {}, which", kind.name),
            _ => kind.name.clone(),
        };
        let (allowed, method) = match &kind.targets {
            Targets::Only(allowed) => (list(allowed, "or"), None),
            Targets::AllBut(_) => (list(vocabulary.targets_of(kind), "or"), checker.facts.target_method.as_ref()),
        };
        let message = match method {
            Some((file, _)) if allowed.is_empty() => {
                format!("{context} suits no target until {TARGET_METHOD} in {} allows it", file.name())
            }
            _ => format!("{context} needs the target {allowed}, but this card's target is {}", target.value.name),
        };
        let mut report =
            checker.report(&EFFECT_TARGET, effect.type_span(), message).related(target.span(), "The card's target");
        if let Some((file, span)) = method {
            report = report.related_in(file, *span, "The validator decides this here");
        }
        for better in vocabulary.targets_of(kind).filter(|better| suits(vocabulary, card, EnumKind::Target, better)) {
            let title = format!("Change the target to {better}");
            report = report.fix(|| Fix::replace("set-target", title, target.span(), quote(better)));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_file, check_fix, plain_card};

    #[test]
    fn values() {
        check("\"value\": 4", "\"value\": «0.9»", "effect-value: The value is 0 (as the game reads `0.9`), but");
        check("\"value\": 6", "\"value\": «-6»", "effect-value");
        check("\"DAMAGE\", \"value\": 4,", "«\"DAMAGE\"»,", "effect-value: This effect has no `value`");
    }

    #[test]
    fn durations() {
        check(
            "\"duration\": 2",
            "\"duration\": «0»",
            "effect-duration: VULNERABLE needs a duration of 1 turn or more, not 0",
        );
        check("\"VULNERABLE\", \"value\": 1, \"duration\": 2", "«\"VULNERABLE\"», \"value\": 1", "effect-duration");
        check_file(
            &plain_card("SELF", "", r#"{ "type": "HEAL", "value": 1, "duration": «-1» }"#),
            &["effect-duration"],
        );
        check_file(&plain_card("SELF", "", r#"{ "type": "HEAL", "value": 1, "duration": 3 }"#), &[]);
    }

    #[test]
    fn targets() {
        let message = "effect-target: BLOCK needs the target SELF, but this card's target is ALL_ENEMIES";
        check_file(&plain_card("ALL_ENEMIES", "", r#"{ "type": «"BLOCK"», "value": 1 }"#), &[message]);
        check_file(
            &plain_card("SELF", "", r#"«{» "value": 1 }"#),
            &["effect-target: An effect without `type` is DAMAGE"],
        );
    }

    #[test]
    fn an_upgrade_gets_its_bases_duration_back() {
        check_fix("\"duration\": 2 }\n        ]", "\"duration\": 0 }\n        ]", "\"duration\": 2 }\n        ]");
    }
}
