//! Expressions other than calls.

use super::evaluator::Evaluator;
use super::symbol::{CardsForm, List, Symbol};
use crate::cards::facts::{ENUMS, JavaValue, Literal, simple_name, unquote};
use crate::cards::syntax::Span;
use crate::checkout::java::node::{JavaNode, children, field_names, parts};

/// Text that a loop or a recursion keeps growing is cut off here.
const MAX_TEXT_BYTES: usize = 8 << 10;

impl<'t> Evaluator<'t> {
    pub(super) fn value(&mut self, node: JavaNode<'t>, scope: usize) -> Symbol<'t> {
        self.step(Symbol::Unknown, |evaluator| evaluator.known_value(node, scope).unwrap_or(Symbol::Unknown))
    }

    pub(super) fn values(&mut self, list: JavaNode<'t>, scope: usize) -> Vec<Symbol<'t>> {
        parts(list).map(|item| self.value(item, scope)).collect()
    }

    fn known_value(&mut self, node: JavaNode<'t>, scope: usize) -> Option<Symbol<'t>> {
        let (source, span) = (node.text(), node.span());
        let written = |value: JavaValue| Symbol::written(value, span);
        Some(match node.kind() {
            "string_literal" => written(JavaValue::Text(unquote(source)?)),
            "decimal_integer_literal" => {
                written(JavaValue::Integer(source.replace('_', "").trim_end_matches(['l', 'L']).parse().ok()?))
            }
            "true" | "false" => written(JavaValue::Boolean(source == "true")),
            "null_literal" => written(JavaValue::Null),
            "identifier" => {
                let name = self.read_name(node);
                match self.get(name, scope) {
                    Some(value) => self.extend_trail(value, span),
                    None => self.imported(name, span),
                }
            }
            "this" => Symbol::External("this"),
            "parenthesized_expression" => self.value(parts(node).next()?, scope),
            "cast_expression" => {
                let value = self.value(node.field("value")?, scope);
                self.stored_as(value, node.field("type")?.text())
            }
            "field_access" => {
                let (object, name) = (self.value(node.field("object")?, scope), self.read_name(node.field("field")?));
                self.member(&object, name, node)
            }
            "array_access" => {
                let (array, index) = (self.value(node.field("array")?, scope), self.value(node.field("index")?, scope));
                self.note_use(&index);
                self.element(&array, &index)
            }
            "array_creation_expression" => self.value(node.field("value")?, scope),
            "array_initializer" => {
                let items = self.values(node, scope);
                self.list(List { items, brackets: Some(span), is_set: false, is_mutable: true, is_mutated: false })
            }
            "method_invocation" => self.invocation(node, scope)?,
            "object_creation_expression" => self.creation(node, scope)?,
            "lambda_expression" => Symbol::Lambda { node, scope },
            "method_reference" => {
                let receiver = Box::new(self.value(parts(node).next()?, scope));
                Symbol::Method { receiver, name: self.read_name(children(node).next_back()?) }
            }
            "unary_expression" => match (node.field("operator")?.text(), self.value(node.field("operand")?, scope)) {
                ("!", operand) => operand.negated(),
                ("-", ref operand) if let Some(JavaValue::Integer(number)) = operand.constant() => {
                    self.note_use(operand);
                    written(JavaValue::Integer(number.checked_neg()?))
                }
                (_, operand) => self.escape(operand),
            },
            "binary_expression" => self.binary(node, scope)?,
            "ternary_expression" => match self.value(node.field("condition")?, scope).as_boolean() {
                Some(holds) => self.value(node.field(if holds { "consequence" } else { "alternative" })?, scope),
                None => {
                    for branch in parts(node).skip(1) {
                        let value = self.as_uncertain(|evaluator| evaluator.value(branch, scope));
                        self.escape(value);
                    }
                    return None;
                }
            },
            "switch_expression" => self.switch(node, scope, true)?.returned(),
            "assignment_expression" => {
                let (target, operator) = (node.field("left")?, node.field("operator")?.text());
                let mut value = self.value(node.field("right")?, scope);
                if let Some(operator) = operator.strip_suffix('=').filter(|operator| !operator.is_empty()) {
                    let old = self.value(target, scope);
                    value = self.calculate(&old, operator, &value).map_or(Symbol::Unknown, Symbol::computed);
                }
                self.assign(target, value.clone(), scope);
                value
            }
            "update_expression" => {
                let (target, operator) = (parts(node).next()?, if source.contains("++") { "+" } else { "-" });
                let old = self.value(target, scope);
                let new = self.calculate(&old, operator, &Symbol::computed(JavaValue::Integer(1)));
                let new = new.map_or(Symbol::Unknown, Symbol::computed);
                self.assign(target, new.clone(), scope);
                if target.start_byte() == span.start { old } else { new }
            }
            _ => return None,
        })
    }

    /// Resolves a name that no scope has: an imported enum constant, or else a class.
    fn imported(&self, name: &'t str, span: Span) -> Symbol<'t> {
        let imports = self.text.lines().take_while(|line| !line.contains('{'));
        let mut members =
            imports.filter_map(|line| line.trim().strip_prefix("import static ")?.strip_suffix(';')?.rsplit_once('.'));
        let is_constant = !name.contains(char::is_lowercase)
            && members.any(|(class, member)| ENUMS.contains(&simple_name(class)) && (member == name || member == "*"));
        if is_constant { Symbol::written(JavaValue::Name(name.into()), span) } else { Symbol::External(name) }
    }

    pub(super) fn member(&mut self, object: &Symbol<'t>, name: &'t str, node: JavaNode<'t>) -> Symbol<'t> {
        let span = node.span();
        let has_field = |class: &JavaNode<'t>| field_names(*class).any(|field| field == name);
        match object {
            Symbol::External(class) if ENUMS.contains(class) => Symbol::written(JavaValue::Name(name.into()), span),
            Symbol::External(class) if *class == "this" || self.classes.get(class).is_some_and(has_field) => {
                self.get(name, self.object).map_or(Symbol::Unknown, |value| self.extend_trail(value, span))
            }
            Symbol::External(class) if self.classes.contains_key(class) => Symbol::Unknown,
            Symbol::External(_) => Symbol::External(name),
            Symbol::Object { fields, .. } => {
                fields.iter().find(|(field, _)| *field == name).map_or(Symbol::Unrelated, |(_, value)| value.clone())
            }
            Symbol::Unrelated => Symbol::Unrelated,
            Symbol::List(_) if name == "length" => self.size(object),
            Symbol::Cards(load, CardsForm::One(place)) => {
                self.require_card(*load, place.card.as_ref());
                place.member(name).map_or(Symbol::Unknown, |inner| Symbol::Cards(*load, CardsForm::One(inner)))
            }
            _ => Symbol::Unknown,
        }
    }

    fn assign(&mut self, target: JavaNode<'t>, value: Symbol<'t>, scope: usize) {
        let Some(holder) = target.field("object").or(target.field("array")) else {
            let name = self.read_name(target);
            return self.set(name, scope, value);
        };
        let name = target.field_text("field");
        let holder = self.value(holder, scope);
        if matches!(holder, Symbol::External("this")) {
            return self.set(name, self.object, value);
        }
        // The value has a second name now, through which it may be changed.
        self.note_change(&value);
        self.note_use(&value);
        match holder {
            Symbol::External(class) if self.classes.contains_key(class) => self.set(name, self.object, Symbol::Unknown),
            // An object of this file may be kept under other names too.
            Symbol::Object { class, .. } if self.classes.contains_key(class) => self.may_have_ended = true,
            Symbol::Unknown | Symbol::External(_) => self.note_unknown_assignment(name),
            changed => self.note_change(&changed),
        }
    }

    fn binary(&mut self, node: JavaNode<'t>, scope: usize) -> Option<Symbol<'t>> {
        let (left, operator, right) =
            (self.value(node.field("left")?, scope), node.field("operator")?.text(), node.field("right")?);
        if matches!(operator, "&&" | "||") {
            return Some(match left.as_boolean() {
                Some(holds) if holds == (operator == "||") => left,
                Some(_) => self.value(right, scope),
                None => match (left, operator, self.as_uncertain(|evaluator| evaluator.value(right, scope))) {
                    (Symbol::Conditions(first), "&&", Symbol::Conditions(second)) => {
                        Symbol::Conditions([first, second].concat())
                    }
                    _ => return None,
                },
            });
        }
        let right = self.value(right, scope);
        Some(match operator {
            // Two equal strings need not be the same object.
            "==" | "!=" if left.as_text().is_some() && right.constant() != Some(&JavaValue::Null) => return None,
            "==" => self.equality(&left, &right),
            "!=" => self.equality(&left, &right).negated(),
            _ => {
                let result = self.calculate(&self.asserted_length(left), operator, &self.asserted_length(right))?;
                // A fix can replace `"a" + "b"` as a whole. It leaves `2 + 3` alone, since a sum shows how a result is
                // reached.
                let trail = if matches!(result, JavaValue::Text(_)) { vec![node.span()] } else { Vec::new() };
                Symbol::Literal(Literal { value: result, trail })
            }
        })
    }

    fn calculate(&mut self, left: &Symbol<'t>, operator: &str, right: &Symbol<'t>) -> Option<JavaValue> {
        [left, right].into_iter().for_each(|value| self.note_use(value));
        arithmetic(left, operator, right)
    }

    /// The value after it is stored in a variable of this type, or cast to it. Only whole numbers are tracked.
    pub(super) fn stored_as(&mut self, value: Symbol<'t>, kind: &str) -> Symbol<'t> {
        let changes_numbers = matches!(kind, "double" | "Double" | "float" | "Float" | "char" | "byte" | "short");
        if changes_numbers { self.escape(value) } else { value }
    }
}

fn arithmetic(left: &Symbol, operator: &str, right: &Symbol) -> Option<JavaValue> {
    let spelled = |constant: &JavaValue| match constant {
        JavaValue::Text(text) => Some(text.clone()),
        JavaValue::Integer(number) => Some(number.to_string()),
        _ => None,
    };
    Some(match (left.constant()?, operator, right.constant()?) {
        (JavaValue::Integer(left), _, JavaValue::Integer(right)) => match operator {
            "+" => JavaValue::Integer(left.checked_add(*right)?),
            "-" => JavaValue::Integer(left.checked_sub(*right)?),
            "*" => JavaValue::Integer(left.checked_mul(*right)?),
            // One of the two may be a `double`, which would keep the rest.
            "/" if left.checked_rem(*right)? == 0 => JavaValue::Integer(left.checked_div(*right)?),
            "<" => JavaValue::Boolean(left < right),
            "<=" => JavaValue::Boolean(left <= right),
            ">" => JavaValue::Boolean(left > right),
            ">=" => JavaValue::Boolean(left >= right),
            _ => return None,
        },
        (left, "+", right) => {
            JavaValue::Text(Some(spelled(left)? + &spelled(right)?).filter(|text| text.len() <= MAX_TEXT_BYTES)?)
        }
        _ => return None,
    })
}
