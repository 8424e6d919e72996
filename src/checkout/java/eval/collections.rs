//! Lists, sets and streams whose items are known.

use super::calls::Call;
use super::evaluator::Evaluator;
use super::symbol::{CardsForm, Condition, List, Symbol};
use crate::cards::facts::{EffectRead, JavaValue, Literal};
use crate::cards::syntax::Span;
use crate::checkout::java::node::JavaNode;

/// How a call passes on the items of a collection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CopyKind {
    InOrder,
    Reordered,
    AsSet,
}

impl<'t> Call<'t> {
    /// The collection that this call only copies or views, and how.
    pub fn copies(&self, source: &str) -> Option<(&Symbol<'t>, CopyKind)> {
        Some(match (&self.receiver, self.name, &self.arguments[..]) {
            (Symbol::External("List" | "ArrayList" | "LinkedList"), "copyOf" | "new", [all])
            | (Symbol::External("Arrays" | "Collections"), "stream" | "unmodifiableList" | "unmodifiableSet", [all]) => {
                (all, CopyKind::InOrder)
            }
            (Symbol::External("Set" | "HashSet" | "LinkedHashSet" | "TreeSet"), "copyOf" | "new", [all]) => {
                (all, CopyKind::AsSet)
            }
            (
                Symbol::External("Arrays" | "Stream" | "List"),
                "asList" | "of",
                [array @ Symbol::Cards(_, CardsForm::One(place))],
            ) if place.is_effects() => (array, CopyKind::InOrder),
            (all, "stream" | "toList" | "toArray" | "boxed", _) => (all, CopyKind::InOrder),
            (all, "sorted", _) => (all, CopyKind::Reordered),
            (all, "distinct", []) => (all, CopyKind::AsSet),
            (all, "collect", [_]) if source.ends_with("List())") => (all, CopyKind::InOrder),
            (all, "collect", [_]) if source.ends_with("Set())") || source.ends_with("Set::new))") => {
                (all, CopyKind::AsSet)
            }
            _ => return None,
        })
    }
}

impl<'t> Evaluator<'t> {
    pub(super) fn list(&mut self, list: List<'t>) -> Symbol<'t> {
        self.steps += list.items.len();
        self.lists.push(list);
        Symbol::List(self.lists.len() - 1)
    }

    pub(super) fn list_of(&mut self, items: Vec<Symbol<'t>>, is_set: bool) -> Symbol<'t> {
        self.list(List { items, brackets: None, is_set, is_mutable: false, is_mutated: false })
    }

    pub(super) fn known_list(&self, value: &Symbol<'t>) -> Option<&List<'t>> {
        Some(&self.lists[*value.try_as_list_ref()?]).filter(|list| !list.is_mutated)
    }

    pub(super) fn items(&mut self, value: &Symbol<'t>) -> Option<Vec<Symbol<'t>>> {
        self.steps += self.known_list(value)?.items.len();
        Some(self.known_list(value)?.items.clone())
    }

    pub(super) fn size(&self, value: &Symbol<'t>) -> Symbol<'t> {
        let size = self.known_list(value).and_then(|list| list.items.len().try_into().ok());
        size.map_or(Symbol::Unknown, |size| Symbol::computed(JavaValue::Integer(size)))
    }

    pub(super) fn element(&mut self, collection: &Symbol<'t>, index: &Symbol<'t>) -> Symbol<'t> {
        match (collection, index.as_index()) {
            (Symbol::Cards(load, CardsForm::One(place)), Some(index)) if place.is_effects() => {
                if let Some(id) = place.card.as_ref().and_then(Literal::text).filter(|_| self.uncertain_depth == 0) {
                    let read = EffectRead { in_upgrade: place.path.in_upgrade, index, statement: self.test_statement };
                    self.effect_reads.entry(id.into()).or_default().push(read);
                }
                Symbol::Cards(*load, CardsForm::One(place.effect(index)))
            }
            (Symbol::Unrelated, _) => Symbol::Unrelated,
            (_, index) => {
                let ordered = self.known_list(collection).filter(|list| !list.is_set);
                ordered.and_then(|list| list.items.get(index?).cloned()).unwrap_or(Symbol::Unknown)
            }
        }
    }

    pub(super) fn collection_call(&mut self, call: &Call<'t>) -> Option<Symbol<'t>> {
        let (receiver, arguments) = (&call.receiver, &call.arguments[..]);
        if let (Symbol::External(class @ ("List" | "Set" | "EnumSet" | "Stream" | "Arrays")), "of" | "asList") =
            (receiver, call.name)
        {
            let mut brackets = Some(call.node.field("arguments")?.span());
            let mut items = arguments.to_vec();
            // An array of objects that stands alone is spread, and an unknown value may be one.
            match arguments {
                [Symbol::Unknown] => return Some(Symbol::Unknown),
                [array @ Symbol::List(index)] if is_array_of_objects(call.node, self.lists[*index].brackets) => {
                    (items, brackets) = (self.items(array)?, self.lists[*index].brackets);
                }
                _ => {}
            }
            let (is_set, is_mutable) = (class.ends_with("Set"), call.name == "asList");
            return Some(self.list(List { items, brackets, is_set, is_mutable, is_mutated: false }));
        }
        if let Some((source, copying)) = call.copies(call.node.text()) {
            let (items, old) = (self.items(source)?, self.known_list(source)?);
            // Without their order they serve as a set. One that drops repeats has another size.
            let mut texts: Vec<Option<&str>> = items.iter().map(|item| item.as_text()?.text()).collect();
            texts.sort_unstable();
            let is_same =
                copying == CopyKind::InOrder || texts.windows(2).all(|pair| pair[0].is_some() && pair[0] != pair[1]);
            let is_set = old.is_set || copying != CopyKind::InOrder;
            let copy = List { brackets: old.brackets, is_set, is_mutable: true, is_mutated: !is_same, items };
            return Some(self.list(copy));
        }
        self.known_list(receiver)?;
        Some(match (call.name, arguments) {
            ("size" | "count", []) => self.size(receiver),
            ("get", [index]) => {
                self.note_use(index);
                self.element(receiver, index)
            }
            ("getFirst", []) => self.element(receiver, &Symbol::computed(JavaValue::Integer(0))),
            ("contains", [wanted]) => {
                [receiver, wanted].into_iter().for_each(|value| self.note_use(value));
                let (items, wanted) = (self.items(receiver)?, wanted.constant()?);
                let constants: Vec<&JavaValue> = items.iter().map(Symbol::constant).collect::<Option<_>>()?;
                Symbol::boolean(constants.contains(&wanted))
            }
            ("forEach" | "allMatch" | "map", [function]) => {
                let items = self.items(receiver)?;
                // A stream is lazy, so what its functions assert may never run.
                let each = |evaluator: &mut Self| {
                    items.into_iter().map(|item| evaluator.apply(function, vec![item], call.node)).collect()
                };
                let results: Vec<Symbol<'t>> =
                    if call.name == "forEach" { each(self) } else { self.as_uncertain(each) };
                match call.name {
                    "allMatch" => all_of(results),
                    _ => self.list_of(results, self.known_list(receiver)?.is_set),
                }
            }
            _ => return None,
        })
    }
}

/// The conditions that follow if all of these are true.
pub fn all_of<'t>(tests: impl IntoIterator<Item = Symbol<'t>>) -> Symbol<'t> {
    let conditions: Option<Vec<Vec<Condition>>> = tests.into_iter().map(Symbol::try_as_conditions).collect();
    conditions.map_or(Symbol::Unknown, |all| Symbol::Conditions(all.concat()))
}

/// Whether these brackets, in the file of `node`, list an array of objects and not of numbers.
fn is_array_of_objects(node: JavaNode, brackets: Option<Span>) -> bool {
    let braces = brackets.and_then(|brackets| node.ancestors().last()?.at(brackets));
    let braces = braces.filter(|node| node.kind() == "array_initializer");
    let declared = braces.into_iter().flat_map(JavaNode::ancestors).find_map(|node| node.field("type"));
    // A class's name starts with a capital, and a primitive's does not.
    declared.is_some_and(|kind| kind.text().contains(char::is_uppercase))
}
