//! A card that has no `case` in a test that plays every card.

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Rule};
use crate::cards::facts::ListKind;
use crate::cards::model::Card;
use crate::cards::syntax::excerpt;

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

pub fn check(card: &Card, checker: &mut Checker) {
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
