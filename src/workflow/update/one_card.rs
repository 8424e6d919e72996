//! Updates one card after the author's change: its texts, its upgrade, and the tests that assert its values.

use super::deriver::{DerivedCard, Deriver, UpdateConflict, UpdateOptions};
use super::description::DescriptionTask;
use super::wording::Wording;
use crate::cards::change::{Change, EditIntent, LogPlace};
use crate::cards::diagnostics::{CardContext, Fix};
use crate::cards::diff::{CardEdits, PlainCard, StartingCard, VersionKind};
use crate::cards::document::PieceId;
use crate::cards::facts::{Facts, FieldAssertion, JavaValue, TestFact};
use crate::cards::model::list;
use crate::cards::rules::{TestUpdates, flag_if_breaks_test, test_updates};
use crate::cards::syntax::{Edit, apply_edits, word_edits_between};
use crate::checkout::write_log::CardLog;
use crate::ide::{CardKey, WorkingCopy, id_in_tests, title_details};
use crate::workflow::test_runner::NewValue;

const UPDATE_CARD: &str = "update-card";
const UPDATE_CARD_AND_TESTS: &str = "update-card-and-tests";

/// The update of one card. Its fix is empty if the card and its tests need nothing that we may write.
pub struct CardUpdate {
    /// "the text and upgrade (upgrade's DAMAGE 6 → 14)".
    pub summary: String,
    pub fix: Fix,
    /// If `fix` changes tests, the same fix for the card alone.
    pub without_tests: Option<Fix>,
    pub conflict: Option<UpdateConflict>,
    /// A sentence for each other thing that still disagrees with the card.
    pub left: Vec<String>,
}

/// One card that is to be updated.
pub struct UpdateTarget<'t> {
    copy: &'t WorkingCopy<'t>,
    piece: PieceId,
    key: CardKey,
    /// Until a rename is finished, the tests know the card by its old id.
    id_in_tests: String,
    pub origin: StartingCard,
}

impl<'t> UpdateTarget<'t> {
    pub fn new(copy: &'t WorkingCopy<'t>, piece: PieceId) -> Option<Self> {
        let (Some(key), Some(_)) = (copy.key_of(piece), copy.baseline) else { return None };
        let id_in_tests = id_in_tests(copy, piece)?;
        Some(Self { copy, piece, origin: copy.origin(piece, &key), key, id_in_tests })
    }

    /// `None` if the card has an error that the game refuses.
    pub fn update(&self, options: UpdateOptions) -> Option<CardUpdate> {
        self.update_after(None, options)
    }

    /// `first` is an edit to the card that the author has asked us to make. The result includes it.
    pub fn update_after(&self, first: Option<&Edit>, options: UpdateOptions) -> Option<CardUpdate> {
        let document = self.copy.document;
        let (vocabulary, start) = (&document.facts().vocabulary, document.start_of(self.piece));
        let text = document.card_text(self.piece)?;
        let edited = apply_edits(&text, first.cloned().as_slice()).text;
        let mut log = self.copy.log.of_card(&self.key.id);
        let derived = derive(PlainCard::read(&edited, vocabulary)?, &self.origin, options, &mut log, document.facts());
        let committed = self.origin.upgraded.as_ref().and_then(|card| card.upgrade.as_ref());
        let mut edits = CardEdits::between(&edited, (&derived.present, &derived.wanted), committed, vocabulary)?;
        if first.is_some() {
            edits.edits = word_edits_between(&text, &apply_edits(&edited, &edits.edits).text);
        }
        let details = title_details(&edits.changes, derived.needs_review);
        let (tests, alone) = document.visit(self.piece, |context| {
            let tests = self.tests_to_update(context, &edits.edits, &derived, options, &log);
            let alone = (!tests.intents.is_empty()).then(|| card_alone(context, &edits, &details)).flatten();
            Some((tests, alone))
        })?;
        // After a new name, the committed card would not identify this one if its id changed too. So its text is
        // logged.
        let has_new_name =
            self.origin.card.as_ref().is_some_and(|it| it.base.name.value != derived.wanted.base.name.value);
        let logs_its_form = has_new_name && (self.key.is_committed || self.copy.was_listed(&self.key));
        let logged = |fix: Fix| {
            let mut fix = fix.shifted(start);
            if logs_its_form && !fix.change.is_empty() && document.id_of(self.piece) == Some(&self.id_in_tests) {
                fix.change.intents.extend(self.copy.log_id(self.piece, &fix.change.edits));
            }
            if !log.added.is_empty() {
                fix.change.intents.push(EditIntent::Log(log.added.clone()));
            }
            self.copy.log_test_values(&self.key, &self.origin, &self.id_in_tests, &mut fix.change);
            fix
        };
        let (mut id, mut parts) = (UPDATE_CARD, edits.parts);
        if !tests.intents.is_empty() {
            id = UPDATE_CARD_AND_TESTS;
            parts.push("tests");
        }
        let summary = format!("the {}{details}{}", list(&parts, "and"), tests.remark);
        let change = Change { edits: edits.edits, intents: tests.intents };
        Some(CardUpdate {
            fix: logged(Fix::of(id, format!("Update {summary}"), change)),
            without_tests: alone.map(logged),
            summary,
            conflict: derived.conflict,
            left: [derived.manual_changes, tests.manual_changes].concat(),
        })
    }

    fn tests_to_update(
        &self,
        context: &CardContext,
        edits: &[Edit],
        derived: &DerivedCard,
        options: UpdateOptions,
        log: &CardLog,
    ) -> TestUpdates {
        let conflict = derived.conflict.as_ref().map(|conflict| conflict.version);
        let is_concerned = |assertion: &FieldAssertion| match conflict {
            Some(VersionKind::Base) => false,
            Some(VersionKind::Upgrade) => !assertion.path.in_upgrade,
            None => true,
        };
        let may_overwrite = |TestFact { file, fact, .. }: &TestFact<FieldAssertion>| {
            let committed = self.origin.value_at(&fact.path);
            // A test that was committed wrong follows too, once its field changes.
            let is_committed_file =
                || self.copy.baseline.and_then(|it| it.test(&file.path)).is_some_and(|it| it.text == file.text);
            options.repairs
                || log.may_overwrite(LogPlace::Test(fact.path.clone()), committed.as_ref(), &fact.expected.value)
                || (committed != derived.wanted.value_at(&fact.path) && is_committed_file())
        };
        let mut tests = test_updates(context, edits, &self.id_in_tests, is_concerned, may_overwrite);

        // What an earlier update wrote for an effect that has since gone is taken back.
        let assertions = context.facts.expectations.assertions(&self.id_in_tests).map(|in_test| in_test.fact);
        for FieldAssertion { path, expected, .. } in assertions.filter(|assertion| is_concerned(assertion)) {
            if derived.wanted.value_at(path).is_none()
                && let Some(value) = self.origin.value_at(path)
                && log.written::<JavaValue>(LogPlace::Test(path.clone()), &value).contains(&expected.value)
            {
                let (card, path, over) = (self.id_in_tests.clone(), path.clone(), vec![expected.value.clone()]);
                tests.intents.push(EditIntent::Expect { card, path, value, over });
            }
        }
        tests
    }
}

/// Logs accepted test results like an update's values, so that a later update may replace them. Call it before they are
/// written.
pub fn log_of_results(copy: &WorkingCopy, values: &[NewValue]) -> EditIntent {
    let (document, facts) = (copy.document, copy.document.facts());
    let is_accepted = |TestFact { file, fact, .. }: &TestFact<FieldAssertion>| {
        let is_its_place = |value: &&NewValue| fact.expected.trail.iter().any(|span| span.meets(value.span));
        values.iter().filter(is_its_place).any(|value| value.file.name() == file.name())
    };
    let entries_of = |piece: PieceId| {
        let target = UpdateTarget::new(copy, piece)?;
        let card = PlainCard::read(&document.card_text(piece)?, &facts.vocabulary)?;
        let mut log = copy.log.of_card(&target.key.id);
        for TestFact { fact, .. } in facts.expectations.assertions(&target.id_in_tests).filter(is_accepted) {
            let (committed, written) = (target.origin.value_at(&fact.path), card.value_at(&fact.path));
            log.record(LogPlace::Test(fact.path.clone()), committed, written);
        }
        Some(log.added)
    };
    let changed = document.pieces().filter(|&piece| copy.is_changed(piece));
    EditIntent::Log(changed.filter_map(entries_of).flatten().collect())
}

fn card_alone(context: &CardContext, edits: &CardEdits, details: &str) -> Option<Fix> {
    if edits.edits.is_empty() {
        return None;
    }
    let title = format!("Update the {}{details}", list(&edits.parts, "and"));
    let mut fix = Fix::new(UPDATE_CARD, title, edits.edits.clone());
    flag_if_breaks_test(context, &mut fix);
    Some(fix)
}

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
