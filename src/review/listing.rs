//! The cards as plain records, as the game reads them. What cannot be read is null.

use serde::Serialize;

use crate::document::{Document, PieceId};
use crate::ide::summary::{effect_name, effect_words};
use crate::model::{Card, Effect, Field, Quantity, Term, ValueRole, Version};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CardRecord {
    #[serde(skip)]
    pub piece: PieceId,
    pub id: Option<String>,
    #[serde(flatten)]
    pub base: VersionRecord,
    #[serde(rename = "type")]
    pub card_type: Option<String>,
    pub target: Option<String>,
    pub lore: Option<String>,
    pub texture_path: Option<String>,
    pub upgrade: Option<VersionRecord>,
}

#[derive(Serialize)]
pub struct VersionRecord {
    pub name: Option<String>,
    pub cost: Option<i32>,
    pub rarity: Option<String>,
    pub effects: Vec<EffectRecord>,
    pub description: Option<String>,
}

#[derive(Serialize)]
pub struct EffectRecord {
    #[serde(rename = "type")]
    pub name: Option<String>,
    pub value: Option<i32>,
    pub duration: Option<i32>,
    /// "POISON 3 for 2 turns".
    pub summary: String,
    /// The value over all its turns, unless combat ignores the value.
    pub total: Option<i64>,
}

/// A card passes if it has one of the values in each list that has any.
pub struct Filter {
    pub types: Vec<String>,
    pub rarities: Vec<String>,
    pub targets: Vec<String>,
    pub costs: Vec<i32>,
    pub effects: Vec<String>,
}

pub fn listed_cards(document: &Document) -> Vec<CardRecord> {
    let card = |piece| document.visit(piece, |context| Some(CardRecord::of(piece, context.card.as_ref()?)));
    document.pieces().filter_map(card).collect()
}

impl CardRecord {
    fn of(piece: PieceId, card: &Card<'_>) -> Self {
        Self {
            piece,
            id: card.id.get().map(String::from),
            base: VersionRecord::of(&card.base),
            card_type: term(&card.card_type),
            target: term(&card.target),
            lore: card.lore.get().map(String::from),
            texture_path: card.texture_path.get().map(String::from),
            upgrade: card.upgrade().map(VersionRecord::of),
        }
    }
}

impl VersionRecord {
    fn of(version: &Version<'_>) -> Self {
        Self {
            name: version.name.get().map(String::from),
            cost: version.cost.get(),
            rarity: term(&version.rarity),
            effects: version.effects().iter().map(EffectRecord::of).collect(),
            description: version.description.get().map(String::from),
        }
    }
}

impl EffectRecord {
    fn of(effect: &Effect<'_>) -> Self {
        let [value, duration] = Quantity::BOTH.map(|quantity| effect.number(quantity));
        let total = match (effect.kind.map(|kind| kind.value), value, duration) {
            (Some(ValueRole::Amount), Some(value), Some(turns)) => Some(i64::from(value) * i64::from(turns.max(1))),
            _ => None,
        };
        Self { name: effect_name(effect).map(String::from), value, duration, summary: effect_words(effect), total }
    }
}

impl Filter {
    /// "Type: ATTACK or SKILL", for each list that has values.
    pub fn in_words(&self) -> Vec<String> {
        let costs: Vec<String> = self.costs.iter().map(i32::to_string).collect();
        let lists = [&self.types, &self.rarities, &self.targets, &costs, &self.effects];
        let named = ["Type", "Rarity", "Target", "Cost", "Effect"].into_iter().zip(lists);
        named
            .filter(|(_, values)| !values.is_empty())
            .map(|(name, values)| format!("{name}: {}", values.join(" or ")))
            .collect()
    }

    pub fn allows(&self, card: &CardRecord) -> bool {
        fn has<'v, T: PartialEq + 'v>(wanted: &[T], values: impl IntoIterator<Item = &'v T>) -> bool {
            wanted.is_empty() || values.into_iter().any(|value| wanted.contains(value))
        }
        has(&self.types, &card.card_type)
            && has(&self.rarities, &card.base.rarity)
            && has(&self.targets, &card.target)
            && has(&self.costs, &card.base.cost)
            && has(&self.effects, card.base.effects.iter().filter_map(|effect| effect.name.as_ref()))
    }
}

fn term(field: &Field<'_, &Term>) -> Option<String> {
    field.get().map(|term| term.name.clone())
}
