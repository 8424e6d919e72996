//! A Java value, from a test's source or from a run, and how it is written as a literal.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::java_text::{simple_name, text_block_with};
use crate::cards::syntax::{contrasting_excerpts, excerpt, printable, quote};

/// The four enums that a card's fields can hold.
pub const ENUMS: [&str; 4] = ["CardType", "Rarity", "TargetType", "EffectType"];

/// `Recorder.java` writes this type's JSON, so the two must change together.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::EnumTryAs)]
#[serde(rename_all = "camelCase")]
pub enum JavaValue {
    Integer(i64),
    /// As Java prints it.
    Fraction(String),
    Text(String),
    /// The name of an enum constant.
    Name(String),
    Boolean(bool),
    Null,
    NotNull,
    /// What a list or a set prints for each of its items. Those of a set are sorted.
    Items(Vec<String>),
    /// Any other object, as it prints itself.
    Object(String),
}

impl JavaValue {
    /// The number that a literal or a cell of a row spells, such as `-3`, `1_000L` or `2.5f`.
    pub fn of_number(source: &str) -> Option<Self> {
        let digits = source.replace('_', "");
        let digits = digits.trim_end_matches(['l', 'L', 'f', 'F', 'd', 'D']);
        match digits.parse() {
            Ok(number) => Some(Self::Integer(number)),
            Err(_) => digits.parse::<f64>().is_ok_and(f64::is_finite).then(|| Self::Fraction(digits.into())),
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Integer(number) => Some(*number as f64),
            Self::Fraction(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
            _ => None,
        }
    }

    /// Compares numbers by value, so `6` and `6.0` are the same.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self == other || (self.as_number().is_some() && self.as_number() == other.as_number())
    }

    /// The value as Java prints it, without quotes.
    pub fn printed(&self) -> String {
        match self {
            Self::Integer(number) => number.to_string(),
            Self::Fraction(text) | Self::Text(text) | Self::Name(text) | Self::Object(text) => text.clone(),
            Self::Boolean(value) => value.to_string(),
            Self::Null => "null".into(),
            Self::NotNull => "not null".into(),
            Self::Items(items) => format!("[{}]", items.join(", ")),
        }
    }

    /// This value and another, for a message that says how they differ.
    pub fn contrasted_with(&self, other: &Self) -> [String; 2] {
        match (self, other) {
            (Self::Text(one) | Self::Object(one), Self::Text(other) | Self::Object(other)) => {
                contrasting_excerpts(one, other)
            }
            _ => [self.to_string(), other.to_string()],
        }
    }

    /// The value as Java source, in the style of the literal `old` that it replaces: `7L` stays a long. An enum
    /// constant is written without its class.
    pub fn literal_like(&self, old: &str) -> Option<String> {
        match self {
            Self::Text(text) => text_block_with(old, text).or_else(|| Some(quote(text))),
            Self::Name(name) => Some(name.clone()),
            _ => {
                let printed = self.as_number().map(|_| self.printed())?;
                let number = if old.contains('.') { &printed } else { printed.strip_suffix(".0").unwrap_or(&printed) };
                let suffix = old.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
                let is_a_suffix = suffix.len() == 1 && Self::of_number(old).is_some();
                Some(format!("{number}{}", if is_a_suffix { suffix } else { "" }))
            }
        }
    }

    /// The value as a cell of a `@CsvSource` row, which has no quotes of its own.
    pub fn cell_like(&self, old: &str) -> Option<String> {
        let Self::Text(text) = self else { return self.literal_like(old) };
        let needs_no_escape = quote(text).len() == text.len() + 2;
        (needs_no_escape && !text.contains([',', '|', '\''])).then(|| text.clone())
    }

    /// The Java for this value in the place of the expression `old`, if it can be written there.
    pub fn in_place_of(&self, old: &str) -> Option<String> {
        let is_literal = old.starts_with(|c: char| c == '"' || c == '-' || c.is_ascii_digit());
        let is_name = old.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.')) && old != "null";
        match self {
            Self::Integer(_) if is_literal || is_name => self.literal_like(old),
            Self::Text(_) if is_literal || is_name || old.ends_with('"') => self.literal_like(old),
            // The class must be written there already, since any other would need an import.
            Self::Name(name) if is_name => {
                let (class, _) = old.rsplit_once('.')?;
                ENUMS.contains(&simple_name(class)).then(|| format!("{class}.{name}"))
            }
            _ => None,
        }
    }
}

/// Shows the value as that of a card's field, for a message.
impl fmt::Display for JavaValue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(_) | Self::Object(_) | Self::Items(_) => excerpt(&self.printed()).fmt(out),
            Self::Null => "absent".fmt(out),
            Self::NotNull => "present".fmt(out),
            _ => printable(&self.printed()).fmt(out),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_keeps_the_manner_of_the_one_it_replaces() {
        let written = |value: JavaValue, old: &str| value.literal_like(old).unwrap();
        assert_eq!(written(JavaValue::Integer(8), "1_000L"), "8L");
        assert_eq!(written(JavaValue::Integer(8), "0x1F"), "8");
        assert_eq!(written(JavaValue::Integer(8), "L"), "8");
        assert_eq!(written(JavaValue::Fraction("8.0".into()), "7f"), "8f");
        assert_eq!(written(JavaValue::Fraction("8.0".into()), "7.5"), "8.0");
        assert_eq!(JavaValue::Fraction("NaN".into()).literal_like("7.5"), None);
    }
}
