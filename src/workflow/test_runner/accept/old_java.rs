//! Checks new values against the game's earlier Java. A bug in changed Java may show only with a card's new number, so
//! the Java that went with the earlier cards must give the new value too.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::trial::{ProposedValue, Trial};
use crate::workflow::test_runner::explain::Reference;
use crate::workflow::test_runner::run::events::RunRecord;
use crate::workflow::test_runner::run::sandbox::{Sandbox, TrialClasses};

/// The game's Java at one reference, compiled, with the runs of the new tests on it.
pub struct OldJava {
    /// `None` if it does not compile.
    classes: Option<TrialClasses>,
    /// Keyed by the text of the cards.
    runs: HashMap<String, RunRecord>,
}

/// For each guess, the changed Java files that may have caused its value. Empty if the old Java gives it too.
pub fn suspect_files(sandbox: &mut Sandbox, best: &Trial) -> Result<Vec<Vec<String>>> {
    let mut compiled: Vec<(&Rc<Reference>, OldJava)> = Vec::new();
    let mut doubts = Vec::new();
    for guess in &best.guesses {
        let reference = &guess.blame.passing.reference;
        let mut agrees = !reference.has_other_java();
        if !agrees && let Some(new_tests) = &best.classes {
            let java = match compiled.iter().position(|(known, _)| Rc::ptr_eq(known, reference)) {
                Some(index) => &mut compiled[index].1,
                None => &mut compiled.push_mut((reference, OldJava::of(reference, sandbox)?)).1,
            };
            agrees = gives_value(java.run(sandbox, sandbox.context.text, new_tests)?, guess)
                || gives_value(java.run(sandbox, &guess.blame.earlier_cards_with_changes(), new_tests)?, guess);
        }
        doubts.push(if agrees { Vec::new() } else { reference.changed_files() });
    }
    Ok(doubts)
}

impl OldJava {
    pub fn of(reference: &Reference, sandbox: &Sandbox) -> Result<Self> {
        Ok(Self { classes: reference.compile_java(sandbox)?, runs: HashMap::new() })
    }

    /// Returns an empty record if the tests cannot be run.
    pub fn run(&mut self, sandbox: &mut Sandbox, cards: &str, new_tests: &TrialClasses) -> Result<&RunRecord> {
        let record = self.runs.entry(cards.into()).or_insert_with(|| match &self.classes {
            Some(game) => sandbox.run(cards, &[new_tests, game]).unwrap_or_default(),
            None => RunRecord::default(),
        });
        sandbox.context.control.cancellation.check()?;
        Ok(record)
    }
}

fn gives_value(record: &RunRecord, guess: &ProposedValue) -> bool {
    let is_contradicted = record.failures().any(|check| {
        check.is_at(&guess.blame.failure)
            && [&check.expected, &check.actual].contains(&&Some(guess.literal.result.clone()))
    });
    guess.holds_in(record) && !is_contradicted
}
