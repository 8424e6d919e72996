//! "Rewrite the description from the effects", on a description, whether or not it is wrong.

use super::assist::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::cards::rules::{flag_if_breaks_test, rewrite_description};

pub const ASSIST: Assist = Assist { kind: ActionKind::Rewrite, is_about_card: false, offer };

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    let piece = at.piece()?;
    at.document.visit(piece, |context| {
        let card = context.card.as_ref().filter(|card| !context.piece.has_errors() && card.base.has_valid_effects())?;
        for version in card.versions().filter(|version| at.touches_key(piece, version.node, &["description"])) {
            // In the text itself, it must not be the row that Enter takes after the author has typed there.
            let is_on_key = at.touches(piece, version.description.read()?.key);
            if (is_on_key || !menu.actions.is_empty())
                && let Some(mut fix) = rewrite_description(card, version, &context.facts.vocabulary)
            {
                flag_if_breaks_test(context, &mut fix);
                let action = Action::new(fix.shifted(at.document.start_of(piece)));
                menu.add_unless_offered(Action { discards_work: true, ..action });
            }
        }
        Some(())
    })
}
