//! The actions that finish a change to one card: its texts, its upgrade and the tests that pin them.

use super::action::{Action, ActionKind};
use crate::document::{Document, PieceId};
use crate::model::rebalance::{Plan, Rebalance};
use crate::model::{Card, Version};
use crate::rules::{CardContext, Fix, flag_if_breaks_test, rewrite_description, test_updates};
use crate::syntax::{Node, Span};

pub struct Updates {
    pub actions: Vec<Action>,
    /// The cursor is on something that the rest of the card follows from.
    pub are_first: bool,
}

/// Nothing if the card agrees with itself.
pub fn updates(document: &Document, piece: PieceId, span: Span) -> Option<Updates> {
    let origin = document.start_of(piece);
    document.visit(piece, |context| {
        let (rebalance, card) = (rebalance(context)?, context.card.as_ref()?);
        let plan = rebalance.update().filter(|plan| !plan.edits.is_empty())?;
        let is_at = |node: &Node<'_>, keys: &[&str]| {
            keys.iter().filter_map(|key| node.member(key)).any(|entry| entry.span().shifted(origin).meets(span))
        };
        let are_first = is_at(card.base.node, &["effects", "cost", "name", "rarity", "target"])
            || card.upgrade().is_some_and(|upgrade| is_at(upgrade.node, &["effects", "cost"]));
        let (alone, with_tests) = match card.upgrade() {
            Some(_) => ("Update the text and upgrade", "Update the text, upgrade and tests"),
            None => ("Update the text", "Update the text and tests"),
        };
        let (mut plain, mut whole) =
            (fix("update-card", alone, &plan), fix("update-card-and-tests", with_tests, &plan));
        flag_if_breaks_test(context, &mut plain);
        let whole = test_updates(context, &mut whole).then_some(whole);
        let actions = [Some(plain), whole].into_iter().flatten().map(|fix| Action::new(fix.shifted(origin)));
        Some(Updates { actions: actions.collect(), are_first })
    })
}

/// What can be written afresh at the cursor, whether or not it is wrong.
pub fn rewrites(document: &Document, piece: PieceId, span: Span) -> Option<Vec<Action>> {
    let origin = document.start_of(piece);
    document.visit(piece, |context| {
        let (rebalance, card): (Rebalance<'_, '_>, &Card<'_>) = (rebalance(context)?, context.card.as_ref()?);
        let is_at = |version: &Version<'_>, key: &str| {
            version.node.member(key).is_some_and(|entry| entry.span().shifted(origin).meets(span))
        };
        let described = card.versions().filter(|version| is_at(version, "description"));
        let texts = described.filter_map(|version| rewrite_description(card, version, rebalance.vocabulary));
        let again = is_at(&card.base, "upgrade").then(|| rebalance.scaffold_again()).flatten();
        let again = again.map(|plan| fix("scaffold-again", "Scaffold the upgrade again", &plan));
        let action = |mut fix: Fix| {
            flag_if_breaks_test(context, &mut fix);
            let disabled = fix.change.is_empty().then_some("The upgrade is what the scaffold would write".into());
            Action { kind: ActionKind::Rewrite, disabled, ..Action::new(fix.shifted(origin)) }
        };
        Some(texts.chain(again).map(action).collect())
    })
}

fn rebalance<'c, 'a>(context: &'c CardContext<'a>) -> Option<Rebalance<'c, 'a>> {
    if context.piece.has_errors() {
        return None;
    }
    let (card, facts) = (context.card.as_ref()?, context.facts);
    Rebalance::of(context.piece.text, card, &facts.vocabulary, facts.settings.scaffold_factor)
}

fn fix(id: &'static str, title: &str, plan: &Plan) -> Fix {
    let changes = if plan.changes.is_empty() { String::new() } else { format!(" ({})", plan.changes) };
    let advice = if plan.is_sure { "" } else { "; check the text" };
    Fix::new(id, format!("{title}{changes}{advice}"), plan.edits.iter().cloned())
}

#[cfg(test)]
mod tests;
