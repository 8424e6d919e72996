//! Moving text into and out of JSON strings and messages.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use jsonc_parser::Scanner;
use jsonc_parser::tokens::Token;

use super::lexer::{STRICT, is_odd_space};
use super::span::Span;

/// Quotes that word processors and other languages use. To the game they are plain characters.
pub(super) const FOREIGN_QUOTES: [char; 6] = ['\'', '‘', '’', '“', '”', '„'];

const EXCERPT_CHARS: usize = 60;
/// How much of what two long texts have in common is shown before they differ.
const CONTEXT_CHARS: usize = 20;

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `text` as it is written between the quotes of a JSON string.
pub fn escape(text: &str) -> String {
    let quoted = quote(text);
    quoted[1..quoted.len() - 1].to_owned()
}

/// The text inside single or curly quotes.
pub fn strip_foreign_quotes(text: &str) -> Option<&str> {
    text.strip_prefix(FOREIGN_QUOTES)?.strip_suffix(FOREIGN_QUOTES)
}

/// An author's text for use in a message: short, on one line and between backticks.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_CHARS) {
        Some((cut, _)) => format!("`{}…`", printable(&text[..cut])),
        None => format!("`{}`", printable(text)),
    }
}

/// Excerpts of two texts that both show where the texts first differ.
pub fn contrasting_excerpts(one: &str, other: &str) -> [String; 2] {
    let common = one.chars().zip(other.chars()).take_while(|(one, other)| one == other).count();
    let both_fit = [one, other].iter().all(|text| text.chars().nth(EXCERPT_CHARS).is_none());
    if both_fit || common <= 2 * CONTEXT_CHARS {
        return [excerpt(one), excerpt(other)];
    }
    let offset_of = |chars: usize| one.char_indices().nth(chars).map_or(one.len(), |(offset, _)| offset);
    let context = offset_of(common - CONTEXT_CHARS);
    let word = one[context..offset_of(common)].find(' ').map_or(context, |space| context + space + 1);
    [one, other].map(|text| excerpt(&format!("…{}", &text[word..])))
}

/// `text` with control and invisible characters spelled out as escapes.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            ' '..='~' => shown.push(c),
            '\t' | '\r' | '\n' => shown.extend(c.escape_default()),
            // Joiners hold emoji and some scripts together.
            '\u{200C}' | '\u{200D}' => shown.push(c),
            _ if is_odd_space(c) || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}') => {
                shown.push_str(&format!("\\u{:04X}", u32::from(c)));
            }
            _ => shown.push(c),
        }
    }
    shown
}

/// Where a part of a scalar's decoded text stands in `source`, given the scalar's span.
pub fn source_span(source: &str, scalar: Span, part: Span) -> Span {
    let start = scalar.start + usize::from(source[scalar.range()].starts_with('"'));
    let raw = &source[start..scalar.end];
    let locate = |offset: usize| {
        let (mut at, mut decoded) = (0, 0);
        while decoded < offset && at < raw.len() {
            let (c, width) = next_char(&raw[at..]).unwrap_or(('\\', 1));
            at += width;
            decoded += c.len_utf8();
        }
        start + at
    };
    Span::new(locate(part.start), locate(part.end))
}

/// Decodes escapes, or gives the span of the first bad one.
pub(super) fn unescape(raw: &str) -> Result<Cow<'_, str>, Span> {
    if !raw.contains('\\') {
        return Ok(raw.into());
    }
    let mut text = String::with_capacity(raw.len());
    let mut at = 0;
    while at < raw.len() {
        let Some((c, width)) = next_char(&raw[at..]) else {
            return Err(Span::new(at, raw.ceil_char_boundary(at + 2)));
        };
        text.push(c);
        at += width;
    }
    Ok(text.into())
}

/// The first character of a string's content, and the bytes that spell it.
fn next_char(raw: &str) -> Option<(char, usize)> {
    if !raw.starts_with('\\') {
        return raw.chars().next().map(|c| (c, c.len_utf8()));
    }
    let scan = |width: usize| match Scanner::new(&format!("\"{}\"", raw.get(..width)?), &STRICT).scan() {
        Ok(Some(Token::String(text))) => text.chars().next().map(|c| (c, width)),
        _ => None,
    };
    if !raw.starts_with("\\u") {
        return scan(2);
    }
    // Java's strings may hold half a surrogate pair, so the game takes any four hex digits.
    let is_hex = raw.get(2..6)?.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hex.then(|| scan(6).or_else(|| scan(12)).unwrap_or((char::REPLACEMENT_CHARACTER, 6)))
}

/// A hash of a text that ignores its line ends, which git and editors may convert.
pub fn hash_of_lines(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.lines().for_each(|line| line.hash(&mut hasher));
    hasher.finish()
}

pub fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_escapes_as_java_does() {
        assert_eq!(unescape(r"a\n\u00e9\ud83d\ude00\/").unwrap(), "a\né😀/");
        assert_eq!(unescape(r"\ud83d!").unwrap(), "\u{FFFD}!");
        assert_eq!(unescape(r"ab\é"), Err(Span::new(2, 5)));
        assert_eq!(unescape(r"\u12"), Err(Span::new(0, 2)));
    }

    #[test]
    fn finds_decoded_text_in_the_source() {
        let source = r#"x "\u00e9\n 12 a""#;
        let span = source_span(source, Span::new(2, source.len()), Span::new(4, 6));
        assert_eq!(&source[span.range()], "12");
    }

    #[test]
    fn two_long_texts_are_shown_where_they_differ() {
        let start = "The old folk of the marsh swear by this, come rain or frost or fog. Déal";
        let shown = contrasting_excerpts(&format!("{start} 6 damage."), &format!("{start} 7 damage."));
        assert_eq!(shown, ["`…frost or fog. Déal 6 damage.`", "`…frost or fog. Déal 7 damage.`"]);
        assert_eq!(
            contrasting_excerpts(start, &format!("{start} more")),
            ["`…frost or fog. Déal`", "`…frost or fog. Déal more`"]
        );
        assert_eq!(contrasting_excerpts("Deal 6.", "Deal 7."), ["`Deal 6.`", "`Deal 7.`"]);
    }

    #[test]
    fn excerpts_hold_no_control_characters() {
        assert_eq!(excerpt("a\u{1b}[31m\n\u{a0}"), r"`a\u001B[31m\n\u00A0`");
    }
}
