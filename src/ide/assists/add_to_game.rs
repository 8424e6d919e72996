//! "Add the card to the game": lists a new card in the pool and in the tests, and makes its picture.

use super::assist::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::cards::change::{Change, EditIntent};
use crate::cards::diagnostics::Fix;
use crate::cards::document::{Document, PieceId};
use crate::cards::facts::{IdList, ListKind};
use crate::ide::membership::add_to_game;
use crate::ide::unlisted_card::MAX_NEW_CARDS;

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: true, offer };
pub const ON_THE_FILE: Assist = Assist { kind: ActionKind::AddAll, is_about_card: false, offer: offer_for_all };

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    // This action replaces the fixes that add the id to one list each, so it is shown where they are.
    let adds_id = |fix: &Fix| matches!(fix.change.intents[..], [EditIntent::Add { .. }]);
    at.fixes().find(|fix| adds_id(fix))?;
    let (document, piece) = (at.document, at.piece()?);
    let title = format!("Add the card to the game{}", remark(document, &[piece]));
    let fix = Fix::of("add-to-game", title, add_to_game(at.copy, piece)?.change);
    let joined = at.joined_finding();
    if joined.is_some() {
        menu.actions.retain(|action| !adds_id(&action.fix));
    }
    menu.put_first(vec![fix], joined.or(at.findings().first()));
    Some(())
}

fn offer_for_all(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    let document = at.document;
    let additions = document.pieces().filter_map(|piece| Some((piece, add_to_game(at.copy, piece)?.change)));
    let (pieces, changes): (Vec<PieceId>, Vec<Change>) = additions.take(MAX_NEW_CARDS + 1).unzip();
    if (2..=MAX_NEW_CARDS).contains(&pieces.len()) {
        let mut all = Change::default();
        changes.into_iter().for_each(|change| all.merge(change));
        let title = format!("Add all {} new cards to the game{}", pieces.len(), remark(document, &pieces));
        menu.add(Action::new(Fix::of("add-all-to-game", title, all)));
    }
    Some(())
}

/// Names a test whose ids we cannot add to, such as one that works them out from rows.
fn remark(document: &Document, cards: &[PieceId]) -> String {
    let lacks_one = |list: &&IdList| cards.iter().filter_map(|&card| document.id_of(card)).any(|id| !list.contains(id));
    let fixed = document.facts().lists(ListKind::AllIds).filter(lacks_one).find(|list| !list.is_editable());
    fixed.map(|list| format!("; {} still needs a change", list.file.class())).unwrap_or_default()
}
