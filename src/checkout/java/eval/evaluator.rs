//! The evaluator's state: its scopes, its limits and what the code has asserted so far.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::symbol::{Condition, List, Symbol};
use crate::cards::facts::{EffectRead, Literal, TestFacts};
use crate::cards::syntax::Span;
use crate::checkout::java::node::{JavaNode, field_names, members, parts};

/// A test of the game takes a few thousand steps.
const MAX_STEPS: usize = 1_000_000;
const MAX_DEPTH: usize = 100;

#[derive(Default)]
pub struct Evaluator<'t> {
    pub text: &'t str,
    pub(super) scopes: Vec<Scope<'t>>,
    pub(super) lists: Vec<List<'t>>,
    pub(super) loads: Vec<LoadState>,
    /// The file's methods, and its classes and records, by name.
    pub(super) methods: HashMap<&'t str, Vec<JavaNode<'t>>>,
    pub(super) classes: HashMap<&'t str, JavaNode<'t>>,
    /// Each class's initializers, by the id of its node and by whether they are static.
    pub(super) initializers: HashMap<(usize, bool), Vec<JavaNode<'t>>>,
    /// Names that several of the file's classes have as a field. We do not work out which one is meant.
    pub(super) ambiguous_fields: HashSet<&'t str>,
    /// The methods that have been called and have not returned.
    pub(super) running: Vec<JavaNode<'t>>,
    /// Real cards that we can no longer track, such as those stored in another object.
    pub(super) escaped: Vec<Symbol<'t>>,
    /// The scope of the fields, in which every method starts.
    pub(super) object: usize,
    /// How many conditions around the present code are unknown.
    pub(super) uncertain_depth: usize,
    /// An assumption may have ended the test, so later assertions do not count.
    pub(super) may_have_ended: bool,
    pub(super) steps: usize,
    pub(super) depth: usize,
    pub(super) is_exhausted: bool,
    pub(super) asserted: Vec<Condition>,
    pub(super) effect_reads: HashMap<String, Vec<EffectRead>>,
    /// The statement of the outermost method that is running.
    pub(super) test_statement: Span,
    pub(super) id_literals: BTreeSet<Span>,
    /// How often the value that came through each span was compared, calculated with or passed to unknown code.
    pub(super) use_counts: HashMap<Span, usize>,
    /// The start of each name that has been evaluated.
    pub(super) read_names: HashSet<usize>,
    /// The effect types whose `usesDuration()` is true, if that is known.
    pub lasting_effects: Option<HashSet<String>>,
}

#[derive(Default)]
pub(super) struct Scope<'t> {
    parent: Option<usize>,
    pub names: Vec<(&'t str, Symbol<'t>)>,
    holds_fields: bool,
    /// How many undecided conditions were open when the scope began. An assignment under more of them may not happen.
    uncertain_depth: usize,
}

/// What has been done to the cards from one call of the loader.
#[derive(Clone, Default)]
pub(super) struct LoadState {
    /// A static field holds them, so the tests share them, in any order.
    pub is_shared: bool,
    pub changed_cards: HashSet<String>,
    pub is_changed: bool,
}

impl<'t> Evaluator<'t> {
    pub fn new(root: JavaNode<'t>) -> Self {
        let mut new = Self { text: root.file, scopes: vec![Scope::default()], ..Self::default() };
        let (mut fields, mut declarations) = (HashSet::new(), Vec::from_iter(parts(root)));
        while let Some(node) = declarations.pop() {
            if node.kind() == "method_declaration" {
                new.methods.entry(node.name()).or_default().push(node);
            } else if matches!(node.kind(), "class_declaration" | "record_declaration") {
                new.classes.insert(node.name(), node);
                new.ambiguous_fields.extend(field_names(node).filter(|&field| !fields.insert(field)));
                declarations.extend(members(node));
            }
        }
        new
    }

    pub fn methods_named(&self, name: &str) -> &[JavaNode<'t>] {
        self.methods.get(name).map_or(&[], Vec::as_slice)
    }

    /// Gives the class's static fields their values, then runs `prepare`. All later tests share the result.
    pub fn load_class(&mut self, class: JavaNode<'t>, with_object: bool, prepare: &[JavaNode<'t>]) {
        let first = self.loads.len();
        self.set_fields(class, true);
        if with_object {
            self.set_fields(class, false);
        }
        prepare.iter().for_each(|&method| drop(self.run(method, Vec::new())));
        self.loads[first..].iter_mut().for_each(|load| load.is_shared = true);
    }

    /// Runs `steps` with new objects of these classes, the outermost first.
    pub fn with_objects(&mut self, classes: &[JavaNode<'t>], steps: impl FnOnce(&mut Self)) {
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

    pub fn into_test_facts(self, root: JavaNode<'t>) -> TestFacts {
        let mut test_facts =
            TestFacts { is_partial: self.is_exhausted, id_literals: self.id_literals.clone(), ..TestFacts::default() };
        // Another test may change shared cards before this one runs.
        let holds = |condition: &&Condition| !self.loads[condition.load()].is_shared || self.is_untouched(condition);
        self.asserted.iter().filter(holds).for_each(|condition| condition.add_to(&mut test_facts));
        test_facts.required_ids.sort_by_key(|&(_, span)| span);
        test_facts.required_ids.dedup();
        self.note_shared_places(root, &mut test_facts);
        TestFacts { effect_reads: self.effect_reads, ..test_facts }
    }

    fn set_fields(&mut self, class: JavaNode<'t>, of_class: bool) {
        self.object = self.scope(self.object);
        self.scopes[self.object].holds_fields = true;
        // Each test gets a new object, so the class's members are looked through only once.
        let initializers = self.initializers.entry((class.id(), of_class)).or_insert_with(|| {
            let runs = |member: &JavaNode<'t>| match member.kind() {
                "field_declaration" => member.has_modifier("static") == of_class,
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

    pub(super) fn scope(&mut self, parent: usize) -> usize {
        self.scopes.push(Scope { parent: Some(parent), uncertain_depth: self.uncertain_depth, ..Scope::default() });
        self.scopes.len() - 1
    }

    /// The scope that has a name, and the name's index there.
    fn find(&self, name: &str, scope: usize) -> Option<(usize, usize)> {
        let mut scopes = std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent);
        scopes.find_map(|scope| Some((scope, self.scopes[scope].names.iter().rposition(|(known, _)| *known == name)?)))
    }

    pub(super) fn get(&mut self, name: &str, scope: usize) -> Option<Symbol<'t>> {
        let (scope, index) = self.find(name, scope)?;
        let value = self.scopes[scope].names[index].1.clone();
        let is_ambiguous = self.scopes[scope].holds_fields && self.ambiguous_fields.contains(name);
        Some(if is_ambiguous { self.escape(value) } else { value })
    }

    pub(super) fn set(&mut self, name: &str, scope: usize, value: Symbol<'t>) {
        if let Some((scope, index)) = self.find(name, scope) {
            let is_certain = self.uncertain_depth <= self.scopes[scope].uncertain_depth;
            if !is_certain {
                self.escape(self.scopes[scope].names[index].1.clone());
            }
            self.scopes[scope].names[index].1 = if is_certain { value } else { self.escape(value) };
        }
    }

    pub(super) fn as_uncertain<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.uncertain_depth += 1;
        let result = run(self);
        self.uncertain_depth -= 1;
        result
    }

    /// Runs one step within the budget. Code that is not run might have changed anything.
    pub(super) fn step<T>(&mut self, otherwise: T, run: impl FnOnce(&mut Self) -> T) -> T {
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
