//! Findings with their places and counts.

use std::ops::{AddAssign, SubAssign};
use std::sync::Arc;

use itertools::Itertools;

use crate::cards::diagnostics::{Finding, MAX_FINDINGS, Related, Severity};
use crate::cards::rules::UNUSED_WAIVER;
use crate::cards::syntax::{SourceFile, Span};

#[derive(PartialEq)]
pub struct Findings {
    /// In the order of the text, or by severity first when some are left out.
    pub shown: Vec<LocatedFinding>,
    /// All of them, shown or not.
    pub counts: Counts,
}

/// A finding with its place in the file. A card's findings count from the card's start, so that an edit above it does
/// not touch them; `origin` is that start.
#[derive(Clone, Debug, PartialEq)]
pub struct LocatedFinding {
    pub origin: usize,
    pub finding: Arc<Finding>,
}

/// The number of findings of each severity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts([u32; Severity::ALL.len()]);

/// What the rules over all the cards have found.
pub(super) struct ProjectFindings {
    /// In the order of the text.
    pub own: Vec<LocatedFinding>,
    pub in_other_files: Vec<FileFindings>,
}

/// The findings that the cards cause in another file.
#[derive(Clone, Debug)]
pub struct FileFindings {
    pub file: Arc<SourceFile>,
    pub findings: Vec<LocatedFinding>,
}

impl Findings {
    /// For findings that were gathered some other way than from a document's pieces.
    pub fn of(all: impl IntoIterator<Item = LocatedFinding>) -> Self {
        let (mut shown, mut counts) = (Vec::new(), Counts::default());
        for located in all {
            counts += Counts::of([&*located.finding]);
            if counts.count(located.finding.severity) <= MAX_FINDINGS {
                shown.push(located);
            }
        }
        let is_cut = counts.total() > MAX_FINDINGS;
        shown.sort_by_key(|located| (is_cut.then_some(located.finding.severity), located.order()));
        shown.truncate(MAX_FINDINGS);
        Self { shown, counts }
    }

    /// Replaces the shown findings with what `revise` makes of them, and corrects the counts.
    pub fn revised(mut self, revise: impl FnOnce(Vec<LocatedFinding>) -> Vec<LocatedFinding>) -> Self {
        let tally_of = |shown: &[LocatedFinding]| Counts::of(shown.iter().map(|located| &*located.finding));
        self.counts -= tally_of(&self.shown);
        self.shown = revise(self.shown);
        self.counts += tally_of(&self.shown);
        self
    }

    /// The line that counts the findings that are not shown, if there are any.
    pub fn overflow(&self) -> Option<String> {
        let hidden = self.counts.total() - self.shown.len();
        (hidden > 0).then(|| format!("{hidden} more findings are not shown; the limit is {MAX_FINDINGS} a file"))
    }
}

impl LocatedFinding {
    pub fn span(&self) -> Span {
        self.finding.span.shifted(self.origin)
    }

    /// The related places, with spans that count from the start of their files.
    pub fn related(&self) -> impl Iterator<Item = Related> {
        self.finding.related.iter().cloned().map(|related| match related.file {
            Some(_) => related,
            None => Related { span: related.span.shifted(self.origin), ..related },
        })
    }

    pub(super) fn order(&self) -> (Span, Severity, &'static str) {
        (self.span(), self.finding.severity, self.finding.rule.code)
    }
}

impl From<Finding> for LocatedFinding {
    fn from(finding: Finding) -> Self {
        Self { origin: 0, finding: Arc::new(finding) }
    }
}

impl Counts {
    pub fn of<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> Self {
        let mut tally = Self::default();
        for finding in findings {
            tally.0[finding.severity as usize] += 1;
        }
        tally
    }

    pub fn count(self, severity: Severity) -> usize {
        self.0[severity as usize] as usize
    }

    pub fn total(self) -> usize {
        self.0.iter().sum::<u32>() as usize
    }

    /// The severities that occur, worst first.
    pub fn severities(self) -> impl Iterator<Item = Severity> {
        Severity::ALL.into_iter().filter(move |&severity| self.count(severity) > 0)
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, other)| *count += other);
    }
}

impl SubAssign for Counts {
    fn sub_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(count, other)| *count -= other);
    }
}

/// Joins what several card files say about the same other files. A waiver counts as unused only if none of them uses
/// it.
pub fn merge_file_findings(reports: impl IntoIterator<Item = FileFindings>) -> Vec<FileFindings> {
    let mut merged: Vec<FileFindings> = Vec::new();
    for report in reports {
        let Some(known) = merged.iter_mut().find(|known| known.file.path == report.file.path) else {
            merged.push(report);
            continue;
        };
        let is_waiver = |located: &LocatedFinding| located.finding.rule == &UNUSED_WAIVER;
        let has = |findings: &[LocatedFinding], located: &LocatedFinding| {
            findings.iter().any(|other| other.span() == located.span())
        };
        known.findings.retain(|located| !is_waiver(located) || has(&report.findings, located));
        let is_new = |located: &LocatedFinding| !is_waiver(located) && !has(&known.findings, located);
        let new = report.findings.into_iter().filter(is_new).collect_vec();
        known.findings.extend(new);
    }
    merged
}
