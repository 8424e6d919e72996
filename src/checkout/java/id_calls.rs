//! The calls that list ids, such as `Set.of("a", "b")`, and what certainly keeps them from compiling or running.

use std::collections::HashSet;

use itertools::Itertools;
use memchr::memmem;

use super::file::JavaFile;
use super::node::{JavaNode, descendants, members, parts};
use super::scan::{JavaToken, tokens};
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

const MARKERS: [&str; 3] = ["<<<<<<< ", "=======", ">>>>>>> "];

impl JavaFile {
    pub(super) fn faults(&self) -> Vec<(ListFault, Span)> {
        let conflicts = conflicts(&self.text);
        if !conflicts.is_empty() {
            return conflicts.into_iter().map(|span| (ListFault::Conflict, span)).collect();
        }
        match unbalanced(&self.text).or_else(|| self.error_in_a_list()) {
            Some(span) => vec![(ListFault::BrokenJava, span)],
            None => self.repeated_ids(),
        }
    }

    /// tree-sitter may not know the newest Java, so we trust its errors only in a list of ids, where the code is simple.
    fn error_in_a_list(&self) -> Option<Span> {
        let root = self.root().filter(|root| root.has_error())?;
        let list = root.find("field_declaration").find(|field| field.has_error() && field.text().contains(".of("))?;
        descendants(list).find(|node| node.is_error() || node.is_missing()).map(JavaNode::span)
    }

    /// `Set.of` throws on an id that it is given twice.
    fn repeated_ids(&self) -> Vec<(ListFault, Span)> {
        let mut found = Vec::new();
        let members = self.root().into_iter().flat_map(parts).flat_map(members);
        let fields = members.filter(|member| member.kind() == "field_declaration");
        for call in fields.flat_map(|field| field.find("method_invocation")) {
            if let Some(("Set.of", arguments)) = callee_and_arguments(call) {
                let mut seen = HashSet::new();
                let repeats = parts(arguments).filter_map(JavaNode::string).filter(|(id, _)| !seen.insert(id.clone()));
                found.extend(repeats.map(|(id, span)| (ListFault::Repeated(id), span)));
            }
        }
        found
    }
}

/// What a call names, such as `Set.of`, and its list of arguments.
fn callee_and_arguments(call: JavaNode<'_>) -> Option<(&str, JavaNode<'_>)> {
    let arguments = call.field("arguments")?;
    Some((call.file[call.start_byte()..arguments.start_byte()].trim_start_matches("java.util."), arguments))
}

/// The first line of each conflict, or a marker that was left behind.
fn conflicts(text: &str) -> Vec<Span> {
    if !MARKERS.iter().any(|marker| text.contains(marker)) {
        return Vec::new();
    }
    let (mut found, mut is_open) = (Vec::new(), false);
    for token in tokens(text) {
        if let JavaToken::Code { at, byte: byte @ (b'<' | b'=' | b'>') } = token
            && (at == 0 || text[..at].ends_with('\n'))
            && MARKERS.iter().any(|marker| text[at..].starts_with(marker))
        {
            if !is_open {
                found.push(Span::new(at, at + text[at..].lines().next().map_or(0, str::len)));
            }
            is_open = byte != b'>';
        }
    }
    found
}

/// A string or bracket that is not closed, or a bracket that closes nothing.
fn unbalanced(text: &str) -> Option<Span> {
    let mut open: Vec<(usize, u8)> = Vec::new();
    for token in tokens(text) {
        match token {
            JavaToken::Text { span, is_closed: false } => return Some(Span::byte(span.start)),
            JavaToken::Code { at, byte: byte @ (b'(' | b'{' | b'[') } => open.push((at, byte)),
            JavaToken::Code { at, byte: byte @ (b')' | b'}' | b']') } => match open.pop() {
                Some((_, opener)) if matches!([opener, byte], [b'(', b')'] | [b'{', b'}'] | [b'[', b']']) => {}
                other => return Some(Span::byte(other.map_or(at, |(start, _)| start))),
            },
            _ => {}
        }
    }
    open.pop().map(|(at, _)| Span::byte(at))
}
