//! The fixes that the rules have attached to the findings at the cursor.

use super::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::document::LocatedFinding;

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: false, offer };

fn offer(at: &AssistContext<'_>, menu: &mut Menu) -> Option<()> {
    at.findings().iter().flat_map(fixes).for_each(|action| menu.add_unless_offered(action));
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
