//! The parts of a card that a `case` checks, and copies of the cards with one of those parts changed.

use serde_json::{Value, json};

use crate::cards::diff::{CardList, ListedCard, json_value};
use crate::cards::model::{EffectStats, ValueRole, Vocabulary, usual_stats};
use crate::cards::syntax::{Edit, Span, apply_edits};

pub struct CaseCard {
    pub id: String,
    pub target: String,
    pub effects: Vec<CaseEffect>,
    json: Value,
    span: Span,
}

/// Equal effects are checked by the same statements, whatever their numbers.
#[derive(Clone, PartialEq)]
pub struct CaseEffect {
    pub kind: String,
    pub has_duration: bool,
}

/// A part of a card that its case should check: the case should fail when the part changes.
#[derive(Clone, Copy, PartialEq)]
pub enum CheckedPart {
    Cost,
    Value(usize),
    Duration(usize),
    /// For an effect whose numbers do not matter, such as CLEANSE.
    Presence(usize),
}

pub fn case_cards(text: &str) -> Vec<CaseCard> {
    let played = |ListedCard { id, span }: ListedCard| {
        let json = json_value(&text[span.range()]);
        let effect = |effect: &Value| CaseEffect {
            kind: effect["type"].as_str().unwrap_or("DAMAGE").into(),
            has_duration: number(&effect["duration"]) > 0,
        };
        let effects = json["effects"].as_array().into_iter().flatten().map(effect).collect();
        Some(CaseCard { id: id?, target: json["target"].as_str().unwrap_or_default().into(), effects, json, span })
    };
    CardList::read(text, &Vocabulary::default()).cards.into_iter().filter_map(played).collect()
}

impl CaseCard {
    /// The part that a case must check to count as checking this effect.
    pub fn main_part(&self, effect: usize) -> CheckedPart {
        let CaseEffect { kind, has_duration } = &self.effects[effect];
        match Vocabulary::default().effect(kind).map_or(ValueRole::Amount, |kind| kind.value) {
            ValueRole::Amount => CheckedPart::Value(effect),
            _ if *has_duration => CheckedPart::Duration(effect),
            _ => CheckedPart::Presence(effect),
        }
    }

    pub fn parts(&self) -> Vec<CheckedPart> {
        let mut parts = Vec::new();
        for (index, effect) in self.effects.iter().enumerate() {
            parts.push(self.main_part(index));
            if effect.has_duration {
                parts.push(CheckedPart::Duration(index));
            }
        }
        parts.dedup();
        parts.push(CheckedPart::Cost);
        parts
    }

    /// "POISON's duration". `None` for the cost, which a case need not check.
    pub fn name_of(&self, part: CheckedPart) -> Option<String> {
        match part {
            CheckedPart::Cost => None,
            CheckedPart::Value(effect) => Some(format!("{}'s value", self.effects[effect].kind)),
            CheckedPart::Duration(effect) => Some(format!("{}'s duration", self.effects[effect].kind)),
            CheckedPart::Presence(effect) => Some(self.effects[effect].kind.clone()),
        }
    }

    /// Returns the file `cards` with one part of this card changed. The upgrade changes too, so that it stays no worse.
    pub fn with_part_changed(&self, cards: &str, part: CheckedPart) -> String {
        let mut card = self.json.clone();
        for version in ["", "/upgrade"] {
            let (object, key) = match part {
                CheckedPart::Cost => (version.into(), "cost"),
                CheckedPart::Value(effect) | CheckedPart::Presence(effect) => {
                    (format!("{version}/effects/{effect}"), "value")
                }
                CheckedPart::Duration(effect) => (format!("{version}/effects/{effect}"), "duration"),
            };
            match card.pointer_mut(&object).filter(|object| object.is_object()) {
                Some(effect) if matches!(part, CheckedPart::Presence(_)) => *effect = self.another_effect(),
                Some(object) => object[key] = number(&object[key]).saturating_add(1).into(),
                None => {}
            }
        }
        apply_edits(cards, &[Edit::replace(self.span, card.to_string())]).text
    }

    /// Returns the file `cards` with the effects of `old` at these indexes put back into this card.
    pub fn with_effects_back(&self, cards: &str, old: &Self, places: &[usize]) -> String {
        let mut card = self.json.clone();
        if let Some(effects) = card.get_mut("effects").and_then(Value::as_array_mut) {
            for &place in places {
                effects.insert(place.min(effects.len()), old.json["effects"][place].clone());
            }
        }
        apply_edits(cards, &[Edit::replace(self.span, card.to_string())]).text
    }

    fn another_effect(&self) -> Value {
        let vocabulary = Vocabulary::default();
        let other = vocabulary.effects().find(|kind| kind.suits(&self.target) && kind.value == ValueRole::Amount);
        let Some(EffectStats { kind, value, duration }) = other.map(usual_stats) else { return Value::Null };
        json!({ "type": kind.name, "value": value, "duration": duration })
    }
}

/// The game also reads `"3"` and `3.0` as 3.
fn number(value: &Value) -> i32 {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).unwrap_or_default() as i32
}
