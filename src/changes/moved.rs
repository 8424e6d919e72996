//! A number stands twice, in an effect and in the text. Where the two disagree, this tells which has moved.

use super::plain::{NumberSlot, PlainNumbers, PlainVersion};
use crate::model::description::EffectCoverage;
use crate::model::{NumberField, Numbers, Quantity, Vocabulary};

/// One of a number's two places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Effect,
    Text,
}

/// The numbers that the author means a base card or an upgrade to have.
pub struct Meant {
    pub numbers: PlainNumbers,
    /// The text is wrong about these, and no change explains why.
    pub left_alone: Vec<NumberSlot>,
    /// The first number whose places disagree: "the text says 7 and DAMAGE's value is 8".
    pub mismatch: Option<String>,
    /// Both places of some number have moved, so `in_doubt` had to decide.
    pub was_in_doubt: bool,
}

enum Moved {
    Only(Place),
    Both,
    Neither,
}

/// `agreed` is the version as it last agreed with itself, if that is known.
pub fn meant_numbers(
    agreed: Option<&PlainVersion>,
    now: &PlainVersion,
    in_doubt: Place,
    vocabulary: &Vocabulary,
) -> Option<Meant> {
    let numbers = now.numbers.typed(vocabulary)?;
    let mut meant = Meant { numbers: now.numbers.clone(), left_alone: Vec::new(), mismatch: None, was_in_doubt: false };
    for (field, written) in stated_numbers(&now.description.value, &numbers, vocabulary) {
        let (slot, actual) = (now.numbers.slot(field), numbers.get(field));
        if written == actual {
            continue;
        }
        let place = match agreed.map_or(Moved::Both, |agreed| what_moved(agreed, now, &slot, written, vocabulary)) {
            Moved::Only(place) => place,
            Moved::Both => {
                meant.was_in_doubt = true;
                in_doubt
            }
            Moved::Neither => {
                meant.left_alone.push(slot);
                continue;
            }
        };
        meant.mismatch.get_or_insert_with(|| format!("the text says {written} and {} is {actual}", slot.name()));
        match place {
            Place::Effect => {}
            Place::Text if is_allowed(&numbers, field, written) => meant.numbers.set(&slot, written),
            Place::Text => meant.left_alone.push(slot),
        }
    }
    Some(meant)
}

/// The numbers that the text surely gives, and that count in combat.
pub fn stated_numbers(text: &str, numbers: &Numbers<'_>, vocabulary: &Vocabulary) -> Vec<(NumberField, i32)> {
    let coverage = EffectCoverage::new(text, &numbers.effects, None, vocabulary);
    let matches =
        coverage.reading.matches.iter().filter(|matched| matched.is_certain && !coverage.is_invented(matched.span));
    let costs = coverage.reading.costs().map(|(_, written)| (NumberField::Cost, written));
    let stated = matches.map(|matched| (matched.field(), matched.written)).chain(costs);
    stated.filter(|&(field, _)| !numbers.is_ignored(field)).collect()
}

fn what_moved(
    agreed: &PlainVersion,
    now: &PlainVersion,
    slot: &NumberSlot,
    written: i32,
    vocabulary: &Vocabulary,
) -> Moved {
    let effect_has_moved = agreed.numbers.get(slot) != now.numbers.get(slot);
    let text_has_moved = agreed.description != now.description && !said_so(agreed, now, slot, written, vocabulary);
    match (effect_has_moved, text_has_moved) {
        (true, true) => Moved::Both,
        (true, false) => Moved::Only(Place::Effect),
        (false, true) => Moved::Only(Place::Text),
        (false, false) => Moved::Neither,
    }
}

/// Whether the agreed text gave this number too, for the effects that it had or for today's.
fn said_so(
    agreed: &PlainVersion,
    now: &PlainVersion,
    slot: &NumberSlot,
    written: i32,
    vocabulary: &Vocabulary,
) -> bool {
    let effects = if agreed.numbers.get(slot).is_some() { &agreed.numbers } else { &now.numbers };
    let Some(numbers) = effects.typed(vocabulary) else { return false };
    let stated = stated_numbers(&agreed.description.value, &numbers, vocabulary);
    stated.into_iter().any(|(field, number)| number == written && effects.slot(field) == *slot)
}

fn is_allowed(numbers: &Numbers<'_>, field: NumberField, number: i32) -> bool {
    match field {
        NumberField::Cost => number >= 0,
        NumberField::Effect(_, Quantity::Value) => number > 0,
        NumberField::Effect(index, Quantity::Duration) => {
            number > 0 && numbers.effects[index].kind.duration.allows(number)
        }
    }
}
