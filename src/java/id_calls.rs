//! The calls in a file that list ids, such as `Set.of("a", "b")`.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::faults::faults;
use super::members::PENDING_SET;
use super::scan::unquote;
use super::test_facts::Fault;
use super::tree::{descendants, parse, parts};
use crate::syntax::Span;

const MAKERS: [&str; 3] = ["Set.of", "List.of", "Arrays.asList"];

pub struct IdCall {
    /// What tells it from the file's other calls, in any version of the file.
    pub place: CallPlace,
    /// With the parentheses.
    pub arguments: Span,
}

#[derive(PartialEq)]
pub struct CallPlace {
    /// Of the variable, method and classes around it.
    names: Vec<String>,
    earlier_calls: usize,
}

/// `None` for a file that surely does not compile.
pub fn id_calls(text: &str) -> Option<Vec<IdCall>> {
    let tree = parse(text)?;
    if faults(text, Some(tree.root_node())).iter().any(|(fault, _)| !matches!(fault, Fault::Repeated(_))) {
        return None;
    }
    let mut counts: HashMap<Vec<String>, usize> = HashMap::new();
    let id_call = |call: Node<'_>| {
        let arguments = call.child_by_field_name("arguments")?;
        let callee = text[call.start_byte()..arguments.start_byte()].trim_start_matches("java.util.");
        let names = MAKERS.contains(&callee).then(|| names_around(text, call))?;
        let earlier_calls = *counts.entry(names.clone()).and_modify(|count| *count += 1).or_insert(0);
        let ids: Vec<String> = parts(arguments).map(|id| unquote(&text[id.byte_range()])).collect::<Option<_>>()?;
        // A deck may hold a card twice, and then its list is no set.
        let are_ids = ids.iter().collect::<HashSet<&String>>().len() == ids.len()
            && (names.iter().any(|name| name == PENDING_SET) || ids.iter().all(|id| looks_like_an_id(id)));
        are_ids.then(|| IdCall { place: CallPlace { names, earlier_calls }, arguments: arguments.byte_range().into() })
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
    let declarations =
        std::iter::successors(call.parent(), Node::parent).filter(|node| node.kind().contains("_declarat"));
    declarations.filter_map(|node| Some(text[node.child_by_field_name("name")?.byte_range()].to_owned())).collect()
}
