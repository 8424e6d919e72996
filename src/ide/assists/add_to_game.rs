//! "Add the card to the game": lists a new card in the pool and in the tests, in one step.

use super::{ActionKind, Assist, AssistContext, Menu};
use crate::document::{Document, PieceId};
use crate::edit::{Change, EditIntent};
use crate::ide::scaffold::scaffolds;
use crate::project::ListKind;
use crate::rules::{Cards, Fix, Fixes, NOT_IN_POOL, Severity};

/// Each new card may need a scaffold, and the editor asks whenever the cursor moves.
const MAX_NEW_CARDS: usize = 50;

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: true, offer };

fn offer(at: &AssistContext<'_>, menu: &mut Menu) -> Option<()> {
    // It stands in for the fixes that would add the id to one list each, so it shows where they do.
    at.fixes().flat_map(|fix| &fix.change.intents).find(|intent| matches!(intent, EditIntent::Add { .. }))?;
    let document = at.document;
    let mut fixes = vec![Fix::of("add-to-game", "Add the card to the game", addition(document, at.piece()?)?)];
    let new: Vec<Change> =
        document.pieces().filter_map(|piece| addition(document, piece)).take(MAX_NEW_CARDS + 1).collect();
    if (2..=MAX_NEW_CARDS).contains(&new.len()) {
        let (title, mut all) = (format!("Add all {} new cards to the game", new.len()), Change::default());
        new.into_iter().for_each(|change| all.absorb(change));
        fixes.push(Fix::of("add-all-to-game", title, all));
    }
    menu.put_first(fixes, at.findings().first());
    Some(())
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
