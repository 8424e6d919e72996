//! Finds the tests that still use a removed card. No new value can fix them.

use std::sync::Arc;

use anyhow::Result;

use super::outcome::{AcceptedResults, NewValue, NewValueKind, SkippedFailure};
use super::trial::compile_edited;
use crate::cards::diff::CardList;
use crate::cards::model::Vocabulary;
use crate::cards::syntax::{Edit, excerpt};
use crate::workflow::test_runner::explain::ExperimentResults;
use crate::workflow::test_runner::run::events::AssertionResult;
use crate::workflow::test_runner::run::sandbox::Sandbox;

#[derive(Default)]
pub struct RemovedCardTests {
    /// The deletions to offer, and the tests that the author must change.
    pub accepted: AcceptedResults,
    /// The failures that a removed card causes in those tests.
    failures: Vec<AssertionResult>,
    /// The full names of the methods whose deletion is offered.
    deleted: Vec<String>,
}

impl RemovedCardTests {
    pub fn find(sandbox: &Sandbox, evidence: &ExperimentResults) -> Result<Self> {
        let (mut found, cards) = (Self::default(), CardList::read(sandbox.context.text, &Vocabulary::default()).cards);
        for (failure, cause) in evidence.causes() {
            let Some(id) = cause.card().filter(|id| evidence.was_removed(id)) else { continue };
            let Some((file, method)) = sandbox.sources.test_method(&failure.test) else { continue };
            let Some(place) = method.place_of(id) else { continue };
            let is_known = found.failures.iter().any(|known| known.test.full_name() == failure.test.full_name());
            found.failures.push(failure.clone());
            if is_known {
                continue;
            }
            let names_another_card = cards.iter().flat_map(|card| &card.id).any(|id| method.place_of(id).is_some());
            // Deleting the method must leave code that compiles, as other code may call it.
            let deletion = vec![(&*file, Edit::delete(method.lines))];
            if !names_another_card && compile_edited(sandbox, deletion)?.is_some() {
                found.deleted.push(failure.test.full_name());
                let (kind, test) = (NewValueKind::DeletedTest { lines: method.lines }, failure.test.short_name());
                found.accepted.values.push(NewValue::new(kind, id, test, &file, method.name_span, String::new()));
            } else {
                let (test, id) = (failure.test.short_name(), excerpt(id));
                let reason = format!("{test} still uses {id}, which was removed. Take that card out of the test");
                found.accepted.left_alone.push(SkippedFailure { place: Some((Arc::clone(&file), place)), reason });
            }
        }
        Ok(found)
    }

    /// Whether a failure is already handled here.
    pub fn covers(&self, failure: &AssertionResult) -> bool {
        self.deleted.contains(&failure.test.full_name())
            || self.failures.iter().any(|known| known.is_same_failure(failure))
    }

    /// Whether a value lies in a method whose deletion is offered.
    pub fn deletes(&self, value: &NewValue) -> bool {
        self.accepted.values.iter().any(|deletion| {
            deletion.file.path == value.file.path
                && matches!(deletion.kind, NewValueKind::DeletedTest { lines } if lines.meets(value.span))
        })
    }
}
