//! How a change to a card affects the balance.

use itertools::Itertools;

use crate::cards::diagnostics::CardContext;
use crate::cards::diff::{CardDiff, DiffKind};
use crate::cards::facts::Facts;
use crate::cards::model::{EffectStats, Version, list_at_most};
use crate::ide::balance::{CardStats, damage_of, per_energy};

const MAX_NAMES: usize = 5;
/// The fields that the balance depends on.
const NUMBERS: [&str; 4] = ["cost", "effects", "rarity", "target"];

/// A cell for each of [`BALANCE`], which is empty if there is nothing to say.
pub type BalanceChange = [String; BALANCE.len()];

pub const BALANCE: [&str; 4] = ["Damage per energy", "Upgrade's damage per energy", "Now beats", "Now beaten by"];

pub fn changes_balance(diff: &CardDiff) -> bool {
    let is_number = |key: &String| NUMBERS.contains(&key.as_str());
    let has_new_numbers = diff.fields.iter().any(|field| field.path.iter().any(is_number) || field.field == "upgrade");
    diff.change == DiffKind::Added || (diff.change == DiffKind::Changed && has_new_numbers)
}

/// The stats of the base card with this text.
pub fn stats_of_card(card: &str, facts: &Facts) -> Option<CardStats> {
    CardContext::with_text(card, facts, |context| {
        let card = context.card.as_ref()?;
        CardStats::of(card, &card.base, facts)
    })
}

/// `texts` are the card's old and new text, and `cards` are the stats of all the current cards.
pub fn balance_change(texts: [Option<&str>; 2], cards: &[CardStats], facts: &Facts) -> BalanceChange {
    let damage = |is_upgrade: bool| {
        let of_card = |context: &CardContext| damage_per_energy(context.card.as_ref()?.version(is_upgrade)?);
        let [old, new] = texts.map(|text| CardContext::with_text(text?, facts, of_card));
        if old == new || texts[0].is_none() {
            return new.unwrap_or_default();
        }
        [old, new].map(|text| text.unwrap_or("none".into())).join(" → ")
    };
    let own = texts[1].and_then(|text| stats_of_card(text, facts));
    let names = |is_meant: fn(&CardStats, &CardStats) -> bool| {
        let meant = cards.iter().filter(|other| own.as_ref().is_some_and(|own| is_meant(own, other)));
        list_at_most(meant.map(|other| other.name.clone()).collect_vec().into_iter(), MAX_NAMES)
    };
    [damage(false), damage(true), names(|own, other| own.beats(other)), names(|own, other| other.beats(own))]
}

/// Such as "4.5" or "6, free". `None` where the card deals no damage.
fn damage_per_energy(version: &Version) -> Option<String> {
    let damage = damage_of(&EffectStats::of(version)?)?;
    Some(per_energy(damage, version.valid_cost()?).map_or(format!("{damage}, free"), |each| each.to_string()))
}
