//! "Waive `id-style` for this card": records in cards-lsp.json that a card breaks a rule on purpose.

use super::assist::{Action, ActionKind, Assist, AssistContext, Menu};
use crate::cards::change::EditIntent;
use crate::cards::diagnostics::{Fix, Severity};
use crate::ide::unlisted_card::reports_a_need;

pub const ASSIST: Assist = Assist { kind: ActionKind::QuickFix, is_about_card: false, offer };

fn offer(at: &AssistContext, menu: &mut Menu) -> Option<()> {
    // The author does not see the findings that are joined into one.
    let is_joined = at.card_at_id().is_some() && at.joined_finding().is_some();
    for located in at.findings().iter().filter(|located| !(is_joined && reports_a_need(located.finding.rule))) {
        let (finding, code) = (&located.finding, located.finding.rule.code);
        // A finding that is waived already is a hint.
        if let Some(card) = finding.card.as_deref()
            && finding.can_be_waived()
            && finding.severity != Severity::Hint
        {
            let intent = EditIntent::Waive { card: card.into(), rule: code.into() };
            let fix = Fix::of("waive", format!("Waive `{code}` for this card in cards-lsp.json"), intent);
            let (is_optional, finding) = (finding.severity == Severity::Info, Some(located.clone()));
            menu.add(Action { is_optional, finding, ..Action::new(fix) });
        }
    }
    Some(())
}
