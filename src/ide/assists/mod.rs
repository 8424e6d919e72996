//! What the author can do at a place in the file. To add an action, write its file and put it in [`ASSISTS`].

mod action;
mod add_all_upgrades;
mod add_effect;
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
mod update_card;
mod update_changed_cards;
#[cfg(test)]
mod update_tests;
mod waive;

pub use action::{Action, ActionKind};
use assist::{Assist, AssistContext, Menu};
pub use assist::{Demand, findings_at};
pub use quick_fix::fixes;
pub use update_changed_cards::update_cards_action;

use super::{Abilities, WorkingCopy};
use crate::document::PieceId;
use crate::syntax::Span;

/// In the order of the menu, except that an assist may put its actions first.
static ASSISTS: &[Assist] = &[
    quick_fix::ASSIST,
    add_to_game::ASSIST,
    update_card::ASSIST,
    add_effect::ASSIST,
    make_new_card::ASSIST,
    finish_rename::ASSIST,
    add_upgrade::ASSIST,
    waive::ASSIST,
    rewrite_description::ASSIST,
    scaffold_again::ASSIST,
    remove_card::ASSIST,
    update_changed_cards::ASSIST,
    add_all_upgrades::ASSIST,
    add_to_game::ON_THE_FILE,
    apply_safe_fixes::ASSIST,
];

/// More rows than this are not read.
const MAX_ROWS: usize = 5;

/// The actions for a cursor or selection, the preferred one first.
pub fn actions(
    copy: &WorkingCopy<'_>,
    span: Span,
    editor: Abilities,
    demand: impl Fn(ActionKind) -> Demand,
) -> Vec<Action> {
    run_assists(AssistContext::new(copy, span, editor), |assist| demand(assist.kind))
}

/// Cuts the actions at the cursor down to one menu, which has `taken` rows already. A refactoring that is left out is
/// still in the editor's menu of refactorings.
pub fn shorten(actions: &mut Vec<Action>, taken: usize) {
    let rows = actions.iter().filter(|action| !action.kind.is_on_whole_file()).count();
    for _ in MAX_ROWS..rows + taken {
        let rows = actions.iter().enumerate().filter(|(_, action)| !action.kind.is_on_whole_file());
        if let Some((index, _)) =
            rows.max_by_key(|&(index, action)| (action.is_spare, action.disabled.is_some(), index))
        {
            actions.remove(index);
        }
    }
}

/// For a menu on a finding. Enter takes the first row, so where that would discard work, no such row is shown.
pub fn hold_back_discards(actions: &mut Vec<Action>) {
    let mut rows = actions.iter().filter(|action| action.disabled.is_none() && !action.kind.is_on_whole_file());
    if rows.next().is_some_and(|first| first.discards_work) {
        actions.retain(|action| !action.discards_work);
    }
}

/// All that can be done to the card at a cursor, as if the whole card were selected.
pub fn card_actions(copy: &WorkingCopy<'_>, span: Span, editor: Abilities) -> Vec<Action> {
    let document = copy.document;
    let extent = |piece: PieceId| {
        let card = document.visit(piece, |context| Some(context.card.as_ref()?.base.node.span))?;
        Some(card.shifted(document.start_of(piece)))
    };
    let card = AssistContext::new(copy, span, editor).pieces().filter_map(extent).find(|card| card.meets(span));
    let demand = |assist: &Assist| if assist.is_about_card { Demand::IfCheap } else { Demand::No };
    card.map(|card| run_assists(AssistContext::new(copy, card, editor), demand)).unwrap_or_default()
}

fn run_assists(mut context: AssistContext<'_>, demand: impl Fn(&Assist) -> Demand) -> Vec<Action> {
    let mut menu = Menu { actions: Vec::new(), kind: ActionKind::QuickFix };
    for assist in ASSISTS {
        (context.demand, menu.kind) = (demand(assist), assist.kind);
        if context.demand != Demand::No {
            (assist.offer)(&context, &mut menu);
        }
    }
    // VS Code sorts them so too.
    menu.actions.sort_by_key(|action| (!action.is_preferred, action.finding.is_none()));
    menu.actions
}
