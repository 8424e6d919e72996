//! The set of ids and the number of cards that the game's tests expect.

use super::test_values::{TEST_EXPECTS, and_others};
use crate::edit::EditIntent;
use crate::java::Constant;
use crate::model::Card;
use crate::project::{IdList, ListKind};
use crate::rules::{Checker, Fix, ProjectChecker};
use crate::syntax::{Span, excerpt};

/// A new card is reported on its id.
pub fn check(card: &Card<'_>, checker: &mut Checker<'_>) {
    let (Some(id), facts) = (card.usable_id(), checker.facts) else { return };
    let sets: Vec<&IdList> = facts.lists(ListKind::AllIds).filter(|set| !set.contains(id.value)).collect();
    if sets.is_empty() {
        return;
    }
    let message = format!(
        "{} keeps a list of all the cards, and {} is not in it yet",
        and_others(sets.iter().map(|set| &set.file)),
        excerpt(id.value)
    );
    let mut report = checker.report(&TEST_EXPECTS, id.span(), message);
    for set in &sets {
        report = report.related_in(
            &set.file,
            set.ids.last().map_or(Span::default(), |&(_, span)| span),
            "The test's ids end here",
        );
    }
    report.fix(|| {
        let intent = EditIntent::Add { list: ListKind::AllIds, id: id.value.into() };
        sets.iter().all(|set| set.is_editable()).then(|| {
            Fix::in_other_file("update-test", format!("Update the test to list {}", excerpt(id.value)), intent)
        })
    });
}

/// A card that has gone, and the count, are reported on the `cards` key.
pub fn check_project(project: &mut ProjectChecker<'_>) {
    check_lost_cards(project);
    check_count(project);
}

fn check_lost_cards(project: &mut ProjectChecker<'_>) {
    let (facts, cards) = (project.facts, project.cards);
    for id in cards.unknown_ids().into_iter().flatten() {
        let sets: Vec<&IdList> = facts.lists(ListKind::AllIds).filter(|set| set.contains(id)).collect();
        if sets.is_empty() {
            continue;
        }
        let message = format!(
            "{} expects a card {}, but there is none",
            and_others(sets.iter().map(|set| &set.file)),
            excerpt(id)
        );
        project.in_cards(Some(id), |checker| {
            let mut report = checker.report(&TEST_EXPECTS, cards.list_key(), message);
            for (set, span) in sets.iter().filter_map(|set| Some((set, set.span_of(id)?))) {
                report = report.related_in(&set.file, span, "The test's id");
            }
            report.fix(|| {
                let intent = EditIntent::Remove { list: ListKind::AllIds, id: id.to_string() };
                sets.iter().all(|set| set.is_editable()).then(|| {
                    Fix::in_other_file("update-test", format!("Update the test to leave out {}", excerpt(id)), intent)
                })
            });
        });
    }
}

fn check_count(project: &mut ProjectChecker<'_>) {
    let (facts, cards) = (project.facts, project.cards);
    let Some(count) = cards.count().filter(|&count| count > 0).and_then(|count| i64::try_from(count).ok()) else {
        return;
    };
    let stale: Vec<_> =
        facts.expectations.counts().filter(|in_test| in_test.fact.value != Constant::Integer(count)).collect();
    let Some(first) = stale.first() else { return };
    let alike = stale.iter().filter(|in_test| in_test.fact.value == first.fact.value);
    let message =
        format!("{} expects {} cards, not {count}", and_others(alike.map(|in_test| in_test.file)), first.fact.value);
    project.in_cards(None, |checker| {
        let mut report = checker.report(&TEST_EXPECTS, cards.list_key(), message);
        for in_test in &stale {
            report = report.related_in(in_test.file, in_test.fact.span(), "The test's count");
        }
        report.fix(|| {
            facts.expectations.recount(count, &facts.sources)?;
            Some(Fix::in_other_file(
                "update-test",
                format!("Update the test to expect {count} cards"),
                EditIntent::ExpectCount(count),
            ))
        });
    });
}
