//! The actions that the author can take at a place in the file. To add one, write its file and list it in [`ASSISTS`].

mod add_all_upgrades;
mod add_to_game;
mod add_upgrade;
mod apply_safe_fixes;
mod assist;
mod finish_rename;
mod make_new_card;
mod quick_fix;
mod remove_card;
mod rewrite_description;
mod scaffold_again;
mod waive;

pub use assist::{Action, ActionKind, Assist, AssistContext, Demand, Menu, findings_at};
pub use quick_fix::fixes;

/// These come first in the menu. The front end's `extra` assists follow, and then [`ASSISTS`].
static FIRST_ASSISTS: &[Assist] = &[quick_fix::ASSIST, add_to_game::ASSIST];

/// In the order of the menu, except that an assist may put its actions first.
static ASSISTS: &[Assist] = &[
    make_new_card::ASSIST,
    finish_rename::ASSIST,
    add_upgrade::ASSIST,
    waive::ASSIST,
    rewrite_description::ASSIST,
    scaffold_again::ASSIST,
    remove_card::ASSIST,
    add_all_upgrades::ASSIST,
    add_to_game::ON_THE_FILE,
    apply_safe_fixes::ASSIST,
];

/// The longest menu. Authors do not read more rows than this.
const MAX_ROWS: usize = 5;

/// The actions for a cursor or selection, the preferred one first.
pub fn actions(at: AssistContext, extra: &[Assist], demand: impl Fn(ActionKind) -> Demand) -> Vec<Action> {
    run_assists(at, extra, |assist| demand(assist.kind))
}

/// Shortens the actions at the cursor to one menu, which has `taken` rows already. A refactoring that is left out is
/// still in the editor's menu of refactorings.
pub fn shorten(actions: &mut Vec<Action>, taken: usize) {
    let rows = actions.iter().filter(|action| !action.kind.is_on_whole_file()).count();
    for _ in MAX_ROWS..rows + taken {
        let rows = actions.iter().enumerate().filter(|(_, action)| !action.kind.is_on_whole_file());
        let worst = rows.max_by_key(|&(index, action)| (action.is_optional, action.disabled.is_some(), index));
        let Some((index, _)) = worst else { return };
        actions.remove(index);
    }
}

/// Enter takes the first row of a menu on a finding. If that row would discard work, all such rows are removed.
pub fn drop_discarding_actions(actions: &mut Vec<Action>) {
    let mut rows = actions.iter().filter(|action| action.disabled.is_none() && !action.kind.is_on_whole_file());
    if rows.next().is_some_and(|first| first.discards_work) {
        actions.retain(|action| !action.discards_work);
    }
}

/// All that can be done to the card at a cursor, as if the whole card were selected.
pub fn card_actions(at: AssistContext, extra: &[Assist]) -> Vec<Action> {
    let mut cards = at.pieces().filter_map(|piece| at.document.card_span(piece));
    let Some(card) = cards.find(|card| card.meets(at.span)) else { return Vec::new() };
    let demand = |assist: &Assist| if assist.is_about_card { Demand::IfCheap } else { Demand::No };
    run_assists(AssistContext::new(at.copy, card, at.editor), extra, demand)
}

fn run_assists(mut context: AssistContext, extra: &[Assist], demand: impl Fn(&Assist) -> Demand) -> Vec<Action> {
    let mut menu = Menu { actions: Vec::new(), kind: ActionKind::QuickFix };
    for assist in FIRST_ASSISTS.iter().chain(extra).chain(ASSISTS) {
        (context.demand, menu.kind) = (demand(assist), assist.kind);
        if context.demand != Demand::No {
            (assist.offer)(&context, &mut menu);
        }
    }
    // VS Code sorts by the first two keys too.
    menu.actions.sort_by_key(|action| (!action.is_preferred, action.finding.is_none(), action.kind.is_on_whole_file()));
    menu.actions
}
