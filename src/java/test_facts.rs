//! What a Java file says about the real cards, as plain facts.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::Constant;
use crate::syntax::Span;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct TestFacts {
    pub assertions: Vec<FieldAssertion>,
    /// The ids that must be cards' ids, each with its literal.
    pub required_ids: Vec<(String, Span)>,
    /// The literals that are used as a real card's id, whether or not the test depends on that card.
    pub id_literals: BTreeSet<Span>,
    pub id_sets: Vec<IdSet>,
    pub counts: Vec<Literal>,
    /// For each card, the effects that a test takes by their index.
    pub effect_reads: HashMap<String, Vec<EffectRead>>,
    /// For each place in a trail, the indexes of the assertions that get their value through it. `None` is a count.
    pub users: HashMap<Span, Vec<Option<usize>>>,
    /// The places in these facts' trails whose value goes somewhere else too. No fix may write over one.
    pub shared: BTreeSet<Span>,
    /// The same, if another class uses all that is not private here.
    pub shared_with_other_classes: BTreeSet<Span>,
    /// What keeps the file from compiling, or a list in it from being made.
    pub faults: Vec<(Fault, Span)>,
    /// The file is too large or tangled to be read to its end.
    pub is_partial: bool,
}

/// A test asserts that this field of this card has this value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldAssertion {
    pub card: String,
    /// The literal of the card's id.
    pub card_span: Span,
    pub path: FieldPath,
    pub expected: Literal,
    /// It was read through the game's resolver, which may fall back on the base card.
    pub is_resolved: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct EffectRead {
    pub in_upgrade: bool,
    pub index: usize,
    /// In the test's own method, though a helper may do the reading.
    pub statement: Span,
}

/// A test asserts that the cards have exactly these ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IdSet {
    pub ids: Vec<(String, Span)>,
    /// The parentheses of the call that lists them, if a new id can just be added at its end. It cannot where their
    /// order counts, or where they are worked out.
    pub arguments: Option<Span>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FieldPath {
    pub in_upgrade: bool,
    pub effect: Option<usize>,
    /// The key `effects` stands for the number of effects.
    pub key: String,
}

/// A value, and the places that it came through. For `int COST = 2; assertEquals(COST, …)`, the trail is the `2` and
/// then the second `COST`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal {
    pub value: Constant,
    pub trail: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    Conflict,
    Syntax,
    /// `Set.of` throws on this id, which it has twice.
    Repeated(String),
}

impl Literal {
    pub fn new(value: Constant, span: Span) -> Self {
        Self { value, trail: vec![span] }
    }

    pub fn span(&self) -> Span {
        self.trail.first().copied().unwrap_or_default()
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Constant::Text(text) => Some(text),
            _ => None,
        }
    }
}
