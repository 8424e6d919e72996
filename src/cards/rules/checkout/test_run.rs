//! The rule for a failure in a run of the game's tests. It has no check: the test runner reports it.

use crate::cards::diagnostics::{EnforcedBy, Example, Rule};

pub static TEST_FAILS: Rule = Rule {
    code: "test-fails",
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
