//! Java's syntax trees, from tree-sitter.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// The game's largest source has about 60 kB, and takes a few milliseconds.
const MAX_BYTES: usize = 2 << 20;
const PATIENCE: Duration = Duration::from_secs(2);
/// Each `<` may open a type or compare, and the parser's memory grows with the square of how many
/// are undecided.
const MAX_OPEN_ANGLES: usize = 256;

/// Nothing for a text that would cost far more than any real source. The tree may have errors.
pub fn parse(text: &str) -> Option<Tree> {
    if text.len() > MAX_BYTES || has_too_many_open_angles(text) {
        return None;
    }
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_java::LANGUAGE.into()).ok()?;
    let deadline = Instant::now() + PATIENCE;
    let mut progress =
        |_: &ParseState| if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let options = ParseOptions::new().progress_callback(&mut progress);
    parser.parse_with_options(&mut |at, _| text.as_bytes().get(at..).unwrap_or_default(), None, Some(options))
}

fn has_too_many_open_angles(text: &str) -> bool {
    text.split(';')
        .any(|statement| statement.len() > MAX_OPEN_ANGLES && statement.matches('<').count() > MAX_OPEN_ANGLES)
}

/// With punctuation and comments.
pub fn children(node: Node<'_>) -> impl DoubleEndedIterator<Item = Node<'_>> {
    node.children(&mut node.walk()).collect::<Vec<Node<'_>>>().into_iter()
}

/// Without punctuation and comments.
pub fn parts(node: Node<'_>) -> impl DoubleEndedIterator<Item = Node<'_>> {
    children(node).filter(|child| child.is_named() && !is_comment(*child))
}

/// In the order of the text, without recursion.
pub fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut stack = vec![node];
    std::iter::from_fn(move || {
        let node = stack.pop()?;
        stack.extend(children(node).rev());
        Some(node)
    })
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
