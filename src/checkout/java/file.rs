//! A Java source and its syntax tree, from tree-sitter. The other files of this folder add methods to [`JavaFile`].

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::node::{JavaNode, descendants, is_member, parts};
use super::scan::{JavaToken, tokens};
use crate::cards::syntax::Span;

/// The game's largest source has about 60 kB, and takes a few milliseconds.
const MAX_BYTES: usize = 2 << 20;
/// The limits count work and not time, so that a slow machine gives the same answer. The parser reports after each
/// hundred steps, which is about 20,000 times for real code of the largest size.
const MAX_REPORTS: usize = 25_000;
/// The parser reads ahead repeatedly at an unclosed quote or comment.
const MAX_BYTES_READ: usize = 16 * MAX_BYTES;
const CHUNK_BYTES: usize = 256;
/// Each `<` may open a type or compare, and the parser's memory grows with the square of how many
/// are undecided. Real code stays within the usual number.
const USUAL_OPEN_ANGLES: usize = 6;
const MAX_ANGLE_COST: usize = 2000;

/// The tree is parsed on first use and then kept. Most files need none, which a search of their text shows.
pub struct JavaFile {
    pub text: String,
    tree: OnceLock<Option<Tree>>,
}

impl JavaFile {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), tree: OnceLock::new() }
    }

    /// `None` for a text that would cost far more to parse than any real source. The tree may have errors.
    pub fn root(&self) -> Option<JavaNode<'_>> {
        let tree = self.tree.get_or_init(|| parse(&self.text)).as_ref()?;
        Some(JavaNode { node: tree.root_node(), file: &self.text })
    }

    /// Every node of this kind, in the order of the text.
    pub fn find(&self, kind: &str) -> impl Iterator<Item = JavaNode<'_>> {
        self.root().into_iter().flat_map(move |root| root.find(kind))
    }

    /// The top-level classes.
    pub fn classes(&self) -> impl Iterator<Item = JavaNode<'_>> {
        self.root().into_iter().flat_map(parts).filter(|node| node.kind() == "class_declaration")
    }

    /// The methods and fields of all classes, nested ones too.
    pub fn members(&self) -> impl Iterator<Item = JavaNode<'_>> {
        self.root().into_iter().flat_map(descendants).filter(is_member)
    }

    /// The smallest node that covers the span, and then the nodes around it.
    pub fn nodes_at(&self, span: Span) -> impl Iterator<Item = JavaNode<'_>> {
        self.root().and_then(|root| root.at(span)).into_iter().flat_map(JavaNode::ancestors)
    }
}

fn parse(text: &str) -> Option<Tree> {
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
