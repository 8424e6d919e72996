//! "Update the text, upgrade and tests": finishes the author's change to a card.
//!
//! After `"value": 4` has become `9`, it makes "Deal 4 damage." say 9, gives the upgrade a value above 9, and has the
//! tests expect both. If the text was changed first, the effect follows instead.

use super::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::changes::Trail;
use crate::document::{LocatedFinding, PieceId};
use crate::ide::update::{CardUpdate, follow_change, mend};
use crate::rules::{Fix, Fixes, Priority, Severity, TEST_EXPECTS, is_mended_by};
use crate::syntax::{Node, Span};

/// The fields that the rest of a card follows from.
const CAUSES: &[&str] = &["effects", "cost", "name", "rarity", "target"];
const UPGRADE_CAUSES: &[&str] = &["effects", "cost"];

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: true, offer };

fn offer(at: &AssistContext<'_>, menu: &mut Menu) -> Option<()> {
    let (document, piece) = (at.document, at.piece()?);
    let mut readings = follow_change(document, piece);
    if readings.iter().all(|reading| reading.fix.change.is_empty()) {
        return offer_to_mend(at, piece, menu);
    }
    // Of two readings, the one that keeps what is under the cursor comes first.
    let field = field_at_cursor(at, piece);
    let edits_the_field =
        |fix: &Fix| fix.change.edits.iter().any(|edit| field.is_some_and(|field| edit.span.meets(field)));
    readings.sort_by_key(|reading| (edits_the_field(&reading.fix), reading.fix.change.is_empty()));
    let likeliest = Some(&readings[0].fix).filter(|fix| !fix.change.is_empty())?;
    if answers_the_cursor(at, piece, likeliest) {
        put_first(at, piece, readings, menu);
    } else {
        put_last(readings, menu);
    }
    Some(())
}

/// For a card that disagrees with itself, though the author has not made it so.
fn offer_to_mend(at: &AssistContext<'_>, piece: PieceId, menu: &mut Menu) -> Option<()> {
    let document = at.document;
    let is_authors_doing = document.is_changed(piece) && document.trail_of(piece).is_none_or(Trail::is_known);
    if is_authors_doing || !document.findings_in(piece, Fixes::Skip).iter().any(is_flagged) {
        return None;
    }
    let first_fix_breaks_a_test = menu.actions().first().is_some_and(|action| action.fix.breaks_test);
    let may_be_first = is_on_a_cause(at, piece)? || first_fix_breaks_a_test;
    if !may_be_first && !at.findings().iter().any(is_flagged) {
        return None;
    }
    let mut readings = mend(document, piece);
    readings.retain(|reading| !reading.fix.change.edits.is_empty());
    if may_be_first && answers_the_cursor(at, piece, &readings.first()?.fix) {
        put_first(at, piece, readings, menu);
    } else {
        put_last(readings, menu);
    }
    Some(())
}

/// Whether the cursor is on a field that the rest of the card follows from.
fn is_on_a_cause(at: &AssistContext<'_>, piece: PieceId) -> Option<bool> {
    at.document.visit(piece, |context| {
        let card = context.card.as_ref()?;
        let is_in_upgrade = card.upgrade().is_some_and(|upgrade| at.touches_key(piece, upgrade.node, UPGRADE_CAUSES));
        Some(is_in_upgrade || at.touches_key(piece, card.base.node, CAUSES))
    })
}

/// With one more row, which leaves the tests alone. Of two readings, neither is preferred.
fn put_first(at: &AssistContext<'_>, piece: PieceId, readings: Vec<CardUpdate>, menu: &mut Menu) {
    let is_sure = readings.len() == 1;
    let without_tests = readings.first().and_then(|reading| reading.without_tests.clone());
    let mut fixes: Vec<Fix> = readings.into_iter().map(|reading| reading.fix).chain(without_tests).collect();
    fixes.retain(|fix| !fix.change.is_empty());
    let in_card = at.document.findings_in(piece, Fixes::Skip);
    let worst = at.findings().iter().chain(&in_card).min_by_key(|located| located.finding.severity);
    menu.put_first(fixes, worst);
    if !is_sure {
        menu.prefer_none();
    }
}

fn put_last(readings: Vec<CardUpdate>, menu: &mut Menu) {
    for reading in readings.into_iter().filter(|reading| !reading.fix.change.is_empty()) {
        menu.add_unless_offered(Action::new(reading.fix.with_priority(Priority::Low)));
    }
}

/// Whether the fix deserves the first row. On a finding, it does only if it mends that finding. Where several are at the
/// cursor, the author means the narrowest.
fn answers_the_cursor(at: &AssistContext<'_>, piece: PieceId, fix: &Fix) -> bool {
    let mut findings: Vec<&LocatedFinding> = at.findings().iter().filter(|located| wants_an_answer(located)).collect();
    let Some(narrowest) = findings.iter().map(|located| located.span().range().len()).min() else { return true };
    findings.retain(|located| located.span().range().len() == narrowest);
    let (start, mut change) = (at.document.start_of(piece), fix.change.clone());
    change.edits.iter_mut().for_each(|edit| edit.span = Span::new(edit.span.start - start, edit.span.end - start));
    let is_mended = |located: &&LocatedFinding| {
        at.document.visit(piece, |context| Some(is_mended_by(context, &located.finding, &change))) == Some(true)
    };
    at.fixes().all(|fix| fix.priority != Priority::High) && findings.iter().any(is_mended)
}

/// A hint needs no answer. Nor does a test that we cannot update, whose only fix would take the author's change back.
fn wants_an_answer(located: &LocatedFinding) -> bool {
    let finding = &located.finding;
    let is_beyond_us = finding.rule == &TEST_EXPECTS && finding.fixes.iter().all(|fix| fix.change.intents.is_empty());
    !finding.is_quiet && finding.severity != Severity::Hint && !is_beyond_us
}

/// The value of the card's or the upgrade's key at the cursor.
fn field_at_cursor(at: &AssistContext<'_>, piece: PieceId) -> Option<Span> {
    at.document.visit(piece, |context| {
        let card = context.card.as_ref()?;
        let in_object = |object: &Node<'_>| {
            object.entries().iter().find(|entry| at.touches(piece, entry.span())).map(|entry| entry.node.span)
        };
        let field = card.upgrade().and_then(|upgrade| in_object(upgrade.node)).or_else(|| in_object(card.base.node))?;
        Some(field.shifted(at.document.start_of(piece)))
    })
}

fn is_flagged(located: &LocatedFinding) -> bool {
    located.finding.severity <= Severity::Warning
}
