//! Works out which of a card's numbers the author has changed.
//!
//! A number stands twice, in an effect and in the text. When the two disagree, the one that has moved is the author's
//! change, and the other must follow it. An earlier version of the card shows which has moved.

use std::collections::HashMap;

use super::description::{EffectCoverage, Stats};
use super::{Card, NumberField, Numbers, Quantity, Version, Vocabulary};

/// What is known of a card from before the author's change. The default knows nothing.
#[derive(Clone, Copy, Default)]
pub struct History<'c, 'a> {
    /// The card as it was committed, or opened.
    pub earlier: Option<&'c Card<'a>>,
    pub agreed: Option<&'c AgreedNumbers>,
    /// What counts as the change where neither of those can tell.
    pub in_doubt: Option<Side>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Effect,
    Text,
}

/// Each number as it was when its two places last agreed. In a second round of changes before a commit, both differ
/// from the committed card, and only this tells which has moved.
#[derive(Default)]
pub struct AgreedNumbers {
    latest: Agreement,
    /// What held when the card had these numbers before. Undo brings a half-made change back, and it is still that
    /// change: the old text is no new wish of the author's.
    half_made: HashMap<AllNumbers, Agreement>,
    /// The last cost that the base and the upgrade had in common.
    pub shared_cost: Option<i32>,
}

/// For the base, and for the upgrade.
type Agreement = [HashMap<NumberField, i32>; 2];

/// For the base and the upgrade, each number with what the text says and what it is.
type AllNumbers = Vec<Vec<(NumberField, i32, i32)>>;

/// What the author has done to the numbers of a base card or an upgrade.
pub struct NumberChanges<'a> {
    /// With each number that was changed in the text.
    pub numbers: Numbers<'a>,
    /// The numbers that have changed in only one of their places, each with its old value.
    pub unfinished: HashMap<NumberField, i32>,
    /// Where the text is wrong for some other reason.
    pub left_alone: Vec<NumberField>,
    /// The numbers that the text gives.
    pub stated: Vec<NumberField>,
    /// The earlier value of each number whose effect was there already.
    pub earlier: HashMap<NumberField, i32>,
    pub has_lost_an_effect: bool,
}

/// Why the author's change cannot be told.
#[derive(Debug, PartialEq, Eq)]
pub struct Doubt(pub String);

impl AgreedNumbers {
    pub fn record(&mut self, card: &Card<'_>, vocabulary: &Vocabulary) {
        let all = all_numbers(card, vocabulary);
        self.latest = self.agreement(&all).clone();
        for (numbers, agreed) in all.iter().zip(&mut self.latest) {
            let equal = numbers.iter().filter(|(_, written, actual)| written == actual);
            agreed.extend(equal.map(|&(field, written, _)| (field, written)));
        }
        if all.iter().flatten().any(|(_, written, actual)| written != actual) {
            self.half_made.insert(all, self.latest.clone());
        }
        let cost = card.upgrade().and_then(Version::valid_cost);
        self.shared_cost = cost.filter(|&cost| card.base.valid_cost() == Some(cost)).or(self.shared_cost);
    }

    /// As they stand for the card with the numbers that it has now.
    pub fn as_of(&self, card: &Card<'_>, vocabulary: &Vocabulary) -> Self {
        let latest = self.agreement(&all_numbers(card, vocabulary)).clone();
        Self { latest, half_made: HashMap::new(), shared_cost: self.shared_cost }
    }

    fn agreement(&self, all: &AllNumbers) -> &Agreement {
        self.half_made.get(all).unwrap_or(&self.latest)
    }
}

fn all_numbers(card: &Card<'_>, vocabulary: &Vocabulary) -> AllNumbers {
    let of_version = |version: &Version<'_>| {
        let numbers = Numbers::of(version)?;
        let stated = stated_numbers(version, &numbers, vocabulary).into_iter();
        Some(stated.map(|(field, written)| (field, written, numbers.get(field))).collect())
    };
    card.versions().map(|version| of_version(version).unwrap_or_default()).collect()
}

impl<'c, 'a> History<'c, 'a> {
    pub fn of_base<'n>(
        &self,
        base: &Version<'_>,
        numbers: Numbers<'n>,
        vocabulary: &Vocabulary,
    ) -> Result<NumberChanges<'n>, Doubt> {
        let past = (self.earlier.map(|card| &card.base), self.agreed.map(|agreed| &agreed.latest[0]));
        self.compare(base, numbers, past, vocabulary)
    }

    pub fn of_upgrade<'n>(
        &self,
        upgrade: &Version<'_>,
        numbers: Numbers<'n>,
        vocabulary: &Vocabulary,
    ) -> Result<NumberChanges<'n>, Doubt> {
        let past = (self.earlier.and_then(Card::upgrade), self.agreed.map(|agreed| &agreed.latest[1]));
        self.compare(upgrade, numbers, past, vocabulary)
    }

    fn compare<'n>(
        &self,
        version: &Version<'_>,
        numbers: Numbers<'n>,
        (earlier, agreed): (Option<&Version<'_>>, Option<&HashMap<NumberField, i32>>),
        vocabulary: &Vocabulary,
    ) -> Result<NumberChanges<'n>, Doubt> {
        let (was, was_written) =
            earlier.map(|earlier| earlier_numbers(earlier, &numbers, vocabulary)).unwrap_or_default();
        let stated = stated_numbers(version, &numbers, vocabulary);
        let mut changes = NumberChanges {
            unfinished: HashMap::new(),
            left_alone: numbers.effect_fields().filter(|&field| numbers.is_ignored(field)).collect(),
            stated: stated.iter().map(|&(field, _)| field).collect(),
            has_lost_an_effect: earlier.is_some_and(|earlier| earlier.effects().len() > numbers.effects.len()),
            earlier: was,
            numbers: numbers.clone(),
        };
        for (field, written) in stated.into_iter().filter(|&(field, written)| numbers.get(field) != written) {
            let actual = numbers.get(field);
            let has_moved = (changes.earlier.get(&field) != Some(&actual), was_written.get(&field) != Some(&written));
            let side = match (agreed.and_then(|agreed| agreed.get(&field)), has_moved) {
                (Some(&agreed), _) if agreed == written => Some(Side::Effect),
                (Some(&agreed), _) if agreed == actual => Some(Side::Text),
                (_, (false, false)) => None,
                (_, (true, false)) => Some(Side::Effect),
                (_, (false, true)) => Some(Side::Text),
                // The effect itself is new, so the text was written for another.
                _ if earlier.is_some() && !changes.earlier.contains_key(&field) => Some(Side::Effect),
                _ => Some(self.in_doubt.ok_or_else(|| doubt(&numbers, field, written))?),
            };
            match side {
                Some(Side::Effect) => drop(changes.unfinished.insert(field, written)),
                Some(Side::Text) if is_allowed(&numbers, field, written) => {
                    changes.numbers.set(field, written);
                    changes.unfinished.insert(field, actual);
                }
                _ => changes.left_alone.push(field),
            }
        }
        Ok(changes)
    }
}

impl NumberChanges<'_> {
    /// Whether the number is, or may be, another than before.
    pub fn has_moved(&self, field: NumberField) -> bool {
        self.unfinished.contains_key(&field) || self.earlier.get(&field) != Some(&self.numbers.get(field))
    }
}

/// The numbers that the text surely gives, and that count in combat.
fn stated_numbers(version: &Version<'_>, numbers: &Numbers<'_>, vocabulary: &Vocabulary) -> Vec<(NumberField, i32)> {
    let coverage =
        EffectCoverage::new(version.description.get().unwrap_or_default(), &numbers.effects, None, vocabulary);
    let matches =
        coverage.reading.matches.iter().filter(|matched| matched.is_certain && !coverage.is_invented(matched.span));
    let costs = coverage.reading.costs().map(|(_, written)| (NumberField::Cost, written));
    let stated = matches.map(|matched| (matched.field(), matched.written)).chain(costs);
    stated.filter(|&(field, _)| !numbers.is_ignored(field)).collect()
}

/// What an earlier version had for each of the numbers `now`: in its effects, and in its text.
fn earlier_numbers(
    earlier: &Version<'_>,
    now: &Numbers<'_>,
    vocabulary: &Vocabulary,
) -> (HashMap<NumberField, i32>, HashMap<NumberField, i32>) {
    let Some(old) = Numbers::of(earlier) else { return Default::default() };
    let mut fields = vec![(NumberField::Cost, NumberField::Cost)];
    let mut free: Vec<(usize, &Stats<'_>)> = old.effects.iter().enumerate().collect();
    for (index, stats) in now.effects.iter().enumerate() {
        if let Some(found) = free.iter().position(|(_, other)| other.kind.name == stats.kind.name) {
            let (was, _) = free.remove(found);
            fields.extend(Quantity::BOTH.map(|key| (NumberField::Effect(index, key), NumberField::Effect(was, key))));
        }
    }
    let stated: HashMap<NumberField, i32> = stated_numbers(earlier, &old, vocabulary).into_iter().collect();
    let in_text = fields.iter().filter_map(|&(field, was)| Some((field, *stated.get(&was)?))).collect();
    (fields.into_iter().map(|(field, was)| (field, old.get(was))).collect(), in_text)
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

fn doubt(numbers: &Numbers<'_>, field: NumberField, written: i32) -> Doubt {
    let name = match field {
        NumberField::Cost => "the cost".into(),
        NumberField::Effect(index, quantity) => format!("{}'s {}", numbers.effects[index].kind.name, quantity.key()),
    };
    Doubt(format!("the text says {written} and {name} is {}, and both are new", numbers.get(field)))
}
