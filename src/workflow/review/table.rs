//! The master list, with one row for each card.

use anyhow::Result;
use itertools::Itertools;

use super::listing::{CardRecord, VersionRecord};
use crate::cards::syntax::printable;
use crate::ide::markdown::{escape, table};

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
