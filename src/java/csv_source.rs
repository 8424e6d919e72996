//! The rows that `@CsvSource` gives a parameterized test.

use super::tree::{descendants, parse, simple_name};
use crate::syntax::Span;

const SEPARATORS: [char; 5] = [',', '|', ';', '\n', '"'];

/// The content of each cell in the file, without the quotes or spaces around it.
pub fn csv_cells(text: &str) -> Vec<Span> {
    let Some(tree) = text.contains("CsvSource").then(|| parse(text)).flatten() else { return Vec::new() };
    let annotations = descendants(tree.root_node()).filter(|node| {
        let name = node.child_by_field_name("name").map_or("", |name| simple_name(&text[name.byte_range()]));
        node.kind() == "annotation" && name == "CsvSource"
    });
    let mut cells = Vec::new();
    for rows in annotations.flat_map(descendants).filter(|node| node.kind() == "string_literal") {
        let mut start = rows.start_byte();
        for cell in text[rows.byte_range()].split(SEPARATORS) {
            let is_padding = |c: char| c.is_whitespace() || c == '\'';
            let content = start + cell.len() - cell.trim_start_matches(is_padding).len();
            cells.push(Span::new(content, content + cell.trim_matches(is_padding).len()));
            start += cell.len() + 1;
        }
    }
    cells
}
