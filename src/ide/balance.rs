//! What a number is worth: its cooldown, its value for the energy, and the cards that come nearest to it.

use super::cursor::Cursor;
use super::markdown::{escape, table};
use super::summary::effect_text;
use crate::document::Document;
use crate::model::description::Stats;
use crate::model::{Card, Cooldown, ValueRole, Version};

const MAX_NEIGHBOURS: usize = 3;
/// Each is read again for a hover.
const MAX_COMPARED_CARDS: usize = 1000;

/// One effect of a base card or an upgrade.
struct Offer {
    /// All that it gives: the value times the turns, or just the turns where the value is ignored.
    amount: i64,
    cost: i32,
    /// Markdown: the card, the effect, the cost and the amount for each energy.
    row: Vec<String>,
}

/// For the cursor on a cost, a value or a duration.
pub fn balance(document: &Document, cursor: &Cursor<'_, '_>) -> Option<String> {
    if cursor.is_on_key || !["cost", "value", "duration"].contains(&cursor.field.name.as_str()) {
        return None;
    }
    let in_upgrade = cursor.path.in_upgrade;
    let own = version(cursor.card, in_upgrade)?;
    let (effects, index) = (Stats::of(own)?, cursor.path.effect.unwrap_or(0));
    let (kind, offer) = (effects[index].kind, Offer::of(own, index)?);

    let of_other = |piece| {
        document.visit(piece, |context| {
            let card = context.card.as_ref().filter(|card| card.id.get() != cursor.card.id.get())?;
            let other = version(card, in_upgrade)?;
            Offer::of(other, other.effects().iter().position(|effect| effect.kind == Some(kind))?)
        })
    };
    let mut others: Vec<Offer> = document.pieces().take(MAX_COMPARED_CARDS).filter_map(of_other).collect();
    others.sort_by_key(|other| (other.amount.abs_diff(offer.amount), other.cost.abs_diff(offer.cost)));
    let heading = ["Card", "Effect", "Cost", "Per energy"].map(String::from).into();
    let own_row = offer.row.iter().map(|cell| format!("**{cell}**")).collect();
    let nearest = others.into_iter().take(MAX_NEIGHBOURS).map(|other| other.row);
    let rows: Vec<Vec<String>> = [heading, own_row].into_iter().chain(nearest).collect();
    let cooldown = document.facts().game.cooldown.map(|cooldown| cooldown_text(cooldown, &effects));
    Some(cooldown.unwrap_or_default() + &table(&rows))
}

fn version<'c, 'a>(card: &'c Card<'a>, in_upgrade: bool) -> Option<&'c Version<'a>> {
    card.versions().nth(in_upgrade.into())
}

fn cooldown_text(cooldown: Cooldown, effects: &[Stats<'_>]) -> String {
    let (rounds, total) = (cooldown.rounds(effects), Cooldown::total(effects));
    let step = cooldown.limit(effects).map(|limit| format!("; above {limit} it is longer")).unwrap_or_default();
    format!(
        "**Cooldown:** {rounds} {}, as the values add up to {total}{step}.\n\n",
        if rounds == 1 { "round" } else { "rounds" }
    )
}

impl Offer {
    fn of(version: &Version<'_>, index: usize) -> Option<Self> {
        let (effect, cost) = (version.effects().get(index)?, version.valid_cost()?);
        let Stats { kind, value, duration } = Stats::of_effect(effect)?;
        let (amount, unit) = match kind.value {
            ValueRole::Amount if duration > 1 => (i64::from(value) * i64::from(duration), " in all"),
            ValueRole::Amount => (value.into(), ""),
            _ if duration > 0 => (duration.into(), " turns"),
            _ => (1, " uses"),
        };
        let per_energy = match cost {
            0 => "free".into(),
            _ => format!("{}{unit}", (amount as f64 / f64::from(cost) * 10.0).round() / 10.0),
        };
        let name = version.name.get().map(escape).filter(|name| !name.is_empty()).unwrap_or_else(|| "?".into());
        Some(Self { amount, cost, row: vec![name, effect_text(effect), cost.to_string(), per_energy] })
    }
}
