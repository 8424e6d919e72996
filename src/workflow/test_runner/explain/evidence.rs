//! The results of the experiments on a run's failures.

use std::rc::Rc;

use itertools::Itertools;

use super::references::Reference;
use super::variants::{CardChange, Renamed, Variants};
use crate::workflow::test_runner::run::events::{Check, RunRecord};
use crate::workflow::test_runner::run::jvm::TestSelection;

#[derive(Default)]
pub struct Evidence {
    /// The tests that every experiment has run.
    pub tests: TestSelection,
    /// The experiment on the author's own cards. With soft assertions, it shows more failures than the real run.
    pub present: RunRecord,
    pub blames: Vec<Blame>,
    pub unexplained: Vec<(Check, Cause)>,
    /// Every reference that was tried, in order.
    pub reference_runs: Vec<Rc<ReferenceRun>>,
}

/// A failure that the cards explain.
#[derive(Clone)]
pub struct Blame {
    pub failure: Check,
    /// The earlier cards on which the assertion passes.
    pub passing: Rc<ReferenceRun>,
    /// The indexes of the changes that cause the failure, each with the path of the field that does. Empty if no single
    /// change causes it.
    pub changes: Vec<(usize, Vec<String>)>,
}

/// A run of today's tests on earlier cards.
pub struct ReferenceRun {
    pub reference: Rc<Reference>,
    pub variants: Rc<Variants>,
    pub cards: String,
    pub record: RunRecord,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// `field` is the path within the card to the value that causes the failure. It is empty if no single value does.
    Card { id: String, field: Vec<String> },
    /// Why no card is at fault.
    NoCard(String),
    /// Why we cannot tell whether a card is at fault.
    Unknown(String),
}

impl Evidence {
    /// Every failed assertion, once for each card that causes it.
    pub fn causes(&self) -> Vec<(&Check, Cause)> {
        let mut causes = Vec::new();
        for blame in &self.blames {
            if blame.changes.is_empty() {
                let reason = "only the change to the file as a whole explains it";
                causes.push((&blame.failure, Cause::Unknown(reason.into())));
            }
            for (card, (_, field)) in blame.cards().zip(&blame.changes) {
                causes.push((&blame.failure, Cause::Card { id: card.id.clone(), field: field.clone() }));
            }
        }
        causes.extend(self.unexplained.iter().map(|(failure, cause)| (failure, cause.clone())));
        causes
    }

    pub fn unexplained_failures(&self) -> impl Iterator<Item = &Check> {
        self.unexplained.iter().map(|(failure, _)| failure)
    }

    /// Every id and picture path that has been renamed since one of the references.
    pub fn renames(&self) -> Vec<Renamed> {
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

impl Blame {
    pub fn cards(&self) -> impl Iterator<Item = &CardChange> {
        self.changes.iter().map(|&(index, _)| &self.passing.variants.changes[index])
    }

    /// The earlier cards with only the blamed changes applied. The earlier Java can load these, even if today's cards
    /// have an effect that it lacks.
    pub fn earlier_cards_with_changes(&self) -> String {
        self.passing.variants.without(|index| !self.changes.iter().any(|&(change, _)| change == index))
    }
}

impl Cause {
    pub fn card(&self) -> Option<&str> {
        if let Self::Card { id, .. } = self { Some(id) } else { None }
    }
}
