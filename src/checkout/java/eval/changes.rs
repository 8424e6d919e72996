//! Tracks what unknown code may do to the real cards. No assertion counts on a card that such code may have changed.

use super::calls::Call;
use super::evaluator::Evaluator;
use super::loaded_cards::KEYS;
use super::statements::any_item;
use super::symbol::{CardPart, CardsForm, Symbol};
use crate::checkout::java::node::JavaNode;

/// The name prefixes of methods that read or keep their arguments, and change nothing.
const READING_METHODS: &str = "assert verify print new is has get to size length count contains equals startsWith \
    endsWith format stream filter map flatMap collect find anyMatch allMatch noneMatch distinct sorted orElse";
const READING_CLASSES: [&str; 5] = ["CardValidator", "Collectors", "Comparator", "Objects", "String"];
/// The name prefixes of methods that change their own object, even if they also return a result.
const CHANGING_METHODS: &str = "add remove set put clear retain sort register replace unregister";
/// With more escaped values than this, they count as changed, which keeps each call cheap.
const MAX_ESCAPED: usize = 256;

impl<'t> Evaluator<'t> {
    /// A call that we cannot evaluate. It may run its lambdas, and change its arguments or any cards that have escaped.
    pub(super) fn unknown_call(&mut self, call: &Call<'t>) -> Symbol<'t> {
        let is_statement = |parent: JavaNode| matches!(parent.kind(), "expression_statement" | "lambda_expression");
        let is_for_effect =
            call.node.parent().is_some_and(is_statement) && !starts_with_any(call.name, "assert verify print new");
        let only_reads = starts_with_any(call.name, READING_METHODS)
            || matches!(call.receiver, Symbol::External(class) if READING_CLASSES.contains(&class));
        for argument in &call.arguments {
            self.note_use(argument);
            if matches!(argument, Symbol::Lambda { .. } | Symbol::Method { .. }) {
                let item = any_item(&call.receiver);
                self.as_uncertain(|evaluator| evaluator.apply(argument, vec![item], call.node));
            } else if is_for_effect {
                self.note_change(argument);
            } else if !starts_with_any(call.name, "assert verify print") {
                self.escape(argument.clone());
            }
        }
        if starts_with_any(call.name, CHANGING_METHODS) || is_for_effect {
            self.note_change(&call.receiver);
        }
        self.escape(call.receiver.clone());
        if !only_reads {
            self.change_escaped();
        }
        let is_apart = |value: &Symbol| !matches!(value, Symbol::Cards(..) | Symbol::Unknown | Symbol::List(_));
        if matches!(call.receiver, Symbol::Unrelated) && call.arguments.iter().all(is_apart) {
            Symbol::Unrelated
        } else {
            Symbol::Unknown
        }
    }

    /// Marks a value as no longer tracked, so that any later call may change the cards in it. Returns `Unknown`.
    pub(super) fn escape(&mut self, value: Symbol<'t>) -> Symbol<'t> {
        self.note_use(&value);
        self.let_cards_escape(&value);
        Symbol::Unknown
    }

    pub(super) fn let_cards_escape(&mut self, value: &Symbol<'t>) {
        match *value {
            Symbol::Cards(..) => self.escaped.push(value.clone()),
            Symbol::List(index) => {
                self.steps += self.lists[index].items.len();
                self.escaped
                    .extend(self.lists[index].items.iter().filter(|item| matches!(item, Symbol::Cards(..))).cloned())
            }
            _ => {}
        }
        if self.escaped.len() > MAX_ESCAPED {
            self.change_escaped();
        }
    }

    /// For code that can reach all the test's variables, and that we do not read, such as an anonymous class.
    pub(super) fn assume_all_changed(&mut self) {
        self.may_have_ended = true;
        self.loads.iter_mut().for_each(|load| load.is_changed = true);
    }

    fn change_escaped(&mut self) {
        std::mem::take(&mut self.escaped).iter().for_each(|value| self.note_change(value));
    }

    /// The test has done something to this value, so later assertions are not about the file.
    pub(super) fn note_change(&mut self, value: &Symbol<'t>) {
        match value {
            Symbol::List(index) => {
                let list = &mut self.lists[*index];
                list.is_mutated |= list.is_mutable;
                let cards: Vec<Symbol<'t>> =
                    list.items.iter().filter(|item| matches!(item, Symbol::Cards(..))).cloned().collect();
                cards.iter().for_each(|card| self.note_change(card));
            }
            Symbol::Cards(_, CardsForm::One(place)) if !place.is_object() && !place.is_effects() => {}
            Symbol::Cards(load, CardsForm::One(CardPart { card: Some(id), .. }) | CardsForm::Lookup(id)) => {
                self.loads[*load].changed_cards.extend(id.text().map(String::from));
            }
            Symbol::Cards(_, CardsForm::Count) => {}
            Symbol::Cards(load, _) => self.loads[*load].is_changed = true,
            _ => {}
        }
    }

    /// The test has set a field, or an element, of something that may be one of the real cards.
    pub(super) fn note_unknown_assignment(&mut self, field: &str) {
        if field.is_empty() || KEYS.contains(&field) {
            self.loads.iter_mut().for_each(|load| load.is_changed = true);
        }
    }
}

fn starts_with_any(name: &str, starts: &str) -> bool {
    starts.split_whitespace().any(|start| name.starts_with(start))
}
