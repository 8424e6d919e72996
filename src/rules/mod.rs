//! A card and the facts around it, to findings with fixes. One file holds a rule or a close
//! family: its name, reason, example, check, fix and tests.

mod checker;
#[cfg(test)]
mod examples;
mod finding;
mod policy;
mod project_checker;
mod reference;
mod rule;

/// The text, and its keys and types.
mod json {
    pub mod coercion;
    pub mod encoding;
    pub mod keys;
    pub mod loose_json;
    pub mod no_cards;
    pub mod syntax;
    pub mod values;
}

/// What the loader and combat demand of a card.
mod card {
    pub mod copies;
    pub mod effect_order;
    pub mod effects;
    pub mod fields;
    pub mod ids;
    pub mod run_together;
}

/// The team's standard for upgrades.
mod upgrade {
    pub mod cooldown;
    pub mod effects;
    pub mod fields;
    pub mod missing;
}

/// Card text against the effects.
mod description {
    pub mod effects;
    pub mod numbers;
}

/// The cards against the files around them.
mod checkout {
    pub mod artwork;
    pub mod config;
    pub mod energy;
    pub mod glyphs;
    pub mod id_lists;
    pub mod list_files;
    pub mod test_cases;
    pub mod test_ids;
    pub mod test_run;
    pub mod test_values;
}

pub use card::copies::{DUPLICATE_NAME, SHARED_ARTWORK};
pub use card::ids::DUPLICATE_ID;
pub use card::run_together::RUN_TOGETHER;
use checker::Checker;
pub use checker::{CardContext, Fixes};
pub use checkout::artwork::ARTWORK_MISSING;
pub use checkout::config::UNUSED_WAIVER;
pub use checkout::id_lists::{NOT_IN_POOL, PENDING_UPGRADES, UNKNOWN_CARD};
pub use checkout::test_cases::MISSING_CASE;
pub use checkout::test_run::{TEST_FAILS, test_failure};
pub use checkout::test_values::{TEST_EXPECTS, TestUpdates, describe_assertion, flag_if_breaks_test, test_updates};
pub use description::effects::rewrite_description;
pub use finding::{Finding, Fix, MAX_FINDINGS, OVERFLOW_CODE, Priority, Related};
pub use json::encoding::ENCODING;
pub use json::syntax::{MERGE_CONFLICT, SYNTAX};
use project_checker::ProjectRule;
pub use project_checker::{Cards, Distinct, Holder, ProjectChecker};
pub use reference::reference;
pub use rule::{EnforcedBy, Example, Rule, SAMPLE, Severity};
pub use upgrade::effects::UPGRADE_CHANGES_EFFECTS;
pub use upgrade::missing::MISSING_UPGRADE;

use crate::edit::Change;
use crate::project::Facts;
use crate::syntax::apply_edits;

/// Every rule, in the order of the reference.
pub static RULES: &[&Rule] = &[
    &json::syntax::SYNTAX,
    &json::syntax::MERGE_CONFLICT,
    &json::encoding::ENCODING,
    &json::no_cards::NO_CARDS,
    &json::keys::MISSING_FIELD,
    &json::keys::UNKNOWN_FIELD,
    &json::values::WRONG_TYPE,
    &json::values::UNKNOWN_VALUE,
    &card::fields::BLANK_TEXT,
    &card::ids::PADDED_ID,
    &card::ids::DUPLICATE_ID,
    &card::fields::NEGATIVE_COST,
    &card::fields::NO_EFFECTS,
    &card::effects::EFFECT_VALUE,
    &card::effects::EFFECT_DURATION,
    &card::effects::EFFECT_TARGET,
    &upgrade::fields::UPGRADE_NAME,
    &upgrade::fields::UPGRADE_RARITY,
    &upgrade::fields::UPGRADE_COSTS_MORE,
    &upgrade::effects::UPGRADE_CHANGES_EFFECTS,
    &upgrade::effects::UPGRADE_WEAKENS,
    &upgrade::effects::UPGRADE_NO_GAIN,
    &upgrade::fields::UPGRADE_SAME_DESCRIPTION,
    &json::keys::UPGRADE_LORE,
    &json::loose_json::LOOSE_JSON,
    &json::coercion::COERCED_VALUE,
    &json::keys::DUPLICATE_KEY,
    &card::run_together::RUN_TOGETHER,
    &json::coercion::IMPLICIT_EFFECT_TYPE,
    &upgrade::missing::MISSING_UPGRADE,
    &description::numbers::DESCRIPTION_MISMATCH,
    &description::effects::DESCRIPTION_OMITS,
    &description::effects::DESCRIPTION_INVENTS,
    &description::effects::DESCRIPTION_TARGET,
    &description::numbers::UNUSED_VALUE,
    &description::numbers::VULNERABLE_WORDING,
    &upgrade::effects::UPGRADE_NO_REAL_GAIN,
    &card::ids::SEPARATE_UPGRADE_CARD,
    &card::ids::ID_STYLE,
    &card::copies::DUPLICATE_NAME,
    &card::copies::SHARED_ARTWORK,
    &card::effect_order::EFFECT_ORDER,
    &checkout::energy::COST_ABOVE_ENERGY,
    &upgrade::cooldown::UPGRADE_SLOWER,
    &checkout::id_lists::PENDING_UPGRADES,
    &checkout::test_values::TEST_EXPECTS,
    &checkout::test_cases::MISSING_CASE,
    &checkout::test_run::TEST_FAILS,
    &checkout::artwork::ARTWORK_MISSING,
    &checkout::id_lists::UNKNOWN_CARD,
    &checkout::list_files::BROKEN_LIST,
    &checkout::artwork::ARTWORK_SIZE,
    &checkout::artwork::PLACEHOLDER_ARTWORK,
    &checkout::artwork::UNPORTABLE_PATH,
    &checkout::id_lists::NOT_IN_POOL,
    &checkout::glyphs::MISSING_GLYPH,
    &checkout::config::UNUSED_WAIVER,
    &checkout::config::MISSING_PATH,
];

/// The rules over all the cards and the checkout. The config's comes last, since it looks at the others' findings.
static PROJECT_RULES: &[ProjectRule] = &[
    ProjectRule::new(json::encoding::check_project),
    ProjectRule::new(json::syntax::check_project),
    ProjectRule { check: card::ids::check_project, watches: card::ids::is_entangled },
    ProjectRule::new(card::copies::check_project),
    ProjectRule::new(checkout::id_lists::check_project),
    ProjectRule::new(checkout::list_files::check_project),
    ProjectRule::new(checkout::test_ids::check_project),
    ProjectRule::new(checkout::config::check_project),
];

pub fn rule_codes() -> Vec<&'static str> {
    RULES.iter().map(|rule| rule.code).collect()
}

/// Everything that can be said about one piece of a file without looking at the others.
pub fn check(context: &CardContext<'_>, fixes: Fixes) -> Vec<Finding> {
    let checker = &mut Checker::new(context.piece.text, context.facts, fixes);
    json::syntax::check(context.piece, checker);
    json::loose_json::check(context.piece, checker);
    json::no_cards::check(context.piece, checker);
    for issue in &context.issues {
        json::keys::check(issue, context.card.as_ref(), checker);
        json::values::check(issue, checker);
        json::coercion::check_value(issue, checker);
    }
    let is_two_cards = context.card.as_ref().is_some_and(|card| card::run_together::check(card, checker));
    if let Some(card) = &context.card {
        card::ids::check(card, checker);
        card::fields::check(card, checker);
        card::effects::check(card, checker);
        card::effect_order::check(context, card, checker);
        json::coercion::check_effects(card, checker);
        upgrade::fields::check(card, checker);
        upgrade::effects::check(card, checker);
        upgrade::missing::check(card, checker);
        upgrade::cooldown::check(card, checker);
        description::numbers::check(card, checker);
        checkout::id_lists::check(card, checker);
        checkout::artwork::check(card, checker);
        checkout::energy::check(card, checker);
        checkout::glyphs::check(card, checker);
        checkout::test_ids::check(card, checker);
        checkout::test_cases::check(card, checker);
        checkout::test_values::check(context, checker);
    }

    let mut findings = checker.finish(context.id());
    drop_spelling_notes_on_errors(&mut findings);
    if is_two_cards {
        // The other warnings only follow from that, and a fix would take away part of a card.
        findings.retain(|finding| finding.severity == Severity::Error || finding.rule == &RUN_TOGETHER);
        findings.iter_mut().for_each(|finding| finding.fixes.clear());
    } else if context.piece.damage.is_some() {
        findings.iter_mut().flat_map(|finding| &mut finding.fixes).for_each(|fix| fix.safe = false);
    }
    findings.iter_mut().flat_map(|finding| &mut finding.fixes).for_each(|fix| flag_if_breaks_test(context, fix));
    findings
}

/// Whether a card's own finding is gone after a change. The spans of both count from the start of the card.
pub fn is_mended_by(context: &CardContext<'_>, finding: &Finding, change: &Change) -> bool {
    if finding.rule == &TEST_EXPECTS && checkout::test_values::updates_test_of(context, finding.span, &change.intents) {
        return true;
    }
    let count = |card: &CardContext<'_>| {
        let is_it = |other: &&Finding| other.rule == finding.rule && other.message == finding.message;
        Some(check(card, Fixes::Skip).iter().filter(is_it).count())
    };
    let changed = apply_edits(context.piece.text, &change.edits).text;
    CardContext::with_text(&changed, context.facts, count).is_some_and(|after| Some(after) < count(context))
}

/// Everything that can be said only with a look at all the cards.
pub fn check_project<'a>(facts: &'a Facts, cards: &'a dyn Cards, fixes: Fixes) -> ProjectChecker<'a> {
    let mut project =
        ProjectChecker { rules: RULES, facts, cards, fixes, findings: Vec::new(), in_other_files: Vec::new() };
    PROJECT_RULES.iter().for_each(|rule| (rule.check)(&mut project));
    project
}

/// Whether some project rule must look at an id, given how many cards have it.
pub fn is_watched(id: &str, cards: usize) -> bool {
    PROJECT_RULES.iter().any(|rule| (rule.watches)(id, cards))
}

/// A value that is wrong needs no second finding on how it is spelled.
fn drop_spelling_notes_on_errors(findings: &mut Vec<Finding>) {
    let is_refusal = |finding: &&Finding| finding.rule.enforced_by == EnforcedBy::Loader;
    let refused: Vec<_> = findings.iter().filter(is_refusal).map(|finding| finding.span).collect();
    findings.retain(|finding| {
        let is_note = [&json::loose_json::LOOSE_JSON, &json::coercion::COERCED_VALUE].contains(&finding.rule);
        !is_note || refused.binary_search(&finding.span).is_err()
    });
}
