//! Enum constants, the fields that the loader fills, and the set of pending upgrades.

use tree_sitter::Node;

use super::tree::{children, descendants, has_modifier, parse, parts, simple_name};
use crate::syntax::Span;

pub const PENDING_SET: &str = "PENDING_UPGRADES";

/// An enum or a class.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub members: Vec<Member>,
    /// The simple name of the class that it extends.
    pub parent: Option<String>,
}

/// An enum constant or a field.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: String,
    pub span: Span,
    /// Its Javadoc, as plain text.
    pub doc: String,
    /// A field's type, or the first boolean that a constant gives its constructor.
    pub detail: String,
}

/// The enum or class called `name`, unless the text is broken.
pub fn declaration(text: &str, name: &str) -> Option<Declaration> {
    let tree = parse(text).filter(|tree| !tree.root_node().has_error())?;
    let source = |node: Node<'_>| &text[node.byte_range()];
    let declaration = children(tree.root_node())
        .find(|node| node.child_by_field_name("name").is_some_and(|own| source(own) == name))?;
    let mut members = Vec::new();
    let mut doc = String::new();
    for node in children(declaration.child_by_field_name("body")?) {
        let member = |name: Node<'_>, detail: &str| Member {
            name: source(name).into(),
            span: name.byte_range().into(),
            doc: doc.clone(),
            detail: detail.into(),
        };
        match node.kind() {
            "block_comment" if source(node).starts_with("/**") => {
                doc = javadoc_text(source(node));
                continue;
            }
            "block_comment" | "line_comment" => continue,
            "enum_constant" => {
                let mut arguments = node.child_by_field_name("arguments").into_iter().flat_map(children);
                let flag = arguments.find(|argument| matches!(argument.kind(), "true" | "false"));
                members.push(member(node.child_by_field_name("name")?, flag.map_or("", source)));
            }
            "field_declaration" if is_loaded(node) => {
                let kind = source(node.child_by_field_name("type")?);
                for declarator in children(node).filter(|child| child.kind() == "variable_declarator") {
                    let is_array = declarator.child_by_field_name("dimensions").is_some();
                    members.push(member(declarator.child_by_field_name("name")?, if is_array { "[]" } else { kind }));
                }
            }
            _ => {}
        }
        doc.clear();
    }
    let parent = declaration.child_by_field_name("superclass").and_then(|extends| parts(extends).next());
    let parent = parent.map(|parent| simple_name(source(parent)).into());
    (!members.is_empty() || parent.is_some()).then_some(Declaration { members, parent })
}

/// The parentheses of `PENDING_UPGRADES = Set.of(…)`. An error elsewhere in the file does no harm.
pub fn pending_arguments(text: &str) -> Option<Span> {
    let tree = parse(text)?;
    let is_named = |node: &Node<'_>, names: &[&str]| {
        node.child_by_field_name("name").is_some_and(|name| names.contains(&&text[name.byte_range()]))
    };
    let declarator = descendants(tree.root_node())
        .find(|node| node.kind() == "variable_declarator" && is_named(node, &[PENDING_SET]))?;
    let mut calls = descendants(declarator)
        .filter(|node| node.kind() == "method_invocation" && is_named(node, &["of", "asList", "emptySet"]));
    let arguments = calls.next()?.child_by_field_name("arguments")?;
    (!declarator.has_error() && calls.next().is_none()).then(|| arguments.byte_range().into())
}

/// The value of a field that is declared with a plain number, such as `int LIMIT = 4`.
pub fn integer_constant(text: &str, name: &str) -> Option<i64> {
    let tree = parse(text)?;
    let part = |node: Node<'_>, part: &str| node.child_by_field_name(part).map(|part| &text[part.byte_range()]);
    let mut declarators = descendants(tree.root_node()).filter(|node| node.kind() == "variable_declarator");
    part(declarators.find(|&node| part(node, "name") == Some(name))?, "value")?.replace('_', "").parse().ok()
}

/// Whether the game's loader fills this field from JSON. It does not ask who may see the field.
fn is_loaded(field: Node<'_>) -> bool {
    !has_modifier(field, "static") && !has_modifier(field, "transient")
}

/// The description in a Javadoc comment, without its stars, tags and markup.
fn javadoc_text(comment: &str) -> String {
    let body = comment.strip_prefix("/**").and_then(|body| body.strip_suffix("*/")).unwrap_or_default();
    let lines = body.lines().map(|line| line.trim().trim_start_matches('*').trim());
    let mut text = lines.take_while(|line| !line.starts_with('@')).collect::<Vec<&str>>().join(" ");
    let without_tag = |part: &str| match part.split_once('}') {
        Some((tag, after)) => {
            tag.split_once(' ').map_or("", |(_, content)| content.trim_start_matches('#')).to_owned() + after
        }
        None => part.to_owned(),
    };
    if let Some((before, rest)) = text.split_once("{@") {
        text = before.to_owned() + &rest.split("{@").map(without_tag).collect::<String>();
    }
    for tag in ["p", "b", "i", "em", "strong", "code", "ul", "li", "br"] {
        text = text.replace(&format!("<{tag}>"), "").replace(&format!("</{tag}>"), "");
    }
    let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    text.split_whitespace().collect::<Vec<&str>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(text: &str, name: &str) -> Option<Vec<String>> {
        Some(
            declaration(text, name)?
                .members
                .iter()
                .map(|member| format!("{} {} {}", member.name, member.detail, member.doc))
                .collect(),
        )
    }

    #[test]
    fn constants_come_with_their_flag_and_javadoc() {
        let text = "package a; /** Kinds. */ public enum Kind {
            /**
             * Burns for {@code value} a turn. <p>See {@link #CHILL}.
             * @since 2
             */
            // OLD(true),
            @Deprecated BURN(\"x\", true), CHILL(false) { int f() { return 1; } }, PLAIN;
            public final int COUNT = 3; enum Inner { NO } }";
        assert_eq!(
            summary(text, "Kind").unwrap(),
            ["BURN true Burns for value a turn. See CHILL.", "CHILL false ", "PLAIN  "]
        );
        assert_eq!(summary(&text.replace("PLAIN;", "PLAIN("), "Kind"), None);
        assert_eq!(summary(text, "Other"), None);
    }

    #[test]
    fn every_instance_field_that_is_not_transient_is_a_key() {
        let text =
            "class C { /** Both. */ public int a = 1, b[]; public static int S; private int p; public transient int t;
            public int f() { int local; return 0; } public java.util.List<String> tags; }";
        assert_eq!(
            summary(text, "C").unwrap(),
            ["a int Both.", "b [] Both.", "p int ", "tags java.util.List<String> "]
        );
    }

    #[test]
    fn the_set_is_found_by_its_declaration() {
        let found = |text: &str| pending_arguments(text).map(|span| text[span.range()].to_owned());
        let text = "class T { // PENDING_UPGRADES = Set.of(\"no\")\n Set<String> PENDING_UPGRADES = new HashSet<>(Set.of(\"a\")); void f() { int x = ; } }";
        assert_eq!(found(text).unwrap(), "(\"a\")");
        assert_eq!(found("class T { Set<String> OTHER = Set.of(); }"), None);
    }
}
