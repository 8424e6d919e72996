//! The calls in a file that list ids, such as `Set.of("a", "b")`.

use std::collections::HashSet;
use std::iter::successors;

use tree_sitter::Node;

use super::faults::faults;
use super::scan::unquote;
use super::test_facts::Fault;
use super::tree::{descendants, parse, parts};
use crate::syntax::Span;

const MAKERS: [&str; 3] = ["Set.of", "List.of", "Arrays.asList"];

/// A call that gives a variable its value.
pub struct IdCall {
    /// Of the variable, and then of the method and classes around it. They tell it from other calls in any version.
    pub names: Vec<String>,
    /// With the parentheses.
    pub arguments: Span,
}

impl IdCall {
    pub fn variable(&self) -> &str {
        self.names.first().map_or("", String::as_str)
    }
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
        let ids: Vec<String> = parts(arguments).map(|id| unquote(&text[id.byte_range()])).collect::<Option<_>>()?;
        let has_no_repeats = ids.iter().collect::<HashSet<&String>>().len() == ids.len();
        (MAKERS.contains(&callee) && is_in_variable && has_no_repeats)
            .then(|| IdCall { names: names_around(text, call), arguments: arguments.byte_range().into() })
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

fn names_around(text: &str, call: Node<'_>) -> Vec<String> {
    let declarations = successors(call.parent(), Node::parent).filter(|node| node.kind().contains("_declarat"));
    declarations.filter_map(|node| Some(text[node.child_by_field_name("name")?.byte_range()].to_owned())).collect()
}
