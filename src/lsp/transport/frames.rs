//! Reads and writes the protocol's frames. A bad frame loses one message, and never the connection.

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;
use serde_json::Value;

use crate::cards::syntax::MAX_FILE_BYTES;

/// Room for the largest file, with its quotes and line ends escaped.
const MAX_FRAME_BYTES: usize = 3 * MAX_FILE_BYTES;
const MAX_HEADER_BYTES: usize = 1024;
const LENGTH_HEADER: &str = "content-length:";

/// A message, or why it could not be read.
pub type Frame = Result<Value, String>;

/// Returns `None` at the end of input.
pub fn read(input: &mut impl BufRead) -> Option<Frame> {
    // Whatever precedes a length header is the rest of a bad frame.
    let length = loop {
        let line = read_line(input)?.to_ascii_lowercase();
        if let Some((_, length)) = line.rsplit_once(LENGTH_HEADER) {
            break length.trim().to_owned();
        }
    };
    let Some(length) = length.parse().ok().filter(|&length: &usize| length <= MAX_FRAME_BYTES) else {
        let limit = MAX_FRAME_BYTES >> 20;
        return Some(Err(format!("Content-Length {length:?} is not a size within the limit of {limit} MiB")));
    };
    while !read_line(input)?.trim().is_empty() {}
    let mut body = Vec::with_capacity(length);
    input.take(length as u64).read_to_end(&mut body).ok().filter(|&read| read == length)?;
    let parsed = serde_json::from_slice(&body)
        .or_else(|_| serde_json::from_str(&replace_lone_surrogates(&String::from_utf8_lossy(&body))));
    Some(parsed.map_err(|error| format!("The message is not JSON: {error}")))
}

/// One write for each message, so that the client wakes once.
pub fn write(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let mut frame = format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes();
    frame.extend(body);
    output.write_all(&frame)
}

/// The next line, or the end of it if it is too long for a header.
fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    while !line.ends_with(b"\n") {
        line.drain(..line.len().saturating_sub(MAX_HEADER_BYTES));
        input.take(MAX_HEADER_BYTES as u64).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
    }
    Some(String::from_utf8_lossy(&line).into_owned())
}

/// Replaces each unpaired surrogate with U+FFFD, which has the same width in UTF-16.
fn replace_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut fixed = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(index) = rest.find('\\') {
        fixed.push_str(&rest[..index]);
        rest = &rest[index..];
        let (width, replacement) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (12, None),
            (Some(0xD800..=0xDFFF), _) => (6, Some("\\uFFFD")),
            _ => (rest.ceil_char_boundary(2), None),
        };
        fixed.push_str(replacement.unwrap_or(&rest[..width]));
        rest = &rest[width..];
    }
    fixed + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        assert_eq!(
            replace_lone_surrogates(r#""\ud83d\ude00 \ud83d \\ud83d \ude00\"#),
            r#""\ud83d\ude00 \uFFFD \\ud83d \uFFFD\"#
        );
    }

    #[test]
    fn reading_resumes_at_the_next_length_header() {
        let input = format!(
            "Content-Length: 999999999999\r\n\r\n{}content-length: 2\r\nContent-Type: x\r\n\r\n{{}}",
            "x".repeat(5000)
        );
        let input = &mut input.as_bytes();
        assert!(read(input).unwrap().unwrap_err().contains("limit"));
        assert_eq!(read(input), Some(Ok(serde_json::json!({}))));
        assert_eq!(read(input), None);
    }
}
