//! The calls in a file that list ids, such as `Set.of("a", "b")`.

use itertools::Itertools;
use memchr::memmem;

use super::faults::callee_and_arguments;
use super::file::JavaFile;
use super::node::{JavaNode, parts};
use crate::cards::facts::ListFault;
use crate::cards::syntax::Span;

const LIST_FACTORIES: [&str; 3] = ["Set.of", "List.of", "Arrays.asList"];

/// A call that gives a variable its value.
pub struct IdCall {
    /// The names of the variable, and of the method and classes around it. They identify the call in any version.
    pub names: Vec<String>,
    /// The span of the arguments, with the parentheses.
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

impl JavaFile {
    /// `None` for a file that certainly does not compile.
    pub fn id_calls(&self) -> Option<Vec<IdCall>> {
        let root = self.root()?;
        if self.faults().iter().any(|(fault, _)| !matches!(fault, ListFault::Repeated(_))) {
            return None;
        }
        let id_call = |call: JavaNode| {
            let (callee, arguments) =
                callee_and_arguments(call).filter(|(callee, _)| LIST_FACTORIES.contains(callee))?;
            let ids: Vec<(String, Span)> = parts(arguments).map(JavaNode::string).collect::<Option<_>>()?;
            let is_in_variable = call.ancestors().any(|node| node.kind() == "variable_declarator");
            let is_list = is_in_variable && ids.iter().map(|(id, _)| id).all_unique();
            is_list.then(|| IdCall {
                names: call.enclosing_names(),
                arguments: arguments.span(),
                ids,
                is_set: callee == "Set.of",
            })
        };
        Some(root.find("method_invocation").filter_map(id_call).collect())
    }
}
