//! Writes Markdown, and escapes the users' text in it.

use std::borrow::Borrow;

use itertools::Itertools;

use crate::cards::syntax::printable;

/// Escapes a user's text so that Markdown shows it literally, on one line and fit for a table cell.
pub fn escape(text: &str) -> String {
    let one_line = printable(&text.split_whitespace().join(" "));
    let mut escaped = String::with_capacity(one_line.len());
    let mut previous = ' ';
    for (index, c) in one_line.char_indices() {
        let rest = &one_line[index + c.len_utf8()..];
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '$' | '#' | '@' => true,
            '_' => !(previous.is_alphanumeric() && rest.starts_with(char::is_alphanumeric)),
            '-' | '+' | '=' => index == 0,
            // Bare addresses become links, and a leading number starts a list.
            ':' => rest.starts_with("//"),
            '.' | ')' => {
                one_line[..index].ends_with("www")
                    || (index > 0 && one_line[..index].bytes().all(|byte| byte.is_ascii_digit()))
            }
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(c);
        previous = c;
    }
    escaped
}

/// A table whose cells are Markdown already.
pub fn table(heading: &[impl Borrow<str>], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = format!("| {} |\n|{}\n", heading.join(" | "), ":---|".repeat(heading.len()));
    for cells in rows {
        table.extend(["| ", &cells.join(" | "), " |\n"]);
    }
    table
}

/// Converts our own Markdown for a client that cannot show it, by removing emphasis and escapes.
pub fn plain_text(markdown: &str) -> String {
    let mut plain = String::with_capacity(markdown.len());
    let mut chars = markdown.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => plain.extend(chars.next()),
            '*' => {}
            _ => plain.push(c),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::escape;

    #[test]
    fn markup_stays_text() {
        assert_eq!(escape("a|b\n![x](http://y) <b>_c_"), r"a\|b !\[x\](http\://y) \<b\>\_c\_");
        assert_eq!(escape("Thorn Whip+ (thorn_whip). Deal 4."), "Thorn Whip+ (thorn_whip). Deal 4.");
        assert_eq!(escape("1. one"), r"1\. one");
    }
}
