//! JUnit's assertions, and what they demand of the real cards.

use super::calls::Call;
use super::collections::all_of;
use super::evaluator::Evaluator;
use super::symbol::{CardPart, CardsForm, Condition, Symbol};
use crate::cards::facts::{FieldAssertion, IdSet, JavaValue, Literal, TestFacts};
use crate::cards::syntax::Span;
use crate::checkout::java::node::{JavaNode, descendants, parts};
use crate::checkout::java::scan::{JavaToken, tokens};

impl<'t> Evaluator<'t> {
    pub(super) fn assertion(&mut self, call: &Call<'t>) -> Option<Symbol<'t>> {
        let null = Symbol::Literal(Literal::new(JavaValue::Null, call.node.span()));
        let test = match (&call.receiver, call.name, &call.arguments[..]) {
            (Symbol::External("Objects"), "equals", [one, other]) => return Some(self.equality(one, other)),
            (one, "equals", [other]) => return Some(self.equality(one, other)),
            (Symbol::External("this" | "Assumptions"), "assumeTrue" | "assumeFalse" | "abort", arguments) => {
                self.may_have_ended |=
                    arguments.first().and_then(Symbol::as_boolean) != Some(call.name == "assumeTrue");
                return Some(Symbol::Unknown);
            }
            (Symbol::External("this" | "Assertions"), name, arguments) => match (name, arguments) {
                // A third number is how far the two may be apart.
                ("assertEquals", [_, _, margin, ..]) if !self.is_message(margin, call) => {
                    arguments.iter().for_each(|argument| self.note_use(argument));
                    return Some(Symbol::Unknown);
                }
                ("assertEquals" | "assertSame" | "assertArrayEquals" | "assertIterableEquals", [one, other, ..]) => {
                    self.equality(one, other)
                }
                ("assertTrue", [test, ..]) => test.clone(),
                ("assertFalse", [test, ..]) => test.negated(),
                ("assertNull", [value, ..]) => self.equality(value, &null),
                ("assertNotNull", [value, ..]) => self.equality(value, &null).negated(),
                ("assertAll" | "assertDoesNotThrow", _) => {
                    let mut result = Symbol::Unknown;
                    for argument in arguments {
                        for step in self.items(argument).unwrap_or_else(|| vec![argument.clone()]) {
                            result = self.apply(&step, Vec::new(), call.node);
                        }
                    }
                    return Some(if arguments.len() == 1 { result } else { Symbol::Unknown });
                }
                _ => return None,
            },
            _ => return None,
        };
        if let Symbol::Conditions(conditions) = test {
            conditions.into_iter().for_each(|condition| self.assert(condition));
        }
        Some(Symbol::Unknown)
    }

    pub(super) fn assert(&mut self, condition: Condition) {
        if self.uncertain_depth == 0 && !self.may_have_ended && self.is_untouched(&condition) {
            self.asserted.push(condition);
        }
    }

    pub(super) fn is_untouched(&self, condition: &Condition) -> bool {
        let load = &self.loads[condition.load()];
        let card = match condition {
            Condition::Equals { place, .. } => place.card.as_ref(),
            Condition::Exists { id, .. } => Some(id),
            Condition::Count { .. } => None,
            // The test has changed a card, perhaps its id, so the set of ids may no longer be the file's.
            Condition::Ids { .. } if !load.changed_cards.is_empty() => return false,
            Condition::Ids { .. } => None,
        };
        !load.is_changed && card.and_then(Literal::text).is_none_or(|id| !load.changed_cards.contains(id))
    }

    /// The number of a card's effects once the test has asserted it, so that a loop over them can be run.
    pub(super) fn asserted_length(&self, value: Symbol<'t>) -> Symbol<'t> {
        const RECENT: usize = 64;
        let Symbol::Cards(load, CardsForm::One(lookup @ CardPart { is_length: true, .. })) = &value else {
            return value;
        };
        let mut recent = self.asserted.iter().rev().take(RECENT);
        let asserted = recent.find_map(|condition| {
            let Condition::Equals { load: own, place, expected } = condition else { return None };
            (own == load && place.path == lookup.path && place.id() == lookup.id()).then_some(expected)
        });
        asserted.map_or(Symbol::Unknown, |expected| Symbol::computed(expected.value.clone()))
    }

    pub(super) fn equality(&mut self, one: &Symbol<'t>, other: &Symbol<'t>) -> Symbol<'t> {
        [one, other].into_iter().for_each(|value| self.note_use(value));
        match (one, other) {
            (Symbol::Literal(one), Symbol::Literal(other)) => Symbol::boolean(one.value == other.value),
            (Symbol::Cards(load, form), known) | (known, Symbol::Cards(load, form)) => {
                self.real_equals(*load, form, known).unwrap_or(Symbol::Unknown)
            }
            _ => Symbol::Unknown,
        }
    }

    fn real_equals(&mut self, load: usize, form: &CardsForm, known: &Symbol<'t>) -> Option<Symbol<'t>> {
        if matches!(form, CardsForm::One(place) if place.is_id()) {
            self.note_ids(std::slice::from_ref(known));
        }
        let condition = match (form, known) {
            (CardsForm::One(place), Symbol::Literal(null)) if place.is_card() && null.value == JavaValue::Null => {
                Condition::Exists { load, id: place.card.clone()?, is_wanted: false }
            }
            (CardsForm::One(place), Symbol::Literal(expected)) if !place.is_effects() => {
                Condition::Equals { load, place: place.clone(), expected: expected.clone() }
            }
            (CardsForm::Count, Symbol::Literal(expected)) => Condition::Count { load, expected: expected.clone() },
            (CardsForm::Each(place), _) if place.is_id() => {
                let ids =
                    self.items(known)?.iter().map(|id| id.as_text().cloned()).collect::<Option<Vec<Literal>>>()?;
                let list = self.known_list(known)?;
                let arguments = list.brackets.filter(|&brackets| list.is_set && are_plain(self.text, brackets));
                Condition::Ids { load, ids, arguments }
            }
            (CardsForm::EachEffect(field), _) if !self.known_list(known)?.is_set => {
                let mut count = CardPart { is_length: true, ..field.clone() };
                (count.path.effect, count.path.key) = (None, "effects".into());
                let places = (0..).map(|index| field.effect(index).member(&field.path.key));
                let pairs = [(Some(count), self.size(known))].into_iter().chain(places.zip(self.items(known)?));
                let equals = |(place, expected): (Option<CardPart>, Symbol<'t>)| {
                    self.real_equals(load, &CardsForm::One(place?), &expected)
                };
                return Some(all_of(pairs.filter_map(equals)));
            }
            _ => return None,
        };
        Some(Symbol::Conditions(vec![condition]))
    }

    fn is_message(&self, value: &Symbol<'t>, call: &Call<'t>) -> bool {
        let written = call.node.field("arguments").and_then(|list| parts(list).nth(2));
        let is_text = |node: JavaNode| node.kind() == "string_literal";
        let is_joined_text =
            written.is_some_and(|message| message.kind() == "binary_expression" && descendants(message).any(is_text));
        let is_text_field = |place: &CardPart| matches!(place.path.key.as_str(), "id" | "name" | "description");
        match value {
            Symbol::Lambda { .. } | Symbol::Method { .. } => true,
            Symbol::Cards(_, CardsForm::One(place)) => is_text_field(place),
            _ => value.as_text().is_some() || is_joined_text,
        }
    }
}

/// Whether these brackets hold nothing but string literals and names. Only then can an id be put among them.
fn are_plain(text: &str, brackets: Span) -> bool {
    tokens(&text[brackets.start + 1..brackets.end - 1]).all(|token| match token {
        JavaToken::Text { is_closed, .. } => is_closed,
        JavaToken::Code { byte, .. } => {
            byte.is_ascii_alphanumeric() || byte.is_ascii_whitespace() || b"_.,".contains(&byte)
        }
    })
}

impl Condition {
    pub(super) fn load(&self) -> usize {
        let (Self::Equals { load, .. } | Self::Exists { load, .. } | Self::Count { load, .. } | Self::Ids { load, .. }) =
            self;
        *load
    }

    pub(super) fn add_to(&self, test_facts: &mut TestFacts) {
        let named = |id: &Literal| Some((id.text()?.to_owned(), id.span()));
        match self {
            // That an effect exists, or a resolved upgrade, says nothing that the card could fail.
            Self::Equals { place, .. } if place.is_object() && (place.path.effect.is_some() || place.is_resolved) => {}
            Self::Equals { place, expected, .. } if !place.is_id() => {
                let Some((card, card_span)) = place.card.as_ref().and_then(named) else { return };
                let (mut path, expected, is_resolved) = (place.path.clone(), expected.clone(), place.is_resolved);
                if place.is_object() {
                    (path.in_upgrade, path.key) = (false, "upgrade".into());
                }
                test_facts.assertions.push(FieldAssertion { card, card_span, path, expected, is_resolved });
            }
            Self::Exists { id, is_wanted: true, .. } => test_facts.required_ids.extend(named(id)),
            Self::Count { expected, .. } if matches!(expected.value, JavaValue::Integer(_)) => {
                test_facts.counts.push(expected.clone())
            }
            Self::Ids { ids, arguments, .. } => {
                test_facts.id_sets.push(IdSet { ids: ids.iter().filter_map(named).collect(), arguments: *arguments })
            }
            _ => {}
        }
    }
}
