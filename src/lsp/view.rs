//! Read-only views of the server's state, which the handlers work on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use ropey::Rope;
use tower_lsp::lsp_types::{CodeLens, Command, Location, Url};

use super::convert::positions::Positions;
use super::convert::uri::DocumentKey;
use super::last_commit::LastCommit;
use super::related_files::RelatedFiles;
use super::support::ClientSupport;
use super::test_runs::TestRuns;
use crate::cards::diagnostics::{Fixes, Rule};
use crate::cards::diff::Baseline;
use crate::cards::document::{Document, LocatedFinding};
use crate::cards::facts::Facts;
use crate::cards::rules::{MERGE_CONFLICT, SYNTAX};
use crate::cards::syntax::{SourceFile, Span};
use crate::checkout::write_log::WriteLog;
use crate::ide::{ClientAbilities, WorkingCopy};
use crate::workflow::test_runner::GradleWrapper;

/// The server's state for the client, apart from its cards files.
#[derive(Default)]
pub struct EditorState {
    pub support: ClientSupport,
    pub files: RelatedFiles,
    /// It has asked for diagnostics at least once.
    pub has_pulled: bool,
}

/// Any file, with what is needed to convert its spans to the protocol's locations.
#[derive(Clone, Copy)]
pub struct FileView<'s> {
    pub editor: &'s EditorState,
    pub uri: &'s Url,
    /// `None` if the editor does not have the file open.
    pub version: Option<i32>,
    pub positions: Positions<'s>,
}

/// A cards file. Most handlers get one of these and nothing else.
#[derive(Clone, Copy)]
pub struct CardsView<'s> {
    pub file: FileView<'s>,
    pub document: &'s Document,
    pub tests: &'s TestRuns,
    pub last_commit: &'s LastCommit,
    pub log: &'s WriteLog,
    pub at_opening: &'s Baseline,
}

/// What a job on another thread knows of a cards file.
pub struct CardsCopy {
    /// An error if git may not be run on the file.
    pub path: Result<PathBuf>,
    pub text: String,
    pub facts: Arc<Facts>,
}

impl EditorState {
    pub fn with_source<T>(&self, file: &SourceFile, look: impl FnOnce(FileView) -> T) -> Option<T> {
        self.with_file(&file.path, &file.text, look)
    }

    pub fn location(&self, file: &SourceFile, span: Span) -> Option<Location> {
        self.with_source(file, |file| file.location(span))
    }

    /// Calls `look` with a view of a file other than the cards.
    pub fn with_file<T>(&self, path: &Path, text: &str, look: impl FnOnce(FileView) -> T) -> Option<T> {
        let (uri, version) = (self.files.uri(path)?, self.files.version(path));
        let positions = Positions { text: &Rope::from_str(text), encoding: self.support.encoding };
        Some(look(FileView { editor: self, uri: &uri, version, positions }))
    }
}

impl FileView<'_> {
    pub fn location(self, span: Span) -> Location {
        Location::new(self.uri.clone(), self.positions.range(span))
    }
}

impl<'s> CardsView<'s> {
    pub fn positions(self) -> Positions<'s> {
        self.file.positions
    }

    pub fn support(self) -> &'s ClientSupport {
        &self.file.editor.support
    }

    pub fn copy_for_job(self) -> CardsCopy {
        let (text, facts) = (self.document.text().to_string(), Arc::clone(self.document.facts()));
        CardsCopy { path: self.path_in_git(), text, facts }
    }

    pub fn code_lens(self, span: Span, command: Command) -> CodeLens {
        CodeLens { range: self.positions().range(span), command: Some(command), data: None }
    }

    pub fn abilities(self) -> ClientAbilities {
        let support = self.support();
        ClientAbilities { moves_files: support.moves_files, confirms: support.confirms_edits, is_terminal: false }
    }

    /// Without git, or before the first commit, changes are compared with the text that the file had when it was
    /// opened.
    pub fn working_copy(self) -> WorkingCopy<'s> {
        let baseline = match self.last_commit.answer() {
            Some(answer) => Some(answer.baseline.as_ref().unwrap_or(self.at_opening)),
            None => self.path_in_git().is_err().then_some(self.at_opening),
        };
        WorkingCopy::new(self.document, baseline, self.log)
    }

    /// Whether git has left a conflict in the cards.
    pub fn has_markers(self) -> bool {
        self.document.is_broken() && !self.spans_of(&MERGE_CONFLICT).is_empty()
    }

    /// Whether the text is broken in a way that the game refuses too.
    pub fn has_syntax_error(self) -> bool {
        self.document.is_broken() && (self.has_markers() || !self.spans_of(&SYNTAX).is_empty())
    }

    /// The places of one rule's findings.
    pub fn spans_of(self, rule: &Rule) -> Vec<Span> {
        let findings = self.document.findings(Fixes::Skip).shown;
        findings.iter().filter(|located| located.finding.rule == rule).map(LocatedFinding::span).collect()
    }

    /// Whether a change to this file may change what the game's tests say of the cards.
    pub fn is_or_depends_on(self, path: &Path) -> bool {
        let facts = self.document.facts();
        DocumentKey::of(self.file.uri).path() == Some(path)
            || facts.sources.has(path)
            || facts.list_files().any(|file| file.path == path)
    }

    /// One of those files that has unsaved changes, which the tests would not see.
    pub fn unsaved_file(self) -> Option<&'s Path> {
        self.file.editor.files.unsaved_paths().find(|path| self.is_or_depends_on(path))
    }

    /// The path of the cards. Fails, with the reason, if their tests cannot be run.
    pub fn testable_path(self) -> Result<PathBuf> {
        if !self.support().allows_git {
            bail!("tests are not run in a folder that is not trusted");
        } else if self.document.facts().is_draft {
            bail!("the game's tests do not load this file");
        }
        let path = self.path_in_git()?;
        GradleWrapper::find(&path).map(|_| path)
    }

    /// The path of the cards. Fails if git may not be run on it.
    pub fn path_in_git(self) -> Result<PathBuf> {
        if !self.support().allows_git {
            bail!("git is not run in a folder that is not trusted");
        }
        DocumentKey::of(self.file.uri).path().map(Path::to_owned).context("the file has not been saved")
    }
}
