//! A card's numbers in a few words of Markdown.

use super::markdown::escape;
use crate::cards::model::{Effect, Quantity, ValueRole, Version};

const UNREADABLE: &str = "?";

pub fn cost_text(version: &Version) -> String {
    format!("Cost {}", version.cost.get().map_or(UNREADABLE.into(), |cost| cost.to_string()))
}

pub fn effect_text(effect: &Effect) -> String {
    escape(&effect_words(effect))
}

/// The name of the effect's type, or its spelling if the type is unknown.
pub fn effect_name<'a>(effect: &Effect<'a>) -> Option<&'a str> {
    effect.kind.map(|kind| kind.name.as_str()).or_else(|| effect.node.member("type")?.node.text())
}

/// "POISON 3 for 2 turns", as plain text.
pub fn effect_words(effect: &Effect) -> String {
    let name = effect_name(effect).unwrap_or(UNREADABLE).to_owned();
    let is_ignored = effect.kind.is_some_and(|kind| kind.value != ValueRole::Amount);
    let value = match effect.number(Quantity::Value) {
        Some(1) if is_ignored => String::new(),
        Some(value) if is_ignored => format!(" {value} (ignored)"),
        Some(value) => format!(" {value}"),
        None => format!(" {UNREADABLE}"),
    };
    let duration = match effect.number(Quantity::Duration) {
        Some(0) => String::new(),
        Some(1) => " for 1 turn".into(),
        Some(turns) => format!(" for {turns} turns"),
        None => format!(" for {UNREADABLE} turns"),
    };
    name + &value + &duration
}

/// " (DAMAGE 6 → 14); check the text", for the end of a title.
pub fn title_details(changes: &[String], needs_a_look: bool) -> String {
    let changes = if changes.is_empty() { String::new() } else { format!(" ({})", changes.join("; ")) };
    changes + if needs_a_look { "; check the text" } else { "" }
}
