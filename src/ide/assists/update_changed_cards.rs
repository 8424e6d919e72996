//! "Update the changed cards": finishes a whole balance pass in one step.

use super::{Action, ActionKind, Assist, AssistContext, Demand, Menu};
use crate::document::Document;
use crate::edit::EditIntent;
use crate::ide::Abilities;
use crate::ide::update_all::{Updates, update_changed_cards};
use crate::rules::Fix;

const ID: &str = "update-changed-cards";
const TITLE: &str = "Update the changed cards";
/// How many updates may be built on a cursor move, for a client that cannot fetch an edit later.
const MAX_CHEAP_UPDATES: usize = 50;

pub const ASSIST: Assist = Assist { kind: ActionKind::UpdateAll, is_about_card: false, offer };

fn offer(at: &AssistContext<'_>, menu: &mut Menu) -> Option<()> {
    let document = at.document;
    let changed =
        document.pieces().filter(|&piece| document.trail_of(piece).is_some()).take(MAX_CHEAP_UPDATES + 1).count();
    menu.add(match at.demand {
        _ if changed == 0 => return None,
        Demand::Later => Action::deferred(ID, TITLE),
        Demand::IfCheap if changed > MAX_CHEAP_UPDATES => return None,
        _ => Action::new(update_cards_action(document, at.editor).ok().filter(does_something)?),
    });
    Some(())
}

/// The fix, or else why there is none. If it can only leave cards alone, its change is just the notes that say so.
pub fn update_cards_action(document: &Document, editor: Abilities) -> Result<Fix, String> {
    if document.is_broken() {
        return Err("The file has syntax errors; fix them first".into());
    }
    let Updates { mut change, done, skipped } = update_changed_cards(document, editor);
    if done.is_empty() && skipped.is_empty() {
        return Err("No changed card needs an update".into());
    }
    change.intents.extend(done.into_iter().map(EditIntent::Tell));
    change.intents.extend(skipped.into_iter().map(EditIntent::Warn));
    Ok(Fix::of(ID, TITLE, change))
}

fn does_something(fix: &Fix) -> bool {
    fix.change.intents.iter().any(|intent| matches!(intent, EditIntent::Tell(_)))
}
