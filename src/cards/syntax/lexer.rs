//! Punctuation, white space and comments. All reads of the text go through the lexer, so it can record how far ahead a
//! piece has looked. An edit within that range means the piece must be parsed again.

use std::cell::Cell;

use jsonc_parser::{Scanner, ScannerOptions};

use super::keys::KeyOwners;
use super::problem::ProblemKind;
use super::span::Span;
use super::tree::Bracket;

/// Turns off the extensions of jsonc-parser's scanner, which the game does not have.
pub const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

const CONFLICT_START: &str = "<<<<<<<";
const CONFLICT_END: &str = ">>>>>>>";
const CONFLICT_MARKERS: [&str; 4] = [CONFLICT_START, "|||||||", "=======", CONFLICT_END];

pub struct Lexer<'t> {
    pub text: &'t str,
    pub keys: &'t KeyOwners,
    /// One past the furthest byte looked at. The end of the text counts as a byte.
    lookahead: Cell<usize>,
    /// Whether the whole rest of the text was searched in vain for a `*/`.
    missed_comment_end: Cell<bool>,
    /// The length of a tail of the text known to hold no `*/`, so that it is searched only once.
    tail_without_comment_end: Cell<usize>,
}

/// What starts at an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Open(Bracket),
    Close(Bracket),
    Comma,
    /// A colon or a lone slash: no key or value starts with it.
    Stray,
    Conflict,
    Scalar,
    End,
}

pub enum Trivia {
    Space { line_break: bool },
    Comment,
    Faulty(ProblemKind),
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str) -> Self {
        Self::for_cards(text, KeyOwners::NONE)
    }

    pub fn for_cards(text: &'t str, keys: &'t KeyOwners) -> Self {
        Self {
            text,
            keys,
            lookahead: Cell::new(0),
            missed_comment_end: Cell::new(false),
            tail_without_comment_end: Cell::new(0),
        }
    }

    /// Makes `offset` the new start of the text.
    pub fn advance(&mut self, offset: usize) {
        self.text = &self.text[offset..];
        self.lookahead.set(0);
        self.missed_comment_end.set(false);
    }

    pub fn lookahead(&self) -> usize {
        if self.missed_comment_end.get() { self.text.len() + 1 } else { self.lookahead.get() }
    }

    /// How much of the text is enough to read this piece the same way again. That leaves out the search for a missing
    /// `*/`, since a shorter text lacks it too.
    pub fn needed_bytes(&self) -> usize {
        self.lookahead.get()
    }

    pub fn byte(&self, at: usize) -> Option<u8> {
        self.look_at(at);
        self.text.as_bytes().get(at).copied()
    }

    /// The offset of the first byte from `from` that `stops`, or the end of the text.
    pub fn find(&self, from: usize, stops: impl Fn(u8) -> bool) -> usize {
        self.find_within(from, usize::MAX, stops)
    }

    /// Like [`Self::find`], but gives up at `limit`.
    pub fn find_within(&self, from: usize, limit: usize, stops: impl Fn(u8) -> bool) -> usize {
        let limit = limit.min(self.text.len());
        let bytes = self.text.as_bytes().get(from..limit).unwrap_or_default();
        let found = bytes.iter().position(|&byte| stops(byte)).map_or(limit, |index| from + index);
        self.look_at(found);
        found
    }

    pub fn line_end(&self, from: usize) -> usize {
        self.find(from, is_line_break)
    }

    pub fn skip_spaces(&self, from: usize) -> usize {
        self.find(from, |byte| !matches!(byte, b' ' | b'\t'))
    }

    pub fn has(&self, at: usize, prefix: &str) -> bool {
        prefix.bytes().enumerate().all(|(index, byte)| self.byte(at + index) == Some(byte))
    }

    pub fn starts_comment(&self, at: usize) -> bool {
        self.has(at, "//") || self.has(at, "/*")
    }

    pub fn token(&self, at: usize) -> Token {
        match self.byte(at) {
            None => Token::End,
            Some(b'{') => Token::Open(Bracket::Object),
            Some(b'[') => Token::Open(Bracket::Array),
            Some(b'}') => Token::Close(Bracket::Object),
            Some(b']') => Token::Close(Bracket::Array),
            Some(b',') => Token::Comma,
            Some(b':' | b'/') => Token::Stray,
            Some(b'<' | b'|' | b'=' | b'>') if self.is_conflict_marker(at) => Token::Conflict,
            Some(_) => Token::Scalar,
        }
    }

    /// The white space or comment at `at`, and its end.
    pub fn trivia(&self, at: usize) -> Option<(Trivia, usize)> {
        match self.byte(at)? {
            byte @ (b' ' | b'\t' | b'\r' | b'\n') => {
                Some((Trivia::Space { line_break: is_line_break(byte) }, self.skip_spaces(at + 1)))
            }
            b'/' if self.has(at, "//") => Some((Trivia::Comment, self.line_comment_end(at))),
            b'/' if self.has(at, "/*") => Some(match self.block_comment_end(at) {
                Some(end) => (Trivia::Comment, end),
                None => (Trivia::Faulty(ProblemKind::UnclosedComment), self.line_end(at)),
            }),
            b'#' => Some((Trivia::Faulty(ProblemKind::HashComment), self.line_end(at))),
            b'!'..=b'~' => None,
            _ => {
                let rest = &self.text[at..];
                let end = at + rest.find(|c| !is_odd_space(c)).unwrap_or(rest.len());
                self.look_at(end);
                (end > at).then_some((Trivia::Faulty(ProblemKind::OddSpace), end))
            }
        }
    }

    /// The start of the next token.
    pub fn skip_trivia(&self, mut at: usize) -> usize {
        while let Some((_, end)) = self.trivia(at) {
            at = end;
        }
        at
    }

    /// The start of the next token, past a comma if there is one.
    pub fn skip_separator(&self, at: usize) -> usize {
        let at = self.skip_trivia(at);
        if self.token(at) == Token::Comma { self.skip_trivia(at + 1) } else { at }
    }

    /// The end of the conflict that starts at `at`, or of a marker that stands alone.
    pub fn conflict_end(&self, at: usize) -> usize {
        let marker_end = self.line_end(at);
        if self.has(at, CONFLICT_START) {
            let mut line_end = marker_end;
            while self.byte(line_end).is_some() {
                let line = self.skip_spaces(line_end + 1);
                line_end = self.line_end(line);
                if self.has(line, CONFLICT_END) {
                    return line_end;
                } else if self.has(line, CONFLICT_START) {
                    break;
                }
            }
        }
        marker_end
    }

    /// Only LF ends a `//` comment for the game, though editors start a new line at a lone CR too.
    fn line_comment_end(&self, at: usize) -> usize {
        let line_feed = self.find(at, |byte| byte == b'\n');
        at + self.text[at..line_feed].trim_end_matches('\r').len()
    }

    fn is_conflict_marker(&self, at: usize) -> bool {
        CONFLICT_MARKERS.iter().any(|marker| self.has(at, marker))
    }

    fn block_comment_end(&self, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        if rest.len() > self.tail_without_comment_end.get() {
            let mut scanner = Scanner::new(rest, &STRICT);
            if scanner.scan().is_ok() {
                let end = at + scanner.token_end();
                self.look_at(end);
                return Some(end);
            }
            self.tail_without_comment_end.set(rest.len());
        }
        self.missed_comment_end.set(true);
        None
    }

    pub fn look_at(&self, at: usize) {
        self.lookahead.set(self.lookahead.get().max(at + 1));
    }
}

/// Whether a `//` comment runs past a lone CR, over what an editor shows as lines of JSON.
pub fn hides_lines(comment: &str) -> bool {
    let is_json = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with("//");
    comment.starts_with("//") && comment.split('\r').skip(1).any(is_json)
}

/// The first character from `at` on that is neither white space nor in a comment.
pub fn next_token(text: &str, at: usize) -> Option<char> {
    text[Lexer::new(text).skip_trivia(at)..].chars().next()
}

/// The comments in a stretch that has nothing else but white space and punctuation.
pub fn comment_spans(trivia: &str) -> Vec<Span> {
    let (lexer, mut spans, mut at) = (Lexer::new(trivia), Vec::new(), 0);
    while let Some(slash) = trivia[at..].find('/').map(|found| at + found) {
        at = lexer.trivia(slash).map_or(slash + 1, |(_, end)| end);
        spans.push(Span::new(slash, at));
    }
    spans
}

pub const fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// A character that looks like white space, or like nothing, and is text to the game.
pub fn is_odd_space(c: char) -> bool {
    !matches!(c, ' ' | '\t' | '\r' | '\n')
        && (c.is_whitespace() || c.is_control() || matches!(c, '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}'))
}
