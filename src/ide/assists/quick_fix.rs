//! The fixes that the rules have attached to the findings at the cursor.

use super::assist::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::cards::change::{Change, EditIntent};
use crate::cards::document::{LocatedFinding, PieceId};
use crate::ide::rename::id_in_tests;
use crate::ide::working_copy::WorkingCopy;

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: false, offer };

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    for located in at.findings() {
        for mut action in fixes(located) {
            if action.fix.change.intents.iter().any(|it| matches!(it, EditIntent::Expect { .. })) {
                log_test_values(at.copy, at.document.piece_at(located.origin)?, &mut action.fix.change);
            }
            menu.add_unless_offered(action);
        }
    }
    Some(())
}

/// The quick fixes of one finding.
pub fn fixes(located: &LocatedFinding) -> impl Iterator<Item = Action> {
    let fixes = &located.finding.fixes;
    // Only the command line can change how the file is saved.
    fixes.iter().enumerate().filter(|(_, fix)| !fix.only_changes_encoding()).map(|(index, fix)| Action {
        is_preferred: index == 0 && (fix.safe || (fixes.len() == 1 && fix.change.intents.is_empty())),
        finding: Some(located.clone()),
        ..Action::new(fix.clone().shifted(located.origin))
    })
}

/// The values that a fix writes into the tests are logged like an update's, so that a later update may replace them.
fn log_test_values(copy: &WorkingCopy, piece: PieceId, change: &mut Change) {
    if let (Some(_), Some(key), Some(id)) = (copy.baseline, copy.key_of(piece), id_in_tests(copy, piece)) {
        copy.log_test_values(&key, &copy.origin(piece, &key), &id, change);
    }
}
