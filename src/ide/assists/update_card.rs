//! "Update the text, upgrade and tests' card values": finishes the author's change to a card.
//!
//! After `"value": 4` has become `9`, it makes "Deal 4 damage." say 9, gives the upgrade a value above 9, and has the
//! tests expect both. If the text was changed first, the effect follows instead.

use super::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::document::{LocatedFinding, PieceId};
use crate::ide::update::{CardUpdate, follow_base, follow_change};
use crate::model::Side;
use crate::rules::{Fix, Fixes, Priority, Severity};

/// The fields that the rest of a card follows from.
const CAUSES: &[&str] = &["effects", "cost", "name", "rarity", "target"];

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: true, offer };

/// Where in the card the cursor is.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    BaseCause,
    Description,
    Upgrade,
    Elsewhere,
}

fn offer(at: &AssistContext<'_>, menu: &mut Menu) -> Option<()> {
    let (document, piece) = (at.document, at.piece()?);
    let place = place(at, piece)?;
    let in_card = document.findings_in(piece, Fixes::Skip);
    let is_flagged = |located: &LocatedFinding| located.finding.severity <= Severity::Warning;
    // Where nothing else can tell which of a number's two places is the new one, the cursor does.
    let side = if place == Place::Description { Side::Text } else { Side::Effect };
    let agreed = document.agreed_numbers(piece);

    let (update, is_first) = match follow_change(document, piece, agreed.as_ref(), Some(side)) {
        Ok(Some(update)) => (update, place != Place::Elsewhere || at.fixes().next().is_none()),
        _ if !in_card.iter().any(is_flagged) => return None,
        _ => {
            // This one could undo what the author has typed elsewhere in the card. So in a changed card it comes first
            // only where the author is on the base, and the upgrade has to be mended anyway.
            let has_error = in_card.iter().any(|located| located.finding.severity == Severity::Error);
            let breaks_test = menu.actions().first().is_some_and(|action| action.fix.breaks_test);
            let is_first = match document.is_changed(piece) {
                true => place == Place::BaseCause && has_error,
                false => matches!(place, Place::BaseCause | Place::Upgrade) || breaks_test,
            };
            let is_wanted = is_first || place == Place::BaseCause || at.findings().iter().any(is_flagged);
            (follow_base(document, piece).filter(|update| is_wanted && !update.fix.change.edits.is_empty())?, is_first)
        }
    };
    let CardUpdate { fix, without_tests, .. } = update;
    let fixes: Vec<Fix> = [fix].into_iter().chain(without_tests).collect();
    if is_first && at.fixes().all(|fix| fix.priority != Priority::High) {
        let worst = at.findings().iter().chain(&in_card).min_by_key(|located| located.finding.severity);
        menu.put_first(fixes, worst);
    } else {
        fixes.into_iter().take(1).for_each(|fix| menu.add_unless_offered(Action::new(fix)));
    }
    Some(())
}

fn place(at: &AssistContext<'_>, piece: PieceId) -> Option<Place> {
    at.document.visit(piece, |context| {
        let card = context.card.as_ref()?;
        Some(if at.touches_key(piece, card.base.node, CAUSES) {
            Place::BaseCause
        } else if card.versions().any(|version| at.touches_key(piece, version.node, &["description"])) {
            Place::Description
        } else if card.upgrade().is_some_and(|upgrade| at.touches_key(piece, upgrade.node, &["effects", "cost"])) {
            Place::Upgrade
        } else {
            Place::Elsewhere
        })
    })
}
