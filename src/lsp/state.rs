//! The server's state, and how each of the editor's notifications changes it.
//!
//! A notification about another file only marks the state as dirty. [`State::process_changes`] then does the work once,
//! before the next request or when no message is waiting. So a burst of events costs no more than one.

use std::collections::BTreeMap;

use anyhow::Context;
use std::path::{Path, PathBuf};

use tower_lsp::lsp_types::{
    DidChangeTextDocumentParams, MessageType, PublishDiagnosticsParams, TextDocumentItem, TextDocumentPositionParams,
    Url,
};

use super::cards_file::CardsFile;
use super::convert::diagnostics::{diagnostics, diagnostics_in_other_files};
use super::convert::uri::DocumentKey;
use super::note_list::{NoteList, ShownList};
use super::outbox::{Notification, Outbox};
use super::test_runs::TestRuns;
use super::view::{CardsView, EditorState, FileView};
use crate::cards::diagnostics::{CardIndex, Fixes};
use crate::cards::document::{Document, FileFindings, merge_file_findings};
use crate::cards::syntax::Span;
use crate::checkout::project::{CARDS_FILE, Project, SavedSources, usual_file_names};

#[derive(Default)]
pub struct State {
    pub editor: EditorState,
    pub outbox: Outbox,
    cards: BTreeMap<DocumentKey, CardsFile>,
    dirty: DirtyLevel,
    shown_list: Option<ShownList>,
}

/// What may have changed since the facts were last read. Each level includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum DirtyLevel {
    #[default]
    Nothing,
    /// A change that the store already has, such as a keystroke in a Java file.
    Store,
    /// Any file on disk.
    Disk,
}

impl State {
    /// `None` unless the editor has this cards file open.
    pub fn view(&self, uri: &Url) -> Option<CardsView<'_>> {
        self.cards.get(&DocumentKey::of(uri)).filter(|cards| cards.is_open())?.view(&self.editor)
    }

    /// The cards that a command is for. Helix and other editors' command lists name no file.
    pub fn cards_uri(&self, named: Option<Url>) -> anyhow::Result<Url> {
        let first_open = || self.views().min_by_key(|view| view.testable_path().is_err());
        named.or_else(|| Some(first_open()?.file.uri.clone())).context("no cards file is open")
    }

    pub fn view_at(&self, params: &TextDocumentPositionParams) -> Option<(CardsView<'_>, usize)> {
        self.view(&params.text_document.uri).map(|view| (view, view.positions().offset(params.position)))
    }

    pub fn views(&self) -> impl Iterator<Item = CardsView<'_>> {
        self.open_cards().filter_map(|cards| cards.view(&self.editor))
    }

    /// For a position in another open file: calls `look` with the cards that belong to that file, the file, its text
    /// and the offset.
    pub fn with_position_in_related_file<T>(
        &self,
        at: &TextDocumentPositionParams,
        look: impl FnOnce(CardsView, FileView, &str, usize) -> Option<T>,
    ) -> Option<T> {
        let (key, files) = (DocumentKey::of(&at.text_document.uri), &self.editor.files);
        let path = key.path().filter(|path| files.version(path).is_some())?;
        let (cards, source) = (self.cards_for(path)?.view(&self.editor)?, files.store.text(path).ok()?);
        self.editor.with_source(&source, |file| look(cards, file, &source.text, file.positions.offset(at.position)))?
    }

    /// Whether some open cards are checked against this file.
    pub fn is_checked_against(&self, path: &Path) -> bool {
        self.open_cards().any(|cards| cards.is_related_to(path))
    }

    /// The version of any open file.
    pub fn version(&self, uri: &Url) -> Option<i32> {
        let key = DocumentKey::of(uri);
        self.cards.get(&key).map_or_else(|| self.editor.files.version(key.path()?), |cards| cards.version)
    }

    pub fn projects(&self) -> impl Iterator<Item = &Project> {
        self.cards.values().filter_map(|cards| cards.project.as_ref())
    }

    pub fn findings_in_other_files(&self, fixes: Fixes) -> Vec<FileFindings> {
        let of_cards = |cards: &CardsFile| {
            let mut reports = cards.document.findings_in_other_files(fixes);
            if let Some(results) = cards.tests.results() {
                for FileFindings { file, findings } in &mut reports {
                    *findings =
                        findings.drain(..).filter_map(|found| results.correct_finding(found, Some(file))).collect();
                }
            }
            reports
        };
        merge_file_findings(self.open_cards().flat_map(of_cards))
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        let key = DocumentKey::of(&item.uri);
        self.mark_dirty(DirtyLevel::Disk);
        if self.is_related_file(&key, &item.uri) {
            if let Some(path) = key.path() {
                self.editor.files.open(path, item);
            }
            return;
        }
        self.editor.files.store.disk().recheck_all();
        let cards = CardsFile::new(item.uri, Some(item.version), &item.text, &self.editor.files.store);
        cards.report_status(&self.editor, &mut self.outbox);
        self.outbox.mark_stale(&cards.uri);
        self.cards.insert(key, cards);
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let (key, encoding) = (DocumentKey::of(&params.text_document.uri), self.editor.support.encoding);
        if let Some(cards) = self.cards.get_mut(&key).filter(|cards| cards.is_open()) {
            let was_unrelated = cards.is_unrelated;
            self.outbox.mark_stale(&cards.uri);
            cards.edit(params, encoding);
            if was_unrelated {
                cards.report_status(&self.editor, &mut self.outbox);
            }
            if outdate_tests(cards, &mut self.outbox) {
                self.mark_dirty(DirtyLevel::Store);
            }
        } else if key.path().is_some_and(|path| self.editor.files.change(path, params, encoding)) {
            self.mark_dirty(DirtyLevel::Store);
        }
    }

    /// Not every editor watches files, so every save rechecks the whole disk.
    pub fn save(&mut self, uri: &Url) {
        if let Some(path) = DocumentKey::of(uri).path() {
            self.editor.files.saved(path);
        }
        self.files_changed([uri]);
    }

    pub fn close(&mut self, uri: &Url) {
        let key = DocumentKey::of(uri);
        if let Some(cards) = self.cards.remove(&key) {
            self.outbox.forget(&cards.uri);
        } else if key.path().is_some_and(|path| self.editor.files.close(path)) {
            self.files_changed([uri]);
        }
        let files = &self.editor.files;
        self.cards.retain(|_, cards| cards.is_open() || files.open_paths().any(|path| cards.is_related_to(path)));
        if self.cards.is_empty() {
            files.store.disk().forget_all();
        }
    }

    /// These files were written, created or deleted. All others are rechecked too, as editors do not report everything.
    pub fn files_changed<'u>(&mut self, uris: impl IntoIterator<Item = &'u Url>) {
        for uri in uris {
            if let Some(path) = DocumentKey::of(uri).path() {
                self.editor.files.changed_on_disk(path);
            }
        }
        self.mark_dirty(DirtyLevel::Disk);
    }

    /// Keeps a fix from being built on stale text, as after a branch switch that the editor did not report. This runs
    /// on every cursor move, so it checks only the few files that fixes depend on.
    ///
    /// While some file names an unknown card, it checks all files, because finishing a rename may edit any source.
    pub fn recheck_files_for_fixes(&mut self) {
        let revision = self.editor.files.store.disk().revision();
        self.editor.files.recheck_hidden();
        let disk = self.editor.files.store.disk();
        if self.documents().any(|document| document.unknown_ids().is_some_and(|ids| !ids.is_empty())) {
            disk.recheck_all();
        } else {
            disk.recheck(self.projects().flat_map(Project::paths_for_fixes));
        }
        if disk.revision() != revision {
            self.mark_dirty(DirtyLevel::Store);
        }
    }

    /// For a request in the reward pool: reads the cards in the same folder from disk, unless they are open.
    pub fn load_cards_beside(&mut self, uri: &Url) -> Option<()> {
        let (key, files) = (DocumentKey::of(uri), &self.editor.files);
        let related = key.path().filter(|path| files.version(path).is_some())?;
        if self.cards_for(related).is_some_and(CardsFile::is_open) {
            return None;
        }
        let path = related.with_file_name(CARDS_FILE);
        files.store.disk().recheck([path.as_path()]);
        let (uri, key) = (files.uri(&path)?, DocumentKey::File(path.clone()));
        let Ok(saved) = files.store.disk().text(&path) else { return self.cards.remove(&key).map(drop) };
        match self.cards.get_mut(&key) {
            Some(cards) if *cards.document.text() == saved.text => {}
            Some(cards) => cards.document.edit(Span::new(0, usize::MAX), &saved.text),
            None => {
                self.cards.insert(key, CardsFile::new(uri, None, &saved.text, &files.store));
                self.mark_dirty(DirtyLevel::Store);
            }
        }
        Some(())
    }

    pub fn cards_mut(&mut self, uri: &Url) -> Option<&mut CardsFile> {
        self.cards.get_mut(&DocumentKey::of(uri))
    }

    pub fn change_tests(&mut self, uri: &Url, change: impl FnOnce(&mut TestRuns)) {
        if let Some(cards) = self.cards.get_mut(&DocumentKey::of(uri)) {
            change(&mut cards.tests);
            self.outbox.mark_tests_changed(&cards.uri);
            self.mark_dirty(DirtyLevel::Store);
        }
    }

    /// The source folders that each project has not read yet.
    pub fn start_indexing(&mut self) -> Vec<(DocumentKey, Vec<PathBuf>)> {
        let start = |(key, cards): (&DocumentKey, &mut CardsFile)| {
            Some((key.clone(), cards.project.as_mut()?.sources.start()?))
        };
        self.cards.iter_mut().filter_map(start).collect()
    }

    pub fn finish_indexing(&mut self, key: &DocumentKey, sources: SavedSources) {
        if let Some(project) = self.cards.get_mut(key).and_then(|cards| cards.project.as_mut()) {
            project.sources.finish(sources);
            self.mark_dirty(DirtyLevel::Store);
        }
    }

    /// Brings every cards file up to date with the pending changes. Returns whether there were any.
    pub fn process_changes(&mut self) -> bool {
        let dirty = std::mem::take(&mut self.dirty);
        if dirty == DirtyLevel::Nothing {
            return false;
        }
        if dirty == DirtyLevel::Disk {
            self.editor.files.store.disk().recheck_all();
            self.editor.files.recheck_hidden();
        }
        for cards in self.cards.values_mut() {
            let update = cards.update(&self.editor);
            if !cards.is_open() {
                continue;
            }
            let is_unsaved = || cards.view(&self.editor).is_none_or(|view| view.unsaved_file().is_some());
            let has_other_inputs =
                update.has_new_saved_files || (update.has_new_facts && cards.tests.has_begun() && is_unsaved());
            if has_other_inputs {
                outdate_tests(cards, &mut self.outbox);
            }
            if update.has_new_facts {
                self.outbox.are_others_stale = true;
                cards.report_status(&self.editor, &mut self.outbox);
            }
            if update.has_new_diagnostics || (update.has_new_facts && dirty == DirtyLevel::Disk) {
                self.outbox.mark_stale(&cards.uri);
            }
            self.outbox.refresh.diagnostics |= update.has_new_diagnostics;
            self.outbox.refresh.hints |= update.has_new_vocabulary;
            // While the config is being typed, its diagnostic is enough.
            if dirty == DirtyLevel::Disk {
                self.outbox.show_config_error(cards.document.facts());
            }
        }
        true
    }

    pub fn show_list(&mut self, cards: &Url, list: NoteList) {
        self.shown_list = self.view(cards).map(|view| ShownList::new(view, list.clone()));
        self.outbox.messages.push(Notification::List(list));
    }

    pub fn take_notifications(&mut self) -> Vec<Notification> {
        for (key, cards) in &self.cards {
            self.outbox.report_test_status(key, &cards.tests);
        }
        let support = &self.editor.support;
        let mut notifications = self.outbox.take_messages(support);
        let Some(stale) = self.outbox.take_stale() else { return notifications };
        let view = self.shown_list.as_ref().and_then(|shown| self.cards.get(&shown.cards)?.view(&self.editor));
        if let Some((shown, view)) = self.shown_list.as_mut().zip(view)
            && shown.remove_resolved(view)
        {
            notifications.push(Notification::ListUpdate(shown.list.clone()));
        }

        // Clients pull only for the files that they show, so those of other files are always pushed.
        let errors = self.documents().filter_map(|document| document.facts().config_error.as_ref()).collect();
        let current = diagnostics_in_other_files(&self.editor, self.findings_in_other_files(Fixes::Skip), errors);
        let mut pushed = self.outbox.changed_diagnostics(current);
        if !support.pulls_diagnostics {
            let diagnostics_in = |uri: &Url| self.view(uri).map(diagnostics).unwrap_or_default();
            pushed.extend(stale.iter().map(|uri| (uri.clone(), diagnostics_in(uri))));
        }
        notifications.extend(pushed.into_iter().map(|(uri, diagnostics)| {
            let version = self.version(&uri);
            Notification::Diagnostics(PublishDiagnosticsParams::new(uri, diagnostics, version))
        }));
        notifications
    }

    /// After a panic, only the documents' text is trusted.
    pub fn recover(&mut self) {
        self.cards.values_mut().for_each(CardsFile::rebuild);
    }

    fn mark_dirty(&mut self, dirty: DirtyLevel) {
        self.dirty = self.dirty.max(dirty);
    }

    fn open_cards(&self) -> impl Iterator<Item = &CardsFile> {
        self.cards.values().filter(|cards| cards.is_open())
    }

    fn documents(&self) -> impl Iterator<Item = &Document> {
        self.open_cards().map(|cards| &cards.document)
    }

    /// The cards that belong to another file: open ones that are checked against it, or else those in its folder.
    fn cards_for(&self, path: &Path) -> Option<&CardsFile> {
        let beside = || self.cards.get(&DocumentKey::File(path.with_file_name(CARDS_FILE)));
        self.open_cards().find(|cards| cards.is_related_to(path)).or_else(beside)
    }

    /// The client sends us two kinds of file: cards, and the files around them.
    fn is_related_file(&self, key: &DocumentKey, uri: &Url) -> bool {
        let name = uri.path().rsplit('/').next().unwrap_or_default();
        let is_in_a_project = |path: &Path| self.projects().flat_map(Project::files).any(|file| file == path);
        name.ends_with(".java")
            || usual_file_names().any(|usual| usual == name)
            || key.path().is_some_and(is_in_a_project)
    }
}

/// Returns whether the editor was showing a run or its results.
fn outdate_tests(cards: &mut CardsFile, outbox: &mut Outbox) -> bool {
    if cards.tests.is_accepting() {
        let message =
            "Accepting the new results was cancelled, because a file has changed. Accept again when you are done.";
        outbox.show(MessageType::WARNING, message);
    }
    let was_shown = cards.tests.outdate();
    if was_shown {
        outbox.mark_tests_changed(&cards.uri);
    }
    was_shown
}
