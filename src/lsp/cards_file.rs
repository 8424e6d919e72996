//! The server's state for one cards file.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tower_lsp::lsp_types::{DidChangeTextDocumentParams, Url};

use super::convert::diagnostics::diagnostics_of;
use super::convert::positions::{PositionEncoding, Positions};
use super::convert::uri::DocumentKey;
use super::last_commit::{GitState, LastCommit};
use super::outbox::Outbox;
use super::test_runs::TestRuns;
use super::view::{CardsView, EditorState, FileView};
use crate::cards::diagnostics::{CardIndex, Fixes};
use crate::cards::diff::Baseline;
use crate::cards::document::Document;
use crate::cards::rules::rule_codes;
use crate::cards::syntax::Span;
use crate::checkout::project::{CARDS_FILE, Project};
use crate::checkout::write_log::WriteLog;
use crate::ide::join_findings;
use crate::system::files::FileStore;

pub struct CardsFile {
    pub uri: Url,
    /// `None` if the editor does not have the file open. It is then read from disk, only to complete ids in the reward
    /// pool, and gets no diagnostics.
    pub version: Option<i32>,
    pub document: Document,
    /// Each file has its own, so that two checkouts stay apart. An untitled file has none.
    pub project: Option<Project>,
    /// True for the cards.json of an unrelated project, which gets no diagnostics. Edits can turn this off but
    /// never on, so that a half-typed file keeps its diagnostics.
    pub is_unrelated: bool,
    pub tests: TestRuns,
    pub last_commit: LastCommit,
    pub log: WriteLog,
    at_opening: Baseline,
    path: Option<PathBuf>,
}

/// What has changed for the cards after a change to the files around them.
#[derive(Default)]
pub struct FactsUpdate {
    pub has_new_facts: bool,
    /// Unlike `has_new_facts`, this is not set by merely opening or closing a file.
    pub has_new_saved_files: bool,
    pub has_new_diagnostics: bool,
    pub has_new_vocabulary: bool,
}

impl CardsFile {
    pub fn new(uri: Url, version: Option<i32>, text: &str, store: &FileStore) -> Self {
        let path = DocumentKey::of(&uri).path().map(Path::to_owned);
        let mut project = path.clone().map(|path| Project::new(path, rule_codes()));
        let facts = project.as_mut().map(|project| project.facts(store)).unwrap_or_default();
        let document = Document::new(text, Arc::new(facts));
        // A file of any other name was sent to us because the author said that it holds cards.
        let is_unrelated = path.as_ref().is_some_and(|path| path.ends_with(CARDS_FILE)) && document.is_unrelated();
        // A copy of a rope shares its text.
        let at_opening = Baseline::new(document.text().clone(), Vec::new());
        let (tests, last_commit, log) = Default::default();
        Self { uri, version, document, project, is_unrelated, tests, last_commit, log, at_opening, path }
    }

    pub fn set_last_commit(&mut self, mut answer: GitState) {
        if let Some(path) = answer.log_path.take() {
            self.log.path = Some(path);
        }
        self.last_commit = LastCommit::Read(answer.into());
        self.sync_log();
    }

    /// Merges the write log with its file, which a terminal or a second window may have changed.
    pub fn sync_log(&mut self) {
        if let Err(error) = self.log.sync() {
            tracing::warn!("cannot keep the write log of {}: {error}", self.uri);
        }
    }

    /// Catches a panic, because later changes must still reach the text, or it would differ from the editor's for good.
    fn replace(&mut self, span: Span, new: &str) {
        if catch_unwind(AssertUnwindSafe(|| self.document.edit(span, new))).is_err() {
            self.rebuild();
        }
    }

    pub fn report_status(&self, editor: &EditorState, outbox: &mut Outbox) {
        outbox.report_status(self.view_of_any_file(editor), !self.is_unrelated);
    }

    pub fn is_open(&self) -> bool {
        self.version.is_some()
    }

    pub fn view<'s>(&'s self, editor: &'s EditorState) -> Option<CardsView<'s>> {
        (!self.is_unrelated).then(|| self.view_of_any_file(editor))
    }

    fn view_of_any_file<'s>(&'s self, editor: &'s EditorState) -> CardsView<'s> {
        let positions = Positions { text: self.document.text(), encoding: editor.support.encoding };
        let file = FileView { editor, uri: &self.uri, version: self.version, positions };
        CardsView {
            file,
            document: &self.document,
            tests: &self.tests,
            last_commit: &self.last_commit,
            log: &self.log,
            at_opening: &self.at_opening,
        }
    }

    /// Whether the cards are checked against this file.
    pub fn is_related_to(&self, path: &Path) -> bool {
        self.document.facts().sources.has(path) || self.project.iter().flat_map(Project::files).any(|file| file == path)
    }

    pub fn edit(&mut self, params: DidChangeTextDocumentParams, encoding: PositionEncoding) {
        self.version = Some(params.text_document.version);
        for change in params.content_changes {
            let positions = Positions { text: self.document.text(), encoding };
            let span = change.range.map_or(Span::new(0, usize::MAX), |range| positions.span(range));
            self.replace(span, &change.text);
        }
        self.is_unrelated = self.is_unrelated && self.document.is_unrelated();
    }

    /// Reads the facts again from the store, and checks the cards against them.
    pub fn update(&mut self, editor: &EditorState) -> FactsUpdate {
        let (Some(project), Some(path), store) = (&mut self.project, &self.path, &editor.files.store) else {
            return FactsUpdate::default();
        };
        // Editors hide a byte-order mark, so only the file on disk shows it.
        let (facts, encoding) = (project.facts(store), store.disk().encoding(path));
        let has_new_facts = facts != **self.document.facts();
        if !has_new_facts && encoding == self.document.encoding() {
            return FactsUpdate::default();
        }
        let has_new_saved_files = !facts.has_the_saved_files_of(self.document.facts());
        let has_new_vocabulary = facts.vocabulary != self.document.facts().vocabulary;
        let shown = |document: &Document| document.findings(Fixes::Skip).revised(|all| join_findings(document, all));
        let (old, was_unrelated) = (shown(&self.document), self.is_unrelated);
        self.document.set_encoding(encoding);
        self.document.set_facts(Arc::new(facts));
        self.is_unrelated = was_unrelated && self.document.is_unrelated();

        // A finding holds the text of each test that it points into, so findings can differ while diagnostics do not.
        let new = shown(&self.document);
        let has_new_diagnostics = self.view(editor).is_some_and(|view| {
            was_unrelated || (new != old && diagnostics_of(view.file, &new) != diagnostics_of(view.file, &old))
        });
        FactsUpdate { has_new_facts, has_new_saved_files, has_new_diagnostics, has_new_vocabulary }
    }

    /// Parses the text again from scratch, and discards all cached results.
    pub fn rebuild(&mut self) {
        if catch_unwind(AssertUnwindSafe(|| self.document.rebuild())).is_err() {
            tracing::error!("cannot read {}", self.uri);
        }
    }
}
