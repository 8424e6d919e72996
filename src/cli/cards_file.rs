//! A cards file that a command works on, with the facts around it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::files::{STDIN, from_working_folder, name_of, print_diff};
use super::{note, print};
use crate::document::{Document, PieceId};
use crate::model::nearest;
use crate::project::{Buffers, Change, Facts, Project, StagedWrite, absolute, read_file, read_stream};
use crate::rules::rule_codes;
use crate::syntax::{Decoded, Encoding, Role, apply_edits, decode, excerpt};

pub struct CardsFile {
    path: PathBuf,
    pub document: Document,
    pub encoding: Encoding,
    /// Whether writing it back would lose bytes that could not be decoded.
    lossy: bool,
}

/// The whole of a file before and after, with its byte-order mark.
struct Rewritten {
    path: PathBuf,
    old: String,
    new: String,
}

impl CardsFile {
    pub fn open(path: &Path) -> Result<Self> {
        let read = if path == Path::new(STDIN) { read_stream(io::stdin().lock()) } else { read_file(path) };
        let decoded = read.with_context(|| format!("cannot read {}", name_of(path)))?;
        let facts = load_facts(path)?;
        for warning in &facts.warnings {
            note(&format!("warning: {warning}"));
        }
        Ok(Self::new(path, decoded, facts))
    }

    fn new(path: &Path, decoded: Decoded, facts: Facts) -> Self {
        let mut document = Document::new(&decoded.text, Arc::new(facts));
        document.set_encoding(decoded.encoding);
        Self { path: path.to_owned(), document, encoding: decoded.encoding, lossy: decoded.lossy }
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

    /// Prints what [`Self::replace`] would do.
    pub fn show(&self, text: &str, changes: &[Change]) -> Result<()> {
        for Rewritten { path, old, new } in self.rewritten(text, changes)? {
            print_diff(&name_of(&path), &old, &new)?;
        }
        Ok(())
    }

    /// Replaces the file and makes the changes to others. None is touched until all are written out.
    /// Text from standard input goes to standard output.
    pub fn replace(&mut self, text: &str, changes: &[Change]) -> Result<()> {
        if self.lossy {
            bail!("cannot change {}: bytes that are not UTF-8 would be lost; save it as UTF-8 first", self.name());
        }
        if self.is_stdin() {
            print(text)?;
        } else {
            let failure = |path: &Path| format!("cannot write {}; it is unchanged", name_of(path));
            let mut files = self.rewritten(text, changes)?;
            files.retain(|file| file.old != file.new || file.path == self.path && !self.encoding.is_utf8());
            let stage = |file: &Rewritten| StagedWrite::new(&file.path, &file.new).with_context(|| failure(&file.path));
            for (file, staged) in files.iter().zip(files.iter().map(stage).collect::<Result<Vec<StagedWrite>>>()?) {
                staged.commit().with_context(|| failure(&file.path))?;
                if file.path != self.path {
                    note(&format!("Updated {}", name_of(&file.path)));
                }
            }
        }
        *self = Self::new(&self.path, decode(text.into()), load_facts(&self.path)?);
        Ok(())
    }

    fn rewritten(&self, text: &str, changes: &[Change]) -> Result<Vec<Rewritten>> {
        let old = format!("{}{}", self.encoding.mark(), self.document.text());
        let mut files = vec![Rewritten { path: self.path.clone(), old, new: text.into() }];
        for edit in self.document.facts().file_edits(changes) {
            let Some(file) = edit.file.filter(|file| file.encoding.is_utf8()) else {
                bail!("cannot change {}: it is not saved as UTF-8", name_of(&edit.path));
            };
            let [old, new] = [&file.text, &apply_edits(&file.text, &edit.edits).text]
                .map(|text| format!("{}{text}", file.encoding.mark()));
            files.push(Rewritten { path: from_working_folder(&edit.path), old, new });
        }
        Ok(files)
    }
}

/// Standard input counts as a file in the working folder, so that its config applies.
fn load_facts(path: &Path) -> Result<Facts> {
    let mut facts = Project::new(absolute(path), rule_codes()).facts(&Buffers::new());
    if let Some(error) = &facts.config_error {
        bail!("{error}");
    }
    // It is not the game's file, so the game's lists are neither judged by it nor changed for it.
    if path == Path::new(STDIN) {
        facts = Facts { pending: None, pool: None, mentions: Vec::new(), ..facts };
    }
    Ok(facts)
}
