//! One completion, as the front end gets it.

use super::items::CompletionKind;
use crate::cards::change::Change;
use crate::cards::syntax::Edit;

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    pub detail: String,
    /// Markdown.
    pub documentation: String,
    /// What the text typed so far is matched against: the label, with quotes if the edit replaces one.
    pub filter_text: String,
    /// Its first edit is at the cursor.
    pub change: Change,
    /// Whether the game would accept it here.
    pub fits: bool,
}

pub fn filter_text(text: &str, edit: &Edit, label: &str) -> String {
    if text[edit.span.range()].starts_with('"') { format!("\"{label}\"") } else { label.into() }
}
