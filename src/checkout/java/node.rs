//! A node of a Java syntax tree, together with its source.

use std::iter::successors;
use std::ops::Deref;

use itertools::Itertools;

use crate::cards::facts::{simple_name, unquote};
use crate::cards::syntax::Span;

/// tree-sitter's nodes hold only offsets. This adds the file's text, so that callers need not pass it along.
#[derive(Clone, Copy, Debug)]
pub struct JavaNode<'t> {
    pub node: tree_sitter::Node<'t>,
    /// The text of the whole file.
    pub file: &'t str,
}

impl<'t> JavaNode<'t> {
    pub fn text(self) -> &'t str {
        &self.file[self.byte_range()]
    }

    pub fn span(self) -> Span {
        self.byte_range().into()
    }

    /// The child that the grammar calls `name`, such as `body` or `arguments`.
    pub fn field(self, name: &str) -> Option<Self> {
        self.child_by_field_name(name).map(|node| Self { node, ..self })
    }

    /// The source of that child, or an empty string.
    pub fn field_text(self, name: &str) -> &'t str {
        self.field(name).map_or("", Self::text)
    }

    pub fn name(self) -> &'t str {
        self.field_text("name")
    }

    /// The value of a string literal, with the literal's span.
    pub fn string(self) -> Option<(String, Span)> {
        Some((unquote(self.text())?, self.span()))
    }

    pub fn parent(self) -> Option<Self> {
        self.node.parent().map(|node| Self { node, ..self })
    }

    pub fn prev_sibling(self) -> Option<Self> {
        self.node.prev_sibling().map(|node| Self { node, ..self })
    }

    pub fn next_sibling(self) -> Option<Self> {
        self.node.next_sibling().map(|node| Self { node, ..self })
    }

    /// The smallest node within this one that covers the span.
    pub fn at(self, span: Span) -> Option<Self> {
        self.descendant_for_byte_range(span.start, span.end).map(|node| Self { node, ..self })
    }

    /// This node and the nodes around it, from the nearest.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |node| node.parent())
    }

    /// This node and the nodes within it that are of this kind.
    pub fn find(self, kind: &str) -> impl Iterator<Item = Self> {
        descendants(self).filter(move |node| node.kind() == kind)
    }

    pub fn has_modifier(self, modifier: &str) -> bool {
        self.modifiers().any(|word| word.kind() == modifier)
    }

    pub fn annotations(self) -> impl Iterator<Item = Self> {
        self.modifiers().filter(|modifier| modifier.kind().ends_with("annotation"))
    }

    pub fn annotation_names(self) -> impl Iterator<Item = &'t str> {
        self.annotations().map(|annotation| simple_name(annotation.name()))
    }

    /// The names of the variable, the method and the classes around this node, from the nearest.
    pub fn enclosing_names(self) -> Vec<String> {
        let declarations = self.ancestors().skip(1).filter(|node| node.kind().contains("_declarat"));
        declarations.filter_map(|node| Some(node.field("name")?.text().into())).collect()
    }

    /// Whether JUnit runs this method before the tests.
    pub fn is_set_up(self) -> bool {
        self.annotation_names().any(|name| name.starts_with("Before"))
    }

    fn modifiers(self) -> impl Iterator<Item = Self> {
        children(self).filter(|child| child.kind() == "modifiers").flat_map(children)
    }
}

impl<'t> Deref for JavaNode<'t> {
    type Target = tree_sitter::Node<'t>;

    fn deref(&self) -> &Self::Target {
        &self.node
    }
}

impl PartialEq for JavaNode<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

/// A node's children, with punctuation and comments.
pub fn children(parent: JavaNode<'_>) -> impl DoubleEndedIterator<Item = JavaNode<'_>> {
    parent.children(&mut parent.walk()).map(|node| JavaNode { node, ..parent }).collect_vec().into_iter()
}

/// A node's children, without punctuation and comments.
pub fn parts(node: JavaNode<'_>) -> impl DoubleEndedIterator<Item = JavaNode<'_>> {
    children(node).filter(|child| child.is_named() && !is_comment(*child))
}

/// The node and all nodes within it, in the order of the text, without recursion.
pub fn descendants(top: JavaNode<'_>) -> impl Iterator<Item = JavaNode<'_>> {
    // A cursor never leaves the node that it starts at.
    let mut cursor = top.walk();
    successors(Some(top), move |_| {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return None;
                }
            }
        }
        Some(JavaNode { node: cursor.node(), ..top })
    })
}

pub fn is_comment(node: JavaNode) -> bool {
    matches!(node.kind(), "line_comment" | "block_comment")
}

pub fn is_member(node: &JavaNode) -> bool {
    matches!(node.kind(), "method_declaration" | "field_declaration")
}

/// What a class declares.
pub fn members(class: JavaNode<'_>) -> impl Iterator<Item = JavaNode<'_>> {
    class.field("body").into_iter().flat_map(parts)
}

/// Each `name = value` of a field's or a variable's declaration.
pub fn declarators(declaration: JavaNode<'_>) -> impl Iterator<Item = JavaNode<'_>> {
    parts(declaration).filter(|part| part.kind() == "variable_declarator")
}

/// The names of a class's fields, and of a record's components.
pub fn field_names(class: JavaNode<'_>) -> impl Iterator<Item = &str> {
    let fields = members(class).filter(|member| member.kind() == "field_declaration").flat_map(declarators);
    fields.chain(class.field("parameters").into_iter().flat_map(parts)).map(JavaNode::name)
}

/// The items that `is_start` accepts, and all that those use, directly or not.
pub fn reachable<T>(items: &[T], is_start: impl Fn(&T) -> bool, uses: impl Fn(&T, &T) -> bool) -> Vec<&T> {
    let (mut due, mut rest): (Vec<&T>, Vec<&T>) = items.iter().partition(|item| is_start(item));
    let mut reached = Vec::new();
    while let Some(item) = due.pop() {
        reached.push(item);
        due.extend(rest.extract_if(.., |other| uses(item, other)));
    }
    reached
}

/// The name and type of each parameter.
pub fn parameters_of<'t>(declaration: JavaNode<'t>) -> Vec<(&'t str, &'t str)> {
    let of_part = |parameter: JavaNode<'t>| match parameter.kind() {
        "identifier" => Some((parameter.text(), "")),
        "spread_parameter" => {
            let (kind, name) =
                (parts(parameter).find(|part| part.kind() != "modifiers")?, parts(parameter).next_back()?);
            Some((name.text(), parameter.file[kind.start_byte()..name.start_byte()].trim()))
        }
        _ => Some((parameter.field("name")?.text(), parameter.field("type")?.text())),
    };
    match declaration.field("parameters") {
        Some(one) if one.kind() == "identifier" => of_part(one).into_iter().collect(),
        list => list.into_iter().flat_map(parts).filter_map(of_part).collect(),
    }
}
