//! Cards against the other files that name them: the pending list, the pool, encounters and shops.

use super::{Checker, Enforcer, Example, Finding, Fix, Fixes, Rule, Severity};
use crate::model::{Card, Field};
use crate::project::{Errand, Facts, IdList, ListKind};
use crate::syntax::{excerpt, quote};

pub static PENDING_UPGRADES: Rule = Rule {
    code: "pending-upgrades",
    severity: Severity::Error,
    enforcer: Enforcer::Tests,
    summary: "The cards and the test's PENDING_UPGRADES list disagree.",
    reason: "The list must hold exactly the cards that have no upgrade. The scaffold takes a card off it. An id \
        that no card has is reported in the Java file. Without the list, this rule is silent.",
    example: Example::Beside {
        file: "src/test/com/csse3200/game/cards/CardUpgradeStandardTest.java",
        bad: r#"class CardUpgradeStandardTest { Set<String> PENDING_UPGRADES = Set.of("thorn_whip"); }"#,
        good: "class CardUpgradeStandardTest { Set<String> PENDING_UPGRADES = Set.of(); }",
    },
};

pub static UNKNOWN_CARD: Rule = Rule {
    code: "unknown-card",
    severity: Severity::Error,
    enforcer: Enforcer::Loader,
    summary: "The pool, an encounter or the shop names an id that no card has.",
    reason: "This is what renaming or deleting a card leaves behind. It is reported in the file that names the id.",
    example: Example::Beside {
        file: "assets/configs/shopItems.json",
        bad: r#"{ "items": [{ "cardId": "thorn_wip" }] }"#,
        good: r#"{ "items": [{ "cardId": "thorn_whip" }] }"#,
    },
};

pub static NOT_IN_POOL: Rule = Rule {
    code: "not-in-pool",
    severity: Severity::Warning,
    enforcer: Enforcer::Nothing,
    summary: "A card is not in the acquisition pool.",
    reason: "Players are never offered a card that the pool does not list. Waive it for a card that they get \
        some other way.",
    example: Example::Beside {
        file: "assets/configs/cardAcquisitionPool.json",
        bad: r#"{ "eligibleCardIds": [] }"#,
        good: r#"{ "eligibleCardIds": ["thorn_whip"] }"#,
    },
};

/// A fix for an unknown id looks at every card, so only this many get one.
const MAX_FIXED: usize = 100;

pub fn check(card: &Card<'_>, checker: &mut Checker<'_>) {
    let Some(id) = card.usable_id() else { return };
    let facts = checker.facts;
    if let Some(pending) = &facts.pending {
        let list = || format!("PENDING_UPGRADES in {}", pending.file.name());
        match (&card.upgrade, pending.contains(id.value)) {
            (Field::Absent, false) => {
                let message =
                    format!("{} has no upgrade and is not in {}; add one, or list the card", excerpt(id.value), list());
                let fix = || {
                    Fix::elsewhere(
                        "add-to-pending",
                        "Add the card to PENDING_UPGRADES",
                        Errand::Add { list: ListKind::Pending, id: id.value.into() },
                    )
                };
                checker
                    .report(&PENDING_UPGRADES, id.span(), with_obstacle(message, facts, pending))
                    .fix(|| pending.is_editable().then(fix));
            }
            (Field::Read(_), true) => {
                let message = format!("{} has an upgrade, but is still in {}", excerpt(id.value), list());
                checker.report(&PENDING_UPGRADES, id.span(), with_obstacle(message, facts, pending)).fix(|| {
                    Fix::elsewhere(
                        "remove-from-pending",
                        "Remove the card from PENDING_UPGRADES",
                        Errand::Remove { list: ListKind::Pending, id: id.value.into() },
                    )
                    .safe()
                });
            }
            _ => {}
        }
    }
    if let Some(pool) = facts.pool.as_ref().filter(|pool| !pool.contains(id.value)) {
        let message = format!("{} is not in {}, so players are never offered it", excerpt(id.value), pool.file.name());
        checker.report(&NOT_IN_POOL, id.span(), with_obstacle(message, facts, pool)).fix(|| {
            Fix::elsewhere(
                "add-to-pool",
                "Add the card to the pool",
                Errand::Add { list: ListKind::Pool, id: id.value.into() },
            )
        });
    }
}

/// Says so when the finding may be mended already, or its fix must wait.
fn with_obstacle(message: String, facts: &Facts, list: &IdList) -> String {
    facts.obstacle(&list.file.path).map_or(message.clone(), |obstacle| format!("{message}. {obstacle}"))
}

/// Findings in the list's own file. `meant` gives the card that an unknown id may be a slip for.
pub fn check_list<'d>(
    facts: &Facts,
    list: &IdList,
    fixes: Fixes,
    is_unknown: impl Fn(&str) -> bool,
    meant: impl Fn(&str) -> Option<&'d str>,
) -> Vec<Finding> {
    let is_pending = facts.pending.as_ref().is_some_and(|pending| std::ptr::eq(&**pending, list));
    let rule = if is_pending { &PENDING_UPGRADES } else { &UNKNOWN_CARD };
    let mut checker = Checker::new(&list.file.text, facts, fixes);
    let mut findings = Vec::new();
    for (id, span) in list.ids.iter().filter(|(id, _)| is_unknown(id)) {
        if findings.len() == MAX_FIXED {
            checker = Checker::new(&list.file.text, facts, Fixes::Skip);
        }
        let rename = || {
            let meant = meant(id).filter(|meant| !list.is_editable() || !list.contains(meant))?;
            Some(Fix::replace("use-id", format!("Change to {}", excerpt(meant)), *span, quote(meant)))
        };
        checker
            .report(rule, *span, format!("No card has the id {}", excerpt(id)))
            .fix(rename)
            .fix(|| list.edit(&[id], &[]).map(|edit| Fix::new("remove-id", format!("Remove {}", excerpt(id)), [edit])));
        findings.extend(checker.finish(Some(id)));
    }
    findings
}
