//! The new values that were found, as the author is shown them and as they are written.

use std::path::Path;
use std::sync::Arc;

use super::trial::Guess;
use crate::files::SourceFile;
use crate::java::replace_expressions;
use crate::syntax::{Edit, Span, apply_edits};

#[derive(Default)]
pub struct Accepted {
    /// By card, and then by their place.
    pub values: Vec<NewValue>,
    pub left_alone: Vec<LeftAlone>,
}

pub struct NewValue {
    /// The ids of the cards whose change is behind it, with commas between.
    pub cards: String,
    /// What the assertion looks at, such as `wolf.getHealth()`.
    pub measured: String,
    pub file: Arc<SourceFile>,
    pub span: Span,
    /// Java source.
    pub new: String,
    /// The files of the game whose change may be behind it too. If there are any, the author must confirm the value.
    pub changed_code: Vec<String>,
}

pub struct LeftAlone {
    /// The test's line, or its literal.
    pub place: Option<(Arc<SourceFile>, Span)>,
    /// Names the test and says why.
    pub reason: String,
}

impl NewValue {
    pub(super) fn of(Guess { literal, blame }: Guess, changed_code: Vec<String>) -> Self {
        let mut cards: Vec<&str> = blame.cards().map(|card| card.id.as_str()).collect();
        cards.dedup();
        let (measured, new) = (literal.measured, literal.new.unwrap_or_default());
        Self { cards: cards.join(", "), measured, file: literal.file, span: literal.span, new, changed_code }
    }

    pub(super) fn order(&self) -> (&str, &Path, Span) {
        (&self.cards, &self.file.path, self.span)
    }

    /// "492 → 491", on one line.
    pub fn old_and_new(&self) -> String {
        let old: Vec<&str> = self.file.text[self.span.range()].lines().map(str::trim).collect();
        format!("{} → {}", old.join(" "), self.new)
    }

    /// "WhipTest.java:32".
    pub fn place(&self) -> String {
        format!("{}:{}", self.file.name(), self.file.line_of(self.span.start))
    }

    /// Why the author must confirm it, if they must.
    pub fn doubt(&self) -> Option<String> {
        (!self.changed_code.is_empty())
            .then(|| format!("the game gives this only since {} changed", self.changed_code.join(", ")))
    }
}

impl Accepted {
    /// Each file that changes, with its new text, laid out as the formatter would.
    pub fn new_texts(&self) -> Vec<(Arc<SourceFile>, String)> {
        let edit = |value: &NewValue| (Arc::clone(&value.file), Edit::replace(value.span, value.new.clone()));
        let new_text = |(file, edits): (Arc<SourceFile>, Vec<Edit>)| {
            let text = apply_edits(&file.text, &replace_expressions(&file.text, &edits)).text;
            (file, text)
        };
        by_file(self.values.iter().map(edit)).into_iter().map(new_text).collect()
    }
}

pub(super) fn by_file(edits: impl Iterator<Item = (Arc<SourceFile>, Edit)>) -> Vec<(Arc<SourceFile>, Vec<Edit>)> {
    let mut files: Vec<(Arc<SourceFile>, Vec<Edit>)> = Vec::new();
    for (file, edit) in edits {
        match files.iter_mut().find(|(known, _)| known.path == file.path) {
            Some((_, edits)) => edits.push(edit),
            None => files.push((file, vec![edit])),
        }
    }
    files.iter_mut().for_each(|(_, edits)| edits.sort_by_key(|edit| edit.span));
    files
}
