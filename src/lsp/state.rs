//! The open documents, and what the client has yet to be told about them.

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use serde::Serialize;
use tower_lsp::lsp_types::{
    DidChangeTextDocumentParams, PublishDiagnosticsParams, TextDocumentItem, TextDocumentPositionParams, Url,
};

use super::diagnostics::diagnostics;
use super::positions::Positions;
use super::support::ClientSupport;
use super::uri::DocumentKey;
use crate::document::Document;
use crate::project::read_file;
use crate::syntax::{Encoding, Span};

#[derive(Default)]
pub struct State {
    support: Option<ClientSupport>,
    documents: HashMap<DocumentKey, OpenDocument>,
    /// The documents whose diagnostics are out of date, open or not.
    stale: BTreeMap<DocumentKey, Url>,
}

struct OpenDocument {
    uri: Url,
    version: i32,
    document: Document,
}

/// An open document, as a request sees it.
#[derive(Clone, Copy)]
pub struct View<'s> {
    pub uri: &'s Url,
    pub version: i32,
    pub document: &'s Document,
    pub positions: Positions<'s>,
    pub support: &'s ClientSupport,
}

#[derive(Serialize)]
pub struct Notification {
    jsonrpc: &'static str,
    method: &'static str,
    params: PublishDiagnosticsParams,
}

impl State {
    /// Only the first `initialize` counts.
    pub fn meet(&mut self, support: ClientSupport) {
        self.support.get_or_insert(support);
    }

    pub fn support(&self) -> ClientSupport {
        self.support.clone().unwrap_or_default()
    }

    pub fn view(&self, uri: &Url) -> Option<View<'_>> {
        let OpenDocument { uri, version, document } = self.documents.get(&DocumentKey::of(uri))?;
        let support = self.support.as_ref()?;
        Some(View {
            uri,
            version: *version,
            document,
            positions: Positions { text: document.text(), encoding: support.encoding },
            support,
        })
    }

    pub fn view_at(&self, params: &TextDocumentPositionParams) -> Option<(View<'_>, usize)> {
        self.view(&params.text_document.uri).map(|view| (view, view.positions.offset(params.position)))
    }

    pub fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let document = Document::new(&text, Arc::default());
        self.documents.insert(DocumentKey::of(&uri), OpenDocument { uri: uri.clone(), version, document });
        self.save(&uri);
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let key = DocumentKey::of(&params.text_document.uri);
        let encoding = self.support().encoding;
        let Some(open) = self.documents.get_mut(&key) else { return };
        open.version = params.text_document.version;
        self.stale.insert(key, open.uri.clone());
        for change in params.content_changes {
            let positions = Positions { text: open.document.text(), encoding };
            let span = change.range.map_or(Span::new(0, usize::MAX), |range| positions.span(range));
            // The later changes must still reach the text, or it would differ from the editor's for good.
            if catch_unwind(AssertUnwindSafe(|| open.document.edit(span, &change.text))).is_err() {
                open.rebuild();
            }
        }
    }

    /// Editors hide a byte-order mark, so the file on disk is what shows it.
    pub fn save(&mut self, uri: &Url) {
        let key = DocumentKey::of(uri);
        let Some(open) = self.documents.get_mut(&key) else { return };
        let on_disk = key.path().filter(|path| path.is_file()).and_then(|path| read_file(path).ok());
        open.document.set_encoding(on_disk.map_or(Encoding::Utf8, |file| file.encoding));
        self.stale.insert(key, open.uri.clone());
    }

    pub fn close(&mut self, uri: &Url) {
        let key = DocumentKey::of(uri);
        if let Some(open) = self.documents.remove(&key) {
            self.stale.insert(key, open.uri);
        }
    }

    /// After a panic, nothing but the documents' text is trusted.
    pub fn recover(&mut self) {
        self.documents.values_mut().for_each(OpenDocument::rebuild);
    }

    pub fn take_notifications(&mut self) -> Vec<Notification> {
        let stale = std::mem::take(&mut self.stale);
        if self.support().pulls_diagnostics {
            return Vec::new();
        }
        let publish = |uri: Url| {
            let view = self.view(&uri);
            let params = PublishDiagnosticsParams::new(
                uri,
                view.map(diagnostics).unwrap_or_default(),
                view.map(|view| view.version),
            );
            Notification { jsonrpc: "2.0", method: "textDocument/publishDiagnostics", params }
        };
        stale.into_values().map(publish).collect()
    }
}

impl OpenDocument {
    fn rebuild(&mut self) {
        if catch_unwind(AssertUnwindSafe(|| self.document.rebuild())).is_err() {
            tracing::error!("cannot read {}", self.uri);
        }
    }
}
