//! "Update the text, upgrade and tests": finishes the author's change to a card.
//!
//! After `"value": 4` has become `9`, it makes "Deal 4 damage." say 9, gives the upgrade a value above 9, and has the
//! tests expect both. Where a text and an effect disagree, the one under the cursor is right.

use super::deriver::{PreferredSide, SidePreference, UpdateOptions};
use super::one_card::{CardUpdate, UpdateTarget};
use crate::cards::description::stated_numbers;
use crate::cards::diagnostics::{CardContext, Fix, Fixes, Priority, Severity};
use crate::cards::diff::{StartingCard, VersionKind};
use crate::cards::document::{LocatedFinding, PieceId};
use crate::cards::model::{NumberField, Numbers, Version};
use crate::cards::rules::{TEST_EXPECTS, UPGRADE_CHANGES_EFFECTS, is_fixed_by};
use crate::cards::syntax::source_span;
use crate::ide::{Action, ActionKind, Assist, AssistContext, Menu};

/// The fields that the rest of a card is derived from.
const SOURCE_FIELDS: &[&str] = &["effects", "cost", "name", "rarity", "target"];
const UPGRADE_SOURCE_FIELDS: &[&str] = &["effects", "cost"];

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: true, offer };

/// The text or the numbers of a version, under the cursor.
#[derive(Clone, Copy)]
struct SideAtCursor {
    side: PreferredSide,
    version: VersionKind,
    number: Option<NumberField>,
}

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    let piece = at.piece()?;
    let is_flagged = at.document.findings_in(piece, Fixes::Skip).iter().any(is_flagged);
    if !is_flagged && !at.copy.may_need_an_update(piece) {
        return None;
    }
    let mut target = UpdateTarget::new(at.copy, piece)?;
    let cursor = at.document.visit(piece, |context| side_at_cursor(at, piece, context));
    let update = update_for(&target, cursor)?;
    let (has_edits, is_blocked) = (!update.fix.change.is_empty(), update.conflict.is_some() || !update.left.is_empty());
    let is_text_in_doubt = update.conflict.as_ref().is_some_and(|conflict| conflict.is_in_text);
    let takes_the_text = cursor.is_some_and(|cursor| cursor.side == PreferredSide::Text) && has_edits;
    if has_edits && fixes_finding_at_cursor(at, piece, &update.fix) {
        put_first(at, piece, update, menu);
    } else {
        put_last(Some(update), menu);
    }
    if is_text_in_doubt && cursor.is_some_and(|cursor| cursor.side == PreferredSide::Text && cursor.number.is_some()) {
        // Another number of the text blocks the update, but the one under the cursor must still not be reverted.
        let set_effect = menu.actions.iter().find(|action| action.fix.id == "update-effect");
        menu.put_first(Vec::from_iter(set_effect.map(|action| action.fix.clone())), at.findings().first());
    }

    if is_text_in_doubt {
        put_last(target.update(preferring(PreferredSide::Text, None)), menu);
    }
    if is_text_in_doubt || takes_the_text {
        put_last(target.update(preferring(PreferredSide::Effects, None)), menu);
    }
    if is_flagged && at.copy.is_changed(piece) && target.origin.card.is_some() {
        // A repair overwrites a number of the author's, so it comes first only on the error that it fixes.
        if !is_blocked {
            return None;
        }
        let repair = target.update(UpdateOptions { repairs: true, ..options_at(cursor) })?;
        if !has_edits && is_on_a_lost_effect(at) && fixes_finding_at_cursor(at, piece, &repair.fix) {
            put_first(at, piece, repair, menu);
        } else {
            put_last(Some(repair), menu);
        }
    } else if is_flagged && (!has_edits || is_blocked || !at.copy.is_changed(piece)) {
        target.origin = StartingCard::default();
        offer_to_repair(at, piece, &target, menu);
    }
    Some(())
}

/// A number under the cursor counts as right. Otherwise the default update applies, and on a conflict the side under
/// the cursor wins.
fn update_for(target: &UpdateTarget, cursor: Option<SideAtCursor>) -> Option<CardUpdate> {
    let update = target.update(options_at(cursor))?;
    let (Some(cursor), Some(conflict)) = (cursor, &update.conflict) else { return Some(update) };
    if conflict.version != cursor.version {
        Some(update)
    } else if conflict.is_in_text && cursor.number.is_none() {
        target.update(preferring(cursor.side, None))
    } else if !conflict.is_in_text && cursor.side == PreferredSide::Effects {
        // The number is an error in the upgrade, so the author does not want to keep it.
        target.update(UpdateOptions::default())
    } else {
        Some(update)
    }
}

fn options_at(cursor: Option<SideAtCursor>) -> UpdateOptions {
    match cursor {
        Some(SideAtCursor { side, version, number: Some(number) }) => preferring(side, Some((version, number))),
        _ => UpdateOptions::default(),
    }
}

fn preferring(side: PreferredSide, only: Option<(VersionKind, NumberField)>) -> UpdateOptions {
    UpdateOptions { preference: Some(SidePreference { side, only }), repairs: false }
}

fn side_at_cursor(at: &AssistContext, piece: PieceId, context: &CardContext) -> Option<SideAtCursor> {
    let in_version = |(version, fields): (VersionKind, &Version)| {
        let (numbers, text) = (Numbers::of(fields)?, fields.description.read()?);
        let in_text = at.touches_key(piece, fields.node, &["description"]);
        let in_numbers = at.touches_key(piece, fields.node, &["effects", "cost"]);
        if in_text && !in_numbers {
            let mut stated = stated_numbers(text.value, &numbers, &context.facts.vocabulary).into_iter();
            let found = stated.find(|it| at.touches(piece, source_span(context.piece.text, text.span(), it.span)));
            return Some(SideAtCursor { side: PreferredSide::Text, version, number: found.map(|it| it.field) });
        }
        let is_at_cursor = |&field: &NumberField| {
            fields.number(field).read().is_some_and(|it| at.touches(piece, it.key) || at.touches(piece, it.span()))
        };
        let number = numbers.fields().find(is_at_cursor);
        (in_numbers && !in_text).then_some(SideAtCursor { side: PreferredSide::Effects, version, number })
    };
    [VersionKind::Base, VersionKind::Upgrade].into_iter().zip(context.card.as_ref()?.versions()).find_map(in_version)
}

/// Offers a repair for a card that was committed with a mistake, or has no earlier form. Its base's effects count as
/// right.
fn offer_to_repair(at: &AssistContext, piece: PieceId, target: &UpdateTarget, menu: &mut Menu) -> Option<()> {
    let may_be_first = is_on_a_source_field(at, piece)?;
    if !may_be_first && !at.findings().iter().any(is_flagged) {
        return None;
    }
    let repair = target.update(UpdateOptions { repairs: true, ..preferring(PreferredSide::Effects, None) });
    let repair = repair.filter(|repair| !repair.fix.change.edits.is_empty())?;
    if may_be_first && fixes_finding_at_cursor(at, piece, &repair.fix) {
        put_first(at, piece, repair, menu);
    } else {
        put_last(Some(repair), menu);
    }
    Some(())
}

/// Whether the cursor is on a field that the rest of the card follows from.
fn is_on_a_source_field(at: &AssistContext, piece: PieceId) -> Option<bool> {
    at.document.with_card(piece, |card| {
        let is_in_upgrade =
            card.upgrade().is_some_and(|upgrade| at.touches_key(piece, upgrade.node, UPGRADE_SOURCE_FIELDS));
        Some(is_in_upgrade || at.touches_key(piece, card.base.node, SOURCE_FIELDS))
    })
}

/// Whether the cursor is on `upgrade-changes-effects`. That rule's own fix does not know the committed numbers.
fn is_on_a_lost_effect(at: &AssistContext) -> bool {
    at.findings().iter().any(|located| located.finding.rule == &UPGRADE_CHANGES_EFFECTS)
}

/// Puts the update first, followed by a row that leaves the tests alone.
fn put_first(at: &AssistContext, piece: PieceId, update: CardUpdate, menu: &mut Menu) {
    let in_card = at.document.findings_in(piece, Fixes::Skip);
    let worst = at.findings().iter().chain(&in_card).min_by_key(|located| located.finding.severity);
    menu.put_first([update.fix].into_iter().chain(update.without_tests).collect(), worst);
}

fn put_last(update: Option<CardUpdate>, menu: &mut Menu) {
    if let Some(update) = update.filter(|update| !update.fix.change.is_empty()) {
        menu.add_unless_offered(Action::new(update.fix.with_priority(Priority::Low)));
    }
}

/// Whether the fix deserves the first row. On a finding, it does only if it fixes that finding. Where several are at the
/// cursor, the author means the narrowest.
fn fixes_finding_at_cursor(at: &AssistContext, piece: PieceId, fix: &Fix) -> bool {
    let mut findings: Vec<&LocatedFinding> = at.findings().iter().filter(|located| needs_a_fix(located)).collect();
    let Some(narrowest) = findings.iter().map(|located| located.span().range().len()).min() else { return true };
    findings.retain(|located| located.span().range().len() == narrowest);
    let (start, mut change) = (at.document.start_of(piece), fix.change.clone());
    change.edits = change.edits.into_iter().map(|edit| edit.unshifted(start)).collect();
    let is_fixed = |located: &&LocatedFinding| {
        at.document.visit(piece, |context| Some(is_fixed_by(context, &located.finding, &change))) == Some(true)
    };
    at.fixes().all(|fix| fix.priority != Priority::High) && findings.iter().any(is_fixed)
}

/// A hint needs no fix. Nor does a test that we cannot update, whose only fix would revert the author's change.
fn needs_a_fix(located: &LocatedFinding) -> bool {
    let finding = &located.finding;
    let cannot_be_updated =
        finding.rule == &TEST_EXPECTS && finding.fixes.iter().all(|fix| fix.change.intents.is_empty());
    !finding.is_quiet && finding.severity != Severity::Hint && !cannot_be_updated
}

fn is_flagged(located: &LocatedFinding) -> bool {
    located.finding.severity <= Severity::Warning
}
