//! Derives what a card should be, from its base's numbers and its committed form.

use super::deriver::{DerivedCard, Deriver, UpdateConflict, UpdateOptions};
use super::description::DescriptionTask;
use super::wording::Wording;
use crate::cards::diff::{PlainCard, StartingCard, VersionKind};
use crate::cards::facts::Facts;
use crate::checkout::write_log::CardLog;

/// `log` gains an entry for each place that the result writes.
pub fn derive(
    card: PlainCard,
    origin: &StartingCard,
    options: UpdateOptions,
    log: &mut CardLog,
    facts: &Facts,
) -> DerivedCard {
    let result = DerivedCard {
        wanted: card.clone(),
        present: card,
        conflict: None,
        manual_changes: Vec::new(),
        needs_review: false,
    };
    let (vocabulary, scaffold_factor) = (&facts.vocabulary, facts.settings.scaffold_factor);
    let mut deriver = Deriver { origin, options, log, vocabulary, scaffold_factor, start: None, result };
    deriver.result.conflict = deriver.base().and_then(|()| deriver.upgrade()).err();
    deriver.result
}

impl Deriver<'_, '_> {
    fn base(&mut self) -> Result<(), UpdateConflict> {
        let (mut base, origin) = (self.result.present.base.clone(), self.origin.card.as_ref());
        if let Some(origin) = origin {
            let matches = base.numbers.typed(self.vocabulary).matches_in(&origin.base.numbers.typed(self.vocabulary));
            base.numbers = base.numbers.keyed_as_in(&origin.base.numbers, &matches);
            base.spellings.clone_from(&origin.base.spellings);
        }
        self.take_from_text(VersionKind::Base, &base.description, &mut base.numbers);
        base.description = self.description(&DescriptionTask {
            version: VersionKind::Base,
            text: &base.description,
            committed: origin.map(|origin| Wording::of(&origin.base, &origin.target, self.vocabulary)),
            present: &base.numbers,
            wanted: &base.numbers,
            derived: Vec::new(),
        })?;
        self.result.wanted.base = base;
        Ok(())
    }
}
