//! The validator's rules on a card's own text, cost and list of effects.

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, Rule};
use crate::cards::drafts::default_value;
use crate::cards::model::{Card, Field, ObjectKind, is_blank};
use crate::cards::syntax::{Span, indent_at, line_end_of, replace_keeping_comments};

pub static BLANK_TEXT: Rule = Rule {
    code: "blank-text",
    enforced_by: EnforcedBy::Loader,
    summary: "Text that the game needs is empty or only white space.",
    reason: "This holds for a card's id, name and texturePath, and an upgrade's name and description.",
    example: Example::Card { bad: r#""name": "","#, good: r#""name": "Thorn Whip","# },
};

pub static NEGATIVE_COST: Rule = Rule {
    code: "negative-cost",
    enforced_by: EnforcedBy::Loader,
    summary: "A cost is below 0.",
    reason: "A free card costs 0. To give energy back, add an ENERGY_GAIN effect.",
    example: Example::Card { bad: r#""cost": -1,"#, good: r#""cost": 1,"# },
};

pub static NO_EFFECTS: Rule = Rule {
    code: "no-effects",
    enforced_by: EnforcedBy::Loader,
    summary: "A card or upgrade has an empty `effects`.",
    reason: "Each needs at least one effect. An upgrade does not inherit its base card's.",
    example: Example::Upgrade {
        bad: r#""effects": []"#,
        good: r#""effects": [
  { "type": "DAMAGE", "value": 6, "duration": 0 },
  { "type": "VULNERABLE", "value": 1, "duration": 2 }
]"#,
    },
};

pub fn check<'a>(card: &Card<'a>, checker: &mut Checker<'a>) {
    let (text, vocabulary) = (checker.text, checker.vocabulary());
    let fill_in = |shape: ObjectKind, key: &str, span: Span| {
        let value = default_value(text, vocabulary, card, shape, vocabulary.field(shape, key)?);
        let value = value.render(indent_at(text, span.start), line_end_of(text));
        (!is_blank(value.text.trim_matches('"')))
            .then(|| Fix::new("fill-in", format!("Fill in `{key}`"), [replace_keeping_comments(text, span, &value)]))
    };

    let mut texts: Vec<(ObjectKind, &str, &Field<&str>)> = vec![
        (ObjectKind::Card, "id", &card.id),
        (ObjectKind::Card, "name", &card.base.name),
        (ObjectKind::Card, "texturePath", &card.texture_path),
    ];
    if let Some(upgrade) = card.upgrade() {
        texts.extend([
            (ObjectKind::Upgrade, "name", &upgrade.name),
            (ObjectKind::Upgrade, "description", &upgrade.description),
        ]);
    }
    for (shape, key, field) in texts {
        if let Some(blank) = field.read().filter(|text| is_blank(text.value)) {
            let message = format!("The {shape}'s `{key}` is blank; the game needs some text here");
            checker.report(&BLANK_TEXT, blank.span(), message).fix(|| fill_in(shape, key, blank.span()));
        }
    }

    for (version, shape) in card.versions().zip([ObjectKind::Card, ObjectKind::Upgrade]) {
        if let Some(cost) = version.cost.read().filter(|cost| cost.value < 0) {
            let message = format!("The cost is {}, but it must be 0 or more", cost.as_read());
            checker
                .report(&NEGATIVE_COST, cost.span(), message)
                .fix(|| Fix::replace("set-cost", "Change the cost to 0", cost.span(), "0"));
        }
        if let Some(effects) = version.effects.read().filter(|effects| effects.value.is_empty()) {
            let message = format!("This {shape} has no effects; it needs at least one");
            checker.report(&NO_EFFECTS, effects.span(), message).fix(|| fill_in(shape, "effects", effects.span()));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_clean};

    #[test]
    fn blank_is_javas_blank() {
        check("\"thorn_whip\"", "«\" \\t\"»", "blank-text: The card's `id` is blank");
        check("\"Thorn Whip+\"", "«\"\u{3000}\"»", "blank-text: The upgrade's `name` is blank");
        check_clean("\"images/cards/thorn_whip.png\"", "\"\u{a0}\"");
        check_clean("\"Deal 4 damage. Apply Vulnerable for 2 turns.\"", "\"\"");
    }

    #[test]
    fn a_cost_is_judged_as_the_game_reads_it() {
        check(
            "\"cost\": 1",
            "\"cost\": «2147483648»",
            "negative-cost: The cost is -2147483648 (as the game reads `2147483648`)",
        );
    }
}
