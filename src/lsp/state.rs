//! The open documents, and the facts around each.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use tokio::sync::Notify;
use tower_lsp::lsp_types::{
    DidChangeTextDocumentParams, PublishDiagnosticsParams, TextDocumentItem, TextDocumentPositionParams, Url,
};

use super::companions::Receipt;
use super::convert::diagnostics::{diagnostics, diagnostics_in_other_files};
use super::convert::positions::Positions;
use super::convert::uri::DocumentKey;
use super::offers::{OfferedRename, Offers};
use super::outbox::{Notification, Outbox};
use super::view::{Editor, FileView, View};
use crate::document::{Document, FileFindings, merge_file_findings};
use crate::files::{SourceFile, read_file};
use crate::project::{CARDS_FILE, Project, Waker, usual_file_names};
use crate::rules::{Fixes, rule_codes};
use crate::syntax::{Encoding, Span};

#[derive(Default)]
pub struct State {
    pub editor: Editor,
    pub outbox: Outbox,
    documents: BTreeMap<DocumentKey, OpenDocument>,
    due: Due,
    /// Another thread has finished reading a checkout's Java.
    pub code_was_read: Arc<Notify>,
}

/// What may have changed since the facts were gathered. A burst of events is acted on once.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    #[default]
    Nothing,
    Buffers,
    Disk,
}

struct OpenDocument {
    uri: Url,
    version: i32,
    document: Document,
    /// Each file has its own, so two checkouts stay apart. One that is not on disk has none.
    project: Option<Project>,
    /// Someone else's `cards.json`. It can become ours, but typing never makes ours a stranger.
    is_unrelated: bool,
    offers: Offers,
    rename: Option<OfferedRename>,
}

impl State {
    pub fn view(&self, uri: &Url) -> Option<View<'_>> {
        let open = self.documents.get(&DocumentKey::of(uri)).filter(|open| !open.is_unrelated)?;
        let positions = Positions { text: open.document.text(), encoding: self.editor.support.encoding };
        let file = FileView { editor: &self.editor, uri: &open.uri, version: Some(open.version), positions };
        Some(View { file, document: &open.document })
    }

    pub fn view_at(&self, params: &TextDocumentPositionParams) -> Option<(View<'_>, usize)> {
        self.view(&params.text_document.uri).map(|view| (view, view.positions().offset(params.position)))
    }

    /// Looks at the cards that a place in another open file is about, with that file, its text and the offset.
    /// If they are not open, those in the same folder are read from disk.
    pub fn beside_cards<T>(
        &self,
        at: &TextDocumentPositionParams,
        look: impl FnOnce(View<'_>, FileView<'_>, &str, usize) -> Option<T>,
    ) -> Option<T> {
        let key = DocumentKey::of(&at.text_document.uri);
        let (path, text) = key.path().and_then(|path| Some((path, self.editor.companions.text(path)?)))?;
        let look = |cards: View<'_>| {
            self.editor.with_file(path, &text, |file| look(cards, file, &text, file.positions.offset(at.position)))?
        };
        let is_near = |open: &&OpenDocument| {
            open.document.facts().sources.has(path)
                || open.project.iter().flat_map(Project::files).any(|file| file == path)
        };
        if let Some(open) = self.documents.values().find(is_near) {
            return look(self.view(&open.uri)?);
        }
        let cards = SourceFile::read(&path.with_file_name(CARDS_FILE)).ok()?;
        let document = Document::new(&cards.text, Arc::new(Project::read_whole(cards.path.clone(), rule_codes())));
        self.editor.with_source(&cards, |file| look(View { file, document: &document }))?
    }

    pub fn views(&self) -> impl Iterator<Item = View<'_>> {
        self.documents.values().filter_map(|open| self.view(&open.uri))
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values().map(|open| &open.document)
    }

    pub fn projects(&self) -> impl Iterator<Item = &Project> {
        self.documents.values().filter_map(|open| open.project.as_ref())
    }

    pub fn findings_in_other_files(&self, fixes: Fixes) -> Vec<FileFindings> {
        merge_file_findings(self.documents().flat_map(|document| document.findings_in_other_files(fixes)))
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        let key = DocumentKey::of(&item.uri);
        self.due = Due::Disk;
        if self.is_companion(&key, &item.uri) {
            if let Some(path) = key.path() {
                self.editor.companions.open(path, item);
            }
            return;
        }
        let buffers = self.editor.companions.buffers();
        let code_was_read = Arc::clone(&self.code_was_read);
        let waker: Waker = Arc::new(move || code_was_read.notify_one());
        let mut project = key.path().map(|path| Project::new(path.to_owned(), rule_codes(), buffers).waking(waker));
        let facts = Arc::new(project.as_mut().map(|project| project.facts(buffers)).unwrap_or_default());
        let document = Document::new(&item.text, facts);
        // Any other file is open because the author said that it holds cards.
        let is_unrelated = key.path().is_some_and(|path| path.ends_with(CARDS_FILE)) && document.is_unrelated();
        self.outbox.announce(&item.uri, document.facts(), !is_unrelated);
        self.outbox.mark_stale(&item.uri);
        let (uri, version, offers) = (item.uri.clone(), item.version, Offers::default());
        self.documents
            .insert(key, OpenDocument { uri, version, document, project, is_unrelated, offers, rename: None });
        self.read_encoding(&item.uri);
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let (key, encoding) = (DocumentKey::of(&params.text_document.uri), self.editor.support.encoding);
        let Some(open) = self.documents.get_mut(&key) else {
            if key.path().is_some_and(|path| self.editor.companions.change(path, params, encoding)) {
                self.due = self.due.max(Due::Buffers);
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
        if open.is_unrelated {
            open.announce(&mut self.outbox);
        }
        let offers = std::mem::take(&mut open.offers);
        let receipts = match open.rename.take_if(|rename| open.document.card(&rename.id).is_some()) {
            Some(rename) => rename.receipts,
            None => offers.taken(open.document.text()),
        };
        if !receipts.is_empty() {
            self.note_edits(receipts);
        }
    }

    /// Replaces the actions that the author may take next in a cards file.
    pub fn expect(&mut self, uri: &Url, offers: Offers) {
        if let Some(open) = self.documents.get_mut(&DocumentKey::of(uri)) {
            open.offers = offers;
        }
    }

    pub fn expect_rename(&mut self, uri: &Url, rename: OfferedRename) {
        if let Some(open) = self.documents.get_mut(&DocumentKey::of(uri)) {
            open.rename = Some(rename);
        }
    }

    /// The editor has made our edits to these files.
    pub fn note_edits(&mut self, receipts: impl IntoIterator<Item = Receipt>) {
        receipts.into_iter().for_each(|receipt| self.editor.companions.note_edit(receipt));
        self.due = Due::Disk;
    }

    /// Some files were saved, made or deleted.
    pub fn files_changed<'u>(&mut self, uris: impl IntoIterator<Item = &'u Url>) {
        for uri in uris {
            self.read_encoding(uri);
            if let DocumentKey::File(path) = DocumentKey::of(uri) {
                self.editor.companions.note_report(&path);
                self.projects_mut().for_each(|project| project.code().suspect(&path));
            }
        }
        self.due = Due::Disk;
    }

    /// Not every editor watches files, so this is when they are all looked at again.
    pub fn save(&mut self, uri: &Url) {
        self.projects_mut().for_each(|project| project.code().suspect_all());
        if let DocumentKey::File(path) = DocumentKey::of(uri) {
            self.editor.companions.note_save(&path);
        }
        self.files_changed([uri]);
    }

    /// Takes in what has been read of the Java, after waiting for all of it if `waits`.
    pub fn catch_up_with_code(&mut self, waits: bool) {
        let mut has_changed = false;
        for project in self.projects_mut() {
            has_changed |= project.code().catch_up(waits);
        }
        if has_changed {
            self.due = self.due.max(Due::Buffers);
        }
    }

    pub fn close(&mut self, uri: &Url) {
        let key = DocumentKey::of(uri);
        if let Some(open) = self.documents.remove(&key) {
            self.outbox.forget(&open.uri);
        } else if key.path().is_some_and(|path| self.editor.companions.close(path)) {
            self.files_changed([uri]);
        }
    }

    /// An edit must not be built on text that is long gone, and not every editor reports each change.
    pub fn distrust_sources(&mut self) {
        self.projects_mut().for_each(|project| project.code().suspect_files_with_claims());
        self.catch_up_with_code(false);
        if self.refresh_sources() {
            self.due = self.due.max(Due::Buffers);
        }
    }

    /// Brings the facts up to date with the events so far. Returns whether there were any.
    pub fn settle(&mut self) -> bool {
        let due = std::mem::take(&mut self.due);
        if due == Due::Nothing {
            return false;
        }
        if due == Due::Disk {
            self.refresh_sources();
        }
        let buffers = self.editor.companions.buffers();
        for open in self.documents.values_mut() {
            let Some(project) = &mut open.project else { continue };
            if due == Due::Disk {
                project.refresh_assets();
                project.code().catch_up(false);
            }
            let facts = project.facts(buffers);
            // While the config is being typed, its diagnostic is enough.
            if due == Due::Disk {
                self.outbox.alert(&facts);
            }
            if facts != **open.document.facts() {
                if open.document.set_facts(Arc::new(facts)) || due == Due::Disk {
                    self.outbox.mark_changed_from_outside(&open.uri);
                }
                self.outbox.mark_others_stale();
                open.announce(&mut self.outbox);
            }
        }
        true
    }

    pub fn take_notifications(&mut self) -> Vec<Notification> {
        let support = &self.editor.support;
        let mut notifications = self.outbox.take_messages();
        notifications.retain(|notification| support.wants_status || !matches!(notification, Notification::Status(_)));
        let Some(stale) = self.outbox.take_stale() else { return notifications };

        // Clients pull only for the files that they show, so those of other files are always pushed.
        let errors = self.documents().filter_map(|document| document.facts().config_error.as_ref());
        let current = diagnostics_in_other_files(&self.editor, &self.findings_in_other_files(Fixes::Skip), errors);
        let other_file = self.outbox.news_among(current).into_iter().map(|(uri, diagnostics)| {
            let version = DocumentKey::of(&uri).path().and_then(|path| self.editor.companions.identify(path)?.1);
            PublishDiagnosticsParams::new(uri, diagnostics, version)
        });
        let pushed = if support.pulls_diagnostics { Default::default() } else { stale };
        let own = pushed.into_iter().map(|uri| {
            let version = self.documents.get(&DocumentKey::of(&uri)).map(|open| open.version);
            let diagnostics = self.view(&uri).map(diagnostics).unwrap_or_default();
            PublishDiagnosticsParams::new(uri, diagnostics, version)
        });
        notifications.extend(other_file.chain(own).map(Notification::Diagnostics));
        notifications
    }

    /// After a panic, nothing but the documents' text is trusted.
    pub fn recover(&mut self) {
        self.documents.values_mut().for_each(OpenDocument::rebuild);
    }

    fn projects_mut(&mut self) -> impl Iterator<Item = &mut Project> {
        self.documents.values_mut().filter_map(|open| open.project.as_mut())
    }

    fn refresh_sources(&mut self) -> bool {
        let mut has_changed = self.editor.companions.look_at_disk();
        for project in self.documents.values_mut().filter_map(|open| open.project.as_mut()) {
            has_changed |= project.refresh_sources(self.editor.companions.buffers());
        }
        has_changed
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

impl OpenDocument {
    fn announce(&mut self, outbox: &mut Outbox) {
        self.is_unrelated = self.is_unrelated && self.document.is_unrelated();
        outbox.announce(&self.uri, self.document.facts(), !self.is_unrelated);
    }

    fn rebuild(&mut self) {
        if catch_unwind(AssertUnwindSafe(|| self.document.rebuild())).is_err() {
            tracing::error!("cannot read {}", self.uri);
        }
    }
}
