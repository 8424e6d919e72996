//! A compiled copy of the test with a drafted case, and the experiments on it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;

use super::cards::{CaseCard, CheckedPart};
use super::draft::{CaseDraft, CaseTest, StatementState};
use crate::cards::syntax::{Edit, Span, apply_edits};
use crate::checkout::java::{JavaFile, Switch};
use crate::workflow::test_runner::run::events::{AssertionResult, RunRecord};
use crate::workflow::test_runner::run::sandbox::{Sandbox, TrialClasses};
use crate::workflow::test_runner::test_sources::{CandidateLiteral, TestSources};

/// An assertion that stops its test hides the next one, so each round may uncover more failures.
const MAX_ROUNDS: usize = 6;

pub struct CaseTrial {
    pub compiled: TrialClasses,
    /// The run on the author's own cards.
    record: RunRecord,
    path: PathBuf,
    text: String,
    switch: Switch,
    sources: TestSources,
}

impl CaseTrial {
    /// Returns `None` if the copy does not compile.
    pub fn of(sandbox: &mut Sandbox, test: &CaseTest, edits: Vec<Edit>) -> Result<Option<Self>> {
        let text = apply_edits(&test.file.text, &[edits, test.without_default()].concat()).text;
        let Some(compiled) = sandbox.compile(&[(test.file.name(), text.clone())])? else { return Ok(None) };
        let record = sandbox.run_current(&[&compiled])?;
        let sources = sandbox.sources.with_text(&test.file, text.clone());
        let switch = JavaFile::new(&text).switches().into_iter().nth(test.index);
        Ok(switch.map(|switch| Self { compiled, record, path: test.file.path.clone(), text, switch, sources }))
    }

    /// Fills in the draft's numbers from runs, and drops each statement that cannot be made to pass. Returns `None` if
    /// no passing case is left.
    pub fn passing(sandbox: &mut Sandbox, test: &CaseTest, draft: &mut CaseDraft) -> Result<Option<Self>> {
        for _ in 0..MAX_ROUNDS {
            let Some(edits) = draft.edits(test) else { break };
            let Some(mut trial) = Self::of(sandbox, test, edits)? else { break };
            if !trial.fill_in_numbers(draft) {
                return Ok(Some(trial));
            }
        }
        Ok(None)
    }

    /// The indexes of the statements in the card's case that fail when this part of the card is changed.
    pub fn statements_checking(
        &mut self,
        sandbox: &mut Sandbox,
        card: &CaseCard,
        part: CheckedPart,
    ) -> Result<BTreeSet<usize>> {
        let record = sandbox.run(&card.with_part_changed(sandbox.context.text, part), &[&self.compiled])?;
        let new: Vec<&AssertionResult> =
            record.failures().filter(|failure| !self.record.has_failure(failure)).collect();
        Ok(new.into_iter().filter_map(|failure| self.statement_of(&card.id, failure)).collect())
    }

    /// The indexes of the statements in the card's case that fail on these cards.
    pub fn failing_on(&mut self, sandbox: &mut Sandbox, cards: &str, id: &str) -> Result<BTreeSet<usize>> {
        let record = sandbox.run(cards, &[&self.compiled])?;
        Ok(record.failures().filter_map(|failure| self.statement_of(id, failure)).collect())
    }

    /// Whether another run of this copy also reached the card's case, and had no failure in it.
    pub fn passes_in(&mut self, id: &str, record: &RunRecord) -> bool {
        record.is_complete
            && record.checks.iter().any(|check| self.statement_of(id, check).is_some()) == self.has_checks_in(id)
            && record.failures().all(|failure| self.statement_of(id, failure).is_none())
    }

    /// Returns whether the draft has changed.
    fn fill_in_numbers(&mut self, draft: &mut CaseDraft) -> bool {
        let spans = self.statements_of(&draft.id);
        let (mut fills, mut unfixable): (Vec<Vec<Edit>>, _) = (vec![Vec::new(); spans.len()], BTreeSet::new());
        let failures: Vec<AssertionResult> = self.record.failures().cloned().collect();
        for failure in &failures {
            let Some(place) = self.statement_of(&draft.id, failure) else { continue };
            let is_in_statement = |it: &CandidateLiteral| it.file.path == self.path && spans[place].meets(it.span);
            let is_its_number = |it: &CandidateLiteral| is_in_statement(it) && it.value.as_number().is_some();
            let mut literals = self.sources.candidates(failure).into_iter().filter(is_its_number);
            match literals.find_map(|literal| Some(Edit::replace(literal.span, literal.new?))) {
                Some(edit) => fills[place].push(edit),
                None => _ = unfixable.insert(place),
            }
        }
        let indexes: Vec<usize> = draft.kept().map(|(index, _)| index).collect();
        for (place, (span, index)) in spans.iter().zip(indexes).enumerate() {
            let statement = &mut draft.statements[index];
            if unfixable.contains(&place) {
                statement.state = StatementState::Dropped;
            } else if !fills[place].is_empty() {
                statement.source = apply_edits(&self.text[..span.end], &fills[place]).text.split_off(span.start);
                statement.state = StatementState::Filled;
            }
        }
        !unfixable.is_empty() || fills.iter().any(|edits| !edits.is_empty())
    }

    /// Only an equality is recorded when it passes.
    fn has_checks_in(&mut self, id: &str) -> bool {
        self.record.checks.clone().iter().any(|check| self.statement_of(id, check).is_some())
    }

    pub fn statements_of(&self, id: &str) -> Vec<Span> {
        self.switch.case_of(id).map(|case| case.statements.clone()).unwrap_or_default()
    }

    /// The index of the statement in the card's case that is on the check's stack.
    fn statement_of(&mut self, id: &str, check: &AssertionResult) -> Option<usize> {
        let lines = self.sources.lines(check).into_iter().filter(|(file, _)| file.path == self.path);
        let statements = self.statements_of(id);
        lines.into_iter().find_map(|(_, line)| statements.iter().position(|statement| statement.meets(line)))
    }
}
