//! Merges trivia: the white space and comments between two tokens.

use std::borrow::Cow;
use std::collections::HashSet;

use super::versions::Versions;
use crate::cards::syntax::comment_spans;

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
