//! The rules: each takes a card and the facts around it, and reports findings with fixes. One file holds one rule or a
//! few related ones, with the code, reason, example, check, fix and tests.

mod reference;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::cards::change::Change;
use crate::cards::diagnostics::{
    CardContext, CardIndex, Checker, EnforcedBy, Finding, FindingsInFile, Fixes, MAX_FINDINGS, ProjectChecker, Rule,
    Severity,
};
use crate::cards::facts::Facts;
use crate::cards::syntax::apply_edits;
pub use card::copies::{DUPLICATE_NAME, SHARED_ARTWORK};
pub use card::ids::{DUPLICATE_ID, needs_project_check};
pub use card::run_together::RUN_TOGETHER;
pub use checkout::artwork::ARTWORK_MISSING;
pub use checkout::config::UNUSED_WAIVER;
pub use checkout::id_lists::{NOT_IN_POOL, PENDING_UPGRADES, UNKNOWN_CARD};
pub use checkout::test_ids::MISSING_CASE;
pub use checkout::test_values::{
    TEST_EXPECTS, TEST_FAILS, TestUpdates, describe_assertion, flag_if_breaks_test, test_updates,
};
pub use description::effects::rewrite_description;
pub use json::encoding::ENCODING;
pub use json::syntax::{MERGE_CONFLICT, SYNTAX};
pub use reference::reference;
pub use upgrade::effects::UPGRADE_CHANGES_EFFECTS;
pub use upgrade::missing::MISSING_UPGRADE;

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
    pub mod test_ids;
    pub mod test_values;
}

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
    &upgrade::fields::UPGRADE_SLOWER,
    &checkout::id_lists::PENDING_UPGRADES,
    &checkout::test_values::TEST_EXPECTS,
    &checkout::test_ids::MISSING_CASE,
    &checkout::test_values::TEST_FAILS,
    &checkout::artwork::ARTWORK_MISSING,
    &checkout::id_lists::UNKNOWN_CARD,
    &checkout::id_lists::BROKEN_LIST,
    &checkout::artwork::ARTWORK_SIZE,
    &checkout::artwork::PLACEHOLDER_ARTWORK,
    &checkout::artwork::UNPORTABLE_PATH,
    &checkout::id_lists::NOT_IN_POOL,
    &checkout::glyphs::MISSING_GLYPH,
    &checkout::config::UNUSED_WAIVER,
    &checkout::config::MISSING_PATH,
];

/// The rules over all the cards and the checkout. The config's comes last, since it looks at the others' findings.
static PROJECT_RULES: &[fn(&mut ProjectChecker)] = &[
    json::encoding::check_project,
    json::syntax::check_project,
    card::ids::check_project,
    card::copies::check_project,
    checkout::id_lists::check_project,
    checkout::id_lists::check_list_files,
    checkout::test_ids::check_project,
    checkout::config::check_project,
];

pub fn rule_codes() -> Vec<&'static str> {
    RULES.iter().map(|rule| rule.code).collect()
}

/// Runs the rules that need only one piece of the file.
pub fn check(context: &CardContext, fixes: Fixes) -> Vec<Finding> {
    let mut checker = Checker::new(context.piece.text, context.facts, fixes.limit(MAX_FINDINGS));
    checker.card = context.id().map(Arc::from);
    let checker = &mut checker;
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
        upgrade::fields::check_cooldown(card, checker);
        description::numbers::check(card, checker);
        checkout::id_lists::check(card, checker);
        checkout::artwork::check(card, checker);
        checkout::energy::check(card, checker);
        checkout::glyphs::check(card, checker);
        checkout::test_ids::check(card, checker);
        checkout::test_ids::check_case(card, checker);
        checkout::test_values::check(context, checker);
    }

    let mut findings = checker.finish();
    drop_spelling_notes_on_errors(&mut findings);
    if is_two_cards {
        // The other warnings are only consequences of that, and a fix would remove part of one of the cards.
        findings.retain(|finding| finding.severity == Severity::Error || finding.rule == &RUN_TOGETHER);
        findings.iter_mut().for_each(|finding| finding.fixes.clear());
    } else if context.piece.broken_from.is_some() {
        findings.iter_mut().flat_map(|finding| &mut finding.fixes).for_each(|fix| fix.safe = false);
    }
    findings.iter_mut().flat_map(|finding| &mut finding.fixes).for_each(|fix| flag_if_breaks_test(context, fix));
    findings
}

/// Whether a card's own finding is gone after a change. The spans of both count from the start of the card.
pub fn is_fixed_by(context: &CardContext, finding: &Finding, change: &Change) -> bool {
    if finding.rule == &TEST_EXPECTS && checkout::test_values::updates_test_of(context, finding.span, &change.intents) {
        return true;
    }
    let count = |card: &CardContext| {
        let is_it = |other: &&Finding| other.rule == finding.rule && other.message == finding.message;
        Some(check(card, Fixes::Skip).iter().filter(is_it).count())
    };
    let changed = apply_edits(context.piece.text, &change.edits).text;
    CardContext::with_text(&changed, context.facts, count).is_some_and(|after| Some(after) < count(context))
}

/// Runs the rules that need all the cards. Returns the findings in the cards file, and those in each other file.
pub fn check_project(facts: &Facts, cards: &dyn CardIndex, fixes: Fixes) -> (Vec<Finding>, Vec<FindingsInFile>) {
    let mut project = ProjectChecker::new(RULES, facts, cards, fixes);
    PROJECT_RULES.iter().for_each(|check| check(&mut project));
    project.finish()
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
