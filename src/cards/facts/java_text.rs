//! Java's string literals and text blocks: reading their value, and writing a new value in the author's own lines. To
//! write a plain literal, JSON's `quote` serves, since Java has the same escapes.

use crate::cards::syntax::{Edit, Span, apply_edits, escape, word_edits_between};

pub const TEXT_BLOCK_QUOTES: &str = "\"\"\"";

fn text_block_value(literal: &str) -> Option<String> {
    Some(characters(literal)?.into_iter().map(|(c, _)| c).collect())
}

/// The text block with a new value. White space at its ends stays, since a test strips that before it compares.
pub fn text_block_with(literal: &str, new: &str) -> Option<String> {
    let (characters, old) = (characters(literal)?, text_block_value(literal)?);
    let lead = old.len() - old.trim_start().len();
    let count_before = |offset: usize| old[..lead + offset].chars().count();
    let in_source = |edit: Edit| {
        let [first, next] = [edit.span.start, edit.span.end].map(count_before);
        let end = characters[..next].last().map_or(literal.len() - TEXT_BLOCK_QUOTES.len(), |(_, span)| span.end);
        let span = match characters.get(first) {
            Some((_, span)) => Span::new(span.start, if first < next { end } else { span.start }),
            None => Span::empty(end),
        };
        Edit::replace(span, escape(&edit.new.text))
    };
    let edits: Vec<Edit> = word_edits_between(old.trim(), new.trim()).into_iter().map(in_source).collect();
    let changed = apply_edits(literal, &edits).text;
    (text_block_value(&changed)?.trim() == new.trim()).then_some(changed)
}

/// Each character of the value, with its place in the literal. Java drops the lines' common indentation and the white
/// space at their ends, and reads the escapes after that.
fn characters(literal: &str) -> Option<Vec<(char, Span)>> {
    let (opening, body) = literal.strip_prefix(TEXT_BLOCK_QUOTES)?.strip_suffix(TEXT_BLOCK_QUOTES)?.split_once('\n')?;
    let lines: Vec<&str> = body.split('\n').collect();
    let is_last = |index: usize| index + 1 == lines.len();
    let counted = lines.iter().enumerate().filter(|&(index, line)| is_last(index) || !line.trim().is_empty());
    let indent = counted.map(|(_, line)| line.len() - line.trim_start_matches([' ', '\t']).len()).min()?;

    let (mut characters, mut line_start) = (Vec::new(), TEXT_BLOCK_QUOTES.len() + opening.len() + 1);
    for (index, line) in lines.iter().enumerate() {
        let end = line_start + line.trim_end_matches([' ', '\t', '\r']).len();
        let mut at = end.min(line_start + indent);
        while at < end && &literal[at..end] != "\\" {
            let (c, width) = first_character(&literal[at..end])?;
            characters.push((c, Span::new(at, at + width)));
            at += width;
        }
        line_start += line.len() + 1;
        // A backslash at its end joins a line to the next.
        if at == end && !is_last(index) {
            characters.push(('\n', Span::new(end, line_start)));
        }
    }
    Some(characters)
}

/// The first character of the source, with the number of bytes that spell it.
fn first_character(source: &str) -> Option<(char, usize)> {
    let width = match source.as_bytes() {
        [b'\\', b's', ..] => return Some((' ', 2)),
        [b'\\', b'u', ..] => 6,
        [b'\\', ..] => 2,
        _ => return source.chars().next().map(|c| (c, c.len_utf8())),
    };
    Some((unquote(&format!("\"{}\"", source.get(..width)?))?.chars().next()?, width))
}

/// `java.util.List<String>` as `List`.
pub fn simple_name(name: &str) -> &str {
    let name = name.split('<').next().unwrap_or(name);
    name.rsplit('.').next().unwrap_or(name).trim()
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
    fn a_new_number_keeps_the_lines_of_the_block() {
        for line_end in ["\n", "\r\n"] {
            let block = |lines: &str| format!("\"\"\"\n{lines}\"\"\"").replace('\n', line_end);
            let joined = block("    \"Déal\" 6 damage. \\\n    Caf\\u00e9\\s2.");
            assert_eq!(text_block_value(&joined).unwrap(), "\"Déal\" 6 damage. Café 2.");
            assert_eq!(text_block_with(&joined, "\"Déal\" 70 damage. Café 2.").unwrap(), joined.replace('6', "70"));
            let closed_below = block("      Deal 6 damage. \n    ");
            assert_eq!(text_block_value(&closed_below).unwrap(), "  Deal 6 damage.\n");
            let longer = text_block_with(&closed_below, "Deal 6 damage. Say \"\\\".").unwrap();
            assert_eq!(text_block_value(&longer).unwrap(), "  Deal 6 damage. Say \"\\\".\n");
        }
    }
}
