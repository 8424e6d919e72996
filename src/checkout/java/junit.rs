//! Evaluates a file's tests as JUnit would run them, to find what they assert about the real cards.

use itertools::Itertools;
use memchr::memmem;

use super::eval::Evaluator;
use super::file::JavaFile;
use super::members::PENDING_SET;
use super::node::{JavaNode, members};
use crate::cards::facts::{ListFault, TestFacts};

pub const DECK_FACTORY: &str = "PlayerDeckFactory.java";
/// A file that has none of these words says nothing about the real cards, so it is not parsed.
const SIGNS: [&str; 2] = ["loadCards", PENDING_SET];
const TESTS: [&str; 3] = ["Test", "RepeatedTest", "ParameterizedTest"];
const MAX_NESTING: usize = 8;

impl JavaFile {
    /// What the file with this name says about the real cards. `None` if it never mentions them.
    pub fn test_facts(&self, name: &str) -> Option<TestFacts> {
        let is_deck_factory = name == DECK_FACTORY;
        if !is_deck_factory && !SIGNS.iter().any(|sign| memmem::find(self.text.as_bytes(), sign.as_bytes()).is_some()) {
            return None;
        }
        let faults = self.faults();
        let mut test_facts = match self.root() {
            // Both sides of a conflict would be read as one.
            _ if faults.iter().any(|(fault, _)| *fault == ListFault::Conflict) => TestFacts::default(),
            Some(root) if is_deck_factory => self.starter_decks(root),
            Some(root) => self.run_tests(root, false),
            None => TestFacts { is_partial: true, ..TestFacts::default() },
        };
        // The pending list has a rule of its own.
        if let Some(pending) = self.pending_arguments() {
            test_facts.required_ids.retain(|&(_, span)| !pending.meets(span));
            test_facts.assertions.retain(|assertion| !pending.meets(assertion.card_span));
        }
        Some(TestFacts { faults, ..test_facts })
    }

    /// Whether JUnit runs the tests of this file, which it does unless its class is disabled.
    pub fn is_enabled_test(&self) -> bool {
        !self.text.contains("abled") || self.root().is_none() || self.classes().any(is_enabled)
    }

    /// The build may leave out a `@Tag`, so such tests run only if `runs_tagged` is set.
    pub(super) fn run_tests(&self, root: JavaNode, runs_tagged: bool) -> TestFacts {
        // A mock of the loader gives the tests other cards. JUnit 4 has other rules, and runs only in some builds.
        if self.text.contains("mockStatic(CardConfigLoader") || self.text.contains("import org.junit.Test;") {
            return TestFacts::default();
        }
        let mut evaluator = Evaluator::new(root);
        self.classes().for_each(|class| run_class(&mut evaluator, &[class], runs_tagged));
        evaluator.into_test_facts(root)
    }

    /// Each list of ids in the deck factory is a starter deck.
    fn starter_decks(&self, root: JavaNode) -> TestFacts {
        let mut evaluator = Evaluator::new(root);
        for class in self.classes() {
            let methods = members(class).filter(|member| member.kind() == "method_declaration");
            evaluator.load_class(class, false, &methods.collect_vec());
        }
        let decks =
            evaluator.lists_of_text().filter(|ids| ids.iter().all(|id| id.text().is_some_and(looks_like_an_id)));
        let ids = decks.flatten().filter_map(|id| Some((id.text()?.to_owned(), id.span())));
        TestFacts { required_ids: ids.sorted_by_key(|&(_, span)| span).dedup().collect(), ..TestFacts::default() }
    }
}

fn looks_like_an_id(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_')
}

/// Runs the tests of the last class, which the others enclose.
fn run_class<'t>(evaluator: &mut Evaluator<'t>, classes: &[JavaNode<'t>], runs_tagged: bool) {
    let class = classes[classes.len() - 1];
    if !is_understood(class, runs_tagged) || classes.len() > MAX_NESTING {
        return;
    }
    let marked = |class: JavaNode<'t>, marks: &[&str]| -> Vec<JavaNode<'t>> {
        members(class).filter(|&member| member.annotation_names().any(|name| marks.contains(&name))).collect()
    };
    // With one object for all tests, its fields are shared as static ones are.
    let is_one_object = class.annotations().any(|annotation| annotation.text().contains("PER_CLASS"));
    evaluator.load_class(class, is_one_object, &marked(class, &["BeforeAll"]));
    let objects = if is_one_object { &classes[..classes.len() - 1] } else { classes };
    let set_up: Vec<JavaNode<'t>> = classes.iter().flat_map(|&class| marked(class, &["BeforeEach"])).collect();
    for test in marked(class, &TESTS) {
        if is_understood(test, runs_tagged) && test.field("type").is_some_and(|kind| kind.kind() == "void_type") {
            evaluator.with_objects(objects, |evaluator| {
                set_up.iter().chain([&test]).for_each(|&method| drop(evaluator.run(method, Vec::new())))
            });
        }
    }
    for nested in marked(class, &["Nested"]) {
        evaluator.with_objects(&[], |evaluator| run_class(evaluator, &[classes, &[nested]].concat(), runs_tagged));
    }
}

/// Whether we can evaluate a class or a test. JUnit skips a private or static test, and a class that inherits has
/// methods and set-up in another file.
fn is_understood(declaration: JavaNode, runs_tagged: bool) -> bool {
    is_enabled(declaration)
        && !["private", "static"].iter().any(|modifier| declaration.has_modifier(modifier))
        && (runs_tagged || !declaration.annotation_names().any(|name| name == "Tag"))
        && !["superclass", "interfaces"].iter().any(|part| declaration.field(part).is_some())
}

pub fn is_test_method(member: JavaNode) -> bool {
    member.annotation_names().any(|name| TESTS.contains(&name) || name == "TestFactory")
}

pub fn is_enabled(declaration: JavaNode) -> bool {
    let is_condition = |name: &str| name.starts_with("Disabled") || name.starts_with("Enabled") || name == "Ignore";
    !declaration.has_modifier("abstract") && !declaration.annotation_names().any(is_condition)
}
