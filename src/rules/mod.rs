//! A card and the facts around it, to findings with fixes. One file holds a rule or a close
//! family: its name, reason, example, check, fix and tests.

mod artwork;
mod card_values;
mod checker;
mod coercion;
mod config;
mod description;
mod description_effects;
mod effects;
mod encoding;
#[cfg(test)]
mod examples;
mod finding;
mod glyphs;
mod id_lists;
mod ids;
mod keys;
mod list_files;
mod loose_json;
mod missing_upgrade;
mod no_cards;
mod pins;
mod policy;
mod reference;
mod rule;
mod survey;
mod syntax;
mod test_ids;
mod upgrade_effects;
mod upgrade_fields;
mod values;

use checker::Checker;
pub use checker::{Fixes, Subject};
pub use config::UNUSED_WAIVER;
pub use description_effects::rewrite_description;
pub use encoding::ENCODING;
pub use finding::{Finding, Fix, MAX_FINDINGS, OVERFLOW_CODE, Related};
pub use missing_upgrade::MISSING_UPGRADE;
pub use pins::{describe_pin, mind_pins, test_updates};
pub use reference::reference;
pub use rule::{Enforcer, Example, Rule, SAMPLE, Severity};
use survey::SurveyRule;
pub use survey::{Cards, Survey};
pub use syntax::{MERGE_CONFLICT, SYNTAX};

use crate::project::Facts;

/// Every rule, in the order of the reference.
pub static RULES: &[&Rule] = &[
    &syntax::SYNTAX,
    &syntax::MERGE_CONFLICT,
    &encoding::ENCODING,
    &no_cards::NO_CARDS,
    &keys::MISSING_FIELD,
    &keys::UNKNOWN_FIELD,
    &values::WRONG_TYPE,
    &values::UNKNOWN_VALUE,
    &card_values::BLANK_TEXT,
    &ids::PADDED_ID,
    &ids::DUPLICATE_ID,
    &card_values::NEGATIVE_COST,
    &card_values::NO_EFFECTS,
    &effects::EFFECT_VALUE,
    &effects::EFFECT_DURATION,
    &effects::EFFECT_TARGET,
    &upgrade_fields::UPGRADE_NAME,
    &upgrade_fields::UPGRADE_RARITY,
    &upgrade_fields::UPGRADE_COSTS_MORE,
    &upgrade_effects::UPGRADE_CHANGES_EFFECTS,
    &upgrade_effects::UPGRADE_WEAKENS,
    &upgrade_effects::UPGRADE_NO_GAIN,
    &upgrade_fields::UPGRADE_SAME_DESCRIPTION,
    &keys::UPGRADE_LORE,
    &loose_json::LOOSE_JSON,
    &coercion::COERCED_VALUE,
    &keys::DUPLICATE_KEY,
    &coercion::IMPLICIT_EFFECT_TYPE,
    &missing_upgrade::MISSING_UPGRADE,
    &description::DESCRIPTION_MISMATCH,
    &description_effects::DESCRIPTION_OMITS,
    &description_effects::DESCRIPTION_INVENTS,
    &description_effects::DESCRIPTION_TARGET,
    &description::UNUSED_VALUE,
    &description::VULNERABLE_WORDING,
    &upgrade_effects::UPGRADE_NO_REAL_GAIN,
    &ids::SEPARATE_UPGRADE_CARD,
    &ids::ID_STYLE,
    &id_lists::PENDING_UPGRADES,
    &pins::TEST_EXPECTS,
    &artwork::ARTWORK_MISSING,
    &id_lists::UNKNOWN_CARD,
    &list_files::BROKEN_LIST,
    &artwork::ARTWORK_SIZE,
    &id_lists::NOT_IN_POOL,
    &glyphs::MISSING_GLYPH,
    &config::UNUSED_WAIVER,
    &config::MISSING_PATH,
];

/// The rules over all the cards and the checkout. The config's comes last, since it looks at the others' findings.
static SURVEY_RULES: &[SurveyRule] = &[
    SurveyRule::new(encoding::survey),
    SurveyRule::new(syntax::survey),
    SurveyRule { check: ids::survey, watches: ids::is_entangled },
    SurveyRule::new(id_lists::survey),
    SurveyRule::new(list_files::survey),
    SurveyRule::new(test_ids::survey),
    SurveyRule::new(config::survey),
];

pub fn rule_codes() -> Vec<&'static str> {
    RULES.iter().map(|rule| rule.code).collect()
}

/// Everything that can be said about one piece of a file without looking at the others.
pub fn check(subject: &Subject<'_>, fixes: Fixes) -> Vec<Finding> {
    let checker = &mut Checker::new(subject.piece.text, subject.facts, fixes);
    syntax::check(subject.piece, checker);
    loose_json::check(subject.piece, checker);
    no_cards::check(subject.piece, checker);
    for issue in &subject.issues {
        keys::check(issue, subject.card.as_ref(), checker);
        values::check(issue, checker);
        coercion::check_value(issue, checker);
    }
    if let Some(card) = &subject.card {
        ids::check(card, checker);
        card_values::check(card, checker);
        effects::check(card, checker);
        coercion::check_effects(card, checker);
        upgrade_fields::check(card, checker);
        upgrade_effects::check(card, checker);
        missing_upgrade::check(card, checker);
        description::check(card, checker);
        id_lists::check(card, checker);
        artwork::check(card, checker);
        glyphs::check(card, checker);
        test_ids::check(card, checker);
        pins::check(subject, checker);
    }

    let mut findings = checker.finish(subject.id());
    drop_spelling_notes_on_errors(&mut findings);
    if subject.piece.damage.is_some() {
        findings.iter_mut().flat_map(|finding| &mut finding.fixes).for_each(|fix| fix.safe = false);
    }
    findings.iter_mut().flat_map(|finding| &mut finding.fixes).for_each(|fix| mind_pins(subject, fix));
    findings
}

/// Everything that can be said only with a look at all the cards.
pub fn survey<'a>(facts: &'a Facts, cards: &'a dyn Cards, fixes: Fixes) -> Survey<'a> {
    let mut survey = Survey { rules: RULES, facts, cards, fixes, findings: Vec::new(), elsewhere: Vec::new() };
    SURVEY_RULES.iter().for_each(|rule| (rule.check)(&mut survey));
    survey
}

/// Whether a survey looks at an id that this many cards have.
pub fn is_watched(id: &str, cards: usize) -> bool {
    SURVEY_RULES.iter().any(|rule| (rule.watches)(id, cards))
}

/// A value that is wrong needs no second finding on how it is spelled.
fn drop_spelling_notes_on_errors(findings: &mut Vec<Finding>) {
    let is_refusal = |finding: &&Finding| finding.rule.enforcer == Enforcer::Loader;
    let refused: Vec<_> = findings.iter().filter(is_refusal).map(|finding| finding.span).collect();
    findings.retain(|finding| {
        let is_note = [&loose_json::LOOSE_JSON, &coercion::COERCED_VALUE].contains(&finding.rule);
        !is_note || refused.binary_search(&finding.span).is_err()
    });
}
