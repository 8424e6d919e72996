use std::sync::Arc;

use super::Rule;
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
}

impl Finding {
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
        Self { title: title.into(), safe: false, edits: edits.into_iter().collect() }
    }

    pub fn replace(title: impl Into<String>, span: Span, new: impl Into<Snippet>) -> Self {
        Self::new(title, [Edit::replace(span, new)])
    }

    pub fn safe(self) -> Self {
        self.safe_if(true)
    }

    pub fn safe_if(self, safe: bool) -> Self {
        Self { safe, ..self }
    }
}
