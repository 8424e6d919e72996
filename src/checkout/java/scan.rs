//! Finds the comments and strings in Java, or JSON, without a parser.

use memchr::memmem;

use crate::cards::facts::unquote;
use crate::cards::syntax::{Span, quote};

pub enum JavaToken {
    /// A string or character literal, with its quotes.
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
    literals(text).map(|(_, span)| span).filter(|span| text[span.range()] == quoted).collect()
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
    literals(text).find(|(_, span)| span.touches(offset)).map(|(content, _)| content)
}

/// The span with its indentation and its line end, if nothing else is on its lines.
pub fn lines_around(text: &str, span: Span) -> Span {
    let before = text[..span.start].trim_end_matches([' ', '\t']);
    let after = text[span.end..].trim_start_matches([' ', '\t', '\r']);
    let start = if before.ends_with('\n') && after.starts_with('\n') { before.len() } else { span.start };
    Span::new(start, after.strip_prefix('\n').map_or(span.end, |rest| text.len() - rest.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cards::facts::unquote;

    #[test]
    fn only_whole_literals_outside_comments_count() {
        let text = r#"/* "a" */ f('"', "a", "\"a", "ab") // "a""#;
        assert_eq!(literals_of(text, "a"), [Span::new(17, 20)]);
        assert_eq!(unquote(r#""it\'s \u00e9 \\'""#).unwrap(), "it's é \\'");
    }
}
