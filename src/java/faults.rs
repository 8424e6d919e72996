//! What surely keeps a file with a list of ids from compiling, or the list from being made.

use std::collections::HashSet;

use tree_sitter::Node;

use super::scan::{JavaToken, tokens, unquote};
use super::test_facts::Fault;
use super::tree::{descendants, members, parts};
use crate::syntax::Span;

const MARKERS: [&str; 3] = ["<<<<<<< ", "=======", ">>>>>>> "];

pub fn faults(text: &str, root: Option<Node<'_>>) -> Vec<(Fault, Span)> {
    let conflicts = conflicts(text);
    if !conflicts.is_empty() {
        return conflicts.into_iter().map(|span| (Fault::Conflict, span)).collect();
    }
    // tree-sitter may not know the newest Java, so we trust its errors only inside a list of ids, where the code is
    // simple.
    let in_list = || root.filter(Node::has_error).and_then(|root| error_in_a_list(text, root));
    match unbalanced(text).or_else(in_list) {
        Some(span) => vec![(Fault::Syntax, span)],
        None => root.map(|root| repeats(text, root)).unwrap_or_default(),
    }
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

fn error_in_a_list(text: &str, root: Node<'_>) -> Option<Span> {
    let is_list = |node: &Node<'_>| {
        node.kind() == "field_declaration" && node.has_error() && text[node.byte_range()].contains(".of(")
    };
    let error = descendants(descendants(root).find(is_list)?).find(|node| node.is_error() || node.is_missing())?;
    Some(error.byte_range().into())
}

fn repeats(text: &str, root: Node<'_>) -> Vec<(Fault, Span)> {
    let mut found = Vec::new();
    let fields = parts(root).flat_map(members).filter(|member| member.kind() == "field_declaration");
    for call in fields.flat_map(descendants).filter(|node| node.kind() == "method_invocation") {
        let Some(arguments) = call.child_by_field_name("arguments") else { continue };
        let callee = &text[call.start_byte()..arguments.start_byte()];
        if callee == "Set.of" || callee == "java.util.Set.of" {
            let mut seen = HashSet::new();
            let ids = parts(arguments)
                .filter(|id| id.kind() == "string_literal")
                .filter_map(|id| Some((unquote(&text[id.byte_range()])?, id)));
            found.extend(
                ids.filter(|(id, _)| !seen.insert(id.clone()))
                    .map(|(id, node)| (Fault::Repeated(id), node.byte_range().into())),
            );
        }
    }
    found
}
