//! "Finish renaming `jab` to `poke`", on an id that was typed over: does the rest of what Rename would have done.

use super::assist::{ActionKind, Assist, AssistContext, Menu};
use crate::cards::diagnostics::Fix;
use crate::cards::syntax::excerpt;
use crate::ide::rename::{former_id, rename_elsewhere};

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: true, offer };

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    let (document, piece) = (at.document, at.card_at_id()?);
    let (old, new) = (former_id(at.copy, piece)?, document.id_of(piece)?);
    let title = format!("Finish renaming {} to {}", excerpt(&old), excerpt(new));
    let mut change = rename_elsewhere(at.copy, piece, &old, new, at.editor);
    change.intents.extend(at.copy.log_id(piece, &change.edits));
    menu.put_first(vec![Fix::of("finish-rename", title, change)], at.findings().first());
    Some(())
}
