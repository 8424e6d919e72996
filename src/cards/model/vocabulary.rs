//! The keys and names that the game knows.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::cards::syntax::KeyOwners;

/// The effect type of an effect that names none.
const DEFAULT_EFFECT: &str = "DAMAGE";

#[derive(Clone, Debug, PartialEq)]
pub struct Vocabulary {
    pub(super) terms: [Vec<EnumValue>; 4],
    /// Where each list of terms comes from, for messages.
    pub(super) origins: [String; 4],
    pub(super) fields: [Vec<FieldSpec>; 3],
    /// What is known about each effect type, whether or not the game has it at present.
    pub effects: Vec<EffectKind>,
    /// The same as `fields`, in the parser's terms.
    pub(super) key_owners: KeyOwners,
}

/// One of the game's enums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum EnumKind {
    #[strum(to_string = "card type")]
    CardType,
    Rarity,
    Target,
    #[strum(to_string = "effect type")]
    Effect,
}

/// One of the kinds of object in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum ObjectKind {
    Card,
    Upgrade,
    Effect,
}

/// A constant of an enum.
#[derive(Clone, Debug, PartialEq)]
pub struct EnumValue {
    pub name: String,
    pub doc: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FieldSpec {
    pub name: String,
    pub kind: FieldType,
    pub required: bool,
    pub doc: String,
}

/// `as_ref` says what a value of this type is, for a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::AsRefStr)]
pub enum FieldType {
    #[strum(to_string = "text")]
    Text,
    #[strum(to_string = "a whole number")]
    Integer,
    #[strum(to_string = "a name in quotes")]
    Enum(EnumKind),
    #[strum(to_string = "an array of effects in `[ ]`")]
    Effects,
    #[strum(to_string = "an object in `{ }`")]
    Upgrade,
    #[strum(to_string = "true or false")]
    Boolean,
    #[strum(to_string = "a number")]
    Decimal,
    /// A Java type that nothing is known about.
    #[strum(to_string = "any value")]
    Unchecked,
}

/// Everything known about an effect type. It drives validation, completion, hover, the reading
/// of descriptions and the scaffold.
#[derive(Clone, Debug, PartialEq)]
pub struct EffectKind {
    pub name: String,
    pub duration: DurationRule,
    pub targets: Targets,
    pub growth: UpgradeBy,
    pub value: ValueRole,
    pub damage: DamageKind,
    /// Lower-case words or phrases that name it in card text.
    pub words: Vec<String>,
    /// Words that mean it only if they fit no other effect of the card better, as "damage" does for PIERCE.
    pub loose_words: Vec<String>,
    /// Card text for it, with `{value}`, `{turns}` and `{targets}` to fill in.
    pub sentence: String,
    /// Card text for it when it lasts, if that differs.
    pub lasting_sentence: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum DurationRule {
    None,
    Required,
    Optional,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Targets {
    /// Every target but these, including any that the game adds later.
    AllBut(Vec<String>),
    Only(Vec<String>),
}

/// What an upgrade improves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum UpgradeBy {
    Value,
    Duration,
    Cost,
    /// The cost, or the value once the card is free.
    CostThenValue,
}

/// Whether an effect's value is damage to the target. A lasting effect deals it on each turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DamageKind {
    None,
    Plain,
    /// It ignores Block, so it cannot be compared with plain damage.
    Piercing,
}

/// What an effect's `value` means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueRole {
    Amount,
    /// Combat ignores it, though card text may give it.
    Ignored,
    /// Combat ignores it, and card text must not give it.
    Hidden,
    /// Combat ignores it, and no number in card text means it.
    Marker,
}

impl Vocabulary {
    pub fn terms(&self, category: EnumKind) -> &[EnumValue] {
        &self.terms[category as usize]
    }

    pub fn term(&self, category: EnumKind, name: &str) -> Option<&EnumValue> {
        self.terms(category).iter().find(|term| term.name == name)
    }

    pub fn names(&self, category: EnumKind) -> impl Iterator<Item = &str> {
        self.terms(category).iter().map(|term| term.name.as_str())
    }

    pub fn fields(&self, shape: ObjectKind) -> &[FieldSpec] {
        &self.fields[shape as usize]
    }

    pub fn field(&self, shape: ObjectKind, name: &str) -> Option<&FieldSpec> {
        self.fields(shape).iter().find(|field| field.name == name)
    }

    pub fn effect(&self, name: &str) -> Option<&EffectKind> {
        self.effects.iter().find(|kind| kind.name == name)
    }

    /// The effect types that the game has, in its order.
    pub fn effects(&self) -> impl Iterator<Item = &EffectKind> {
        self.names(EnumKind::Effect).filter_map(|name| self.effect(name))
    }

    pub fn default_effect(&self) -> Option<&EffectKind> {
        self.term(EnumKind::Effect, DEFAULT_EFFECT).and_then(|term| self.effect(&term.name))
    }

    pub fn targets_of<'v>(&'v self, kind: &'v EffectKind) -> impl Iterator<Item = &'v str> {
        self.names(EnumKind::Target).filter(|target| kind.suits(target))
    }

    pub fn origin(&self, category: EnumKind) -> &str {
        &self.origins[category as usize]
    }

    pub fn set_terms(&mut self, category: EnumKind, terms: Vec<EnumValue>, origin: String) {
        self.terms[category as usize] = terms;
        self.origins[category as usize] = origin;
    }

    pub fn set_fields(&mut self, shape: ObjectKind, fields: Vec<FieldSpec>) {
        self.fields[shape as usize] = fields;
        self.key_owners = key_owners(&self.fields);
    }

    pub fn key_owners(&self) -> &KeyOwners {
        &self.key_owners
    }
}

pub(super) fn key_owners(fields: &[Vec<FieldSpec>; 3]) -> KeyOwners {
    let [card, upgrade, effect]: [Vec<&str>; 3] =
        fields.each_ref().map(|fields| fields.iter().map(|field| field.name.as_str()).collect());
    KeyOwners::new(&card, &upgrade, &effect)
}

impl EffectKind {
    pub fn is_damage(&self) -> bool {
        self.damage != DamageKind::None
    }

    pub fn suits(&self, target: &str) -> bool {
        match &self.targets {
            Targets::AllBut(refused) => !refused.iter().any(|name| name == target),
            Targets::Only(allowed) => allowed.iter().any(|name| name == target),
        }
    }

    /// The duration that a new effect of this type starts with.
    pub fn usual_duration(&self) -> i32 {
        if self.duration == DurationRule::Required { 2 } else { 0 }
    }
}

impl DurationRule {
    pub const fn allows(self, duration: i32) -> bool {
        match self {
            Self::None => duration == 0,
            Self::Required => duration > 0,
            Self::Optional => duration >= 0,
        }
    }
}

impl EnumKind {
    pub const ALL: [Self; 4] = [Self::CardType, Self::Rarity, Self::Target, Self::Effect];

    pub fn plural(self) -> String {
        if self == Self::Rarity { "rarities".into() } else { format!("{self}s") }
    }
}

impl ObjectKind {
    pub fn with_article(self) -> String {
        format!("{} {self}", if self == Self::Card { "a" } else { "an" })
    }
}
