//! Text with tab stops, which the editor lets the author jump between and type over.

use super::span::Span;

/// What a tab stop stands for. Equal stops change together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TabStop {
    /// The value of this key.
    Field(String),
    /// The value of this key, which is one of these names.
    Choice { key: String, names: Vec<String> },
    /// One number of the effect at this place in its list.
    Number { effect: usize, key: &'static str },
    /// The value of this key, which may stay empty and so is visited last.
    Optional(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snippet {
    pub text: String,
    stops: Vec<(TabStop, Span)>,
}

impl TabStop {
    pub fn field(key: &str) -> Self {
        Self::Field(key.into())
    }
}

impl Snippet {
    pub fn stop(stop: TabStop, text: &str) -> Self {
        let mut snippet = Self::default();
        snippet.push_part(Some(stop), text);
        snippet
    }

    /// Each tab stop and its place in the text, in order.
    pub fn stops(&self) -> &[(TabStop, Span)] {
        &self.stops
    }

    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn push_part(&mut self, stop: Option<TabStop>, text: &str) {
        let span = Span::new(0, text.len()).shifted(self.text.len());
        self.stops.extend(stop.map(|stop| (stop, span)));
        self.push(text);
    }

    pub fn append(&mut self, other: &Self) {
        for (stop, text) in other.parts() {
            self.push_part(stop.cloned(), text);
        }
    }

    /// The text in order, each part with its tab stop if it is one.
    pub fn parts(&self) -> Vec<(Option<&TabStop>, &str)> {
        let mut parts = Vec::new();
        let mut at = 0;
        for (stop, span) in &self.stops {
            parts.push((None, &self.text[at..span.start]));
            parts.push((Some(stop), &self.text[span.range()]));
            at = span.end;
        }
        parts.push((None, &self.text[at..]));
        parts
    }
}

impl From<String> for Snippet {
    fn from(text: String) -> Self {
        Self { text, stops: Vec::new() }
    }
}

impl From<&str> for Snippet {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}
