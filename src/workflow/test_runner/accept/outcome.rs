//! The new values that Accept has found: how they are shown to the author, and how they are written.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::trial::ProposedValue;
use crate::cards::model::{counted, list};
use crate::cards::syntax::{Edit, SourceFile, Span, apply_edits, contrasting_excerpts};
use crate::checkout::java::{JavaFile, unused_imports};
use crate::workflow::test_runner::options::RunGoal;
use crate::workflow::test_runner::test_sources::CandidateLiteral;

#[derive(Default)]
pub struct AcceptedResults {
    /// Sorted by card, and then by place.
    pub values: Vec<NewValue>,
    pub left_alone: Vec<SkippedFailure>,
}

pub struct NewValue {
    /// The ids of the cards that caused it, separated by commas.
    pub cards: String,
    /// The expression that the assertion tests, such as `wolf.getHealth()`.
    pub measured: String,
    pub file: Arc<SourceFile>,
    pub span: Span,
    /// The replacement, as Java source.
    pub new: String,
    pub kind: NewValueKind,
    /// Changed Java files of the game that may have caused it too. If there are any, the author must confirm it.
    pub changed_code: Vec<String>,
}

pub enum NewValueKind {
    /// The value that an assertion expects.
    ExpectedValue,
    /// A renamed card's id or picture.
    OldName,
    /// A card's whole `case`. `edits` write it, and `new` is only for display. `gap` says which of the card's numbers
    /// the case does not check, if any.
    Case { edits: Vec<Edit>, gap: Option<String> },
    /// A test method that is only about a removed card. `span` is the method's name.
    DeletedTest { lines: Span },
}

pub struct SkippedFailure {
    /// The test's line, or its literal.
    pub place: Option<(Arc<SourceFile>, Span)>,
    /// Says what differs in which test, why it is left, and what the author can do.
    pub reason: String,
}

impl NewValue {
    pub fn new(
        kind: NewValueKind,
        cards: &str,
        measured: String,
        file: &Arc<SourceFile>,
        span: Span,
        new: String,
    ) -> Self {
        Self { cards: cards.into(), measured, file: Arc::clone(file), span, new, kind, changed_code: Vec::new() }
    }

    pub(super) fn of(ProposedValue { literal, blame }: ProposedValue, changed_code: Vec<String>) -> Self {
        let cards = blame.cards().map(|card| &card.id).dedup().join(", ");
        let CandidateLiteral { file, span, measured, new, .. } = literal;
        let value = Self::new(NewValueKind::ExpectedValue, &cards, measured, &file, span, new.unwrap_or_default());
        Self { changed_code, ..value }
    }

    pub(super) fn sort_key(&self) -> (&str, &Path, Span) {
        (&self.cards, &self.file.path, self.span)
    }

    /// "492 → 491", on one line.
    pub fn old_and_new(&self) -> String {
        if let NewValueKind::Case { .. } = self.kind {
            return self.new.lines().map(str::trim).join(" ");
        } else if self.deletes_a_test() {
            return "deleted".into();
        }
        // A long text is several literals, joined by `+`.
        let old = self.file.text[self.span.range()].lines().map(str::trim).join(" ").replace("\" + \"", "");
        let [old, new] = contrasting_excerpts(&old, &self.new).map(|shown| shown.trim_matches('`').to_owned());
        format!("{old} → {new}")
    }

    /// "`thorn_whip`: `wolf.health` 492 → 491".
    pub fn summary(&self) -> String {
        match self.kind {
            NewValueKind::Case { .. } => format!("`{}`: its case is now `{}`", self.cards, self.old_and_new()),
            NewValueKind::DeletedTest { .. } => {
                format!("`{}`: its test `{}` is deleted", self.cards, self.measured)
            }
            _ => format!("`{}`: `{}` {}", self.cards, self.measured, self.old_and_new()),
        }
    }

    /// "WhipTest.java:32".
    pub fn place(&self) -> String {
        format!("{}:{}", self.file.name(), self.file.line_of(self.span.start))
    }

    /// A note for the author that needs no confirmation.
    pub fn remark(&self) -> Option<&str> {
        if let NewValueKind::Case { gap, .. } = &self.kind { gap.as_deref() } else { None }
    }

    /// Why the author must confirm it, if they must.
    pub fn reason_to_confirm(&self) -> Option<String> {
        if self.deletes_a_test() {
            return Some("a test is deleted only if you say so".into());
        }
        let files = self.changed_code.join(", ");
        (!files.is_empty()).then(|| format!("the game gives this only since {files} changed"))
    }

    pub fn deletes_a_test(&self) -> bool {
        matches!(self.kind, NewValueKind::DeletedTest { .. })
    }

    /// The command-line flag that confirms this value.
    pub fn confirming_flag(&self) -> &'static str {
        if self.deletes_a_test() { "--delete-tests" } else { "--with-code-changes" }
    }
}

impl AcceptedResults {
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.left_alone.is_empty()
    }

    /// Keeps the values that the author has chosen. `why_left` gives the reason for each of the others.
    pub fn retain_chosen(
        &mut self,
        is_chosen: impl Fn(usize, &NewValue) -> bool,
        why_left: impl Fn(&NewValue) -> String,
    ) {
        for (index, value) in std::mem::take(&mut self.values).into_iter().enumerate() {
            if is_chosen(index, &value) {
                self.values.push(value);
            } else {
                self.left_alone
                    .push(SkippedFailure { reason: why_left(&value), place: Some((value.file, value.span)) });
            }
        }
        // The next round may fix these, and reports those that it does not.
        if self.next_goal() == RunGoal::NewResults {
            self.left_alone.clear();
        }
    }

    /// "3 values", or "1 case and 2 values".
    pub fn count(&self) -> String {
        let cases = self.values.iter().filter(|value| matches!(value.kind, NewValueKind::Case { .. })).count();
        let deleted = self.values.iter().filter(|value| value.deletes_a_test()).count();
        let counts = [(cases, "case"), (self.values.len() - cases - deleted, "value"), (deleted, "deleted test")];
        let parts: Vec<String> =
            counts.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun)).collect();
        if parts.is_empty() { counted(0, "value") } else { list(&parts, "and") }
    }

    /// The goal of the run that follows the write. A test that stopped at an old id may have old values after it.
    pub fn next_goal(&self) -> RunGoal {
        let has_new_id = self.values.iter().any(|value| matches!(value.kind, NewValueKind::OldName));
        if has_new_id { RunGoal::NewResults } else { RunGoal::Verdict }
    }

    /// Each file that changes, with its new text, laid out as the formatter would.
    pub fn new_texts(&self) -> Vec<(Arc<SourceFile>, String)> {
        let files =
            self.values.iter().map(|value| &value.file).sorted_by_key(|file| &file.path).unique_by(|file| &file.path);
        files.map(|file| (Arc::clone(file), self.new_text(file))).collect()
    }

    fn new_text(&self, file: &SourceFile) -> String {
        let (mut literals, mut raw) = (Vec::new(), Vec::new());
        for value in self.values.iter().filter(|value| value.file.path == file.path) {
            match &value.kind {
                NewValueKind::Case { edits, .. } => raw.extend(edits.iter().cloned()),
                NewValueKind::DeletedTest { lines } => raw.push(Edit::delete(*lines)),
                _ => literals.push(Edit::replace(value.span, value.new.clone())),
            }
        }
        let old = JavaFile::new(&file.text);
        let text = apply_edits(&file.text, &[raw, old.replace_expressions(&literals)].concat()).text;
        apply_edits(&text, &unused_imports(&old, &JavaFile::new(&text))).text
    }
}
