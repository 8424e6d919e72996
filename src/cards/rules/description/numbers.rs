//! Card text that disagrees with the card's effects.

use super::effects;
use crate::cards::description::{
    EffectCoverage, NumberMatch, Rewrite, duration_removal, hidden_value_edit, number_edit, with_gap,
};
use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, Priority, Rule, Severity};
use crate::cards::drafts::set_number;
use crate::cards::model::{
    Card, Effect, EffectStats, Located, NumberField, Numbers, Quantity, ValueRole, Version, counted,
};
use crate::cards::syntax::{Edit, Span, escape, excerpt, quote, source_span};

pub static DESCRIPTION_MISMATCH: Rule = Rule {
    code: "description-mismatch",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "A number in the description contradicts the effect or cost that it describes.",
    reason: "Players read the text, combat reads the effects, and nothing in the game compares them. A \
        number is tied to an effect by the English words around it. A sentence like \"Costs 2 energy.\" is \
        held against the cost, and \"twice\" or \"3 times\" against the number of hits. Flavour, percentages and multipliers are left alone, and so is any number whose meaning is in doubt.",
    example: Example::Upgrade {
        bad: r#""description": "Deal 5 damage. Apply Vulnerable for 2 turns.","#,
        good: r#""description": "Deal 6 damage. Apply Vulnerable for 2 turns.","#,
    },
};

pub static VULNERABLE_WORDING: Rule = Rule {
    code: "vulnerable-wording",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "A description gives an amount of Vulnerable.",
    reason: "Vulnerable does not stack, so a number there promises something that does not happen.",
    example: Example::Card {
        bad: r#""description": "Deal 4 damage. Apply 1 Vulnerable for 2 turns.","#,
        good: r#""description": "Deal 4 damage. Apply Vulnerable for 2 turns.","#,
    },
};

pub static UNUSED_VALUE: Rule = Rule {
    code: "unused-value",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "A value that combat ignores is not 1.",
    reason: "VULNERABLE and FEEBLE have a fixed strength, and CLEANSE has none. A higher value looks \
        stronger and changes nothing.",
    example: Example::Upgrade {
        bad: r#""type": "VULNERABLE", "value": 2,"#,
        good: r#""type": "VULNERABLE", "value": 1,"#,
    },
};

/// A description with the effects that it is about.
struct CheckedDescription<'c, 'a> {
    source: &'a str,
    text: &'c Located<'a, &'a str>,
    version: &'c Version<'a>,
    effects: &'c [Effect<'a>],
    stats: &'c [EffectStats<'a>],
    coverage: EffectCoverage<'c>,
}

pub fn check<'a>(card: &Card<'a>, checker: &mut Checker<'a>) {
    let stats: Vec<Option<Vec<EffectStats<'a>>>> = card.versions().map(EffectStats::of).collect();
    let versions = card.versions().zip(&stats);
    let described: Vec<Option<CheckedDescription<'_, 'a>>> =
        versions.map(|(version, stats)| CheckedDescription::new(card, version, stats.as_deref()?, checker)).collect();
    // A description that was only copied from the base is `upgrade-same-description`.
    let is_copy = card.upgrade().is_some_and(|upgrade| upgrade.description.get() == card.base.description.get());
    for described in described.iter().take(if is_copy { 1 } else { 2 }).flatten() {
        for matches in described.coverage.reading.matches.chunk_by(|one, other| one.span == other.span) {
            if described.coverage.is_invented(matches[0].span) {
                continue;
            }
            if matches[0].is_hidden(described.stats) {
                report_hidden_value(described, &matches[0], checker);
            } else {
                check_number(card, described, matches, checker);
            }
        }
        check_cost(card, described, checker);
        check_hits(described, checker);
        // An upgrade with other effects than its base, or an invalid effect, has an error whose fix changes the text
        // too.
        let is_settled = std::ptr::eq(described.version, &card.base) || card.effect_pairs().is_some();
        let is_valid = |effect: &Effect| {
            Quantity::BOTH.iter().all(|&quantity| effect.valid_number(quantity).is_some())
                && effect.kind.zip(card.target_name()).is_some_and(|(kind, target)| kind.suits(target))
        };
        if is_settled && described.effects.iter().all(is_valid) {
            effects::check(card, described.version, &described.coverage, checker);
        }
    }
    for (index, version) in card.versions().enumerate() {
        for (position, effect) in version.effects().iter().enumerate() {
            check_unused_value(card, &described, index, position, effect, checker);
        }
    }
}

/// `matches` are the effects that one number speaks for.
fn check_number(card: &Card, described: &CheckedDescription, matches: &[NumberMatch], checker: &mut Checker) {
    // An invalid number has a finding of its own.
    let is_valid = |matched: &&NumberMatch| described.effects[matched.effect].valid_number(matched.quantity).is_some();
    let wrong: Vec<&NumberMatch> =
        matches.iter().filter(is_valid).filter(|matched| matched.contradicts(described.stats)).collect();
    let Some(&matched) = wrong.first() else { return };
    let (stats, key, written) = (described.stats[matched.effect], matched.quantity.key(), matched.written);
    let actual = stats.number(matched.quantity);
    let name = &stats.kind.name;

    let change_text = || {
        let (text, stats) = (described.text.value, described.stats);
        if is_refused_in_upgrade(card, described.version, matched.field()) {
            return None;
        }
        if actual == 0 {
            return Some(described.rewording(&duration_removal(&described.coverage.reading, matched)?));
        }
        if matches.iter().all(|other| stats[other.effect].number(other.quantity) == actual) {
            let edit = number_edit(text, &described.coverage.reading, matched, actual, None);
            return Some(Fix::new("update-text", format!("Change the text to {actual}"), [described.in_source(&edit)]));
        }
        let numbers = Numbers { cost: described.version.cost.get()?, effects: stats.into() };
        let new = Rewrite::new(text, card.target_name(), &numbers, &numbers).run();
        let title = "Give each effect its own number in the text";
        new.is_sure.then(|| Fix::replace("update-text", title, described.text.span(), quote(&new.text.text)))
    };
    let change_effect = || {
        let is_allowed =
            written > 0 && (matched.quantity == Quantity::Duration || stats.kind.value == ValueRole::Amount);
        let set = |it: &&NumberMatch| set_number(described.source, &described.effects[it.effect], it.quantity, written);
        let edits = wrong.iter().map(set);
        is_allowed.then(|| Fix::new("update-effect", format!("Change {name}'s {key} to {written}"), edits))
    };
    let message = format!("The description says {written}, but {name}'s {key} is {actual}");
    let number = described.effects[matched.effect].span_of(matched.quantity);
    let report = checker.report(&DESCRIPTION_MISMATCH, described.span_of(matched.span), message);
    report.related(number, format!("{name}'s {key}")).fix(change_text).fix(change_effect);
}

fn check_hits(described: &CheckedDescription, checker: &mut Checker) {
    let (text, coverage) = (described.text.value, &described.coverage);
    for statement in &coverage.statements {
        let Some((words, count)) = coverage.wrong_hits(statement) else { continue };
        let (said, name) = (excerpt(&text[words.range()]), &described.stats[statement.effects[0]].kind.name);
        let message =
            format!("The description says {said}, but the card has {}", counted(count, &format!("{name} effect")));
        let edit = match count {
            1 => Edit::delete(with_gap(text, words)),
            2 => Edit::replace(words, "twice"),
            _ => Edit::replace(words, format!("{count} times")),
        };
        checker.report(&DESCRIPTION_MISMATCH, described.span_of(words), message).fix(|| described.rewording(&edit));
    }
}

fn check_cost(card: &Card, described: &CheckedDescription, checker: &mut Checker) {
    let Some(cost) = described.version.cost.read().filter(|cost| cost.value >= 0) else { return };
    for (part, written) in described.coverage.reading.costs().filter(|&(_, written)| written != cost.value) {
        let (span, actual) = (described.span_of(part), cost.value);
        let message = format!("The description says {written}, but the cost is {actual}");
        let mut report = checker.report(&DESCRIPTION_MISMATCH, span, message).related(cost.span(), "The cost");
        if !is_refused_in_upgrade(card, described.version, NumberField::Cost) {
            report = report
                .fix(|| Fix::replace("update-text", format!("Change the text to {actual}"), span, actual.to_string()));
        }
        report.fix(|| {
            Fix::replace("set-cost", format!("Change the cost to {written}"), cost.span(), written.to_string())
        });
    }
}

/// Whether this number makes an upgrade no better than its base. No fix may then copy it into the text.
fn is_refused_in_upgrade(card: &Card, version: &Version, field: NumberField) -> bool {
    if std::ptr::eq(version, &card.base) || card.effect_pairs().is_none() {
        return false;
    }
    let (Some(base), Some(own)) = (Numbers::of(&card.base), Numbers::of(version)) else { return false };
    own == base || own.is_worse_than(&base, field)
}

fn report_hidden_value(described: &CheckedDescription, matched: &NumberMatch, checker: &mut Checker) {
    let name = &described.stats[matched.effect].kind.name;
    let message = format!("{name} has no amount; leave out the {} and give only the turns", matched.written);
    checker.report(&VULNERABLE_WORDING, described.span_of(matched.span), message).fix(|| {
        let turns = described.stats[matched.effect].duration;
        let edit = hidden_value_edit(described.text.value, &described.coverage.reading, matched, turns)?;
        Some(described.rewording(&edit))
    });
}

fn check_unused_value(
    card: &Card,
    described: &[Option<CheckedDescription>],
    version: usize,
    position: usize,
    effect: &Effect,
    checker: &mut Checker,
) {
    let (Some(kind), Some(value)) = (effect.kind, effect.value.read()) else { return };
    if kind.value == ValueRole::Amount || value.value <= 1 {
        return;
    }
    let named = card.versions().nth(version).and_then(|version| version.name.get());
    let place = named.map(|name| format!(" in {}", excerpt(name))).unwrap_or_default();
    let message = format!("{} has value {}{place}, but combat ignores it; it should be 1", kind.name, value.value);
    let text = checker.text;
    checker.report(&UNUSED_VALUE, value.span(), message).fix(|| {
        // Lowering the upgrade's value alone would make it weaker than the base's.
        let mut edits = Vec::new();
        for (version, described) in card.versions().zip(described).take(version + 1) {
            let Some(same) = version.effects().get(position) else { continue };
            if same.kind != effect.kind || same.value.get() <= Some(1) {
                continue;
            }
            if let Some(described) = described {
                let matches = described.coverage.reading.matches_of(position, Quantity::Value);
                let shown = matches.filter(|matched| matched.is_certain && !matched.is_hidden(described.stats));
                edits.extend(shown.map(|matched| Edit::replace(described.span_of(matched.span), "1")));
            }
            edits.push(set_number(text, same, Quantity::Value, 1));
        }
        Fix::new("reset-value", "Set the value to 1", edits).with_priority(Priority::High)
    });
}

impl<'c, 'a> CheckedDescription<'c, 'a> {
    fn new(
        card: &Card<'a>,
        version: &'c Version<'a>,
        stats: &'c [EffectStats<'a>],
        checker: &Checker<'a>,
    ) -> Option<Self> {
        let text = version.description.read()?;
        let coverage = EffectCoverage::new(text.value, stats, card.target_name(), checker.vocabulary());
        Some(Self { source: checker.text, text, version, effects: version.effects(), stats, coverage })
    }

    fn span_of(&self, part: Span) -> Span {
        source_span(self.source, self.text.span(), part)
    }

    fn rewording(&self, edit: &Edit) -> Fix {
        let old = excerpt(self.text.value[edit.span.range()].trim_matches([' ', ',']));
        let (id, title) = match edit.new.text.as_str() {
            "" => ("remove-words", format!("Remove {old} from the text")),
            new => ("update-text", format!("Change {old} to {}", excerpt(new))),
        };
        Fix::new(id, title, [self.in_source(edit)])
    }

    fn in_source(&self, edit: &Edit) -> Edit {
        Edit::replace(self.span_of(edit.span), escape(&edit.new.text))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{apply_fix, check, check_file, check_fix, document, flagged, plain_card, sample_with};

    #[test]
    fn the_range_is_the_number_whatever_escapes_precede_it() {
        check(
            "Deal 4",
            r"\u00c9\n\ud83d\ude00 Deal «5»",
            "description-mismatch: The description says 5, but DAMAGE's value is 4",
        );
        check(
            "Deal 6 damage. Apply Vulnerable for 2",
            "Deal 6 damage. Apply Vulnerable for «3»",
            "description-mismatch",
        );
    }

    #[test]
    fn either_side_can_be_fixed() {
        let text = sample_with("for 2 turns", "for 1 turn");
        let finding = &flagged(&document(&text))[0];
        assert_eq!(apply_fix(&text, finding, 0), text.replace("for 1 turn", "for 2 turns"));
        assert_eq!(apply_fix(&text, finding, 1), text.replacen("\"duration\": 2", "\"duration\": 1", 1));
    }

    #[test]
    fn a_duration_that_two_effects_share() {
        let effects =
            r#"{ "type": "FEEBLE", "value": 1, "duration": 3 }, { "type": "POISON", "value": 2, "duration": 2 }"#;
        check_file(
            &plain_card("ALL_ENEMIES", "Apply Feeble and 2 Poison for «2» turns.", effects),
            &["description-mismatch"],
        );
        check_file(
            &plain_card("SELF", "Heal 2 for «3» turns.", r#"{ "type": "HEAL", "value": 2 }"#),
            &["description-mismatch"],
        );
    }

    #[test]
    fn a_stated_cost_goes_stale_too() {
        check(
            "for 2 turns.",
            "for 2 turns. Costs «4» energy.",
            "description-mismatch: The description says 4, but the cost is 1",
        );
        for other in ["Costs 1 energy.", "Costs 4 health.", "Costs 2 less at night.", "Your next card costs 0."] {
            check_file(&sample_with("for 2 turns.", &format!("for 2 turns. {other}")), &[]);
        }
    }

    #[test]
    fn a_number_for_vulnerable_is_wording_not_a_mismatch() {
        check("Apply Vulnerable", "Apply «2» stacks of Vulnerable", "vulnerable-wording");
        check_fix("Apply Vulnerable", "Apply 2 stacks of Vulnerable", "Apply Vulnerable");
    }

    #[test]
    fn an_amount_of_vulnerable_without_turns_becomes_the_turns() {
        check_fix("Apply Vulnerable for 2 turns", "Apply 2 Vulnerable", "Apply Vulnerable for 2 turns");
    }

    #[test]
    fn another_number_of_hits_is_a_mismatch() {
        check(
            "Deal 4 damage",
            "Deal 4 damage «twice»",
            "description-mismatch: The description says `twice`, but the card has 1 DAMAGE",
        );
        check_fix("Deal 4 damage", "Deal 4 damage 3 times", "Deal 4 damage");
    }

    #[test]
    fn an_ignored_value_names_its_card() {
        let upgraded = "\"value\": 1, \"duration\": 2 }\n        ]";
        let message = "unused-value: VULNERABLE has value 2 in `Thorn Whip+`, but combat ignores it";
        check(upgraded, &upgraded.replace('1', "«2»"), message);
        let feeble = plain_card(
            "ALL_ENEMIES",
            "Apply 3 Feeble for 2 turns.",
            r#"{ "type": "FEEBLE", "value": 3, "duration": 2 }"#,
        );
        assert_eq!(apply_fix(&feeble, &flagged(&document(&feeble))[0], 0), feeble.replace('3', "1"));
    }
}
