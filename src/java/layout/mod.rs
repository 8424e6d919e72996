//! Lays out one statement as google-java-format does, so that an edit passes the game's format check.
//!
//! It knows the expressions that tests and lists of ids are made of. Any other is kept as written.

mod chain;
mod expression;
mod page;

use tree_sitter::Node;

use super::tree::{is_comment, parse, parts};
use crate::syntax::{Edit, Span, indent_at, line_end_of};
use expression::Writer;
use page::{CONTINUATION, Gap};

const STATEMENTS: [&str; 4] =
    ["expression_statement", "return_statement", "local_variable_declaration", "field_declaration"];

/// The edit that lays out the statement around `offset`. A file indented with tabs follows
/// another style, and gets none.
pub fn lay_out_statement(text: &str, offset: usize) -> Option<Edit> {
    let tree = parse(text)?;
    let token = tree.root_node().descendant_for_byte_range(offset, offset + 1)?;
    let statement = std::iter::successors(Some(token), Node::parent).find(|node| STATEMENTS.contains(&node.kind()))?;
    lay_out(text, statement)
}

fn lay_out(text: &str, statement: Node<'_>) -> Option<Edit> {
    if statement.has_error() {
        return None;
    }
    let mut writer = Writer::new(text);
    let declarator = statement.child_by_field_name("declarator");
    let value = match declarator {
        Some(declarator) => declarator.child_by_field_name("value")?,
        None => parts(statement).next()?,
    };
    let start = match declarator {
        Some(_) => value.prev_sibling().filter(|sign| sign.kind() == "=")?.end_byte(),
        None => value.start_byte(),
    };
    let indent = indent_at(text, start);
    if indent.contains('\t') || text[value.end_byte()..statement.end_byte()].trim() != ";" {
        return None;
    }
    match declarator {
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
