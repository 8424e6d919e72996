//! Failures from a run of the game's tests. No check makes these: they come from `cards-lsp test`, or the editor's run.

use crate::game_tests::{Cause, TestFailure, place_in};
use crate::project::Facts;
use crate::rules::finding::MAX_RELATED;
use crate::rules::{Checker, EnforcedBy, Example, Finding, Fixes, Rule, Severity};
use crate::syntax::excerpt;

pub static TEST_FAILS: Rule = Rule {
    code: "test-fails",
    severity: Severity::Error,
    enforced_by: EnforcedBy::Assertion,
    summary: "One of the game's tests was run, and failed.",
    reason: "Only a run can judge a test that plays a card and asserts the result. The finding is on the changed field \
        that makes the test fail, or on `cards` if no card does. If the change is meant, accept the new results, in the \
        editor or with `cards-lsp test --update`. `check` never runs the tests, so it never reports this.",
    example: Example::Run {
        bad: "assertEquals(294, new Battle().play(\"thorn_whip\").wolf.health); // The wolf had 300.",
        good: "assertEquals(296, new Battle().play(\"thorn_whip\").wolf.health);",
    },
};

/// `text` is that of the cards. `None` if the config turns the rule off.
pub fn test_failure(failure: &TestFailure, text: &str, facts: &Facts) -> Option<Finding> {
    let (first, others) = failure.assertions.split_first()?;
    let (test, difference) = (&failure.test, &first.message);
    let more = if others.is_empty() { String::new() } else { format!(", in {} places", others.len() + 1) };
    let (field, verdict): (&[String], String) = match &failure.cause {
        Cause::Card { id, field } => (field, format!("{} makes {test} fail{more}", excerpt(id))),
        Cause::NoCard(reason) => (&[], format!("{test} fails{more}. No card is at fault: {reason}")),
        Cause::Unknown(reason) => (&[], format!("{test} fails{more}. No card is blamed, because {reason}")),
    };
    let message = format!("{}. {verdict}", difference.trim_end_matches('.'));
    let mut checker = Checker::new(text, facts, Fixes::Skip);
    let mut report = checker.report(&TEST_FAILS, place_in(text, failure.cause.card(), field), message);
    for assertion in failure.assertions.iter().take(MAX_RELATED) {
        if let Some((file, span)) = &assertion.place {
            report = report.related_in(file, *span, &assertion.message);
        }
    }
    checker.finish(failure.cause.card()).pop()
}
