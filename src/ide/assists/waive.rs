//! "Waive `id-style` for this card": records in cards-lsp.json that a card breaks a rule on purpose.

use super::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::edit::EditIntent;
use crate::ide::unlisted_card::{joined_finding, reports_a_need};
use crate::rules::{Fix, Severity};

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: false, offer };

fn offer(at: &AssistContext<'_>, menu: &mut Menu) -> Option<()> {
    // The author does not see the findings that are joined into one.
    let is_joined = at.card_at_id().is_some_and(|piece| joined_finding(at.document, piece).is_some());
    for located in at.findings().iter().filter(|located| !(is_joined && reports_a_need(located.finding.rule))) {
        let (finding, code) = (&located.finding, located.finding.rule.code);
        // A finding that is waived already is a hint.
        if let Some(card) = finding.card.as_deref()
            && finding.can_be_waived()
            && finding.severity != Severity::Hint
        {
            let intent = EditIntent::Waive { card: card.into(), rule: code.into() };
            let fix = Fix::in_other_file("waive", format!("Waive `{code}` for this card in cards-lsp.json"), intent);
            menu.add(Action {
                is_spare: finding.severity == Severity::Info,
                finding: Some(located.clone()),
                ..Action::new(fix)
            });
        }
    }
    Some(())
}
