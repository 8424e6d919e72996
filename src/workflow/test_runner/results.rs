//! The results of a test run, combined with the findings from reading the tests.

use std::sync::Arc;

use super::report::{FailedAssertion, TestFailure, TestReport, failure_finding};
use crate::cards::diagnostics::{EnforcedBy, Finding, Fixes, Severity};
use crate::cards::document::{Document, FileFindings, LocatedFinding};
use crate::cards::rules::{MISSING_CASE, UNKNOWN_CARD};
use crate::cards::syntax::SourceFile;

/// The results for one version of the cards and the Java. They are dropped when either changes.
pub struct TestResults {
    pub report: TestReport,
    /// The failures that no other error reports, each with whether Accept may fix it.
    failures: Vec<(LocatedFinding, bool)>,
}

impl TestResults {
    pub fn new(report: TestReport, document: &Document) -> Self {
        let (text, read) = (document.text().to_string(), errors_from_reading(document));
        let is_known = |failure: &TestFailure| {
            failure.assertions.iter().all(|assertion| read.iter().any(|error| error.explains(failure, assertion)))
        };
        let shown = |failure: &TestFailure| {
            Some((failure_finding(failure, &text, document.facts())?.into(), failure.can_be_accepted))
        };
        let failures = report.failures.iter().filter(|failure| !is_known(failure)).filter_map(shown).collect();
        Self { report, failures }
    }

    pub fn findings(&self) -> impl Iterator<Item = &LocatedFinding> {
        self.failures.iter().map(|(finding, _)| finding)
    }

    pub fn acceptable_findings(&self) -> impl Iterator<Item = &LocatedFinding> {
        self.failures.iter().filter(|(_, can_be_accepted)| *can_be_accepted).map(|(finding, _)| finding)
    }

    /// Drops or downgrades a finding that predicts a failure, if the run has disproved it. `file` is the file that has
    /// the finding, or `None` for the cards.
    pub fn correct_finding(&self, located: LocatedFinding, file: Option<&SourceFile>) -> Option<LocatedFinding> {
        let finding = &located.finding;
        let has_passed = |file: &SourceFile| {
            file.name().strip_suffix(".java").is_some_and(|class| self.report.passed_classes.contains(class))
        };
        let mut tests = file.into_iter().chain(finding.related.iter().filter_map(|related| related.file.as_deref()));
        let is_about_one_test = finding.rule.enforced_by == EnforcedBy::Assertion || *finding.rule == UNKNOWN_CARD;
        if is_about_one_test && tests.next().is_some_and(has_passed) && tests.all(has_passed) {
            return None;
        }
        if finding.is_tested && finding.severity == Severity::Error && self.report.failed == 0 {
            let finding = Finding { severity: Severity::Warning, is_tested: false, ..Finding::clone(finding) };
            return Some(LocatedFinding { finding: Arc::new(finding), ..located });
        }
        Some(located)
    }

    /// The card behind each failure, or `None` where no card is at fault.
    pub fn blamed_cards(&self) -> impl Iterator<Item = Option<&str>> {
        self.report.failures.iter().map(|failure| failure.cause.card())
    }

    pub fn can_be_accepted(&self, card: Option<&str>) -> bool {
        self.failures_of(card).any(|failure| failure.can_be_accepted)
    }

    /// The title of a card's code lens, or of the whole list's for `None`. It is short, to leave room for Accept.
    pub fn lens_title(&self, card: Option<&str>) -> String {
        match self.failures_of(card).count() {
            0 if self.report.failed == 0 => format!("Tests pass ({} ran)", self.report.passed),
            0 => format!("{}, but not because of this card", self.report.summary()),
            1 => "1 test fails".into(),
            count => format!("{count} tests fail"),
        }
    }

    /// The failures that the card's code lens counts.
    pub fn failures_for_lens(&self, card: Option<&str>) -> Vec<&TestFailure> {
        let own: Vec<&TestFailure> = self.failures_of(card).collect();
        if own.is_empty() { self.report.failures.iter().collect() } else { own }
    }

    fn failures_of(&self, card: Option<&str>) -> impl Iterator<Item = &TestFailure> {
        self.report.failures.iter().filter(move |failure| failure.cause.card() == card)
    }
}

/// An error that was found without running the tests. `file` is `None` for the cards.
struct ErrorFromReading {
    finding: Arc<Finding>,
    file: Option<Arc<SourceFile>>,
}

fn errors_from_reading(document: &Document) -> Vec<ErrorFromReading> {
    let in_cards = document.findings(Fixes::Skip).shown.into_iter().map(|located| (located, None));
    let in_file = |found: FileFindings| found.findings.into_iter().map(move |it| (it, Some(Arc::clone(&found.file))));
    let in_others = document.findings_in_other_files(Fixes::Skip).into_iter().flat_map(in_file);
    let errors = in_cards.chain(in_others).filter(|(located, _)| located.finding.severity == Severity::Error);
    errors.map(|(located, file)| ErrorFromReading { finding: located.finding, file }).collect()
}

impl ErrorFromReading {
    fn explains(&self, failure: &TestFailure, assertion: &FailedAssertion) -> bool {
        let finding = &self.finding;
        // A file that the game cannot load fails every test.
        if finding.rule.enforced_by == EnforcedBy::Loader {
            return true;
        }
        let Some((test, span)) = &assertion.place else { return false };
        let related = finding.related.iter().filter_map(|related| Some((related.file.as_ref()?, related.span)));
        let mut places = related.chain(self.file.iter().map(|file| (file, finding.span)));
        if assertion.is_literal {
            return places.any(|(file, place)| file.name() == test.name() && place.meets(*span));
        }
        // A rule of the game's tests, such as that every card has an upgrade, has no one place in them.
        let is_same_card = finding.card.is_some() && finding.card.as_deref() == failure.cause.card();
        let is_same_test = places.any(|(file, _)| file.name() == test.name());
        if finding.rule == &MISSING_CASE {
            return is_same_card && is_same_test;
        }
        (finding.is_tested && is_same_card) || is_same_test
    }
}
