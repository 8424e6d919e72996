//! Updates a test's `switch` that has a case for every card. A new card gets a case, and an existing case is changed to
//! match its card's effects.
//!
//! A case is kept only if it passes, and fails when the card is changed. So every case that we write asserts something.

mod cards;
mod draft;
mod task;
mod trial;
mod writer;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::old_java::OldJava;
use super::outcome::{AcceptedResults, NewValue, NewValueKind, SkippedFailure};
use crate::cards::model::list;
use crate::cards::syntax::{Span, excerpt, quote};
use crate::workflow::test_runner::explain::ExperimentResults;
use crate::workflow::test_runner::run::events::AssertionResult;
use crate::workflow::test_runner::run::jvm::TestSelection;
use crate::workflow::test_runner::run::sandbox::Sandbox;
use cards::{CaseCard, case_cards};
use draft::{CaseDraft, CaseTest};
use task::{CaseTask, earlier_games};
use writer::{CaseWriter, WrittenCase};

/// How many more times a finished case must pass, in case it passed by chance.
const REPEATS: usize = 3;

#[derive(Default)]
pub struct CaseUpdates {
    pub accepted: AcceptedResults,
    /// The cases and defaults whose failures are handled here.
    pub places: Vec<(PathBuf, Span)>,
}

/// `failed` are the classes that have failed, and `all` are those that use the cards.
pub fn update_cases(
    sandbox: &mut Sandbox,
    evidence: &ExperimentResults,
    failed: &TestSelection,
    all: &TestSelection,
) -> Result<CaseUpdates> {
    let (cards, mut cases) = (case_cards(sandbox.context.text), CaseUpdates::default());
    let has_card_cases = |test: &CaseTest| cards.iter().any(|card| test.switch().case_of(&card.id).is_some());
    let tests = sandbox.sources.files().flat_map(|file| CaseTest::all_in(&file)).filter(has_card_cases).collect_vec();
    let games = if tests.is_empty() { Vec::new() } else { earlier_games(sandbox.context, evidence) };
    for test in &tests {
        // Running only the failed classes is much quicker, and their prerequisites are known.
        let whole = Span::new(0, test.file.text.len());
        let is_in_test = |failure: &AssertionResult| sandbox.sources.passes_through(failure, &test.file.path, whole);
        sandbox.tests = if evidence.current.failures().any(is_in_test) { failed } else { all }.clone();
        let mut writer = CaseWriter { sandbox, test, cards: &cards, unedited: None };
        for card in &cards {
            let Some(task) = CaseTask::of(card, test, &games, evidence, &mut writer.sandbox.sources) else { continue };
            if update_case(&mut writer, &task, &mut cases.accepted)? {
                cases.places.push((test.file.path.clone(), test.span_for(&card.id)));
            }
        }
    }
    Ok(cases)
}

/// Returns whether the case is handled, by writing a new one or by telling the author why not.
fn update_case(writer: &mut CaseWriter, task: &CaseTask, accepted: &mut AcceptedResults) -> Result<bool> {
    let (test, card) = (writer.test, task.card);
    let old = test.switch().case_of(&card.id);
    let mut written = writer.write(card, &task.new_effects)?;
    // A new case must check every effect. An existing one is updated as far as possible.
    let unchecked =
        written.take_if(|case| old.is_none() && !case.unchecked_effects.is_empty()).map(|case| case.unchecked_effects);
    for _ in 0..REPEATS {
        let Some(case) = &mut written else { break };
        let record = writer.sandbox.run_current(&[&case.trial.compiled])?;
        if !case.trial.passes_in(&card.id, &record) {
            written = None;
        }
    }
    let span = test.span_for(&card.id);
    let place = Span::new(test.file.text.len() - test.file.text[span.start..].trim_start().len(), span.end);
    let mut leave = |reason: String| {
        accepted.left_alone.push(SkippedFailure { place: Some((Arc::clone(&test.file), place)), reason })
    };
    let Some(mut case) = written else {
        let effects = unchecked.unwrap_or_else(|| Vec::from_iter(0..card.effects.len()));
        leave(advice_on_unchecked(card, &effects, old.is_some()));
        return Ok(true);
    };
    if writer.drops_unrelated_statement(&case.draft, &task.with_lost_effects(writer.sandbox.context.text))? {
        let id = excerpt(&card.id);
        leave(format!("An assertion in the case of {id} fails, and no new number fixes it. Fix it, and accept again"));
        return Ok(true);
    } else if !case.unchecked_effects.is_empty() {
        leave(advice_on_unchecked(card, &case.unchecked_effects, true));
    }
    let sources = |draft: &CaseDraft| draft.kept().map(|(_, statement)| &statement.source).join(" ");
    let new = sources(&case.draft);
    let Some(edits) = case.draft.edits(test).filter(|_| new != sources(&CaseDraft::of(test, &card.id))) else {
        return Ok(false);
    };
    let changed_code = changed_code(writer, task, &mut case)?;
    let unnoticed: Vec<String> = case.unchecked_parts.iter().filter_map(|&aspect| card.name_of(aspect)).collect();
    let gap = (!unnoticed.is_empty()).then(|| format!("The case does not check {}", list(&unnoticed, "or")));
    let (kind, measured) = (NewValueKind::Case { edits, gap }, format!("case {}", quote(&card.id)));
    let value = NewValue::new(kind, &card.id, measured, &test.file, place, new);
    accepted.values.push(NewValue { changed_code, ..value });
    Ok(true)
}

/// The changed Java files of the game that may have caused the case's numbers.
fn changed_code(writer: &mut CaseWriter, task: &CaseTask, case: &mut WrittenCase) -> Result<Vec<String>> {
    let Some(reference) = task.before_change.map(|game| &game.earlier).filter(|it| it.has_other_java()) else {
        return Ok(Vec::new());
    };
    let (mut java, cards) = (OldJava::of(reference, writer.sandbox)?, writer.sandbox.context.text);
    let record = java.run(writer.sandbox, cards, &case.trial.compiled)?;
    Ok(if case.trial.passes_in(&task.card.id, record) { Vec::new() } else { reference.changed_files() })
}

fn advice_on_unchecked(card: &CaseCard, effects: &[usize], has_case: bool) -> String {
    let kinds: Vec<&str> = effects.iter().map(|&effect| card.effects[effect].kind.as_str()).collect();
    let (id, kinds) = (excerpt(&card.id), list(&kinds, "and"));
    if has_case {
        return format!(
            "The case of {id} does not check its {kinds}, and no other card's case shows how. Add an assertion on what that does"
        );
    }
    format!(
        "No case could be made for {id} from those of the other cards. Add `case {}` to this `switch`, with an assertion on what its {kinds} does",
        quote(&card.id)
    )
}
