//! "Rewrite the description from the effects", on a description, whether or not it is wrong.

use super::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::ide::update::rebalance;
use crate::rules::{flag_if_breaks_test, rewrite_description};

pub const ASSIST: Assist = Assist { kind: ActionKind::Rewrite, is_about_card: true, offer };

fn offer(at: &AssistContext<'_>, menu: &mut Menu) -> Option<()> {
    let piece = at.piece()?;
    at.document.visit(piece, |context| {
        let (vocabulary, card) = (rebalance(context)?.vocabulary, context.card.as_ref()?);
        let at_cursor = card.versions().filter(|version| at.touches_key(piece, version.node, &["description"]));
        for mut fix in at_cursor.filter_map(|version| rewrite_description(card, version, vocabulary)) {
            flag_if_breaks_test(context, &mut fix);
            menu.add_unless_offered(Action::new(fix.shifted(at.document.start_of(piece))));
        }
        Some(())
    })
}
