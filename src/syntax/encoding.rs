//! Bytes on disk to text, with a note of how they differ from what the game reads.

/// How a file is saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16,
    Utf32,
    /// Some bytes are not UTF-8, as in a Windows code page.
    Legacy {
        first_bad_byte: usize,
    },
}

pub struct Decoded {
    /// Without a byte-order mark, as an editor shows it.
    pub text: String,
    pub encoding: Encoding,
    /// Whether U+FFFD stands for bytes that could not be decoded, so that saving would lose them.
    pub lossy: bool,
}

impl Encoding {
    /// The byte-order mark that the file has and its decoded text does not.
    pub const fn mark(self) -> &'static str {
        match self {
            Self::Utf8WithMark | Self::Utf16 | Self::Utf32 => "\u{FEFF}",
            Self::Utf8 | Self::Legacy { .. } => "",
        }
    }

    /// Whether writing the mark and the text as UTF-8 gives the file's own bytes back.
    pub const fn is_utf8(self) -> bool {
        matches!(self, Self::Utf8 | Self::Utf8WithMark)
    }
}

pub fn decode(mut bytes: Vec<u8>) -> Decoded {
    // A JSON file starts with an ASCII character, so zero bytes give a wide encoding away.
    match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] | [1..=0x7F, 0, 0, 0, ..] => decode_utf32(&bytes, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, ..] | [0, 0, 0, 1..=0x7F, ..] => decode_utf32(&bytes, u32::from_be_bytes),
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, _, 0, ..] => decode_utf16(&bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, ..] => decode_utf16(&bytes, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, ..] => {
            bytes.drain(..3);
            Decoded { encoding: Encoding::Utf8WithMark, ..decode_utf8(bytes) }
        }
        _ => decode_utf8(bytes),
    }
}

fn decode_utf8(bytes: Vec<u8>) -> Decoded {
    match String::from_utf8(bytes) {
        Ok(text) => Decoded { text, encoding: Encoding::Utf8, lossy: false },
        Err(error) => {
            let text = String::from_utf8_lossy(error.as_bytes()).into_owned();
            let first_bad_byte = error.utf8_error().valid_up_to();
            Decoded { text, encoding: Encoding::Legacy { first_bad_byte }, lossy: true }
        }
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Decoded {
    let (units, rest) = bytes.as_chunks();
    let chars = char::decode_utf16(units.iter().copied().map(unit)).map(Result::ok);
    collect(chars, rest, Encoding::Utf16)
}

fn decode_utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Decoded {
    let (units, rest) = bytes.as_chunks();
    collect(units.iter().copied().map(unit).map(char::from_u32), rest, Encoding::Utf32)
}

fn collect(chars: impl Iterator<Item = Option<char>>, rest: &[u8], encoding: Encoding) -> Decoded {
    let mut lossy = !rest.is_empty();
    let text = chars
        .skip_while(|&c| c == Some('\u{FEFF}'))
        .inspect(|c| lossy |= c.is_none())
        .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect();
    Decoded { text, encoding, lossy }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_windows_tools_save() {
        let text = "{\"é😀\"}";
        let marked = format!("\u{FEFF}{text}");
        let cases: [(Vec<u8>, Encoding); 6] = [
            (text.into(), Encoding::Utf8),
            (marked.clone().into(), Encoding::Utf8WithMark),
            (marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), Encoding::Utf16),
            (marked.encode_utf16().flat_map(u16::to_be_bytes).collect(), Encoding::Utf16),
            (text.encode_utf16().flat_map(u16::to_le_bytes).collect(), Encoding::Utf16),
            (marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(), Encoding::Utf32),
        ];
        for (bytes, encoding) in cases {
            let decoded = decode(bytes);
            assert_eq!((decoded.text.as_str(), decoded.encoding, decoded.lossy), (text, encoding, false));
        }
    }

    #[test]
    fn a_code_page_is_lossy() {
        let decoded = decode(b"caf\xE9".into());
        assert_eq!((decoded.encoding, decoded.lossy), (Encoding::Legacy { first_bad_byte: 3 }, true));
    }
}
