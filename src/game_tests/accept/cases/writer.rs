//! Works out one card's case, from the cases of the other cards.
//!
//! For "Deal 5 damage. Apply 2 Poison for 2 turns.":
//!
//! ```text
//! wolves(battle, 294, 300);   borrowed from an attack     a run fills in 295    fails with 6 damage
//! poisoned(wolf, 4, 3);       borrowed from a poison      a run fills in 2, 2   fails with 3 Poison, and with 3 turns
//! ```

use std::collections::BTreeSet;

use anyhow::Result;

use super::cards::{Aspect, PlayedCard};
use super::draft::{CaseDraft, CaseTest, StatementFate};
use super::trial::CaseTrial;
use crate::game_tests::run::lab::Lab;

/// How many cards with an effect are asked for its statements.
const MAX_LENDERS: usize = 3;

pub struct CaseWriter<'w, 'l> {
    pub lab: &'w mut Lab<'l>,
    pub test: &'w CaseTest,
    pub cards: &'w [PlayedCard],
    pub classes: &'w [String],
    /// The test as it is, once it has been needed.
    pub untouched: Option<CaseTrial>,
}

/// A case that passes, and that notices a change to at least one effect.
pub struct WrittenCase {
    pub draft: CaseDraft,
    pub trial: CaseTrial,
    pub unnoticed: Vec<Aspect>,
    /// The effects that it does not check, though it should.
    pub unchecked: Vec<usize>,
}

/// The cards that have one of our card's effects, each with the place of that effect. The likeliest is the last.
struct Lenders<'c> {
    due: Vec<(&'c PlayedCard, usize)>,
    /// There are some, and none of their own cases has noticed the effect so far. The test may check it in another way.
    are_all_blind: bool,
}

impl<'w> CaseWriter<'w, '_> {
    /// `None` if no case can be made. `wanted` are the effects that it should check.
    pub fn write(&mut self, card: &PlayedCard, wanted: &[usize]) -> Result<Option<WrittenCase>> {
        let mut draft = CaseDraft::of(self.test, &card.id);
        let mut lenders: Vec<Lenders<'w>> = (0..card.effects.len()).map(|effect| self.lenders(card, effect)).collect();
        if draft.statements.is_empty()
            && let Some(twin) =
                self.others(card).into_iter().find(|other| other.target == card.target && other.effects == card.effects)
        {
            draft.borrow(self.test, &twin.id, None, |_| true);
        }
        loop {
            let outcome = self.try_out(card, &mut draft)?;
            let is_unnoticed = |&effect: &usize| {
                outcome.as_ref().is_none_or(|(_, unnoticed)| unnoticed.contains(&card.main_aspect(effect)))
            };
            let mut unchecked: Vec<usize> = wanted.iter().copied().filter(is_unnoticed).collect();
            let mut has_borrowed = false;
            for &effect in &unchecked {
                draft.drop_where(|_, statement| statement.borrowed_for == Some(effect));
                has_borrowed |= self.borrow(&mut draft, effect, &mut lenders[effect])?;
            }
            if has_borrowed {
                continue;
            }
            // What was borrowed in vain has just been dropped, so the rest must be tried once more.
            let is_as_tried =
                outcome.as_ref().is_some_and(|(trial, _)| trial.count_of(&card.id) == draft.kept().count());
            let Some((trial, unnoticed)) = (if is_as_tried { outcome } else { self.try_out(card, &mut draft)? }) else {
                return Ok(None);
            };
            unchecked.retain(|&effect| !lenders[effect].are_all_blind);
            let checks_something = (0..card.effects.len()).any(|effect| !unnoticed.contains(&card.main_aspect(effect)));
            return Ok(checks_something.then_some(WrittenCase { draft, trial, unnoticed, unchecked }));
        }
    }

    /// Makes the draft pass, and gives the aspects of the card that it does not notice.
    fn try_out(&mut self, card: &PlayedCard, draft: &mut CaseDraft) -> Result<Option<(CaseTrial, Vec<Aspect>)>> {
        loop {
            let Some(mut trial) = CaseTrial::passing(self.lab, self.test, draft, self.classes)? else {
                return Ok(None);
            };
            let (mut unnoticed, mut useful) = (Vec::new(), BTreeSet::new());
            for aspect in card.aspects() {
                let places = trial.noticing(self.lab, card, aspect, self.classes)?;
                unnoticed.extend(places.is_empty().then_some(aspect));
                useful.extend(places);
            }
            // Such as `assertEquals(0, block)`, which a run has made of the statement for an effect that has gone.
            let useless = draft.kept().enumerate().filter(|(place, _)| !useful.contains(place)).map(|(_, kept)| kept);
            let idle: Vec<usize> = useless
                .filter(|(_, statement)| statement.state == StatementFate::Filled)
                .map(|(index, _)| index)
                .collect();
            if idle.is_empty() {
                return Ok(Some((trial, unnoticed)));
            }
            draft.drop_where(|index, _| idle.contains(&index));
        }
    }

    /// Gives the draft what the next lender has for this effect. Returns whether there was such a lender.
    fn borrow(&mut self, draft: &mut CaseDraft, effect: usize, lenders: &mut Lenders<'_>) -> Result<bool> {
        while let Some((lender, place)) = lenders.due.pop() {
            self.compile_untouched()?;
            let Some(untouched) = &mut self.untouched else { break };
            let mut noticing = untouched.noticing(self.lab, lender, lender.main_aspect(place), self.classes)?;
            if noticing.is_empty() {
                continue;
            }
            if lender.effects[place].lasts && lender.effects.len() > 1 {
                noticing.extend(untouched.noticing(self.lab, lender, Aspect::Duration(place), self.classes)?);
            }
            // A card with just this effect lends its whole case, which may have steps such as ending the turn.
            draft.borrow(self.test, &lender.id, Some(effect), |index| {
                lender.effects.len() == 1 || noticing.contains(&index)
            });
            lenders.are_all_blind = false;
            return Ok(true);
        }
        Ok(false)
    }

    /// Whether the draft has dropped a statement of the author's that fails on `cards` too. Those have the card's lost
    /// effects back, so the statement is about something else.
    pub fn drops_too_much(&mut self, draft: &CaseDraft, cards: &str) -> Result<bool> {
        let own = &draft.statements[..self.test.switch().case_of(&draft.id).map_or(0, |case| case.statements.len())];
        if own.iter().all(|statement| statement.state != StatementFate::Dropped) {
            return Ok(false);
        }
        self.compile_untouched()?;
        let Some(untouched) = &mut self.untouched else { return Ok(true) };
        let failing = untouched.failing_on(self.lab, cards, &draft.id, self.classes)?;
        Ok(failing
            .into_iter()
            .any(|place| own.get(place).is_some_and(|statement| statement.state == StatementFate::Dropped)))
    }

    fn compile_untouched(&mut self) -> Result<()> {
        if self.untouched.is_none() {
            self.untouched = CaseTrial::of(self.lab, self.test, Vec::new(), self.classes)?;
        }
        Ok(())
    }

    fn lenders(&self, card: &PlayedCard, effect: usize) -> Lenders<'w> {
        let wanted = &card.effects[effect];
        let with_place =
            |other: &'w PlayedCard| Some((other, other.effects.iter().position(|own| own.kind == wanted.kind)?));
        let mut due: Vec<(&PlayedCard, usize)> = self.others(card).into_iter().filter_map(with_place).collect();
        due.sort_by_key(|&(other, place)| other.effects[place].lasts != wanted.lasts);
        due.truncate(MAX_LENDERS);
        due.reverse();
        Lenders { are_all_blind: !due.is_empty(), due }
    }

    /// The other cards that have a case. Those come first whose cases are likeliest to suit.
    fn others(&self, card: &PlayedCard) -> Vec<&'w PlayedCard> {
        let has_case = |other: &&PlayedCard| other.id != card.id && self.test.switch().case_of(&other.id).is_some();
        let mut others: Vec<&PlayedCard> = self.cards.iter().filter(has_case).collect();
        others.sort_by_key(|other| (other.target != card.target, self.test.prepares(&other.id), other.effects.len()));
        others
    }
}
