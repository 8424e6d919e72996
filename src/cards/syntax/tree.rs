use std::borrow::Cow;

use serde_json::Value as Json;

use super::span::Span;

#[derive(Debug)]
pub struct Node<'t> {
    pub span: Span,
    pub value: Value<'t>,
}

#[derive(Debug)]
pub enum Value<'t> {
    /// An object or an array. It is not `closed` if its last bracket is missing.
    Container { bracket: Bracket, entries: Vec<Entry<'t>>, closed: bool },
    /// A string, with its escapes decoded.
    Quoted(Cow<'t, str>),
    /// A number, a boolean or text without quotes.
    Bare(Cow<'t, str>),
    /// The bare word `null`.
    Null,
    /// Text with a syntax error in it, or nothing where a value belongs.
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    Object,
    Array,
}

/// A member of an object, or an element of an array, which has no key.
#[derive(Debug)]
pub struct Entry<'t> {
    pub key: Option<Key<'t>>,
    pub node: Node<'t>,
    /// The offset of the comma after it.
    pub comma: Option<usize>,
}

#[derive(Debug)]
pub struct Key<'t> {
    pub span: Span,
    pub name: Cow<'t, str>,
    pub colon: Option<usize>,
    /// It has a syntax error, so the name is a guess.
    pub broken: bool,
}

impl<'t> Node<'t> {
    pub fn bracket(&self) -> Option<Bracket> {
        match self.value {
            Value::Container { bracket, .. } => Some(bracket),
            _ => None,
        }
    }

    pub fn is_object(&self) -> bool {
        self.bracket() == Some(Bracket::Object)
    }

    pub fn is_array(&self) -> bool {
        self.bracket() == Some(Bracket::Array)
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.value, Value::Container { closed: true, .. })
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_broken(&self) -> bool {
        matches!(self.value, Value::Broken)
    }

    pub fn entries(&self) -> &[Entry<'t>] {
        match &self.value {
            Value::Container { entries, .. } => entries,
            _ => &[],
        }
    }

    pub fn members(&self) -> impl DoubleEndedIterator<Item = (&Key<'t>, &Entry<'t>)> {
        self.entries().iter().filter_map(|entry| Some((entry.key.as_ref()?, entry)))
    }

    /// The last member of that name, which is the one that the game keeps.
    pub fn member(&self, name: &str) -> Option<&Entry<'t>> {
        self.members().rfind(|(key, _)| key.name == name).map(|(_, entry)| entry)
    }

    /// A string's content, or the spelling of a bare value.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Quoted(text) | Value::Bare(text) => Some(text),
            _ => None,
        }
    }

    /// The value as JSON, whatever its spelling. A bare word that JSON would refuse counts as text.
    pub fn to_json(&self) -> Json {
        match &self.value {
            Value::Container { bracket: Bracket::Array, entries, .. } => {
                entries.iter().map(|entry| entry.node.to_json()).collect()
            }
            Value::Container { entries, .. } => {
                entries.iter().map(|entry| (entry.name(), entry.node.to_json())).collect()
            }
            Value::Quoted(text) => text.as_ref().into(),
            Value::Bare(text) => text.parse().unwrap_or_else(|_| text.as_ref().into()),
            Value::Null | Value::Broken => Json::Null,
        }
    }

    /// The span that a finding about this node underlines: the whole scalar, or a container's opening bracket.
    pub fn head(&self) -> Span {
        match self.value {
            Value::Container { .. } => Span::byte(self.span.start),
            _ => self.span,
        }
    }
}

impl Entry<'_> {
    pub fn span(&self) -> Span {
        Span::new(self.head().start, self.node.span.end)
    }

    /// The key, or the start of an element.
    pub fn head(&self) -> Span {
        self.key.as_ref().map_or(self.node.head(), |key| key.span)
    }

    pub fn name(&self) -> &str {
        self.key.as_ref().map_or("", |key| &key.name)
    }
}

impl Bracket {
    pub const fn opener(self) -> char {
        match self {
            Self::Object => '{',
            Self::Array => '[',
        }
    }

    pub const fn closer(self) -> char {
        match self {
            Self::Object => '}',
            Self::Array => ']',
        }
    }
}
