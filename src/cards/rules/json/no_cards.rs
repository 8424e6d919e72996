//! The root object and its `cards` array.

use super::keys::DUPLICATE_KEY;
use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Fix, Rule};
use crate::cards::model::nearest;
use crate::cards::syntax::{Edit, Piece, PieceRole, ProblemKind, Span, excerpt};

pub static NO_CARDS: Rule = Rule {
    code: "no-cards",
    enforced_by: EnforcedBy::Loader,
    summary: "The file has no list of cards.",
    reason: "The game wants an object with a `cards` array that holds at least one card. It ignores the \
        object's other keys.",
    example: Example::Card { bad: r#""card": ["#, good: r#""cards": ["# },
};

const WANTED: &str = "the game wants `{ \"cards\": [ … ] }` with at least one card";

pub fn check(piece: &Piece, checker: &mut Checker) {
    for problem in piece.problems.iter().filter(|problem| problem.kind == ProblemKind::SecondCardsKey) {
        checker.report(&DUPLICATE_KEY, problem.span, "The game reads only the first `cards` and ignores this one");
    }
    if piece.role != (PieceRole::Head { has_cards: false }) || piece.has_errors() {
        return;
    }
    let Some(root) = &piece.node else {
        checker.report(&NO_CARDS, Span::empty(0), format!("The file is empty; {WANTED}"));
        return;
    };
    if !root.is_object() {
        let wrap = [Edit::insert(root.span.start, "{ \"cards\": "), Edit::insert(root.span.end, " }")];
        checker.report(&NO_CARDS, root.head(), format!("The file does not hold an object; {WANTED}")).fix(|| {
            (!root.entries().is_empty()).then(|| Fix::new("wrap-cards", "Put the list in a `cards` object", wrap))
        });
    } else if let Some((_, cards)) = root.members().find(|(key, _)| key.name.eq_ignore_ascii_case("cards")) {
        let fault = if cards.node.is_array() { "is empty" } else { "is not an array" };
        checker.report(&NO_CARDS, cards.node.head(), format!("`cards` {fault}; {WANTED}"));
    } else if let Some((key, entry)) = root.members().find(|(key, _)| nearest(&key.name, ["cards"]).is_some()) {
        let is_list = entry.node.is_array() && !entry.node.entries().is_empty();
        checker
            .report(&NO_CARDS, key.span, format!("The file has {} but no `cards`; {WANTED}", excerpt(&key.name)))
            .fix(|| is_list.then(|| Fix::replace("rename-key", "Rename to `cards`", key.span, "\"cards\"")));
    } else {
        checker.report(&NO_CARDS, root.head(), format!("The file has no `cards` key; {WANTED}"));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_clean, check_file};

    #[test]
    fn files_without_cards() {
        check_file("«» // nothing\n", &["no-cards: The file is empty"]);
        check_file("«[»]", &["no-cards"]);
        check_file("«{» \"deck\": 1 }", &["no-cards: The file has no `cards` key"]);
        check_file("{ \"cards\": «[» /* none */ ] }", &["no-cards: `cards` is empty"]);
        check_file("{ \"cards\": «null» }", &["no-cards: `cards` is not an array"]);
    }

    #[test]
    fn the_first_cards_key_wins_in_any_case() {
        check_clean("\"cards\"", "\"old\": [{ \"id\": 1 }], \"CARDS\"");
        check_clean("  ]\n}", "], \"name\": \"deck\", \"more\": [{ \"id\": \"x\" }] }");
        check("  ]\n}", "], «\"Cards\"»: [null] }", "duplicate-key");
    }
}
