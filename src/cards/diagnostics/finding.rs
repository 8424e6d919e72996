//! A finding with its fixes, and what the config file does to it: another severity, or a waiver.

use std::sync::Arc;

use super::rule::{Rule, Severity};
use crate::cards::change::Change;
use crate::cards::config::{Level, Settings, Waiver};
use crate::cards::syntax::{Edit, Snippet, SourceFile, Span, printable};

/// The most findings that are shown for one file.
pub const MAX_FINDINGS: usize = 1000;
/// How many places in the tests a finding points at.
pub const MAX_RELATED: usize = 8;
/// The code of the line that counts the findings beyond that limit. It is not a rule.
pub const OVERFLOW_CODE: &str = "too-many-findings";

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub card: Option<Arc<str>>,
    /// A test of this checkout fails on it.
    pub is_tested: bool,
    /// No action is needed, so an editor shows it as a hint, outside its list of problems.
    pub is_quiet: bool,
    pub related: Vec<Related>,
    /// The likeliest first.
    pub fixes: Vec<Fix>,
}

/// Another place that explains a finding.
#[derive(Clone, Debug, PartialEq)]
pub struct Related {
    /// `None` for the finding's own file.
    pub file: Option<Arc<SourceFile>>,
    pub span: Span,
    pub label: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fix {
    /// Identifies the kind of fix. Unlike the title, it is the same in every case.
    pub id: &'static str,
    pub title: String,
    /// It changes no number or enum that the game reads, and loses no one's text.
    pub safe: bool,
    pub priority: Priority,
    /// One of the game's tests would fail after it.
    pub breaks_test: bool,
    pub change: Change,
}

/// How a fix ranks against the editor's actions on the whole card, such as "Add upgrade".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Priority {
    /// The fix only postpones the problem, so an action that solves it is preferred.
    Low,
    #[default]
    Normal,
    /// The fix corrects a mistake that those actions would copy through the card, so it comes first.
    High,
}

impl Finding {
    pub fn can_be_waived(&self) -> bool {
        self.rule.enforced_by.allows_waivers() && self.card.is_some()
    }

    pub fn safe_fix(&self) -> Option<&Fix> {
        self.fixes.iter().find(|fix| fix.safe)
    }
}

impl Fix {
    /// A fix that is not safe until it is marked so.
    pub fn of(id: &'static str, title: impl AsRef<str>, change: impl Into<Change>) -> Self {
        Self { id, title: printable(title.as_ref()), change: change.into(), ..Self::default() }
    }

    pub fn new(id: &'static str, title: impl AsRef<str>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::of(id, title, Change::from_iter(edits))
    }

    pub fn replace(id: &'static str, title: impl AsRef<str>, span: Span, new: impl Into<Snippet>) -> Self {
        Self::new(id, title, [Edit::replace(span, new)])
    }

    /// Whether it changes no text, only how the file is saved.
    pub fn only_changes_encoding(&self) -> bool {
        self.change.is_empty()
    }

    pub fn shifted(self, by: usize) -> Self {
        Self { change: self.change.shifted(by), ..self }
    }

    pub fn with_priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }

    pub fn safe(self) -> Self {
        self.safe_if(true)
    }

    pub fn safe_if(self, safe: bool) -> Self {
        Self { safe, ..self }
    }
}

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
