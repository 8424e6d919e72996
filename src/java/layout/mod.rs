//! Lays out one statement as google-java-format does, so that an edit passes the game's format check.
//!
//! It knows the expressions that tests and lists of ids are made of. Any other is kept as written.

mod chain;
mod expression;
mod page;

use tree_sitter::{Node, Tree};

use super::scan::{quote, unquote};
use super::tree::{is_comment, parse, parts};
use crate::syntax::{Edit, Span, apply_edits, edit_between, indent_at, line_end_of};
use expression::Writer;
use page::{COLUMNS, CONTINUATION, Gap};

const STATEMENTS: [&str; 4] =
    ["expression_statement", "return_statement", "local_variable_declaration", "field_declaration"];

/// The edit that lays out the statement around `offset`. A file indented with tabs follows
/// another style, and gets none.
pub fn lay_out_statement(text: &str, offset: usize) -> Option<Edit> {
    lay_out(text, statement_at(&parse(text)?, offset)?)
}

/// Replaces expressions, and gives one edit for each statement. A statement that was laid out as the
/// formatter would is laid out again; any other is the author's own style, or beyond this module.
pub fn replace_expressions(text: &str, replacements: &[Edit]) -> Vec<Edit> {
    let Some(tree) = parse(text) else { return replacements.into() };
    let mut replacements: Vec<&Edit> = replacements.iter().collect();
    replacements.sort_by_key(|edit| edit.span);
    replacements.dedup();
    let mut edits: Vec<Edit> = Vec::new();
    for group in
        replacements.chunk_by(|one, other| statement_at(&tree, one.span.start) == statement_at(&tree, other.span.start))
    {
        let group: Vec<Edit> = group.iter().copied().cloned().collect();
        let start = group[0].span.start;
        let is_as_written = |edit: Edit| text[edit.span.range()] == edit.new.text;
        let statement =
            statement_at(&tree, start).filter(|&statement| lay_out(text, statement).is_some_and(is_as_written));
        // A lambda's block holds statements of its own, whose edits this one must not overlap.
        let is_alone = |statement: &Node<'_>| {
            replacements.iter().filter(|edit| statement.byte_range().contains(&edit.span.start)).count() == group.len()
        };
        match statement.filter(is_alone) {
            Some(statement) => {
                let new = laid_out(apply_edits(text, &group).text, statement.start_byte());
                let cuts_strings = !text.lines().any(|line| line.encode_utf16().count() > COLUMNS);
                let new = if cuts_strings { with_long_strings_cut(&new, statement.start_byte(), &group) } else { new };
                edits.push(edit_between(text, &new));
            }
            None => edits.extend(group),
        }
    }
    edits
}

fn laid_out(text: String, offset: usize) -> String {
    lay_out_statement(&text, offset).map_or(text.clone(), |edit| apply_edits(&text, &[edit]).text)
}

/// google-java-format can be set to split a string that overflows its line. A string that is already split passes with
/// either setting. So we split it, unless other long lines in the file show that this is not needed.
fn with_long_strings_cut(text: &str, offset: usize, replacements: &[Edit]) -> String {
    let statement = parse(text).and_then(|tree| Some(statement_at(&tree, offset)?.byte_range())).unwrap_or_default();
    let cut = |literal: &str| {
        let at = statement.start + text[statement.clone()].find(literal)?;
        let indent = indent_at(text, at).len();
        let line = text[text[..at].rfind('\n').map_or(0, |index| index + 1)..].lines().next()?;
        if line.encode_utf16().count() <= COLUMNS {
            return None;
        }
        let content = unquote(literal)?;
        // Room for the indentation, `+ `, and some closing brackets.
        let room = COLUMNS.saturating_sub(indent + 12);
        let mut parts: Vec<String> = Vec::new();
        for word in content.split_inclusive(' ') {
            match parts.last_mut().filter(|part| quote(&format!("{part}{word}")).encode_utf16().count() <= room) {
                Some(part) => part.push_str(word),
                None => parts.push(word.into()),
            }
        }
        Some(Edit::replace(
            Span::new(at, at + literal.len()),
            parts.iter().map(|part| quote(part)).collect::<Vec<String>>().join(" + "),
        ))
    };
    let cuts: Vec<Edit> = replacements.iter().filter_map(|edit| cut(&edit.new.text)).collect();
    if cuts.is_empty() { text.into() } else { laid_out(apply_edits(text, &cuts).text, statement.start) }
}

fn statement_at(tree: &Tree, offset: usize) -> Option<Node<'_>> {
    let token = tree.root_node().descendant_for_byte_range(offset, offset + 1)?;
    let statement = std::iter::successors(Some(token), Node::parent)
        .find(|node| STATEMENTS.contains(&node.kind()) || body_of_rule(*node).is_some())?;
    Some(statement.parent().filter(|parent| body_of_rule(*parent).is_some()).unwrap_or(statement))
}

/// The statement of `case "a" -> check(1);`. The two are laid out together, as the line may break after the arrow.
fn body_of_rule(node: Node<'_>) -> Option<Node<'_>> {
    let body = (node.kind() == "switch_rule").then(|| parts(node).next_back())??;
    (body.kind() == "expression_statement").then_some(body)
}

fn lay_out(text: &str, statement: Node<'_>) -> Option<Edit> {
    if statement.has_error() {
        return None;
    }
    let mut writer = Writer::new(text);
    // The sign is the `=` or `->` before the value, if there is one.
    let (sign, value) = if let Some(declarator) = statement.child_by_field_name("declarator") {
        let value = declarator.child_by_field_name("value")?;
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
        writer.page.text(&format!(" {}", text[comment.byte_range()].trim_end()));
    }
    let end = comment.map_or(statement.end_byte(), |comment| text[..comment.end_byte()].trim_end().len());
    let line = &text[text[..start].rfind(['\n', '\r']).map_or(0, |index| index + 1)..start];
    Some(Edit::replace(Span::new(start, end), writer.page.print(line, indent.len(), line_end_of(text))))
}

fn is_on_line_of(earlier: Node<'_>, later: Node<'_>) -> bool {
    earlier.end_position().row == later.start_position().row
}
