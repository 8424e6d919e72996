//! Finishes every change at once: the cards that have changed, been renamed, come or gone.

use super::membership::{addition, awaits_addition, deleted_ids, has_sound_ids, presumed_sets, removal};
use super::rename::{Abilities, follow_id, former_id};
use super::update::{CardUpdate, follow_change};
use crate::document::{Document, PieceId};
use crate::edit::{Change, EditIntent};
use crate::model::drafts::picture_of;
use crate::rules::Cards;
use crate::syntax::excerpt;

#[derive(Default)]
pub struct Updates {
    pub change: Change,
    /// A sentence for each thing that the change does.
    pub done: Vec<String>,
    /// A sentence for each card that it leaves alone.
    pub skipped: Vec<String>,
}

/// A card whose rename is being finished. It has neither come nor gone.
struct RenamedCard {
    piece: PieceId,
    old_id: String,
}

pub fn update_changed_cards(document: &Document, editor: Abilities) -> Updates {
    let (mut updates, mut renamed) = (Updates::default(), Vec::new());
    for piece in document.pieces().filter(|&piece| document.trail_of(piece).is_some()) {
        let Some(id) = document.id_of(piece) else { continue };
        if let Some(old_id) = former_id(document, piece) {
            updates.finish_rename(document, renamed.push_mut(RenamedCard { piece, old_id }), id, editor);
        }
        updates.follow(document, piece, id);
    }
    let Some(count) = document.count().filter(|&count| count > 0 && has_sound_ids(document)) else { return updates };
    for piece in document.pieces().filter(|&piece| awaits_addition(document, piece)) {
        if renamed.iter().all(|card| card.piece != piece) {
            updates.add_to_lists(document, piece);
        }
    }
    for id in deleted_ids(document).into_iter().filter(|id| renamed.iter().all(|card| card.old_id != *id)) {
        updates.change.intents.extend(removal(document, id, count));
        updates.done.push(format!("Took {} out of the game's lists and cases.", excerpt(id)));
    }
    updates
}

impl Updates {
    fn finish_rename(&mut self, document: &Document, card: &RenamedCard, id: &str, editor: Abilities) {
        let change = follow_id(document, card.piece, &card.old_id, id, editor);
        let mut lists = document.facts().every_list().chain(presumed_sets(document));
        let is_listed = lists.any(|list| list.contains(&card.old_id));
        // Nothing is left of a rename whose picture cannot move, once no list has the old id.
        if is_listed || !change.edits.is_empty() || change.moves().next().is_some() {
            self.change.absorb(change);
            self.done.push(format!("Renamed {} to {} in the other files.", excerpt(&card.old_id), excerpt(id)));
        }
    }

    fn follow(&mut self, document: &Document, piece: PieceId, id: &str) {
        let name = excerpt(id);
        match &follow_change(document, piece)[..] {
            [] if document.is_changed(piece) => {
                self.skipped.push(format!("Left {name} alone: it has an error that you need to mend first."));
            }
            [] => {}
            [CardUpdate { summary, fix, upgrade_fault, .. }] => {
                if !fix.change.is_empty() {
                    self.change.absorb(fix.change.clone());
                    self.done.push(format!("{name}: updated {summary}."));
                }
                if let Some(fault) = upgrade_fault {
                    self.skipped.push(format!("Left the upgrade of {name} alone: {fault}."));
                }
            }
            [first, second, ..] => self.skipped.push(format!("Left {name} alone: {}", both_readings(first, second))),
        }
    }

    fn add_to_lists(&mut self, document: &Document, piece: PieceId) {
        let Some((id, addition)) = document.id_of(piece).zip(addition(document, piece)) else { return };
        self.change.absorb(addition.change);
        self.change.intents.extend(missing_picture(document, piece, id).map(EditIntent::Placeholder));
        let upgrade = addition.upgrade.map(|changes| format!(", with an upgrade ({changes})")).unwrap_or_default();
        self.done.push(format!("Added {} to the game's lists{upgrade}.", excerpt(id)));
    }
}

/// The card's texturePath, if that is the usual one and no file is there.
fn missing_picture(document: &Document, piece: PieceId, id: &str) -> Option<String> {
    let path = document.visit(piece, |context| Some(context.card.as_ref()?.texture_path.get()?.to_owned()))?;
    (path == picture_of(id) && document.facts().artwork.as_ref()?.place_for(&path).is_some()).then_some(path)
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
