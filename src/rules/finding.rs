use std::sync::Arc;

use super::{Enforcer, Rule};
use crate::project::Change;
use crate::syntax::{Edit, Snippet, Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub card: Option<Arc<str>>,
    /// Another place that explains it, with a label.
    pub related: Option<(Span, String)>,
    /// The likeliest first.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Info,
    Hint,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    /// It changes no number or enum that the game reads, and loses no one's text.
    pub safe: bool,
    pub edits: Vec<Edit>,
    /// What it does to other files.
    pub changes: Vec<Change>,
}

impl Finding {
    pub fn can_be_waived(&self) -> bool {
        self.rule.enforcer != Enforcer::Loader && self.card.is_some()
    }

    pub fn safe_fix(&self) -> Option<&Fix> {
        self.fixes.iter().find(|fix| fix.safe)
    }
}

impl Severity {
    pub const ALL: [Self; 4] = [Self::Error, Self::Warning, Self::Info, Self::Hint];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
            Self::Hint => "hint",
        }
    }
}

impl Fix {
    /// A fix that is not safe until it is marked so.
    pub fn new(title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { title: title.into(), safe: false, edits: edits.into_iter().collect(), changes: Vec::new() }
    }

    pub fn elsewhere(title: impl Into<String>, change: Change) -> Self {
        Self { changes: vec![change], ..Self::new(title, []) }
    }

    /// Whether it changes no text, only how the file is saved.
    pub fn only_saves(&self) -> bool {
        self.edits.is_empty() && self.changes.is_empty()
    }

    pub fn replace(title: impl Into<String>, span: Span, new: impl Into<Snippet>) -> Self {
        Self::new(title, [Edit::replace(span, new)])
    }

    pub fn shifted(self, by: usize) -> Self {
        Self { edits: self.edits.into_iter().map(|edit| edit.shifted(by)).collect(), ..self }
    }

    /// Takes on the work of another fix.
    pub fn absorb(&mut self, other: Self) {
        self.edits.extend(other.edits);
        self.changes.extend(other.changes);
    }

    pub fn safe(self) -> Self {
        self.safe_if(true)
    }

    pub fn safe_if(self, safe: bool) -> Self {
        Self { safe, ..self }
    }
}
