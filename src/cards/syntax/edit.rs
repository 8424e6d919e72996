//! Small text edits that leave commas, comments and layout right.

use super::draft::Draft;
use super::lexer::{Lexer, Token, Trivia};
use super::scalar::ScalarRole;
use super::snippet::Snippet;
use super::span::Span;
use super::style::{Style, indent_at, line_end_of, own_line_indent};
use super::tree::{Entry, Node};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub new: Snippet,
}

impl Edit {
    pub fn replace(span: Span, new: impl Into<Snippet>) -> Self {
        Self { span, new: new.into() }
    }

    pub fn insert(at: usize, new: impl Into<Snippet>) -> Self {
        Self::replace(Span::empty(at), new)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    pub fn shifted(self, by: usize) -> Self {
        Self { span: self.span.shifted(by), ..self }
    }

    /// The inverse of [`Self::shifted`].
    pub fn unshifted(self, by: usize) -> Self {
        Self { span: Span::new(self.span.start - by, self.span.end - by), ..self }
    }
}

/// Applies edits, in any order. Of two that overlap, the later is left out.
pub fn apply_edits(text: &str, edits: &[Edit]) -> Snippet {
    let mut ordered: Vec<&Edit> = edits.iter().collect();
    ordered.sort_by_key(|edit| edit.span);
    let mut result = Snippet::default();
    let mut at = 0;
    for edit in ordered {
        if let Some(kept) = text.get(at..edit.span.start) {
            result.push(kept);
            result.append(&edit.new);
            at = edit.span.end;
        }
    }
    result.push(&text[at..]);
    result
}

/// Adds entries at the end of a closed container. A comment stays with the entry that it follows.
pub fn append_entries(text: &str, container: &Node, new: &[(Option<&str>, Draft)]) -> Edit {
    let style = Style::of(container, text);
    let Some(last) = container.entries().last() else {
        return fill_empty(text, container, new);
    };
    let after_last = last.comma.map_or(last.node.span.end, |comma| comma + 1);
    let (gap, indent) = gap_before(text, last, style);
    let end = if style.indent.is_some() { end_of_line_comments(text, after_last) } else { after_last };

    let mut added = Snippet::from(if last.comma.is_some() { "" } else { "," });
    added.push(&text[after_last..end]);
    added.push(&gap_after(&text[after_last..end], &gap));
    added.append(&render_entries(text, new, style, &gap, indent));
    added.push(if last.comma.is_some() { "," } else { "" });
    Edit::replace(Span::new(after_last, end), added)
}

pub fn insert_entry_before(text: &str, container: &Node, next: &Entry, key: Option<&str>, value: Draft) -> Edit {
    let style = Style::of(container, text);
    let (gap, indent) = gap_before(text, next, style);
    let mut added = render_entries(text, &[(key, value)], style, &gap, indent);
    added.push(&format!(",{gap}"));
    Edit::insert(next.span().start, added)
}

/// Removes an entry with one comma, and its line if it has one to itself. Comments stay.
pub fn remove_entry(text: &str, container: &Node, entry: &Entry) -> Vec<Edit> {
    let lexer = Lexer::new(text);
    let mut span = entry.span();
    let entries = container.entries();
    let index = entries.partition_point(|other| other.span().start < span.start);
    let previous_comma = entries[..index].last().and_then(|previous| previous.comma);

    let mut edits = Vec::new();
    match (entry.comma, previous_comma) {
        (Some(comma), _) if comma == lexer.skip_spaces(span.end) => span.end = comma + 1,
        (Some(comma), _) => edits.push(Edit::delete(Span::byte(comma))),
        (None, Some(comma)) if index + 1 == entries.len() => edits.push(Edit::delete(Span::byte(comma))),
        (None, _) => {}
    }
    // The previous comma would become a trailing one, which the game refuses at the start of a line.
    if let (Some(_), [.., previous, last]) = (entry.comma, entries)
        && last.span() == entry.span()
        && let Some(comma) = previous.comma
        && text[previous.node.span.end..comma].contains(['\n', '\r'])
    {
        edits.push(Edit::delete(Span::byte(comma)));
    }
    let comments = comments_as_prefix(text, span);
    let after = lexer.skip_spaces(span.end);
    if !comments.is_empty() {
        let ends_line = lexer.has(after, "\n") || lexer.has(after, "\r\n");
        edits
            .push(Edit::replace(Span::new(span.start, after), if ends_line { comments.trim_end() } else { &comments }));
        return edits;
    }
    match own_line_indent(text, span.start) {
        Some(indent) if after == lexer.line_end(after) => {
            // The line's own end is removed, since the previous one may end a comment.
            let line_break = if lexer.has(after, "\r\n") { 2 } else { 1 };
            span = Span::new(span.start - indent.len(), text.len().min(after + line_break));
        }
        // The closing bracket moves up with the removed line, unless it would land in a comment.
        Some(_)
            if entry.comma.is_none()
                && previous_comma.is_some_and(|comma| text[comma + 1..span.start].trim().is_empty()) =>
        {
            span.start = text[..span.start].trim_end().len();
        }
        None if entry.comma.is_none() => span.start = text[..span.start].trim_end_matches(' ').len(),
        _ => span.end = after,
    }
    edits.push(Edit::delete(span));
    edits
}

/// Replaces whole values or entries. The comments among them move to just before the new text.
pub fn replace_keeping_comments(text: &str, span: Span, new: &Snippet) -> Edit {
    let mut kept = Snippet::from(comments_as_prefix(text, span));
    kept.append(new);
    Edit::replace(span, kept)
}

/// The comments within `span`, which starts at a token, each with the gap that must follow it.
fn comments_as_prefix(text: &str, span: Span) -> String {
    let lexer = Lexer::new(&text[..span.end]);
    let (mut kept, mut at) = (String::new(), span.start);
    while at < span.end {
        at = match (lexer.trivia(at), lexer.token(at)) {
            (Some((Trivia::Space { .. }, end)), _) => end,
            (Some((_, end)), _) => {
                kept.push_str(&text[at..end]);
                if text[at..end].starts_with("/*") {
                    kept.push(' ')
                } else {
                    kept.extend([&gap_after(&text[at..end], line_end_of(text)), indent_at(text, span.start)])
                }
                end
            }
            (None, Token::Scalar) => {
                let role = if lexer.key_at(at).is_some() { ScalarRole::Key } else { ScalarRole::Value };
                lexer.scalar(at, role).span.end
            }
            (None, _) => at + 1,
        };
    }
    kept
}

fn fill_empty(text: &str, container: &Node, new: &[(Option<&str>, Draft)]) -> Edit {
    let style = Style::of(container, text);
    let inside = Span::new(container.span.start + 1, container.span.end - 1);
    let line_end = line_end_of(text);
    let outer = own_line_indent(text, inside.end);
    let indent = outer.unwrap_or_else(|| indent_at(text, inside.start));
    if outer.is_some() {
        let inner = format!("{indent}{}", if indent.contains('\t') { "\t" } else { "  " });
        let gap = format!("{line_end}{inner}");
        let mut added = Snippet::from(gap_after(&text[inside.range()], &gap));
        added.append(&render_entries(text, new, style, &gap, &inner));
        return Edit::insert(inside.start + text[inside.range()].trim_end().len(), added);
    }
    let mut added = Snippet::from(style.padding);
    added.append(&render_entries(text, new, style, style.after_comma, indent));
    added.push(style.padding);
    let is_blank = text[inside.range()].trim().is_empty();
    Edit::replace(if is_blank { inside } else { Span::empty(inside.end) }, added)
}

/// The gap to write after `trivia`. The game ends a `//` comment only at a line feed, so a lone CR will not do there.
fn gap_after(trivia: &str, gap: &str) -> String {
    if trivia.contains("//") && !gap.contains('\n') { gap.replacen('\r', "\n", 1) } else { gap.into() }
}

/// The white space that would precede a neighbour of `entry`, and the indentation of its line.
fn gap_before<'t>(text: &'t str, entry: &Entry, style: Style) -> (String, &'t str) {
    let indent = indent_at(text, entry.span().start);
    match style.indent {
        Some(_) => (format!("{}{indent}", line_end_of(text)), indent),
        None => (style.after_comma.to_owned(), indent),
    }
}

fn render_entries(text: &str, new: &[(Option<&str>, Draft)], style: Style, gap: &str, indent: &str) -> Snippet {
    let mut rendered = Snippet::default();
    for (index, (key, value)) in new.iter().enumerate() {
        if index > 0 {
            rendered.push(&format!(",{gap}"));
        }
        rendered.append(&value.render_entry(*key, style, indent, line_end_of(text)));
    }
    rendered
}

/// The end of the comments that follow `from` on its line, or `from` if there are none.
fn end_of_line_comments(text: &str, from: usize) -> usize {
    let lexer = Lexer::new(text);
    let mut end = from;
    while let Some((Trivia::Comment, comment_end)) = lexer.trivia(lexer.skip_spaces(end)) {
        end = comment_end;
    }
    end
}
