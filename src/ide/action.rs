//! One thing that the author can do.

use std::borrow::Cow;

use crate::document::LocatedFinding;
use crate::rules::Fix;

/// A fix as it is offered. Its spans count from the start of the file.
#[derive(Debug)]
pub struct Action {
    pub fix: Fix,
    pub kind: ActionKind,
    pub is_preferred: bool,
    /// Why it cannot be done here.
    pub disabled: Option<Cow<'static, str>>,
    /// The finding that it answers.
    pub finding: Option<LocatedFinding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    QuickFix,
    Refactor,
    Rewrite,
    FixAll,
    ScaffoldAll,
}

impl Action {
    pub fn new(fix: Fix) -> Self {
        Self { fix, kind: ActionKind::QuickFix, is_preferred: false, disabled: None, finding: None }
    }
}
