//! What the config file does to findings: other severities, and waivers.

use super::finding::Finding;
use super::rule::Severity;
use crate::cards::config::{Level, Settings, Waiver};
use crate::cards::syntax::printable;

/// Applies the config to a finding. Returns `false` if its rule is turned off.
pub fn apply(settings: &Settings, finding: &mut Finding) -> bool {
    let level = settings.rules.get(finding.rule.code);
    finding.is_quiet &= level.is_none() && finding.severity == Severity::Info;
    finding.severity = match level {
        None => finding.severity,
        Some(Level::Error) => Severity::Error,
        Some(Level::Warning) => Severity::Warning,
        Some(Level::Info) => Severity::Info,
        Some(Level::Off) => return false,
    };
    if let Some(waiver) = settings.waivers.iter().find(|waiver| covers(waiver, finding)) {
        let approval =
            waiver.approved_by.as_ref().map(|name| format!(", approved by {}", printable(name))).unwrap_or_default();
        let enforcement = if finding.is_tested { " The game's test still enforces this rule." } else { "" };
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
