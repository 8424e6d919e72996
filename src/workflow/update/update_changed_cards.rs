//! "Update the changed cards": finishes a whole balance pass in one step.

use super::all_cards::{Updates, update_changed_cards};
use super::{add_effect, update_card};
use crate::cards::change::EditIntent;
use crate::cards::diagnostics::Fix;
use crate::ide::{Action, ActionKind, Assist, AssistContext, ClientAbilities, Demand, Menu, WorkingCopy};

const ID: &str = "update-changed-cards";
const TITLE: &str = "Update the changed cards";
/// How many updates may be built on a cursor move, for a client that cannot fetch an edit later.
const MAX_CHEAP_UPDATES: usize = 50;

/// The assists of updating a card. The front end passes them to `ide`, which does not know them.
pub static UPDATE_ASSISTS: &[Assist] = &[update_card::ASSIST, add_effect::ASSIST, ASSIST];

const ASSIST: Assist = Assist { kind: ActionKind::UpdateAll, is_about_card: false, offer };

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    let changed = at.document.pieces().filter(|&piece| at.copy.baseline.is_some() && at.copy.may_need_an_update(piece));
    let changed = changed.take(MAX_CHEAP_UPDATES + 1).count();
    menu.add(match at.demand {
        _ if changed == 0 => return None,
        Demand::Later => Action::deferred(ID, TITLE),
        Demand::IfCheap if changed > MAX_CHEAP_UPDATES => return None,
        _ => Action::new(update_cards_action(at.copy, at.editor).ok().filter(does_something)?),
    });
    Some(())
}

/// The fix, or else why there is none. If it can only leave cards alone, its change is just the notes that say so.
pub fn update_cards_action(copy: &WorkingCopy, editor: ClientAbilities) -> Result<Fix, String> {
    if copy.document.is_broken() {
        return Err("The file has syntax errors; fix them first".into());
    }
    let Updates { mut change, done, skipped } = update_changed_cards(copy, editor, None);
    if done.is_empty() && skipped.is_empty() {
        return Err("No changed card needs an update".into());
    }
    change.intents.extend(done.into_iter().map(EditIntent::Notify));
    change.intents.extend(skipped.into_iter().map(EditIntent::Warn));
    Ok(Fix::of(ID, TITLE, change))
}

fn does_something(fix: &Fix) -> bool {
    fix.change.intents.iter().any(|intent| matches!(intent, EditIntent::Notify(_)))
}
