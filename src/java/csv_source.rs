//! The rows that `@CsvSource` gives a parameterized test.

use tree_sitter::Node;

use super::tree::{descendants, parse, simple_name};
use crate::syntax::Span;

/// Every cell in the file.
pub fn csv_cells(text: &str) -> Vec<Span> {
    let Some(tree) = text.contains("CsvSource").then(|| parse(text)).flatten() else { return Vec::new() };
    let annotations = descendants(tree.root_node()).filter(|node| {
        let name = node.child_by_field_name("name").map_or("", |name| simple_name(&text[name.byte_range()]));
        node.kind() == "annotation" && name == "CsvSource"
    });
    annotations.flat_map(|annotation| csv_rows(text, annotation)).flatten().collect()
}

/// The `cells` that hold just `content`. One that is a whole row is left out, if it is among the `literals`.
pub fn cells_holding(text: &str, cells: &[Span], content: &str, literals: &[Span]) -> Vec<Span> {
    let is_it = |cell: &Span| text[cell.range()] == *content && !literals.iter().any(|literal| literal.meets(*cell));
    cells.iter().copied().filter(is_it).collect()
}

/// The cells of each row of one annotation, without the quotes or spaces around them.
pub fn csv_rows(text: &str, annotation: Node<'_>) -> Vec<Vec<Span>> {
    let (mut delimiter, mut strings) = (",", Vec::new());
    for literal in descendants(annotation).filter(|node| matches!(node.kind(), "string_literal" | "character_literal"))
    {
        match setting_of(text, literal) {
            "value" | "textBlock" => strings.push(literal),
            "delimiter" | "delimiterString" => delimiter = text[literal.byte_range()].trim_matches(['"', '\'']),
            _ => {}
        }
    }
    let mut rows = Vec::new();
    for string in strings {
        let mut start = string.start_byte();
        // A text block has a row on each line.
        for line in text[string.byte_range()].split_inclusive('\n') {
            rows.push(cells_of_row(text, Span::new(start, start + line.len()), delimiter));
            start += line.len();
        }
    }
    rows
}

/// `delimiter` for a literal in `delimiter = '|'`.
fn setting_of<'t>(text: &'t str, literal: Node<'_>) -> &'t str {
    let pair = std::iter::successors(literal.parent(), Node::parent).find(|node| node.kind() == "element_value_pair");
    pair.and_then(|pair| pair.child_by_field_name("key")).map_or("value", |key| &text[key.byte_range()])
}

fn cells_of_row(text: &str, row: Span, delimiter: &str) -> Vec<Span> {
    let (mut cells, mut start, mut end) = (Vec::new(), row.start, row.start);
    for part in text[row.range()].split(delimiter) {
        end += part.len();
        // Within single quotes, a delimiter is text.
        let so_far = text[start..end].trim_matches(|c: char| c.is_whitespace() || c == '"');
        let is_open = so_far.strip_prefix('\'').is_some_and(|rest| !rest.ends_with('\''));
        if !is_open {
            cells.push(without_padding(text, Span::new(start, end)));
            start = end + delimiter.len();
        }
        end += delimiter.len();
    }
    cells
}

fn without_padding(text: &str, cell: Span) -> Span {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\'');
    let start = cell.end - text[cell.range()].trim_start_matches(is_padding).len();
    Span::new(start, start + text[cell.range()].trim_matches(is_padding).len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(arguments: &str) -> Vec<String> {
        let text = format!("class T {{ @CsvSource({arguments}) void t() {{}} }}");
        csv_cells(&text).iter().map(|cell| text[cell.range()].to_owned()).filter(|cell| !cell.is_empty()).collect()
    }

    #[test]
    fn a_row_is_split_at_its_own_delimiter_outside_quotes() {
        assert_eq!(cells(r#"{"é; b, 4", "'c, d' ,5"}"#), ["é; b", "4", "c, d", "5"]);
        assert_eq!(cells(r#"value = {"a, b | 4"}, delimiter = '|', nullValues = "none""#), ["a, b", "4"]);
        assert_eq!(
            cells("delimiterString = \"=>\", textBlock = \"\"\"\r\n  a => 4\r\n  b => 5\"\"\""),
            ["a", "4", "b", "5"]
        );
    }
}
