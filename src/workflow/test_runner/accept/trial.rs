//! Tries new values in compiled copies of the tests. A value is kept if its assertion passes and no other one breaks.

use anyhow::Result;
use itertools::Itertools;

use crate::cards::syntax::{Edit, SourceFile, apply_edits};
use crate::workflow::test_runner::explain::ExplainedFailure;
use crate::workflow::test_runner::run::events::{AssertionOutcome, AssertionResult, RunRecord};
use crate::workflow::test_runner::run::jvm::TestSelection;
use crate::workflow::test_runner::run::sandbox::{Sandbox, TrialClasses};
use crate::workflow::test_runner::test_sources::{CandidateLiteral, TestSources};

/// A literal whose new value may fix a failure.
#[derive(Clone)]
pub struct ProposedValue {
    pub literal: CandidateLiteral,
    pub blame: ExplainedFailure,
}

/// The tests with some literals replaced, and the result of running them.
pub struct Trial {
    pub guesses: Vec<ProposedValue>,
    pub classes: Option<TrialClasses>,
    pub record: RunRecord,
}

impl Trial {
    pub fn unedited(sandbox: &mut Sandbox, tests: &TestSelection) -> Result<Self> {
        Ok(Self { guesses: Vec::new(), classes: None, record: sandbox.run_current(tests, &[])? })
    }

    /// Tries all the guesses together. If that fails, tries each half.
    pub fn keep_what_works(
        &mut self,
        guesses: Vec<ProposedValue>,
        sandbox: &mut Sandbox,
        sources: &mut TestSources,
        tests: &TestSelection,
    ) -> Result<()> {
        let mut all = self.guesses.clone();
        for guess in guesses {
            if !all.iter().any(|known| known.literal.is_at(&guess.literal)) {
                all.push(guess);
            }
        }
        let mut new = all[self.guesses.len()..].to_vec();
        if new.is_empty() {
            return Ok(());
        }
        if let Some(compiled) = compile_edited(sandbox, sources, all.iter().map(ProposedValue::edit))? {
            let record = sandbox.run_current(tests, &[&compiled])?;
            if self.is_improved_by(&record, &new) {
                *self = Self { guesses: all, classes: Some(compiled), record };
                return Ok(());
            }
        }
        if new.len() > 1 {
            let second_half = new.split_off(new.len() / 2);
            self.keep_what_works(new, sandbox, sources, tests)?;
            self.keep_what_works(second_half, sandbox, sources, tests)?;
        }
        Ok(())
    }

    /// Whether each guess has made its assertion hold, and nothing fails that did not before.
    fn is_improved_by(&self, new: &RunRecord, guesses: &[ProposedValue]) -> bool {
        let old = &self.record;
        // A test that used to stop at a fixed failure now goes on, and may reach a failure that was hidden.
        let was_hidden = |failure: &AssertionResult| {
            let stopped_there = |guess: &ProposedValue| {
                guess.blame.failure.outcome == AssertionOutcome::Stopped && guess.blame.failure.test == failure.test
            };
            guesses.iter().any(stopped_there) && !old.checks.iter().any(|check| check.is_at(failure))
        };
        guesses.iter().all(|guess| guess.holds_in(new) && !new.has_failure(&guess.blame.failure))
            && new.failures().all(|failure| old.has_failure(failure) || was_hidden(failure))
    }
}

impl ProposedValue {
    /// Keeps the number of lines, so that the stacks of different runs can be compared.
    fn edit(&self) -> (&SourceFile, Edit) {
        let literal = &self.literal;
        let line_ends = "\n".repeat(literal.old().matches('\n').count());
        (&literal.file, Edit::replace(literal.span, literal.new.clone().unwrap_or_default() + &line_ends))
    }

    pub fn holds_in(&self, record: &RunRecord) -> bool {
        record.has_passed_with(&self.blame.failure, &self.literal.result)
    }
}

/// Compiles copies of test files with these edits. Returns `None` if they do not compile.
pub fn compile_edited<'f>(
    sandbox: &Sandbox,
    sources: &TestSources,
    edits: impl IntoIterator<Item = (&'f SourceFile, Edit)>,
) -> Result<Option<TrialClasses>> {
    let mut texts = Vec::new();
    for edits in edits.into_iter().into_group_map_by(|(file, _)| &file.path).into_values() {
        let file = edits[0].0;
        let edits: Vec<Edit> = edits.into_iter().map(|(_, edit)| edit).sorted_by_key(|edit| edit.span).collect();
        texts.push((file.name(), apply_edits(&file.text, &edits).text));
    }
    sandbox.compile(&sources.with_dependents(texts))
}
