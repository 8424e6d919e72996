//! Finishes the author's change to a card: the rest of the card follows it, and so do the tests that pin its values.

use super::membership::{addition, awaits_addition, deleted_ids, has_sound_ids, presumed_sets, removal};
use super::rename::{Abilities, follow_id, former_id};
use crate::changes::{CardEdits, Followed, Pin, PlainCard, Sentences, Trail, Watcher, guess, pins};
use crate::document::{Document, PieceId};
use crate::edit::{Change, EditIntent};
use crate::java::FieldAssertion;
use crate::model::drafts::picture_of;
use crate::model::list;
use crate::rules::{CardContext, Cards, Fix, TestUpdates, flag_if_breaks_test, test_updates};
use crate::syntax::{Edit, apply_edits, excerpt, word_edits_between};

/// One reading of the author's change. Its fix is empty if the card and its tests need nothing.
pub struct CardUpdate {
    /// "the text and upgrade (upgrade's DAMAGE 6 → 14)".
    pub summary: String,
    pub fix: Fix,
    /// If `fix` changes tests: the same, for the card alone.
    pub without_tests: Option<Fix>,
    /// Why the upgrade is left as it is.
    upgrade_fault: Option<String>,
    mismatch: Option<String>,
}

/// The update of every changed card.
#[derive(Default)]
pub struct Updates {
    pub change: Change,
    /// A sentence for each thing that the change does.
    pub done: Vec<String>,
    /// A sentence for each card that it leaves alone.
    pub skipped: Vec<String>,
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

pub fn update_changed_cards(document: &Document, editor: Abilities) -> Updates {
    let (mut updates, mut former_ids) = (Updates::default(), Vec::new());
    for piece in document.pieces().filter(|&piece| document.trail_of(piece).is_some()) {
        let Some(id) = document.id_of(piece) else { continue };
        let name = excerpt(id);
        if let Some(old) = former_id(document, piece) {
            let change = follow_id(document, piece, &old, id, editor);
            // Nothing is left of a rename whose picture cannot move, once no list has the old id.
            if !change.edits.is_empty()
                || document.facts().every_list().chain(presumed_sets(document)).any(|list| list.contains(&old))
                || change.moves().next().is_some()
            {
                updates.change.absorb(change);
                updates.done.push(format!("Renamed {} to {name} in the other files.", excerpt(&old)));
            }
            former_ids.push((old, piece));
        }
        match &follow_change(document, piece)[..] {
            [] if document.is_changed(piece) => {
                updates.skipped.push(format!("Left {name} alone: it has an error that you need to mend first."));
            }
            [] => {}
            [CardUpdate { summary, fix, upgrade_fault, .. }] => {
                if !fix.change.is_empty() {
                    updates.change.absorb(fix.change.clone());
                    updates.done.push(format!("{name}: updated {summary}."));
                }
                updates
                    .skipped
                    .extend(upgrade_fault.iter().map(|fault| format!("Left the upgrade of {name} alone: {fault}.")));
            }
            [first, second, ..] => updates.skipped.push(format!("Left {name} alone: {}", both_readings(first, second))),
        }
    }
    finish_additions_and_removals(document, &former_ids, &mut updates);
    updates
}

/// `renamed` has the former id of each card whose rename is being finished. Such a card has neither come nor gone.
fn finish_additions_and_removals(document: &Document, renamed: &[(String, PieceId)], updates: &mut Updates) {
    let (facts, Some(count)) =
        (document.facts(), document.count().filter(|&count| count > 0 && has_sound_ids(document)))
    else {
        return;
    };
    let is_renamed = |piece: PieceId| renamed.iter().any(|&(_, other)| other == piece);
    for piece in document.pieces().filter(|&piece| awaits_addition(document, piece) && !is_renamed(piece)) {
        let Some((id, change)) = document.id_of(piece).zip(addition(document, piece)) else { continue };
        updates.change.absorb(change);
        let picture = document.visit(piece, |context| Some(context.card.as_ref()?.texture_path.get()?.to_owned()));
        let is_missing =
            |path: &String| facts.artwork.as_ref().is_some_and(|artwork| artwork.place_for(path).is_some());
        let missing = picture.filter(|path| *path == picture_of(id)).filter(is_missing);
        updates.change.intents.extend(missing.map(EditIntent::Placeholder));
        updates.done.push(format!("Added {} to the game's lists.", excerpt(id)));
    }
    for id in deleted_ids(document).into_iter().filter(|id| renamed.iter().all(|(old, _)| old != id)) {
        updates.change.intents.extend(removal(document, id, count));
        updates.done.push(format!("Took {} out of the game's lists and cases.", excerpt(id)));
    }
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

fn both_readings(first: &CardUpdate, second: &CardUpdate) -> String {
    if let Some(mismatch) = first.mismatch.as_ref().or(second.mismatch.as_ref()) {
        return format!("{mismatch}, and either may be your last change. Write the number that you want in both.");
    }
    let (one, other) = (&first.summary, &second.summary);
    if first.fix.change.is_empty() {
        return format!("you may have undone the update of {other}, or typed over it. A quick fix makes it again.");
    }
    format!("your change may call for an update of {one}, or else of {other}. Each is a quick fix.")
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
    document.visit(piece, |context| {
        let card = &context.piece.text[..context.piece.sound_node()?.span.end];
        let edited = apply_edits(card, first.cloned().as_slice()).text;
        let mut edits = CardEdits::towards(&reading.card, &edited, &context.facts.vocabulary)?;
        if first.is_some() {
            edits.edits = word_edits_between(card, &apply_edits(&edited, &edits.edits).text);
        }
        let mut tests = tests_to_update(context, &id, &edits, &reading, trail);
        let describe = |parts: &[&str], remark: &str| {
            format!("the {}{}{remark}", list(parts, "and"), details(&edits.changes, reading.remarks.needs_a_look))
        };

        let (mut fix_id, mut parts, mut without_tests) = ("update-card", edits.parts.clone(), None);
        if !tests.intents.is_empty() {
            if !edits.edits.is_empty() {
                let mut fix = Fix::new(fix_id, format!("Update {}", describe(&parts, "")), edits.edits.clone());
                flag_if_breaks_test(context, &mut fix);
                without_tests = Some(fix.shifted(document.start_of(piece)));
            }
            fix_id = "update-card-and-tests";
            parts.push("tests' card values");
            tests.intents.extend(document.history().test_files.intents(&id, context.facts));
        }
        let summary = describe(&parts, &tests.remark);
        let change = Change { edits: edits.edits.clone(), intents: tests.intents };
        Some(CardUpdate {
            fix: Fix::of(fix_id, format!("Update {summary}"), change).shifted(document.start_of(piece)),
            summary,
            without_tests,
            upgrade_fault: reading.remarks.upgrade_fault.clone(),
            mismatch: reading.remarks.mismatch.clone(),
        })
    })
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
