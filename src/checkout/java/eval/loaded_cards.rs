//! The game's loader, library and resolver, and the ways in which a test reaches a card.

use super::calls::Call;
use super::collections::{CopyKind, all_of};
use super::evaluator::{Evaluator, LoadState};
use super::statements::any_item;
use super::symbol::{CardPart, CardsForm, Condition, Symbol};
use crate::cards::facts::{JavaValue, Literal};

#[rustfmt::skip]
pub const KEYS: [&str; 14] = [
    "id", "name", "description", "lore", "cost", "type", "rarity", "target", "effects", "texturePath", "upgrade",
    "value", "duration", "cardId",
];

/// The calls that end a stream, or copy a collection.
const COLLECTING: [&str; 5] = ["collect", "toList", "toArray", "copyOf", "new"];

impl<'t> Evaluator<'t> {
    pub(super) fn real_cards_call(&mut self, call: &Call<'t>) -> Option<Symbol<'t>> {
        match (&call.receiver, call.name, &call.arguments[..]) {
            (Symbol::External("CardConfigLoader" | "this"), "loadCards", []) => {
                self.loads.push(LoadState::default());
                return Some(Symbol::Cards(self.loads.len() - 1, CardsForm::Each(CardPart::default())));
            }
            (Symbol::External(_), "loadCards", [_]) | (Symbol::External("CardLibrary"), "new", [Symbol::Unrelated]) => {
                return Some(Symbol::Unrelated);
            }
            (Symbol::External("CardLibrary"), "new", [Symbol::Cards(load, CardsForm::Each(place))])
                if place.is_card() =>
            {
                return Some(Symbol::Cards(*load, CardsForm::Library));
            }
            (Symbol::External("PlayerDeck"), "new", [Symbol::Cards(load, CardsForm::Library), ids]) => {
                self.items(ids)?.iter().for_each(|id| self.require_card(*load, id.as_text()));
                return Some(self.escape(Symbol::Cards(*load, CardsForm::Library)));
            }
            (
                Symbol::External("CardResolver") | Symbol::Object { class: "CardResolver", .. },
                name,
                [Symbol::Cards(load, CardsForm::One(card)), instance],
            ) if card.is_card() => {
                let mut resolved = CardPart { is_resolved: true, ..card.clone() };
                resolved.path.in_upgrade = match name {
                    "resolve" => is_upgraded(instance)?,
                    "resolveBasePreview" => false,
                    _ => return None,
                };
                return Some(Symbol::Cards(*load, CardsForm::One(resolved)));
            }
            _ => {}
        }
        if let Some((Symbol::Cards(load, form), copying)) = call.copies(call.node.text()) {
            let keeps_all = match form {
                CardsForm::Each(place) => copying != CopyKind::AsSet || place.is_card() || place.is_id(),
                CardsForm::Lookup(_) => true,
                _ => copying == CopyKind::InOrder,
            };
            let is_list_of_ids = matches!(form, CardsForm::Each(place) if place.is_id());
            // Once the ids are collected, nothing that is done to the cards can change them.
            if is_list_of_ids && COLLECTING.contains(&call.name) && !self.loads[*load].is_shared {
                self.loads.push(self.loads[*load].clone());
                return Some(Symbol::Cards(self.loads.len() - 1, form.clone()));
            }
            return keeps_all.then(|| Symbol::Cards(*load, form.clone()));
        }
        let Symbol::Cards(load, form) = &call.receiver else { return None };
        match form {
            CardsForm::Each(place) => self.call_on_each(*load, place, call),
            CardsForm::Library => call_on_library(*load, call).inspect(|_| self.note_ids(&call.arguments)),
            CardsForm::Lookup(id) => self.call_on_lookup(*load, id, call),
            CardsForm::One(place) => self.call_on_place(*load, place, call),
            CardsForm::Count | CardsForm::EachEffect(_) => None,
        }
    }

    pub(super) fn require_card(&mut self, load: usize, id: Option<&Literal>) {
        if let Some(id) = id {
            self.id_literals.insert(id.span());
            self.assert(Condition::Exists { load, id: id.clone(), is_wanted: true });
        }
    }

    /// These values stand for ids of the real cards.
    pub(super) fn note_ids(&mut self, ids: &[Symbol<'t>]) {
        self.id_literals.extend(ids.iter().filter_map(Symbol::as_text).map(Literal::span));
    }

    fn call_on_each(&mut self, load: usize, place: &CardPart, call: &Call<'t>) -> Option<Symbol<'t>> {
        let source = call.node.text();
        let mut of_any = |function: &Symbol<'t>| {
            self.as_uncertain(|evaluator| evaluator.apply(function, vec![any_item(&call.receiver)], call.node))
        };
        Some(match (call.name, &call.arguments[..]) {
            ("size" | "count", []) => Symbol::Cards(load, CardsForm::Count),
            ("map" | "mapToInt", [function]) => match of_any(function) {
                Symbol::Cards(_, CardsForm::One(inner)) if inner.card.is_none() => {
                    Symbol::Cards(load, CardsForm::Each(inner))
                }
                _ => self.escape(call.receiver.clone()),
            },
            ("filter" | "anyMatch" | "noneMatch", [function]) => match (call.name, id_looked_up(&of_any(function))) {
                ("filter", Some(id)) if place.is_card() => Symbol::Cards(load, CardsForm::Lookup(id)),
                ("anyMatch" | "noneMatch", Some(id)) => exists(load, id, call.name == "anyMatch"),
                ("filter", _) => self.escape(call.receiver.clone()),
                _ => Symbol::Unknown,
            },
            ("contains", [id]) if place.is_id() => exists(load, id.as_text()?.clone(), true),
            ("containsAll", [ids]) if place.is_id() => {
                let has = |id: &Symbol<'t>| id.as_text().map_or(Symbol::Unknown, |id| exists(load, id.clone(), true));
                all_of(self.items(ids)?.iter().map(has))
            }
            ("collect", [_]) if place.is_card() && is_map_by_id(source) => Symbol::Cards(load, CardsForm::Library),
            ("forEach", [function]) => {
                of_any(function);
                Symbol::Unknown
            }
            _ => return None,
        })
    }

    fn call_on_lookup(&mut self, load: usize, id: &Literal, call: &Call<'t>) -> Option<Symbol<'t>> {
        let card = Symbol::Cards(load, CardsForm::One(CardPart::of_card(id.clone())));
        Some(match (call.name, &call.arguments[..]) {
            ("findFirst" | "findAny", []) => call.receiver.clone(),
            ("orElseThrow", _) | ("get" | "getFirst", []) => {
                self.require_card(load, Some(id));
                card
            }
            ("orElse", [other]) if other.constant() == Some(&JavaValue::Null) => card,
            ("isPresent" | "isEmpty", []) => exists(load, id.clone(), call.name == "isPresent"),
            _ => return None,
        })
    }

    fn call_on_place(&mut self, load: usize, place: &CardPart, call: &Call<'t>) -> Option<Symbol<'t>> {
        let one = |place: CardPart| Symbol::Cards(load, CardsForm::One(place));
        Some(match (call.name, &call.arguments[..]) {
            ("size" | "count", []) if place.is_effects() => one(place.member("length")?),
            ("get", [index]) if place.is_effects() => self.element(&call.receiver, index),
            ("getFirst", []) if place.is_effects() => one(place.effect(0)),
            ("map" | "mapToInt", [function]) if place.is_effects() => {
                let any_effect = vec![one(place.effect(usize::MAX))];
                match self.as_uncertain(|evaluator| evaluator.apply(function, any_effect, call.node)) {
                    Symbol::Cards(_, CardsForm::One(field)) if field.path.effect == Some(usize::MAX) => {
                        Symbol::Cards(load, CardsForm::EachEffect(field))
                    }
                    _ => Symbol::Unknown,
                }
            }
            ("upgraded", []) if place.is_resolved && place.path.in_upgrade && place.is_object() => {
                let expected = Literal::new(JavaValue::NotNull, call.node.span());
                let place = CardPart { is_resolved: false, ..place.clone() };
                Symbol::Conditions(vec![Condition::Equals { load, place, expected }])
            }
            (name, []) if KEYS.contains(&name) => self.member(&call.receiver, name, call.node),
            _ => return None,
        })
    }
}

fn call_on_library<'t>(load: usize, call: &Call<'t>) -> Option<Symbol<'t>> {
    let form = match (call.name, &call.arguments[..]) {
        ("getAllCards" | "values", []) => CardsForm::Each(CardPart::default()),
        ("keySet", []) => CardsForm::Each(CardPart::default().member("id")?),
        ("size", []) => CardsForm::Count,
        ("getCard", [id]) => CardsForm::Lookup(id.as_text()?.clone()),
        ("get", [id]) => CardsForm::One(CardPart::of_card(id.as_text()?.clone())),
        ("containsKey", [id]) => return Some(exists(load, id.as_text()?.clone(), true)),
        _ => return None,
    };
    Some(Symbol::Cards(load, form))
}

fn exists<'t>(load: usize, id: Literal, is_wanted: bool) -> Symbol<'t> {
    Symbol::Conditions(vec![Condition::Exists { load, id, is_wanted }])
}

/// The id in a test like `card -> "strike".equals(card.id)`.
fn id_looked_up(test: &Symbol) -> Option<Literal> {
    let [Condition::Equals { place, expected, .. }] = &test.try_as_conditions_ref()?[..] else { return None };
    (place.card.is_none() && place.is_id() && expected.text().is_some()).then(|| expected.clone())
}

/// Whether the source is `toMap(card -> card.id, card -> card)`, or the same with `identity()`.
fn is_map_by_id(source: &str) -> bool {
    let compact: String = source.split_whitespace().collect();
    let Some((_, functions)) = compact.rsplit_once("toMap(") else { return false };
    let Some((key, value)) = functions.trim_end_matches(')').split_once(',') else { return false };
    let gives = |lambda: &str, suffix: &str| {
        lambda.split_once("->").is_some_and(|(name, body)| body.strip_suffix(suffix) == Some(name))
    };
    gives(key, ".id") && (gives(value, "") || value.ends_with("identity("))
}

/// Whether a `new CardInstance(…)` is at the upgraded level, if that is known.
fn is_upgraded(instance: &Symbol) -> Option<bool> {
    let Symbol::Object { class: "CardInstance", fields } = instance else { return None };
    match &fields.last()?.1 {
        Symbol::External("UPGRADED_LEVEL") => Some(true),
        Symbol::External("BASE_LEVEL") => Some(false),
        level => level.as_index().filter(|&level| level <= 1).map(|level| level == 1),
    }
}
