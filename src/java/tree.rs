//! Java's syntax trees, from tree-sitter.

use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::scan::{JavaToken, tokens};

/// The game's largest source has about 60 kB, and takes a few milliseconds.
const MAX_BYTES: usize = 2 << 20;
/// The limits count work and not time, so that a slow machine gives the same answer. The parser reports after each
/// hundred steps, which is about 20,000 times for real code of the largest size.
const MAX_REPORTS: usize = 25_000;
/// It reads ahead again and again at a quote or a comment that nothing ends.
const MAX_BYTES_READ: usize = 16 * MAX_BYTES;
const CHUNK_BYTES: usize = 256;
/// Each `<` may open a type or compare, and the parser's memory grows with the square of how many
/// are undecided. Real code stays within the usual number.
const USUAL_OPEN_ANGLES: usize = 6;
const MAX_ANGLE_COST: usize = 2000;

/// `None` for a text that would cost far more than any real source. The tree may have errors.
pub fn parse(text: &str) -> Option<Tree> {
    if text.len() > MAX_BYTES || angle_cost(text) > MAX_ANGLE_COST {
        return None;
    }
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_java::LANGUAGE.into()).ok()?;
    let (mut reports, bytes_read) = (0, Cell::new(0));
    let has_read_too_much = || bytes_read.get() > MAX_BYTES_READ;
    let mut read = |at: usize, _| {
        let rest = text.as_bytes().get(at..).filter(|_| !has_read_too_much()).unwrap_or_default();
        bytes_read.set(bytes_read.get() + CHUNK_BYTES);
        &rest[..rest.len().min(CHUNK_BYTES)]
    };
    let mut progress = |_: &ParseState| {
        reports += 1;
        if reports > MAX_REPORTS || has_read_too_much() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    parser.parse_with_options(&mut read, None, Some(options)).filter(|_| !has_read_too_much())
}

fn angle_cost(text: &str) -> usize {
    let (mut open, mut cost) = (0_usize, 0);
    for token in tokens(text) {
        match token {
            JavaToken::Code { byte: b'<', .. } => {
                open += 1;
                cost += open.saturating_sub(USUAL_OPEN_ANGLES);
            }
            JavaToken::Code { byte: b'>', .. } => open = open.saturating_sub(1),
            JavaToken::Code { byte: b';', .. } => open = 0,
            _ => {}
        }
    }
    cost
}

/// With punctuation and comments.
pub fn children(node: Node<'_>) -> impl DoubleEndedIterator<Item = Node<'_>> {
    node.children(&mut node.walk()).collect::<Vec<Node<'_>>>().into_iter()
}

/// Without punctuation and comments.
pub fn parts(node: Node<'_>) -> impl DoubleEndedIterator<Item = Node<'_>> {
    children(node).filter(|child| child.is_named() && !is_comment(*child))
}

/// The node and all within it, in the order of the text, without recursion.
pub fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    // A cursor never leaves the node that it starts at.
    let mut cursor = node.walk();
    std::iter::successors(Some(node), move |_| {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return None;
                }
            }
        }
        Some(cursor.node())
    })
}

/// The source of a node's child, or nothing.
pub fn field<'t>(text: &'t str, node: Node<'_>, name: &str) -> &'t str {
    node.child_by_field_name(name).map_or("", |child| &text[child.byte_range()])
}

pub fn is_comment(node: Node<'_>) -> bool {
    matches!(node.kind(), "line_comment" | "block_comment")
}

pub fn has_modifier(declaration: Node<'_>, modifier: &str) -> bool {
    children(declaration)
        .filter(|child| child.kind() == "modifiers")
        .flat_map(children)
        .any(|word| word.kind() == modifier)
}

/// The annotations of a class or method.
pub fn annotations(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let modifiers = children(declaration).filter(|child| child.kind() == "modifiers").flat_map(children);
    modifiers.filter(|modifier| modifier.kind().ends_with("annotation"))
}

/// `java.util.List<String>` as `List`.
pub fn simple_name(name: &str) -> &str {
    let name = name.split('<').next().unwrap_or(name);
    name.rsplit('.').next().unwrap_or(name).trim()
}

/// The names of the variable, the method and the classes around a node, from the nearest.
pub fn names_around(text: &str, node: Node<'_>) -> Vec<String> {
    let around = std::iter::successors(node.parent(), Node::parent).filter(|node| node.kind().contains("_declarat"));
    around.filter_map(|node| Some(text[node.child_by_field_name("name")?.byte_range()].to_owned())).collect()
}

/// What a class declares.
pub fn members(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    class.child_by_field_name("body").into_iter().flat_map(parts)
}

/// The names of a class's fields, and of a record's components.
pub fn field_names<'t>(text: &'t str, class: Node<'t>) -> impl Iterator<Item = &'t str> {
    let declarators = members(class).filter(|member| member.kind() == "field_declaration").flat_map(parts);
    let components = class.child_by_field_name("parameters").into_iter().flat_map(parts);
    let named = declarators.filter(|part| part.kind() == "variable_declarator").chain(components);
    named.filter_map(|node| Some(&text[node.child_by_field_name("name")?.byte_range()]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_source_is_parsed_whole_and_a_tangle_is_refused() {
        let method =
            "  /** Élan 😀. */\n  void hurts() {\n    assertEquals(294, new Battle().play(\"é\").wolf.health);\n  }\n";
        let long = format!("class T {{\n{}}}\n", method.repeat(5000));
        let tree = parse(&long).unwrap();
        assert_eq!((tree.root_node().has_error(), tree.root_node().end_byte()), (false, long.len()));
        assert!(parse(&"/* ".repeat(100_000)).is_none());
    }
}
