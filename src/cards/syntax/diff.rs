//! The difference between two texts.

use std::time::Duration;

use similar::{Algorithm, DiffTag, TextDiff};

use super::edit::Edit;
use super::span::Span;

/// After this long, `similar` returns a coarser diff, which is still correct.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);

/// Edits of whole lines that turn `old` into `new`, so that cursors on other lines stay put.
pub fn edits_between(old: &str, new: &str) -> Vec<Edit> {
    edits_of(&TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(old, new))
}

/// Edits of whole words that turn `old` into `new`, so that two changes to one line stay separate.
pub fn word_edits_between(old: &str, new: &str) -> Vec<Edit> {
    // The lines are compared first, which keeps many changes in a long file quick.
    let lines = TextDiff::configure().algorithm(Algorithm::Patience).timeout(DIFF_TIMEOUT).diff_lines(old, new);
    let within = |edit: Edit| {
        let words =
            edits_of(&TextDiff::configure().timeout(DIFF_TIMEOUT).diff_words(&old[edit.span.range()], &edit.new.text));
        words.into_iter().map(move |word| word.shifted(edit.span.start))
    };
    edits_of(&lines).into_iter().flat_map(within).collect()
}

fn edits_of(diff: &TextDiff<'_, '_, str>) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut at = 0;
    for operation in diff.ops() {
        let len: usize = operation.old_range().filter_map(|part| diff.old_slice(part)).map(str::len).sum();
        if operation.tag() != DiffTag::Equal {
            let new: String = operation.new_range().filter_map(|part| diff.new_slice(part)).collect();
            edits.push(Edit::replace(Span::new(at, at + len), new));
        }
        at += len;
    }
    edits
}

/// The one edit that turns `old` into `new` and leaves their common start and end alone.
pub fn edit_between(old: &str, new: &str) -> Edit {
    // The protocol has no position between CR and LF.
    let is_boundary = |text: &str, at: usize| text.is_char_boundary(at) && !text[..at].ends_with('\r');
    let mut start = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    while !is_boundary(old, start) {
        start -= 1;
    }
    let (old_rest, new_rest) = (&old[start..], &new[start..]);
    let mut tail = old_rest.bytes().rev().zip(new_rest.bytes().rev()).take_while(|(old, new)| old == new).count();
    while tail > 0 && !is_boundary(old, old.len() - tail) {
        tail -= 1;
    }
    Edit::replace(Span::new(start, old.len() - tail), &new[start..new.len() - tail])
}

pub fn unified_diff(name: &str, old: &str, new: &str) -> String {
    // Without a tab after it, `patch` takes a name to end at its first space. Git writes one too.
    let name = &if name.contains(' ') { format!("{name}\t") } else { name.into() };
    TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(old, new).unified_diff().header(name, name).to_string()
}
