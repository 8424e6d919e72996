//! A card as plain values, which can be compared and changed apart from its text.

use serde::{Deserialize, Serialize};

use crate::cards::facts::{FieldPath, JavaValue};
use crate::cards::identity::{MAX_MATCHED_EFFECTS, MatchKind};
use crate::cards::model::{Card, EffectStats, Located, NumberField, Numbers, Quantity, Version, Vocabulary, read_card};
use crate::cards::syntax::{PieceReader, quote};

#[derive(Clone)]
pub struct PlainCard {
    pub target: String,
    pub base: PlainVersion,
    pub upgrade: Option<PlainVersion>,
    /// Nothing is derived from these three, but a test may assert them.
    card_type: Option<String>,
    picture: Option<String>,
    lore: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum VersionKind {
    Base,
    Upgrade,
}

/// The base card or its upgrade.
#[derive(Clone)]
pub struct PlainVersion {
    pub name: JsonText,
    pub description: JsonText,
    pub rarity: String,
    pub numbers: PlainNumbers,
    /// The list of effects as it is written, with its layout and comments.
    pub list_source: String,
    /// Each number as it is written, which may be `"6"` or `6.0`.
    pub spellings: Vec<(NumberSlot, i32, String)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PlainNumbers {
    pub cost: i32,
    pub effects: Vec<PlainEffect>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PlainEffect {
    pub key: EffectKey,
    pub value: i32,
    pub duration: i32,
}

/// Identifies an effect, and stays the same when other effects are added, removed or moved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EffectKey {
    pub kind: String,
    /// Its place among the committed effects of this type, from 0. A new effect has a number beyond those.
    nth: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum NumberSlot {
    Cost,
    Effect(EffectKey, Quantity),
}

/// A string, with its quotes and escapes as the author wrote them.
#[derive(Clone, Serialize, Deserialize)]
pub struct JsonText {
    pub value: String,
    pub source: String,
}

/// Parses the text of a single card and passes it to `look`, unless it has a syntax error.
pub fn with_card<T>(text: &str, vocabulary: &Vocabulary, look: impl FnOnce(&Card) -> Option<T>) -> Option<T> {
    let text = format!("{text}]}}");
    let piece = PieceReader::new(&text, false, vocabulary.key_owners()).next().filter(|piece| !piece.has_errors())?;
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

    /// What a test finds at this path, if the card has such a field.
    pub fn value_at(&self, path: &FieldPath) -> Option<JavaValue> {
        let version = if path.in_upgrade { self.upgrade.as_ref()? } else { &self.base };
        let effect = path.effect.map(|index| version.numbers.effects.get(index));
        Some(match (effect, path.key.as_str()) {
            (Some(effect), "type") => JavaValue::Name(effect?.key.kind.clone()),
            (Some(effect), key) => JavaValue::Integer(effect?.number(Quantity::named(key)?).into()),
            (None, "name") => JavaValue::Text(version.name.value.clone()),
            (None, "description") => JavaValue::Text(version.description.value.clone()),
            (None, "cost") => JavaValue::Integer(version.numbers.cost.into()),
            (None, "rarity") => JavaValue::Name(version.rarity.clone()),
            (None, "effects") => JavaValue::Integer(version.numbers.effects.len().try_into().ok()?),
            (None, "target") => JavaValue::Name(self.target.clone()),
            (None, "type") => JavaValue::Name(self.card_type.clone()?),
            (None, "texturePath") => JavaValue::Text(self.picture.clone()?),
            (None, "lore") => self.lore.clone().map_or(JavaValue::Null, JavaValue::Text),
            (None, "upgrade") => self.upgrade.as_ref().map_or(JavaValue::Null, |_| JavaValue::NotNull),
            _ => return None,
        })
    }
}

impl PlainVersion {
    fn of(text: &str, version: &Version) -> Option<Self> {
        let list = version.effects.read().filter(|list| list.value.len() <= MAX_MATCHED_EFFECTS)?;
        let numbers = PlainNumbers::of(&Numbers::of(version)?);
        let spelling = |(field, slot): (NumberField, NumberSlot)| {
            version.number(field).read().map(|number| (slot, number.value, text[number.span().range()].into()))
        };
        Some(Self {
            spellings: numbers.slots().into_iter().filter_map(spelling).collect(),
            name: JsonText::of(text, version.name.read()?),
            description: JsonText::of(text, version.description.read()?),
            rarity: version.rarity.get()?.name.clone(),
            numbers,
            list_source: text[list.span().range()].into(),
        })
    }
}

impl PlainNumbers {
    /// The effects get their keys in their order.
    pub fn of(numbers: &Numbers) -> Self {
        let effect = |(index, stats): (usize, &EffectStats)| {
            let nth = numbers.effects[..index].iter().filter(|earlier| earlier.kind.name == stats.kind.name).count();
            let key = EffectKey { kind: stats.kind.name.clone(), nth };
            PlainEffect { key, value: stats.value, duration: stats.duration }
        };
        Self { cost: numbers.cost, effects: numbers.effects.iter().enumerate().map(effect).collect() }
    }

    /// These numbers with the vocabulary's entry for each effect type. They must have been read with this vocabulary.
    pub fn typed<'v>(&self, vocabulary: &'v Vocabulary) -> Numbers<'v> {
        let stats = |effect: &PlainEffect| {
            Some(EffectStats {
                kind: vocabulary.effect(&effect.key.kind)?,
                value: effect.value,
                duration: effect.duration,
            })
        };
        Numbers { cost: self.cost, effects: self.effects.iter().filter_map(stats).collect() }
    }

    /// These numbers with the keys that their effects have in `old`, given how they match those.
    pub fn keyed_as_in(&self, old: &Self, matches: &[MatchKind]) -> Self {
        let (mut keyed, mut taken) = (self.clone(), old.keys());
        for (effect, found) in keyed.effects.iter_mut().zip(matches) {
            if let Some(index) = found.likeliest() {
                effect.key.clone_from(&old.effects[index].key);
            } else {
                let of_type = taken.iter().filter(|key| key.kind == effect.key.kind);
                effect.key.nth = of_type.map(|key| key.nth + 1).max().unwrap_or(0);
                taken.push(effect.key.clone());
            }
        }
        keyed
    }

    /// These numbers with other keys, if those are for the same types in the same order.
    pub fn with_keys(&self, keys: &[EffectKey]) -> Option<Self> {
        let effects = self.effects.iter().zip(keys).map(|(effect, key)| PlainEffect { key: key.clone(), ..*effect });
        let is_alike = keys.iter().map(|key| key.kind.as_str()).eq(self.kinds());
        is_alike.then(|| Self { cost: self.cost, effects: effects.collect() })
    }

    pub fn keys(&self) -> Vec<EffectKey> {
        self.effects.iter().map(|effect| effect.key.clone()).collect()
    }

    pub fn kinds(&self) -> Vec<&str> {
        self.effects.iter().map(|effect| effect.key.kind.as_str()).collect()
    }

    /// Each number's position in this list, with the slot that identifies it across versions.
    pub fn slots(&self) -> Vec<(NumberField, NumberSlot)> {
        let effects =
            (0..self.effects.len()).flat_map(|index| Quantity::BOTH.map(|key| NumberField::Effect(index, key)));
        effects.chain([NumberField::Cost]).map(|field| (field, self.slot(field))).collect()
    }

    pub fn slot(&self, field: NumberField) -> NumberSlot {
        let NumberField::Effect(index, quantity) = field else { return NumberSlot::Cost };
        NumberSlot::Effect(self.effects[index].key.clone(), quantity)
    }

    pub fn get(&self, slot: &NumberSlot) -> Option<i32> {
        let NumberSlot::Effect(key, quantity) = slot else { return Some(self.cost) };
        Some(self.effects.iter().find(|effect| effect.key == *key)?.number(*quantity))
    }

    /// Does nothing if there is no such effect.
    pub fn set(&mut self, slot: &NumberSlot, number: i32) {
        let NumberSlot::Effect(key, quantity) = slot else { return self.cost = number };
        match (self.effects.iter_mut().find(|effect| effect.key == *key), quantity) {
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
        if quantity == Quantity::Value { self.value } else { self.duration }
    }
}

impl NumberSlot {
    /// "the cost", "DAMAGE's value".
    pub fn name(&self) -> String {
        let Self::Effect(key, quantity) = self else { return "the cost".into() };
        format!("{}'s {}", key.kind, quantity.key())
    }
}

impl JsonText {
    pub fn new(value: String) -> Self {
        Self { source: quote(&value), value }
    }

    fn of(text: &str, string: &Located<&str>) -> Self {
        Self { value: string.value.into(), source: text[string.span().range()].into() }
    }
}

/// The card that an update starts from: the committed card, or else the one that we created.
#[derive(Default)]
pub struct StartingCard {
    pub card: Option<PlainCard>,
    /// The card with its first upgrade, which may have been added later.
    pub upgraded: Option<PlainCard>,
}

impl StartingCard {
    pub fn value_at(&self, path: &FieldPath) -> Option<JavaValue> {
        if path.in_upgrade { &self.upgraded } else { &self.card }.as_ref()?.value_at(path)
    }
}
