//! Which cards a place in a test is about: the real ones, or the test's own.

use std::collections::HashSet;
use std::iter::successors;

use tree_sitter::Node;

use super::tree::{annotations, descendants, field, parse, parts, simple_name};
use crate::syntax::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// From `loadCards()`.
    pub real: bool,
    /// From `loadCards("a file")`.
    pub fixture: bool,
    /// From `new CardConfig()`.
    pub built: bool,
}

/// What a string that equals a card's id stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdMeaning {
    TheCard,
    /// A fixture's card, or one that a test builds.
    Another,
    /// It may also be something else altogether, such as a sound.
    Doubtful,
}

struct Method<'t> {
    name: &'t str,
    span: Span,
    is_set_up: bool,
    calls: HashSet<&'t str>,
    direct: Provenance,
}

/// Which cards each place is about. That is decided by its method and the helpers that it calls. If they use no cards,
/// the set-up and the fields decide, and after them the whole file.
pub fn provenances(text: &str, places: &[Span]) -> Vec<Provenance> {
    let Some(tree) = parse(text) else { return vec![Provenance::default(); places.len()] };
    let methods = methods(text, tree.root_node());
    let shared = reached(&methods, |method| method.is_set_up);
    let anywhere = reached(&methods, |_| true);
    let of_place = |place: &Span| {
        let own = reached(&methods, |method| method.span.meets(*place));
        let is_in_field = methods.iter().any(|method| method.span.meets(*place) && method.name.is_empty());
        let candidates = if is_in_field { [own, anywhere, anywhere] } else { [own, shared, anywhere] };
        candidates.into_iter().find(|found| *found != Provenance::default()).unwrap_or_default()
    };
    places.iter().map(of_place).collect()
}

/// What each literal stands for. They come in one list for each id. Only a few plain shapes are certain.
pub fn id_meanings(text: &str, literals: &[Vec<Span>]) -> Vec<Vec<IdMeaning>> {
    // Nothing is certain in a file that has no cards, real or its own, so that one is not parsed.
    let has_cards = ["loadCards", "CardConfig", ".id"].iter().any(|sign| text.contains(sign));
    let Some(tree) = (has_cards && literals.iter().any(|of_id| !of_id.is_empty())).then(|| parse(text)).flatten()
    else {
        return literals.iter().map(|of_id| vec![IdMeaning::Doubtful; of_id.len()]).collect();
    };
    let methods = methods(text, tree.root_node());
    literals.iter().map(|of_id| meanings_of_id(text, tree.root_node(), &methods, of_id)).collect()
}

fn meanings_of_id(text: &str, root: Node<'_>, methods: &[Method<'_>], literals: &[Span]) -> Vec<IdMeaning> {
    let has_real_cards = reached(methods, |_| true).real;
    let node_at = |span: Span| root.descendant_for_byte_range(span.start, span.end);
    let is_given = |span: &&Span| node_at(**span).is_some_and(|literal| names_a_built_card(text, literal, methods));
    let given: Vec<&Span> = literals.iter().filter(is_given).collect();
    let meaning = |&span: &Span| {
        let literal = node_at(span)?;
        let is_around = |method: &Method<'_>| method.span.meets(span);
        let cards = reached(methods, |method| is_around(method) || method.is_set_up);
        let is_given_here =
            |given: &&Span| methods.iter().any(|method| is_around(method) && method.span.meets(**given));
        let is_built = given.iter().any(is_given_here) || (!has_real_cards && !given.is_empty());
        let call = call_with(literal);
        let is_looked_up = call
            .is_some_and(|call| field(text, call, "name") == "getCard" && is_on_the_real_cards(text, root, call))
            || literal.parent()?.kind() == "switch_label";
        if is_built || (cards.fixture && !cards.real) || call.is_some_and(|call| is_on_a_fixture(text, call)) {
            Some(IdMeaning::Another)
        } else {
            (is_looked_up && has_real_cards && !cards.fixture && !cards.built).then_some(IdMeaning::TheCard)
        }
    };
    literals.iter().map(|span| meaning(span).unwrap_or(IdMeaning::Doubtful)).collect()
}

/// `card.id = "jab"`, or `build("jab")` where that helper makes a card.
fn names_a_built_card(text: &str, literal: Node<'_>, methods: &[Method<'_>]) -> bool {
    let is_assigned = literal.parent().is_some_and(|parent| field(text, parent, "left").ends_with(".id"));
    let is_passed = call_with(literal).is_some_and(|call| {
        let name = field(text, call, "name");
        let builds = |method: &Method<'_>| method.name == name && method.direct.built;
        methods.iter().any(builds) && !reached(methods, |method| method.name == name).real
    });
    is_assigned || is_passed
}

/// `drill.getCard("jab")`, where the variable `drill` is declared with a fixture's cards.
fn is_on_a_fixture(text: &str, call: Node<'_>) -> bool {
    let declarations = successors(call.parent(), Node::parent).flat_map(parts).flat_map(parts);
    let mut declarators = declarations.filter(|node| node.kind() == "variable_declarator");
    let declarator = declarators.find(|node| field(text, *node, "name") == field(text, call, "object"));
    declarator
        .is_some_and(|node| matches!(Method::of(text, node).direct, Provenance { fixture: true, real: false, .. }))
}

/// `library.getCard("jab")`, where every value that the file gives a variable `library` is made from the real cards.
fn is_on_the_real_cards(text: &str, root: Node<'_>, call: Node<'_>) -> bool {
    let name = field(text, call, "object");
    let is_given = |node: &Node<'_>| match node.kind() {
        "variable_declarator" => field(text, *node, "name") == name && node.child_by_field_name("value").is_some(),
        "assignment_expression" => field(text, *node, "left") == name,
        "formal_parameter" => field(text, *node, "name") == name,
        _ => false,
    };
    let mut values = descendants(root).filter(is_given).map(|node| Method::of(text, node).direct).peekable();
    values.peek().is_some() && values.all(|cards| cards == Provenance { real: true, ..Provenance::default() })
}

/// The call that has this argument.
fn call_with(argument: Node<'_>) -> Option<Node<'_>> {
    argument.parent().filter(|list| list.kind() == "argument_list")?.parent()
}

fn methods<'t>(text: &'t str, root: Node<'_>) -> Vec<Method<'t>> {
    let members = descendants(root).filter(|node| matches!(node.kind(), "method_declaration" | "field_declaration"));
    members.map(|node| Method::of(text, node)).collect()
}

fn reached(methods: &[Method<'_>], is_start: impl Fn(&Method<'_>) -> bool) -> Provenance {
    let (mut due, mut rest): (Vec<&Method<'_>>, Vec<&Method<'_>>) = methods.iter().partition(|method| is_start(method));
    let mut found = Provenance::default();
    while let Some(method) = due.pop() {
        found.real |= method.direct.real;
        found.fixture |= method.direct.fixture;
        found.built |= method.direct.built;
        due.extend(rest.extract_if(.., |other| method.calls.contains(other.name)));
    }
    found
}

impl<'t> Method<'t> {
    /// A field counts as a nameless part of the set-up.
    fn of(text: &'t str, node: Node<'_>) -> Self {
        let field = |node: Node<'_>, name: &str| field(text, node, name);
        let is_set_up = node.kind() == "field_declaration"
            || annotations(node).any(|annotation| simple_name(field(annotation, "name")).starts_with("Before"));
        let mut method = Self {
            name: field(node, "name"),
            span: node.byte_range().into(),
            is_set_up,
            calls: HashSet::new(),
            direct: Provenance::default(),
        };
        for part in descendants(node) {
            match part.kind() {
                "method_invocation" if field(part, "name") == "loadCards" => {
                    let has_argument =
                        part.child_by_field_name("arguments").is_some_and(|list| list.named_child_count() > 0);
                    *if has_argument { &mut method.direct.fixture } else { &mut method.direct.real } = true;
                }
                "method_invocation" if matches!(field(part, "object"), "" | "this") => {
                    method.calls.extend([field(part, "name")]);
                }
                "object_creation_expression" => method.direct.built |= simple_name(field(part, "type")) == "CardConfig",
                _ => {}
            }
        }
        method
    }
}
