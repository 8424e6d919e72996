//! Finds a test's `switch` that is certain to get every card's id, and whose `default` fails.
//!
//! The selector is traced back, through variables, parameters and calls in the file, to a loop or a stream over the
//! ids. Any condition or filter on the way makes it uncertain.

use itertools::Itertools;

use super::card_sources::CardSources;
use super::file::JavaFile;
use super::junit::{is_enabled, is_test_method};
use super::node::{JavaNode, descendants, parameters_of, parts};
use super::switches::Switch;
use crate::cards::facts::{ExhaustiveSwitch, unquote};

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

/// What a loop goes over.
enum LoopItems<'t> {
    OfAllCards,
    /// The arguments of a call such as `Set.of`.
    Listed(JavaNode<'t>),
}

impl JavaFile {
    pub fn exhaustive_switches(&self) -> Vec<ExhaustiveSwitch> {
        if !self.text.contains("switch") || !self.text.contains("default") {
            return Vec::new();
        }
        let Some(root) = self.root().filter(|root| !root.has_error()) else { return Vec::new() };
        let holds_all_ids =
            |list: JavaNode| self.run_tests(root, true).id_sets.iter().any(|set| set.arguments == Some(list.span()));
        let exhaustive = |node: JavaNode| {
            let switch = Switch::read(node.field("body")?).filter(|switch| switch.needs_every_case(&self.text))?;
            let only = match (SelectorSearch { file: self, root }).loop_of(node.field("condition")?, MAX_STEPS)? {
                LoopItems::Listed(list) if !holds_all_ids(list) => {
                    Some(parts(list).filter_map(|literal| unquote(literal.text())).collect())
                }
                _ => None,
            };
            let labels = switch.labels().map(|(id, _)| id.clone()).collect();
            Some(ExhaustiveSwitch { default: *switch.default?.statements.last()?, labels, only })
        };
        root.find("switch_expression").filter_map(exhaustive).collect()
    }
}

struct SelectorSearch<'t> {
    file: &'t JavaFile,
    root: JavaNode<'t>,
}

impl<'t> SelectorSearch<'t> {
    /// The loop from which this id, or this card, comes.
    fn loop_of(&self, value: JavaNode<'t>, steps: usize) -> Option<LoopItems<'t>> {
        let steps = steps.checked_sub(1)?;
        match value.kind() {
            "parenthesized_expression" => return self.loop_of(parts(value).next()?, steps),
            "field_access" if value.field_text("field") == "id" => {
                return self.loop_of(value.field("object")?, steps);
            }
            "identifier" => {}
            _ => return None,
        }
        let name = value.text();
        for scope in self.unconditional_scopes(value) {
            match (scope.kind(), parameters_of(scope).iter().position(|(parameter, _)| *parameter == name)) {
                ("enhanced_for_statement", _) if scope.name() == name => {
                    return self.in_a_test(scope, scope.field("value")?);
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

    fn loop_of_parameter(&self, method: JavaNode<'t>, index: usize, steps: usize) -> Option<LoopItems<'t>> {
        let name = method.name();
        let is_use = |node: &JavaNode<'t>| match node.kind() {
            "method_invocation" => node.name() == name && matches!(node.field_text("object"), "" | "this"),
            "method_reference" => index == 0 && node.text().ends_with(&format!("::{name}")),
            _ => false,
        };
        descendants(self.root).filter(is_use).take(MAX_CALLS).find_map(|call| match call.field("arguments") {
            Some(arguments) => self.loop_of(parts(arguments).nth(index)?, steps),
            None => self.loop_calling(call),
        })
    }

    /// `ids.forEach(function)`, or `ids.stream().map(function)`.
    fn loop_calling(&self, function: JavaNode<'t>) -> Option<LoopItems<'t>> {
        let call = function.parent()?.parent().filter(|call| matches!(call.name(), "forEach" | "map"))?;
        self.in_a_test(call, call.field("object")?)
    }

    /// The items of a loop, if a test is certain to run it.
    fn in_a_test(&self, the_loop: JavaNode<'t>, items: JavaNode<'t>) -> Option<LoopItems<'t>> {
        let test = self.unconditional_scopes(the_loop).find(|scope| is_test_method(*scope))?;
        let is_enabled = test.ancestors().all(is_enabled);
        if is_enabled { self.items_of(items, MAX_STEPS) } else { None }
    }

    fn items_of(&self, items: JavaNode<'t>, steps: usize) -> Option<LoopItems<'t>> {
        let steps = steps.checked_sub(1)?;
        if items.kind() == "identifier" {
            return self.items_of(self.value_of(items.text(), descendants(self.root))?, steps);
        }
        let (object, arguments) = (items.field("object"), items.field("arguments")?);
        let has_only_real_cards = || self.file.card_sources(&[items.span()]) == [CardSources::REAL];
        match items.name() {
            "of" | "asList" => Some(LoopItems::Listed(arguments)),
            "loadCards" | "getAllCards" if arguments.named_child_count() == 0 && has_only_real_cards() => {
                Some(LoopItems::OfAllCards)
            }
            "map" if arguments.text().ends_with(".id)") => self.items_of(object?, steps),
            name if KEEP_ALL.contains(&name) => self.items_of(object?, steps),
            _ => None,
        }
    }

    /// The value of a variable, if just one of these nodes gives it one.
    fn value_of(&self, name: &str, nodes: impl Iterator<Item = JavaNode<'t>>) -> Option<JavaNode<'t>> {
        let values = nodes.filter_map(|node| match node.kind() {
            "variable_declarator" if node.name() == name => node.field("value"),
            "assignment_expression" if node.field_text("left") == name => node.field("right"),
            _ => None,
        });
        values.exactly_one().ok()
    }

    /// The nodes around this one, from the nearest, for as long as each is certain to run it.
    fn unconditional_scopes(&self, node: JavaNode<'t>) -> impl Iterator<Item = JavaNode<'t>> {
        let may_leave = |part: JavaNode<'t>| {
            matches!(part.kind(), "continue_statement" | "return_statement" | "break_statement")
                || part.name().starts_with("assum")
        };
        let is_certain = move |scope: &JavaNode<'t>| {
            let mut before = descendants(*scope).filter(|part| part.end_byte() <= node.start_byte());
            !CONDITIONS.contains(&scope.kind()) && (scope.kind() != "block" || !before.any(may_leave))
        };
        node.ancestors().skip(1).take_while(is_certain)
    }
}

#[cfg(test)]
mod tests {
    use crate::checkout::java::file::JavaFile;

    /// Those of `a`, `b` and `new` that lack a case. The set `SOME` has `a` and `b`.
    fn lacking(test: &str) -> String {
        let text = format!(
            r#"class T {{
              static final Set<String> SOME = Set.of("a", "b");
              {test}
              void play(int turn, String id) {{ check(id); }}
              void check(String id) {{ switch (id) {{ case "a" -> a(); default -> fail(id); }} }} }}"#
        );
        let switches = JavaFile::new(&text).exhaustive_switches();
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
