//! The results of the experiments on a run's failures.

use std::rc::Rc;

use itertools::Itertools;

use super::references::Reference;
use super::variants::{CardChange, CardVariants, RenamedValue};
use crate::workflow::test_runner::run::events::{AssertionResult, RunRecord};
use crate::workflow::test_runner::run::jvm::TestSelection;

#[derive(Default)]
pub struct ExperimentResults {
    /// The tests that every experiment has run.
    pub tests: TestSelection,
    /// The experiment on the author's own cards. With soft assertions, it shows more failures than the real run.
    pub current: RunRecord,
    pub blames: Vec<ExplainedFailure>,
    pub unexplained: Vec<(AssertionResult, FailureCause)>,
    /// Every reference that was tried, in order.
    pub reference_runs: Vec<Rc<ReferenceRun>>,
}

/// A failure that the cards explain.
#[derive(Clone)]
pub struct ExplainedFailure {
    pub failure: AssertionResult,
    /// The earlier cards on which the assertion passes.
    pub passing: Rc<ReferenceRun>,
    /// The indexes of the changes that cause the failure, each with the path of the field that does. Empty if no single
    /// change causes it.
    pub changes: Vec<(usize, Vec<String>)>,
}

/// A run of today's tests on earlier cards.
pub struct ReferenceRun {
    pub reference: Rc<Reference>,
    pub variants: Rc<CardVariants>,
    pub cards: String,
    pub record: RunRecord,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FailureCause {
    /// `field` is the path within the card to the value that causes the failure. It is empty if no single value does.
    Card { id: String, field: Vec<String> },
    /// Why no card is at fault.
    NoCard(String),
    /// Why we cannot tell whether a card is at fault.
    Unknown(String),
}

impl ExperimentResults {
    /// Every failed assertion, once for each card that causes it.
    pub fn causes(&self) -> Vec<(&AssertionResult, FailureCause)> {
        let mut causes = Vec::new();
        for blame in &self.blames {
            if blame.changes.is_empty() {
                let reason = "only the change to the file as a whole explains it";
                causes.push((&blame.failure, FailureCause::Unknown(reason.into())));
            }
            for (card, (_, field)) in blame.cards().zip(&blame.changes) {
                causes.push((&blame.failure, FailureCause::Card { id: card.id.clone(), field: field.clone() }));
            }
        }
        causes.extend(self.unexplained.iter().map(|(failure, cause)| (failure, cause.clone())));
        causes
    }

    pub fn add_unexplained(&mut self, failures: impl IntoIterator<Item = AssertionResult>, cause: FailureCause) {
        self.unexplained.extend(failures.into_iter().map(|failure| (failure, cause.clone())));
    }

    pub fn unexplained_failures(&self) -> impl Iterator<Item = &AssertionResult> {
        self.unexplained.iter().map(|(failure, _)| failure)
    }

    /// Every id and picture path that has been renamed since one of the references.
    pub fn renames(&self) -> Vec<RenamedValue> {
        self.changes().flat_map(|change| &change.renamed).sorted().dedup().cloned().collect()
    }

    /// Whether some reference has a card with this id that is gone today.
    pub fn was_removed(&self, id: &str) -> bool {
        self.changes().any(|change| change.is_removal() && change.id == id)
    }

    fn changes(&self) -> impl Iterator<Item = &CardChange> {
        self.reference_runs.iter().flat_map(|run| &run.variants.changes)
    }
}

impl ExplainedFailure {
    pub fn cards(&self) -> impl Iterator<Item = &CardChange> {
        self.changes.iter().map(|&(index, _)| &self.passing.variants.changes[index])
    }

    /// The earlier cards with only the blamed changes applied. The earlier Java can load these, even if today's cards
    /// have an effect that it lacks.
    pub fn earlier_cards_with_changes(&self) -> String {
        self.passing.variants.without(|index| !self.changes.iter().any(|&(change, _)| change == index))
    }
}

impl FailureCause {
    pub fn card(&self) -> Option<&str> {
        if let Self::Card { id, .. } = self { Some(id) } else { None }
    }
}
