//! The game's Java as plain facts, and edits that leave it as google-java-format would.

mod constant;
mod csv_source;
mod eval;
mod exhaustive_switch;
mod expected;
mod faults;
mod id_calls;
mod imports;
mod junit;
mod layout;
mod members;
mod provenance;
mod scan;
mod switches;
mod test_facts;
mod test_methods;
mod text_block;
mod tree;
mod validator;

pub use constant::Constant;
pub use csv_source::{cells_holding, csv_cells};
pub use exhaustive_switch::{ExhaustiveSwitch, exhaustive_switches};
pub use expected::{CallSite, JavaFile, Written, expected_literals};
pub use id_calls::{IdCall, as_json_array, id_calls, may_list_ids};
pub use imports::{lost_imports, unused_imports};
pub use layout::{lay_out_statement, replace_expressions};
pub use members::{Declaration, Member, PENDING_SET, declaration, integer_constant, pending_arguments};
use memchr::memmem;
pub use provenance::{IdMeaning, id_meanings, provenances};
pub use scan::{literal_at, literals, literals_of};
pub use switches::{Case, Switch, switches};
pub use test_facts::{Fault, FieldAssertion, FieldPath, Literal, TestFacts};
pub use test_methods::{TestMethod, test_methods};
pub use validator::{TARGET_METHOD, TargetRule, target_rule};

use crate::syntax::Span;
use eval::Evaluator;
use id_calls::looks_like_an_id;

pub const DECK_FACTORY: &str = "PlayerDeckFactory.java";
/// A file that has none of these words says nothing about the real cards, so it is not parsed.
const SIGNS: [&str; 2] = ["loadCards", PENDING_SET];

/// What the file with this name says about the real cards, if it can say anything.
pub fn test_facts(name: &str, text: &str) -> Option<TestFacts> {
    let is_deck_factory = name == DECK_FACTORY;
    if !name.ends_with(".java")
        || !(is_deck_factory || SIGNS.iter().any(|sign| memmem::find(text.as_bytes(), sign.as_bytes()).is_some()))
    {
        return None;
    }
    let tree = tree::parse(text);
    let root = tree.as_ref().map(tree_sitter::Tree::root_node);
    let faults = faults::faults(text, root);
    let mut test_facts = match root {
        // Both sides of a conflict would be read as one.
        _ if faults.iter().any(|(fault, _)| *fault == Fault::Conflict) => TestFacts::default(),
        Some(root) if is_deck_factory => starter_decks(text, root),
        Some(root) => junit::run_tests(text, root, false),
        None => TestFacts { is_partial: true, ..TestFacts::default() },
    };
    // The pending list has a rule of its own.
    if let Some(pending) = text.contains(PENDING_SET).then(|| pending_arguments(text)).flatten() {
        test_facts.required_ids.retain(|&(_, span)| !pending.meets(span));
        test_facts.assertions.retain(|assertion| !pending.meets(assertion.card_span));
    }
    Some(TestFacts { faults, ..test_facts })
}

/// Whether JUnit runs the tests of this file, which it does unless its class is disabled.
pub fn is_enabled_test(text: &str) -> bool {
    !text.contains("abled") || tree::parse(text).is_none_or(|tree| junit::is_enabled(text, tree.root_node()))
}

/// The whole numbers in a file's code.
pub fn integer_literals(text: &str) -> Vec<usize> {
    let Some(tree) = tree::parse(text) else { return Vec::new() };
    let literals = tree::descendants(tree.root_node()).filter(|node| node.kind() == "decimal_integer_literal");
    literals.filter_map(|node| text[node.byte_range()].replace('_', "").parse().ok()).collect()
}

/// The string literals and the cells of `@CsvSource` rows that hold just this text.
pub fn places_of(text: &str, content: &str) -> Vec<Span> {
    if !text.contains(content) {
        return Vec::new();
    }
    let literals = literals_of(text, content);
    let cells = cells_holding(text, &csv_cells(text), content, &literals);
    [literals, cells].concat()
}

/// The name of the outermost method that holds this span.
pub fn method_around(text: &str, span: Span) -> Option<String> {
    let tree = tree::parse(text)?;
    let around =
        std::iter::successors(tree.root_node().descendant_for_byte_range(span.start, span.end), |node| node.parent());
    let method = around.filter(|node| node.kind() == "method_declaration").last()?;
    Some(text[method.child_by_field_name("name")?.byte_range()].into())
}

/// Each list of ids in the factory is a starter deck.
fn starter_decks(text: &str, root: tree_sitter::Node<'_>) -> TestFacts {
    let mut evaluator = Evaluator::new(text, root);
    for class in tree::parts(root).filter(|class| class.kind() == "class_declaration") {
        evaluator.load_class(
            class,
            false,
            &tree::members(class).filter(|member| member.kind() == "method_declaration").collect::<Vec<_>>(),
        );
    }
    let decks = evaluator.lists_of_text().filter(|ids| ids.iter().all(|id| id.text().is_some_and(looks_like_an_id)));
    let mut required_ids: Vec<_> = decks.flatten().filter_map(|id| Some((id.text()?.to_owned(), id.span()))).collect();
    required_ids.sort_by_key(|&(_, span)| span);
    required_ids.dedup();
    TestFacts { required_ids, ..TestFacts::default() }
}

#[cfg(test)]
mod tests;
