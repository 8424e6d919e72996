//! Statements, and the ways in which control leaves them.

use itertools::Itertools;

use super::evaluator::Evaluator;
use super::symbol::{CardsForm, ControlFlow, Symbol};
use crate::cards::facts::JavaValue;
use crate::checkout::java::node::{JavaNode, declarators, descendants, parts};

impl<'t> Evaluator<'t> {
    pub(super) fn statement(&mut self, node: JavaNode<'t>, scope: usize) -> ControlFlow<'t> {
        if self.running.len() <= 1 {
            self.test_statement = node.span();
        }
        self.step(ControlFlow::Unsure, |evaluator| {
            evaluator.known_statement(node, scope).unwrap_or(ControlFlow::Unsure)
        })
    }

    pub(super) fn declare(&mut self, declaration: JavaNode<'t>, scope: usize) {
        for declarator in declarators(declaration) {
            let value = declarator.field("value").map_or(Symbol::Unknown, |value| self.value(value, scope));
            let (name, value) = (declarator.name(), self.stored_as(value, declaration.field_text("type")));
            self.scopes[scope].names.push((name, value));
        }
    }

    fn known_statement(&mut self, node: JavaNode<'t>, scope: usize) -> Option<ControlFlow<'t>> {
        Some(match node.kind() {
            "block" | "constructor_body" => {
                let inner = self.scope(scope);
                self.run_in_order(parts(node).collect(), |evaluator, statement| evaluator.statement(statement, inner))
            }
            "local_variable_declaration" => {
                self.declare(node, scope);
                ControlFlow::Next
            }
            "expression_statement" => match parts(node).next()? {
                switch if switch.kind() == "switch_expression" => self.statement(switch, scope),
                expression => {
                    self.value(expression, scope);
                    ControlFlow::Next
                }
            },
            "return_statement" | "yield_statement" => {
                ControlFlow::Return(parts(node).next().map_or(Symbol::Unknown, |value| self.value(value, scope)))
            }
            "break_statement" if node.named_child_count() == 0 => ControlFlow::Break,
            "continue_statement" if node.named_child_count() == 0 => ControlFlow::Continue,
            "if_statement" => match self.value(node.field("condition")?, scope).as_boolean() {
                Some(true) => self.statement(node.field("consequence")?, scope),
                Some(false) => {
                    node.field("alternative").map_or(ControlFlow::Next, |other| self.statement(other, scope))
                }
                None => {
                    self.run_uncertain(node.field("consequence").into_iter().chain(node.field("alternative")), scope)
                }
            },
            "enhanced_for_statement" => self.for_each(node, scope)?,
            "for_statement" | "while_statement" => self.repeat(node, scope)?,
            "switch_expression" => self.switch(node, scope, false)?,
            "try_statement" | "try_with_resources_statement" => {
                let inner = self.scope(scope);
                let block_of =
                    |part: JavaNode<'t>| if part.kind() == "block" { Some(part) } else { parts(part).next_back() };
                let blocks = parts(node).filter_map(block_of).filter(|block| block.kind() == "block");
                for resource in node.field("resources").into_iter().flat_map(parts) {
                    self.scopes[inner].names.push((resource.name(), Symbol::Unknown));
                }
                if parts(node).any(|part| part.kind() == "catch_clause") {
                    self.run_uncertain(blocks, inner)
                } else {
                    self.run_in_order(blocks.collect(), |evaluator, block| evaluator.statement(block, inner))
                }
            }
            // A test that throws has failed, so what follows holds for every one that passes.
            "throw_statement" | "assert_statement" | "record_declaration" | ";" => ControlFlow::Next,
            "class_declaration" => {
                self.assume_all_changed();
                ControlFlow::Next
            }
            "do_statement" => self.run_uncertain(node.field("body"), scope),
            _ => {
                let is_body = |last: &JavaNode<'t>| last.kind() == "block" || last.kind().ends_with("statement");
                self.run_uncertain(parts(node).next_back().filter(is_body), scope);
                ControlFlow::Unsure
            }
        })
    }

    /// Runs steps until control leaves. Once it may have left, the rest is run as uncertain.
    fn run_in_order<T>(
        &mut self,
        steps: Vec<T>,
        mut run: impl FnMut(&mut Self, T) -> ControlFlow<'t>,
    ) -> ControlFlow<'t> {
        let mut steps = steps.into_iter();
        while let Some(step) = steps.next() {
            match run(self, step) {
                ControlFlow::Next => {}
                ControlFlow::Unsure => {
                    self.as_uncertain(|evaluator| steps.for_each(|step| drop(run(evaluator, step))));
                    return ControlFlow::Unsure;
                }
                left => return left,
            }
        }
        ControlFlow::Next
    }

    /// Evaluates statements that the test may or may not run.
    fn run_uncertain(&mut self, statements: impl IntoIterator<Item = JavaNode<'t>>, scope: usize) -> ControlFlow<'t> {
        let mut flow = ControlFlow::Next;
        for statement in statements {
            if !matches!(self.as_uncertain(|evaluator| evaluator.statement(statement, scope)), ControlFlow::Next) {
                flow = ControlFlow::Unsure;
            }
        }
        flow
    }

    fn for_each(&mut self, node: JavaNode<'t>, scope: usize) -> Option<ControlFlow<'t>> {
        let (name, body) = (node.field("name")?.text(), node.field("body")?);
        let collection = self.value(node.field("value")?, scope);
        let round = |evaluator: &mut Self, item: Symbol<'t>| {
            let inner = evaluator.scope(scope);
            evaluator.scopes[inner].names.push((name, item));
            match evaluator.statement(body, inner) {
                ControlFlow::Continue => ControlFlow::Next,
                flow => flow,
            }
        };
        let flow = match self.items(&collection) {
            Some(items) => self.run_in_order(items, round),
            None => match self.as_uncertain(|evaluator| round(evaluator, any_item(&collection))) {
                ControlFlow::Return(_) => ControlFlow::Unsure,
                flow => flow,
            },
        };
        Some(after_loop(flow, body))
    }

    /// A `for` or `while`, round by round for as long as its condition is known.
    fn repeat(&mut self, node: JavaNode<'t>, outer: usize) -> Option<ControlFlow<'t>> {
        let (scope, body) = (self.scope(outer), node.field("body")?);
        let all = |name: &str| {
            node.children_by_field_name(name, &mut node.walk()).map(|it| JavaNode { node: it, ..node }).collect_vec()
        };
        for start in all("init") {
            match start.kind() {
                "local_variable_declaration" => self.declare(start, scope),
                _ => drop(self.value(start, scope)),
            }
        }
        let (condition, updates) = (node.field("condition"), all("update"));
        let mut flow = ControlFlow::Next;
        while matches!(flow, ControlFlow::Next | ControlFlow::Continue) {
            match condition.and_then(|condition| self.value(condition, scope).as_boolean()) {
                Some(false) => return Some(ControlFlow::Next),
                Some(true) => flow = self.statement(body, scope),
                None => flow = ControlFlow::Unsure,
            }
            if matches!(flow, ControlFlow::Unsure) {
                // The counter is unknown in the rounds that remain.
                self.as_uncertain(|evaluator| updates.iter().for_each(|&update| drop(evaluator.value(update, scope))));
                self.run_uncertain([body], scope);
            } else {
                updates.iter().for_each(|&update| drop(self.value(update, scope)));
            }
        }
        Some(after_loop(flow, body))
    }

    /// If `yields`, the switch is an expression, and its value comes as a return.
    pub(super) fn switch(&mut self, node: JavaNode<'t>, outer: usize, yields: bool) -> Option<ControlFlow<'t>> {
        let (subject, scope) = (self.value(node.field("condition")?, outer), self.scope(outer));
        self.note_use(&subject);
        let arms: Vec<JavaNode> = parts(node.field("body")?).collect();
        let labels = |arm: JavaNode<'t>| parts(arm).filter(|part| part.kind() == "switch_label");
        let statements = |arm: &JavaNode<'t>| parts(*arm).filter(|part| part.kind() != "switch_label");
        let mut cases = Vec::new();
        for (index, &arm) in arms.iter().enumerate() {
            for case in labels(arm).flat_map(parts) {
                cases.push(match (subject.constant(), case.kind()) {
                    (Some(JavaValue::Name(name)), "identifier") => Some((index, name == case.text())),
                    (Some(constant), _) => self.value(case, scope).constant().map(|case| (index, case == constant)),
                    (None, _) => None,
                });
            }
        }
        let Some(cases) = cases.into_iter().collect::<Option<Vec<(usize, bool)>>>() else {
            let flow = self.run_uncertain(arms.iter().flat_map(statements), scope);
            return Some(after_loop(flow, node));
        };
        let default = || arms.iter().position(|&arm| labels(arm).any(|label| label.named_child_count() == 0));
        let Some(first) = cases.iter().find(|(_, matches)| *matches).map(|&(index, _)| index).or_else(default) else {
            return Some(ControlFlow::Next);
        };
        let taken = if arms[first].kind() == "switch_rule" { &arms[first..=first] } else { &arms[first..] };
        let gives_value = |statement: JavaNode| {
            yields && statement.kind() == "expression_statement" && arms[first].kind() == "switch_rule"
        };
        let flow =
            self.run_in_order(taken.iter().flat_map(statements).collect(), |evaluator, statement| {
                match parts(statement).next() {
                    Some(value) if gives_value(statement) => ControlFlow::Return(evaluator.value(value, scope)),
                    _ => evaluator.statement(statement, scope),
                }
            });
        Some(if matches!(flow, ControlFlow::Break) { ControlFlow::Next } else { flow })
    }
}

/// The item that a loop over an unknown number of items sees.
pub fn any_item<'t>(collection: &Symbol<'t>) -> Symbol<'t> {
    match collection {
        Symbol::Cards(load, CardsForm::Each(place)) => Symbol::Cards(*load, CardsForm::One(place.clone())),
        Symbol::Cards(load, CardsForm::One(place)) if place.is_effects() => {
            Symbol::Cards(*load, CardsForm::One(place.effect(0)))
        }
        Symbol::Unrelated => Symbol::Unrelated,
        _ => Symbol::Unknown,
    }
}

/// A `break` or `continue` that may not happen makes the rest of the loop uncertain, but not the code after it.
fn after_loop<'t>(flow: ControlFlow<'t>, body: JavaNode) -> ControlFlow<'t> {
    let leaves = |node: JavaNode| {
        node.kind() == "return_statement"
            || (matches!(node.kind(), "break_statement" | "continue_statement") && node.named_child_count() > 0)
    };
    match flow {
        ControlFlow::Return(_) => flow,
        ControlFlow::Unsure if descendants(body).any(leaves) => ControlFlow::Unsure,
        _ => ControlFlow::Next,
    }
}
