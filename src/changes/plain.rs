//! A card as plain values, which can be kept, compared and changed apart from its text.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::java::{Constant, FieldPath};
use crate::model::description::Stats;
use crate::model::{Card, Located, NumberField, Numbers, Quantity, Version, Vocabulary, read_card};
use crate::syntax::{Edit, Reader, apply_edits, quote};

/// Far more than a card has. Finding an effect's partner takes time in the square of their number.
const MAX_EFFECTS: usize = 100;

/// Equal cards mean the same, however they are spelled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlainCard {
    pub target: String,
    pub base: PlainVersion,
    pub upgrade: Option<PlainVersion>,
    /// Nothing follows from these three, but a test may assert them.
    card_type: Option<String>,
    picture: Option<String>,
    lore: Option<String>,
}

/// The base card or its upgrade.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlainVersion {
    pub name: Text,
    pub description: Text,
    pub rarity: String,
    pub numbers: PlainNumbers,
    pub list: ListSource,
    pub spellings: Spellings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlainNumbers {
    pub cost: i32,
    pub effects: Vec<PlainEffect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlainEffect {
    pub kind: String,
    pub value: i32,
    pub duration: i32,
}

/// One of a version's numbers, named so that it stays the same when other effects come, go or move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum NumberSlot {
    Cost,
    /// `nth` counts the effects of this type, from 0.
    Effect {
        kind: String,
        nth: usize,
        quantity: Quantity,
    },
}

/// A string, with its quotes and escapes as the author wrote them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Text {
    pub value: String,
    pub source: String,
}

/// A list of effects as the author wrote it, with its layout and comments.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListSource {
    pub source: String,
    /// The same without its values and durations.
    pub layout: String,
}

/// The numbers that are written in an unusual way, such as `"6"` or `6.0`, each with that way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Spellings(Vec<(NumberSlot, i32, String)>);

/// Looks at a card that is given as its text alone, unless that has a syntax error.
pub fn with_card<T>(text: &str, vocabulary: &Vocabulary, look: impl FnOnce(&Card<'_>) -> Option<T>) -> Option<T> {
    let text = format!("{text}]}}");
    let piece = Reader::new(&text, false, vocabulary.key_owners()).next().filter(|piece| !piece.has_errors())?;
    look(&read_card(&piece, vocabulary).0?)
}

impl PlainCard {
    /// `None` unless the upgrade can be read, and the game accepts the numbers of the base.
    pub fn read(text: &str, vocabulary: &Vocabulary) -> Option<Self> {
        with_card(text, vocabulary, |card| {
            if !card.base.has_valid_effects() {
                return None;
            }
            let upgrade = if card.upgrade.is_absent() { None } else { Some(PlainVersion::of(text, card.upgrade()?)?) };
            Some(Self {
                target: card.target_name()?.into(),
                base: PlainVersion::of(text, &card.base)?,
                upgrade,
                card_type: card.card_type.get().map(|term| term.name.clone()),
                picture: card.texture_path.get().map(String::from),
                lore: card.lore.get().map(String::from),
            })
        })
    }

    pub fn with_versions(&self, base: PlainVersion, upgrade: Option<PlainVersion>) -> Self {
        Self { base, upgrade, ..self.clone() }
    }

    /// Whether the two are equal in all that an update reads and writes.
    pub fn plays_like(&self, other: &Self) -> bool {
        self.target == other.target && self.base == other.base && self.upgrade == other.upgrade
    }

    /// The parts that an update may write, in the file's own shape.
    pub fn to_json(&self) -> Value {
        let mut card = self.base.to_json();
        card["upgrade"] = self.upgrade.as_ref().map_or(Value::Null, PlainVersion::to_json);
        card
    }

    /// What a test finds at this path, if the card has such a field.
    pub fn value_at(&self, path: &FieldPath) -> Option<Constant> {
        let version = if path.in_upgrade { self.upgrade.as_ref()? } else { &self.base };
        let effect = path.effect.map(|index| version.numbers.effects.get(index));
        Some(match (effect, path.key.as_str()) {
            (Some(effect), "type") => Constant::Name(effect?.kind.clone()),
            (Some(effect), key) => Constant::Integer(effect?.number(Quantity::named(key)?).into()),
            (None, "name") => Constant::Text(version.name.value.clone()),
            (None, "description") => Constant::Text(version.description.value.clone()),
            (None, "cost") => Constant::Integer(version.numbers.cost.into()),
            (None, "rarity") => Constant::Name(version.rarity.clone()),
            (None, "effects") => Constant::Integer(version.numbers.effects.len().try_into().ok()?),
            (None, "target") => Constant::Name(self.target.clone()),
            (None, "type") => Constant::Name(self.card_type.clone()?),
            (None, "texturePath") => Constant::Text(self.picture.clone()?),
            (None, "lore") => self.lore.clone().map_or(Constant::Null, Constant::Text),
            (None, "upgrade") => self.upgrade.as_ref().map_or(Constant::Null, |_| Constant::NotNull),
            _ => return None,
        })
    }
}

impl PlainVersion {
    fn of(text: &str, version: &Version<'_>) -> Option<Self> {
        let list = version.effects.read().filter(|list| list.value.len() <= MAX_EFFECTS)?;
        let numbers = list.value.iter().flat_map(|effect| [effect.value.span(), effect.duration.span()]).flatten();
        let without_numbers = apply_edits(&text[..list.span().end], &numbers.map(Edit::delete).collect::<Vec<Edit>>());
        let layout = without_numbers.text[list.span().start..].into();
        let numbers = PlainNumbers::of(&Numbers::of(version)?);
        Some(Self {
            spellings: Spellings::of(text, version, &numbers),
            name: Text::of(text, version.name.read()?),
            description: Text::of(text, version.description.read()?),
            rarity: version.rarity.get()?.name.clone(),
            numbers,
            list: ListSource { source: text[list.span().range()].into(), layout },
        })
    }

    fn to_json(&self) -> Value {
        json!({
            "name": self.name.value,
            "description": self.description.value,
            "rarity": self.rarity,
            "cost": self.numbers.cost,
            "effects": self.numbers.effects,
        })
    }
}

impl PlainNumbers {
    pub fn of(numbers: &Numbers<'_>) -> Self {
        let effect = |stats: &Stats<'_>| PlainEffect {
            kind: stats.kind.name.clone(),
            value: stats.value,
            duration: stats.duration,
        };
        Self { cost: numbers.cost, effects: numbers.effects.iter().map(effect).collect() }
    }

    /// With all that is known of each effect type. `None` if the game no longer has one of them.
    pub fn typed<'v>(&self, vocabulary: &'v Vocabulary) -> Option<Numbers<'v>> {
        let stats = |effect: &PlainEffect| {
            Some(Stats { kind: vocabulary.effect(&effect.kind)?, value: effect.value, duration: effect.duration })
        };
        Some(Numbers { cost: self.cost, effects: self.effects.iter().map(stats).collect::<Option<_>>()? })
    }

    pub fn kinds(&self) -> Vec<&str> {
        self.effects.iter().map(|effect| effect.kind.as_str()).collect()
    }

    /// Each number's place in this list, and its lasting name.
    pub fn slots(&self) -> Vec<(NumberField, NumberSlot)> {
        let effects =
            (0..self.effects.len()).flat_map(|index| Quantity::BOTH.map(|key| NumberField::Effect(index, key)));
        effects.chain([NumberField::Cost]).map(|field| (field, self.slot(field))).collect()
    }

    pub fn slot(&self, field: NumberField) -> NumberSlot {
        let NumberField::Effect(index, quantity) = field else { return NumberSlot::Cost };
        let kind = self.effects[index].kind.clone();
        let nth = self.effects[..index].iter().filter(|effect| effect.kind == kind).count();
        NumberSlot::Effect { kind, nth, quantity }
    }

    pub fn get(&self, slot: &NumberSlot) -> Option<i32> {
        let NumberSlot::Effect { kind, nth, quantity } = slot else { return Some(self.cost) };
        Some(self.effects.iter().filter(|effect| effect.kind == *kind).nth(*nth)?.number(*quantity))
    }

    /// Does nothing if there is no such effect.
    pub fn set(&mut self, slot: &NumberSlot, number: i32) {
        let NumberSlot::Effect { kind, nth, quantity } = slot else { return self.cost = number };
        match (self.effects.iter_mut().filter(|effect| effect.kind == *kind).nth(*nth), quantity) {
            (Some(effect), Quantity::Value) => effect.value = number,
            (Some(effect), Quantity::Duration) => effect.duration = number,
            (None, _) => {}
        }
    }

    /// These effects, with the numbers of `other` wherever it has them.
    pub fn overlaid_with(&self, other: &Self) -> Self {
        let mut numbers = self.clone();
        for (_, slot) in self.slots() {
            other.get(&slot).inspect(|&number| numbers.set(&slot, number));
        }
        numbers
    }
}

impl PlainEffect {
    fn number(&self, quantity: Quantity) -> i32 {
        match quantity {
            Quantity::Value => self.value,
            Quantity::Duration => self.duration,
        }
    }
}

impl NumberSlot {
    /// "the cost", "DAMAGE's value".
    pub fn name(&self) -> String {
        match self {
            Self::Cost => "the cost".into(),
            Self::Effect { kind, quantity, .. } => format!("{kind}'s {}", quantity.key()),
        }
    }
}

impl Text {
    pub fn new(value: String) -> Self {
        Self { source: quote(&value), value }
    }

    fn of(text: &str, string: &Located<'_, &str>) -> Self {
        Self { value: string.value.into(), source: text[string.span().range()].into() }
    }
}

impl Spellings {
    fn of(text: &str, version: &Version<'_>, numbers: &PlainNumbers) -> Self {
        let unusual = |(field, slot): (NumberField, NumberSlot)| {
            let number = version.number(field).read()?;
            let source = &text[number.span().range()];
            (source != number.value.to_string()).then(|| (slot, number.value, source.into()))
        };
        Self(numbers.slots().into_iter().filter_map(unusual).collect())
    }

    pub fn spell(&self, slot: &NumberSlot, number: i32) -> String {
        let known = self.0.iter().find(|(other, value, _)| other == slot && *value == number);
        known.map_or(number.to_string(), |(.., source)| source.clone())
    }
}

/// A spelling changes no number.
impl PartialEq for Spellings {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// All that a list means is in its version's `numbers`.
impl PartialEq for ListSource {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
