//! Works out one card's case, from the cases of the other cards.
//!
//! For "Deal 5 damage. Apply 2 Poison for 2 turns.":
//!
//! ```text
//! wolves(battle, 294, 300);   copied from an attack     a run fills in 295    fails with 6 damage
//! poisoned(wolf, 4, 3);       copied from a poison      a run fills in 2, 2   fails with 3 Poison, and with 3 turns
//! ```

use std::collections::BTreeSet;

use anyhow::Result;

use super::cards::{CaseCard, CheckedPart};
use super::draft::{CaseDraft, CaseStatement, CaseTest, StatementState};
use super::trial::CaseTrial;
use crate::workflow::test_runner::run::sandbox::Sandbox;

/// How many other cards are tried as the template for one effect.
const MAX_TEMPLATES: usize = 3;

pub struct CaseWriter<'w, 'l> {
    pub sandbox: &'w mut Sandbox<'l>,
    pub test: &'w CaseTest,
    pub cards: &'w [CaseCard],
    /// The unedited test. It is compiled when it is first needed.
    pub unedited: Option<CaseTrial>,
}

/// A case that passes, and that checks at least one effect.
pub struct WrittenCase {
    pub draft: CaseDraft,
    pub trial: CaseTrial,
    pub unchecked_parts: Vec<CheckedPart>,
    /// The effects that it does not check, though it should.
    pub unchecked_effects: Vec<usize>,
}

/// The other cards that have one of our card's effects, each with the index of that effect. The best is the last.
struct TemplateCases<'c> {
    untried: Vec<(&'c CaseCard, usize)>,
    /// There are templates, but none tried so far checks the effect. The test may check it outside the `switch`.
    no_template_checks_effect: bool,
}

impl<'w> CaseWriter<'w, '_> {
    /// `wanted` are the effects that the case should check. Returns `None` if no case can be made.
    pub fn write(&mut self, card: &CaseCard, wanted: &[usize]) -> Result<Option<WrittenCase>> {
        let mut draft = CaseDraft::of(self.test, &card.id);
        let mut templates: Vec<TemplateCases<'w>> =
            (0..card.effects.len()).map(|effect| self.templates(card, effect)).collect();
        let is_twin = |other: &&CaseCard| other.target == card.target && other.effects == card.effects;
        if draft.statements.is_empty()
            && let Some(twin) = self.other_cards_with_cases(card).into_iter().find(is_twin)
        {
            draft.copy_from(self.test, &twin.id, None, None);
        }
        loop {
            let outcome = self.make_pass(card, &mut draft)?;
            let is_unnoticed = |&effect: &usize| {
                outcome.as_ref().is_none_or(|(_, unchecked_parts)| unchecked_parts.contains(&card.main_part(effect)))
            };
            let mut unchecked_effects: Vec<usize> = wanted.iter().copied().filter(is_unnoticed).collect();
            let mut has_copied = false;
            for &effect in &unchecked_effects {
                draft.drop_where(|_, statement| statement.copied_for == Some(effect));
                has_copied |= self.copy_next_template(&mut draft, effect, &mut templates[effect])?;
            }
            if has_copied {
                continue;
            }
            // The statements that checked nothing have just been dropped, so the rest must run once more.
            let is_as_tried =
                outcome.as_ref().is_some_and(|(trial, _)| trial.statements_of(&card.id).len() == draft.kept().count());
            let outcome = if is_as_tried { outcome } else { self.make_pass(card, &mut draft)? };
            let Some((trial, unchecked_parts)) = outcome else { return Ok(None) };
            unchecked_effects.retain(|&effect| !templates[effect].no_template_checks_effect);
            let checks_something =
                (0..card.effects.len()).any(|effect| !unchecked_parts.contains(&card.main_part(effect)));
            return Ok(checks_something.then_some(WrittenCase { draft, trial, unchecked_parts, unchecked_effects }));
        }
    }

    /// Makes the draft pass. Returns its trial, and the parts of the card that it does not check.
    fn make_pass(&mut self, card: &CaseCard, draft: &mut CaseDraft) -> Result<Option<(CaseTrial, Vec<CheckedPart>)>> {
        loop {
            let Some(mut trial) = CaseTrial::passing(self.sandbox, self.test, draft)? else {
                return Ok(None);
            };
            let (mut unnoticed, mut useful) = (Vec::new(), BTreeSet::new());
            for part in card.parts() {
                let places = trial.statements_checking(self.sandbox, card, part)?;
                if places.is_empty() {
                    unnoticed.push(part);
                }
                useful.extend(places);
            }
            // Drops a filled statement that checks nothing, such as `assertEquals(0, block)` for a removed effect.
            let is_idle =
                |place: usize, it: &CaseStatement| !useful.contains(&place) && it.state == StatementState::Filled;
            let idle = draft.kept().enumerate().filter(|(place, (_, statement))| is_idle(*place, statement));
            let idle: Vec<usize> = idle.map(|(_, (index, _))| index).collect();
            if idle.is_empty() {
                return Ok(Some((trial, unnoticed)));
            }
            draft.drop_where(|index, _| idle.contains(&index));
        }
    }

    /// Copies the next template's statements for this effect into the draft. Returns whether there was a template.
    fn copy_next_template(
        &mut self,
        draft: &mut CaseDraft,
        effect: usize,
        templates: &mut TemplateCases,
    ) -> Result<bool> {
        while let Some((template, place)) = templates.untried.pop() {
            self.compile_unedited()?;
            let Some(untouched) = &mut self.unedited else { break };
            let mut noticing = untouched.statements_checking(self.sandbox, template, template.main_part(place))?;
            if noticing.is_empty() {
                continue;
            }
            if template.effects[place].has_duration && template.effects.len() > 1 {
                noticing.extend(untouched.statements_checking(self.sandbox, template, CheckedPart::Duration(place))?);
            }
            // A template with only this effect gives its whole case, which may have steps such as ending the turn.
            draft.copy_from(self.test, &template.id, Some(effect), (template.effects.len() > 1).then_some(&noticing));
            templates.no_template_checks_effect = false;
            return Ok(true);
        }
        Ok(false)
    }

    /// Whether the draft drops one of the author's statements that fails on `cards` too. `cards` has the card's removed
    /// effects put back, so such a statement is about something else.
    pub fn drops_unrelated_statement(&mut self, draft: &CaseDraft, cards: &str) -> Result<bool> {
        let own = &draft.statements[..self.test.switch().case_of(&draft.id).map_or(0, |case| case.statements.len())];
        if own.iter().all(|statement| statement.state != StatementState::Dropped) {
            return Ok(false);
        }
        self.compile_unedited()?;
        let Some(untouched) = &mut self.unedited else { return Ok(true) };
        let failing = untouched.failing_on(self.sandbox, cards, &draft.id)?;
        Ok(failing.into_iter().filter_map(|place| own.get(place)).any(|it| it.state == StatementState::Dropped))
    }

    fn compile_unedited(&mut self) -> Result<()> {
        if self.unedited.is_none() {
            self.unedited = CaseTrial::of(self.sandbox, self.test, Vec::new())?;
        }
        Ok(())
    }

    fn templates(&self, card: &CaseCard, effect: usize) -> TemplateCases<'w> {
        let wanted = &card.effects[effect];
        let with_place =
            |other: &'w CaseCard| Some((other, other.effects.iter().position(|own| own.kind == wanted.kind)?));
        let mut untried: Vec<(&CaseCard, usize)> =
            self.other_cards_with_cases(card).into_iter().filter_map(with_place).collect();
        untried.sort_by_key(|&(other, place)| other.effects[place].has_duration != wanted.has_duration);
        untried.truncate(MAX_TEMPLATES);
        untried.reverse();
        TemplateCases { no_template_checks_effect: !untried.is_empty(), untried }
    }

    /// The other cards that have a case, with the most similar first.
    fn other_cards_with_cases(&self, card: &CaseCard) -> Vec<&'w CaseCard> {
        let has_case = |other: &&CaseCard| other.id != card.id && self.test.switch().case_of(&other.id).is_some();
        let mut others: Vec<&CaseCard> = self.cards.iter().filter(has_case).collect();
        others.sort_by_key(|it| (it.target != card.target, self.test.has_set_up_for(&it.id), it.effects.len()));
        others
    }
}
