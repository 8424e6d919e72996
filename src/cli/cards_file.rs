//! A cards file that a command works on, with the facts around it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use super::files::{STDIN, from_working_folder, name_of, print_diff};
use super::search::Found;
use super::{note, print};
use crate::document::{Document, PieceId};
use crate::model::nearest;
use crate::project::{Change, Project, Replacement, WriteLock, absolute, read_file, read_stream, replace};
use crate::rules::rule_codes;
use crate::syntax::{Decoded, Encoding, Role, apply_edits, decode, excerpt};

pub struct CardsFile {
    path: PathBuf,
    pub document: Document,
    pub encoding: Encoding,
    /// Whether writing it back would lose bytes that could not be decoded.
    lossy: bool,
    _lock: Option<WriteLock>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Other runs that would write wait until the file is dropped.
    Write,
}

/// What becomes of a byte-order mark or a wide encoding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Saving {
    AsItWas,
    PlainUtf8,
}

impl CardsFile {
    /// Nothing for someone else's `cards.json` that a search has found.
    pub fn open(found: &Found, access: Access) -> Result<Option<Self>> {
        let path = &found.path;
        let lock = (access == Access::Write && path != Path::new(STDIN)).then(|| WriteLock::acquire(path));
        let file = Self { _lock: lock, ..Self::read(path)? };
        if !found.is_named && file.document.is_stranger() {
            note(&format!("Skipped {}: It does not hold this game's cards; name it to check it anyway", file.name()));
            return Ok(None);
        }
        for warning in &file.document.facts().warnings {
            note(&format!("warning: {warning}"));
        }
        Ok(Some(file))
    }

    pub fn is_stranger(path: &Path) -> bool {
        Self::read(path).is_ok_and(|file| file.document.is_stranger())
    }

    fn read(path: &Path) -> Result<Self> {
        let read = if path == Path::new(STDIN) { read_stream(io::stdin().lock()) } else { read_file(path) };
        Self::new(path, read.with_context(|| format!("cannot read {}", name_of(path)))?)
    }

    /// Standard input counts as a draft in the working folder, so that its config applies.
    fn new(path: &Path, decoded: Decoded) -> Result<Self> {
        let facts = Project::read_whole(absolute(path), rule_codes());
        if let Some(error) = &facts.config_error {
            bail!("{error}");
        }
        let mut document = Document::new(&decoded.text, Arc::new(facts));
        document.set_encoding(decoded.encoding);
        Ok(Self { path: path.to_owned(), document, encoding: decoded.encoding, lossy: decoded.lossy, _lock: None })
    }

    pub fn name(&self) -> String {
        name_of(&self.path)
    }

    pub fn is_stdin(&self) -> bool {
        self.path == Path::new(STDIN)
    }

    /// Fails on a syntax error, after which some cards might be missed, or if there are no cards.
    pub fn ensure_readable(&self) -> Result<()> {
        let document = &self.document;
        if document.is_broken() {
            bail!("{} has syntax errors; `cards-lsp check` lists them", self.name());
        }
        if !document.pieces().any(|piece| document.role_of(piece) == Role::Card) {
            bail!("{} has no cards", self.name());
        }
        Ok(())
    }

    pub fn cards_named(&self, ids: &[String]) -> Result<Vec<PieceId>> {
        let document = &self.document;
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
    pub fn ensure_narrow(&self) -> Result<()> {
        if matches!(self.encoding, Encoding::Utf16 | Encoding::Utf32) {
            bail!("{} is not saved as UTF-8; `cards-lsp check --fix` converts it", self.name());
        }
        Ok(())
    }

    /// Prints what [`Self::apply`] would do.
    pub fn show(&self, change: &Change, saving: Saving) -> Result<()> {
        for Replacement { path, old, new } in self.replacements(change, saving)? {
            print_diff(&name_of(&path), &old, &new)?;
        }
        Ok(())
    }

    /// Changes the file and those around it, and returns its new text. That of standard input goes
    /// to standard output.
    pub fn apply(&self, change: &Change, saving: Saving) -> Result<String> {
        if self.lossy {
            bail!("cannot change {}: bytes that are not UTF-8 would be lost; save it as UTF-8 first", self.name());
        }
        let mut files = self.replacements(change, saving)?;
        let text = files[0].new.clone();
        if self.is_stdin() {
            print(&text)?;
            return Ok(text);
        }
        files.retain(|file| file.old != file.new);
        replace(&files).map_err(|error| {
            anyhow!(error.cause).context(format!("cannot write {}; it is unchanged", name_of(&error.path)))
        })?;
        for file in files.iter().filter(|file| file.path != self.path) {
            note(&format!("Updated {}", name_of(&file.path)));
        }
        Ok(text)
    }

    /// The file as it is once it has this text, with the facts read again.
    pub fn with_text(&self, text: String) -> Result<Self> {
        Self::new(&self.path, decode(text.into()))
    }

    /// This file first.
    fn replacements(&self, change: &Change, saving: Saving) -> Result<Vec<Replacement>> {
        let (text, mark) = (self.document.text().to_string(), self.encoding.mark());
        let new =
            format!("{}{}", if saving == Saving::AsItWas { mark } else { "" }, apply_edits(&text, &change.edits).text);
        let mut files = vec![Replacement { path: self.path.clone(), old: format!("{mark}{text}"), new }];
        for edit in change.elsewhere(self.document.facts()) {
            let Some(file) = edit.file.as_ref().filter(|file| file.encoding.is_utf8()) else {
                bail!("cannot change {}: it is not saved as UTF-8", name_of(&edit.path));
            };
            let [old, new] =
                [edit.old_text(), &edit.new_text().text].map(|text| format!("{}{text}", file.encoding.mark()));
            files.push(Replacement { path: from_working_folder(&edit.path), old, new });
        }
        Ok(files)
    }
}
