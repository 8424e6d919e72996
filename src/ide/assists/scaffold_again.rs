//! "Scaffold the upgrade again", in an upgrade: writes over its numbers and its description.

use super::rebalance::{fix_of_plan, rebalance, touches_key};
use super::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::rules::flag_if_breaks_test;

pub const ASSIST: Assist = Assist { kind: ActionKind::Rewrite, is_about_card: true, offer };

fn offer(at: &AssistContext<'_>, menu: &mut Menu) -> Option<()> {
    let piece = at.piece()?;
    let fix = at.document.visit(piece, |context| {
        context.card.as_ref().filter(|card| touches_key(at, piece, card.base.node, &["upgrade"]))?;
        let mut fix =
            fix_of_plan("scaffold-again", "Scaffold the upgrade again", &rebalance(context)?.scaffold_again()?);
        flag_if_breaks_test(context, &mut fix);
        Some(fix.shifted(at.document.start_of(piece)))
    })?;
    let disabled = fix.change.is_empty().then_some("The upgrade is what the scaffold would write".into());
    menu.add_unless_offered(Action { disabled, ..Action::new(fix) });
    Some(())
}
