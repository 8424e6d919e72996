//! Calls of the file's own methods and lambdas, and what any other call may do.

use itertools::Itertools;

use super::evaluator::Evaluator;
use super::symbol::{CardsForm, Symbol};
use crate::cards::facts::{ENUMS, JavaValue, Literal, simple_name};
use crate::checkout::java::node::{JavaNode, members, parameters_of, parts};

const STRIPS: [&str; 3] = ["strip", "trim", "stripTrailing"];

/// A call whose receiver and arguments are known as far as they can be.
pub struct Call<'t> {
    pub node: JavaNode<'t>,
    pub receiver: Symbol<'t>,
    pub name: &'t str,
    pub arguments: Vec<Symbol<'t>>,
}

impl<'t> Evaluator<'t> {
    /// Parameters without an argument are unknown.
    pub fn run(&mut self, method: JavaNode<'t>, mut arguments: Vec<Symbol<'t>>) -> Symbol<'t> {
        let Some(body) = method.field("body") else { return Symbol::Unknown };
        let (scope, parameters) = (self.scope(self.object), parameters_of(method));
        if let Some((_, kind)) = parameters.last().filter(|(_, kind)| kind.ends_with("..."))
            && arguments.len() + 1 >= parameters.len()
            && !(arguments.len() == parameters.len()
                && arguments.last().is_some_and(|last| !self.fits(last, kind.trim_end_matches('.'))))
        {
            let rest = arguments.split_off(parameters.len() - 1);
            arguments.push(self.list_of(rest, false));
        }
        let values = arguments.into_iter().chain(std::iter::repeat(Symbol::Unknown));
        let given = |((name, kind), value): ((&'t str, &str), Symbol<'t>)| (name, self.stored_as(value, kind));
        let names = parameters.into_iter().zip(values).map(given).collect();
        self.scopes[scope].names = names;
        self.may_have_ended |= method.has_error();
        self.running.push(method);
        let result = self.statement(body, scope).returned();
        self.running.pop();
        result
    }

    /// Calls a lambda or a method reference.
    pub(super) fn apply(&mut self, function: &Symbol<'t>, arguments: Vec<Symbol<'t>>, at: JavaNode<'t>) -> Symbol<'t> {
        match function {
            &Symbol::Lambda { node, scope } => {
                let (inner, values) =
                    (self.scope(scope), arguments.into_iter().chain(std::iter::repeat(Symbol::Unknown)));
                self.scopes[inner].names = parameters_of(node).into_iter().map(|(name, _)| name).zip(values).collect();
                match node.field("body") {
                    Some(block) if block.kind() == "block" => self.statement(block, inner).returned(),
                    body => body.map_or(Symbol::Unknown, |body| self.value(body, inner)),
                }
            }
            Symbol::Method { receiver, name } => match (&**receiver, &arguments[..]) {
                (Symbol::External(class), [own @ Symbol::Cards(..)]) if !self.is_own(class) => {
                    self.call(Call { node: at, receiver: own.clone(), name, arguments: Vec::new() })
                }
                _ => self.call(Call { node: at, receiver: (**receiver).clone(), name, arguments }),
            },
            _ => Symbol::Unknown,
        }
    }

    pub(super) fn invocation(&mut self, node: JavaNode<'t>, scope: usize) -> Option<Symbol<'t>> {
        let receiver = node.field("object").map_or(Symbol::External("this"), |object| self.value(object, scope));
        let arguments = self.values(node.field("arguments")?, scope);
        let name = self.read_name(node.field("name")?);
        Some(self.call(Call { node, receiver, name, arguments }))
    }

    pub(super) fn creation(&mut self, node: JavaNode<'t>, scope: usize) -> Option<Symbol<'t>> {
        let class = simple_name(node.field("type")?.text());
        let arguments = self.values(node.field("arguments")?, scope);
        let call = Call { node, receiver: Symbol::External(class), name: "new", arguments };
        if parts(node).any(|part| part.kind() == "class_body") {
            self.assume_all_changed();
            return Some(Symbol::Unknown);
        }
        if let Some(known) = self.real_cards_call(&call).or_else(|| self.collection_call(&call)) {
            return Some(known);
        }
        if let Some(fields) = self.classes.get(class).and_then(|&own| self.fields_given(own, &call.arguments)) {
            call.arguments.iter().for_each(|argument| self.let_cards_escape(argument));
            return Some(Symbol::Object { class, fields });
        }
        let may_hold_cards =
            |argument: &Symbol| matches!(argument, Symbol::Cards(..) | Symbol::List(_) | Symbol::Unknown);
        let holds_cards = call.arguments.iter().any(may_hold_cards);
        self.unknown_call(&call);
        let fields = call.arguments.into_iter().map(|argument| ("", argument)).collect();
        Some(if holds_cards && class != "CardInstance" { Symbol::Unknown } else { Symbol::Object { class, fields } })
    }

    fn call(&mut self, call: Call<'t>) -> Symbol<'t> {
        let own_methods = self.methods_in_reach(&call);
        if !own_methods.is_empty() {
            return self.own_call(call, &own_methods);
        }
        let known =
            self.assertion(&call).or_else(|| self.real_cards_call(&call)).or_else(|| self.collection_call(&call));
        known.unwrap_or_else(|| match (&call.receiver, &call.arguments[..]) {
            (Symbol::Lambda { .. }, _) => self.apply(&call.receiver, call.arguments.clone(), call.node),
            (Symbol::Object { class, fields }, [])
                if self.classes.contains_key(class) && !self.methods.contains_key(call.name) =>
            {
                fields.iter().find(|(name, _)| *name == call.name).map_or(Symbol::Unknown, |(_, value)| value.clone())
            }
            // The trail stays, so that a new value is written into the text block.
            (Symbol::Literal(Literal { value: JavaValue::Text(text), trail }), []) if STRIPS.contains(&call.name) => {
                let stripped = if call.name == "stripTrailing" { text.trim_ascii_end() } else { text.trim_ascii() };
                Symbol::Literal(Literal { value: JavaValue::Text(stripped.into()), trail: trail.clone() })
            }
            (Symbol::Literal(Literal { value: JavaValue::Name(name), .. }), []) if call.name == "usesDuration" => {
                self.lasting_effects.as_ref().map_or(Symbol::Unknown, |lasting| Symbol::boolean(lasting.contains(name)))
            }
            // It may be a method of one of this file's classes, which can reach the test's fields.
            (Symbol::Object { .. } | Symbol::Unknown, _) => {
                self.run_candidates(self.methods_named(call.name).to_vec(), &call)
            }
            _ => self.unknown_call(&call),
        })
    }

    fn is_own(&self, class: &str) -> bool {
        class == "this" || self.classes.contains_key(class)
    }

    /// The file's methods of this name in the class that the call names, or else in the classes around the call.
    fn methods_in_reach(&self, call: &Call<'t>) -> Vec<JavaNode<'t>> {
        let Symbol::External(receiver) = call.receiver else { return Vec::new() };
        let is_in_reach = |method: &JavaNode<'t>| match method.parent().and_then(|body| body.parent()) {
            Some(class) if receiver == "this" => call.node.ancestors().any(|node| node == class),
            class => class.is_some() && class.as_ref() == self.classes.get(receiver),
        };
        self.methods_named(call.name).iter().copied().filter(is_in_reach).collect()
    }

    fn own_call(&mut self, call: Call<'t>, methods: &[JavaNode<'t>]) -> Symbol<'t> {
        let takes = |method: JavaNode<'t>, is_variadic: bool| {
            let parameters = parameters_of(method);
            let kind_at = |index: usize| parameters.get(index).or(parameters.last()).map_or("", |(_, kind)| kind);
            let count = call.arguments.len();
            let count_fits = if is_variadic { count + 1 >= parameters.len() } else { count == parameters.len() };
            let fits = |(index, argument)| kind_at(index).ends_with("...") || self.fits(argument, kind_at(index));
            kind_at(usize::MAX).ends_with("...") == is_variadic
                && count_fits
                && call.arguments.iter().enumerate().all(fits)
        };
        let fitting =
            |is_variadic: bool| methods.iter().copied().filter(|&method| takes(method, is_variadic)).collect_vec();
        let mut overloads = fitting(false);
        if overloads.is_empty() {
            overloads = fitting(true);
        }
        if let [only] = overloads[..] {
            return self.run(only, call.arguments);
        }
        self.run_candidates(overloads, &call)
    }

    /// Evaluates each method that the call may mean, as uncertain. One overload often calls another, and would seem to
    /// recurse without end, so methods that are already running are left out.
    fn run_candidates(&mut self, mut methods: Vec<JavaNode<'t>>, call: &Call<'t>) -> Symbol<'t> {
        methods.retain(|method| !self.running.contains(method));
        for method in methods {
            self.as_uncertain(|evaluator| evaluator.run(method, call.arguments.clone()));
        }
        self.unknown_call(call)
    }

    /// Whether a parameter of this type could take the value. If we cannot tell, it could.
    fn fits(&self, value: &Symbol<'t>, kind: &str) -> bool {
        let name = simple_name(kind);
        let is_many = kind.ends_with(']') || matches!(name, "List" | "Set" | "Collection" | "Iterable" | "Stream");
        let is_number = matches!(kind, "int" | "long" | "Integer" | "Long" | "double" | "float");
        let is_plain = is_number || matches!(kind, "String" | "boolean") || ENUMS.contains(&kind);
        match value {
            _ if name == "Object" || name.len() == 1 => true,
            Symbol::Literal(literal) => match literal.value {
                JavaValue::Integer(_) => is_number,
                JavaValue::Text(_) => matches!(kind, "String" | "CharSequence"),
                JavaValue::Name(_) => !is_many && !is_number && kind != "String",
                _ => true,
            },
            Symbol::List(_) | Symbol::Cards(_, CardsForm::Each(_) | CardsForm::EachEffect(_)) => is_many,
            Symbol::Cards(_, CardsForm::One(place)) if place.is_effects() => is_many,
            Symbol::Cards(_, CardsForm::One(place)) if place.is_object() => {
                let own = match (place.path.effect, place.is_resolved, place.path.in_upgrade) {
                    (Some(_), ..) => "EffectConfig",
                    (None, true, _) => "ResolvedCard",
                    (None, false, true) => "CardUpgradeConfig",
                    (None, false, false) => "CardConfig",
                };
                let is_card_class =
                    matches!(name, "EffectConfig" | "ResolvedCard" | "CardUpgradeConfig" | "CardConfig");
                !is_many && !is_plain && (name == own || !is_card_class)
            }
            _ => true,
        }
    }

    /// The fields of a new record, or of a class whose one constructor only stores its parameters.
    fn fields_given(&self, class: JavaNode<'t>, arguments: &[Symbol<'t>]) -> Option<Vec<(&'t str, Symbol<'t>)>> {
        let constructors: Vec<JavaNode> =
            members(class).filter(|member| member.kind().ends_with("constructor_declaration")).collect();
        let given = |declaration: JavaNode<'t>| -> Vec<(&'t str, Symbol<'t>)> {
            parameters_of(declaration).into_iter().map(|(name, _)| name).zip(arguments.iter().cloned()).collect()
        };
        let &[constructor] = &constructors[..] else { return constructors.is_empty().then(|| given(class)) };
        let parameters = given(constructor);
        let stored = |statement: JavaNode<'t>| {
            let (field, name) = statement.text().trim_end_matches(';').split_once('=')?;
            Some((simple_name(field), parameters.iter().find(|(own, _)| *own == name.trim())?.1.clone()))
        };
        parts(constructor.field("body")?).map(stored).collect()
    }
}
