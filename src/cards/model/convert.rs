//! Reads integers and white space exactly as Java and libGDX do.

use crate::cards::syntax::{Node, Value, is_literal};

/// The integer that the game makes of a value, if it makes one.
pub fn integer(node: &Node) -> Option<i32> {
    match &node.value {
        Value::Quoted(text) => text.parse().ok(),
        Value::Bare(text) if !is_literal(text) => None,
        // Java's casts, like Rust's, saturate a double and wrap a long.
        Value::Bare(text) if text.contains(['.', 'e', 'E']) => text.parse::<f64>().ok().map(|double| double as i32),
        Value::Bare(text) => text.parse::<i64>().ok().map(|long| long as i32),
        _ => None,
    }
}

pub fn is_blank(text: &str) -> bool {
    text.chars().all(is_java_whitespace)
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_java_whitespace)
}

const fn is_java_whitespace(c: char) -> bool {
    matches!(
        c,
        '\t'..='\r'
            | '\u{1C}'..=' '
            | '\u{1680}'
            | '\u{2000}'..='\u{2006}'
            | '\u{2008}'..='\u{200A}'
            | '\u{2028}'
            | '\u{2029}'
            | '\u{205F}'
            | '\u{3000}'
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cards::syntax::read_json;

    #[test]
    fn integers_convert_as_in_the_game() {
        let cases = [
            ("5", Some(5)),
            (r#""5""#, Some(5)),
            (r#""+5""#, Some(5)),
            ("007", Some(7)),
            ("+5", Some(5)),
            ("1.5", Some(1)),
            ("-0.9", Some(0)),
            ("1e2", Some(100)),
            ("1e99", Some(i32::MAX)),
            ("4294967302", Some(6)),
            ("2147483648", Some(i32::MIN)),
            ("99999999999999999999", None),
            (r#""4294967302""#, None),
            (r#"" 5""#, None),
            (r#""1.0""#, None),
            ("0x10", None),
            ("true", None),
            ("NaN", None),
            ("e", None),
        ];
        for (text, expected) in cases {
            assert_eq!(integer(&read_json(text).node.unwrap()), expected, "{text}");
        }
    }

    #[test]
    fn no_break_spaces_are_not_blank() {
        assert!(is_blank("\u{1C}\u{3000} "));
        assert!(!is_blank("\u{A0}") && !is_blank("\u{2007}") && !is_blank("\u{85}"));
    }
}
