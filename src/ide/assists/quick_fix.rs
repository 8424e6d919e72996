//! The fixes that the rules have attached to the findings at the cursor.

use super::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::document::LocatedFinding;
use crate::edit::EditIntent;
use crate::ide::update::UpdateTarget;

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: false, offer };

fn offer(at: &AssistContext<'_>, menu: &mut Menu) -> Option<()> {
    for located in at.findings() {
        for mut action in fixes(located) {
            let has_test_values = action.fix.change.intents.iter().any(|it| matches!(it, EditIntent::Expect { .. }));
            if has_test_values && let Some(target) = UpdateTarget::new(at.copy, at.document.piece_at(located.origin)?) {
                target.note_test_values(&mut action.fix.change);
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
    fixes.iter().enumerate().filter(|(_, fix)| !fix.only_saves()).map(|(index, fix)| Action {
        is_preferred: index == 0 && (fix.safe || (fixes.len() == 1 && fix.change.intents.is_empty())),
        finding: Some(located.clone()),
        ..Action::new(fix.clone().shifted(located.origin))
    })
}
