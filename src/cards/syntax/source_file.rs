//! The text of a file other than the cards.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::encoding::{Decoded, Encoding};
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
