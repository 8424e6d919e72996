//! A file's test methods, and the strings that each one uses.

use std::collections::HashSet;
use std::iter::successors;

use tree_sitter::Node;

use super::csv_source::csv_cells;
use super::junit::{annotation_names, is_test_method, runs};
use super::scan::literals;
use super::switches::lines_around;
use super::tree::{descendants, field, is_comment, names_around, parse, parts};
use crate::syntax::Span;

pub struct TestMethod {
    /// The innermost class around it.
    pub class: String,
    pub name: String,
    pub name_span: Span,
    /// What to delete with it: its whole lines, with the comments and the blank line above.
    pub lines: Span,
    /// The string literals and `@CsvSource` cells in it, in the set-up, and in the file's members that those name.
    pub strings: Vec<(String, Span)>,
}

/// A method or a field, with the words in it.
struct MemberWords<'t> {
    node: Node<'t>,
    names: Vec<&'t str>,
    words: HashSet<&'t str>,
}

impl TestMethod {
    pub fn place_of(&self, string: &str) -> Option<Span> {
        self.strings.iter().find(|(text, _)| text == string).map(|&(_, span)| span)
    }
}

/// Those that are not disabled.
pub fn test_methods(text: &str) -> Vec<TestMethod> {
    let Some(tree) = parse(text) else { return Vec::new() };
    let nodes =
        descendants(tree.root_node()).filter(|node| matches!(node.kind(), "method_declaration" | "field_declaration"));
    let members: Vec<MemberWords<'_>> = nodes.map(|node| MemberWords::of(text, node)).collect();
    let cells = csv_cells(text).into_iter().map(|cell| (text[cell.range()].to_owned(), cell));
    let strings: Vec<(String, Span)> = literals(text).chain(cells).collect();
    let test_method = |test: &MemberWords<'_>| {
        let used = used_members(text, test.node, &members);
        Some(TestMethod {
            class: names_around(text, test.node).into_iter().next()?,
            name: field(text, test.node, "name").into(),
            name_span: test.node.child_by_field_name("name")?.byte_range().into(),
            lines: lines_with_comments(text, test.node),
            strings: strings
                .iter()
                .filter(|(_, span)| used.iter().any(|member| member.meets(*span)))
                .cloned()
                .collect(),
        })
    };
    let is_enabled = |node: Node<'_>| successors(Some(node), Node::parent).all(|around| runs(text, around));
    members
        .iter()
        .filter(|member| is_test_method(text, member.node) && is_enabled(member.node))
        .filter_map(test_method)
        .collect()
}

fn used_members(text: &str, test: Node<'_>, members: &[MemberWords<'_>]) -> Vec<Span> {
    let is_set_up = |node: Node<'_>| {
        successors(test.parent(), Node::parent).any(|body| Some(body) == node.parent())
            && annotation_names(text, node).any(|name| name.starts_with("Before"))
    };
    let (mut due, mut rest): (Vec<&MemberWords<'_>>, Vec<&MemberWords<'_>>) =
        members.iter().partition(|member| member.node == test || is_set_up(member.node));
    let mut used = Vec::new();
    while let Some(member) = due.pop() {
        used.push(member.node.byte_range().into());
        due.extend(rest.extract_if(.., |other| other.names.iter().any(|name| member.words.contains(name))));
    }
    used
}

fn lines_with_comments<'t>(text: &str, method: Node<'t>) -> Span {
    let starts_its_line = |node: &Node<'_>| text[..node.start_byte()].trim_end_matches([' ', '\t']).ends_with('\n');
    let comment_above = |below: &Node<'t>| {
        let is_attached = |comment: &Node<'_>| comment.end_position().row + 1 == below.start_position().row;
        below.prev_sibling().filter(|above| is_comment(*above) && is_attached(above) && starts_its_line(above))
    };
    let first = successors(Some(method), comment_above).last().unwrap_or(method);
    let lines = lines_around(text, Span::new(first.start_byte(), method.end_byte()));
    let Some(above) = text[..lines.start].strip_suffix('\n') else { return lines };
    let above = above.trim_end_matches([' ', '\t', '\r']);
    Span::new(if above.ends_with('\n') { above.len() } else { lines.start }, lines.end)
}

impl<'t> MemberWords<'t> {
    fn of(text: &'t str, node: Node<'t>) -> Self {
        let declarators = parts(node).filter(|part| part.kind() == "variable_declarator");
        let names = declarators.chain([node]).map(|named| field(text, named, "name")).filter(|name| !name.is_empty());
        // `@MethodSource` names its method in a string.
        let words = descendants(node).filter(|part| matches!(part.kind(), "identifier" | "string_fragment"));
        Self { node, names: names.collect(), words: words.map(|word| &text[word.byte_range()]).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLASS: &str = r#"class WhipTest {
  static final String WHIP = "whip", FERN = "fern";
  static final String MOSS = "moss";

  @BeforeEach
  void setUp() { log("start"); }

  /** Why. */
  @Test
  void hurts() { play(); }

  @Disabled @Test void sleeps() { play(); }

  @ParameterizedTest @CsvSource("reed, 2") void blocks(String id, int block) {}

  void play() { use(MOSS); }
}
"#;

    #[test]
    fn a_test_uses_the_strings_of_its_helpers_constants_rows_and_set_up() {
        let uses = |method: &TestMethod| ["whip", "moss", "start", "reed"].map(|id| method.place_of(id).is_some());
        let found: Vec<_> = test_methods(CLASS).iter().map(|method| (method.name.clone(), uses(method))).collect();
        assert_eq!(
            found,
            [("hurts".into(), [false, true, true, false]), ("blocks".into(), [false, false, true, true])]
        );
    }

    #[test]
    fn a_test_goes_with_its_comment_and_one_blank_line() {
        for end in ["\n", "\r\n"] {
            let text = CLASS.replace('\n', end);
            let deleted = "\n  /** Why. */\n  @Test\n  void hurts() { play(); }\n".replace('\n', end);
            assert_eq!(text[test_methods(&text)[0].lines.range()], deleted);
        }
    }
}
