//! Splits an object or array into items, each with the comments and white space that belong to it.

use std::borrow::Cow;

use super::trivia;
use crate::cards::syntax::{Node, Piece, comment_spans};

/// A value in one version of the file.
#[derive(Clone, Copy)]
pub struct SourceValue<'t> {
    pub file: &'t Piece<'t>,
    pub node: &'t Node<'t>,
}

#[derive(Default)]
pub struct Container<'t> {
    pub items: Vec<ContainerItem<'t>>,
    /// The comments and white space before the closing bracket.
    pub closing: Cow<'t, str>,
    pub has_trailing_comma: bool,
}

/// Its fields are in the order of the text.
pub struct ContainerItem<'t> {
    /// The comments and white space since the end of the previous item's line.
    pub lead: Cow<'t, str>,
    /// With its colon.
    pub key: &'t str,
    pub before_value: &'t str,
    pub value: SourceValue<'t>,
    pub before_comma: &'t str,
    /// The rest of the item's line.
    pub tail: &'t str,
}

impl<'t> SourceValue<'t> {
    pub fn source(self) -> &'t str {
        &self.file.text[self.node.span.range()]
    }

    pub fn comments(self) -> impl Iterator<Item = &'t str> {
        let (all, span) = (&self.file.comments, self.node.span);
        let inside = all[all.partition_point(|comment| comment.start < span.start)..].iter();
        inside.take_while(move |comment| comment.end <= span.end).map(|comment| &self.file.text[comment.range()])
    }

    /// The text of one of an object's members.
    pub fn member(self, key: &str) -> Option<&'t str> {
        self.node.member(key)?.node.text()
    }
}

impl<'t> Container<'t> {
    pub fn of(part: SourceValue<'t>) -> Self {
        let (text, entries, end) = (part.file.text, part.node.entries(), part.node.span.end - 1);
        let start_of = |index: usize| entries.get(index).map_or(end, |entry| entry.span().start);
        let mut lead = &text[part.node.span.start + 1..start_of(0)];
        let mut items = Vec::with_capacity(entries.len());
        for (index, entry) in entries.iter().enumerate() {
            let gap = &text[entry.node.span.end..start_of(index + 1)];
            let (before_comma, rest) = match trivia::find(gap, &[',', '\r', '\n']) {
                Some(comma) if gap[comma..].starts_with(',') => (&gap[..comma], &gap[comma + 1..]),
                _ => ("", gap),
            };
            let tail_end = trivia::find(rest, &['\r', '\n']).unwrap_or_else(|| {
                let is_last = index + 1 == entries.len();
                if is_last { comment_spans(rest).last().map_or(0, |comment| comment.end) } else { 0 }
            });
            let key_end = entry.key.as_ref().and_then(|key| key.colon).map_or(entry.node.span.start, |colon| colon + 1);
            items.push(ContainerItem {
                lead: without_comma(lead),
                key: &text[entry.span().start..key_end],
                before_value: &text[key_end..entry.node.span.start],
                value: SourceValue { node: &entry.node, ..part },
                before_comma,
                tail: &rest[..tail_end],
            });
            lead = &rest[tail_end..];
        }
        let has_trailing_comma = entries.last().is_some_and(|last| last.comma.is_some());
        Self { items, closing: without_comma(lead), has_trailing_comma }
    }
}

impl ContainerItem<'_> {
    /// The comments around the item's value.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        [&self.lead, self.before_value, self.before_comma, self.tail].into_iter().flat_map(trivia::comments)
    }
}

/// Removes a comma that starts a line. It is written after the previous item instead.
fn without_comma(lead: &str) -> Cow<'_, str> {
    trivia::find(lead, &[',']).map_or(lead.into(), |comma| [&lead[..comma], " ", &lead[comma + 1..]].concat().into())
}
