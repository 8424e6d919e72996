//! The report of a test run: which card makes which test fail.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::difference::describe_failure;
use super::explain::{ExperimentResults, FailureCause, finding_span};
use super::run::events::AssertionResult;
use super::test_sources::TestSources;
use super::verdict::Verdict;
use crate::cards::diagnostics::{Checker, Finding, MAX_RELATED};
use crate::cards::facts::Facts;
use crate::cards::rules::TEST_FAILS;
use crate::cards::syntax::{SourceFile, Span, excerpt};

#[derive(Debug, Default)]
pub struct TestReport {
    pub passed: usize,
    pub failed: usize,
    /// How many tests were skipped, because they passed last time and use nothing that has changed.
    pub not_run: usize,
    /// One for each test and each card that makes it fail.
    pub failures: Vec<TestFailure>,
    /// The simple names of the classes in which every test passed.
    pub passed_classes: BTreeSet<String>,
}

#[derive(Debug)]
pub struct TestFailure {
    /// Such as `WhipTest.hurts`.
    pub test: String,
    pub cause: FailureCause,
    /// Never empty.
    pub assertions: Vec<FailedAssertion>,
    /// Accept may fix it, by writing a new value, case or id, or by deleting the test.
    pub can_be_accepted: bool,
}

#[derive(Debug)]
pub struct FailedAssertion {
    /// Such as "`wolf.health` is 292, and the test expects 294".
    pub message: String,
    /// The place in the test that the author would edit.
    pub place: Option<(Arc<SourceFile>, Span)>,
    /// `place` is a literal, which a new result could be written over.
    pub is_literal: bool,
}

impl TestReport {
    pub(super) fn new(verdict: &Verdict, evidence: &ExperimentResults, sources: &mut TestSources) -> Self {
        let (passed, failed) = (&verdict.record.finished, verdict.record.failed_tests());
        let mut report =
            Self { passed: passed.len(), failed: failed.len(), not_run: verdict.not_run, ..Self::default() };
        report.passed_classes = passed.iter().map(|test| test.file_class().to_owned()).collect();
        report.passed_classes.retain(|class| !failed.iter().any(|test| test.file_class() == class));
        let renames = evidence.renames();
        for (check, cause) in evidence.causes() {
            let assertion = FailedAssertion::of(check, sources);
            let can_be_accepted = cause.card().is_some_and(|id| assertion.is_literal || evidence.was_removed(id))
                || sources.is_missing_case(check)
                || renames.iter().any(|renamed| sources.stack_has_string(check, &renamed.old));
            report.add(check.test.short_name(), cause, assertion, can_be_accepted);
        }
        report
    }

    fn add(&mut self, test: String, cause: FailureCause, assertion: FailedAssertion, can_be_accepted: bool) {
        let known = self.failures.iter().position(|known| known.test == test && known.cause.card() == cause.card());
        let failure = match known {
            Some(index) => &mut self.failures[index],
            None => self.failures.push_mut(TestFailure { test, cause, assertions: Vec::new(), can_be_accepted }),
        };
        failure.can_be_accepted |= can_be_accepted;
        if !failure.assertions.iter().any(|old| (&old.message, &old.place) == (&assertion.message, &assertion.place)) {
            failure.assertions.push(assertion);
        }
    }

    /// "21 tests pass", or "2 of 21 tests fail".
    pub fn summary(&self) -> String {
        match (self.failed, self.passed + self.failed) {
            (0, 1) => "The one test passes".into(),
            (0, all) => format!("All {all} tests pass"),
            (1, all) => format!("1 of {all} tests fails"),
            (failed, all) => format!("{failed} of {all} tests fail"),
        }
    }
}

impl FailedAssertion {
    pub(super) fn of(check: &AssertionResult, sources: &mut TestSources) -> Self {
        // Only a literal shows which of the two values is the expected one.
        if let Some(literal) = sources.candidates(check).into_iter().next() {
            let message = describe_failure(check, Some(&literal.measured), Some([&literal.value, &literal.result]));
            return Self { message, place: Some((literal.file, literal.span)), is_literal: true };
        }
        let values = check.expected.as_ref().zip(check.actual.as_ref()).map(Into::into);
        let message = describe_failure(check, sources.actual_expression(check).as_deref(), values);
        Self { message, place: sources.line_to_edit(check), is_literal: false }
    }
}

/// Builds the `test-fails` finding. `text` is the cards file. Returns `None` if the config turns the rule off.
pub fn failure_finding(failure: &TestFailure, text: &str, facts: &Facts) -> Option<Finding> {
    let (first, others) = failure.assertions.split_first()?;
    let (test, difference) = (&failure.test, &first.message);
    let more = if others.is_empty() { String::new() } else { format!(", in {} places", others.len() + 1) };
    let (field, verdict): (&[String], String) = match &failure.cause {
        FailureCause::Card { id, field } => (field, format!("{} makes {test} fail{more}", excerpt(id))),
        FailureCause::NoCard(reason) => (&[], format!("{test} fails{more}. No card is at fault: {reason}")),
        FailureCause::Unknown(reason) => (&[], format!("{test} fails{more}. No card is blamed, because {reason}")),
    };
    let message = format!("{}. {verdict}", difference.trim_end_matches('.'));
    let mut checker = Checker::new(text, facts, 0);
    checker.card = failure.cause.card().map(Arc::from);
    let mut report = checker.report(&TEST_FAILS, finding_span(text, failure.cause.card(), field), message);
    for assertion in failure.assertions.iter().take(MAX_RELATED) {
        if let Some((file, span)) = &assertion.place {
            report = report.related_in(file, *span, &assertion.message);
        }
    }
    checker.finish().pop()
}
