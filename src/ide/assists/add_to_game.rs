//! "Add the card to the game": lists a new card in the pool and in the tests, in one step.

use super::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::document::{Document, PieceId};
use crate::edit::{Change, EditIntent};
use crate::ide::scaffold::scaffolds;
use crate::project::{IdList, ListKind};
use crate::rules::{Cards, Fix, Fixes, NOT_IN_POOL, Severity};

/// Each new card may need a scaffold.
const MAX_NEW_CARDS: usize = 50;

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: true, offer };
pub const ON_THE_FILE: Assist = Assist { kind: ActionKind::AddAll, is_about_card: false, offer: offer_for_all };

fn offer(at: &AssistContext<'_>, menu: &mut Menu) -> Option<()> {
    // It stands in for the fixes that would add the id to one list each, so it shows where they do.
    at.fixes().flat_map(|fix| &fix.change.intents).find(|intent| matches!(intent, EditIntent::Add { .. }))?;
    let (document, piece) = (at.document, at.piece()?);
    let title = format!("Add the card to the game{}", remark(document, &[piece]));
    menu.put_first(vec![Fix::of("add-to-game", title, addition(document, piece)?)], at.findings().first());
    Some(())
}

fn offer_for_all(at: &AssistContext<'_>, menu: &mut Menu) -> Option<()> {
    let document = at.document;
    let additions = document.pieces().filter_map(|piece| Some((piece, addition(document, piece)?)));
    let (pieces, changes): (Vec<PieceId>, Vec<Change>) = additions.take(MAX_NEW_CARDS + 1).unzip();
    if (2..=MAX_NEW_CARDS).contains(&pieces.len()) {
        let mut all = Change::default();
        changes.into_iter().for_each(|change| all.absorb(change));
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

/// `None` unless the pool or a test's set of ids lacks the card, and should have it.
fn addition(document: &Document, piece: PieceId) -> Option<Change> {
    let (id, facts) = (document.id_of(piece)?, document.facts());
    let lacks = |kind: ListKind| facts.lists(kind).any(|list| !list.contains(id));
    let is_wanted_in_pool = || {
        let findings = document.findings_in(piece, Fixes::Skip);
        findings
            .iter()
            .any(|located| located.finding.rule == &NOT_IN_POOL && located.finding.severity != Severity::Hint)
    };
    let lists =
        [(ListKind::Pool, lacks(ListKind::Pool) && is_wanted_in_pool()), (ListKind::AllIds, lacks(ListKind::AllIds))];
    let add = |list: ListKind| EditIntent::Add { list, id: id.into() };
    let intents: Vec<EditIntent> = lists.into_iter().filter(|&(_, is_due)| is_due).map(|(list, _)| add(list)).collect();
    let mut change = (!intents.is_empty()).then_some(Change { edits: Vec::new(), intents })?;
    change.intents.extend(document.count().and_then(EditIntent::expect_count));
    if document.visit(piece, |context| Some(context.card.as_ref()?.upgrade.is_absent()))? {
        let may_wait = facts.game.enforcing_tests.upgrades.is_none()
            && facts.pending.as_ref().is_none_or(|pending| pending.is_editable());
        match (!may_wait).then(|| scaffolds(document, piece).ok()).flatten() {
            Some(mut scaffolds) => change.absorb(scaffolds.swap_remove(0).fix.change),
            None => change.intents.push(add(ListKind::Pending)),
        }
    }
    Some(change)
}
