//! Finds the cards whose `case` is missing or out of date.

use std::rc::Rc;

use super::cards::{CaseCard, case_cards};
use super::draft::CaseTest;
use crate::cards::syntax::Span;
use crate::workflow::test_runner::explain::{
    ExperimentResults, Reference, RenamedValue, mentions_id, uncommitted_references,
};
use crate::workflow::test_runner::run::RunContext;
use crate::workflow::test_runner::run::events::AssertionResult;
use crate::workflow::test_runner::test_sources::TestSources;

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
pub fn earlier_games(context: RunContext, evidence: &ExperimentResults) -> Vec<EarlierGame> {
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
