//! The set of ids and the number of cards that the game's tests expect.

use super::test_values::{TEST_EXPECTS, name_tests};
use crate::cards::change::EditIntent;
use crate::cards::diagnostics::{Checker, Fix, ProjectChecker};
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
