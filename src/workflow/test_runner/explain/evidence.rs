//! What the experiments on a run's failures have shown.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::references::Reference;
use super::variants::{CardChange, Renamed, Variants};
use crate::workflow::test_runner::run::events::{Check, RunRecord};
use crate::workflow::test_runner::run::jvm::TestSelection;

#[derive(Default)]
pub struct Evidence {
    /// The tests that every experiment has run.
    pub tests: TestSelection,
    /// The experiment on the author's own cards. Its soft assertions show more failures than the verdict does.
    pub present: RunRecord,
    pub blames: Vec<Blame>,
    pub unexplained: Vec<(Check, Cause)>,
    /// All that were tried, the likeliest first.
    pub reference_runs: Vec<Rc<ReferenceRun>>,
}

/// A failure that the cards explain.
#[derive(Clone)]
pub struct Blame {
    pub failure: Check,
    /// The earlier cards on which the assertion passes.
    pub passing: Rc<ReferenceRun>,
    /// Indexes of the changes since then that matter, each with the path of the field that does. There are none if
    /// only the file as a whole matters.
    pub changes: Vec<(usize, Vec<String>)>,
}

/// Earlier cards, and how today's tests run on them.
pub struct ReferenceRun {
    pub reference: Rc<Reference>,
    pub variants: Rc<Variants>,
    pub cards: String,
    pub record: RunRecord,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// `field` leads from the card to the changed value that matters. It is empty if no single value does.
    Card { id: String, field: Vec<String> },
    /// Why the cards are cleared.
    NoCard(String),
    /// Why no card could be blamed or cleared.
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

    /// Each id or picture that a card has had in some reference, with the card's id and what it has there today.
    pub fn renames(&self) -> Vec<Renamed> {
        let renames: BTreeSet<&Renamed> = self.changes().flat_map(|change| &change.renamed).collect();
        renames.into_iter().cloned().collect()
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

    /// The earlier cards with just the blamed changes. The Java of that time can load these, even if today's cards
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
