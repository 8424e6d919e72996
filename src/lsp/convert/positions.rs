//! Converts byte offsets to the protocol's lines and columns, and back.

use ropey::Rope;
use tower_lsp::lsp_types::{Position, Range};

use crate::cards::syntax::Span;

/// The unit of a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PositionEncoding {
    Utf8,
    #[default]
    Utf16,
}

#[derive(Clone, Copy)]
pub struct Positions<'t> {
    pub text: &'t Rope,
    pub encoding: PositionEncoding,
}

impl Positions<'_> {
    pub fn position(self, offset: usize) -> Position {
        let offset = offset.min(self.text.len_bytes());
        let line = self.text.byte_to_line(offset);
        let character = self.units_before(offset) - self.units_before(self.text.line_to_byte(line));
        Position::new(line as u32, character as u32)
    }

    pub fn range(self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// A position past the end of its line, or of the text, is clamped to that end.
    pub fn offset(self, position: Position) -> usize {
        let Some(line) = self.text.get_line(position.line as usize) else {
            return self.text.len_bytes();
        };
        let line_break = line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\r' | '\n')).count();
        let column = position.character as usize;
        let chars = match self.encoding {
            PositionEncoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            PositionEncoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
        };
        self.text.line_to_byte(position.line as usize) + line.char_to_byte(chars.min(line.len_chars() - line_break))
    }

    /// The ends of a reversed range are swapped.
    pub fn span(self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }

    fn units_before(self, offset: usize) -> usize {
        match self.encoding {
            PositionEncoding::Utf16 if self.text.len_chars() != self.text.len_bytes() => {
                self.text.char_to_utf16_cu(self.text.byte_to_char(offset))
            }
            _ => offset,
        }
    }
}
