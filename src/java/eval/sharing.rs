//! Which of a test's literals can be changed without changing anything else.
//!
//! With `int BLOCK = 5`, `assertEquals(BLOCK, base)` and `assertEquals(BLOCK + 2, upgrade)`, a new `5` would mend the
//! first assertion and break the second. So every use of a value is counted. A place is *shared* if its value has more
//! uses than the assertions that we know of, or if code that we have not run can reach it.

use std::collections::{BTreeSet, HashMap, HashSet};

use tree_sitter::Node;

use super::{Evaluator, Value};
use crate::java::test_facts::{Literal, TestFacts};
use crate::java::tree::{descendants, parts, simple_name};
use crate::syntax::Span;

/// A trail that a loop or a recursion keeps growing is cut off here.
const MAX_TRAIL: usize = 8;

#[derive(Default)]
pub struct Uses {
    /// How often the value that came through each place was compared, calculated with or handed to unknown code.
    counts: HashMap<Span, usize>,
    /// Where each name starts that has been evaluated.
    read_names: HashSet<usize>,
}

/// A field or a method.
struct Member<'t> {
    name: &'t str,
    name_start: usize,
    node: Node<'t>,
}

impl<'t> Evaluator<'t> {
    pub(super) fn read_name(&mut self, name: Node<'_>) -> &'t str {
        self.uses.read_names.insert(name.start_byte());
        self.source(name)
    }

    /// The value of the name at `span`, which joins its trail.
    pub(super) fn passed_on_at(&mut self, mut value: Value<'t>, span: Span) -> Value<'t> {
        match &mut value {
            Value::Literal(Literal { trail, .. }) if (1..MAX_TRAIL).contains(&trail.len()) => trail.push(span),
            // This time the name stands for something else, as a loop's counter does in its second round.
            _ => *self.uses.counts.entry(span).or_default() += 1,
        }
        value
    }

    /// Counts a use of the value, and of all that it holds.
    pub(super) fn note_use(&mut self, value: &Value<'t>) {
        let (mut due, mut seen_lists) = (vec![value], HashSet::new());
        while let Some(value) = due.pop() {
            self.steps += 1;
            match value {
                Value::Literal(literal) => {
                    literal.trail.iter().for_each(|&span| *self.uses.counts.entry(span).or_default() += 1)
                }
                Value::List(index) if seen_lists.insert(index) => due.extend(&self.lists[*index].items),
                Value::Made { fields, .. } => due.extend(fields.iter().map(|(_, field)| field)),
                _ => {}
            }
        }
    }

    pub(super) fn shared_places(&self, test_facts: &TestFacts) -> BTreeSet<Span> {
        let expected = test_facts.assertions.iter().map(|assertion| &assertion.expected).chain(&test_facts.counts);
        let mut asserted: HashMap<Span, usize> = HashMap::new();
        expected.clone().flat_map(|literal| &literal.trail).for_each(|&span| *asserted.entry(span).or_default() += 1);
        if asserted.is_empty() {
            return BTreeSet::new();
        }
        let exposed = self.members_reached_by_unread_code();
        let is_shared = |span: &Span| {
            self.is_exhausted
                || self.uses.counts.get(span) > asserted.get(span)
                || exposed.iter().any(|member| member.node.byte_range().contains(&span.start))
        };
        let mut shared: BTreeSet<Span> = asserted.keys().copied().filter(is_shared).collect();
        // A field can get its value elsewhere, as in a `@BeforeEach`.
        let names_exposed_field = |span: &Span| {
            let name = simple_name(&self.text[span.range()]);
            exposed.iter().any(|member| member.name == name && member.node.kind() == "variable_declarator")
        };
        for Literal { trail, .. } in expected {
            shared.extend(&trail[..trail.iter().rposition(names_exposed_field).unwrap_or(0)]);
        }
        shared
    }

    /// The members that are named where we have not been, such as in a disabled test, and those that they name.
    fn members_reached_by_unread_code(&self) -> Vec<Member<'t>> {
        let is_member = |node: &Node<'t>| matches!(node.kind(), "method_declaration" | "field_declaration");
        let nodes: Vec<Node<'t>> = descendants(self.root).filter(Node::is_named).collect();
        let declarators = nodes.iter().copied().filter(is_member).flat_map(|node| match node.kind() {
            "method_declaration" => vec![node],
            _ => parts(node).filter(|part| part.kind() == "variable_declarator").collect(),
        });
        let member = |node: Node<'t>| {
            let name = node.child_by_field_name("name")?;
            Some(Member { name: self.source(name), name_start: name.start_byte(), node })
        };
        let mut rest: Vec<Member<'t>> = declarators.filter_map(member).collect();
        let declared: HashSet<usize> = rest.iter().map(|member| member.name_start).collect();
        let is_use = |name: &Node<'t>| name.kind() == "identifier" && !declared.contains(&name.start_byte());
        let names_in = |node: Node<'t>| descendants(node).filter(is_use);
        let unread = nodes.into_iter().filter(is_use).filter(|name| !self.uses.read_names.contains(&name.start_byte()));
        let (mut names, mut reached): (HashSet<&str>, _) = (unread.map(|name| self.source(name)).collect(), Vec::new());
        while !names.is_empty() {
            let new: Vec<Member<'t>> = rest.extract_if(.., |member| names.contains(member.name)).collect();
            names = new.iter().flat_map(|member| names_in(member.node)).map(|name| self.source(name)).collect();
            reached.extend(new);
        }
        reached
    }
}
