//! Strings and bare words. When a quote is lost, a naive reader takes the rest of the line's strings for code, and its
//! code for strings. That line may hold every card of the file, so we look for where the string was meant to end.

use std::borrow::Cow;

use super::lexer::{Lexer, is_line_break, is_odd_space};
use super::problem::{Problem, ProblemKind};
use super::span::Span;
use super::text::{FOREIGN_QUOTES, unescape};

/// How far a guess about a lost quote looks ahead.
const GUESS_BYTES: usize = 1024;

/// For each byte, whether it ends a run of plain characters in a string. A table is quicker than comparisons.
const IN_STRING_STOPS: [bool; 256] = {
    let mut stops = [false; 256];
    (stops[b'"' as usize], stops[b'\\' as usize], stops[b'\n' as usize], stops[b'\r' as usize]) =
        (true, true, true, true);
    stops
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScalarRole {
    Key,
    Value,
}

pub struct Scalar<'t> {
    pub span: Span,
    pub text: Cow<'t, str>,
    pub quoted: bool,
    pub problem: Option<Problem>,
}

impl Scalar<'_> {
    pub fn is_broken(&self) -> bool {
        self.problem.is_some_and(|problem| problem.kind.is_error())
    }
}

impl<'t> Lexer<'t> {
    /// Reads at least one character.
    pub fn scalar(&self, at: usize, role: ScalarRole) -> Scalar<'t> {
        match (self.byte(at), role) {
            (Some(b'"'), _) => self.string(at, role),
            (_, ScalarRole::Key) => self.bare_key(at),
            (_, ScalarRole::Value) => self.bare_value(at),
        }
    }

    pub fn colon_follows(&self, at: usize) -> bool {
        self.byte(self.skip_trivia(at)) == Some(b':')
    }

    fn string(&self, start: usize, role: ScalarRole) -> Scalar<'t> {
        let stop = self.string_stop(start + 1, usize::MAX);
        let closed = self.byte(stop) == Some(b'"');
        let content = &self.text[start + 1..stop];
        if role == ScalarRole::Key {
            if closed && self.colon_follows(stop + 1) {
                return self.closed_string(start, stop);
            }
            let punctuation = content.find([':', ',', '{', '}', '[', ']']);
            if let Some(index) = punctuation
                && !content.contains('\\')
            {
                return self.unclosed_string(start, start + 1 + index);
            }
        }
        if !closed {
            return match self.closing_quote_on_later_line(stop) {
                Some(quote) if role == ScalarRole::Value => self.closed_string(start, quote),
                _ => self.unclosed_string(start, stop),
            };
        }
        if self.opens_key(stop) {
            return self.unclosed_string(start, stop);
        }
        if role == ScalarRole::Value
            && let Some(quote) = self.closing_quote_after_inner_ones(stop)
        {
            return self.broken(Span::new(start, quote + 1), ProblemKind::InnerQuote);
        }
        self.closed_string(start, stop)
    }

    /// The next unescaped quote or line end.
    pub fn string_stop(&self, mut at: usize, limit: usize) -> usize {
        loop {
            at = self.find_within(at, limit, |byte| IN_STRING_STOPS[usize::from(byte)]);
            if at >= limit || self.byte(at) != Some(b'\\') {
                return at;
            }
            at += if matches!(self.byte(at + 1), Some(b'"' | b'\\')) { 2 } else { 1 };
        }
    }

    fn closed_string(&self, start: usize, quote: usize) -> Scalar<'t> {
        self.decoded(Span::new(start, quote + 1), Span::new(start + 1, quote))
    }

    fn decoded(&self, span: Span, content: Span) -> Scalar<'t> {
        let raw = &self.text[content.range()];
        let quoted = span != content;
        let (text, problem) = match unescape(raw) {
            Ok(text) => {
                let has_control = quoted && raw.bytes().min().is_some_and(|byte| byte < b' ');
                (text, has_control.then_some(ProblemKind::RawControlCharacter.at(span)))
            }
            Err(escape) => (raw.into(), Some(ProblemKind::BadEscape.at(escape.shifted(content.start)))),
        };
        Scalar { span, text, quoted, problem }
    }

    /// Ends the string before any punctuation or comment ahead of `stop`, since those were meant to follow it.
    fn unclosed_string(&self, start: usize, stop: usize) -> Scalar<'t> {
        let written = &self.text[start..stop];
        // A lone CR would not end the comment.
        let ends_line = matches!(self.byte(stop), None | Some(b'\n')) || self.has(stop, "\r\n");
        // Of two `/*` before one `*/`, the first is part of the text.
        let block_end = written.find("/*").and_then(|start| Some(start + 2 + written[start + 2..].find("*/")?));
        let block_start = block_end.and_then(|end| written[..end].rfind("/*"));
        let mut comments = written.match_indices('/').map(|(index, _)| written.split_at(index));
        let comment = comments.find(|(before, rest)| {
            block_start == Some(before.len()) || ends_line && rest.starts_with("//") && !before.ends_with(':')
        });
        let kept = comment.map_or(written, |(before, _)| before).trim_end();
        let kept = kept.trim_end_matches([' ', '\t', ',', '{', '}', ']']);
        self.broken(Span::new(start, start + kept.len()), ProblemKind::UnclosedString)
    }

    fn broken(&self, span: Span, kind: ProblemKind) -> Scalar<'t> {
        let text = self.text[span.range()].trim_matches('"').into();
        Scalar { span, text, quoted: true, problem: Some(kind.at(span)) }
    }

    /// Whether the quote at `at` starts something like `"cost":`.
    fn opens_key(&self, at: usize) -> bool {
        let end = self.find(at + 1, |byte| !byte.is_ascii_alphanumeric() && byte != b'_');
        end > at + 1 && self.byte(end) == Some(b'"') && self.byte(self.skip_spaces(end + 1)) == Some(b':')
    }

    /// Whether a value may end just before `at`.
    fn ends_value(&self, at: usize) -> bool {
        let next = self.skip_spaces(at);
        matches!(self.byte(next), None | Some(b',' | b'}' | b']' | b'\n' | b'\r')) || self.starts_comment(next)
    }

    /// The game lets a string run over several lines, but most such strings have lost a quote.
    fn closing_quote_on_later_line(&self, line_end: usize) -> Option<usize> {
        let limit = line_end + GUESS_BYTES;
        let mut stop = line_end;
        while stop < limit && self.byte(stop).is_some_and(is_line_break) {
            stop = self.string_stop(stop + 1, limit);
        }
        let closes = self.byte(stop) == Some(b'"') && stop < limit && self.ends_value(stop + 1);
        (closes && !self.text[line_end..stop].contains(['{', '}'])).then_some(stop)
    }

    /// The true end of a string like `"the "old" guard"`, given its second quote.
    fn closing_quote_after_inner_ones(&self, mut quote: usize) -> Option<usize> {
        if self.ends_value(quote + 1) || matches!(self.byte(self.skip_spaces(quote + 1)), Some(b':' | b'"')) {
            return None;
        }
        let limit = quote + GUESS_BYTES;
        loop {
            quote = self.string_stop(quote + 1, limit);
            if quote >= limit || self.byte(quote) != Some(b'"') || self.opens_key(quote) {
                return None;
            }
            if self.ends_value(quote + 1) {
                return Some(quote);
            }
        }
    }

    fn bare_key(&self, start: usize) -> Scalar<'t> {
        let stop = self.bare_stop(start, b":,{}[]\"");
        if self.byte(stop) == Some(b'"') && self.byte(self.skip_spaces(stop + 1)) == Some(b':') {
            return self.broken(Span::new(start, stop + 1), ProblemKind::UnopenedString);
        }
        self.bare(start, stop)
    }

    fn bare_value(&self, start: usize) -> Scalar<'t> {
        let stop = self.bare_stop(start, b",}]\"");
        let at_quote = self.byte(stop) == Some(b'"');
        let word = self.text[start..stop].trim_end();
        if (at_quote || !is_literal(word))
            && let Some(quote) = self.lone_closing_quote(stop)
        {
            return self.broken(Span::new(start, quote + 1), ProblemKind::UnopenedString);
        }
        if let Some(end) = self.foreign_quotes_end(start, stop) {
            return self.broken(Span::new(start, end), ProblemKind::ForeignQuotes);
        }
        if !at_quote {
            return self.bare(start, stop);
        }
        // The game reads on past a quote. Only one that seems to follow a lost comma ends the word.
        if is_literal(word) || self.opens_key(stop) {
            return self.bare(start, start + word.trim_end_matches([' ', '\t', '{', '[']).len());
        }
        self.bare(start, self.bare_stop(start, b",}]"))
    }

    fn bare(&self, start: usize, stop: usize) -> Scalar<'t> {
        let kept = self.text[start..stop].trim_end_matches(|c| c == ' ' || c == '\t' || is_odd_space(c));
        let span = Span::new(start, start + kept.len());
        self.decoded(span, span)
    }

    fn bare_stop(&self, start: usize, stops: &[u8]) -> usize {
        let mut at = start;
        loop {
            at = self.find(at + 1, |byte| byte == b'/' || is_line_break(byte) || stops.contains(&byte));
            if self.byte(at) != Some(b'/') || self.starts_comment(at) {
                return at;
            }
        }
    }

    /// The next quote on the line, if it looks like the end of a string rather than a start.
    fn lone_closing_quote(&self, from: usize) -> Option<usize> {
        let limit = from + GUESS_BYTES;
        let quote = self.string_stop(from, limit);
        if quote >= limit || self.byte(quote) != Some(b'"') || !self.ends_value(quote + 1) {
            return None;
        }
        let between = &self.text[from..quote];
        let is_lone_return = self.has(quote + 1, "\r") && !self.has(quote + 1, "\r\n");
        let ends_comment =
            between.contains("//") && !is_lone_return && !matches!(self.byte(quote + 1), Some(b',' | b'}'));
        (!ends_comment && !between.trim_end().ends_with([':', ',', '['])).then_some(quote)
    }

    /// The end of text like `'one, two'`, which the game cuts off at `stop`.
    fn foreign_quotes_end(&self, start: usize, stop: usize) -> Option<usize> {
        let inside = self.text[start..stop].strip_prefix(FOREIGN_QUOTES)?;
        if inside.trim_end().ends_with(FOREIGN_QUOTES) {
            return None;
        }
        let line_end = self.find_within(stop, stop + GUESS_BYTES, is_line_break);
        self.text[stop..self.text.floor_char_boundary(line_end)]
            .match_indices(FOREIGN_QUOTES)
            .map(|(index, quote)| stop + index + quote.len())
            .find(|&end| self.ends_value(end))
    }
}

/// Whether the game reads a bare word as a number, a boolean or null.
pub fn is_literal(word: &str) -> bool {
    matches!(word, "true" | "false" | "null")
        || (word.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) && word.parse::<f64>().is_ok())
}
