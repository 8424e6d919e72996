//! "Make this a new card", on what a pasted card still shares with its original.

use super::assist::{ActionKind, Assist, AssistContext, Menu};
use crate::cards::diagnostics::{Fix, Fixes};
use crate::cards::document::{LocatedFinding, PieceId};
use crate::cards::facts::ListKind;
use crate::cards::rules::{DUPLICATE_ID, DUPLICATE_NAME, SHARED_ARTWORK};
use crate::cards::syntax::{excerpt, line_and_column};
use crate::ide::new_card::make_new;
use crate::ide::working_copy::WorkingCopy;

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: true, offer };

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    let (document, piece) = (at.document, at.piece()?);
    let id = document.id_of(piece)?;
    let is_leftover =
        |located: &LocatedFinding| [&DUPLICATE_ID, &DUPLICATE_NAME, &SHARED_ARTWORK].contains(&located.finding.rule);
    let is_here = at.findings().iter().any(is_leftover)
        || (at.card_at_id().is_some() && document.findings_in(piece, Fixes::Skip).iter().any(is_leftover));
    let copy = match document.cards_with_id(id)[..] {
        _ if !is_here => return None,
        [_] => is_new(at.copy, id).then_some(piece)?,
        ref twins => copy_among(at.copy, twins, piece),
    };
    let new = make_new(at.copy, copy)?;
    let (line, _) = line_and_column(document.text(), document.start_of(copy));
    let which = if copy == piece { "this".into() } else { format!("the copy at line {line}") };
    let fix = Fix::of("make-new-card", format!("Make {which} a new card, {}", excerpt(&new.id)), new.change);
    menu.put_first(vec![fix], at.findings().first());
    Some(())
}

/// Whether the card is new. A card that the game has always had may share a name through some other mistake.
fn is_new(cards: &WorkingCopy, id: &str) -> bool {
    let facts = cards.document.facts();
    let mut lists = facts.lists(ListKind::Pool).chain(facts.lists(ListKind::AllIds)).peekable();
    !cards.is_committed(id) || (lists.peek().is_some() && lists.all(|list| !list.contains(id)))
}

/// Which of the cards with one id is the copy. The finding is on the later card, but a copy can be pasted above its
/// original, which must keep its id.
fn copy_among(cards: &WorkingCopy, twins: &[PieceId], later: PieceId) -> PieceId {
    match twins.iter().find(|&&twin| cards.is_changed(twin)) {
        Some(&edited) if !cards.is_changed(later) => edited,
        _ => later,
    }
}
