//! A file's text and its encoding. The game reads only plain UTF-8.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::UTF_8;

use super::text::printable;

/// A file from the disk or from the editor.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    pub encoding: Encoding,
}

impl SourceFile {
    pub fn decoded(path: &Path, Decoded { text, encoding, .. }: Decoded) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), text, encoding })
    }

    pub fn in_memory(path: PathBuf, text: String) -> Arc<Self> {
        Arc::new(Self { path, text, encoding: Encoding::Utf8 })
    }

    /// Whether the file is JSON with whole cards, as many test fixtures are.
    pub fn has_cards(&self) -> bool {
        self.text.contains("\"texturePath\"") && self.text.contains("\"effects\"")
    }

    pub fn is_java(&self) -> bool {
        is_java(&self.path)
    }

    /// The name of a Java file's class.
    pub fn class(&self) -> String {
        file_name(&self.path.with_extension(""))
    }

    /// The line of an offset, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.text[..offset].matches('\n').count() + 1
    }

    pub fn name(&self) -> String {
        file_name(&self.path)
    }
}

/// The last part of a path, escaped for a message.
pub fn file_name(path: &Path) -> String {
    printable(&path.file_name().unwrap_or_default().to_string_lossy())
}

pub fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "java")
}

/// How a file is saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    /// What the game reads.
    Utf8,
    /// With a byte-order mark, which the game refuses.
    Utf8WithMark,
    /// With a byte-order mark.
    Utf16,
    /// Some bytes are not UTF-8, as in a Windows code page.
    Legacy { first_bad_byte: usize },
    /// The file starts with zero bytes, which neither JSON nor Java does. The decoded text is meaningless.
    Binary,
}

pub struct Decoded {
    /// Without a byte-order mark, as an editor shows it.
    pub text: String,
    pub encoding: Encoding,
    /// Whether saving the text would lose something that could not be decoded.
    pub lossy: bool,
}

impl Encoding {
    /// The byte-order mark that the file has and its decoded text does not.
    pub const fn byte_order_mark(self) -> &'static str {
        match self {
            Self::Utf8WithMark | Self::Utf16 => "\u{FEFF}",
            Self::Utf8 | Self::Legacy { .. } | Self::Binary => "",
        }
    }

    /// Whether writing the mark and the text as UTF-8 gives the file's own bytes back.
    pub const fn is_utf8(self) -> bool {
        matches!(self, Self::Utf8 | Self::Utf8WithMark)
    }
}

/// Decodes the bytes as UTF-8, unless a byte-order mark says otherwise.
pub fn decode(bytes: Vec<u8>) -> Decoded {
    let (text, used, has_errors) = UTF_8.decode(&bytes);
    let encoding = if text.chars().take(2).any(|c| c == '\0') {
        Encoding::Binary
    } else if used != UTF_8 {
        Encoding::Utf16
    } else if bytes.starts_with("\u{FEFF}".as_bytes()) {
        Encoding::Utf8WithMark
    } else if has_errors {
        Encoding::Legacy { first_bad_byte: encoding_rs::Encoding::utf8_valid_up_to(&bytes) }
    } else {
        Encoding::Utf8
    };
    // Plain UTF-8 is not copied, since a second copy of a large file would be the peak of our memory.
    let text =
        if encoding == Encoding::Utf8 { String::from_utf8(bytes).unwrap_or_default() } else { text.into_owned() };
    Decoded { text, encoding, lossy: has_errors || encoding == Encoding::Binary }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_byte_order_mark_is_honoured() {
        let text = "{\"é😀\"}";
        let marked = format!("\u{FEFF}{text}");
        let cases: [(Vec<u8>, Encoding); 4] = [
            (text.into(), Encoding::Utf8),
            (marked.clone().into(), Encoding::Utf8WithMark),
            (marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), Encoding::Utf16),
            (marked.encode_utf16().flat_map(u16::to_be_bytes).collect(), Encoding::Utf16),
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
