//! "Update the text and upgrade", with or without the tests: finishes a change to one of a card's fields.
//!
//! After `"value": 4` has become `9`, it makes "Deal 4 damage." say 9 and gives the upgrade a value above 9.

use super::rebalance::{fix_of_plan, rebalance, touches_key};
use super::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::rules::{CardContext, Fix, Fixes, Priority, Severity, flag_if_breaks_test, test_updates};

/// The fields that the rest of a card follows from.
const BASE_CAUSES: &[&str] = &["effects", "cost", "name", "rarity", "target"];
const UPGRADE_CAUSES: &[&str] = &["effects", "cost"];

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: true, offer };

fn offer(at: &AssistContext<'_>, menu: &mut Menu) -> Option<()> {
    let piece = at.piece()?;
    let (fixes, is_on_a_cause) = at.document.visit(piece, |context| {
        let card = context.card.as_ref()?;
        let is_on_a_cause = touches_key(at, piece, card.base.node, BASE_CAUSES)
            || card.upgrade().is_some_and(|upgrade| touches_key(at, piece, upgrade.node, UPGRADE_CAUSES));
        Some((updates(context, at.document.start_of(piece))?, is_on_a_cause))
    })?;
    if is_on_a_cause && at.fixes().all(|fix| fix.priority != Priority::High) {
        let in_card = at.document.findings_in(piece, Fixes::Skip);
        let worst = at.findings().iter().chain(&in_card).min_by_key(|located| located.finding.severity);
        menu.put_first(fixes, worst);
    } else if at.findings().iter().any(|located| located.finding.severity <= Severity::Warning) {
        fixes.into_iter().for_each(|fix| menu.add_unless_offered(Action::new(fix)));
    }
    Some(())
}

/// `None` if the card agrees with itself. `origin` is where its piece starts.
fn updates(context: &CardContext<'_>, origin: usize) -> Option<Vec<Fix>> {
    let plan = rebalance(context)?.update().filter(|plan| !plan.edits.is_empty())?;
    let (title, title_with_tests) = match context.card.as_ref()?.upgrade() {
        Some(_) => ("Update the text and upgrade", "Update the text, upgrade and tests' card values"),
        None => ("Update the text", "Update the text and tests' card values"),
    };
    let mut alone = fix_of_plan("update-card", title, &plan);
    flag_if_breaks_test(context, &mut alone);
    let mut with_tests = fix_of_plan("update-card-and-tests", title_with_tests, &plan);
    let with_tests = test_updates(context, &mut with_tests).then_some(with_tests);
    Some([Some(alone), with_tests].into_iter().flatten().map(|fix| fix.shifted(origin)).collect())
}
