//! What the evaluator can know of a Java value.

use crate::cards::facts::{FieldPath, JavaValue, Literal};
use crate::cards::syntax::Span;
use crate::checkout::java::node::JavaNode;

#[derive(Clone, Debug, strum::EnumTryAs)]
pub enum Symbol<'t> {
    /// A number, a text or another constant.
    Literal(Literal),
    /// A class, or a member of one that is declared in another file.
    External(&'t str),
    /// A known list, set, stream or array, by its index in the evaluator's lists.
    List(usize),
    /// An object that the test has made: a record of this file, or of a class with these arguments.
    Object { class: &'t str, fields: Vec<(&'t str, Symbol<'t>)> },
    /// Something from a fixture or a new object, which is certainly no part of the real cards.
    Unrelated,
    /// The real cards or a part of them, with the index of the call of the game's loader that they come from.
    Cards(usize, CardsForm),
    /// A condition on the real cards, such as `card.cost == 2`. Asserting it makes it a fact about the test.
    Conditions(Vec<Condition>),
    /// A lambda, with the scope that it was made in.
    Lambda { node: JavaNode<'t>, scope: usize },
    /// A method reference.
    Method { receiver: Box<Symbol<'t>>, name: &'t str },
    /// Anything that we cannot work out.
    Unknown,
}

#[derive(Clone, Debug)]
pub enum CardsForm {
    /// Something for each card: the card, or one of its fields.
    Each(CardPart),
    /// The cards by id, in a library or a map.
    Library,
    /// How many cards there are.
    Count,
    /// The card with this id if there is one, as an `Optional` or a stream.
    Lookup(Literal),
    /// One field of each effect of the version that this place is in.
    EachEffect(CardPart),
    One(CardPart),
}

/// A card, or a place within it. The card itself has no key.
#[derive(Clone, Debug, Default)]
pub struct CardPart {
    /// `None` for the card that a loop or stream has reached.
    pub card: Option<Literal>,
    pub path: FieldPath,
    /// For `effects`, whether this is their number rather than the array.
    pub is_length: bool,
    pub is_resolved: bool,
}

#[derive(Clone, Debug)]
pub enum Condition {
    Equals { load: usize, place: CardPart, expected: Literal },
    Exists { load: usize, id: Literal, is_wanted: bool },
    Count { load: usize, expected: Literal },
    Ids { load: usize, ids: Vec<Literal>, arguments: Option<Span> },
}

pub struct List<'t> {
    pub items: Vec<Symbol<'t>>,
    /// The parentheses or braces that list them. `None` if they are worked out, as by a stream's `map`.
    pub brackets: Option<Span>,
    pub is_set: bool,
    pub is_mutable: bool,
    /// Something has changed it, so `items` no longer holds.
    pub is_mutated: bool,
}

impl Symbol<'_> {
    pub fn written(value: JavaValue, span: Span) -> Self {
        Self::Literal(Literal::new(value, span))
    }

    /// A value that is written nowhere.
    pub fn computed(value: JavaValue) -> Self {
        Self::Literal(Literal { value, trail: Vec::new() })
    }

    pub fn boolean(value: bool) -> Self {
        Self::computed(JavaValue::Boolean(value))
    }

    pub fn constant(&self) -> Option<&JavaValue> {
        self.try_as_literal_ref().map(|literal| &literal.value)
    }

    pub fn as_boolean(&self) -> Option<bool> {
        self.constant()?.try_as_boolean_ref().copied()
    }

    pub fn as_index(&self) -> Option<usize> {
        (*self.constant()?.try_as_integer_ref()?).try_into().ok()
    }

    pub fn as_text(&self) -> Option<&Literal> {
        self.try_as_literal_ref().filter(|literal| literal.text().is_some())
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Conditions(conditions) if let [one] = &conditions[..] => {
                one.negated().map_or(Self::Unknown, |not| Self::Conditions(vec![not]))
            }
            _ => self.as_boolean().map_or(Self::Unknown, |value| Self::boolean(!value)),
        }
    }
}

impl Condition {
    fn negated(&self) -> Option<Self> {
        let mut negated = self.clone();
        match &mut negated {
            Self::Exists { is_wanted, .. } => *is_wanted = !*is_wanted,
            Self::Equals { expected, .. } if expected.value == JavaValue::Null => expected.value = JavaValue::NotNull,
            Self::Equals { expected, .. } if expected.value == JavaValue::NotNull => expected.value = JavaValue::Null,
            _ => return None,
        }
        Some(negated)
    }
}

impl CardPart {
    pub fn of_card(id: Literal) -> Self {
        Self { card: Some(id), ..Self::default() }
    }

    pub fn is_card(&self) -> bool {
        self.path == FieldPath::default()
    }

    pub fn is_effects(&self) -> bool {
        self.path.key == "effects" && !self.is_length
    }

    /// Whether it is a card, an upgrade or an effect, rather than a plain value.
    pub fn is_object(&self) -> bool {
        self.path.key.is_empty()
    }

    pub fn id(&self) -> Option<&str> {
        self.card.as_ref()?.text()
    }

    pub fn is_id(&self) -> bool {
        self.path.key == "id"
    }

    pub fn member(&self, name: &str) -> Option<Self> {
        let mut inner = self.clone();
        match name {
            "length" if self.is_effects() => inner.is_length = true,
            _ if !self.is_object() => return None,
            "upgrade" if self.is_card() && !self.is_resolved => inner.path.in_upgrade = true,
            "cardId" | "type" | "target" | "texturePath" | "lore" if self.is_resolved && self.path.effect.is_none() => {
                inner.path =
                    FieldPath { key: if name == "cardId" { "id" } else { name }.into(), ..FieldPath::default() };
            }
            _ => inner.path.key = name.into(),
        }
        Some(inner)
    }

    pub fn effect(&self, index: usize) -> Self {
        Self { path: FieldPath { effect: Some(index), key: String::new(), ..self.path.clone() }, ..self.clone() }
    }
}

pub enum ControlFlow<'t> {
    Next,
    /// A return, or the value of a switch.
    Return(Symbol<'t>),
    Break,
    Continue,
    /// There may have been a `return` or `break`, so what follows may not run.
    Unsure,
}

impl<'t> ControlFlow<'t> {
    pub fn returned(self) -> Symbol<'t> {
        if let Self::Return(value) = self { value } else { Symbol::Unknown }
    }
}
