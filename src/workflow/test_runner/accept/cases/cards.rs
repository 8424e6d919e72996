//! The cards as a `case` sees them: a target and some effects, whose numbers can be changed for an experiment.

use serde_json::{Value, json};

use crate::cards::diff::{CardList, json_value};
use crate::cards::model::{ValueRole, Vocabulary, usual_stats};
use crate::cards::syntax::{Edit, Span, apply_edits};

pub struct PlayedCard {
    pub id: String,
    pub target: String,
    pub effects: Vec<PlayedEffect>,
    json: Value,
    span: Span,
}

/// Two that are equal are checked by the same statements, whatever their numbers.
#[derive(Clone, PartialEq)]
pub struct PlayedEffect {
    pub kind: String,
    pub lasts: bool,
}

/// One thing about a card that its case should notice.
#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    Cost,
    Value(usize),
    Duration(usize),
    /// For an effect that has no number which counts, such as CLEANSE.
    Presence(usize),
}

pub fn played_cards(text: &str) -> Vec<PlayedCard> {
    let played = |(id, span): (String, Span)| {
        let json = json_value(&text[span.range()]);
        let effect = |effect: &Value| PlayedEffect {
            kind: effect["type"].as_str().unwrap_or("DAMAGE").into(),
            lasts: number(&effect["duration"]) > 0,
        };
        let effects = json["effects"].as_array().into_iter().flatten().map(effect).collect();
        PlayedCard { id, target: json["target"].as_str().unwrap_or_default().into(), effects, json, span }
    };
    let cards = CardList::read(text, &Vocabulary::default()).cards;
    cards.into_iter().filter_map(|card| Some((card.id?, card.span))).map(played).collect()
}

impl PlayedCard {
    /// What a case must notice to count as a check of this effect.
    pub fn main_aspect(&self, effect: usize) -> Aspect {
        let PlayedEffect { kind, lasts } = &self.effects[effect];
        match Vocabulary::default().effect(kind).map_or(ValueRole::Amount, |kind| kind.value) {
            ValueRole::Amount => Aspect::Value(effect),
            _ if *lasts => Aspect::Duration(effect),
            _ => Aspect::Presence(effect),
        }
    }

    pub fn aspects(&self) -> Vec<Aspect> {
        let mut aspects = Vec::new();
        for (index, effect) in self.effects.iter().enumerate() {
            aspects.push(self.main_aspect(index));
            aspects.extend(effect.lasts.then_some(Aspect::Duration(index)));
        }
        aspects.dedup();
        aspects.push(Aspect::Cost);
        aspects
    }

    /// "POISON's duration". `None` for the cost, which a case need not check.
    pub fn name_of(&self, aspect: Aspect) -> Option<String> {
        match aspect {
            Aspect::Cost => None,
            Aspect::Value(effect) => Some(format!("{}'s value", self.effects[effect].kind)),
            Aspect::Duration(effect) => Some(format!("{}'s duration", self.effects[effect].kind)),
            Aspect::Presence(effect) => Some(self.effects[effect].kind.clone()),
        }
    }

    /// `cards` with that aspect of this card changed. The upgrade changes along, so that it stays no worse.
    pub fn changed_in(&self, cards: &str, aspect: Aspect) -> String {
        let mut card = self.json.clone();
        for version in ["", "/upgrade"] {
            let (object, key) = match aspect {
                Aspect::Cost => (version.into(), "cost"),
                Aspect::Value(effect) | Aspect::Presence(effect) => (format!("{version}/effects/{effect}"), "value"),
                Aspect::Duration(effect) => (format!("{version}/effects/{effect}"), "duration"),
            };
            match card.pointer_mut(&object).filter(|object| object.is_object()) {
                Some(effect) if matches!(aspect, Aspect::Presence(_)) => *effect = self.another_effect(),
                Some(object) => object[key] = number(&object[key]).saturating_add(1).into(),
                None => {}
            }
        }
        apply_edits(cards, &[Edit::replace(self.span, card.to_string())]).text
    }

    /// `cards` with this card given back the effects that its `old` version had at these places.
    pub fn with_effects_back(&self, cards: &str, old: &Self, places: &[usize]) -> String {
        let mut card = self.json.clone();
        if let Some(effects) = card.get_mut("effects").and_then(Value::as_array_mut) {
            places
                .iter()
                .for_each(|&place| effects.insert(place.min(effects.len()), old.json["effects"][place].clone()));
        }
        apply_edits(cards, &[Edit::replace(self.span, card.to_string())]).text
    }

    fn another_effect(&self) -> Value {
        let vocabulary = Vocabulary::default();
        let other = vocabulary.effects().find(|kind| kind.suits(&self.target) && kind.value == ValueRole::Amount);
        other.map(usual_stats).map_or(
            Value::Null,
            |stats| json!({ "type": stats.kind.name, "value": stats.value, "duration": stats.duration }),
        )
    }
}

/// The game also reads `"3"` and `3.0` as 3.
fn number(value: &Value) -> i32 {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).unwrap_or_default() as i32
}
