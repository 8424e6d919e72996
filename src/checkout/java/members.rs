//! Enum constants, the fields that the loader fills, and the set of pending upgrades.

use itertools::Itertools;

use super::file::JavaFile;
use super::node::{JavaNode, children, declarators, parts};
use crate::cards::facts::simple_name;
use crate::cards::syntax::Span;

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

impl JavaFile {
    /// The enum or class called `name`, unless the text is broken.
    pub fn declaration(&self, name: &str) -> Option<Declaration> {
        let root = self.root().filter(|root| !root.has_error())?;
        let declaration = children(root).find(|node| node.name() == name)?;
        let mut members = Vec::new();
        let mut doc = String::new();
        for node in children(declaration.field("body")?) {
            let member = |name: JavaNode, detail: &str| Member {
                name: name.text().into(),
                span: name.span(),
                doc: doc.clone(),
                detail: detail.into(),
            };
            match node.kind() {
                "block_comment" if node.text().starts_with("/**") => {
                    doc = javadoc_text(node.text());
                    continue;
                }
                "block_comment" | "line_comment" => continue,
                "enum_constant" => {
                    let mut arguments = node.field("arguments").into_iter().flat_map(children);
                    let flag = arguments.find(|argument| matches!(argument.kind(), "true" | "false"));
                    members.push(member(node.field("name")?, flag.map_or("", JavaNode::text)));
                }
                "field_declaration" if is_loaded(node) => {
                    for declarator in declarators(node) {
                        let kind =
                            if declarator.field("dimensions").is_some() { "[]" } else { node.field_text("type") };
                        members.push(member(declarator.field("name")?, kind));
                    }
                }
                _ => {}
            }
            doc.clear();
        }
        let parent = declaration.field("superclass").and_then(|extends| parts(extends).next());
        let parent = parent.map(|parent| simple_name(parent.text()).into());
        (!members.is_empty() || parent.is_some()).then_some(Declaration { members, parent })
    }

    /// The parentheses of `PENDING_UPGRADES = Set.of(…)`. An error elsewhere in the file does no harm.
    pub fn pending_arguments(&self) -> Option<Span> {
        if !self.text.contains(PENDING_SET) {
            return None;
        }
        let declarator = self.variable(PENDING_SET).filter(|declarator| !declarator.has_error())?;
        let calls =
            declarator.find("method_invocation").filter(|call| matches!(call.name(), "of" | "asList" | "emptySet"));
        calls.exactly_one().ok()?.field("arguments").map(JavaNode::span)
    }

    /// The value of a field that is declared with a plain number, such as `int LIMIT = 4`.
    pub fn integer_constant(&self, name: &str) -> Option<i64> {
        self.variable(name)?.field_text("value").replace('_', "").parse().ok()
    }

    /// The whole numbers in the file's code.
    pub fn integer_literals(&self) -> Vec<usize> {
        self.find("decimal_integer_literal").filter_map(|number| number.text().replace('_', "").parse().ok()).collect()
    }

    fn variable(&self, name: &str) -> Option<JavaNode<'_>> {
        self.find("variable_declarator").find(|declarator| declarator.name() == name)
    }
}

/// Whether the game's loader fills this field from JSON. It fills private fields too.
fn is_loaded(field: JavaNode) -> bool {
    !field.has_modifier("static") && !field.has_modifier("transient")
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
    text.split_whitespace().join(" ")
}

#[cfg(test)]
mod tests {
    use crate::checkout::java::file::JavaFile;

    fn summary(text: &str, name: &str) -> Option<Vec<String>> {
        Some(
            JavaFile::new(text)
                .declaration(name)?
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
        let found = |text: &str| JavaFile::new(text).pending_arguments().map(|span| text[span.range()].to_owned());
        let text = "class T { // PENDING_UPGRADES = Set.of(\"no\")\n Set<String> PENDING_UPGRADES = new HashSet<>(Set.of(\"a\")); void f() { int x = ; } }";
        assert_eq!(found(text).unwrap(), "(\"a\")");
        assert_eq!(found("class T { Set<String> OTHER = Set.of(); }"), None);
    }
}
