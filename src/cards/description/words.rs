//! Card text as sentences of words, numbers and punctuation.

use std::ops::Range;

use itertools::Itertools;

use super::lexicon::{WordRole, role};
use crate::cards::syntax::Span;

#[rustfmt::skip]
const NUMBER_WORDS: [&str; 21] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen",
    "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
];

/// The full stop after one of these ends no sentence.
const TITLES: &[&str] = &["mr", "mrs", "ms", "dr", "st", "vs"];
/// The full stop after one of these ends no sentence if a number follows, as in "Rule No. 3".
const NUMBERED: &[&str] = &["no", "nr", "vol", "ch", "lv", "lvl", "art", "p"];

#[derive(Debug)]
pub struct Word {
    pub span: Span,
    /// In lower case. A punctuation mark is a word of its own.
    pub text: String,
    /// A plain whole number: not `50%`, `2x`, `1.5`, `3-5`, `1/2` or `2nd`.
    pub number: Option<i32>,
    pub has_plus: bool,
    role: WordRole,
}

#[derive(Debug)]
pub struct Sentence {
    pub words: Vec<Word>,
}

impl Word {
    pub fn is_spelled_number(&self) -> bool {
        self.number.is_some() && !self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn is_punctuation(&self) -> bool {
        !self.text.starts_with(char::is_alphanumeric)
    }
}

impl Sentence {
    /// The word at `index`, or nothing outside the sentence.
    pub fn word(&self, index: usize) -> &str {
        self.words.get(index).map_or("", |word| &word.text)
    }

    pub fn role(&self, index: usize) -> WordRole {
        self.words.get(index).map_or(WordRole::Unknown, |word| word.role)
    }

    pub fn span_of(&self, words: Range<usize>) -> Span {
        Span::new(self.words[words.start].span.start, self.words[words.end - 1].span.end)
    }

    /// The word `distance` places before `index`, or nothing.
    pub fn before(&self, index: usize, distance: usize) -> &str {
        index.checked_sub(distance).map_or("", |index| self.word(index))
    }
}

pub fn sentences(text: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let mut words: Vec<Word> = Vec::new();
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let end = if c.is_alphanumeric() { word_end(text, at) } else { at + c.len_utf8() };
        if matches!(c, '.' | '!' | '?' | '\n' | '\r' | '。') {
            if !words.last().is_some_and(|word| word.span.end == at && is_abbreviated(word, text)) {
                close(&mut sentences, &mut words);
            }
        } else if !c.is_whitespace() && !matches!(c, '*' | '_' | '"' | '+' | '[' | ']') {
            let word = text[at..end].to_lowercase();
            words.push(Word {
                span: Span::new(at, end),
                number: number(&word, &text[..at], &text[end..]),
                has_plus: text[..at].ends_with('+') || text[..at].ends_with(" + "),
                role: role(&word),
                text: word,
            });
        }
        at = end;
    }
    close(&mut sentences, &mut words);
    sentences
}

/// A name or phrase as its words would be read in card text, with a space between them.
pub fn normalize_phrase(phrase: &str) -> String {
    let words = sentences(&phrase.replace('_', " ")).into_iter().flat_map(|sentence| sentence.words);
    words.map(|word| word.text).join(" ")
}

fn is_abbreviated(word: &Word, text: &str) -> bool {
    let Some(rest) = text[word.span.end..].strip_prefix('.') else { return false };
    let is_numbered = rest.trim_start_matches(' ').starts_with(|c: char| c.is_ascii_digit());
    TITLES.contains(&word.text.as_str()) || (is_numbered && NUMBERED.contains(&word.text.as_str()))
}

fn close(sentences: &mut Vec<Sentence>, words: &mut Vec<Word>) {
    if !words.is_empty() {
        sentences.push(Sentence { words: std::mem::take(words) });
    }
}

/// Digits joined by punctuation stay one word, which is then no plain number.
fn word_end(text: &str, start: usize) -> usize {
    let mut chars = text[start..].char_indices().peekable();
    let mut after_digit = false;
    while let Some((index, c)) = chars.next() {
        let next = chars.peek().map(|&(_, next)| next);
        let joins = match c {
            '.' | ',' | '/' | '-' | '–' | ':' => after_digit && next.is_some_and(|next| next.is_ascii_digit()),
            _ => c.is_alphanumeric(),
        };
        if !joins {
            return start + index;
        }
        after_digit = c.is_ascii_digit();
    }
    text.len()
}

fn number(word: &str, before: &str, after: &str) -> Option<i32> {
    let spelled = || {
        let index = NUMBER_WORDS.iter().position(|name| name.as_bytes()[0] == word.as_bytes()[0] && *name == word)?;
        (!after.starts_with('-') && !before.ends_with('-')).then_some(index as i32)
    };
    let number = word.parse().ok().or_else(spelled)?;
    let is_scaled = after.trim_start().starts_with(['%', '×']) || before.trim_end().ends_with(['×', '#']);
    (!is_scaled).then_some(number)
}
