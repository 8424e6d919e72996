//! Limits on the input, which bound time and memory.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::span::Span;

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 64 << 20;
/// The deepest nesting that is read, counting the root.
pub const MAX_DEPTH: usize = 64;
/// The most values in one card. It bounds the memory that one piece can take.
pub const MAX_VALUES: usize = 200_000;
/// The most values in a file that is read as one tree: some 60,000 cards.
pub const MAX_TREE_VALUES: usize = 2_000_000;

/// Each token of JSON with comments, with its span and the number of brackets that are open after it.
pub fn nesting(text: &str) -> impl Iterator<Item = (Token<'_>, Span, usize)> {
    let (mut scanner, mut depth) = (Scanner::new(text, &ScannerOptions::default()), 0_usize);
    std::iter::from_fn(move || {
        let token = scanner.scan().ok()??;
        depth += usize::from(matches!(token, Token::OpenBrace | Token::OpenBracket));
        depth = depth.saturating_sub(matches!(token, Token::CloseBrace | Token::CloseBracket).into());
        Some((token, Span::new(scanner.token_start(), scanner.token_end()), depth))
    })
}
