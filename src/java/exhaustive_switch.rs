//! A test's `switch` that is certain to get every card's id, and whose `default` fails.
//!
//! The selector is followed back, through variables, parameters and calls in the file, to a loop or a stream over the
//! ids. Any condition or filter on the way makes it uncertain.

use std::collections::BTreeSet;
use std::iter::successors;

use tree_sitter::Node;

use super::junit::{is_test_method, run_tests, runs};
use super::provenance::{Provenance, provenances};
use super::scan::unquote;
use super::switches::Switch;
use super::tree::{descendants, field, parse, parts};
use crate::syntax::Span;

/// How many variables and calls are followed.
const MAX_STEPS: usize = 8;
/// A file with more calls of one method is not followed further, which bounds the search.
const MAX_CALLS: usize = 3;
const CONDITIONS: [&str; 7] = [
    "if_statement",
    "ternary_expression",
    "binary_expression",
    "switch_block",
    "while_statement",
    "for_statement",
    "try_statement",
];
/// The calls on a collection or a stream that keep every item.
const KEEP_ALL: [&str; 4] = ["stream", "sorted", "distinct", "toList"];

#[derive(Debug, PartialEq, Eq)]
pub struct ExhaustiveSwitch {
    /// The statement that fails.
    pub default: Span,
    labels: BTreeSet<String>,
    /// The ids that reach it, unless all do.
    only: Option<BTreeSet<String>>,
}

/// What a loop goes over.
enum LoopItems<'t> {
    OfAllCards,
    /// The arguments of a call such as `Set.of`.
    Listed(Node<'t>),
}

struct SelectorSearch<'t> {
    text: &'t str,
    root: Node<'t>,
}

impl ExhaustiveSwitch {
    pub fn lacks_case(&self, id: &str) -> bool {
        !self.labels.contains(id) && self.only.as_ref().is_none_or(|ids| ids.contains(id))
    }

    /// The ids that may lack a case in only one of the two. `None` means any id.
    pub fn ids_that_differ<'s>(&'s self, other: &'s Self) -> Option<impl Iterator<Item = &'s str>> {
        (self.only == other.only).then(|| self.labels.symmetric_difference(&other.labels).map(String::as_str))
    }
}

pub fn exhaustive_switches(text: &str) -> Vec<ExhaustiveSwitch> {
    let tree = (text.contains("switch") && text.contains("default")).then(|| parse(text)).flatten();
    let Some(root) = tree.as_ref().map(|tree| tree.root_node()).filter(|root| !root.has_error()) else {
        return Vec::new();
    };
    let exhaustive = |node: Node<'_>| {
        let switch =
            Switch::read(text, node.child_by_field_name("body")?).filter(|switch| switch.needs_every_case(text))?;
        let only = match (SelectorSearch { text, root }).loop_of(node.child_by_field_name("condition")?, MAX_STEPS)? {
            LoopItems::Listed(list) if !is_compared_with_all_ids(text, root, list) => {
                Some(parts(list).filter_map(|literal| unquote(&text[literal.byte_range()])).collect())
            }
            _ => None,
        };
        let labels = switch.labels().map(|(id, _)| id.clone()).collect();
        Some(ExhaustiveSwitch { default: *switch.default?.statements.last()?, labels, only })
    };
    descendants(root).filter(|node| node.kind() == "switch_expression").filter_map(exhaustive).collect()
}

fn is_compared_with_all_ids(text: &str, root: Node<'_>, list: Node<'_>) -> bool {
    run_tests(text, root, true).id_sets.iter().any(|set| set.arguments == Some(list.byte_range().into()))
}

impl<'t> SelectorSearch<'t> {
    /// The loop from which this id, or this card, comes.
    fn loop_of(&self, value: Node<'t>, steps: usize) -> Option<LoopItems<'t>> {
        let (text, steps) = (self.text, steps.checked_sub(1)?);
        match value.kind() {
            "parenthesized_expression" => return self.loop_of(parts(value).next()?, steps),
            "field_access" if field(text, value, "field") == "id" => {
                return self.loop_of(value.child_by_field_name("object")?, steps);
            }
            "identifier" => {}
            _ => return None,
        }
        let name = &text[value.byte_range()];
        for scope in self.unconditional_scopes(value) {
            let parameters = scope.child_by_field_name("parameters").into_iter().flat_map(descendants);
            let mut names = parameters.filter(|part| part.kind() == "identifier").map(|part| &text[part.byte_range()]);
            match (scope.kind(), names.position(|parameter| parameter == name)) {
                ("enhanced_for_statement", _) if field(text, scope, "name") == name => {
                    return self.in_a_test(scope, scope.child_by_field_name("value")?);
                }
                ("lambda_expression", Some(0)) => return self.loop_calling(scope),
                ("method_declaration", Some(index)) => return self.loop_of_parameter(scope, index, steps),
                ("block", _) if let Some(local) = self.value_of(name, parts(scope).flat_map(parts)) => {
                    return self.loop_of(local, steps);
                }
                _ => {}
            }
        }
        None
    }

    fn loop_of_parameter(&self, method: Node<'t>, index: usize, steps: usize) -> Option<LoopItems<'t>> {
        let (text, name) = (self.text, field(self.text, method, "name"));
        let is_use = |node: &Node<'t>| match node.kind() {
            "method_invocation" => {
                field(text, *node, "name") == name && matches!(field(text, *node, "object"), "" | "this")
            }
            "method_reference" => index == 0 && text[node.byte_range()].ends_with(&format!("::{name}")),
            _ => false,
        };
        descendants(self.root).filter(is_use).take(MAX_CALLS).find_map(|call| {
            match call.child_by_field_name("arguments") {
                Some(arguments) => self.loop_of(parts(arguments).nth(index)?, steps),
                None => self.loop_calling(call),
            }
        })
    }

    /// `ids.forEach(function)`, or `ids.stream().map(function)`.
    fn loop_calling(&self, function: Node<'t>) -> Option<LoopItems<'t>> {
        let call =
            function.parent()?.parent().filter(|call| matches!(field(self.text, *call, "name"), "forEach" | "map"))?;
        self.in_a_test(call, call.child_by_field_name("object")?)
    }

    /// The items of a loop, if a test is certain to run it.
    fn in_a_test(&self, the_loop: Node<'t>, items: Node<'t>) -> Option<LoopItems<'t>> {
        let test = self.unconditional_scopes(the_loop).find(|scope| is_test_method(self.text, *scope))?;
        let is_enabled = successors(Some(test), Node::parent).all(|around| runs(self.text, around));
        if is_enabled { self.items_of(items, MAX_STEPS) } else { None }
    }

    fn items_of(&self, items: Node<'t>, steps: usize) -> Option<LoopItems<'t>> {
        let (text, steps) = (self.text, steps.checked_sub(1)?);
        if items.kind() == "identifier" {
            return self.items_of(self.value_of(&text[items.byte_range()], descendants(self.root))?, steps);
        }
        let (object, arguments) = (items.child_by_field_name("object"), items.child_by_field_name("arguments")?);
        let has_only_real_cards =
            || provenances(text, &[items.byte_range().into()]) == [Provenance { real: true, ..Provenance::default() }];
        match field(text, items, "name") {
            "of" | "asList" => Some(LoopItems::Listed(arguments)),
            "loadCards" | "getAllCards" if arguments.named_child_count() == 0 && has_only_real_cards() => {
                Some(LoopItems::OfAllCards)
            }
            "map" if text[arguments.byte_range()].ends_with(".id)") => self.items_of(object?, steps),
            name if KEEP_ALL.contains(&name) => self.items_of(object?, steps),
            _ => None,
        }
    }

    /// The value of a variable, if just one of these nodes gives it one.
    fn value_of(&self, name: &str, nodes: impl Iterator<Item = Node<'t>>) -> Option<Node<'t>> {
        let mut values = nodes.filter_map(|node| match node.kind() {
            "variable_declarator" if field(self.text, node, "name") == name => node.child_by_field_name("value"),
            "assignment_expression" if field(self.text, node, "left") == name => node.child_by_field_name("right"),
            _ => None,
        });
        values.next().filter(|_| values.next().is_none())
    }

    /// The nodes around this one, from the nearest, for as long as each is certain to run it.
    fn unconditional_scopes(&self, node: Node<'t>) -> impl Iterator<Item = Node<'t>> {
        let may_leave = |part: Node<'t>| {
            matches!(part.kind(), "continue_statement" | "return_statement" | "break_statement")
                || field(self.text, part, "name").starts_with("assum")
        };
        let is_certain = move |scope: &Node<'t>| {
            let mut before = descendants(*scope).filter(|part| part.end_byte() <= node.start_byte());
            !CONDITIONS.contains(&scope.kind()) && (scope.kind() != "block" || !before.any(may_leave))
        };
        successors(node.parent(), Node::parent).take_while(is_certain)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Those of `a`, `b` and `new` that lack a case. The set `SOME` has `a` and `b`.
    fn lacking(test: &str) -> String {
        let text = format!(
            r#"class T {{
              static final Set<String> SOME = Set.of("a", "b");
              {test}
              void play(int turn, String id) {{ check(id); }}
              void check(String id) {{ switch (id) {{ case "a" -> a(); default -> fail(id); }} }} }}"#
        );
        let switches = exhaustive_switches(&text);
        let ids = ["a", "b", "new"].into_iter().filter(|id| switches.iter().any(|switch| switch.lacks_case(id)));
        ids.collect::<Vec<&str>>().join(" ")
    }

    #[test]
    fn a_switch_counts_if_a_loop_is_certain_to_give_it_the_id() {
        let all = "CardConfigLoader.loadCards().stream().map(card -> card.id)";
        for (body, expected) in [
            ("assertAll(SOME.stream().sorted().map(id -> () -> play(1, id)));".into(), "b"),
            (format!("SOME.forEach(this::check); assertEquals(SOME, {all}.collect(Collectors.toSet()));"), "b new"),
            (format!("{all}.forEach(id -> check(id));"), "b new"),
            ("for (var card : CardConfigLoader.loadCards()) { String name = card.id; check(name); }".into(), "b new"),
            (format!("{all}.filter(id -> id.length() < 2).forEach(this::check);"), ""),
            ("for (String id : SOME) { if (isAttack(id)) check(id); }".into(), ""),
            ("for (String id : SOME) { if (isSkill(id)) continue; check(id); }".into(), ""),
            ("for (var card : CardConfigLoader.loadCards(\"drill.json\")) check(card.id);".into(), ""),
            ("check(\"a\");".to_owned(), ""),
        ] {
            assert_eq!(lacking(&format!("@Test void t() {{ {body} }}")), expected, "{body}");
            assert_eq!(lacking(&format!("@Disabled @Test void t() {{ {body} }}")), "", "{body}");
        }
    }
}
