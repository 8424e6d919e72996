//! What the game's tests need for each card: its id in their set, their count of cards, and its `case`.

use super::test_values::{TEST_EXPECTS, name_tests};
use crate::cards::change::EditIntent;
use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, ProjectChecker, Rule};
use crate::cards::facts::{IdList, JavaValue, ListKind};
use crate::cards::model::Card;
use crate::cards::syntax::{Span, excerpt};

/// Reports a card that is missing from a test's set of all ids.
pub fn check(card: &Card, checker: &mut Checker) {
    let (Some(id), facts) = (card.usable_id(), checker.facts) else { return };
    let sets: Vec<&IdList> = facts.lists(ListKind::AllIds).filter(|set| !set.contains(id.value)).collect();
    if sets.is_empty() {
        return;
    }
    let message = format!(
        "{} keeps a list of all the cards, and {} is not in it yet",
        name_tests(sets.iter().map(|set| &set.file)),
        excerpt(id.value)
    );
    let mut report = checker.report(&TEST_EXPECTS, id.span(), message);
    for set in &sets {
        let last_id = set.ids.last().map_or(Span::default(), |&(_, span)| span);
        report = report.related_in(&set.file, last_id, "The test's ids end here");
    }
    if sets.iter().all(|set| set.is_editable()) {
        let intent = EditIntent::Add { list: ListKind::AllIds, id: id.value.into() };
        report.fix(|| Fix::of("update-test", format!("Update the test to list {}", excerpt(id.value)), intent));
    }
}

/// Reports a removed card that a test still lists, and a wrong number of cards, on the `cards` key.
pub fn check_project(project: &mut ProjectChecker) {
    check_lost_cards(project);
    check_count(project);
}

fn check_lost_cards(project: &mut ProjectChecker) {
    let (facts, cards) = (project.facts, project.cards);
    for id in cards.unknown_ids().into_iter().flatten() {
        let sets: Vec<&IdList> = facts.lists(ListKind::AllIds).filter(|set| set.contains(id)).collect();
        if sets.is_empty() {
            continue;
        }
        let tests = name_tests(sets.iter().map(|set| &set.file));
        let message = format!("{tests} expects a card {}, but there is none", excerpt(id));
        let mut report = project.in_cards(Some(id)).report(&TEST_EXPECTS, cards.list_key(), message);
        for (set, span) in sets.iter().filter_map(|set| Some((set, set.span_of(id)?))) {
            report = report.related_in(&set.file, span, "The test's id");
        }
        if sets.iter().all(|set| set.is_editable()) {
            let intent = EditIntent::Remove { list: ListKind::AllIds, id: id.to_string() };
            report.fix(|| Fix::of("update-test", format!("Update the test to leave out {}", excerpt(id)), intent));
        }
    }
}

fn check_count(project: &mut ProjectChecker) {
    let (facts, cards) = (project.facts, project.cards);
    let Some(count @ 1..) = cards.count().map(|count| count as i64) else { return };
    let stale: Vec<_> =
        facts.expectations.counts().filter(|in_test| in_test.fact.value != JavaValue::Integer(count)).collect();
    let Some(first) = stale.first() else { return };
    let alike = stale.iter().filter(|in_test| in_test.fact.value == first.fact.value);
    let message =
        format!("{} expects {} cards, not {count}", name_tests(alike.map(|in_test| in_test.file)), first.fact.value);
    let mut report = project.in_cards(None).report(&TEST_EXPECTS, cards.list_key(), message);
    for in_test in &stale {
        report = report.related_in(in_test.file, in_test.fact.span(), "The test's count");
    }
    report.fix(|| {
        facts.expectations.update_counts(count, &facts.sources)?;
        Some(Fix::of("update-test", format!("Update the test to expect {count} cards"), EditIntent::ExpectCount(count)))
    });
}

pub static MISSING_CASE: Rule = Rule {
    code: "missing-case",
    enforced_by: EnforcedBy::Assertion,
    summary: "A test gives every card's id to a `switch` whose `default` fails, and this card has no `case` there.",
    reason: "The game plays every card in one test, so a new card needs a new `case`. Accepting the new results writes \
        it, in the editor or with `cards-lsp test --update`.",
    example: Example::Beside {
        file: "src/test/PlayTest.java",
        bad: "class PlayTest {\n  @Test\n  void plays() {\n    for (CardConfig card : CardConfigLoader.loadCards()) {\n      \
            switch (card.id) {\n        case \"moss_wall\" -> assertEquals(3, play(card).armour);\n        \
            default -> fail(card.id);\n      }\n    }\n  }\n}",
        good: "class PlayTest {\n  @Test\n  void plays() {\n    for (CardConfig card : CardConfigLoader.loadCards()) {\n      \
            switch (card.id) {\n        case \"moss_wall\" -> assertEquals(3, play(card).armour);\n        \
            case \"thorn_whip\" -> assertEquals(4, play(card).damage);\n        default -> fail(card.id);\n      }\n    }\n  }\n}",
    },
};

pub fn check_case(card: &Card, checker: &mut Checker) {
    let (Some(id), facts) = (card.usable_id(), checker.facts) else { return };
    // The card must be added to the game first, or its rename finished, and `test-expects` says so.
    if facts.lists(ListKind::AllIds).any(|set| !set.contains(id.value)) {
        return;
    }
    for (file, switch) in facts.expectations.exhaustive_switches().filter(|(_, switch)| switch.lacks_case(id.value)) {
        let message = format!(
            "{} plays every card, and has no `case` for {}. Accept the new results, or run `cards-lsp test --update`",
            file.class(),
            excerpt(id.value)
        );
        checker.report(&MISSING_CASE, id.span(), message).related_in(file, switch.default, "Any other id fails here");
    }
}
