//! Cards that the campfire cannot offer. The scaffold in `ide` is this rule's fix.

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, Rule, Severity};
use crate::cards::model::Card;
use crate::cards::syntax::excerpt;

pub static MISSING_UPGRADE: Rule = Rule {
    code: "missing-upgrade",
    enforced_by: EnforcedBy::SomeTests(Severity::Info),
    summary: "A card has no upgrade.",
    reason: "Players can never improve such a card, and the game does not say why. The quick fix, or `cards-lsp scaffold`, \
        writes an upgrade that meets the standard. CardUpgradePreviewTest wants one on every card, whatever \
        PENDING_UPGRADES says. Without that test, an editor shows only a hint on a card in that list.",
    example: Example::Card {
        bad: r#""upgrade": null"#,
        good: r#""upgrade": {
  "name": "Thorn Whip+",
  "cost": 1,
  "rarity": "COMMON",
  "description": "Deal 6 damage. Apply Vulnerable for 2 turns.",
  "effects": [
    { "type": "DAMAGE", "value": 6, "duration": 0 },
    { "type": "VULNERABLE", "value": 1, "duration": 2 }
  ]
}"#,
    },
};

pub fn check(card: &Card, checker: &mut Checker) {
    if card.upgrade.is_absent()
        && let Some(id) = card.id.read()
    {
        let message = format!("{} has no upgrade, so the campfire will skip it", excerpt(id.value));
        let test = checker.facts.game.enforcing_tests.upgrades.as_ref();
        let is_pending = checker.facts.pending.as_ref().is_some_and(|pending| pending.contains(id.value));
        checker.report(&MISSING_UPGRADE, id.span(), message).quiet_if(is_pending).enforced_by(test);
    }
}
