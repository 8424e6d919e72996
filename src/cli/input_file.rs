//! The cards file that a command works on, with its facts.

use std::cell::OnceCell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::files::{STDIN, display_path, print_diff, replacement_for, write};
use super::search::FoundFile;
use super::terminal::{note, print};
use crate::cards::change::{Change, EditIntent};
use crate::cards::diagnostics::{Finding, Fixes, Severity};
use crate::cards::diff::Baseline;
use crate::cards::document::{Document, PieceId};
use crate::cards::facts::Facts;
use crate::cards::model::nearest;
use crate::cards::rules::{MISSING_CASE, rule_codes};
use crate::cards::syntax::{Decoded, Encoding, PieceRole, apply_edits, decode, excerpt};
use crate::checkout::edits::{edits_in_other_files, warn_of_doubts};
use crate::checkout::project::Project;
use crate::checkout::write_log::WriteLog;
use crate::system::files::{FileStore, ReadError, Replacement, WriteLock, absolute, read_file, read_stream};
use crate::system::git::{CommittedFile, Repository};
use crate::system::process::Cancellation;
use crate::workflow::update::{read_baseline, write_log_path};

pub struct InputFile {
    path: PathBuf,
    pub text: String,
    pub facts: Arc<Facts>,
    /// Built when first needed, because that checks every card, which a merge does not need.
    document: OnceCell<Document>,
    pub encoding: Encoding,
    /// Whether writing it back would lose bytes that could not be decoded.
    lossy: bool,
    _lock: Option<WriteLock>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Prints no warnings on standard error.
    ReadQuietly,
    /// Locks the file, so that other runs that would write it wait until it is dropped.
    Write,
    /// Like `Write`, but accepts a broken config, since that may have conflicts too.
    Merge,
}

/// Whether a write keeps the file's byte-order mark or encoding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SaveEncoding {
    Unchanged,
    PlainUtf8,
}

/// A change that is ready to be shown or written.
pub struct PendingWrite {
    /// The cards come first.
    files: Vec<Replacement>,
    moves: Vec<(PathBuf, PathBuf)>,
    /// The warning about the strings that a rename leaves unchanged.
    pub rename_warning: Option<EditIntent>,
}

impl PendingWrite {
    pub fn print_diffs(&self) -> Result<()> {
        for Replacement { path, old, new } in &self.files {
            print_diff(&display_path(path), old, new)?;
        }
        Ok(())
    }
}

pub struct WrittenFiles {
    pub text: String,
    /// The other files that were changed.
    others: Vec<PathBuf>,
}

impl WrittenFiles {
    /// Names the other files on standard error.
    pub fn report(self) -> Self {
        self.others.iter().for_each(|path| note(&format!("Updated {}", display_path(path))));
        self
    }
}

/// Adds a change's writes to the write log. Call this after the change has been written.
pub fn log_writes(log: &mut WriteLog, intents: &[EditIntent]) {
    intents.iter().for_each(|intent| log.add(intent.log_entries()));
    if let Err(error) = log.sync() {
        note(&format!(
            "warning: cannot update the write log in git's folder: {error}. A later update will leave the card alone."
        ));
    }
}

impl InputFile {
    /// Returns `None` for an unrelated project's `cards.json` that a search has found.
    pub fn open(found: &FoundFile, access: Access) -> Result<Option<Self>> {
        let path = &found.path;
        let lock = (matches!(access, Access::Write | Access::Merge) && path != Path::new(STDIN))
            .then(|| WriteLock::acquire(path));
        Self { _lock: lock, ..Self::read(path)? }.validate(found, access)
    }

    /// Like `open`, but reads the file from git's index.
    pub fn open_staged(found: &FoundFile, staged: &FileStore, access: Access) -> Result<Option<Self>> {
        let file = match staged.text(&absolute(&found.path)) {
            Ok(file) => file,
            Err(ReadError::Missing) => bail!("{} is not in git's index", display_path(&found.path)),
            Err(ReadError::Failed(cause)) => bail!("cannot read {}: {cause}", display_path(&found.path)),
        };
        let decoded = Decoded { text: file.text.clone(), encoding: file.encoding, lossy: false };
        Self::with_store(&found.path, decoded, staged).validate(found, access)
    }

    fn validate(self, found: &FoundFile, access: Access) -> Result<Option<Self>> {
        let remark = |line: &str| (access != Access::ReadQuietly).then(|| note(line));
        if access != Access::Merge
            && let Some(error) = &self.facts.config_error
        {
            bail!("{error}");
        }
        if !found.is_named && self.holds_other_cards() {
            remark(&format!("Skipped {}: It does not hold this game's cards; name it to check it anyway", self.name()));
            return Ok(None);
        }
        for warning in &self.facts.warnings {
            remark(&format!("warning: {warning}"));
        }
        Ok(Some(self))
    }

    pub fn is_unrelated(path: &Path) -> bool {
        Self::read(path).is_ok_and(|file| file.holds_other_cards())
    }

    /// The start of the text decides this for nearly every file, without checking all its cards.
    fn holds_other_cards(&self) -> bool {
        Document::starts_as_unrelated(&self.text, &self.facts) && self.document().is_unrelated()
    }

    fn read(path: &Path) -> Result<Self> {
        let read = if path == Path::new(STDIN) { read_stream(io::stdin().lock()) } else { read_file(path) };
        Ok(Self::new(path, read.with_context(|| format!("cannot read {}", display_path(path)))?))
    }

    /// Standard input counts as a draft in the working folder, so that its config applies.
    fn new(path: &Path, decoded: Decoded) -> Self {
        Self::with_store(path, decoded, &FileStore::default())
    }

    fn with_store(path: &Path, decoded: Decoded, store: &FileStore) -> Self {
        let facts = Arc::new(Project::read_whole(absolute(path), rule_codes(), store));
        let Decoded { mut text, encoding, lossy } = decoded;
        // Each of its zero bytes would be a syntax error, and hide the one finding that helps.
        if encoding == Encoding::Binary {
            text.clear();
        }
        Self { path: path.to_owned(), text, facts, document: OnceCell::new(), encoding, lossy, _lock: None }
    }

    pub fn document(&self) -> &Document {
        self.document.get_or_init(|| {
            let mut document = Document::new(&self.text, Arc::clone(&self.facts));
            document.set_encoding(self.encoding);
            document
        })
    }

    pub fn name(&self) -> String {
        display_path(&self.path)
    }

    pub fn is_stdin(&self) -> bool {
        self.path == Path::new(STDIN)
    }

    pub fn path_in_git(&self) -> Result<&Path> {
        if self.is_stdin() { bail!("standard input has no history in git; name a file") } else { Ok(&self.path) }
    }

    pub fn repository(&self) -> Result<Repository> {
        Repository::of(self.path_in_git()?, &Cancellation::default())
    }

    pub fn at_merge_base(&self, revision: &str) -> Result<CommittedFile> {
        self.repository()?.at_merge_base(&self.path, revision)
    }

    pub fn baseline(&self, repository: &Repository, revision: &str) -> Result<Baseline> {
        read_baseline(repository, &self.path, self.document().line_end(), revision, &self.facts)
    }

    /// A log that cannot be read counts as empty.
    pub fn write_log(&self, repository: &Repository) -> WriteLog {
        let mut log = WriteLog::default();
        if let Ok(path) = write_log_path(repository, &self.path) {
            log.path = Some(path);
            let _ = log.sync();
        }
        log
    }

    /// Fails on a syntax error, after which some cards might be missed.
    pub fn ensure_parses(&self) -> Result<()> {
        if self.document().is_broken() {
            bail!("{} has syntax errors; `cards-lsp check` lists them", self.name());
        }
        Ok(())
    }

    /// Like `ensure_parses`, and also fails if there are no cards.
    pub fn ensure_readable(&self) -> Result<()> {
        let document = self.document();
        self.ensure_parses()?;
        if !document.pieces().any(|piece| document.role_of(piece) == PieceRole::Card) {
            bail!("{} has no cards", self.name());
        }
        Ok(())
    }

    pub fn cards_named(&self, ids: &[String]) -> Result<Vec<PieceId>> {
        let document = self.document();
        let find = |id: &String| {
            document.card(id).with_context(|| {
                let meant = nearest(id, document.pieces().filter_map(|piece| document.id_of(piece)));
                let advice = meant.map(|meant| format!("; did you mean {}?", excerpt(meant))).unwrap_or_default();
                format!("{} has no card {}{advice}", self.name(), excerpt(id))
            })
        };
        ids.iter().map(find).collect()
    }

    /// Files are written as UTF-8, which would change every byte of a wider encoding.
    pub fn ensure_not_utf16(&self) -> Result<()> {
        if self.encoding == Encoding::Utf16 {
            bail!("{} is not saved as UTF-8; `cards-lsp check --fix` converts it", self.name());
        }
        Ok(())
    }

    /// Computes each file's new text, without writing it.
    pub fn prepare_write(&self, change: &Change, saving: SaveEncoding) -> Result<PendingWrite> {
        let (text, mark) = (&self.text, self.encoding.byte_order_mark());
        let new_mark = if saving == SaveEncoding::Unchanged { mark } else { "" };
        let new = format!("{new_mark}{}", apply_edits(text, &change.edits).text);
        let mut files = vec![Replacement { path: self.path.clone(), old: format!("{mark}{text}"), new }];
        let others = edits_in_other_files(change, &self.facts);
        for edit in others.iter().filter(|edit| !edit.edits.is_empty()) {
            let Some(file) = &edit.file else { bail!("cannot change {}: it does not exist", display_path(&edit.path)) };
            files.push(replacement_for(file, &edit.new_text().text)?);
        }
        let moves = change.moves().map(|(from, to)| (from.to_owned(), to.to_owned())).collect();
        Ok(PendingWrite { files, moves, rename_warning: warn_of_doubts(&others) })
    }

    /// Writes the cards and the files around them. Cards from standard input go to standard output.
    pub fn apply(&self, PendingWrite { mut files, moves, .. }: PendingWrite) -> Result<WrittenFiles> {
        if self.lossy {
            bail!("cannot change {}: bytes that are not UTF-8 would be lost; save it as UTF-8 first", self.name());
        }
        let text = files[0].new.clone();
        if self.is_stdin() {
            print(&text)?;
            return Ok(WrittenFiles { text, others: Vec::new() });
        }
        files.retain(|file| file.old != file.new);
        write(&files, &moves)?;
        let others = files.into_iter().map(|file| file.path).filter(|path| *path != self.path).collect();
        Ok(WrittenFiles { text, others })
    }

    /// This file with another text, and with its facts read again.
    pub fn with_text(&self, text: String) -> Self {
        Self::new(&self.path, decode(text.into()))
    }

    /// Counts the errors in the cards and the files around them. A missing `case` does not count, because only a run of
    /// the tests can write it.
    pub fn count_errors(&self) -> usize {
        let elsewhere =
            self.document().findings_in_other_files(Fixes::Skip).into_iter().flat_map(|other| other.findings);
        let is_error = |finding: &Finding| finding.severity == Severity::Error && finding.rule != &MISSING_CASE;
        self.document().every_finding().chain(elsewhere).filter(|located| is_error(&located.finding)).count()
    }

    pub fn has_missing_case(&self) -> bool {
        self.document().every_finding().any(|located| located.finding.rule == &MISSING_CASE)
    }

    /// Like `count_errors`, as if the change had been written.
    pub fn count_errors_after(&self, PendingWrite { mut files, moves, .. }: PendingWrite) -> usize {
        let (cards, mut store) = (decode(files.remove(0).new.into()), FileStore::default());
        files.into_iter().for_each(|file| store.add_overlay(&absolute(&file.path), &decode(file.new.into()).text));
        // A picture that is to be moved would count as missing, so each move takes off one error.
        Self::with_store(&self.path, cards, &store).count_errors().saturating_sub(moves.len())
    }
}
