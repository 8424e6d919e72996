//! Tries new values in compiled copies of the tests. A value is kept if its assertion passes and no other one breaks.

use anyhow::Result;
use itertools::Itertools;

use crate::cards::syntax::{Edit, SourceFile, apply_edits};
use crate::workflow::test_runner::explain::ExplainedFailure;
use crate::workflow::test_runner::run::events::{AssertionOutcome, AssertionResult, RunRecord};
use crate::workflow::test_runner::run::sandbox::{Sandbox, TrialClasses};
use crate::workflow::test_runner::test_sources::CandidateLiteral;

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
    /// Tries all the guesses together. If that fails, tries each half.
    pub fn keep_what_works(&mut self, guesses: Vec<ProposedValue>, sandbox: &mut Sandbox) -> Result<()> {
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
        if let Some(compiled) = compile_edited(sandbox, all.iter().map(ProposedValue::edit).collect())? {
            let record = sandbox.run_current(&[&compiled])?;
            if self.is_improved_by(&record, &new) {
                *self = Self { guesses: all, classes: Some(compiled), record };
                return Ok(());
            }
        }
        if new.len() > 1 {
            let second_half = new.split_off(new.len() / 2);
            self.keep_what_works(new, sandbox)?;
            self.keep_what_works(second_half, sandbox)?;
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
pub fn compile_edited(sandbox: &Sandbox, edits: Vec<(&SourceFile, Edit)>) -> Result<Option<TrialClasses>> {
    let edited = |of_file: Vec<(&SourceFile, Edit)>| {
        let (files, edits): (Vec<&SourceFile>, Vec<Edit>) = of_file.into_iter().unzip();
        (files[0].name(), apply_edits(&files[0].text, &edits).text)
    };
    let texts = edits.into_iter().into_group_map_by(|(file, _)| &file.path).into_values().map(edited);
    sandbox.compile(&sandbox.sources.with_dependents(texts.collect()))
}
