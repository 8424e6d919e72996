//! The hover on a number: the card's cooldown, its value per energy, and the most similar cards with its target.

mod card_stats;

use itertools::Itertools;

use crate::cards::diagnostics::CardContext;
use crate::cards::document::Document;
use crate::cards::model::{Cooldown, EffectKind, EffectStats, ValueRole, Version, counted};
use crate::ide::cursor::Cursor;
use crate::ide::docs::effect_text;
use crate::ide::markdown::{escape, table};
pub use card_stats::{BetterCard, CardStats, better_cards, damage_of, per_energy, total_of};

const MAX_NEIGHBOURS: usize = 3;
/// Limits the comparison, since each card is parsed again for a hover.
const MAX_COMPARED_CARDS: usize = 1000;

/// What the cards in one hover are compared by.
#[derive(Clone, Copy, strum::Display)]
enum ComparisonMetric<'v> {
    /// The total of all effects that deal damage.
    Damage,
    /// One type of effect: its value over all its turns.
    Total(&'v EffectKind),
    /// The turns of one type of effect, for a type whose value combat ignores.
    Turns(&'v EffectKind),
    Uses(&'v EffectKind),
}

/// One row of the comparison: how much of the measure a base card or an upgrade gives.
struct ComparisonRow {
    amount: i64,
    cost: i32,
    /// Markdown: the card, its effects, the cost, the amount, and the amount for each energy.
    row: Vec<String>,
}

/// For the cursor on a cost, a value or a duration.
pub fn balance(document: &Document, cursor: &Cursor) -> Option<String> {
    if cursor.is_on_key || !["cost", "value", "duration"].contains(&cursor.field.name.as_str()) {
        return None;
    }
    let (own, target) = (cursor.card.version(cursor.path.in_upgrade)?, cursor.card.target_name()?);
    let effects = EffectStats::of(own)?;
    let main_effect = effects.iter().position(|stats| stats.kind.is_damage()).unwrap_or(0);
    let measure = ComparisonMetric::of(*effects.get(cursor.path.effect.unwrap_or(main_effect))?);
    let offer = ComparisonRow::of(own, measure)?;

    let comparable = |context: &CardContext| {
        let card = context.card.as_ref().filter(|card| card.id.get() != cursor.card.id.get())?;
        let other =
            if card.target_name() == Some(target) { card.version(cursor.path.in_upgrade)? } else { return None };
        Some((ComparisonRow::of(other, measure)?, CardStats::of(card, other, context.facts)))
    };
    let others = document.pieces().take(MAX_COMPARED_CARDS).filter_map(|piece| document.visit(piece, comparable));
    let (mut offers, worths): (Vec<ComparisonRow>, Vec<Option<CardStats>>) = others.unzip();
    offers.sort_by_key(|other| (other.amount.abs_diff(offer.amount), other.cost.abs_diff(offer.cost)));
    let heading = ["Card", "Effects", "Cost", &measure.to_string(), "Per energy"];
    let mut rows: Vec<Vec<String>> = vec![offer.row.iter().map(|cell| format!("**{cell}**")).collect()];
    rows.extend(offers.into_iter().take(MAX_NEIGHBOURS).map(|other| other.row));

    let mut text = document.facts().game.cooldown.map(|cooldown| cooldown_text(cooldown, &effects)).unwrap_or_default();
    let worth = CardStats::of(cursor.card, own, document.facts());
    if let Some(rival) = worth.and_then(|worth| worth.best_better_card(worths.iter().flatten())) {
        text += &format!("**Beaten in every number** by {}{}.\n\n", escape(&rival.name), rival.caveat());
    }
    Some(format!("{text}The nearest cards with the target {}:\n\n{}", escape(target), table(&heading, rows)))
}

fn cooldown_text(cooldown: Cooldown, effects: &[EffectStats]) -> String {
    let (rounds, total) = (cooldown.rounds(effects), Cooldown::total(effects));
    let step = cooldown.limit(effects).map(|limit| format!("; above {limit} it is longer")).unwrap_or_default();
    format!("**Cooldown:** {}, as the values add up to {total}{step}.\n\n", counted(rounds as usize, "round"))
}

impl<'v> ComparisonMetric<'v> {
    fn of(EffectStats { kind, duration, .. }: EffectStats<'v>) -> Self {
        match kind.value {
            _ if kind.is_damage() => Self::Damage,
            ValueRole::Amount => Self::Total(kind),
            _ if duration > 0 => Self::Turns(kind),
            _ => Self::Uses(kind),
        }
    }

    /// `None` for an effect that does not count.
    fn amount(self, stats: EffectStats) -> Option<i64> {
        match self {
            Self::Damage => damage_of(&[stats]),
            Self::Total(kind) | Self::Turns(kind) | Self::Uses(kind) if kind.name != stats.kind.name => None,
            Self::Total(_) => total_of(stats),
            Self::Turns(_) => Some(stats.duration.into()),
            Self::Uses(_) => Some(1),
        }
    }
}

impl ComparisonRow {
    /// `None` if it gives nothing of the measure.
    fn of(version: &Version, measure: ComparisonMetric) -> Option<Self> {
        let amounts = version.effects().iter().filter_map(|effect| measure.amount(EffectStats::of_effect(effect)?));
        let (amount, cost) = (amounts.reduce(i64::saturating_add)?, version.valid_cost()?);
        let effects = version.effects().iter().map(effect_text).join(", ");
        let per_energy = per_energy(amount, cost).map_or("free".into(), |each| each.to_string());
        let name = version.name.get().map(escape).filter(|name| !name.is_empty()).unwrap_or_else(|| "?".into());
        Some(Self { amount, cost, row: vec![name, effects, cost.to_string(), amount.to_string(), per_energy] })
    }
}
