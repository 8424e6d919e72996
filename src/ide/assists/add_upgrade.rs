//! "Add upgrade (DAMAGE 4 → 6)", and its cheaper and longer variants, anywhere in a card that has no upgrade.

use super::assist::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::cards::diagnostics::{Fix, Fixes, Priority};
use crate::cards::document::{LocatedFinding, PieceId};
use crate::cards::model::Card;
use crate::cards::rules::MISSING_UPGRADE;
use crate::ide::scaffold::{ADD_UPGRADE, TITLE, scaffolds};

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: true, offer };

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    let piece = card_without_upgrade(at)?;
    let is_missing_upgrade = |located: &LocatedFinding| located.finding.rule == &MISSING_UPGRADE;
    let finding = at.document.findings_in(piece, Fixes::Skip).into_iter().find(is_missing_upgrade);
    // Editors move a preferred action to the top, where it would hide the fix of a typo under the cursor.
    let is_best_here = menu.actions.is_empty()
        || (at.findings().iter().any(is_missing_upgrade)
            && menu.actions.iter().all(|action| action.fix.priority == Priority::Low));
    match scaffolds(at.document, piece) {
        Ok(scaffolds) => {
            for (index, scaffold) in scaffolds.into_iter().enumerate() {
                let (is_preferred, is_optional, finding) = (index == 0 && is_best_here, index > 0, finding.clone());
                menu.add(Action { is_preferred, is_optional, finding, ..Action::new(scaffold.fix) });
            }
        }
        Err(refusal) => {
            let disabled = Some(refusal.to_string().into());
            menu.add(Action { disabled, finding, ..Action::new(Fix::new(ADD_UPGRADE, TITLE, [])) });
        }
    }
    Some(())
}

/// The first such card that the selection touches.
fn card_without_upgrade(at: &AssistContext) -> Option<PieceId> {
    let lacks_upgrade = |card: &Card| card.base.node.member("upgrade").is_none_or(|upgrade| upgrade.node.is_null());
    let is_here = |piece: PieceId, card: &Card| lacks_upgrade(card) && at.touches(piece, card.base.node.span);
    at.pieces().find(|&piece| at.document.with_card(piece, |card| is_here(piece, card).then_some(())).is_some())
}
