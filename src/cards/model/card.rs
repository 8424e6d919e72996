use serde::{Deserialize, Serialize};

use super::convert::is_blank;
use super::vocabulary::{EffectKind, EnumValue, ValueRole};
use crate::cards::syntax::{Node, Span, TabStop, excerpt};

#[derive(Debug)]
pub struct Card<'a> {
    pub id: Field<'a, &'a str>,
    pub lore: Field<'a, &'a str>,
    pub card_type: Field<'a, &'a EnumValue>,
    pub target: Field<'a, &'a EnumValue>,
    pub texture_path: Field<'a, &'a str>,
    pub base: Version<'a>,
    pub upgrade: Field<'a, Version<'a>>,
}

/// The base card or its upgrade: the fields that each has its own value for.
#[derive(Debug)]
pub struct Version<'a> {
    pub node: &'a Node<'a>,
    pub name: Field<'a, &'a str>,
    pub description: Field<'a, &'a str>,
    pub cost: Field<'a, i32>,
    pub rarity: Field<'a, &'a EnumValue>,
    pub effects: Field<'a, Vec<Effect<'a>>>,
}

#[derive(Debug)]
pub struct Effect<'a> {
    pub node: &'a Node<'a>,
    pub type_field: Field<'a, &'a EnumValue>,
    /// What the game takes it for, even without a `type`.
    pub kind: Option<&'a EffectKind>,
    pub value: Field<'a, i32>,
    pub duration: Field<'a, i32>,
}

#[derive(Debug, strum::EnumIs)]
pub enum Field<'a, T> {
    /// Left out, or null where that means the same.
    Absent,
    /// The value has a finding of its own, so other rules skip it.
    Unreadable,
    Read(Located<'a, T>),
}

#[derive(Debug)]
pub struct Located<'a, T> {
    pub value: T,
    pub key: Span,
    pub node: &'a Node<'a>,
}

/// One of the numbers of a base card or an upgrade.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NumberField {
    Cost,
    /// A number of the effect at this index.
    Effect(usize, Quantity),
}

/// One of an effect's two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Quantity {
    Value,
    Duration,
}

impl<'a> Card<'a> {
    pub fn versions(&self) -> impl Iterator<Item = &Version<'a>> {
        std::iter::once(&self.base).chain(self.upgrade())
    }

    pub fn version(&self, is_upgrade: bool) -> Option<&Version<'a>> {
        if is_upgrade { self.upgrade() } else { Some(&self.base) }
    }

    pub fn upgrade(&self) -> Option<&Version<'a>> {
        self.upgrade.read().map(|upgrade| &upgrade.value)
    }

    /// The id, if it is one that other cards and files could name.
    pub fn usable_id(&self) -> Option<&Located<'a, &'a str>> {
        self.id.read().filter(|id| !is_blank(id.value))
    }

    pub fn target_name(&self) -> Option<&'a str> {
        self.target.get().map(|target| target.name.as_str())
    }

    /// Pairs each base effect with the upgrade's, if the two lists have the same types in the same order.
    pub fn effect_pairs(&self) -> Option<Vec<(&Effect<'a>, &Effect<'a>)>> {
        let upgrade = self.upgrade()?;
        (self.base.effect_types()? == upgrade.effect_types()?)
            .then(|| self.base.effects().iter().zip(upgrade.effects()).collect())
    }
}

impl<'a> Version<'a> {
    pub fn effects(&self) -> &[Effect<'a>] {
        self.effects.read().map_or(&[], |effects| &effects.value)
    }

    /// The names of the effect types, if there are some and all could be read.
    pub fn effect_types(&self) -> Option<Vec<&'a str>> {
        let names = self.effects().iter().map(|effect| Some(effect.kind?.name.as_str()));
        names.collect::<Option<Vec<&str>>>().filter(|names| !names.is_empty())
    }

    pub fn number(&self, field: NumberField) -> &Field<'a, i32> {
        match field {
            NumberField::Cost => &self.cost,
            NumberField::Effect(index, quantity) => self.effects()[index].field(quantity),
        }
    }

    /// Whether the game accepts the value and the duration of each effect.
    pub fn has_valid_effects(&self) -> bool {
        self.effects().iter().all(|effect| Quantity::BOTH.iter().all(|&key| effect.valid_number(key).is_some()))
    }

    /// The cost, if the game accepts it.
    pub fn valid_cost(&self) -> Option<i32> {
        self.cost.get().filter(|&cost| cost >= 0)
    }
}

impl<'a> Effect<'a> {
    pub fn field(&self, quantity: Quantity) -> &Field<'a, i32> {
        match quantity {
            Quantity::Value => &self.value,
            Quantity::Duration => &self.duration,
        }
    }

    /// The number that the game reads, which is 0 when the key is left out.
    pub fn number(&self, quantity: Quantity) -> Option<i32> {
        match self.field(quantity) {
            Field::Absent => Some(0),
            field => field.get(),
        }
    }

    /// The number, if the game accepts it.
    pub fn valid_number(&self, quantity: Quantity) -> Option<i32> {
        self.number(quantity).filter(|&number| match quantity {
            Quantity::Value => number > 0,
            Quantity::Duration => self.kind.is_some_and(|kind| kind.duration.allows(number)),
        })
    }

    /// Where a finding about that number goes.
    pub fn span_of(&self, quantity: Quantity) -> Span {
        self.field(quantity).span().unwrap_or_else(|| self.type_span())
    }

    pub fn type_span(&self) -> Span {
        self.type_field.span().unwrap_or_else(|| self.node.head())
    }
}

impl<'a, T> Field<'a, T> {
    pub fn read(&self) -> Option<&Located<'a, T>> {
        if let Self::Read(located) = self { Some(located) } else { None }
    }

    pub fn get(&self) -> Option<T>
    where
        T: Copy,
    {
        self.read().map(|located| located.value)
    }

    pub fn span(&self) -> Option<Span> {
        self.read().map(Located::span)
    }
}

impl<T> Located<'_, T> {
    pub fn span(&self) -> Span {
        self.node.span
    }
}

impl Located<'_, i32> {
    /// The number for a message, with its spelling if the game reads that differently.
    pub fn as_read(&self) -> String {
        match self.node.text().filter(|written| written.parse() != Ok(self.value)) {
            Some(written) => format!("{} (as the game reads {})", self.value, excerpt(written)),
            None => self.value.to_string(),
        }
    }
}

impl Quantity {
    pub const BOTH: [Self; 2] = [Self::Value, Self::Duration];

    pub fn named(key: &str) -> Option<Self> {
        Self::BOTH.into_iter().find(|quantity| quantity.key() == key)
    }

    /// The tab stop that links this number of an effect to the same number in the description.
    pub const fn stop(self, effect: usize) -> TabStop {
        TabStop::Number { effect, key: self.key() }
    }

    pub const fn key(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Duration => "duration",
        }
    }
}

/// An effect's type with the numbers that the game reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EffectStats<'a> {
    pub kind: &'a EffectKind,
    pub value: i32,
    pub duration: i32,
}

impl<'a> EffectStats<'a> {
    /// The effects of a version, if there are some and all could be read.
    pub fn of(version: &Version<'a>) -> Option<Vec<Self>> {
        version.effects().iter().map(Self::of_effect).collect::<Option<Vec<Self>>>().filter(|stats| !stats.is_empty())
    }

    pub fn of_effect(effect: &Effect<'a>) -> Option<Self> {
        Some(Self {
            kind: effect.kind?,
            value: effect.number(Quantity::Value)?,
            duration: effect.number(Quantity::Duration)?,
        })
    }

    pub const fn number(&self, quantity: Quantity) -> i32 {
        match quantity {
            Quantity::Value => self.value,
            Quantity::Duration => self.duration,
        }
    }
}

const USUAL_AMOUNT: i32 = 3;

/// A new effect of this type, with numbers that the game accepts.
pub fn usual_stats(kind: &EffectKind) -> EffectStats<'_> {
    let value = if kind.value == ValueRole::Amount { USUAL_AMOUNT } else { 1 };
    EffectStats { kind, value, duration: kind.usual_duration() }
}
