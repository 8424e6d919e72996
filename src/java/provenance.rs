//! Which cards a place in a test is about: the real ones, or the test's own.

use std::collections::HashSet;

use tree_sitter::Node;

use super::tree::{annotations, descendants, parse, simple_name};
use crate::syntax::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// From `loadCards()`.
    pub real: bool,
    /// From a fixture, or built by the test.
    pub own: bool,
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
    let members =
        descendants(tree.root_node()).filter(|node| matches!(node.kind(), "method_declaration" | "field_declaration"));
    let methods: Vec<Method<'_>> = members.map(|node| Method::of(text, node)).collect();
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

fn reached(methods: &[Method<'_>], is_start: impl Fn(&Method<'_>) -> bool) -> Provenance {
    let (mut due, mut rest): (Vec<&Method<'_>>, Vec<&Method<'_>>) = methods.iter().partition(|method| is_start(method));
    let mut found = Provenance::default();
    while let Some(method) = due.pop() {
        found = Provenance { real: found.real || method.direct.real, own: found.own || method.direct.own };
        due.extend(rest.extract_if(.., |other| method.calls.contains(other.name)));
    }
    found
}

impl<'t> Method<'t> {
    /// A field counts as a nameless part of the set-up.
    fn of(text: &'t str, node: Node<'_>) -> Self {
        let field =
            |node: Node<'_>, name: &str| node.child_by_field_name(name).map_or("", |child| &text[child.byte_range()]);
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
                    *if has_argument { &mut method.direct.own } else { &mut method.direct.real } = true;
                }
                "method_invocation" if matches!(field(part, "object"), "" | "this") => {
                    method.calls.extend([field(part, "name")]);
                }
                "object_creation_expression" => method.direct.own |= simple_name(field(part, "type")) == "CardConfig",
                _ => {}
            }
        }
        method
    }
}
