//! One row of the editor's menu of actions.

use std::borrow::Cow;

use crate::cards::diagnostics::Fix;
use crate::cards::document::LocatedFinding;

/// A fix as it is offered. Its spans count from the start of the file.
#[derive(Debug, Default)]
pub struct Action {
    pub fix: Fix,
    pub kind: ActionKind,
    pub is_preferred: bool,
    /// The action is the first to be left out of a menu that is too long.
    pub is_optional: bool,
    /// The action overwrites or removes the author's work, so it is never the first row on a finding.
    pub discards_work: bool,
    /// Why it cannot be done here.
    pub disabled: Option<Cow<'static, str>>,
    /// The finding that it answers.
    pub finding: Option<LocatedFinding>,
    /// The change is slow to compute, so it is still empty. The client asks for it if the author picks the row.
    pub is_deferred: bool,
    /// What its title tells the author to look at. A deferred action is listed before that is known, so this is
    /// shown as a message instead.
    pub advice: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumIter)]
pub enum ActionKind {
    #[default]
    QuickFix,
    Refactor,
    Rewrite,
    FixAll,
    ScaffoldAll,
    UpdateAll,
    AddAll,
}

impl Action {
    pub fn new(fix: Fix) -> Self {
        Self { fix, ..Self::default() }
    }

    pub fn deferred(id: &'static str, title: &str) -> Self {
        Self { is_deferred: true, ..Self::new(Fix::new(id, title, [])) }
    }
}

impl ActionKind {
    /// Editors call these Source Actions, and keep them out of the menu at the cursor.
    pub const fn is_on_whole_file(self) -> bool {
        !matches!(self, Self::QuickFix | Self::Refactor | Self::Rewrite)
    }
}
