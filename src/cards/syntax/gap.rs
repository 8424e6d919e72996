//! The commas and line ends between entries, as the game counts them.

use super::lexer::Token;
use super::parser::Parser;
use super::problem::ProblemKind;
use super::span::Span;
use super::tree::{Node, Value};

/// What lies between two entries.
#[derive(Default)]
pub struct Spacing {
    pub comma: Option<usize>,
    line_break: bool,
    /// The game takes a line end before the comma for a comma too.
    comma_starts_line: bool,
}

pub fn gap(parser: &mut Parser) -> Spacing {
    let mut gap = Spacing::default();
    loop {
        gap.line_break |= parser.skip_trivia();
        if parser.token() != Token::Comma {
            return gap;
        }
        match gap.comma {
            Some(_) => parser.report(ProblemKind::ExtraComma.at(Span::byte(parser.position))),
            None => (gap.comma, gap.comma_starts_line) = (Some(parser.position), gap.line_break),
        }
        parser.bump();
    }
}

/// Reads the gap after an opening bracket, where a comma is a mistake.
pub fn leading_gap(parser: &mut Parser) -> Spacing {
    let gap = gap(parser);
    if let Some(comma) = gap.comma {
        parser.report(ProblemKind::LeadingComma.at(Span::byte(comma)));
    }
    gap
}

/// Reports a missing comma after `previous`, now that another entry follows.
pub fn expect_comma<'t>(parser: &mut Parser<'_, 't>, previous: &Node<'t>, gap: &Spacing) {
    if gap.comma.is_none() && !previous.is_broken() {
        let span = match previous.value {
            Value::Container { .. } => parser.char_before(previous.span.end),
            _ => previous.span,
        };
        let kind = if gap.line_break { ProblemKind::CommaMissingAtLineEnd } else { ProblemKind::MissingComma };
        parser.report(kind.at(span));
    }
}

/// Reports a comma that the game counts twice, now that no entry follows it.
pub fn check_trailing_comma(parser: &mut Parser, gap: &Spacing) {
    if gap.comma_starts_line
        && let Some(comma) = gap.comma
    {
        parser.report(ProblemKind::CommaAfterLastLine.at(Span::byte(comma)));
    }
}
