//! Runs a file's tests as JUnit would, for what they assert about the real cards.

use tree_sitter::Node;

use super::eval::Evaluator;
use super::test_facts::TestFacts;
use super::tree::{annotations, has_modifier, members, parts, simple_name};

const TESTS: [&str; 3] = ["Test", "RepeatedTest", "ParameterizedTest"];
const MAX_NESTING: usize = 8;

/// The build may leave out a `@Tag`, so such tests run only if `runs_tagged` is set.
pub fn run_tests(text: &str, root: Node<'_>, runs_tagged: bool) -> TestFacts {
    // A mock of the loader gives the tests other cards. JUnit 4 has other rules, and runs only in some builds.
    if text.contains("mockStatic(CardConfigLoader") || text.contains("import org.junit.Test;") {
        return TestFacts::default();
    }
    let mut evaluator = Evaluator::new(text, root);
    for class in parts(root).filter(|class| class.kind() == "class_declaration") {
        run_class(&mut evaluator, &[class], runs_tagged);
    }
    evaluator.into_test_facts()
}

/// Whether the file's class is one whose tests JUnit is sure to run.
pub fn is_enabled(text: &str, root: Node<'_>) -> bool {
    parts(root).filter(|class| class.kind() == "class_declaration").any(|class| runs(text, class))
}

/// Runs the tests of the last class, which the others enclose.
fn run_class<'t>(evaluator: &mut Evaluator<'t>, classes: &[Node<'t>], runs_tagged: bool) {
    let text = evaluator.text;
    let Some(&class) =
        classes.last().filter(|&&class| is_understood(text, class, runs_tagged) && classes.len() <= MAX_NESTING)
    else {
        return;
    };
    let marked = |class: Node<'t>, marks: &[&str]| -> Vec<Node<'t>> {
        members(class).filter(|&member| annotation_names(text, member).any(|name| marks.contains(&name))).collect()
    };
    // With one object for all tests, its fields are shared as static ones are.
    let is_one_object = annotations(class).any(|annotation| text[annotation.byte_range()].contains("PER_CLASS"));
    evaluator.load_class(class, is_one_object, &marked(class, &["BeforeAll"]));
    let objects = if is_one_object { &classes[..classes.len() - 1] } else { classes };
    let set_up: Vec<Node<'t>> = classes.iter().flat_map(|&class| marked(class, &["BeforeEach"])).collect();
    for test in marked(class, &TESTS) {
        if is_understood(text, test, runs_tagged)
            && test.child_by_field_name("type").is_some_and(|kind| kind.kind() == "void_type")
        {
            evaluator.with_objects(objects, |evaluator| {
                set_up.iter().chain([&test]).for_each(|&method| drop(evaluator.run(method, Vec::new())))
            });
        }
    }
    for nested in marked(class, &["Nested"]) {
        evaluator.with_objects(&[], |evaluator| run_class(evaluator, &[classes, &[nested]].concat(), runs_tagged));
    }
}

/// JUnit passes over a private or static test. A class that inherits has methods and set-up in another file.
fn is_understood(text: &str, declaration: Node<'_>, runs_tagged: bool) -> bool {
    runs(text, declaration)
        && !["private", "static"].iter().any(|modifier| has_modifier(declaration, modifier))
        && (runs_tagged || !annotation_names(text, declaration).any(|name| name == "Tag"))
        && !["superclass", "interfaces"].iter().any(|part| declaration.child_by_field_name(part).is_some())
}

pub fn is_test_method(text: &str, member: Node<'_>) -> bool {
    annotation_names(text, member).any(|name| TESTS.contains(&name) || name == "TestFactory")
}

pub fn runs(text: &str, declaration: Node<'_>) -> bool {
    let is_condition = |name: &str| name.starts_with("Disabled") || name.starts_with("Enabled") || name == "Ignore";
    !has_modifier(declaration, "abstract") && !annotation_names(text, declaration).any(is_condition)
}

pub fn annotation_names<'t>(text: &'t str, declaration: Node<'_>) -> impl Iterator<Item = &'t str> {
    annotations(declaration)
        .filter_map(|annotation| Some(simple_name(&text[annotation.child_by_field_name("name")?.byte_range()])))
}
