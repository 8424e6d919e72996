//! How a change to a card affects the balance.

use crate::cards::diagnostics::CardContext;
use crate::cards::diff::{CardDiff, DiffKind};
use crate::cards::facts::Facts;
use crate::cards::model::{EffectStats, Version, list_at_most};
use crate::ide::balance::{CardStats, damage_of, per_energy};

const MAX_NAMES: usize = 5;
/// The fields that the balance depends on.
const NUMBERS: [&str; 4] = ["cost", "effects", "rarity", "target"];

pub struct BalanceChange {
    /// Before and after, such as "4.5" or "6, free". `None` where the card deals no damage.
    damage_per_energy: [Option<String>; 2],
    upgrade_damage_per_energy: [Option<String>; 2],
    /// The names of the base cards that it now beats in every number, and of those that beat it.
    beats: Vec<String>,
    beaten_by: Vec<String>,
}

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

impl BalanceChange {
    /// `texts` are the card's old and new text, and `cards` are the stats of all the current cards.
    pub fn of(texts: [Option<&str>; 2], cards: &[CardStats], facts: &Facts) -> Self {
        let damage = |version: usize| {
            let of_card = |context: &CardContext| damage_per_energy(context.card.as_ref()?.versions().nth(version)?);
            texts.map(|text| CardContext::with_text(text?, facts, of_card))
        };
        let own = texts[1].and_then(|text| stats_of_card(text, facts));
        let names = |is_meant: fn(&CardStats, &CardStats) -> bool| {
            let meant = cards.iter().filter(|other| own.as_ref().is_some_and(|own| is_meant(own, other)));
            meant.map(|other| other.name.clone()).collect()
        };
        Self {
            damage_per_energy: damage(0),
            upgrade_damage_per_energy: damage(1),
            beats: names(|own, other| own.beats(other)),
            beaten_by: names(|own, other| other.beats(own)),
        }
    }

    /// The four fields in words, each empty if there is nothing to say.
    pub fn in_words(&self, kind: DiffKind) -> [String; 4] {
        let damage = |[old, new]: &[Option<String>; 2]| {
            if old == new || kind == DiffKind::Added {
                return new.clone().unwrap_or_default();
            }
            [old, new].map(|text| text.as_deref().unwrap_or("none")).join(" → ")
        };
        let names = |names: &[String]| list_at_most(names.iter().cloned(), MAX_NAMES);
        [
            damage(&self.damage_per_energy),
            damage(&self.upgrade_damage_per_energy),
            names(&self.beats),
            names(&self.beaten_by),
        ]
    }
}

fn damage_per_energy(version: &Version) -> Option<String> {
    let damage = damage_of(&EffectStats::of(version)?)?;
    Some(per_energy(damage, version.valid_cost()?).map_or(format!("{damage}, free"), |each| each.to_string()))
}
