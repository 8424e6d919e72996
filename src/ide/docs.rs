//! Short Markdown about keys, enum values and cards, for completion, hover and the outline.

use itertools::Itertools;

use super::markdown::escape;
use crate::cards::model::{
    DurationRule, Effect, EffectKind, EnumKind, EnumValue, FieldSpec, FieldType, Quantity, UpgradeBy, ValueRole,
    Version, Vocabulary, list,
};

pub fn term_doc(vocabulary: &Vocabulary, category: EnumKind, term: &EnumValue) -> String {
    let facts = match category {
        EnumKind::Effect => {
            vocabulary.effect(&term.name).map(|kind| effect_rules(vocabulary, kind)).unwrap_or_default()
        }
        EnumKind::Target => {
            let suited = vocabulary.effects().filter(|kind| kind.suits(&term.name)).map(|kind| escape(&kind.name));
            vec![format!("Effects: {}", list(suited, "and"))]
        }
        EnumKind::CardType | EnumKind::Rarity => Vec::new(),
    };
    page(&term.name, &category.to_string(), &term.doc, &facts)
}

pub fn field_doc(vocabulary: &Vocabulary, field: &FieldSpec) -> String {
    let facts = match field.kind {
        FieldType::Enum(category) => vec![format!("One of {}", list(vocabulary.names(category).map(escape), "or"))],
        _ => Vec::new(),
    };
    let subtitle = format!("{}{}", field.kind.as_ref(), if field.required { ", required" } else { "" });
    page(&field.name, &subtitle, &field.doc, &facts)
}

fn effect_rules(vocabulary: &Vocabulary, kind: &EffectKind) -> Vec<String> {
    let value = match kind.value {
        ValueRole::Amount => "1 or more",
        ValueRole::Ignored | ValueRole::Hidden | ValueRole::Marker => "1; combat ignores it",
    };
    let duration = match kind.duration {
        DurationRule::None => "0",
        DurationRule::Required => "1 turn or more",
        DurationRule::Optional => "0 or more turns",
    };
    let growth = match kind.growth {
        UpgradeBy::Value if kind.duration != DurationRule::None => "value or duration",
        UpgradeBy::Value => "value",
        UpgradeBy::Duration => "duration",
        UpgradeBy::Cost => "the card's cost",
        UpgradeBy::CostThenValue => "the card's cost, or rarely value",
    };
    let mut rules = vec![format!("Value: {value}"), format!("Duration: {duration}"), format!("Upgrade by: {growth}")];
    if vocabulary.names(EnumKind::Target).any(|target| !kind.suits(target)) {
        rules.insert(0, format!("Target: {}", list(vocabulary.targets_of(kind).map(escape), "or")));
    }
    rules
}

fn page(title: &str, subtitle: &str, doc: &str, facts: &[String]) -> String {
    let facts = facts.iter().map(|fact| format!("- {fact}")).join("\n");
    [format!("**{}** ({subtitle})", escape(title)), escape(doc), facts]
        .iter()
        .filter(|part| !part.is_empty())
        .join("\n\n")
}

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
