//! What the assists that write a card's texts and upgrade have in common.

use super::AssistContext;
use crate::document::PieceId;
use crate::model::rebalance::{Plan, Rebalance};
use crate::rules::{CardContext, Fix};
use crate::syntax::Node;

/// `None` unless the game accepts the numbers of the base card.
pub fn rebalance<'c, 'a>(context: &'c CardContext<'a>) -> Option<Rebalance<'c, 'a>> {
    if context.piece.has_errors() {
        return None;
    }
    let (card, facts) = (context.card.as_ref()?, context.facts);
    Rebalance::of(context.piece.text, card, &facts.vocabulary, facts.settings.scaffold_factor)
}

pub fn fix_of_plan(id: &'static str, title: &str, plan: &Plan) -> Fix {
    let changes = if plan.changes.is_empty() { String::new() } else { format!(" ({})", plan.changes) };
    let advice = if plan.is_sure { "" } else { "; check the text" };
    Fix::new(id, format!("{title}{changes}{advice}"), plan.edits.iter().cloned())
}

/// Whether the selection touches one of these keys of an object, or its value.
pub fn touches_key(at: &AssistContext<'_>, piece: PieceId, object: &Node<'_>, keys: &[&str]) -> bool {
    keys.iter().filter_map(|key| object.member(key)).any(|entry| at.touches(piece, entry.span()))
}
