//! Finishes the author's change to a card: the rest of the card follows it, and so do the tests that pin its values.

use super::rename::former_id;
use crate::changes::{CardEdits, Followed, Pin, PlainCard, Sentences, Trail, Watcher, guess, pins};
use crate::document::{Document, PieceId};
use crate::edit::{Change, EditIntent};
use crate::java::FieldAssertion;
use crate::model::list;
use crate::rules::{CardContext, Fix, TestUpdates, flag_if_breaks_test, test_updates};
use crate::syntax::{Edit, apply_edits, word_edits_between};

const UPDATE_CARD: &str = "update-card";
const UPDATE_CARD_AND_TESTS: &str = "update-card-and-tests";

/// One reading of the author's change. Its fix is empty if the card and its tests need nothing.
pub struct CardUpdate {
    /// "the text and upgrade (upgrade's DAMAGE 6 → 14)".
    pub summary: String,
    pub fix: Fix,
    /// If `fix` changes tests: the same, for the card alone.
    pub without_tests: Option<Fix>,
    /// Why the upgrade is left as it is.
    pub(super) upgrade_fault: Option<String>,
    /// Where the effects and the text disagree, if either may be the author's last change.
    pub(super) mismatch: Option<String>,
}

/// What follows from the author's change to a card. There are two readings if we cannot tell what the change was.
pub fn follow_change(document: &Document, piece: PieceId) -> Vec<CardUpdate> {
    let Some(trail) = document.trail_of(piece) else { return Vec::new() };
    let readings = trail.readings(document.facts());
    readings.into_iter().filter_map(|reading| update(document, piece, None, reading, Some(trail))).collect()
}

/// For a card that disagrees with itself though no change explains why. Its base's effects count as right in the first
/// reading, and the numbers of its texts in the second.
pub fn mend(document: &Document, piece: PieceId) -> Vec<CardUpdate> {
    let facts = document.facts();
    let card = document.card_text(piece).and_then(|card| PlainCard::read(&card.text, &facts.vocabulary));
    let readings = card.map(|card| guess(&card, Sentences::Correct, facts)).unwrap_or_default();
    readings.into_iter().filter_map(|reading| update(document, piece, None, reading, None)).collect()
}

/// What follows from `first`, an edit to a card that the author has asked us to make, together with that edit.
pub fn follow_edit(document: &Document, piece: PieceId, first: &Edit) -> Option<CardUpdate> {
    let (mut card, facts) = (document.card_text(piece)?, document.facts());
    let mut trail = document
        .trail_of(piece)
        .cloned()
        .unwrap_or_else(|| Trail::new(&card.id, Some(card.clone()), &facts.vocabulary));
    card.text = apply_edits(&card.text, std::slice::from_ref(first)).text;
    trail.see(card, Watcher::Editor, facts);
    let [reading] = <[Followed; 1]>::try_from(trail.readings(facts)).ok()?;
    update(document, piece, Some(first), reading, Some(&trail))
}

/// " (DAMAGE 6 → 14); check the text", for the end of a title.
pub fn details(changes: &[String], needs_a_look: bool) -> String {
    let changes = if changes.is_empty() { String::new() } else { format!(" ({})", changes.join("; ")) };
    changes + if needs_a_look { "; check the text" } else { "" }
}

/// `reading` is of the card as it is after the edit `first`.
fn update(
    document: &Document,
    piece: PieceId,
    first: Option<&Edit>,
    reading: Followed,
    trail: Option<&Trail>,
) -> Option<CardUpdate> {
    // Until a rename is finished, the tests know the card by its old id.
    let id = former_id(document, piece).or_else(|| document.id_of(piece).map(String::from))?;
    let start = document.start_of(piece);
    document.visit(piece, |context| {
        let edits = edits_towards(context, first, &reading)?;
        let mut tests = tests_to_update(context, &id, &edits, &reading, trail);
        let details = details(&edits.changes, reading.remarks.needs_a_look);
        let (mut fix_id, mut parts, mut without_tests) = (UPDATE_CARD, edits.parts.clone(), None);
        if !tests.intents.is_empty() {
            (fix_id, without_tests) = (UPDATE_CARD_AND_TESTS, card_alone(context, &edits, &details));
            parts.push("tests");
            tests.intents.extend(document.history().test_files.intents(&id, context.facts));
        }
        let summary = format!("the {}{details}{}", list(&parts, "and"), tests.remark);
        let change = Change { edits: edits.edits, intents: tests.intents };
        Some(CardUpdate {
            fix: Fix::of(fix_id, format!("Update {summary}"), change).shifted(start),
            summary,
            without_tests: without_tests.map(|fix| fix.shifted(start)),
            upgrade_fault: reading.remarks.upgrade_fault.clone(),
            mismatch: reading.remarks.mismatch.clone(),
        })
    })
}

/// From the card as it is now to the one that the reading calls for. They include `first`.
fn edits_towards(context: &CardContext<'_>, first: Option<&Edit>, reading: &Followed) -> Option<CardEdits> {
    let card = &context.piece.text[..context.piece.sound_node()?.span.end];
    let edited = apply_edits(card, first.cloned().as_slice()).text;
    let mut edits = CardEdits::towards(&reading.card, &edited, &context.facts.vocabulary)?;
    if first.is_some() {
        edits.edits = word_edits_between(card, &apply_edits(&edited, &edits.edits).text);
    }
    Some(edits)
}

fn card_alone(context: &CardContext<'_>, edits: &CardEdits, details: &str) -> Option<Fix> {
    if edits.edits.is_empty() {
        return None;
    }
    let title = format!("Update the {}{details}", list(&edits.parts, "and"));
    let mut fix = Fix::new(UPDATE_CARD, title, edits.edits.clone());
    flag_if_breaks_test(context, &mut fix);
    Some(fix)
}

fn tests_to_update(
    context: &CardContext<'_>,
    id: &str,
    edits: &CardEdits,
    reading: &Followed,
    trail: Option<&Trail>,
) -> TestUpdates {
    let is_outdated = |assertion: &FieldAssertion| {
        let is_held_back = assertion.path.in_upgrade && reading.remarks.upgrade_fault.is_some();
        !is_held_back && trail.is_none_or(|trail| trail.is_outdated(&Pin::of(assertion), &reading.card))
    };
    let mut tests = test_updates(context, &edits.edits, id, is_outdated);

    // What an earlier update wrote for an effect that has since gone is taken back.
    let Some((trail, origin)) = trail.and_then(|trail| Some((trail, trail.origin()?))) else { return tests };
    for pin in pins([id].into_iter(), context.facts) {
        if reading.card.value_at(&pin.path).is_none()
            && trail.has_held(&pin)
            && let Some(value) = origin.value_at(&pin.path).filter(|value| *value != pin.value)
        {
            tests.intents.push(EditIntent::Expect { card: id.into(), path: pin.path, value });
        }
    }
    tests
}
