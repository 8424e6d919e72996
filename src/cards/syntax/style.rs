//! How the author lays out JSON, so that new text can look the same.

use std::borrow::Cow;

use ropey::Rope;

use super::tree::{Bracket, Node};

const DEFAULT_INDENT: &str = "  ";

/// The layout of one object or array.
#[derive(Clone, Copy, Debug)]
pub struct Style<'t> {
    /// Each entry has its own line, indented by this much more than the container.
    pub indent: Option<&'t str>,
    /// Inside the brackets of a container on one line.
    pub padding: &'t str,
    pub after_comma: &'t str,
    /// The colon with the spaces around it.
    pub colon: &'t str,
    pub trailing_comma: bool,
}

impl<'t> Style<'t> {
    pub const ONE_LINE_OBJECT: Self =
        Self { indent: None, padding: " ", after_comma: " ", colon: ": ", trailing_comma: false };
    pub const ONE_LINE_ARRAY: Self = Self { padding: "", ..Self::ONE_LINE_OBJECT };
    pub const LINES: Self = Self { indent: Some(DEFAULT_INDENT), ..Self::ONE_LINE_OBJECT };

    pub fn of(node: &Node, text: &'t str) -> Self {
        let entries = node.entries();
        let (Some(first), Some(last)) = (entries.first(), entries.last()) else {
            return match node.bracket() {
                Some(Bracket::Array) => Self::ONE_LINE_ARRAY,
                _ => Self::ONE_LINE_OBJECT,
            };
        };
        let spaces = |from: usize, to: usize| text.get(from..to).filter(|gap| gap.bytes().all(|byte| byte == b' '));
        let colon = colon_of(node, text).unwrap_or(": ");
        let after_comma = entries.get(1).and_then(|second| spaces(first.comma? + 1, second.span().start));
        let indent = [first, last].into_iter().find_map(|entry| own_line_indent(text, entry.span().start));
        Self {
            indent: indent.map(|inner| indent_step(node, text, inner)),
            padding: spaces(node.span.start + 1, first.span().start).unwrap_or_default(),
            after_comma: after_comma.unwrap_or(if colon == ":" { "" } else { " " }),
            colon,
            trailing_comma: last.comma.is_some(),
        }
    }
}

/// Where the line that holds `offset` starts.
pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |index| index + 1)
}

/// The indentation of the line that holds `offset`.
pub fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..offset];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Both count from 1, the column in characters.
pub fn line_and_column(text: &Rope, offset: usize) -> (usize, usize) {
    let line = text.byte_to_line(offset);
    (line + 1, text.byte_to_char(offset) - text.line_to_char(line) + 1)
}

/// The line end that most of the first lines have, so that a stray one of another kind does not spread.
pub fn line_end_of(text: &str) -> &'static str {
    const LINES: usize = 15;
    let (bytes, mut counts) = (text.as_bytes(), [("\r", 0), ("\r\n", 0), ("\n", 0)]);
    let starts = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[..=at].ends_with(b"\r\n"));
    for at in starts.take(LINES) {
        if let Some((_, count)) = counts.iter_mut().rfind(|(line_end, _)| text[at..].starts_with(line_end)) {
            *count += 1;
        }
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map_or("\n", |(line_end, _)| line_end)
}

/// Converts the text's line ends, unless most of them are `line_end` already.
pub fn with_line_end<'t>(text: &'t str, line_end: &str) -> Cow<'t, str> {
    if line_end_of(text) == line_end {
        return text.into();
    }
    text.replace(line_end_of(text), "\n").replace("\r\n", "\n").replace('\n', line_end).into()
}

/// The indentation before `offset`, if nothing else precedes it on its line.
pub(super) fn own_line_indent(text: &str, offset: usize) -> Option<&str> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.ends_with(['\n', '\r']).then(|| &text[before.len()..offset])
}

/// One level of indentation. A card's `{` starts its piece, so only its `}` shows how far the card is indented.
fn indent_step<'t>(node: &Node, text: &'t str, inner: &'t str) -> &'t str {
    let closer = node.is_closed().then(|| own_line_indent(text, node.span.end - 1)).flatten();
    let outer = closer.or_else(|| (node.span.start > 0).then(|| indent_at(text, node.span.start)));
    let fallback = if inner.contains('\t') { "\t" } else { DEFAULT_INDENT };
    outer.and_then(|outer| inner.strip_prefix(outer)).unwrap_or(fallback)
}

fn colon_of<'t>(node: &Node, text: &'t str) -> Option<&'t str> {
    node.entries().iter().find_map(|entry| match &entry.key {
        Some(key) if !entry.node.is_broken() => {
            let gap = &text[key.span.end..entry.node.span.start];
            [": ", ":", " : "].contains(&gap).then_some(gap)
        }
        _ => colon_of(&entry.node, text),
    })
}
