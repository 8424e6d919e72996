//! The open documents, and the facts around each.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use ropey::Rope;
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, Location, TextDocumentItem, TextDocumentPositionParams, Url};

use super::companions::Companions;
use super::outbox::Outbox;
use super::positions::Positions;
use super::support::ClientSupport;
use super::uri::DocumentKey;
use crate::document::{Document, Foreign, merge_foreign};
use crate::project::{Project, read_file, usual_file_names};
use crate::rules::{Fixes, rule_codes};
use crate::syntax::{Encoding, Span};

#[derive(Default)]
pub struct State {
    pub support: ClientSupport,
    pub companions: Companions,
    pub outbox: Outbox,
    documents: BTreeMap<DocumentKey, OpenDocument>,
}

struct OpenDocument {
    uri: Url,
    version: i32,
    document: Document,
    /// Each file has its own, so two checkouts stay apart. One that is not on disk has none.
    project: Option<Project>,
}

/// A file as the client knows it.
#[derive(Clone, Copy)]
pub struct FileView<'s> {
    pub state: &'s State,
    pub uri: &'s Url,
    pub version: Option<i32>,
    pub positions: Positions<'s>,
}

/// An open cards file.
#[derive(Clone, Copy)]
pub struct View<'s> {
    pub file: FileView<'s>,
    pub document: &'s Document,
    pub positions: Positions<'s>,
    pub support: &'s ClientSupport,
}

impl State {
    pub fn view(&self, uri: &Url) -> Option<View<'_>> {
        let OpenDocument { uri, version, document, .. } = self.documents.get(&DocumentKey::of(uri))?;
        let positions = Positions { text: document.text(), encoding: self.support.encoding };
        Some(View {
            file: FileView { state: self, uri, version: Some(*version), positions },
            document,
            positions,
            support: &self.support,
        })
    }

    pub fn view_at(&self, params: &TextDocumentPositionParams) -> Option<(View<'_>, usize)> {
        self.view(&params.text_document.uri).map(|view| (view, view.positions.offset(params.position)))
    }

    /// Looks at a file other than the cards, whose text is `text`.
    pub fn with_file<T>(&self, path: &Path, text: &str, look: impl FnOnce(FileView<'_>) -> T) -> Option<T> {
        let (uri, version) = self.companions.identify(path)?;
        let positions = Positions { text: &Rope::from_str(text), encoding: self.support.encoding };
        Some(look(FileView { state: self, uri: &uri, version, positions }))
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values().map(|open| &open.document)
    }

    pub fn projects(&self) -> impl Iterator<Item = &Project> {
        self.documents.values().filter_map(|open| open.project.as_ref())
    }

    pub fn foreign_findings(&self, fixes: Fixes) -> Vec<Foreign> {
        merge_foreign(self.documents().flat_map(|document| document.foreign_findings(fixes)))
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        let key = DocumentKey::of(&item.uri);
        if self.is_companion(&key, &item.uri) {
            if let Some(path) = key.path() {
                self.companions.open(path, item);
                self.refresh();
            }
            return;
        }
        self.refresh();
        let mut project = key.path().map(|path| Project::new(path.to_owned(), rule_codes()));
        let facts =
            Arc::new(project.as_mut().map(|project| project.facts(&self.companions.buffers)).unwrap_or_default());
        self.outbox.announce(&item.uri, None, &facts);
        self.outbox.alert(&facts);
        let open = OpenDocument {
            uri: item.uri.clone(),
            version: item.version,
            document: Document::new(&item.text, facts),
            project,
        };
        self.outbox.mark_stale(&item.uri);
        self.documents.insert(key, open);
        self.read_encoding(&item.uri);
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let (key, encoding) = (DocumentKey::of(&params.text_document.uri), self.support.encoding);
        let Some(open) = self.documents.get_mut(&key) else {
            if key.path().is_some_and(|path| self.companions.change(path, params, encoding)) {
                self.update_facts();
            }
            return;
        };
        open.version = params.text_document.version;
        self.outbox.mark_stale(&open.uri);
        for change in params.content_changes {
            let positions = Positions { text: open.document.text(), encoding };
            let span = change.range.map_or(Span::new(0, usize::MAX), |range| positions.span(range));
            // The later changes must still reach the text, or it would differ from the editor's for good.
            if catch_unwind(AssertUnwindSafe(|| open.document.edit(span, &change.text))).is_err() {
                open.rebuild();
            }
        }
    }

    /// Some files were saved, made or deleted.
    pub fn files_changed<'u>(&mut self, uris: impl IntoIterator<Item = &'u Url>) {
        for uri in uris {
            self.read_encoding(uri);
        }
        self.refresh();
    }

    pub fn close(&mut self, uri: &Url) {
        let key = DocumentKey::of(uri);
        if let Some(open) = self.documents.remove(&key) {
            self.outbox.mark_stale(&open.uri);
        } else if key.path().is_some_and(|path| self.companions.close(path)) {
            self.refresh();
        }
    }

    /// Reads the files around every document again.
    pub fn refresh(&mut self) {
        self.documents.values_mut().filter_map(|open| open.project.as_mut()).for_each(Project::refresh);
        self.update_facts();
        for open in self.documents.values() {
            self.outbox.alert(open.document.facts());
        }
    }

    /// After a panic, nothing but the documents' text is trusted.
    pub fn recover(&mut self) {
        self.documents.values_mut().for_each(OpenDocument::rebuild);
    }

    fn update_facts(&mut self) {
        for open in self.documents.values_mut() {
            let facts = open.project.as_mut().map(|project| project.facts(&self.companions.buffers));
            if let Some(facts) = facts.filter(|facts| *facts != **open.document.facts()) {
                self.outbox.announce(&open.uri, Some(open.document.facts()), &facts);
                self.outbox.mark_changed_from_outside(&open.uri);
                open.document.set_facts(Arc::new(facts));
            }
        }
    }

    /// Editors hide a byte-order mark, so the file on disk is what shows it.
    fn read_encoding(&mut self, uri: &Url) {
        let key = DocumentKey::of(uri);
        let Some(open) = self.documents.get_mut(&key) else { return };
        let on_disk = key.path().filter(|path| path.is_file()).and_then(|path| read_file(path).ok());
        if open.document.set_encoding(on_disk.map_or(Encoding::Utf8, |file| file.encoding)) {
            self.outbox.mark_changed_from_outside(&open.uri);
        }
    }

    fn is_companion(&self, key: &DocumentKey, uri: &Url) -> bool {
        let name = uri.path().rsplit('/').next().unwrap_or_default();
        let is_in_a_project = |path: &Path| self.projects().flat_map(Project::files).any(|file| file == path);
        name.ends_with(".java")
            || usual_file_names().any(|usual| usual == name)
            || key.path().is_some_and(is_in_a_project)
    }
}

impl FileView<'_> {
    pub fn location(self, span: Span) -> Location {
        Location::new(self.uri.clone(), self.positions.range(span))
    }
}

impl OpenDocument {
    fn rebuild(&mut self) {
        if catch_unwind(AssertUnwindSafe(|| self.document.rebuild())).is_err() {
            tracing::error!("cannot read {}", self.uri);
        }
    }
}
