//! The upgrade standard's rules on effects.

use crate::cards::description::{Reading, Rewrite, RewriteScope, SentenceSync};
use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, Rule, Severity};
use crate::cards::drafts::{EffectPairs, set_numbers, set_text};
use crate::cards::identity::{MAX_MATCHED_EFFECTS, MatchKind};
use crate::cards::model::{
    Card, Effect, EffectStats, NumberField, Numbers, Quantity, ValueRole, Version, Vocabulary, list,
};
use crate::cards::rules::card::effects::number_fix;
use crate::cards::syntax::{Edit, quote};

pub static UPGRADE_CHANGES_EFFECTS: Rule = Rule {
    code: "upgrade-changes-effects",
    enforced_by: EnforcedBy::Tests,
    summary: "An upgrade adds, drops or reorders effects.",
    reason: "An upgrade is the same card with better numbers: the same effect types, in the same order.",
    example: Example::Upgrade { bad: r#"{ "type": "PIERCE", "value": 6,"#, good: r#"{ "type": "DAMAGE", "value": 6,"# },
};

pub static UPGRADE_WEAKENS: Rule = Rule {
    code: "upgrade-weakens",
    enforced_by: EnforcedBy::Tests,
    summary: "An upgrade has a lower value or duration than the base card.",
    reason: "No number may fall, even if another rises to make up for it.",
    example: Example::Upgrade { bad: r#""value": 1, "duration": 1"#, good: r#""value": 1, "duration": 2"# },
};

pub static UPGRADE_NO_GAIN: Rule = Rule {
    code: "upgrade-no-gain",
    enforced_by: EnforcedBy::Tests,
    summary: "An upgrade improves nothing.",
    reason: "At least one value or duration must rise, or the cost must fall.",
    example: Example::Upgrade { bad: r#""type": "DAMAGE", "value": 4,"#, good: r#""type": "DAMAGE", "value": 6,"# },
};

pub static UPGRADE_NO_REAL_GAIN: Rule = Rule {
    code: "upgrade-no-real-gain",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "An upgrade raises only values that combat ignores.",
    reason: "It passes the game's test and plays exactly like the base card. Upgrade VULNERABLE and FEEBLE \
        by duration, and CLEANSE by cost.",
    example: Example::Upgrade {
        bad: "{ \"type\": \"DAMAGE\", \"value\": 4, \"duration\": 0 },\n{ \"type\": \"VULNERABLE\", \"value\": 2, \"duration\": 2 }",
        good: "{ \"type\": \"DAMAGE\", \"value\": 6, \"duration\": 0 },\n{ \"type\": \"VULNERABLE\", \"value\": 1, \"duration\": 2 }",
    },
};

/// How many effect types a message lists.
const MAX_LISTED: usize = 8;

pub fn check(card: &Card, checker: &mut Checker) {
    let Some(upgrade) = card.upgrade() else { return };
    match card.effect_pairs() {
        Some(pairs) => {
            check_weakening(card, &pairs, checker);
            check_gain(card, &pairs, checker);
        }
        None => check_types(card, upgrade, checker),
    }
}

fn check_types(card: &Card, upgrade: &Version, checker: &mut Checker) {
    let base = &card.base;
    let (Some(wanted), Some(actual)) = (base.effect_types(), upgrade.effect_types()) else { return };
    let first_difference = wanted.iter().zip(&actual).take_while(|(wanted, actual)| wanted == actual).count();
    let place = |version: &Version| {
        let list = version.effects.read().map_or(version.node.head(), |effects| effects.key);
        version.effects().get(first_difference).map_or(list, Effect::type_span)
    };
    let listed = |types: &[&str]| match types.split_at_checked(MAX_LISTED) {
        Some((first, [_, ..])) => first.join(", ") + ", …",
        _ => types.join(", "),
    };
    let (actual, wanted) = (listed(&actual), listed(&wanted));
    let message = format!("Upgrade has the effects {actual}, but must have the base card's, in order: {wanted}");
    let (text, vocabulary) = (checker.text, checker.vocabulary());
    let report = checker.report(&UPGRADE_CHANGES_EFFECTS, place(upgrade), message);
    report.related(place(base), "The base card's effects").fix(|| restore_effects(text, card, vocabulary));
}

/// Puts the base's effect types back in order, in the text too. An upgraded effect keeps its numbers, and one that is
/// missing gets those of the text.
fn restore_effects(text: &str, card: &Card, vocabulary: &Vocabulary) -> Option<Fix> {
    let upgrade =
        card.upgrade().filter(|it| it.effects().len().max(card.base.effects().len()) <= MAX_MATCHED_EFFECTS)?;
    let cost = upgrade.cost.get().unwrap_or_default();
    let (base, present) =
        (Numbers { cost, effects: EffectStats::of(&card.base)? }, Numbers { cost, effects: EffectStats::of(upgrade)? });
    let mut numbers = as_described(upgrade.description.get().unwrap_or_default(), &base);
    for field in base.effect_fields() {
        if numbers.is_worse_than(&base, field) || !numbers.allows(field, numbers.get(field)) {
            numbers.set(field, base.get(field));
        }
    }
    let partners: Vec<Option<usize>> = numbers.matches_in(&present).into_iter().map(MatchKind::likeliest).collect();
    for (stats, partner) in numbers.effects.iter_mut().zip(&partners) {
        *stats = partner.map_or(*stats, |index| present.effects[index]);
    }
    let pairing = EffectPairs::new(&card.base, upgrade, &partners);
    let mut edits = pairing.edits(text, &numbers.effects)?;
    if let Some(old) = upgrade.description.read() {
        let new =
            SentenceSync::of(old.value, card.target_name(), vocabulary, &numbers).run(RewriteScope::Order).text.text;
        edits.extend(set_text(old, &new));
    }
    let dropped = list(pairing.surplus.iter().filter_map(|effect| Some(&effect.kind?.name)).take(MAX_LISTED), "and");
    let without = if dropped.is_empty() { dropped } else { format!(", without {dropped}") };
    Some(Fix::new("restore-effects", format!("Restore the base card's effects and order{without}"), edits))
}

fn check_weakening(card: &Card, pairs: &[(&Effect, &Effect)], checker: &mut Checker) {
    let (text, factor) = (checker.text, checker.facts.settings.scaffold_factor);
    for (index, &(base, upgraded)) in pairs.iter().enumerate() {
        for quantity in Quantity::BOTH {
            if let (Some(kind), Some(old), Some(new)) =
                (base.kind, base.valid_number(quantity), upgraded.valid_number(quantity))
                && new < old
            {
                let key = quantity.key();
                let message = format!("Upgrade's {} has {key} {new}, less than the base card's {old}", kind.name);
                let match_base = || number_fix(text, upgraded, quantity, old);
                let report = checker.report(&UPGRADE_WEAKENS, upgraded.span_of(quantity), message);
                let report = report.related(base.span_of(quantity), format!("The base card's {key}"));
                report.fix(|| raise_number(text, card, index, quantity, factor).unwrap_or_else(match_base));
            }
        }
    }
}

/// Gives one number of the upgrade what its text says, if that is high enough, or else what the scaffold would.
fn raise_number(text: &str, card: &Card, index: usize, quantity: Quantity, factor: f64) -> Option<Fix> {
    let (upgrade, field) = (card.upgrade()?, NumberField::Effect(index, quantity));
    let (base, old, description) = (Numbers::of(&card.base)?, Numbers::of(upgrade)?, upgrade.description.read()?);
    let stated = as_described(description.value, &old).get(field);
    let number = if stated >= base.get(field) { stated } else { base.scaffolded(factor).get(field) };

    let mut new = old.clone();
    new.set(field, number);
    let others: Vec<NumberField> = old.fields().filter(|&other| other != field).collect();
    let rewritten =
        Rewrite { left_alone: &others, ..Rewrite::new(description.value, card.target_name(), &old, &new) }.run();
    let mut fix = number_fix(text, &upgrade.effects()[index], quantity, number);
    fix.change.edits.extend(set_text(description, &rewritten.text.text));
    Some(Fix { title: rewritten.title(&fix.title), ..fix })
}

/// These numbers, with the description's number in each field where it certainly states one.
fn as_described<'a>(text: &str, numbers: &Numbers<'a>) -> Numbers<'a> {
    let mut described = numbers.clone();
    for matched in Reading::new(text, &numbers.effects).matches.iter().filter(|matched| matched.is_certain) {
        if !numbers.is_ignored(matched.field()) {
            described.set(matched.field(), matched.written);
        }
    }
    described
}

/// An upgrade with a number that is worse or invalid has a finding for that instead.
fn check_gain(card: &Card, pairs: &[(&Effect, &Effect)], checker: &mut Checker) {
    let (Some(upgrade), Some(base_effects)) = (card.upgrade.read(), card.base.effects.read()) else { return };
    let same = |old: Option<i32>, new: Option<i32>| old.is_some() && old == new;
    let numbers = pairs.iter().flat_map(|&(base, upgraded)| Quantity::BOTH.map(|quantity| (base, upgraded, quantity)));
    let mut changes =
        numbers.filter(|&(base, upgraded, key)| !same(base.valid_number(key), upgraded.valid_number(key)));
    let first_change = changes.clone().next();
    let only_ignored_values_rise = changes.all(|(base, upgraded, quantity)| {
        let rises = base.valid_number(quantity).is_some_and(|old| Some(old) < upgraded.valid_number(quantity));
        rises && quantity == Quantity::Value && base.kind.is_some_and(|kind| kind.value != ValueRole::Amount)
    });
    if !only_ignored_values_rise || !same(card.base.valid_cost(), upgrade.value.valid_cost()) {
        return;
    }
    let (text, factor) = (checker.text, checker.facts.settings.scaffold_factor);
    let (rule, message, related) = match first_change {
        None => (&UPGRADE_NO_GAIN, "Upgrade has the same numbers as the base card", base_effects.key),
        Some((base, ..)) => {
            (&UPGRADE_NO_REAL_GAIN, "Upgrade raises only a value that combat ignores", base.span_of(Quantity::Value))
        }
    };
    let message = format!("{message}; raise a number that counts, or lower the cost");
    checker
        .report(rule, upgrade.key, message)
        .related(related, "In the base card")
        .fix(|| raise_numbers(text, card, factor));
}

/// Gives the upgrade the numbers of its text if those are better, or else those that the scaffold would.
pub(super) fn raise_numbers(text: &str, card: &Card, factor: f64) -> Option<Fix> {
    let (upgrade, old, pairs) = (card.upgrade()?, Numbers::of(&card.base)?, card.effect_pairs()?);
    let described = as_described(upgrade.description.get()?, &old);
    let is_better = described != old
        && old.fields().all(|field| !described.is_worse_than(&old, field))
        && described.effects.iter().all(|stats| stats.kind.duration.allows(stats.duration));
    let new = if is_better { described } else { old.scaffolded(factor) };
    if new == old {
        return None;
    }
    let description = Rewrite::new(upgrade.description.get()?, card.target_name(), &Numbers::of(upgrade)?, &new).run();
    let mut edits = vec![Edit::replace(upgrade.description.span()?, quote(&description.text.text))];
    edits.extend((new.cost != old.cost).then_some(Edit::replace(upgrade.cost.span()?, new.cost.to_string())));
    edits
        .extend(pairs.iter().zip(&new.effects).flat_map(|(&(_, upgraded), &stats)| set_numbers(text, upgraded, stats)));
    let title = description.title(&format!("Improve the upgrade ({})", new.changes_from(&old)));
    Some(Fix::new("improve-upgrade", title, edits))
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_file, check_fix, sample_with};

    const DAMAGE: &str = r#"{ "type": "DAMAGE", "value": 6, "duration": 0 }"#;
    const VULNERABLE: &str = r#"{ "type": "VULNERABLE", "value": 1, "duration": 2 }"#;

    #[test]
    fn points_at_the_first_difference() {
        let message = "upgrade-changes-effects: Upgrade has the effects SUNDER, DAMAGE, VULNERABLE, but must have the base card's, in order: DAMAGE, VULNERABLE";
        check(DAMAGE, &format!(r#"{{ "type": «"SUNDER"», "value": 1 }}, {DAMAGE}"#), message);
    }

    #[test]
    fn restoring_keeps_the_upgraded_numbers() {
        let both = format!("{DAMAGE},\n          {VULNERABLE}");
        check_fix(&both, &format!("{VULNERABLE},\n          {DAMAGE}"), &both);
        check_fix(&both, DAMAGE, &both);
        check_fix(&both, &format!("{both}, {DAMAGE}, {DAMAGE}"), &both);
    }

    #[test]
    fn restoring_keeps_each_comment_once_and_after_a_trailing_comma() {
        let both = format!("{DAMAGE},\n          {VULNERABLE}");
        let noted = VULNERABLE.replace("1,", "1, /* mine */");
        check_fix(&both, &format!("{DAMAGE}, {DAMAGE}, {noted},"), &format!("{DAMAGE}, {noted},"));
        let surplus = DAMAGE.replace("6,", "6, // old\n");
        check_fix(&both, &format!("{both}, {surplus},"), &format!("{both}, // old\n          "));
    }

    #[test]
    fn a_weaker_upgrade_is_not_also_without_gain() {
        let text = sample_with("\"value\": 6", "\"value\": «3»").replace("Deal 6", "Deal 3");
        check_file(&text, &["upgrade-weakens: Upgrade's DAMAGE has value 3, less than the base card's 4"]);
    }

    #[test]
    fn an_ignored_value_is_no_real_gain() {
        let text = sample_with(
            &format!("{DAMAGE},\n          {VULNERABLE}"),
            &format!("{}, {}", DAMAGE.replace('6', "4"), VULNERABLE.replace('1', "«2»")),
        );
        let text = text.replace("Deal 6", "Now deal 4").replace("\"upgrade\"", "«\"upgrade\"»");
        check_file(&text, &["upgrade-no-real-gain", "unused-value"]);
    }

    #[test]
    fn a_lower_cost_is_a_gain() {
        let text = sample_with("\"value\": 6", "\"value\": 4").replace("Deal 6", "Now deal 4");
        check_file(&text.replace("\"upgrade\"", "«\"upgrade\"»"), &["upgrade-no-gain"]);
        check_file(&text.replacen("\"cost\": 1", "\"cost\": 2", 1), &[]);
    }
}
