//! "Scaffold the upgrade again", in an upgrade: writes over its numbers and its description.

use super::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::ide::update::{details, rebalance};
use crate::rules::{Fix, flag_if_breaks_test};

pub const ASSIST: Assist = Assist { kind: ActionKind::Rewrite, is_about_card: true, offer };

fn offer(at: &AssistContext<'_>, menu: &mut Menu) -> Option<()> {
    let piece = at.piece()?;
    let fix = at.document.visit(piece, |context| {
        context.card.as_ref().filter(|card| at.touches_key(piece, card.base.node, &["upgrade"]))?;
        let (card, cooldown) = (rebalance(context)?, context.facts.game.cooldown);
        let mut plan = card.scaffold_again()?;
        plan.changes.extend(cooldown.and_then(|steps| steps.slowdown(&card.base.effects, &card.scaffold().effects)));
        let mut fix = Fix::new("scaffold-again", format!("Scaffold the upgrade again{}", details(&plan)), plan.edits);
        flag_if_breaks_test(context, &mut fix);
        Some(fix.shifted(at.document.start_of(piece)))
    })?;
    let disabled = fix.change.is_empty().then_some("The upgrade is what the scaffold would write".into());
    menu.add_unless_offered(Action { disabled, ..Action::new(fix) });
    Some(())
}
