//! What can be told of Java, or JSON, without a parser: where its comments and strings are.

use memchr::memmem;

use super::text_block::{TEXT_BLOCK_QUOTES, text_block_value};
use crate::syntax::Span;

pub enum JavaToken {
    /// With its quotes.
    Text { span: Span, is_closed: bool },
    /// Any other byte outside a comment.
    Code { at: usize, byte: u8 },
}

pub fn tokens(text: &str) -> impl Iterator<Item = JavaToken> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let after = move |from: usize, end: &[u8]| {
        memmem::find(&bytes[from..], end).map_or(bytes.len(), |found| from + found + end.len())
    };
    std::iter::from_fn(move || {
        loop {
            let start = at;
            match bytes[at..] {
                [] => return None,
                [b'/', b'/', ..] => at = after(at, b"\n"),
                [b'/', b'*', ..] => at = after(at + 2, b"*/"),
                [b'"', b'"', b'"', ..] => at = after(at + 3, b"\"\"\""),
                [quote @ (b'"' | b'\''), ..] => {
                    at += 1;
                    while bytes.get(at).is_some_and(|&byte| byte != quote && byte != b'\n') {
                        at += if bytes[at] == b'\\' { 2 } else { 1 };
                    }
                    let is_closed = bytes.get(at) == Some(&quote);
                    at = bytes.len().min(at + usize::from(is_closed));
                    return Some(JavaToken::Text { span: Span::new(start, at), is_closed });
                }
                [byte, ..] => {
                    at += 1;
                    return Some(JavaToken::Code { at: start, byte });
                }
            }
        }
    })
}

/// The string literals that hold exactly `content`. Most files have none, which a plain search shows.
pub fn literals_of(text: &str, content: &str) -> Vec<Span> {
    let quoted = quote(content);
    if memmem::find(text.as_bytes(), quoted.as_bytes()).is_none() {
        return Vec::new();
    }
    let is_it = |token: JavaToken| match token {
        JavaToken::Text { span, .. } => (text[span.range()] == quoted).then_some(span),
        JavaToken::Code { .. } => None,
    };
    tokens(text).filter_map(is_it).collect()
}

/// Every string literal, with what it holds.
pub fn literals(text: &str) -> impl Iterator<Item = (String, Span)> {
    tokens(text).filter_map(|token| match token {
        JavaToken::Text { span, is_closed: true } => Some((unquote(&text[span.range()])?, span)),
        _ => None,
    })
}

/// What the string literal around `offset` holds.
pub fn literal_at(text: &str, offset: usize) -> Option<String> {
    tokens(text).find_map(|token| match token {
        JavaToken::Text { span, is_closed: true } if span.touches(offset) => unquote(&text[span.range()]),
        _ => None,
    })
}

/// `text` as a string literal.
pub fn quote(text: &str) -> String {
    // Java reads `\u` before all else, so a line end must have its short escape, as it has in JSON.
    crate::syntax::quote(text)
}

/// What a string literal holds, unless it has an octal escape.
pub fn unquote(literal: &str) -> Option<String> {
    if literal.starts_with(TEXT_BLOCK_QUOTES) {
        return text_block_value(literal);
    }
    let without_apostrophes: Vec<String> = literal.split("\\\\").map(|part| part.replace("\\'", "'")).collect();
    serde_json::from_str(&without_apostrophes.join("\\\\")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_literals_outside_comments_count() {
        let text = r#"/* "a" */ f('"', "a", "\"a", "ab") // "a""#;
        assert_eq!(literals_of(text, "a"), [Span::new(17, 20)]);
        assert_eq!(unquote(r#""it\'s \u00e9 \\'""#).unwrap(), "it's é \\'");
    }
}
