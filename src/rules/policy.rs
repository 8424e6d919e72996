//! What the config file does to findings: other severities, and waivers.

use super::{Checker, Enforcer, Example, Finding, Fix, Fixes, RULES, Rule, Severity};
use crate::project::{Facts, Level, Settings, Waiver};
use crate::syntax::{excerpt, printable, read_json, remove_entry};

pub static UNUSED_WAIVER: Rule = Rule {
    code: "unused-waiver",
    severity: Severity::Warning,
    enforcer: Enforcer::Nothing,
    summary: "A waiver in cards-lsp.json applies to no finding.",
    reason: "Left in place, it would hide the mistake if the card made it again.",
    example: Example::Beside {
        file: "cards-lsp.json",
        bad: r#"{ "waivers": [{ "card": "thorn_whip", "rule": "unused-value", "reason": "A trial." }] }"#,
        good: r#"{ "waivers": [] }"#,
    },
};

/// Returns whether the finding is to be kept.
pub fn apply(settings: &Settings, finding: &mut Finding) -> bool {
    finding.severity = match settings.rules.get(finding.rule.code) {
        None => finding.severity,
        Some(Level::Error) => Severity::Error,
        Some(Level::Warning) => Severity::Warning,
        Some(Level::Info) => Severity::Info,
        Some(Level::Off) => return false,
    };
    if let Some(waiver) = settings.waivers.iter().find(|waiver| covers(waiver, finding)) {
        let approval =
            waiver.approved_by.as_ref().map(|name| format!(", approved by {}", printable(name))).unwrap_or_default();
        let enforcement =
            if finding.rule.enforcer == Enforcer::Tests { " The game's test still enforces this rule." } else { "" };
        let message = finding.message.trim_end_matches('?');
        finding.message = format!("{message}. Waived: \"{}\"{approval}.{enforcement}", printable(&waiver.reason));
        finding.severity = Severity::Hint;
        finding.fixes.iter_mut().for_each(|fix| fix.safe = false);
    }
    true
}

pub fn covers(waiver: &Waiver, finding: &Finding) -> bool {
    finding.can_be_waived() && waiver.rule == finding.rule.code && finding.card.as_deref() == Some(&waiver.card)
}

/// Findings in the config file. `is_used` is `None` for a waiver whose card does not exist.
pub fn check_waivers(facts: &Facts, fixes: Fixes, is_used: impl Fn(&Waiver) -> Option<bool>) -> Vec<Finding> {
    let settings = &facts.settings;
    let unused: Vec<(usize, &Waiver, bool)> = settings
        .waivers
        .iter()
        .enumerate()
        .filter_map(|(index, waiver)| {
            let used = is_used(waiver);
            (used != Some(true)).then_some((index, waiver, used.is_some()))
        })
        .collect();
    let Some(file) = settings.file.as_ref().filter(|_| !unused.is_empty() && facts.config_error.is_none()) else {
        return Vec::new();
    };
    let tree = read_json(&file.text);
    let Some(list) = tree.node.as_ref().and_then(|root| root.member("waivers")) else { return Vec::new() };
    let mut checker = Checker::new(&file.text, facts, fixes);
    let mut findings = Vec::new();
    for (index, waiver, card_exists) in unused {
        let Some(entry) = list.node.entries().get(index) else { continue };
        let (card, code) = (excerpt(&waiver.card), &waiver.rule);
        let message = if RULES.iter().any(|rule| rule.code == code && rule.enforcer == Enforcer::Loader) {
            format!("This waiver does nothing: the game's loader refuses `{code}`, so it cannot be waived")
        } else if card_exists {
            format!("This waiver does nothing: {card} has no `{code}` finding")
        } else {
            format!("This waiver does nothing: no card has the id {card}")
        };
        checker
            .report(&UNUSED_WAIVER, entry.node.span, message)
            .fix(|| Fix::new("Remove the waiver", remove_entry(&file.text, &list.node, entry)));
        findings.extend(checker.finish(Some(&waiver.card)));
    }
    findings
}
