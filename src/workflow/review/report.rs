//! The table that an author sends for balance review.

use std::collections::HashMap;

use itertools::Itertools;

use super::listing::{CardRecord, VersionRecord, listed_cards};
use crate::cards::document::{Document, PieceId};
use crate::ide::markdown::{escape, table};

const COLUMNS: [&str; 6] = ["Card", "Base", "Upgrade", "Target", "Rarity", "Damage"];
const LACKING: &str = "Still without an upgrade:";
const BEATEN: &str = "Beaten in every number by a card of the same target that is no dearer and no rarer:";

/// Markdown: each upgraded card's numbers, then the cards that have no upgrade, and then those that another beats.
pub fn report(document: &Document, cards: impl Iterator<Item = PieceId>) -> String {
    let all: HashMap<PieceId, CardRecord> = listed_cards(document).into_iter().map(|card| (card.piece, card)).collect();
    let (mut rows, mut lacking, mut beaten) = (Vec::new(), String::new(), String::new());
    for card in cards.filter_map(|piece| all.get(&piece)) {
        let (title, base) = (format!("{} ({})", text(&card.base.name), text(&card.id)), numbers(&card.base));
        let [target, rarity] = [&card.target, &card.base.rarity].map(text);
        if let Some(better) = &card.beaten_by {
            beaten += &format!("- {title}, by {} ({}){}\n", escape(&better.name), escape(&better.id), better.caveat());
        }
        if card.lacks_upgrade {
            lacking += &format!("- {title}: {base} ({target}, {rarity})\n");
        } else {
            let upgrade = card.upgrade.as_ref().map_or("Cannot be read".into(), numbers);
            rows.push(vec![title, base, upgrade, target, rarity, damage(card)]);
        }
    }
    let mut parts = Vec::from_iter((!rows.is_empty()).then(|| table(&COLUMNS, rows)));
    for (heading, lines) in [(LACKING, lacking), (BEATEN, beaten)] {
        if !lines.is_empty() {
            parts.push(format!("{heading}\n\n{lines}"));
        }
    }
    parts.join("\n")
}

fn text(field: &Option<String>) -> String {
    field.as_deref().map_or("?".into(), escape)
}

fn numbers(version: &VersionRecord) -> String {
    let effects = version.effects.iter().map(|effect| escape(&effect.summary)).join(", ");
    format!("Cost {}; {effects}", version.cost.map_or("?".into(), |cost| cost.to_string()))
}

/// "6 → 9", for the base and the upgrade.
fn damage(card: &CardRecord) -> String {
    [Some(&card.base), card.upgrade.as_ref()].into_iter().filter_map(|version| version?.damage).join(" → ")
}
