//! Finishes the author's change to a card: the rest of the card follows it, and so do the tests that pin its values.

use super::rename::{Abilities, follow_id, former_id};
use crate::document::{Baseline, Document, PieceId};
use crate::edit::{Change, EditIntent};
use crate::model::rebalance::{Plan, Rebalance};
use crate::model::{AgreedNumbers, Doubt, History, Side, list};
use crate::rules::{CardContext, Fix, flag_if_breaks_test, test_updates};
use crate::syntax::excerpt;

pub struct CardUpdate {
    /// "the text and upgrade (upgrade's DAMAGE 6 → 14)".
    pub summary: String,
    pub fix: Fix,
    /// If `fix` changes tests: the same, for the card alone.
    pub without_tests: Option<Fix>,
}

/// The update of every changed card.
#[derive(Default)]
pub struct Updates {
    pub change: Change,
    /// A sentence for each thing that the change does.
    pub done: Vec<String>,
    /// A sentence for each card that it leaves alone.
    pub skipped: Vec<String>,
}

/// `None` unless the game accepts the numbers of the base card.
pub fn rebalance<'c, 'a>(context: &'c CardContext<'a>) -> Option<Rebalance<'c, 'a>> {
    if context.piece.has_errors() {
        return None;
    }
    let (card, facts) = (context.card.as_ref()?, context.facts);
    Rebalance::of(context.piece.text, card, &facts.vocabulary, facts.settings.scaffold_factor)
}

/// " (DAMAGE 6 → 14); check the text", for the end of a title.
pub fn details(plan: &Plan) -> String {
    let changes = if plan.changes.is_empty() { String::new() } else { format!(" ({})", plan.changes.join("; ")) };
    changes + if plan.needs_a_look { "; check the text" } else { "" }
}

/// What follows from the card's difference to the baseline. `None` if nothing does.
pub fn follow_change(
    document: &Document,
    piece: PieceId,
    agreed: Option<&AgreedNumbers>,
    in_doubt: Option<Side>,
) -> Result<Option<CardUpdate>, Doubt> {
    let id = document.id_in_baseline(piece).unwrap_or_default();
    let with_earlier = |earlier: Option<&CardContext<'_>>| {
        let history = History { earlier: earlier.and_then(|earlier| earlier.card.as_ref()), agreed, in_doubt };
        Some(update(document, piece, &history, earlier))
    };
    document.baseline().visit(id, document.facts(), with_earlier).unwrap_or(Ok(None))
}

/// For a card that disagrees with itself though no change explains why. Its base's effects count as right.
pub fn follow_base(document: &Document, piece: PieceId) -> Option<CardUpdate> {
    update(document, piece, &History { in_doubt: Some(Side::Effect), ..History::default() }, None).ok()?
}

/// `last_update` is the file as an earlier call left it. It tells which of a number's two places has moved since.
pub fn update_changed_cards(document: &Document, editor: Abilities, last_update: Option<&Baseline>) -> Updates {
    let mut updates = Updates::default();
    for piece in document.pieces().filter(|&piece| document.is_changed(piece)) {
        let Some(id) = document.id_of(piece) else { continue };
        let name = excerpt(id);
        if let Some(old) = former_id(document, piece) {
            updates.change.absorb(follow_id(document, piece, &old, id, editor));
            updates.done.push(format!("Renamed {} to {name} in the other files.", excerpt(&old)));
        }
        let with_last_update = |doubt: Doubt| match last_update.and_then(|last| agreed_in(last, id, document)) {
            Some(agreed) => follow_change(document, piece, Some(&agreed), None),
            None => Err(doubt),
        };
        match follow_change(document, piece, document.agreed_numbers(piece).as_ref(), None).or_else(with_last_update) {
            Ok(Some(CardUpdate { summary, fix, .. })) => {
                updates.change.absorb(fix.change);
                updates.done.push(format!("{name}: updated {summary}."));
            }
            Ok(None) => {}
            Err(Doubt(reason)) => updates.skipped.push(format!("Left {name} alone: {reason}.")),
        }
    }
    updates
}

fn agreed_in(cards: &Baseline, id: &str, document: &Document) -> Option<AgreedNumbers> {
    cards.visit(id, document.facts(), |context| {
        let mut agreed = AgreedNumbers::default();
        agreed.record(context?.card.as_ref()?, &document.facts().vocabulary);
        Some(agreed)
    })
}

fn update(
    document: &Document,
    piece: PieceId,
    history: &History<'_, '_>,
    earlier: Option<&CardContext<'_>>,
) -> Result<Option<CardUpdate>, Doubt> {
    // Until a rename is finished, the tests know the card by its old id.
    let id = former_id(document, piece).or_else(|| document.id_of(piece).map(String::from)).unwrap_or_default();
    let in_card = |context: &CardContext<'_>| {
        let plan = match rebalance(context)?.update(history) {
            Ok(plan) => plan?,
            Err(doubt) => return Some(Err(doubt)),
        };
        let tests = test_updates(context, &plan.edits, &id, earlier, &plan.moved);
        let described = |id: &'static str, parts: &[&str], remark: &str, intents: Vec<EditIntent>| {
            let summary = format!("the {}{}{remark}", list(parts, "and"), details(&plan));
            (Fix::of(id, format!("Update {summary}"), Change { edits: plan.edits.clone(), intents }), summary)
        };
        let without_tests = (!plan.edits.is_empty() && !tests.intents.is_empty()).then(|| {
            let (mut fix, _) = described("update-card", &plan.parts, "", Vec::new());
            flag_if_breaks_test(context, &mut fix);
            fix.shifted(document.start_of(piece))
        });
        let (fix, summary) = match tests.intents.is_empty() {
            true => described("update-card", &plan.parts, &tests.remark, Vec::new()),
            false => {
                let parts = [&plan.parts[..], &["tests' card values"]].concat();
                described("update-card-and-tests", &parts, &tests.remark, tests.intents)
            }
        };
        let fix = fix.shifted(document.start_of(piece));
        (!fix.change.is_empty()).then_some(Ok(CardUpdate { summary, fix, without_tests }))
    };
    document.visit(piece, in_card).transpose()
}
