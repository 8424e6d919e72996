//! "Add every missing upgrade".

use super::assist::{Action, ActionKind, Assist, AssistContext, Demand, Menu};
use crate::cards::change::Change;
use crate::cards::diagnostics::Fix;
use crate::cards::document::Document;
use crate::ide::scaffold::default_scaffold;

const ID: &str = "add-every-upgrade";
const TITLE: &str = "Add every missing upgrade";
/// How many scaffolds may be built on a cursor move, for a client that cannot fetch an edit later.
const MAX_CHEAP_SCAFFOLDS: usize = 50;

pub const ASSIST: Assist = Assist { kind: ActionKind::ScaffoldAll, is_about_card: false, offer };

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    let count = at.document.count_without_upgrade();
    if count == 0 {
        return None;
    }
    menu.add(match at.demand {
        Demand::Later => Action::deferred(ID, TITLE),
        Demand::IfCheap if count > MAX_CHEAP_SCAFFOLDS => return None,
        _ => build(at.document)?,
    });
    Some(())
}

fn build(document: &Document) -> Option<Action> {
    let (mut change, mut unsure) = (Change::default(), 0);
    let scaffolds = document.cards_without_upgrade().into_iter().map(|piece| default_scaffold(document, piece));
    for scaffold in scaffolds.flatten() {
        unsure += usize::from(!scaffold.is_sure);
        change.merge(scaffold.fix.change);
    }
    let count = change.edits.len();
    let ending = if unsure > 0 { format!("; check the text of {unsure}") } else { String::new() };
    let advice = (unsure > 0).then(|| format!("Check the description of {unsure} of the {count} new upgrades."));
    (count > 0).then(|| Action { advice, ..Action::new(Fix::of(ID, format!("{TITLE} ({count}){ending}"), change)) })
}
