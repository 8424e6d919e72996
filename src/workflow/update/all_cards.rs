//! Updates every card at once: those that were changed, renamed, added or removed.

use std::collections::BTreeSet;

use super::deriver::{PreferredSide, SidePreference, UpdateConflict, UpdateOptions};
use super::one_card::{CardUpdate, UpdateTarget};
use crate::cards::change::Change;
use crate::cards::diagnostics::CardIndex;
use crate::cards::diff::VersionKind;
use crate::cards::document::PieceId;
use crate::cards::syntax::excerpt;
use crate::ide::{
    ClientAbilities, WorkingCopy, add_to_game, deleted_ids, former_id, has_valid_ids, needs_adding, presumed_sets,
    remaining_uses, remove_from_game, rename_elsewhere,
};

/// Limits the search for tests that still use a removed card, since it reads every source.
const MAX_REMOVED: usize = 30;
const IN_A_TERMINAL: &str =
    "Run `cards-lsp update --from-text` if the text is right, or `--from-effects` if the effects are.";
const IN_AN_EDITOR: &str =
    "Put the cursor on whichever is right, the text or the effect, and take the first quick fix.";
const FOR_AN_UPGRADE: &str = "Change the upgrade yourself, or take the quick fix on its error.";

#[derive(Default)]
pub struct Updates {
    pub change: Change,
    /// A sentence for each thing that the change does.
    pub done: Vec<String>,
    /// A sentence for each thing that it leaves alone.
    pub skipped: Vec<String>,
}

/// `side` says which is right in a changed card whose text and effects disagree.
pub fn update_changed_cards(copy: &WorkingCopy, editor: ClientAbilities, side: Option<PreferredSide>) -> Updates {
    let (document, mut updates) = (copy.document, Updates::default());
    // A card whose rename is being finished, or is unsure, is neither added nor removed.
    let (mut renamed, mut old_ids) = (Vec::new(), Vec::new());
    for piece in document.pieces().filter(|&piece| copy.may_need_an_update(piece)) {
        let Some(id) = document.id_of(piece) else { continue };
        let old_id = former_id(copy, piece);
        if let Some(old_id) = &old_id {
            updates.finish_rename(copy, piece, old_id, editor);
        }
        if let Some(old_id) = old_id.or_else(|| updates.report_unsure_rename(copy, piece, id)) {
            renamed.push(piece);
            old_ids.push(old_id);
        }
        updates.update_card(copy, piece, editor.is_terminal, if copy.is_changed(piece) { side } else { None });
    }
    let Some(count) = document.count().filter(|&count| count > 0 && has_valid_ids(document)) else { return updates };
    for piece in document.pieces().filter(|&piece| needs_adding(copy, piece) && !renamed.contains(&piece)) {
        updates.add_to_lists(copy, piece);
    }
    for id in deleted_ids(copy).into_iter().filter(|id| !old_ids.iter().any(|old| old == id)) {
        updates.change.intents.extend(remove_from_game(copy, id, count));
        updates.done.push(format!("Took {} out of the game's lists and cases.", excerpt(id)));
    }
    let mut removed: BTreeSet<&str> = copy.committed_ids().chain(deleted_ids(copy)).collect();
    removed.retain(|id| document.card(id).is_none() && !old_ids.iter().any(|old| old == id));
    if !removed.is_empty() {
        document.pieces().flat_map(|piece| copy.former_ids(piece)).for_each(|id| _ = removed.remove(id.as_str()));
    }
    updates.skipped.extend(removed.into_iter().take(MAX_REMOVED).filter_map(|id| remaining_uses(copy, id)));
    updates
}

impl Updates {
    fn finish_rename(&mut self, copy: &WorkingCopy, piece: PieceId, old: &str, editor: ClientAbilities) {
        let Some(new) = copy.document.id_of(piece) else { return };
        let mut change = rename_elsewhere(copy, piece, old, new, editor);
        let is_listed = copy.document.facts().every_list().chain(presumed_sets(copy)).any(|list| list.contains(old));
        // Nothing is left of a rename whose picture cannot move, once no list has the old id.
        if is_listed || !change.edits.is_empty() || change.moves().next().is_some() {
            change.intents.extend(copy.log_id(piece, &change.edits));
            self.change.merge(change);
            self.done.push(format!("Renamed {} to {} in the other files.", excerpt(old), excerpt(new)));
        }
    }

    /// Returns the id that the card may have had. The author says that it is a new card by putting its id into a list.
    fn report_unsure_rename(&mut self, copy: &WorkingCopy, piece: PieceId, id: &str) -> Option<String> {
        let is_listed = |id: &str| copy.document.facts().every_list().any(|list| list.contains(id));
        let old = copy.unsure_id(piece).filter(|old| is_listed(old) && !is_listed(id))?;
        let (name, old_name) = (excerpt(id), excerpt(old));
        let advice =
            "If it is, change only the id first, and update. If it is a new card, add it to the pool and update again.";
        self.skipped.push(format!("Left the game's lists alone: {name} may be {old_name} under a new id. {advice}"));
        Some(old.into())
    }

    fn update_card(&mut self, copy: &WorkingCopy, piece: PieceId, is_terminal: bool, side: Option<PreferredSide>) {
        let Some((target, id)) = UpdateTarget::new(copy, piece).zip(copy.document.id_of(piece)) else { return };
        let (name, preference) = (excerpt(id), side.map(|side| SidePreference { side, only: None }));
        let update = target.update(UpdateOptions { preference, repairs: false });
        let Some(CardUpdate { summary, fix, conflict, left, .. }) = update else {
            if copy.is_changed(piece) {
                self.skipped.push(format!("Left {name} alone: it has an error that you need to fix first."));
            }
            return;
        };
        if !fix.change.is_empty() {
            self.change.merge(fix.change);
            self.done.push(format!("{name}: updated {summary}."));
        }
        if let Some(UpdateConflict { version, is_in_text, reason }) = conflict {
            let whose = if version == VersionKind::Base { "" } else { "the upgrade of " };
            let in_text = if is_terminal { IN_A_TERMINAL } else { IN_AN_EDITOR };
            let advice = if is_in_text { in_text } else { FOR_AN_UPGRADE };
            self.skipped.push(format!("Left {whose}{name} alone: {reason}. {advice}"));
        }
        self.skipped.extend(left.into_iter().map(|sentence| format!("{name}: {sentence}")));
    }

    fn add_to_lists(&mut self, copy: &WorkingCopy, piece: PieceId) {
        let Some((id, addition)) = copy.document.id_of(piece).zip(add_to_game(copy, piece)) else { return };
        self.change.merge(addition.change);
        let upgrade = addition.upgrade.map(|changes| format!(", with an upgrade ({changes})")).unwrap_or_default();
        self.done.push(format!("Added {} to the game's lists{upgrade}.", excerpt(id)));
    }
}
