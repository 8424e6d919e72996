//! Two cards in one pair of braces, which is what keeping both sides of a merge conflict leaves.

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Rule, Severity};
use crate::cards::model::Card;
use crate::cards::syntax::{Entry, excerpt};

pub static RUN_TOGETHER: Rule = Rule {
    code: "cards-run-together",
    enforced_by: EnforcedBy::Nothing(Severity::Warning),
    summary: "One card holds the ids and names of two.",
    reason: "When two branches each add a card, git's conflict leaves out the braces that both have. \"Accept Both \
        Changes\" then makes one card of the two, and the game keeps only the last value of each key. While git is still \
        merging, choose \"Start the merge again\" in the editor. Otherwise put `}, {` between the two by hand.",
    example: Example::Card {
        bad: "\"id\": \"bramble\",\n\"name\": \"Bramble\",\n\"id\": \"thorn_whip\",",
        good: r#""id": "thorn_whip","#,
    },
};

/// Returns whether the card is really two cards.
pub fn check(card: &Card, checker: &mut Checker) -> bool {
    // If the first card's upgrade is left open, the second card's keys land in there.
    let node = card.base.node;
    let upgrades = node.entries().iter().filter(|entry| entry.name() == "upgrade");
    let entries = || node.entries().iter().chain(upgrades.clone().flat_map(|upgrade| upgrade.node.entries()));
    let mut ids = entries().filter(|entry| entry.name() == "id").filter_map(|entry| Some((entry, entry.node.text()?)));
    let is_name = |entry: &&Entry| entry.name() == "name";
    let Some((first, one)) = ids.next() else { return false };
    let Some((second, other)) = ids.find(|&(_, other)| other != one) else { return false };
    let is_two = entries().filter(is_name).count() > 1 + upgrades.clone().count().min(1);
    if is_two {
        let (one, other) = (excerpt(one), excerpt(other));
        let message = format!(
            "Two cards have run together: {one} and {other} are in one pair of braces, as after \"Accept Both Changes\""
        );
        checker.report(&RUN_TOGETHER, second.node.span, message).related(first.node.span, "The first card's id");
    }
    is_two
}

#[cfg(test)]
mod tests {
    use crate::ide::fix_all;
    use crate::testing::{check, codes, document, flagged, sample_with_ids};

    #[test]
    fn it_is_said_once_and_no_fix_takes_one_of_the_cards_away() {
        let both = sample_with_ids(&["\"a\"", "\"b\""]);
        let text = both.replace("\n    },\n    {", "");
        assert_eq!(codes(&flagged(&document(&text))), ["cards-run-together"]);
        assert_eq!(fix_all(&document(&text)).text, text);
        let in_upgrade = both.replace("\n      }\n    },\n    {", "");
        assert!(
            codes(&flagged(&document(&in_upgrade))).iter().any(|code| ["cards-run-together", "syntax"].contains(code))
        );
    }

    #[test]
    fn a_repeated_id_alone_is_a_repeated_key() {
        check("\"id\"", "«\"id\"»: \"old\", \"id\"", "duplicate-key");
    }
}
