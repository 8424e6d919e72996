//! Runs Java as far as its values can be known. Whatever is not understood is unknown, and
//! unknown asserts nothing.
//!
//! Code under a condition that we cannot decide is still run, but *in doubt*: whatever it assigns becomes unknown, and
//! what it asserts does not count.

mod assertions;
mod calls;
mod changes;
mod collections;
mod expressions;
mod real_cards;
mod sharing;
mod statements;
mod symbol;

use std::collections::{BTreeSet, HashMap, HashSet};

use tree_sitter::Node;

use super::test_facts::{EffectRead, Literal, TestFacts};
use super::tree::{field_names, has_modifier, members, parts};
use crate::syntax::Span;
use sharing::UseCounts;
pub use symbol::Symbol;
use symbol::{Condition, List};

/// A test of the game takes a few thousand steps.
const MAX_STEPS: usize = 1_000_000;
const MAX_DEPTH: usize = 100;

pub struct Evaluator<'t> {
    pub text: &'t str,
    root: Node<'t>,
    scopes: Vec<Scope<'t>>,
    lists: Vec<List<'t>>,
    loads: Vec<Load>,
    /// The file's methods, and its classes and records, by name.
    methods: HashMap<&'t str, Vec<Node<'t>>>,
    classes: HashMap<&'t str, Node<'t>>,
    /// By a class's node, and whether they set up the class or one of its objects.
    initializers: HashMap<(usize, bool), Vec<Node<'t>>>,
    /// Names that several of the file's classes have as a field. We do not work out which one is meant.
    ambiguous_fields: HashSet<&'t str>,
    /// The methods that have been called and have not returned.
    running: Vec<Node<'t>>,
    /// Real cards that have gone where we cannot follow, such as into another object.
    escaped: Vec<Symbol<'t>>,
    /// The scope of the fields, in which every method starts.
    object: usize,
    /// How many conditions around the present code are unknown.
    doubts: usize,
    /// An assumption may have ended the test.
    may_have_ended: bool,
    steps: usize,
    depth: usize,
    is_exhausted: bool,
    asserted: Vec<Condition>,
    effect_reads: HashMap<String, Vec<EffectRead>>,
    /// The statement of the outermost method that is running.
    test_statement: Span,
    id_literals: BTreeSet<Span>,
    uses: UseCounts,
    /// The effect types whose `usesDuration()` is true, if that is known.
    pub lasting_effects: Option<HashSet<String>>,
}

struct Scope<'t> {
    parent: Option<usize>,
    names: Vec<(&'t str, Symbol<'t>)>,
    holds_fields: bool,
    /// How many undecided conditions were open when the scope began. An assignment under more of them may not happen.
    doubts: usize,
}

/// The scope that has a name, and its place there.
struct Binding {
    scope: usize,
    index: usize,
}

/// What has been done to the cards from one call of the loader.
#[derive(Clone, Default)]
struct Load {
    /// A static field holds them, so the tests share them, in any order.
    is_shared: bool,
    changed_cards: HashSet<String>,
    is_changed: bool,
}

impl<'t> Evaluator<'t> {
    pub fn new(text: &'t str, root: Node<'t>) -> Self {
        let (mut methods, mut classes): (HashMap<&str, Vec<Node<'_>>>, HashMap<&str, Node<'_>>) = Default::default();
        let (mut fields, mut ambiguous_fields) = (HashSet::new(), HashSet::new());
        let mut declarations: Vec<Node<'_>> = parts(root).collect();
        while let Some(node) = declarations.pop() {
            let Some(name) = node.child_by_field_name("name").map(|name| &text[name.byte_range()]) else { continue };
            if node.kind() == "method_declaration" {
                methods.entry(name).or_default().push(node);
            } else if matches!(node.kind(), "class_declaration" | "record_declaration") {
                classes.insert(name, node);
                ambiguous_fields.extend(field_names(text, node).filter(|&field| !fields.insert(field)));
                declarations.extend(members(node));
            }
        }
        Self {
            text,
            root,
            scopes: vec![Scope { parent: None, names: Vec::new(), holds_fields: false, doubts: 0 }],
            lists: Vec::new(),
            loads: Vec::new(),
            methods,
            classes,
            initializers: HashMap::new(),
            ambiguous_fields,
            running: Vec::new(),
            escaped: Vec::new(),
            object: 0,
            doubts: 0,
            may_have_ended: false,
            steps: 0,
            depth: 0,
            is_exhausted: false,
            asserted: Vec::new(),
            effect_reads: HashMap::new(),
            test_statement: Span::default(),
            id_literals: BTreeSet::new(),
            uses: UseCounts::default(),
            lasting_effects: None,
        }
    }

    pub fn source(&self, node: Node<'_>) -> &'t str {
        &self.text[node.byte_range()]
    }

    pub fn methods_named(&self, name: &str) -> &[Node<'t>] {
        self.methods.get(name).map_or(&[], Vec::as_slice)
    }

    /// Gives the class's static fields their values, then runs `prepare`. All later tests share the result.
    pub fn load_class(&mut self, class: Node<'t>, with_object: bool, prepare: &[Node<'t>]) {
        let first = self.loads.len();
        self.set_fields(class, true);
        if with_object {
            self.set_fields(class, false);
        }
        prepare.iter().for_each(|&method| drop(self.run(method, Vec::new())));
        self.loads[first..].iter_mut().for_each(|load| load.is_shared = true);
    }

    /// Runs `steps` with new objects of these classes, the outermost first.
    pub fn with_objects(&mut self, classes: &[Node<'t>], steps: impl FnOnce(&mut Self)) {
        let (outer, may_have_ended) = (self.object, self.may_have_ended);
        for &class in classes {
            self.set_fields(class, false);
        }
        steps(self);
        (self.object, self.may_have_ended) = (outer, may_have_ended);
    }

    /// The text literals of each list that has been made of nothing else.
    pub fn lists_of_text(&self) -> impl Iterator<Item = Vec<&Literal>> {
        self.lists.iter().filter_map(|list| list.items.iter().map(Symbol::as_text).collect())
    }

    pub fn into_test_facts(self) -> TestFacts {
        let mut test_facts =
            TestFacts { is_partial: self.is_exhausted, id_literals: self.id_literals.clone(), ..TestFacts::default() };
        // Another test may change shared cards before this one runs.
        let holds = |condition: &&Condition| !self.loads[condition.load()].is_shared || self.is_untouched(condition);
        self.asserted.iter().filter(holds).for_each(|condition| condition.add_to(&mut test_facts));
        test_facts.required_ids.sort_by_key(|&(_, span)| span);
        test_facts.required_ids.dedup();
        self.note_shared_places(&mut test_facts);
        TestFacts { effect_reads: self.effect_reads, ..test_facts }
    }

    fn set_fields(&mut self, class: Node<'t>, of_class: bool) {
        self.object = self.scope(self.object);
        self.scopes[self.object].holds_fields = true;
        // Each test gets a new object, so the class's members are looked through only once.
        let initializers = self.initializers.entry((class.id(), of_class)).or_insert_with(|| {
            let runs = |member: &Node<'t>| match member.kind() {
                "field_declaration" => has_modifier(*member, "static") == of_class,
                kind => kind == if of_class { "static_initializer" } else { "constructor_declaration" },
            };
            members(class).filter(runs).collect()
        });
        for member in initializers.clone() {
            match member.kind() {
                "field_declaration" => self.declare(member, self.object),
                "static_initializer" => parts(member).for_each(|block| drop(self.statement(block, self.object))),
                _ => drop(self.run(member, Vec::new())),
            }
        }
    }

    fn scope(&mut self, parent: usize) -> usize {
        self.scopes.push(Scope { parent: Some(parent), names: Vec::new(), holds_fields: false, doubts: self.doubts });
        self.scopes.len() - 1
    }

    fn find(&self, name: &str, scope: usize) -> Option<Binding> {
        let mut scopes = std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent);
        scopes.find_map(|scope| {
            Some(Binding { scope, index: self.scopes[scope].names.iter().rposition(|(known, _)| *known == name)? })
        })
    }

    fn get(&mut self, name: &str, scope: usize) -> Option<Symbol<'t>> {
        let Binding { scope, index } = self.find(name, scope)?;
        let value = self.scopes[scope].names[index].1.clone();
        let is_ambiguous = self.scopes[scope].holds_fields && self.ambiguous_fields.contains(name);
        Some(if is_ambiguous { self.lose(value) } else { value })
    }

    fn set(&mut self, name: &str, scope: usize, value: Symbol<'t>) {
        if let Some(Binding { scope, index }) = self.find(name, scope) {
            let is_certain = self.doubts <= self.scopes[scope].doubts;
            if !is_certain {
                self.lose(self.scopes[scope].names[index].1.clone());
            }
            self.scopes[scope].names[index].1 = if is_certain { value } else { self.lose(value) };
        }
    }

    fn in_doubt<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.doubts += 1;
        let result = run(self);
        self.doubts -= 1;
        result
    }

    /// Runs one step within the budget. Code that is not run might have changed anything.
    fn step<T>(&mut self, otherwise: T, run: impl FnOnce(&mut Self) -> T) -> T {
        self.steps += 1;
        if self.steps > MAX_STEPS || self.depth > MAX_DEPTH {
            (self.is_exhausted, self.may_have_ended) = (true, true);
            return otherwise;
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }
}
