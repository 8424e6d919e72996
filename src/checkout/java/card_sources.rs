//! Decides which cards a place in a test is about: the real ones, or the test's own.

use std::collections::HashSet;

use itertools::Itertools;

use super::file::JavaFile;
use super::node::{JavaNode, declarators, descendants, parts, reachable};
use crate::cards::facts::simple_name;
use crate::cards::syntax::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CardSources {
    /// From `loadCards()`.
    pub real: bool,
    /// From `loadCards("a file")`.
    pub fixture: bool,
    /// From `new CardConfig()`.
    pub built: bool,
}

impl CardSources {
    pub const REAL: Self = Self { real: true, fixture: false, built: false };
}

/// What a string that equals a card's id stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdMeaning {
    TheCard,
    /// A fixture's card, or one that a test builds.
    AnotherCard,
    /// The string may also be something else altogether, such as the name of a sound.
    Uncertain,
}

struct MethodUsage<'t> {
    name: &'t str,
    span: Span,
    is_set_up: bool,
    calls: HashSet<&'t str>,
    direct: CardSources,
}

impl JavaFile {
    /// Which cards each place is about. That is decided by its method and the helpers that it calls. If they use no
    /// cards, the set-up and the fields decide, and after them the whole file.
    pub fn card_sources(&self, places: &[Span]) -> Vec<CardSources> {
        if places.is_empty() {
            return Vec::new();
        }
        let methods = self.members().map(MethodUsage::of).collect_vec();
        let shared = reached(&methods, |method| method.is_set_up);
        let anywhere = reached(&methods, |_| true);
        let of_place = |place: &Span| {
            let own = reached(&methods, |method| method.span.meets(*place));
            let is_in_field = methods.iter().any(|method| method.span.meets(*place) && method.name.is_empty());
            let candidates = if is_in_field { [own, anywhere, anywhere] } else { [own, shared, anywhere] };
            candidates.into_iter().find(|found| *found != CardSources::default()).unwrap_or_default()
        };
        places.iter().map(of_place).collect()
    }

    /// What each literal stands for. The literals come in one list for each id. Only a few plain patterns are certain.
    pub fn id_meanings(&self, literals: &[Vec<Span>]) -> Vec<Vec<IdMeaning>> {
        // Nothing is certain in a file that has no cards, real or its own, so such a file is not parsed.
        let has_cards = ["loadCards", "CardConfig", ".id"].iter().any(|sign| self.text.contains(sign));
        if !has_cards || literals.iter().all(Vec::is_empty) {
            return literals.iter().map(|of_id| vec![IdMeaning::Uncertain; of_id.len()]).collect();
        }
        let methods = self.members().map(MethodUsage::of).collect_vec();
        literals.iter().map(|of_id| self.meanings_of_id(&methods, of_id)).collect()
    }

    fn meanings_of_id(&self, methods: &[MethodUsage], literals: &[Span]) -> Vec<IdMeaning> {
        let has_real_cards = reached(methods, |_| true).real;
        let is_given =
            |span: &&Span| self.nodes_at(**span).next().is_some_and(|literal| names_a_built_card(literal, methods));
        let given: Vec<&Span> = literals.iter().filter(is_given).collect();
        let meaning = |&span: &Span| {
            let Some((literal, parent)) = self.nodes_at(span).next_tuple() else { return IdMeaning::Uncertain };
            let is_around = |method: &MethodUsage| method.span.meets(span);
            let cards = reached(methods, |method| is_around(method) || method.is_set_up);
            let is_given_here =
                |given: &&Span| methods.iter().any(|method| is_around(method) && method.span.meets(**given));
            let is_built = given.iter().any(is_given_here) || (!has_real_cards && !given.is_empty());
            let call = call_with(literal);
            let is_looked_up = call.is_some_and(looks_up_a_real_card) || parent.kind() == "switch_label";
            if is_built || (cards.fixture && !cards.real) || call.is_some_and(is_on_a_fixture) {
                IdMeaning::AnotherCard
            } else if is_looked_up && has_real_cards && !cards.fixture && !cards.built {
                IdMeaning::TheCard
            } else {
                IdMeaning::Uncertain
            }
        };
        literals.iter().map(meaning).collect()
    }
}

/// Whether the literal names a card that the test builds, as in `card.id = "jab"` or `build("jab")`.
fn names_a_built_card(literal: JavaNode, methods: &[MethodUsage]) -> bool {
    let is_assigned = literal.parent().is_some_and(|parent| parent.field_text("left").ends_with(".id"));
    let is_passed = call_with(literal).is_some_and(|call| {
        let name = call.name();
        let builds = |method: &MethodUsage| method.name == name && method.direct.built;
        methods.iter().any(builds) && !reached(methods, |method| method.name == name).real
    });
    is_assigned || is_passed
}

/// Whether the call is like `drill.getCard("jab")`, where the variable `drill` is declared with a fixture's cards.
fn is_on_a_fixture(call: JavaNode) -> bool {
    let mut variables = call.ancestors().skip(1).flat_map(parts).flat_map(declarators);
    let variable = variables.find(|variable| variable.name() == call.field_text("object"));
    variable.is_some_and(|node| matches!(MethodUsage::of(node).direct, CardSources { fixture: true, real: false, .. }))
}

/// Whether the call is `library.getCard("jab")`, and every value that the file gives `library` has the real cards.
fn looks_up_a_real_card(call: JavaNode) -> bool {
    let (name, root) = (call.field_text("object"), call.ancestors().last().unwrap_or(call));
    let is_given = |node: &JavaNode| match node.kind() {
        "variable_declarator" => node.name() == name && node.field("value").is_some(),
        "assignment_expression" => node.field_text("left") == name,
        "formal_parameter" => node.name() == name,
        _ => false,
    };
    let mut values = descendants(root).filter(is_given).map(|node| MethodUsage::of(node).direct);
    call.name() == "getCard" && values.all_equal_value().is_ok_and(|cards| cards == CardSources::REAL)
}

/// The call that has this argument.
fn call_with(argument: JavaNode<'_>) -> Option<JavaNode<'_>> {
    argument.parent().filter(|list| list.kind() == "argument_list")?.parent()
}

/// The cards that some methods use, directly or through the methods that they call.
fn reached(methods: &[MethodUsage], is_start: impl Fn(&MethodUsage) -> bool) -> CardSources {
    let reached = reachable(methods, is_start, |method, other| method.calls.contains(other.name));
    let any = |has: fn(CardSources) -> bool| reached.iter().any(|method| has(method.direct));
    CardSources { real: any(|it| it.real), fixture: any(|it| it.fixture), built: any(|it| it.built) }
}

impl<'t> MethodUsage<'t> {
    /// A field counts as a nameless part of the set-up.
    fn of(node: JavaNode<'t>) -> Self {
        let (mut calls, mut direct) = (HashSet::new(), CardSources::default());
        for part in descendants(node) {
            match part.kind() {
                "method_invocation" if part.name() == "loadCards" => {
                    let has_argument = part.field("arguments").is_some_and(|list| list.named_child_count() > 0);
                    *if has_argument { &mut direct.fixture } else { &mut direct.real } = true;
                }
                "method_invocation" if matches!(part.field_text("object"), "" | "this") => calls.extend([part.name()]),
                "object_creation_expression" => direct.built |= simple_name(part.field_text("type")) == "CardConfig",
                _ => {}
            }
        }
        let is_set_up = node.kind() == "field_declaration" || node.is_set_up();
        Self { name: node.name(), span: node.span(), is_set_up, calls, direct }
    }
}
