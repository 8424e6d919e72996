//! The new values that were found, as the author is shown them and as they are written.

use std::path::Path;
use std::sync::Arc;

use super::trial::Guess;
use crate::files::SourceFile;
use crate::java::{replace_expressions, unused_imports};
use crate::model::counted;
use crate::syntax::{Edit, Span, apply_edits, contrasting_excerpts};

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
    pub kind: NewValueKind,
    /// The files of the game whose change may be behind it too. If there are any, the author must confirm the value.
    pub changed_code: Vec<String>,
}

pub enum NewValueKind {
    ExpectedValue,
    /// A renamed card's id or picture.
    OldName,
    /// A card's whole `case`, whose statements `new` only shows.
    Case {
        edits: Vec<Edit>,
        /// Which of the card's numbers it does not check, if there are any.
        gap: Option<String>,
    },
}

pub struct LeftAlone {
    /// The test's line, or its literal.
    pub place: Option<(Arc<SourceFile>, Span)>,
    /// Says what differs in which test, why it is left, and what the author can do.
    pub reason: String,
}

impl NewValue {
    pub(super) fn of(Guess { literal, blame }: Guess, changed_code: Vec<String>) -> Self {
        let mut cards: Vec<&str> = blame.cards().map(|card| card.id.as_str()).collect();
        cards.dedup();
        let (measured, new) = (literal.measured, literal.new.unwrap_or_default());
        Self {
            cards: cards.join(", "),
            measured,
            file: literal.file,
            span: literal.span,
            new,
            kind: NewValueKind::ExpectedValue,
            changed_code,
        }
    }

    pub(super) fn order(&self) -> (&str, &Path, Span) {
        (&self.cards, &self.file.path, self.span)
    }

    /// "492 → 491", on one line.
    pub fn old_and_new(&self) -> String {
        if let NewValueKind::Case { .. } = self.kind {
            return self.new.lines().map(str::trim).collect::<Vec<&str>>().join(" ");
        }
        let old: Vec<&str> = self.file.text[self.span.range()].lines().map(str::trim).collect();
        // A long text is several literals, joined by `+`.
        let old = old.join(" ").replace("\" + \"", "");
        let [old, new] = contrasting_excerpts(&old, &self.new).map(|shown| shown.trim_matches('`').to_owned());
        format!("{old} → {new}")
    }

    /// "`thorn_whip`: `wolf.health` 492 → 491".
    pub fn in_words(&self) -> String {
        match self.kind {
            NewValueKind::Case { .. } => format!("`{}`: its case is now `{}`", self.cards, self.old_and_new()),
            _ => format!("`{}`: `{}` {}", self.cards, self.measured, self.old_and_new()),
        }
    }

    /// "WhipTest.java:32".
    pub fn place(&self) -> String {
        format!("{}:{}", self.file.name(), self.file.line_of(self.span.start))
    }

    /// What the author should know, even if they need not confirm it.
    pub fn remark(&self) -> Option<&str> {
        if let NewValueKind::Case { gap, .. } = &self.kind { gap.as_deref() } else { None }
    }

    /// Why the author must confirm it, if they must.
    pub fn doubt(&self) -> Option<String> {
        (!self.changed_code.is_empty())
            .then(|| format!("the game gives this only since {} changed", self.changed_code.join(", ")))
    }
}

impl Accepted {
    /// "3 values", or "1 case and 2 values".
    pub fn count(&self) -> String {
        let cases = self.values.iter().filter(|value| matches!(value.kind, NewValueKind::Case { .. })).count();
        match (cases, self.values.len() - cases) {
            (0, values) => counted(values, "value"),
            (cases, 0) => counted(cases, "case"),
            (cases, values) => format!("{} and {}", counted(cases, "case"), counted(values, "value")),
        }
    }

    /// Each file that changes, with its new text, laid out as the formatter would.
    pub fn new_texts(&self) -> Vec<(Arc<SourceFile>, String)> {
        let mut files: Vec<&Arc<SourceFile>> = self.values.iter().map(|value| &value.file).collect();
        files.sort_by_key(|file| &file.path);
        files.dedup_by_key(|file| &file.path);
        files.into_iter().map(|file| (Arc::clone(file), self.new_text(file))).collect()
    }

    fn new_text(&self, file: &SourceFile) -> String {
        let (mut literals, mut cases) = (Vec::new(), Vec::new());
        for value in self.values.iter().filter(|value| value.file.path == file.path) {
            match &value.kind {
                NewValueKind::Case { edits, .. } => cases.extend(edits.iter().cloned()),
                _ => literals.push(Edit::replace(value.span, value.new.clone())),
            }
        }
        let text = apply_edits(&file.text, &[cases, replace_expressions(&file.text, &literals)].concat()).text;
        apply_edits(&text, &unused_imports(&file.text, &text)).text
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
