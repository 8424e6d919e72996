//! The calls in a file that list ids, such as `Set.of("a", "b")`.

use std::collections::HashSet;
use std::iter::successors;

use memchr::memmem;
use tree_sitter::Node;

use super::faults::faults;
use super::scan::unquote;
use super::test_facts::Fault;
use super::tree::{descendants, names_around, parse, parts};
use crate::syntax::Span;

const MAKERS: [&str; 3] = ["Set.of", "List.of", "Arrays.asList"];

/// A call that gives a variable its value.
pub struct IdCall {
    /// Of the variable, and then of the method and classes around it. They tell it from other calls in any version.
    pub names: Vec<String>,
    /// With the parentheses.
    pub arguments: Span,
    pub ids: Vec<(String, Span)>,
    pub is_set: bool,
}

impl IdCall {
    pub fn variable(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }
}

/// Whether the file may have a set of ids or a `case` for one. It needs no parsing, so it holds during a conflict too.
pub fn may_list_ids(text: &str) -> bool {
    let starts_with_text = |at: usize| text[at..].trim_start().starts_with(['"', '<']);
    let has = |start: &str| memmem::find_iter(text.as_bytes(), start).any(|at| starts_with_text(at + start.len()));
    has("Set.of(") || has("case ")
}

/// `None` for a file that surely does not compile.
pub fn id_calls(text: &str) -> Option<Vec<IdCall>> {
    let tree = parse(text)?;
    if faults(text, Some(tree.root_node())).iter().any(|(fault, _)| !matches!(fault, Fault::Repeated(_))) {
        return None;
    }
    let id_call = |call: Node<'_>| {
        let arguments = call.child_by_field_name("arguments")?;
        let callee = text[call.start_byte()..arguments.start_byte()].trim_start_matches("java.util.");
        let is_in_variable = successors(call.parent(), Node::parent).any(|node| node.kind() == "variable_declarator");
        let with_id = |literal: Node<'_>| Some((unquote(&text[literal.byte_range()])?, literal.byte_range().into()));
        let ids: Vec<(String, Span)> = parts(arguments).map(with_id).collect::<Option<_>>()?;
        let has_no_repeats = ids.iter().map(|(id, _)| id).collect::<HashSet<&String>>().len() == ids.len();
        (MAKERS.contains(&callee) && is_in_variable && has_no_repeats).then(|| IdCall {
            names: names_around(text, call),
            arguments: arguments.byte_range().into(),
            ids,
            is_set: callee == "Set.of",
        })
    };
    Some(descendants(tree.root_node()).filter(|node| node.kind() == "method_invocation").filter_map(id_call).collect())
}

/// Arguments that are strings are a JSON array but for the brackets.
pub fn as_json_array(text: &str, arguments: Span) -> String {
    format!("[{}]", &text[arguments.start + 1..arguments.end - 1])
}

pub fn looks_like_an_id(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_')
}
