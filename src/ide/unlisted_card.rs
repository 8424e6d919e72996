//! Joins the findings of a new card that is in none of the game's lists, so that an editor shows just one.

use std::sync::Arc;

use itertools::Itertools;

use super::membership::missing_picture;
use crate::cards::diagnostics::{CardIndex, Finding, Fixes, Rule};
use crate::cards::document::{Document, LocatedFinding, PieceId};
use crate::cards::model::list;
use crate::cards::rules::{ARTWORK_MISSING, MISSING_UPGRADE, NOT_IN_POOL, PENDING_UPGRADES, TEST_EXPECTS};
use crate::cards::syntax::excerpt;

/// More new cards than this are not joined, since each may need a scaffold.
pub const MAX_NEW_CARDS: usize = 50;

/// What "Add the card to the game" provides, by the rule that reports its lack.
static NEEDS: [(&Rule, &str); 5] = [
    (&TEST_EXPECTS, "a place in the tests"),
    (&NOT_IN_POOL, "a place in the pool"),
    (&MISSING_UPGRADE, "an upgrade"),
    (&PENDING_UPGRADES, "an upgrade"),
    (&ARTWORK_MISSING, "a picture"),
];

/// The same findings, with those of each such card joined into one. It has the code of the first in [`NEEDS`].
pub fn join_findings(document: &Document, mut findings: Vec<LocatedFinding>) -> Vec<LocatedFinding> {
    let listings = findings.iter().filter(|located| [&TEST_EXPECTS, &NOT_IN_POOL].contains(&located.finding.rule));
    let ids = listings.filter_map(|located| located.finding.card.clone()).dedup().collect_vec();
    // Where a list has an id that no card has, the card may have been renamed.
    if ids.is_empty() || ids.len() > MAX_NEW_CARDS || document.unknown_ids().is_none_or(|ids| !ids.is_empty()) {
        return findings;
    }
    let is_listed = |id: &str| document.facts().maintained_lists().any(|list| list.contains(id));
    for id in ids.iter().filter(|id| !is_listed(id)) {
        let mut parts: Vec<LocatedFinding> =
            findings.extract_if(.., |located| is_part(document, id, located)).collect();
        let rank = |located: &LocatedFinding| NEEDS.iter().position(|(rule, _)| *rule == located.finding.rule);
        parts.sort_by_key(|located| (located.finding.card.is_none(), rank(located)));
        match &parts[..] {
            [first, _, ..] => findings.push(joined(id, first, &parts)),
            _ => findings.extend(parts),
        }
    }
    findings.sort_by_key(LocatedFinding::span);
    findings
}

/// The one finding that stands for several of this card's, if there is one.
pub fn joined_finding(document: &Document, piece: PieceId) -> Option<LocatedFinding> {
    let own = document.findings_in(piece, Fixes::Skip);
    join_findings(document, own.clone()).into_iter().find(|located| !own.contains(located))
}

pub fn reports_a_need(rule: &Rule) -> bool {
    NEEDS.iter().any(|(own, _)| *own == rule)
}

fn is_part(document: &Document, id: &str, located: &LocatedFinding) -> bool {
    let Finding { rule, card, .. } = &*located.finding;
    match card.as_deref() {
        // The tests' number of cards.
        None => *rule == &TEST_EXPECTS,
        Some(card) if card != id => false,
        Some(_) if *rule == &ARTWORK_MISSING => {
            document.card(id).is_some_and(|piece| missing_picture(document, piece).is_some())
        }
        Some(_) => reports_a_need(rule) && document.id_spans(id) == [located.span()],
    }
}

fn joined(id: &str, first: &LocatedFinding, parts: &[LocatedFinding]) -> LocatedFinding {
    let is_needed = |rule: &Rule| parts.iter().any(|part| part.finding.rule == rule);
    let needs = NEEDS.iter().filter(|(rule, _)| is_needed(rule)).map(|&(_, need)| need).dedup();
    let finding = Finding {
        message: format!("{} is not in the game yet. It needs {}", excerpt(id), list(needs, "and")),
        severity: parts.iter().map(|part| part.finding.severity).min().unwrap_or(first.finding.severity),
        related: Vec::new(),
        fixes: Vec::new(),
        ..Finding::clone(&first.finding)
    };
    LocatedFinding { origin: first.origin, finding: Arc::new(finding) }
}
