//! Effects that resolve in an order that wastes one of them.

use std::ops::RangeInclusive;

use crate::cards::description::{RewriteScope, SentenceSync};
use crate::cards::diagnostics::{CardContext, Checker, EnforcedBy, Example, Fix, Rule, Severity};
use crate::cards::drafts::set_text;
use crate::cards::model::{Card, Effect, NumberField, Numbers, Version};
use crate::cards::rules::checkout::test_values::updates_for_edits;
use crate::cards::syntax::Edit;

pub static EFFECT_ORDER: Rule = Rule {
    code: "effect-order",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "A card's DAMAGE comes before its SUNDER.",
    reason: "Effects resolve in order, so the damage meets the Armour that the card was meant to remove.",
    example: Example::InPlaceOf {
        part: r#"{ "type": "DAMAGE", "value": 4, "duration": 0 },"#,
        place: "in a card that strips Armour too",
        beside: None,
        bad: "{ \"type\": \"DAMAGE\", \"value\": 4, \"duration\": 0 },\n{ \"type\": \"SUNDER\", \"value\": 2, \"duration\": 0 },",
        good: "{ \"type\": \"SUNDER\", \"value\": 2, \"duration\": 0 },\n{ \"type\": \"DAMAGE\", \"value\": 4, \"duration\": 0 },",
    },
};

/// Checks only the base card, since an upgrade in another order has an error of its own.
pub fn check(context: &CardContext, card: &Card, checker: &mut Checker) {
    let Some((damage, sunder)) = misplaced(&card.base) else { return };
    let effects = card.base.effects();
    let message = "DAMAGE comes before SUNDER, so it meets the Armour that SUNDER then removes";
    let report = checker.report(&EFFECT_ORDER, effects[damage].type_span(), message);
    report.related(effects[sunder].type_span(), "The SUNDER").fix(|| fix(context, card));
}

/// The places of the first DAMAGE and the first SUNDER, if they come in that order.
fn misplaced(version: &Version) -> Option<(usize, usize)> {
    let first =
        |name: &str| version.effects().iter().position(|effect| effect.kind.is_some_and(|kind| kind.name == name));
    first("DAMAGE").zip(first("SUNDER")).filter(|(damage, sunder)| damage < sunder)
}

fn fix(context: &CardContext, card: &Card) -> Option<Fix> {
    if context.piece.has_errors() {
        return None;
    }
    let mut edits = Vec::new();
    for (version, (damage, sunder)) in card.versions().filter_map(|version| Some((version, misplaced(version)?))) {
        edits.extend(reorder(context, card, version, damage..=sunder)?);
    }
    let tests = updates_for_edits(context, &edits);
    let also = if tests.intents.is_empty() { "" } else { ", in the tests too" };
    let mut fix = Fix::new("reorder-effects", format!("Put SUNDER before DAMAGE{also}{}", tests.remark), edits);
    fix.change.intents = tests.intents;
    Some(fix)
}

/// Moves the last effect of the range to its start, together with its sentence.
fn reorder(context: &CardContext, card: &Card, version: &Version, range: RangeInclusive<usize>) -> Option<Vec<Edit>> {
    let places = &version.effects()[range.clone()];
    let mut moved: Vec<&Effect> = places.iter().collect();
    moved.rotate_right(1);
    let source = |effect: &Effect| &context.piece.text[effect.node.span.range()];
    let mut edits: Vec<Edit> =
        places.iter().zip(moved).map(|(place, effect)| Edit::replace(place.node.span, source(effect))).collect();

    let (text, mut numbers) = (version.description.read()?, Numbers::of(version)?);
    numbers.effects[range].rotate_right(1);
    let left_alone: Vec<NumberField> = numbers.fields().collect();
    let sync = SentenceSync::of(text.value, card.target_name(), &context.facts.vocabulary, &numbers);
    if sync.has_right_effects() && !text.value.is_empty() {
        let sync = SentenceSync { left_alone: &left_alone, ..sync };
        edits.extend(set_text(text, &sync.run(RewriteScope::Order).text.text));
    }
    Some(edits)
}

#[cfg(test)]
mod tests {
    use crate::testing::{apply_fix, check_file, document, flagged, plain_card, sample_with};

    const DAMAGE: &str = r#"{ "type": "DAMAGE", "value": 4 }"#;
    const SUNDER: &str = r#"{ "type": "SUNDER", /* é */ "value": 2 }"#;

    #[test]
    fn the_effect_moves_with_its_comment_and_its_words() {
        let card = |text: &str, effects: [&str; 2]| plain_card("SINGLE_ENEMY", text, &effects.join(", "));
        let text = card("Dusk. Deal 4 damage, then reduce its armour by 2.", [DAMAGE, SUNDER]);
        check_file(&text.replace("\"DAMAGE\"", "«\"DAMAGE\"»"), &["effect-order"]);
        let fixed = apply_fix(&text, &flagged(&document(&text))[0], 0);
        assert_eq!(fixed, card("Dusk. Reduce its armour by 2. Deal 4 damage.", [SUNDER, DAMAGE]));
    }

    #[test]
    fn the_upgrade_moves_too() {
        let text = sample_with("", "")
            .replace(r#""VULNERABLE", "value": 1, "duration": 2"#, r#""SUNDER", "value": 2"#)
            .replace("Apply Vulnerable for 2 turns", "Sunder 2 Armour");
        let fixed = apply_fix(&text, &flagged(&document(&text))[0], 0);
        check_file(&fixed, &[]);
        assert!(fixed.contains("Sunder 2 Armour. Deal 4 damage.") && fixed.contains("Sunder 2 Armour. Deal 6 damage."));
    }

    #[test]
    fn a_second_sunder_may_follow_the_hit() {
        check_file(&plain_card("SINGLE_ENEMY", "", &[SUNDER, DAMAGE, SUNDER].join(", ")), &[]);
    }
}
