//! The other files that name cards: the pending list, the pool, other configs and the Java.

use crate::cards::change::EditIntent;
use crate::cards::diagnostics::{
    Checker, EnforcedBy, Example, Fix, MAX_FINDINGS, Priority, ProjectChecker, Rule, Severity,
};
use crate::cards::facts::{ListFault, ListKind, POOL_KEY};
use crate::cards::model::{Card, Field, nearest};
use crate::cards::rules::json::syntax::{self, MERGE_CONFLICT, SYNTAX, UNRESOLVED};
use crate::cards::syntax::{Span, excerpt, read_json};

pub static PENDING_UPGRADES: Rule = Rule {
    code: "pending-upgrades",
    enforced_by: EnforcedBy::Tests,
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
    enforced_by: EnforcedBy::Loader,
    summary: "A config, a starter deck or a test needs an id that no card has.",
    reason: "This is what renaming or deleting a card leaves behind. It is reported in the file that names the id.",
    example: Example::Beside {
        file: "assets/configs/shopItems.json",
        bad: r#"{ "items": [{ "cardId": "thorn_wip" }] }"#,
        good: r#"{ "items": [{ "cardId": "thorn_whip" }] }"#,
    },
};

pub static NOT_IN_POOL: Rule = Rule {
    code: "not-in-pool",
    enforced_by: EnforcedBy::SomeTests(Severity::Warning),
    summary: "A card is not in the acquisition pool.",
    reason: "Players are never offered a card that the pool does not list. CardAcquisitionPoolTest wants every card \
        there. Without that test, waive it for a card that players get some other way.",
    example: Example::Beside {
        file: "assets/configs/cardAcquisitionPool.json",
        bad: r#"{ "eligibleCardIds": [] }"#,
        good: r#"{ "eligibleCardIds": ["thorn_whip"] }"#,
    },
};

pub fn check(card: &Card, checker: &mut Checker) {
    let Some(id) = card.usable_id() else { return };
    let facts = checker.facts;
    if let Some(pending) = &facts.pending {
        let list = || format!("PENDING_UPGRADES in {}", pending.file.name());
        match (&card.upgrade, pending.contains(id.value)) {
            (Field::Absent, false) => {
                let message =
                    format!("{} has no upgrade and is not in {}; add one, or list the card", excerpt(id.value), list());
                let add = || EditIntent::Add { list: ListKind::Pending, id: id.value.into() };
                let fix = || {
                    Fix::of("add-to-pending", "Add the card to PENDING_UPGRADES", add()).with_priority(Priority::Low)
                };
                checker.report(&PENDING_UPGRADES, id.span(), message).fix(|| pending.is_editable().then(fix));
            }
            (Field::Read(_), true) => {
                let message = format!("{} has an upgrade, but is still in {}", excerpt(id.value), list());
                let remove = EditIntent::Remove { list: ListKind::Pending, id: id.value.into() };
                let fix = || Fix::of("remove-from-pending", "Remove the card from PENDING_UPGRADES", remove).safe();
                checker.report(&PENDING_UPGRADES, id.span(), message).fix(fix);
            }
            _ => {}
        }
    }
    if let Some(pool) = facts.pool.as_ref().filter(|pool| !pool.contains(id.value)) {
        let message = format!("{} is not in {}, so players are never offered it", excerpt(id.value), pool.file.name());
        let add = EditIntent::Add { list: ListKind::Pool, id: id.value.into() };
        let report =
            checker.report(&NOT_IN_POOL, id.span(), message).enforced_by(facts.game.enforcing_tests.pool.as_ref());
        report.fix(|| Fix::of("add-to-pool", "Add the card to the pool", add));
    }
}

/// Findings in the files that name an id which no card has.
pub fn check_project(project: &mut ProjectChecker) {
    let (facts, cards) = (project.facts, project.cards);
    let Some(unknown) = cards.unknown_ids().filter(|unknown| !unknown.is_empty()) else { return };
    for list in facts.id_lists() {
        let is_pending = facts.lists(ListKind::Pending).any(|pending| std::ptr::eq(pending, list));
        let rule = if is_pending { &PENDING_UPGRADES } else { &UNKNOWN_CARD };
        for (id, span) in list.ids.iter().filter(|(id, _)| unknown.contains(id.as_str())) {
            let rename = || {
                let meant = nearest(id, cards.ids()).filter(|meant| !list.is_editable() || !list.contains(meant))?;
                Some(Fix::new("use-id", format!("Change to {}", excerpt(meant)), list.replacement(*span, meant)))
            };
            let remove = || Some(Fix::new("remove-id", format!("Remove {}", excerpt(id)), [list.edit(&[id], &[])?]));
            let message = format!("No card has the id {}", excerpt(id));
            project.in_file(&list.file, Some(id)).report(rule, *span, message).fix(rename).fix(remove);
        }
    }
}

pub static BROKEN_LIST: Rule = Rule {
    code: "broken-list",
    enforced_by: EnforcedBy::Loader,
    summary: "The pool, or a set of ids in a test, is not one that the game can use.",
    reason: "The pool must exist and have `eligibleCardIds`, with each id once and as text. Java's `Set.of` throws \
        on a repeat too. Broken text in these files is `syntax` or `merge-conflict`.",
    example: Example::Beside {
        file: "assets/configs/cardAcquisitionPool.json",
        bad: r#"{ "eligibleCardIds": ["thorn_whip", "thorn_whip"] }"#,
        good: r#"{ "eligibleCardIds": ["thorn_whip"] }"#,
    },
};

const UNRESOLVED_JAVA: &str = "Unresolved merge conflict. If it is in a set of ids or between cases, choose \"Merge by card\" in \
    the editor, or run `cards-lsp merge`. Anywhere else, keep the lines that you want and delete the markers";

pub fn check_list_files(project: &mut ProjectChecker) {
    if project.facts.game.lacks_pool {
        let (span, message) =
            (project.cards.list_key(), "The acquisition pool's file is missing, and the game cannot start without it");
        project.in_cards(None).report(&BROKEN_LIST, span, message);
    }
    for found in &project.facts.faults {
        for (fault, span) in found.faults.iter().take(MAX_FINDINGS) {
            report(fault, *span, project.in_file(&found.file, None));
        }
    }
}

fn report(fault: &ListFault, span: Span, checker: &mut Checker) {
    let (rule, message) = match fault {
        ListFault::BrokenJson => return syntax::check(&read_json(checker.text), checker),
        ListFault::BrokenJava => {
            (&SYNTAX, "This Java does not compile; look for a lost quote, comma or bracket here".into())
        }
        ListFault::Conflict if !checker.text.trim_start().starts_with('{') => (&MERGE_CONFLICT, UNRESOLVED_JAVA.into()),
        ListFault::Conflict => (&MERGE_CONFLICT, UNRESOLVED.into()),
        ListFault::Encoding => {
            (&BROKEN_LIST, "The game cannot read this file; save it as UTF-8 without a byte-order mark".into())
        }
        ListFault::NoList => (&BROKEN_LIST, format!("The game wants `{{ \"{POOL_KEY}\": [ … ] }}` in this file")),
        ListFault::Repeated(id) => {
            (&BROKEN_LIST, format!("{} is in this list already, and a repeat is refused", excerpt(id)))
        }
        ListFault::Blank => (&BROKEN_LIST, "This id is blank".into()),
        ListFault::NotText => (&BROKEN_LIST, "An id must be text in quotes".into()),
    };
    checker.report(rule, span, message);
}
