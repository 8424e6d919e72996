//! The rows that `@CsvSource` gives a parameterized test.

use super::file::JavaFile;
use super::node::{JavaNode, descendants};
use super::scan::{literals, literals_of};
use crate::cards::facts::simple_name;
use crate::cards::syntax::Span;

impl JavaFile {
    /// Every cell of every `@CsvSource` in the file.
    pub fn csv_cells(&self) -> Vec<Span> {
        if !self.text.contains("CsvSource") {
            return Vec::new();
        }
        let annotations = self.find("annotation").filter(|node| simple_name(node.name()) == "CsvSource");
        annotations.flat_map(csv_rows).flatten().collect()
    }

    /// Every string literal and cell, with its value.
    pub fn strings(&self) -> impl Iterator<Item = (String, Span)> {
        literals(&self.text).chain(self.csv_cells().into_iter().map(|cell| (self.text[cell.range()].into(), cell)))
    }

    /// The string literals and the cells that hold exactly this text.
    pub fn places_of(&self, content: &str) -> Vec<Span> {
        if !self.text.contains(content) {
            return Vec::new();
        }
        let literals = literals_of(&self.text, content);
        let cells = cells_holding(&self.text, &self.csv_cells(), content, &literals);
        [literals, cells].concat()
    }
}

/// The `cells` that hold just `content`. One that is a whole row is left out, if it is among the `literals`.
pub fn cells_holding(text: &str, cells: &[Span], content: &str, literals: &[Span]) -> Vec<Span> {
    let is_it = |cell: &Span| text[cell.range()] == *content && !literals.iter().any(|literal| literal.meets(*cell));
    cells.iter().copied().filter(is_it).collect()
}

/// The cells of each row of one annotation, without the quotes or spaces around them.
pub fn csv_rows(annotation: JavaNode) -> Vec<Vec<Span>> {
    let (mut delimiter, mut strings) = (",", Vec::new());
    for literal in descendants(annotation).filter(|node| matches!(node.kind(), "string_literal" | "character_literal"))
    {
        let setting = literal.ancestors().find(|node| node.kind() == "element_value_pair");
        match setting.map_or("value", |pair| pair.field_text("key")) {
            "value" | "textBlock" => strings.push(literal),
            "delimiter" | "delimiterString" => delimiter = literal.text().trim_matches(['"', '\'']),
            _ => {}
        }
    }
    let mut rows = Vec::new();
    for string in strings {
        let mut start = string.start_byte();
        // A text block has a row on each line.
        for line in string.text().split_inclusive('\n') {
            rows.push(cells_of_row(string.file, Span::new(start, start + line.len()), delimiter));
            start += line.len();
        }
    }
    rows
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
    use crate::checkout::java::file::JavaFile;

    fn cells(arguments: &str) -> Vec<String> {
        let text = format!("class T {{ @CsvSource({arguments}) void t() {{}} }}");
        JavaFile::new(&text)
            .csv_cells()
            .iter()
            .map(|cell| text[cell.range()].to_owned())
            .filter(|cell| !cell.is_empty())
            .collect()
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
