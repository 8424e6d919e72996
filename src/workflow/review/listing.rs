//! The master list: the cards as plain records and as a table. A value that the game cannot read is null.

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use crate::cards::document::{Document, PieceId};
use crate::cards::model::{Card, Effect, EffectStats, EnumValue, Field, Quantity, Version};
use crate::cards::syntax::printable;
use crate::ide::balance::{BetterCard, CardStats, better_cards, damage_of, total_of};
use crate::ide::markdown::{escape, table};
use crate::ide::{effect_name, effect_words};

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
    /// If this is false and `upgrade` is `None`, the upgrade cannot be read.
    #[serde(skip)]
    pub lacks_upgrade: bool,
    pub beaten_by: Option<BetterCard>,
}

#[derive(Serialize)]
pub struct VersionRecord {
    pub name: Option<String>,
    pub cost: Option<i32>,
    pub rarity: Option<String>,
    pub effects: Vec<EffectRecord>,
    pub description: Option<String>,
    /// The damage of all the effects to one target.
    pub damage: Option<i64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EffectRecord {
    #[serde(rename = "type")]
    pub name: Option<String>,
    pub value: Option<i32>,
    pub duration: Option<i32>,
    /// "POISON 3 for 2 turns".
    pub summary: String,
    /// The value over all its turns, unless combat ignores the value.
    pub total: Option<i64>,
    /// The total counts towards the card's `damage`.
    pub is_damage: bool,
}

/// A card passes if it has one of the values of each list that is not empty.
pub struct CardFilter {
    pub types: Vec<String>,
    pub rarities: Vec<String>,
    pub targets: Vec<String>,
    pub costs: Vec<i32>,
    pub effects: Vec<String>,
}

pub fn listed_cards(document: &Document) -> Vec<CardRecord> {
    let read = |piece| {
        document.visit(piece, |context| {
            let card = context.card.as_ref()?;
            Some((CardRecord::of(piece, card), CardStats::of(card, &card.base, context.facts)))
        })
    };
    let (mut cards, stats): (Vec<CardRecord>, Vec<Option<CardStats>>) = document.pieces().filter_map(read).unzip();
    for (card, better) in cards.iter_mut().zip(better_cards(&stats)) {
        card.beaten_by = better;
    }
    cards
}

impl CardRecord {
    fn of(piece: PieceId, card: &Card) -> Self {
        Self {
            piece,
            id: card.id.get().map(String::from),
            base: VersionRecord::of(&card.base),
            card_type: enum_name(&card.card_type),
            target: enum_name(&card.target),
            lore: card.lore.get().map(String::from),
            texture_path: card.texture_path.get().map(String::from),
            upgrade: card.upgrade().map(VersionRecord::of),
            lacks_upgrade: card.upgrade.is_absent(),
            beaten_by: None,
        }
    }
}

impl VersionRecord {
    fn of(version: &Version) -> Self {
        Self {
            name: version.name.get().map(String::from),
            cost: version.cost.get(),
            rarity: enum_name(&version.rarity),
            effects: version.effects().iter().map(EffectRecord::of).collect(),
            description: version.description.get().map(String::from),
            damage: EffectStats::of(version).and_then(|effects| damage_of(&effects)),
        }
    }
}

impl EffectRecord {
    fn of(effect: &Effect) -> Self {
        let [value, duration] = Quantity::BOTH.map(|quantity| effect.number(quantity));
        let total = EffectStats::of_effect(effect).and_then(total_of);
        let (name, is_damage) =
            (effect_name(effect).map(String::from), effect.kind.is_some_and(|kind| kind.is_damage()));
        Self { name, value, duration, summary: effect_words(effect), total, is_damage }
    }
}

impl CardFilter {
    /// "Type: ATTACK or SKILL", for each list that has values.
    pub fn in_words(&self) -> Vec<String> {
        let costs: Vec<String> = self.costs.iter().map(i32::to_string).collect();
        let lists = [&self.types, &self.rarities, &self.targets, &costs, &self.effects];
        let named = ["Type", "Rarity", "Target", "Cost", "Effect"].into_iter().zip(lists);
        let chosen = named.filter(|(_, values)| !values.is_empty());
        chosen.map(|(name, values)| format!("{name}: {}", values.join(" or "))).collect()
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

fn enum_name(field: &Field<&EnumValue>) -> Option<String> {
    field.get().map(|value| value.name.clone())
}

const COLUMNS: [&str; 15] = [
    "ID",
    "Name",
    "Cost",
    "Type",
    "Rarity",
    "Target",
    "Effects",
    "Upgrade Name",
    "Upgrade Cost",
    "Upgrade Effects",
    "Description",
    "Upgrade Description",
    "Damage",
    "Upgrade Damage",
    "Beaten By",
];

pub fn list_as_markdown(cards: &[CardRecord]) -> String {
    table(&COLUMNS, cards.iter().map(|card| row(card, escape).into()))
}

pub fn list_as_csv(cards: &[CardRecord]) -> Result<String> {
    // Excel is reported to take a file that starts with a bare ID for its SYLK format.
    let heading = format!("\"{}\",{}\r\n", COLUMNS[0], COLUMNS[1..].join(","));
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(heading.into_bytes());
    for card in cards {
        writer.write_record(row(card, as_spreadsheet_text))?;
    }
    let csv = String::from_utf8(writer.into_inner()?)?;
    // Excel needs a byte-order mark to read UTF-8, but other programs trip on one, so ASCII gets none.
    Ok(if csv.is_ascii() { csv } else { format!("\u{FEFF}{csv}") })
}

fn row(card: &CardRecord, escape: fn(&str) -> String) -> [String; COLUMNS.len()] {
    let text = |text: &Option<String>| text.as_deref().map(escape).unwrap_or_default();
    let cells = |version: &VersionRecord| {
        let effects: Vec<&str> = version.effects.iter().map(|effect| effect.summary.as_str()).collect();
        let numbers = [version.cost.map(i64::from), version.damage];
        let [cost, damage] = numbers.map(|number| number.map(|number| number.to_string()).unwrap_or_default());
        [text(&version.name), cost, escape(&effects.join(", ")), text(&version.description), damage]
    };
    let [name, cost, effects, description, damage] = cells(&card.base);
    let [upgrade_name, upgrade_cost, upgrade_effects, upgrade_description, upgrade_damage] =
        card.upgrade.as_ref().map(cells).unwrap_or_default();
    let [id, card_type, rarity, target] = [&card.id, &card.card_type, &card.base.rarity, &card.target].map(text);
    [
        id,
        name,
        cost,
        card_type,
        rarity,
        target,
        effects,
        upgrade_name,
        upgrade_cost,
        upgrade_effects,
        description,
        upgrade_description,
        damage,
        upgrade_damage,
        card.beaten_by.as_ref().map(|better| escape(&better.id)).unwrap_or_default(),
    ]
}

/// An apostrophe keeps a spreadsheet from running text as a formula, or turning it into a number or date.
fn as_spreadsheet_text(text: &str) -> String {
    let text = text.lines().map(printable).join("\n");
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_number = text.contains(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| !c.is_alphabetic() || matches!(c, 'e' | 'E'));
    let is_boolean = ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
    if is_formula || is_number || is_boolean { format!("'{text}") } else { text }
}
