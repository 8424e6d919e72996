//! Splits an object or array into items, and merges their trivia: the comments and white space that belong to each.

use std::borrow::Cow;
use std::collections::HashSet;

use super::versions::Versions;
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
            let (before_comma, rest) = match find(gap, &[',', '\r', '\n']) {
                Some(comma) if gap[comma..].starts_with(',') => (&gap[..comma], &gap[comma + 1..]),
                _ => ("", gap),
            };
            let tail_end = find(rest, &['\r', '\n']).unwrap_or_else(|| {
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
        [&self.lead, self.before_value, self.before_comma, self.tail].into_iter().flat_map(comments)
    }
}

/// Removes a comma that starts a line. It is written after the previous item instead.
fn without_comma(lead: &str) -> Cow<'_, str> {
    find(lead, &[',']).map_or(lead.into(), |comma| [&lead[..comma], " ", &lead[comma + 1..]].concat().into())
}

pub fn comments(trivia: &str) -> Vec<&str> {
    comment_spans(trivia).into_iter().map(|span| &trivia[span.range()]).collect()
}

/// Comments never conflict: if both sides wrote one, both are kept.
pub fn merge(versions: Versions<&str>) -> Cow<'_, str> {
    let lists = || versions.map(comments);
    if let Some(side) = versions.changed_side().or_else(|| lists().changed_side()) {
        return versions.of(side).into();
    }
    let lists = lists();
    let has = lists.as_ref().map(|list| list.iter().copied().collect::<HashSet<&str>>());
    let ours = lists.ours.iter().filter(|comment| has.theirs.contains(*comment) || !has.base.contains(*comment));
    let theirs = lists.theirs.iter().filter(|comment| !has.base.contains(*comment) && !has.ours.contains(*comment));
    with_comments(versions.ours, ours.chain(theirs).copied().collect()).into()
}

/// Trivia with the layout of `model`, and with these comments instead of its own.
pub fn with_comments(model: &str, mut comments: Vec<&str>) -> String {
    let spans = comment_spans(model);
    let opening = &model[..spans.first().map_or(model.len(), |first| first.start)];
    let closing = &model[spans.last().map_or(0, |last| last.end)..];
    // Only the start of the file has a line end after its comments and none before.
    let gap = if opening.contains('\n') { opening } else { closing };
    let Some(line_feed) = gap.rfind('\n') else {
        // On one line, nothing can follow a `//` but more of its kind.
        comments.sort_by_key(|comment| comment.starts_with("//"));
        return comments.iter().flat_map(|comment| [" ", comment]).chain([closing]).collect();
    };
    let new_line = &gap[line_feed - usize::from(gap[..line_feed].ends_with('\r'))..];
    if comments.is_empty() {
        opening.into()
    } else {
        [opening, &comments.join(new_line), if spans.is_empty() { new_line } else { closing }].concat()
    }
}

/// Whether the next token would be part of a comment.
pub fn ends_in_line_comment(trivia: &str) -> bool {
    let is_open = |start: usize| trivia[start..].starts_with("//") && !trivia[start..].contains('\n');
    comment_spans(trivia).last().is_some_and(|last| is_open(last.start))
}

/// The offset of the first of these characters that is outside a comment.
pub fn find(trivia: &str, signs: &[char]) -> Option<usize> {
    let first = trivia.bytes().position(|byte| byte == b'/' || signs.contains(&char::from(byte)))?;
    if !trivia[first..].starts_with('/') {
        return Some(first);
    }
    let mut at = 0;
    for comment in comment_spans(trivia) {
        if let Some(found) = trivia[at..comment.start].find(signs) {
            return Some(at + found);
        }
        at = comment.end;
    }
    trivia[at..].find(signs).map(|found| at + found)
}

pub fn is_only_spaces(trivia: &str) -> bool {
    trivia.bytes().all(|byte| byte == b' ')
}
