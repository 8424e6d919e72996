//! What a Java file says about the real cards, as plain facts.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::java_value::JavaValue;
use crate::cards::syntax::{SourceFile, Span};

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
    /// For each span in a trail, the indexes of the assertions that get their value through it. `None` stands for an
    /// assertion on the number of cards.
    pub users: HashMap<Span, Vec<Option<usize>>>,
    /// The spans in these trails whose value is also used elsewhere. No fix may overwrite one.
    pub shared: BTreeSet<Span>,
    /// The spans that are shared if another class uses this one's members that are not private.
    pub shared_with_other_classes: BTreeSet<Span>,
    /// What keeps the file from compiling, or a list in it from being made.
    ///
    pub faults: Vec<(ListFault, Span)>,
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
    /// The value was read through the game's resolver, which may fall back on the base card.
    pub is_resolved: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct EffectRead {
    pub in_upgrade: bool,
    pub index: usize,
    /// The statement in the test's own method, though a helper may do the reading.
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

/// A value, and the spans that it passed through. For `int COST = 2; assertEquals(COST, …)`, the trail is the `2` and
/// then the second `COST`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal {
    pub value: JavaValue,
    pub trail: Vec<Span>,
}

impl Literal {
    pub fn new(value: JavaValue, span: Span) -> Self {
        Self { value, trail: vec![span] }
    }

    pub fn span(&self) -> Span {
        self.trail.first().copied().unwrap_or_default()
    }

    pub fn text(&self) -> Option<&str> {
        self.value.try_as_text_ref().map(String::as_str)
    }
}

/// What is wrong with a file that holds a list of ids, whatever the cards are.
#[derive(Debug, PartialEq, Eq)]
pub struct FileFaults {
    pub file: Arc<SourceFile>,
    pub faults: Vec<(ListFault, Span)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ListFault {
    /// The file's own problems say where.
    BrokenJson,
    BrokenJava,
    Conflict,
    Encoding,
    NoList,
    Repeated(String),
    Blank,
    NotText,
}

/// A test's `switch` that gets every card's id, and whose `default` fails.
#[derive(Debug, PartialEq, Eq)]
pub struct ExhaustiveSwitch {
    /// The statement that fails.
    pub default: Span,
    pub labels: BTreeSet<String>,
    /// The ids that reach it, unless all do.
    pub only: Option<BTreeSet<String>>,
}

impl ExhaustiveSwitch {
    pub fn lacks_case(&self, id: &str) -> bool {
        !self.labels.contains(id) && self.only.as_ref().is_none_or(|ids| ids.contains(id))
    }

    /// The ids that may lack a case in only one of the two. `None` means any id.
    pub fn ids_that_differ<'s>(&'s self, other: &'s Self) -> Option<impl Iterator<Item = &'s str>> {
        (self.only == other.only).then(|| self.labels.symmetric_difference(&other.labels).map(String::as_str))
    }
}
