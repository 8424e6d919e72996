//! What the game's tests expect of one card.

use serde::{Deserialize, Serialize};

use super::plain::PlainCard;
use crate::java::{Constant, FieldAssertion, FieldPath};
use crate::project::Facts;

/// A test expects this value of this field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    pub path: FieldPath,
    pub value: Constant,
}

impl Pin {
    pub fn of(assertion: &FieldAssertion) -> Self {
        Self { path: assertion.path.clone(), value: assertion.expected.value.clone() }
    }

    pub fn holds_on(&self, card: &PlainCard) -> bool {
        card.value_at(&self.path).as_ref() == Some(&self.value)
    }
}

/// Of the card that has, or had, these ids.
pub fn pins<'i>(ids: impl Iterator<Item = &'i str>, facts: &Facts) -> Vec<Pin> {
    ids.flat_map(|id| facts.expectations.assertions(id)).map(|in_test| Pin::of(in_test.fact)).collect()
}
