//! Updates a test's `switch` that has a case for every card. A new card gets a case, and an existing case is changed to
//! match its card's effects.
//!
//! A case is kept only if it passes, and fails when the card is changed. So every case that we write asserts something.

mod cards;
mod draft;
mod trial;
mod writer;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::old_java::OldJava;
use super::outcome::{AcceptedResults, NewValue, NewValueKind, SkippedFailure};
use crate::cards::model::list;
use crate::cards::syntax::{Span, excerpt, quote};
use crate::workflow::test_runner::explain::{
    ExperimentResults, Reference, RenamedValue, mentions_id, uncommitted_references,
};
use crate::workflow::test_runner::run::RunContext;
use crate::workflow::test_runner::run::events::AssertionResult;
use crate::workflow::test_runner::run::jvm::TestSelection;
use crate::workflow::test_runner::run::sandbox::Sandbox;
use crate::workflow::test_runner::test_sources::TestSources;
use cards::{CaseCard, case_cards};
use draft::{CaseDraft, CaseTest};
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

/// The game as it was before some of the author's changes.
pub struct EarlierGame {
    pub earlier: Rc<Reference>,
    cards: Vec<CaseCard>,
}

/// A card whose case is missing, or may be out of date.
pub struct CaseTask<'t> {
    pub card: &'t CaseCard,
    /// The latest state in which the card had other effects, or did not exist.
    pub before_change: Option<&'t EarlierGame>,
    old: Option<&'t CaseCard>,
    /// Indexes into the card's effects, and into those of `old`.
    pub new_effects: Vec<usize>,
    lost_effects: Vec<usize>,
}

/// The states before the author's uncommitted work, and those in which a failing test passed.
fn earlier_games(context: RunContext, evidence: &ExperimentResults) -> Vec<EarlierGame> {
    let blamed = evidence.blames.iter().map(|blame| Rc::clone(&blame.passing.reference));
    let mut states: Vec<Rc<Reference>> = uncommitted_references(context).map(Rc::new).chain(blamed).collect();
    states.dedup_by(|one, other| one.cards == other.cards);
    states.into_iter().map(|earlier| EarlierGame { cards: case_cards(&earlier.cards), earlier }).collect()
}

impl EarlierGame {
    fn version_of(&self, card: &CaseCard, renames: &[RenamedValue]) -> Option<&CaseCard> {
        let was_its_id = |id: &str| renames.iter().any(|renamed| renamed.card == card.id && renamed.old == id);
        self.cards.iter().find(|old| old.id == card.id || was_its_id(&old.id))
    }
}

impl<'t> CaseTask<'t> {
    /// Returns `None` if the card's case needs no update.
    pub fn of(
        card: &'t CaseCard,
        test: &CaseTest,
        games: &'t [EarlierGame],
        evidence: &ExperimentResults,
        sources: &mut TestSources,
    ) -> Option<Self> {
        let renames = evidence.renames();
        let before_change =
            games.iter().find(|game| game.version_of(card, &renames).is_none_or(|old| old.effects != card.effects));
        let old = before_change.and_then(|before_change| before_change.version_of(card, &renames));
        let mut task =
            Self { card, before_change, old, new_effects: (0..card.effects.len()).collect(), lost_effects: Vec::new() };
        let mut is_within =
            |failure: &AssertionResult, span: Span| sources.passes_through(failure, &test.file.path, span);

        let Some(case) = test.switch().case_of(&card.id) else {
            // Only a run shows that this `switch` is meant to have the card.
            let at_default: Vec<&AssertionResult> =
                evidence.current.failures().filter(|failure| is_within(failure, test.span_for(&card.id))).collect();
            let mut messages = at_default.iter().filter_map(|failure| failure.message.as_ref());
            let is_named = messages.any(|message| mentions_id(message, &card.id));
            let is_new = before_change.is_some() && old.is_none();
            let has_old_case =
                renames.iter().any(|renamed| renamed.card == card.id && test.switch().case_of(&renamed.old).is_some());
            task.before_change = before_change.or(games.first());
            return (!at_default.is_empty() && (is_new || is_named) && !has_old_case).then_some(task);
        };
        // A case that several cards share, or that fails for another reason, is left to the author.
        let is_left = case.labels.len() > 1 || evidence.unexplained_failures().any(|it| is_within(it, case.span));
        if before_change.is_none() || is_left {
            return None;
        }
        for (place, effect) in old.iter().flat_map(|old| old.effects.iter().enumerate()) {
            match task.new_effects.iter().position(|&new| card.effects[new] == *effect) {
                Some(kept) => _ = task.new_effects.remove(kept),
                None => task.lost_effects.push(place),
            }
        }
        (!task.new_effects.is_empty() || !task.lost_effects.is_empty()).then_some(task)
    }

    /// The cards, with this one's lost effects put back.
    pub fn with_lost_effects(&self, cards: &str) -> String {
        self.old.map_or_else(|| cards.into(), |old| self.card.with_effects_back(cards, old, &self.lost_effects))
    }
}
