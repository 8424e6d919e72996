//! A file's test methods, and the strings that each one uses.

use std::collections::HashSet;
use std::iter::successors;

use itertools::Itertools;

use super::file::JavaFile;
use super::junit::{is_enabled, is_test_method};
use super::node::{JavaNode, declarators, descendants, is_comment, reachable};
use super::scan::lines_around;
use crate::cards::syntax::Span;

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
    node: JavaNode<'t>,
    names: Vec<&'t str>,
    words: HashSet<&'t str>,
}

impl TestMethod {
    pub fn place_of(&self, string: &str) -> Option<Span> {
        self.strings.iter().find(|(text, _)| text == string).map(|&(_, span)| span)
    }
}

impl JavaFile {
    /// The test methods that are not disabled.
    pub fn test_methods(&self) -> Vec<TestMethod> {
        let members = self.members().map(MemberWords::of).collect_vec();
        let strings = self.strings().collect_vec();
        let test_method = |test: JavaNode| {
            let is_own_set_up =
                |node: JavaNode| node.is_set_up() && test.ancestors().skip(1).any(|body| Some(body) == node.parent());
            let is_start = |member: &MemberWords| member.node == test || is_own_set_up(member.node);
            let used =
                reachable(&members, is_start, |user, other| other.names.iter().any(|name| user.words.contains(name)));
            let is_used = |(_, span): &&(String, Span)| used.iter().any(|member| member.node.span().meets(*span));
            Some(TestMethod {
                class: test.enclosing_names().into_iter().next()?,
                name: test.name().into(),
                name_span: test.field("name")?.span(),
                lines: lines_with_comments(&self.text, test),
                strings: strings.iter().filter(is_used).cloned().collect(),
            })
        };
        let tests = members.iter().map(|member| member.node).filter(|&node| is_test_method(node));
        tests.filter(|test| test.ancestors().all(is_enabled)).filter_map(test_method).collect()
    }
}

fn lines_with_comments<'t>(text: &str, method: JavaNode<'t>) -> Span {
    let starts_its_line = |node: &JavaNode| text[..node.start_byte()].trim_end_matches([' ', '\t']).ends_with('\n');
    let comment_above = |below: &JavaNode<'t>| {
        let is_attached = |comment: &JavaNode| comment.end_position().row + 1 == below.start_position().row;
        below.prev_sibling().filter(|above| is_comment(*above) && is_attached(above) && starts_its_line(above))
    };
    let first = successors(Some(method), comment_above).last().unwrap_or(method);
    let lines = lines_around(text, Span::new(first.start_byte(), method.end_byte()));
    let Some(above) = text[..lines.start].strip_suffix('\n') else { return lines };
    let above = above.trim_end_matches([' ', '\t', '\r']);
    Span::new(if above.ends_with('\n') { above.len() } else { lines.start }, lines.end)
}

impl<'t> MemberWords<'t> {
    fn of(node: JavaNode<'t>) -> Self {
        let names = declarators(node).chain([node]).map(JavaNode::name).filter(|name| !name.is_empty());
        // `@MethodSource` names its method in a string.
        let words = descendants(node).filter(|part| matches!(part.kind(), "identifier" | "string_fragment"));
        Self { node, names: names.collect(), words: words.map(JavaNode::text).collect() }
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
        let found: Vec<_> =
            JavaFile::new(CLASS).test_methods().iter().map(|method| (method.name.clone(), uses(method))).collect();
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
            assert_eq!(text[JavaFile::new(&text).test_methods()[0].lines.range()], deleted);
        }
    }
}
