//! The record of one test run, as `java/Recorder.java` and `java/Observer.java` write it.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::cards::facts::JavaValue;
use crate::cards::syntax::hash;
use crate::workflow::test_runner::build::class_files::top_class;

#[derive(Default)]
pub struct RunRecord {
    pub checks: Vec<AssertionResult>,
    /// The tests that ran to their end. With soft assertions, some of their checks may have failed on the way.
    pub finished: HashSet<TestCase>,
    /// What each top-level class has used, in the order of the run. Empty for an experiment.
    pub usages: Vec<(TestCase, ClassUsage)>,
    /// The order in which JUnit would run all the classes, if it was asked for.
    pub order: Vec<String>,
    /// The test that was started last.
    pub latest: Option<TestCase>,
    /// JUnit reached the end of its plan.
    pub is_complete: bool,
    /// Why JUnit could not start.
    pub crash: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct TestCase {
    /// JUnit's unique id, which also tells the cases of a parameterized test apart.
    pub id: String,
    pub class: String,
    pub method: String,
}

/// One execution of an assertion, or an exception that ended a test.
#[derive(Clone, Debug, Deserialize)]
pub struct AssertionResult {
    pub test: TestCase,
    pub outcome: AssertionOutcome,
    pub expected: Option<JavaValue>,
    pub actual: Option<JavaValue>,
    /// The exception's class, unless it is an assertion's.
    pub exception: Option<String>,
    pub message: Option<String>,
    /// The innermost call first, without those in JUnit and Java itself.
    pub stack: Vec<StackFrame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AssertionOutcome {
    /// Only soft assertions are recorded when they pass.
    Passed,
    /// A soft assertion failed, and the test went on.
    Failed,
    /// The test, or one part of an `assertAll`, stopped here.
    Stopped,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct StackFrame {
    pub class: String,
    pub method: String,
    pub file: String,
    /// From 1.
    pub line: usize,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Event {
    Started { test: TestCase },
    Passed { test: TestCase },
    Check(AssertionResult),
    Used { test: TestCase, usage: ClassUsage },
    Ordered { classes: Vec<String> },
    Ended,
    Crashed { message: String },
}

impl RunRecord {
    /// Adds one line of the recorder's file.
    pub fn add_event(&mut self, line: &[u8]) {
        let Ok(event) = serde_json::from_slice(line) else { return };
        match event {
            // Gradle may start one JVM after another, and each ends its own plan.
            Event::Started { test } => (self.latest, self.is_complete) = (Some(test), false),
            Event::Passed { test } => _ = self.finished.insert(test),
            Event::Check(check) => self.checks.push(check),
            Event::Used { test, usage } => self.usages.push((test, usage)),
            Event::Ordered { classes } => self.order = classes,
            Event::Ended => self.is_complete = true,
            Event::Crashed { message } => self.crash = Some(message),
        }
    }

    /// The tests that have passed or failed.
    pub fn tests(&self) -> HashSet<&TestCase> {
        self.failures().map(|check| &check.test).chain(&self.finished).collect()
    }

    pub fn failures(&self) -> impl Iterator<Item = &AssertionResult> {
        self.checks.iter().filter(|check| check.outcome != AssertionOutcome::Passed)
    }

    pub fn failed_tests(&self) -> HashSet<&TestCase> {
        self.failures().map(|check| &check.test).collect()
    }

    /// Whether one of these classes has used randomness, or was not observed.
    pub fn may_be_random(&self, classes: &[String]) -> bool {
        let is_steady = |class: &String| {
            self.usages.iter().any(|(test, usage)| test.top_class() == top_class(class) && !usage.uses_randomness)
        };
        !classes.iter().all(is_steady)
    }

    /// Whether this run failed in the same place with the same values.
    pub fn has_failure(&self, failure: &AssertionResult) -> bool {
        self.failures().any(|check| check.is_same_failure(failure))
    }

    /// Whether the assertion that failed in the run `other` is reached in this run, and does not fail.
    pub fn passes(&self, failure: &AssertionResult, other: &Self) -> bool {
        !self.failures().any(|check| check.is_same_assertion(failure)) && self.reaches(failure, other)
    }

    /// Whether the failed equality also ran here, and passed with this expected value.
    pub fn has_passed_with(&self, failure: &AssertionResult, value: &JavaValue) -> bool {
        let is_this = |check: &AssertionResult| check.is_at(failure) && check.expected.as_ref() == Some(value);
        self.checks.iter().any(|check| check.outcome == AssertionOutcome::Passed && is_this(check))
    }

    /// Whether this run reached the assertion that failed in the run `other`. A passing assertion may leave no record,
    /// so it also counts as reached if the test stopped nowhere that it did not stop in `other`.
    pub fn reaches(&self, failure: &AssertionResult, other: &Self) -> bool {
        let of_test = || self.checks.iter().filter(|check| check.test == failure.test);
        let has_run = self.finished.contains(&failure.test) || of_test().next().is_some();
        let is_new_stop = |check: &AssertionResult| {
            check.outcome == AssertionOutcome::Stopped && !other.failures().any(|old| old.is_at(check))
        };
        // A failed set-up is reported as a test, which does not exist in a run where the set-up works.
        let is_set_up = failure.test.is_set_up();
        of_test().any(|check| check.is_at(failure)) || ((has_run || is_set_up) && !of_test().any(is_new_stop))
    }
}

impl TestCase {
    /// The top-level class, which is the one that is started to run the test.
    pub fn top_class(&self) -> &str {
        top_class(&self.class)
    }

    /// `WhipTest`, also for a test in one of its nested classes.
    pub fn file_class(&self) -> &str {
        self.top_class().rsplit('.').next().unwrap_or_default()
    }

    /// Whether it stands for the set-up of a whole class, and not for one method.
    pub fn is_set_up(&self) -> bool {
        self.method == "initializationError"
    }

    /// `game.cards.WhipTest.hurts`.
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.class, self.method)
    }

    /// `WhipTest.hurts`.
    pub fn short_name(&self) -> String {
        format!("{}.{}", self.class.rsplit(['.', '$']).next().unwrap_or_default(), self.method)
    }
}

impl AssertionResult {
    /// Whether both are the same line of the same test, reached through the same calls.
    pub fn is_at(&self, other: &Self) -> bool {
        self.test == other.test && self.stack == other.stack
    }

    pub fn is_same_failure(&self, other: &Self) -> bool {
        self.is_at(other) && self.exception == other.exception && self.stable_words() == other.stable_words()
    }

    /// A hash that stays the same when the failure's values change or its lines move.
    pub fn identity(&self) -> u64 {
        let calls: Vec<(&str, &str)> = self.stack.iter().map(|frame| (&*frame.class, &*frame.method)).collect();
        hash(&(&self.test.id, &self.exception, calls))
    }

    /// One line in a loop may check many things. Two checks on it count as the same if they share a value.
    fn is_same_assertion(&self, other: &Self) -> bool {
        let shares_a_value = self.has_values() && (self.expected == other.expected || self.actual == other.actual);
        self.is_same_failure(other) || (self.is_at(other) && shares_a_value)
    }

    fn has_values(&self) -> bool {
        self.actual.as_ref().is_some_and(|value| !matches!(value, JavaValue::Boolean(_)))
    }

    /// The words of its values and message, without those that differ from run to run.
    fn stable_words(&self) -> Vec<String> {
        let values = [&self.expected, &self.actual].into_iter().flatten().map(JavaValue::printed);
        // A message may list a set in any order, so the sorted values are used where there are any.
        let message = if self.has_values() { None } else { self.message.clone() };
        let text = values.chain(message).join(" ");
        text.split([' ', ',', '\n']).filter(|word| !looks_random(word)).map(String::from).collect()
    }
}

/// An object's address, as in `Card@6d06d69c`, or a UUID.
fn looks_random(word: &str) -> bool {
    let is_hex = |text: &str| text.chars().all(|c| c.is_ascii_hexdigit());
    word.split('@').skip(1).any(|rest| rest.get(..5).is_some_and(is_hex))
        || word.split('-').filter(|part| part.len() == 4 && is_hex(part)).count() >= 3
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClassUsage {
    /// The classes whose code it has run, such as `game/cards/Whip`.
    pub code: BTreeSet<String>,
    /// The game's files and folders that it has opened or looked for.
    pub files: BTreeSet<PathBuf>,
    pub written_files: BTreeSet<PathBuf>,
    /// The static fields that it has read before it wrote them.
    pub reads: BTreeSet<String>,
    /// The static fields that a JUnit extension has read while cleaning up after a test.
    pub teardown_reads: BTreeSet<String>,
    /// The static fields in which it has left a value for the classes after it.
    pub writes: BTreeSet<String>,
    /// The static fields that it has written and left `null`.
    pub clears: BTreeSet<String>,
    /// It has asked for a random number or the time, or used threads.
    pub uses_randomness: bool,
}

impl ClassUsage {
    pub fn opens(&self, cards: &Path) -> bool {
        self.files.iter().any(|file| is_cards_file(file, cards))
    }

    /// Merges a later run. Earlier uses are kept, since they may happen again in the whole suite.
    pub fn add(&mut self, later: Self) {
        self.code.extend(later.code);
        self.files.extend(later.files);
        self.written_files.extend(later.written_files);
        self.reads.extend(later.reads);
        self.teardown_reads.extend(later.teardown_reads);
        self.writes.extend(later.writes);
        self.uses_randomness |= later.uses_randomness;
        // A teardown may clear a field only if it is set, and so do nothing in a run without that field's writer.
        self.clears.retain(|field| self.teardown_reads.contains(field));
        self.clears.extend(later.clears);
    }
}

/// Gradle may give the tests a copy of the cards, so only the file's name is compared.
pub fn is_cards_file(file: &Path, cards: &Path) -> bool {
    file.file_name() == cards.file_name()
}
