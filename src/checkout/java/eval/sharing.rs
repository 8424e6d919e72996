//! Decides which of a test's literals can be changed without changing anything else.
//!
//! With `int BLOCK = 5`, `assertEquals(BLOCK, base)` and `assertEquals(BLOCK + 2, upgrade)`, a new `5` would fix the
//! first assertion and break the second. So every use of a value is counted. A span is *shared* if its value has more
//! uses than the assertions that we know of, or if code that we have not evaluated can reach it, such as a disabled
//! test or another class.

use std::collections::{BTreeSet, HashSet};

use super::evaluator::Evaluator;
use super::symbol::Symbol;
use crate::cards::facts::{Literal, TestFacts, simple_name};
use crate::cards::syntax::Span;
use crate::checkout::java::node::{JavaNode, declarators, descendants, is_member, parts};

/// A trail that a loop or a recursion keeps growing is cut off here.
const MAX_TRAIL: usize = 8;

/// Java keeps the two kinds apart, so a variable may be named like a method.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum MemberName<'t> {
    Variable(&'t str),
    Method(&'t str),
}

/// A field or a method.
#[derive(Clone, Copy)]
struct ClassMember<'t> {
    name: MemberName<'t>,
    node: JavaNode<'t>,
    /// Another class may use it.
    is_open_to_others: bool,
}

impl<'t> Evaluator<'t> {
    pub(super) fn read_name(&mut self, name: JavaNode<'t>) -> &'t str {
        self.read_names.insert(name.start_byte());
        name.text()
    }

    /// The value of the name at `span`, which joins its trail.
    pub(super) fn extend_trail(&mut self, mut value: Symbol<'t>, span: Span) -> Symbol<'t> {
        match &mut value {
            Symbol::Literal(Literal { trail, .. }) if (1..MAX_TRAIL).contains(&trail.len()) => trail.push(span),
            // This time the name stands for something else, as a loop's counter does in its second round.
            _ => *self.use_counts.entry(span).or_default() += 1,
        }
        value
    }

    /// Counts a use of the value, and of all that it holds.
    pub(super) fn note_use(&mut self, value: &Symbol<'t>) {
        let (mut due, mut seen_lists) = (vec![value], HashSet::new());
        while let Some(value) = due.pop() {
            self.steps += 1;
            match value {
                Symbol::Literal(literal) => {
                    literal.trail.iter().for_each(|&span| *self.use_counts.entry(span).or_default() += 1)
                }
                Symbol::List(index) if seen_lists.insert(index) => due.extend(&self.lists[*index].items),
                Symbol::Object { fields, .. } => due.extend(fields.iter().map(|(_, field)| field)),
                _ => {}
            }
        }
    }

    pub(super) fn note_shared_places(&self, root: JavaNode<'t>, test_facts: &mut TestFacts) {
        let assertions = test_facts.assertions.iter().enumerate().map(|(index, it)| (Some(index), &it.expected));
        let mut expected: Vec<&Literal> = Vec::new();
        for (user, literal) in assertions.chain(test_facts.counts.iter().map(|count| (None, count))) {
            literal.trail.iter().for_each(|&span| test_facts.users.entry(span).or_default().push(user));
            expected.push(literal);
        }
        if test_facts.users.is_empty() {
            return;
        }
        let members = members_of(root);
        let mut unread = mentions_in(root);
        unread.retain(|(start, _)| !self.read_names.contains(start));
        let unread = unread.into_iter().map(|(_, name)| name).collect();
        let mut shared = self.places_in(&self.reached_from(unread, &members), &expected);
        for (&span, users) in &test_facts.users {
            if self.is_exhausted || self.use_counts.get(&span) > Some(&users.len()) {
                shared.insert(span);
            }
        }

        let open = members.iter().filter(|member| member.is_open_to_others).map(|member| member.name).collect();
        let shared_with_other_classes = self.places_in(&self.reached_from(open, &members), &expected);
        (test_facts.shared, test_facts.shared_with_other_classes) = (shared, shared_with_other_classes);
    }

    /// The members with these names, and those that they name.
    fn reached_from(&self, mut names: HashSet<MemberName<'t>>, members: &[ClassMember<'t>]) -> Vec<ClassMember<'t>> {
        let (mut rest, mut reached) = (members.to_vec(), Vec::new());
        while !names.is_empty() {
            let new: Vec<ClassMember<'t>> = rest.extract_if(.., |member| names.contains(&member.name)).collect();
            names = new.iter().flat_map(|member| mentions_in(member.node)).map(|(_, name)| name).collect();
            reached.extend(new);
        }
        reached
    }

    /// The places on the way of these values that belong to one of the members.
    fn places_in(&self, members: &[ClassMember<'t>], expected: &[&Literal]) -> BTreeSet<Span> {
        let names: HashSet<MemberName<'t>> = members.iter().map(|member| member.name).collect();
        // A field can get its value elsewhere, as in a `@BeforeEach`.
        let names_a_field = |span: &Span| names.contains(&MemberName::Variable(simple_name(&self.text[span.range()])));
        let all: BTreeSet<Span> = expected.iter().flat_map(|literal| &literal.trail).copied().collect();
        let inside = |member: &ClassMember<'t>| {
            all.range(Span::empty(member.node.start_byte())..Span::empty(member.node.end_byte())).copied()
        };
        let mut places: BTreeSet<Span> = members.iter().flat_map(inside).collect();
        for Literal { trail, .. } in expected {
            places.extend(&trail[..trail.iter().rposition(names_a_field).unwrap_or(0)]);
        }
        places
    }
}

fn members_of(root: JavaNode<'_>) -> Vec<ClassMember<'_>> {
    let mut members = Vec::new();
    for node in descendants(root).filter(is_member) {
        let is_private = node.has_modifier("private");
        if node.kind() == "method_declaration" {
            // Only JUnit calls a test or its set-up.
            let is_open_to_others = !is_private && node.annotations().next().is_none();
            members.push(ClassMember { name: MemberName::Method(node.name()), node, is_open_to_others });
        }
        for node in declarators(node) {
            members.push(ClassMember { name: MemberName::Variable(node.name()), node, is_open_to_others: !is_private });
        }
    }
    members
}

/// Each name that this code uses, with where it starts. A declaration is no use.
fn mentions_in<'t>(code: JavaNode<'t>) -> Vec<(usize, MemberName<'t>)> {
    let (mut declared, mut called, mut mentions) = (HashSet::new(), HashSet::new(), Vec::new());
    // A node comes before its parts, so a name's role is known by the time that it comes.
    for node in descendants(code) {
        let name_start = || node.field("name").map(|name| name.start_byte());
        match node.kind() {
            "method_declaration" | "variable_declarator" | "formal_parameter" | "enhanced_for_statement" => {
                declared.extend(name_start());
            }
            "method_invocation" => called.extend(name_start()),
            "method_reference" => called.extend(parts(node).skip(1).last().map(|name| name.start_byte())),
            "identifier" if !declared.contains(&node.start_byte()) => {
                let name = if called.contains(&node.start_byte()) { MemberName::Method } else { MemberName::Variable };
                mentions.push((node.start_byte(), name(node.text())));
            }
            _ => {}
        }
    }
    mentions
}
