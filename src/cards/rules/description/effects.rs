//! Card text that gives other effects, or other enemies, than the card has.

use crate::cards::description::{EffectCoverage, RewriteScope, RewrittenText, SentenceSync};
use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, Rule, Severity};
use crate::cards::model::{Card, Located, NumberField, Numbers, Version, Vocabulary, list};
use crate::cards::syntax::{Edit, escape, excerpt, quote, source_span};

pub static DESCRIPTION_OMITS: Rule = Rule {
    code: "description-omits",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "A description states the card's other effects, and never mentions this one.",
    reason: "Players cannot plan with an effect that they are not told of. The rule is silent where any other words \
        might give the effect.",
    example: Example::Card {
        bad: r#""description": "Deal 4 damage.","#,
        good: r#""description": "Deal 4 damage. Apply Vulnerable for 2 turns.","#,
    },
};

pub static DESCRIPTION_INVENTS: Rule = Rule {
    code: "description-invents",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "A description states an effect that the card does not have.",
    reason: "This is what removing an effect, or changing its type, leaves behind. Only a plain order such as \
        \"Gain 12 Block\" counts; flavour and conditions do not.",
    example: Example::Card {
        bad: r#""description": "Deal 4 damage. Gain 12 Block. Apply Vulnerable for 2 turns.","#,
        good: r#""description": "Deal 4 damage. Apply Vulnerable for 2 turns.","#,
    },
};

pub static DESCRIPTION_TARGET: Rule = Rule {
    code: "description-target",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "A description names all enemies on a card that hits one, or one on a card that hits all.",
    reason: "All of a card's effects have its one target, and so do its upgrade's.",
    example: Example::Card {
        bad: r#""description": "Deal 4 damage to all enemies. Apply Vulnerable for 2 turns.","#,
        good: r#""description": "Deal 4 damage. Apply Vulnerable for 2 turns.","#,
    },
};

pub(super) fn check(card: &Card, version: &Version, coverage: &EffectCoverage, checker: &mut Checker) {
    let Some(text) = version.description.read() else { return };
    let (source, vocabulary) = (checker.text, checker.vocabulary());
    let correct = || {
        let new = synced(card, version, vocabulary, RewriteScope::WhatIsFalse)?;
        Some(replacement("retell-text", &title_of(text.value, &new.text.text), text, &new))
    };
    let rewrite = || rewrite_description(card, version, vocabulary);

    for statement in coverage.inventions() {
        let said = excerpt(&text.value[statement.span.range()]);
        let message = format!("The description says {said}, but there is no {} effect", statement.kind.name);
        let (span, effects) = (source_span(source, text.span(), statement.span), version.effects.read());
        let report = checker.report(&DESCRIPTION_INVENTS, span, message);
        report.related(effects.map_or(text.key, |effects| effects.key), "The effects").fix(correct).fix(rewrite);
    }
    let understated = coverage.statements.iter().filter_map(|statement| coverage.understated(statement));
    for effect in understated.chain(coverage.omissions()) {
        let message = format!("The description does not mention this card's {}", coverage.effects[effect].kind.name);
        let report = checker.report(&DESCRIPTION_OMITS, text.span(), message);
        report.related(version.effects()[effect].type_span(), "The effect").fix(correct).fix(rewrite);
    }
    for Edit { span, new } in coverage.wrong_targets() {
        let Some(target) = card.target.read() else { continue };
        let (said, span) = (excerpt(&text.value[span.range()]), source_span(source, text.span(), span));
        let message = format!("The description says {said}, but the target is {}", target.value.name);
        let title = format!("Change {said} to {}", excerpt(&new.text));
        let report = checker.report(&DESCRIPTION_TARGET, span, message).related(target.span(), "The card's target");
        report.fix(|| Fix::replace("update-text", title, span, escape(&new.text))).fix(rewrite);
    }
}

pub fn rewrite_description(card: &Card, version: &Version, vocabulary: &Vocabulary) -> Option<Fix> {
    let new = synced(card, version, vocabulary, RewriteScope::Everything)?;
    let title = if std::ptr::eq(version, &card.base) {
        "Rewrite the description from the effects"
    } else {
        "Rewrite the description from the effects of the upgrade"
    };
    Some(replacement("rewrite-text", title, version.description.read()?, &new))
}

/// A title that names the sentences that are removed and added.
fn title_of(old: &str, new: &str) -> String {
    let sentences = |text| str::split_inclusive(text, ['.', '!']).map(|it| it.trim_matches([' ', '.', '!']));
    let only_in = |one, other| {
        let mut own: Vec<&str> = sentences(one).collect();
        sentences(other).for_each(|same| _ = own.iter().position(|it| *it == same).map(|index| own.remove(index)));
        list(own.into_iter().map(excerpt), "and")
    };
    match (only_in(old, new), only_in(new, old)) {
        (gone, added) if added.is_empty() => format!("Remove {gone} from the text"),
        (gone, added) if gone.is_empty() => format!("Add {added} to the text"),
        (gone, added) => format!("Replace {gone} with {added}"),
    }
}

/// `None` if the text would stay as it is.
fn synced(card: &Card, version: &Version, vocabulary: &Vocabulary, extent: RewriteScope) -> Option<RewrittenText> {
    let (text, numbers) = (version.description.get()?, Numbers::of(version)?);
    // A wrong number has a finding of its own, and may be what the author has just typed.
    let every_number: Vec<NumberField> = numbers.fields().collect();
    let left_alone = if extent == RewriteScope::Everything { &[] } else { &every_number[..] };
    let new =
        SentenceSync { left_alone, ..SentenceSync::of(text, card.target_name(), vocabulary, &numbers) }.run(extent);
    (new.text.text != text).then_some(new)
}

fn replacement(id: &'static str, title: &str, old: &Located<&str>, new: &RewrittenText) -> Fix {
    Fix::replace(id, new.title(title), old.span(), quote(&new.text.text))
}

#[cfg(test)]
mod tests {
    use crate::testing::{apply_fix, check_file, document, flagged, plain_card};

    /// Effects are written like `POISON 2 3`.
    fn card(target: &str, text: &str, effects: &str) -> String {
        let effect = |effect: &str| {
            let parts: Vec<&str> = effect.split(' ').chain(["0"]).collect();
            format!(r#"{{ "type": "{}", "value": {}, "duration": {} }}"#, parts[0], parts[1], parts[2])
        };
        plain_card(target, text, &effects.split(", ").map(effect).collect::<Vec<_>>().join(", "))
    }

    #[track_caller]
    fn fixes(target: &str, marked: &str, effects: &str, code: &str, fixed: &str) {
        let marked = card(target, marked, effects).replace("\"«[", "«\"").replace("]»\"", "\"»");
        check_file(&marked, &[code]);
        let text = marked.replace(['«', '»'], "");
        assert_eq!(apply_fix(&text, &flagged(&document(&text))[0], 0), card(target, fixed, effects));
    }

    #[test]
    fn an_invented_effect_goes_or_gives_way_to_the_real_one() {
        let invents = |target, marked, effects, fixed| fixes(target, marked, effects, "description-invents", fixed);
        invents(
            "SINGLE_ENEMY",
            "Dusk. «Deal 9 damage». Dawn.",
            "POISON 2 3",
            "Dusk. Apply 2 Poison for 3 turns. Dawn.",
        );
        invents("SELF", "«Gain 3 Strength» and 6 Block, then rest.", "BLOCK 6", "Gain 6 Block. Rest.");
        invents("SELF", "«Heal 6 HP for the next 3 turns».", "BLOCK 6", "Gain 6 Block.");
        invents("SELF", "Gain 2 Block. «Heal 4».", "BLOCK 2", "Gain 2 Block.");
        invents("SELF", "«Remove all negative effects».", "HEAL 2", "Heal 2 health.");
        invents("ALL_ENEMIES", "«Reduce armour by 3», then deal 2 damage.", "DAMAGE 2", "Deal 2 damage.");
        let shared = "Apply Feeble and «2 Poison for 2 turns».";
        invents("SINGLE_ENEMY", shared, "FEEBLE 1 2", "Apply Feeble for 2 turns.");
    }

    #[test]
    fn a_cost_an_aside_or_an_explanation_invents_nothing() {
        for (target, text, effects) in [
            ("SINGLE_ENEMY", "1 Energy: deal 6 damage.", "DAMAGE 6"),
            ("SINGLE_ENEMY", "Deal 6 damage. Strength adds 1 damage.", "DAMAGE 6"),
            ("SINGLE_ENEMY", "Apply 2 Poison for 3 turns. That is 6 damage.", "POISON 2 3"),
            ("SELF", "Gain 2 Strength (+2 damage).", "STRENGTH 2"),
            ("SELF", "Gain 3 Armour. It blocks 3 damage.", "FORTIFY 3"),
        ] {
            let findings = flagged(&document(&card(target, text, effects)));
            assert!(findings.iter().all(|located| !located.finding.rule.code.starts_with("description")), "{text}");
        }
    }

    #[test]
    fn too_few_hits_are_reported_unless_other_words_may_give_the_rest() {
        let findings = |text| flagged(&document(&card("SINGLE_ENEMY", text, "DAMAGE 6, DAMAGE 6, DAMAGE 6")));
        assert_eq!(findings("Deal 6 damage twice.")[0].finding.fixes[0].title, "Change `twice` to `3 times`");
        assert_eq!(findings("Deal 6 damage twice, and once again."), []);
    }

    #[test]
    fn a_title_says_what_its_edit_does() {
        let titles =
            |text, effects| [flagged(&document(&card("SELF", text, effects)))[0].finding.fixes[0].title.clone()];
        assert_eq!(titles("Heal 2 health. You gain 3 Block.", "HEAL 2"), ["Remove `You gain 3 Block` from the text"]);
        assert_eq!(titles("Gain 3 Block.", "HEAL 2"), ["Replace `Gain 3 Block` with `Heal 2 health`"]);
        assert_eq!(titles("Gain 3 Block.", "BLOCK 3, HEAL 2"), ["Add `Heal 2 health` to the text"]);
    }

    #[test]
    fn words_before_a_statement_stay_in_front() {
        let invents = |marked, effects, fixed| fixes("SINGLE_ENEMY", marked, effects, "description-invents", fixed);
        invents("Rule No. 3: «deal 9 damage».", "POISON 2 3", "Rule No. 3: apply 2 Poison for 3 turns.");
        invents("Deal 2 damage. Dr. Fen's rule: «Apply Feeble».", "DAMAGE 2", "Deal 2 damage. Dr. Fen's rule.");
        invents("Strike low, then «gain 2 Block» and deal 2 damage.", "DAMAGE 2", "Strike low, then deal 2 damage.");
        let text = card("SINGLE_ENEMY", "Rule No. 3: inflict 3 dmg. Gain 2 Block.", "DAMAGE 3");
        let rewritten = apply_fix(&text, &flagged(&document(&text))[0], 1);
        assert_eq!(rewritten, card("SINGLE_ENEMY", "Rule No. 3: deal 3 damage.", "DAMAGE 3"));
    }

    #[test]
    fn an_omitted_effect_gets_a_sentence_in_its_place() {
        let omits = |marked, effects, fixed| fixes("SINGLE_ENEMY", marked, effects, "description-omits", fixed);
        omits("«[Dusk. Deal 4 damage. Dawn.]»", "SUNDER 2, DAMAGE 4", "Dusk. Sunder 2 Armour. Deal 4 damage. Dawn.");
        omits("«[Deal 4 damage]»", "DAMAGE 4, POISON 1 2", "Deal 4 damage. Apply 1 Poison for 2 turns.");
        omits("«[Deal 4 damage.]»", "PIERCE 4", "Deal 4 piercing damage.");
        omits("«[Deal 4 damage.]»", "DAMAGE 4, DAMAGE 2", "Deal 4 damage. Deal 2 damage.");
    }

    #[test]
    fn the_enemies_follow_the_target() {
        let aims = |target, marked, fixed| fixes(target, marked, "DAMAGE 4", "description-target", fixed);
        aims("SINGLE_ENEMY", "Deal 4 damage to «all enemies».", "Deal 4 damage to an enemy.");
        aims("ALL_ENEMIES", "Hit «an enemy» for 4 damage.", "Hit all enemies for 4 damage.");
    }

    #[test]
    fn flavour_conditions_and_other_words_raise_nothing() {
        for (target, text, effects) in [
            ("SINGLE_ENEMY", "All enemies fear it. Deal 4 damage.", "DAMAGE 4"),
            ("ALL_ENEMIES", "An enemy is a friend not yet met. Deal 4 damage.", "DAMAGE 4"),
            ("SINGLE_ENEMY", "Gain strength from the fallen. Deal 4 damage.", "DAMAGE 4"),
            ("SINGLE_ENEMY", "Deal 4 damage. If it dies, gain 2 Strength.", "DAMAGE 4"),
            ("SINGLE_ENEMY", "Deal 4 damage and sap its will.", "DAMAGE 4, FEEBLE 1 2"),
            ("SINGLE_ENEMY", "Deal 4 damage. The enemy is weakened.", "DAMAGE 4, FEEBLE 1 2"),
            ("SINGLE_ENEMY", "Deal 4 damage. Gain 2 Strength against the undead.", "DAMAGE 4"),
            ("SINGLE_ENEMY", "Deal 4 damage twice.", "DAMAGE 4, DAMAGE 4"),
            ("SINGLE_ENEMY", "Deal 4 damage, ignoring Block.", "PIERCE 4"),
            ("SINGLE_ENEMY", "Deal 2 damage each turn for 3 turns.", "POISON 2 3"),
            ("SINGLE_ENEMY", "Deal 4 poison damage.", "DAMAGE 4"),
            ("SELF", "Remove Poison, Vulnerable and Feeble.", "CLEANSE 1"),
            ("SELF", "A quiet moment.", "HEAL 2, BLOCK 3"),
        ] {
            check_file(&card(target, text, effects), &[]);
        }
    }

    #[test]
    fn a_rewrite_keeps_the_flavour() {
        let text = card("SELF", "Été! Recover 2 HP and gain 9 Armour. So it goes.", "HEAL 2, BLOCK 3");
        let rewritten = apply_fix(&text, flagged(&document(&text)).last().unwrap(), 1);
        assert_eq!(rewritten, card("SELF", "Été! Heal 2 health. Gain 3 Block. So it goes.", "HEAL 2, BLOCK 3"));
    }
}
