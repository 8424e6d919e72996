//! Lays out one statement as google-java-format does, so that an edit passes the game's format check.
//!
//! It knows the expressions that tests and lists of ids are made of. Any other is kept as written.

mod chain;
mod expression;
mod page;

use itertools::Itertools;

use super::file::JavaFile;
use super::node::{JavaNode, is_comment, parts};
use crate::cards::facts::{JavaFormatter, TEXT_BLOCK_QUOTES, unquote};
use crate::cards::syntax::{Edit, Span, apply_edits, edit_between, indent_at, line_end_of, line_start, quote};
use expression::ExpressionWriter;
use page::{COLUMNS, CONTINUATION, Gap};

const STATEMENTS: [&str; 4] =
    ["expression_statement", "return_statement", "local_variable_declaration", "field_declaration"];

/// The [`JavaFormatter`] for the game's style.
#[derive(Debug)]
pub struct GoogleJavaFormat;

impl JavaFormatter for GoogleJavaFormat {
    fn lay_out_statement(&self, text: &str, offset: usize) -> Option<Edit> {
        JavaFile::new(text).lay_out_statement(offset)
    }

    fn replace_expressions(&self, text: &str, replacements: &[Edit]) -> Vec<Edit> {
        JavaFile::new(text).replace_expressions(replacements)
    }
}

impl JavaFile {
    /// The edit that lays out the statement around `offset`. A file indented with tabs has another style, and gets none.
    pub fn lay_out_statement(&self, offset: usize) -> Option<Edit> {
        lay_out(statement_at(self, offset)?)
    }

    /// Replaces expressions, and gives one edit for each statement. A statement that was laid out as the
    /// formatter would is laid out again; any other is the author's own style, or beyond this module.
    pub fn replace_expressions(&self, replacements: &[Edit]) -> Vec<Edit> {
        let text = &self.text;
        let replacements = replacements.iter().cloned().sorted_by_key(|edit| edit.span).dedup().collect_vec();
        let with_statement = |edit: &Edit| (statement_at(self, edit.span.start), edit.clone());
        let placed: Vec<(Option<JavaNode>, Edit)> = replacements.iter().map(with_statement).collect();
        let count_before = |offset: usize| replacements.partition_point(|edit| edit.span.start < offset);

        // Each edit of `statements` replaces one whole statement. The `others` stay as they are.
        let (mut statements, mut others, mut new_strings) = (Vec::new(), Vec::new(), Vec::new());
        for group in placed.chunk_by(|one, other| one.0 == other.0) {
            let edits = group.iter().map(|(_, edit)| edit.clone());
            let whole = group[0].0.and_then(|statement| {
                let layout = lay_out(statement).filter(|edit| text[edit.span.range()] == edit.new.text)?;
                Some(Span::new(statement.start_byte(), layout.span.end))
            });
            // A lambda's block holds statements of its own, whose edits this one must not overlap.
            match whole.filter(|span| count_before(span.end) - count_before(span.start) == group.len()) {
                Some(span) => {
                    let within: Vec<Edit> = edits.map(|edit| edit.unshifted(span.start)).collect();
                    statements.push(Edit::replace(span, apply_edits(&text[span.range()], &within).text));
                    new_strings.push(within);
                }
                None => others.extend(edits),
            }
        }
        lay_out_all(text, &mut statements);
        // google-java-format can be set to split a string that overflows its line. A string that is already split passes
        // with either setting. So we split it, unless other long lines in the file show that this is not needed.
        if !text.lines().any(is_too_long) {
            let mut has_cut = false;
            for (statement, replacements) in statements.iter_mut().zip(&new_strings) {
                let lead = &text[line_start(text, statement.span.start)..statement.span.start];
                let lines = format!("{lead}{}", statement.new.text);
                let cuts: Vec<Edit> =
                    replacements.iter().filter_map(|edit| cut_string(&lines, &edit.new.text)).collect();
                has_cut |= !cuts.is_empty();
                statement.new = apply_edits(&lines, &cuts).text[lead.len()..].into();
            }
            if has_cut {
                lay_out_all(text, &mut statements);
            }
        }
        let narrowed = |edit: Edit| edit_between(&text[edit.span.range()], &edit.new.text).shifted(edit.span.start);
        others.extend(statements.into_iter().map(narrowed));
        others.sort_by_key(|edit| edit.span);
        others
    }
}

/// Lays out the new text of each statement, with one parse for all. They are in the order of the text.
fn lay_out_all(text: &str, statements: &mut [Edit]) {
    let new = JavaFile::new(&apply_edits(text, statements).text);
    let (mut added, mut removed) = (0, 0);
    for Edit { span, new: source } in statements {
        let start = span.start + added - removed;
        let range = start..start + source.text.len();
        (added, removed) = (added + range.len(), removed + span.range().len());
        let layout = new.lay_out_statement(start);
        if let Some(layout) = layout.filter(|edit| range.start <= edit.span.start && edit.span.end <= range.end) {
            *source = apply_edits(&source.text, &[layout.unshifted(start)]);
        }
    }
}

/// The edit that splits a string literal, if its line among these is too long.
fn cut_string(lines: &str, literal: &str) -> Option<Edit> {
    let (at, content) = (lines.find(literal)?, unquote(literal)?);
    if !is_too_long(lines[line_start(lines, at)..].lines().next()?) {
        return None;
    }
    // Room for the indentation, `+ `, and some closing brackets.
    let room = COLUMNS.saturating_sub(indent_at(lines, at).len() + 12);
    let mut parts: Vec<String> = Vec::new();
    for word in content.split_inclusive(' ') {
        match parts.last_mut().filter(|part| quote(&format!("{part}{word}")).encode_utf16().count() <= room) {
            Some(part) => part.push_str(word),
            None => parts.push(word.into()),
        }
    }
    let parts: Vec<String> = parts.iter().map(|part| quote(part)).collect();
    Some(Edit::replace(Span::new(at, at + literal.len()), parts.join(" + ")))
}

fn is_too_long(line: &str) -> bool {
    line.len() > COLUMNS && line.encode_utf16().count() > COLUMNS
}

fn statement_at(file: &JavaFile, offset: usize) -> Option<JavaNode<'_>> {
    let is_statement = |node: &JavaNode| STATEMENTS.contains(&node.kind()) || body_of_rule(*node).is_some();
    let statement = file.nodes_at(Span::byte(offset)).find(is_statement)?;
    Some(statement.parent().filter(|parent| body_of_rule(*parent).is_some()).unwrap_or(statement))
}

/// The statement of `case "a" -> check(1);`. The two are laid out together, as the line may break after the arrow.
fn body_of_rule(node: JavaNode<'_>) -> Option<JavaNode<'_>> {
    let body = if node.kind() == "switch_rule" { parts(node).next_back() } else { None };
    body.filter(|body| body.kind() == "expression_statement")
}

fn lay_out(statement: JavaNode) -> Option<Edit> {
    let text = statement.file;
    // The indentation within a text block is part of its value.
    if statement.has_error() || statement.text().contains(TEXT_BLOCK_QUOTES) {
        return None;
    }
    let mut writer = ExpressionWriter::new(text);
    // The sign is the `=` or `->` before the value, if there is one.
    let (sign, value) = if let Some(declarator) = statement.field("declarator") {
        let value = declarator.field("value")?;
        (Some(value.prev_sibling().filter(|sign| sign.kind() == "=")?), value)
    } else if let Some(body) = body_of_rule(statement) {
        (Some(body.prev_sibling().filter(|sign| sign.kind() == "->")?), parts(body).next()?)
    } else {
        (None, parts(statement).next()?)
    };
    let start = sign.map_or(value.start_byte(), |sign| sign.end_byte());
    let indent = indent_at(text, start);
    if indent.contains('\t') || text[value.end_byte()..statement.end_byte()].trim() != ";" {
        return None;
    }
    match sign {
        Some(_) if value.kind() == "array_initializer" => writer.page.text(" "),
        Some(_) => {
            writer.page.open(CONTINUATION);
            writer.page.gap(Gap::filling(" "));
        }
        None => {}
    }
    writer.expression(value);
    writer.page.text(";");
    // A comment on the last line takes up room there.
    let comment = statement.next_sibling().filter(|next| is_comment(*next) && is_on_line_of(statement, *next));
    if let Some(comment) = comment {
        writer.page.text(&format!(" {}", comment.text().trim_end()));
    }
    let end = comment.map_or(statement.end_byte(), |comment| text[..comment.end_byte()].trim_end().len());
    let line = &text[line_start(text, start)..start];
    Some(Edit::replace(Span::new(start, end), writer.page.print(line, indent.len(), line_end_of(text))))
}

fn is_on_line_of(earlier: JavaNode, later: JavaNode) -> bool {
    earlier.end_position().row == later.start_position().row
}
