//! Open files that are not cards but bear on them: Java sources, sibling JSON and the config.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ropey::Rope;
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Url};

use super::positions::{PositionEncoding, Positions};
use crate::project::{Buffers, SourceFile};
use crate::syntax::Span;

#[derive(Default)]
pub struct Companions {
    pub buffers: Buffers,
    identities: HashMap<PathBuf, (Url, i32)>,
}

impl Companions {
    pub fn open(&mut self, path: &Path, item: TextDocumentItem) {
        self.identities.insert(path.to_owned(), (item.uri, item.version));
        self.buffers.insert(path.to_owned(), SourceFile::in_memory(path.to_owned(), item.text));
    }

    /// Returns whether the file is open.
    pub fn change(&mut self, path: &Path, params: DidChangeTextDocumentParams, encoding: PositionEncoding) -> bool {
        let Some(mut text) = self.buffers.get(path).map(|file| file.text.clone()) else { return false };
        for change in params.content_changes {
            let span = change.range.map(|range| Positions { text: &Rope::from_str(&text), encoding }.span(range));
            text.replace_range(span.unwrap_or(Span::new(0, text.len())).range(), &change.text);
        }
        let document = params.text_document;
        self.open(path, TextDocumentItem::new(document.uri, String::new(), document.version, text));
        true
    }

    /// Returns whether the file was open.
    pub fn close(&mut self, path: &Path) -> bool {
        self.identities.remove(path);
        self.buffers.remove(path).is_some()
    }

    /// The URI as the client spells it, and the version if the file is open.
    pub fn identify(&self, path: &Path) -> Option<(Url, Option<i32>)> {
        match self.identities.get(path) {
            Some((uri, version)) => Some((uri.clone(), Some(*version))),
            None => Some((Url::from_file_path(path).ok()?, None)),
        }
    }
}
