//! "Apply all safe fixes", which editors know as Fix All.

use super::assist::{Action, ActionKind, Assist, AssistContext, Demand, Menu};
use crate::cards::change::Change;
use crate::cards::diagnostics::Fix;
use crate::cards::document::Document;
use crate::cards::syntax::edits_between;
use crate::ide::fix_all::fix_all;

const ID: &str = "fix-all";
const TITLE: &str = "Apply all safe fixes";
/// Up to these sizes, looking at every fix is quick enough for a cursor move.
const MAX_CHEAP_FILE_BYTES: usize = 128 << 10;
const MAX_CHEAP_CARD_BYTES: usize = 4 << 10;

pub const ASSIST: Assist = Assist { kind: ActionKind::FixAll, is_about_card: false, offer };

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    let (document, largest_card) = (at.document, at.document.largest_flagged_piece());
    let is_cheap = document.text().len_bytes() <= MAX_CHEAP_FILE_BYTES && largest_card <= MAX_CHEAP_CARD_BYTES;
    let has_a_fix = || document.every_finding().any(|located| located.finding.safe_fix().is_some());
    let action = match at.demand {
        Demand::Later if is_cheap => has_a_fix().then(|| Action::deferred(ID, TITLE))?,
        Demand::Later => (largest_card > 0).then(|| Action::deferred(ID, TITLE))?,
        Demand::IfCheap if !is_cheap => return None,
        _ => build(document)?,
    };
    menu.add(Action { fix: action.fix.safe(), ..action });
    Some(())
}

fn build(document: &Document) -> Option<Action> {
    let fixed = fix_all(document);
    let edits = if fixed.count > 0 { edits_between(&document.text().to_string(), &fixed.text) } else { Vec::new() };
    let change = Change { edits, intents: fixed.intents };
    (!change.is_empty()).then(|| Action::new(Fix::of(ID, TITLE, change)))
}
