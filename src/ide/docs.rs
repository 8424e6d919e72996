//! Markdown about keys and enum values, for completion and hover.

use itertools::Itertools;

use super::markdown::escape;
use crate::cards::model::{
    DurationRule, EffectKind, EnumKind, EnumValue, FieldSpec, FieldType, UpgradeBy, ValueRole, Vocabulary, list,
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
