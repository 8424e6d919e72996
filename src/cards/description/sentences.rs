//! New card text, written from the effects.

use crate::cards::model::{EffectStats, Quantity};
use crate::cards::syntax::{Snippet, TabStop};

pub(super) const ONE_ENEMY: &str = "SINGLE_ENEMY";
pub(super) const EVERY_ENEMY: &str = "ALL_ENEMIES";

/// Fresh card text for these effects, with a tab stop on each number.
pub fn describe(effects: &[EffectStats], target: Option<&str>) -> Snippet {
    let mut text = Snippet::default();
    for (effect, &stats) in effects.iter().enumerate() {
        add_sentence(&mut text, &effect_sentence(stats, target, |quantity| Some(quantity.stop(effect))));
    }
    text
}

pub(super) fn effect_sentence(
    stats: EffectStats,
    target: Option<&str>,
    stop: impl Fn(Quantity) -> Option<TabStop>,
) -> Snippet {
    let EffectStats { kind, value, duration } = stats;
    let template = match &kind.lasting_sentence {
        Some(lasting) if duration > 0 => lasting,
        _ => &kind.sentence,
    };
    let mut sentence = Snippet::default();
    for part in template.split_inclusive('}') {
        let (literal, name) = part.rfind('{').map_or((part, ""), |index| part.split_at(index));
        sentence.push(literal);
        match name {
            "{value}" => sentence.push_part(stop(Quantity::Value), &value.to_string()),
            "{turns}" => sentence.append(&turns(duration, stop(Quantity::Duration))),
            "{targets}" => sentence.push(if target == Some(EVERY_ENEMY) { " to all enemies" } else { "" }),
            _ => sentence.push(name),
        }
    }
    sentence
}

pub(super) fn cost_sentence(cost: i32) -> Snippet {
    let mut sentence = Snippet::from("Costs ");
    sentence.push_part(Some(TabStop::field("cost")), &cost.to_string());
    sentence.push(" energy.");
    sentence
}

pub(super) fn turns(duration: i32, stop: Option<TabStop>) -> Snippet {
    let mut text = Snippet::default();
    text.push_part(stop, &duration.to_string());
    text.push(if duration == 1 { " turn" } else { " turns" });
    text
}

pub fn add_sentence(text: &mut Snippet, sentence: &Snippet) {
    if !text.text.is_empty() {
        text.push(if text.text.ends_with(|c: char| c.is_alphanumeric() || c == ')') { "." } else { "" });
        text.push(if text.text.ends_with(char::is_whitespace) { "" } else { " " });
    }
    text.append(sentence);
}
