//! New JSON values. They are described first, and rendered once their indentation is known.

use super::snippet::{Snippet, TabStop};
use super::style::Style;
use super::text::{escape, quote};
use super::tree::Bracket;

#[derive(Clone, Debug)]
pub enum Draft<'t> {
    /// JSON source on one line.
    Source(Snippet),
    Object(Style<'t>, Vec<(&'t str, Draft<'t>)>),
    Array(Style<'t>, Vec<Draft<'t>>),
}

impl<'t> Draft<'t> {
    pub fn string(text: &str) -> Self {
        Self::Source(quote(text).into())
    }

    pub fn number(number: i32) -> Self {
        Self::Source(number.to_string().into())
    }

    /// A number with a tab stop, so that the author can type over it.
    pub fn number_stop(stop: TabStop, number: i32) -> Self {
        Self::Source(Snippet::stop(stop, &number.to_string()))
    }

    /// A string with a tab stop, so that the author can type over it.
    pub fn string_stop(stop: TabStop, text: &str) -> Self {
        Self::marked_string(&Snippet::stop(stop, text))
    }

    /// A string with tab stops in it.
    pub fn marked_string(content: &Snippet) -> Self {
        let mut source = Snippet::from("\"");
        for (stop, text) in content.parts() {
            source.push_part(stop.cloned(), &escape(text));
        }
        source.push("\"");
        Self::Source(source)
    }

    /// The text of a value that starts on a line indented by `indent`.
    pub fn render(&self, indent: &str, line_end: &str) -> Snippet {
        let mut out = Snippet::default();
        self.write(&mut out, indent, line_end);
        out
    }

    /// Like [`Self::render`], after `key` and a colon if there is a key.
    pub fn render_entry(&self, key: Option<&str>, style: Style, indent: &str, line_end: &str) -> Snippet {
        let mut out = Snippet::from(key.map_or_else(String::new, |key| quote(key) + style.colon));
        self.write(&mut out, indent, line_end);
        out
    }

    fn write(&self, out: &mut Snippet, indent: &str, line_end: &str) {
        let (bracket, style, entries): (Bracket, Style, Vec<(Option<&str>, &Self)>) = match self {
            Self::Source(source) => return out.append(source),
            Self::Object(style, members) => {
                (Bracket::Object, *style, members.iter().map(|(key, value)| (Some(*key), value)).collect())
            }
            Self::Array(style, items) => (Bracket::Array, *style, items.iter().map(|item| (None, item)).collect()),
        };
        let inner = format!("{indent}{}", style.indent.unwrap_or_default());
        let (first_gap, later_gap, last_gap) = match style.indent {
            Some(_) => (format!("{line_end}{inner}"), format!(",{line_end}{inner}"), format!("{line_end}{indent}")),
            None => (style.padding.to_owned(), format!(",{}", style.after_comma), style.padding.to_owned()),
        };
        out.text.push(bracket.opener());
        for (index, (key, value)) in entries.iter().enumerate() {
            out.push(if index == 0 { &first_gap } else { &later_gap });
            out.append(&value.render_entry(*key, style, &inner, line_end));
        }
        if !entries.is_empty() {
            out.push(if style.trailing_comma { "," } else { "" });
            out.push(&last_gap);
        }
        out.text.push(bracket.closer());
    }
}
