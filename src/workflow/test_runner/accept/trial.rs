//! Trying new values in compiled copies of the tests. One is kept only if its assertion then holds, and no other breaks.

use std::sync::Arc;

use anyhow::Result;

use crate::cards::syntax::{Edit, SourceFile, apply_edits};
use crate::workflow::test_runner::explain::Blame;
use crate::workflow::test_runner::run::events::{Check, Outcome, RunRecord};
use crate::workflow::test_runner::run::jvm::TestSelection;
use crate::workflow::test_runner::run::sandbox::{Sandbox, TrialClasses};
use crate::workflow::test_runner::test_sources::{Candidate, TestSources};

/// A literal whose new value may fix a failure.
#[derive(Clone)]
pub struct Guess {
    pub literal: Candidate,
    pub blame: Blame,
}

/// The tests with some literals replaced, and how they then run.
pub struct Trial {
    pub guesses: Vec<Guess>,
    pub classes: Option<TrialClasses>,
    pub record: RunRecord,
}

impl Trial {
    pub fn untouched(sandbox: &mut Sandbox<'_>, tests: &TestSelection) -> Result<Self> {
        Ok(Self { guesses: Vec::new(), classes: None, record: sandbox.run(sandbox.context.text, tests, &[])? })
    }

    /// Tries the guesses together, and each half by itself if that fails.
    pub fn keep_what_works(
        &mut self,
        guesses: Vec<Guess>,
        sandbox: &mut Sandbox<'_>,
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
        if let Some(compiled) = sandbox.compile(&sources.with_their_users(texts_with(&all)))? {
            let record = sandbox.run(sandbox.context.text, tests, &[&compiled])?;
            if self.is_bettered_by(&record, &new) {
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
    fn is_bettered_by(&self, new: &RunRecord, guesses: &[Guess]) -> bool {
        let old = &self.record;
        // A test that used to stop at a fixed failure now goes on, and may meet one that was hidden.
        let was_hidden = |failure: &Check| {
            let stopped_there = |guess: &Guess| {
                guess.blame.failure.outcome == Outcome::Ended && guess.blame.failure.test == failure.test
            };
            guesses.iter().any(stopped_there) && !old.checks.iter().any(|check| check.is_at(failure))
        };
        guesses.iter().all(|guess| guess.holds_in(new) && !new.repeats(&guess.blame.failure))
            && new.failures().all(|failure| old.repeats(failure) || was_hidden(failure))
    }
}

impl Guess {
    pub fn holds_in(&self, record: &RunRecord) -> bool {
        record.has_held(&self.blame.failure, &self.literal.result)
    }
}

/// Each file's name and its text with the new values. Every line keeps its number, so that stacks can be compared.
fn texts_with(guesses: &[Guess]) -> Vec<(String, String)> {
    let edit = |Guess { literal, .. }: &Guess| {
        let line_ends = "\n".repeat(literal.old().matches('\n').count());
        (Arc::clone(&literal.file), Edit::replace(literal.span, literal.new.clone().unwrap_or_default() + &line_ends))
    };
    let files = by_file(guesses.iter().map(edit));
    files.into_iter().map(|(file, edits)| (file.name(), apply_edits(&file.text, &edits).text)).collect()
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
