//! What the author can do at a place in the file. To add an action, write its file and put it in [`ASSISTS`].

mod action;
mod add_all_upgrades;
mod add_to_game;
mod add_upgrade;
mod apply_safe_fixes;
mod assist;
mod quick_fix;
mod rebalance;
#[cfg(test)]
mod rebalance_tests;
mod remove_card;
mod rewrite_description;
mod scaffold_again;
mod update_card;
mod waive;

pub use action::{Action, ActionKind};
use assist::{Assist, AssistContext, Menu};
pub use assist::{Demand, findings_at};
pub use quick_fix::fixes;

use crate::document::{Document, PieceId};
use crate::syntax::Span;

/// In the order of the menu, except that an assist may put its actions first.
static ASSISTS: &[Assist] = &[
    quick_fix::ASSIST,
    add_to_game::ASSIST,
    update_card::ASSIST,
    add_upgrade::ASSIST,
    waive::ASSIST,
    add_all_upgrades::BESIDE_ADD_UPGRADE,
    add_all_upgrades::ON_THE_FILE,
    rewrite_description::ASSIST,
    scaffold_again::ASSIST,
    remove_card::ASSIST,
    apply_safe_fixes::ASSIST,
];

/// The actions for a cursor or selection.
pub fn actions(document: &Document, span: Span, demand: impl Fn(ActionKind) -> Demand) -> Vec<Action> {
    run_assists(AssistContext::new(document, span), |assist| demand(assist.kind))
}

/// All that can be done to the card at a cursor, as if the whole card were selected.
pub fn card_actions(document: &Document, span: Span) -> Vec<Action> {
    let extent = |piece: PieceId| {
        let card = document.visit(piece, |context| Some(context.card.as_ref()?.base.node.span))?;
        Some(card.shifted(document.start_of(piece)))
    };
    let card = AssistContext::new(document, span).pieces().filter_map(extent).find(|card| card.meets(span));
    let demand = |assist: &Assist| if assist.is_about_card { Demand::IfCheap } else { Demand::No };
    card.map(|card| run_assists(AssistContext::new(document, card), demand)).unwrap_or_default()
}

fn run_assists(mut context: AssistContext<'_>, demand: impl Fn(&Assist) -> Demand) -> Vec<Action> {
    let mut menu = Menu { actions: Vec::new(), kind: ActionKind::QuickFix };
    for assist in ASSISTS {
        (context.demand, menu.kind) = (demand(assist), assist.kind);
        if context.demand != Demand::No {
            (assist.offer)(&context, &mut menu);
        }
    }
    menu.actions
}
