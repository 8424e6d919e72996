//! What a rule is given, and how it reports.

use std::sync::Arc;

use super::finding::{self, Finding, Fix, Related};
use super::rule::{EnforcedBy, Rule, Severity};
use crate::cards::facts::Facts;
use crate::cards::model::{Card, Located, ShapeIssue, Vocabulary, read_card};
use crate::cards::syntax::{Piece, PieceReader, PieceRole, SourceFile, Span, printable};

/// What a rule on one card is given: a piece of the file, the card that the game would read from it, and the project's
/// facts.
pub struct CardContext<'a> {
    pub piece: &'a Piece<'a>,
    pub card: Option<Card<'a>>,
    pub issues: Vec<ShapeIssue<'a>>,
    pub facts: &'a Facts,
}

/// Whether findings come with their fixes, which cost more than the findings do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fixes {
    Skip,
    Include,
}

pub struct Checker<'a> {
    pub text: &'a str,
    pub facts: &'a Facts,
    /// The id of the card that the next findings are about.
    pub card: Option<Arc<str>>,
    pub findings: Vec<Finding>,
    /// Only this many findings get their fixes.
    fix_limit: usize,
}

/// A finding that was just reported. Its methods add related places and fixes.
pub struct FindingBuilder<'c> {
    finding: &'c mut Finding,
    wants_fixes: bool,
}

impl Fixes {
    pub const fn limit(self, findings: usize) -> usize {
        if matches!(self, Self::Include) { findings } else { 0 }
    }
}

impl<'a> CardContext<'a> {
    pub fn new(piece: &'a Piece<'a>, facts: &'a Facts) -> Self {
        let (card, issues) = match piece.role {
            PieceRole::Card => read_card(piece, &facts.vocabulary),
            PieceRole::Head { .. } | PieceRole::Tail => (None, Vec::new()),
        };
        Self { piece, card, issues, facts }
    }

    /// Parses the text of a single card, and passes it to `look`.
    pub fn with_text<T>(card: &str, facts: &Facts, look: impl FnOnce(&CardContext) -> Option<T>) -> Option<T> {
        let text = format!("{card}]}}");
        look(&CardContext::new(&PieceReader::new(&text, false, facts.vocabulary.key_owners()).next()?, facts))
    }

    pub fn located_id(&self) -> Option<&Located<'a, &'a str>> {
        self.card.as_ref()?.usable_id()
    }

    pub fn id(&self) -> Option<&'a str> {
        self.located_id().map(|id| id.value)
    }
}

impl<'a> Checker<'a> {
    pub fn new(text: &'a str, facts: &'a Facts, fix_limit: usize) -> Self {
        Self { text, facts, card: None, findings: Vec::new(), fix_limit }
    }

    pub fn vocabulary(&self) -> &'a Vocabulary {
        &self.facts.vocabulary
    }

    pub fn report(&mut self, rule: &'static Rule, span: Span, message: impl AsRef<str>) -> FindingBuilder<'_> {
        let wants_fixes = self.findings.len() < self.fix_limit;
        let finding = self.findings.push_mut(Finding {
            rule,
            severity: rule.enforced_by.severity(),
            span,
            // A message may quote the config or the Java, so its control characters are escaped.
            message: printable(message.as_ref()),
            card: self.card.clone(),
            is_tested: rule.enforced_by == EnforcedBy::Tests,
            is_quiet: false,
            related: Vec::new(),
            fixes: Vec::new(),
        });
        FindingBuilder { finding, wants_fixes }
    }

    /// The findings in the order of the text, with the config's severities and waivers applied.
    pub fn finish(&mut self) -> Vec<Finding> {
        let mut findings = std::mem::take(&mut self.findings);
        findings.retain_mut(|finding| finding::apply(&self.facts.settings, finding));
        findings.sort_by_key(|finding| finding.span);
        findings
    }
}

impl FindingBuilder<'_> {
    /// Overrides the rule's severity, for a case that the game accepts.
    pub fn severity(self, severity: Severity) -> Self {
        self.finding.severity = severity;
        self
    }

    pub fn quiet_if(self, is_quiet: bool) -> Self {
        self.finding.is_quiet = is_quiet;
        self
    }

    pub fn related(self, span: Span, label: impl AsRef<str>) -> Self {
        self.finding.related.push(Related { file: None, span, label: printable(label.as_ref()) });
        self
    }

    pub fn related_in(self, file: &Arc<SourceFile>, span: Span, label: impl AsRef<str>) -> Self {
        self.finding.related.push(Related { file: Some(Arc::clone(file)), span, label: printable(label.as_ref()) });
        self
    }

    /// Makes the finding an error if the checkout has this test.
    pub fn enforced_by(self, test: Option<&String>) -> Self {
        if let Some(test) = test {
            self.finding.message = format!("{}, and {test} fails", self.finding.message);
            (self.finding.severity, self.finding.is_tested) = (Severity::Error, true);
        }
        self
    }

    /// Adds a fix, if `make` gives one. It runs only when fixes are wanted.
    pub fn fix<F: Into<Option<Fix>>>(self, make: impl FnOnce() -> F) -> Self {
        if self.wants_fixes {
            self.finding.fixes.extend(make().into());
        }
        self
    }
}
