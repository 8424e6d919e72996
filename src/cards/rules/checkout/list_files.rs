//! The pool and the Java's lists of ids, checked as files.

use crate::cards::diagnostics::{Checker, EnforcedBy, Example, MAX_FINDINGS, ProjectChecker, Rule};
use crate::cards::facts::{ListFault, POOL_KEY};
use crate::cards::rules::json::syntax::{self, MERGE_CONFLICT, SYNTAX, UNRESOLVED};
use crate::cards::syntax::{Span, excerpt, read_json};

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

pub fn check_project(project: &mut ProjectChecker) {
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
