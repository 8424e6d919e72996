//! Finding, reading and replacing the files that a command is given.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::print;
use crate::document::{Document, PieceId};
use crate::model::nearest;
use crate::project::{Facts, read_file, read_stream, write_file};
use crate::syntax::{Decoded, Encoding, Role, decode, excerpt, printable, unified_diff};

const STDIN: &str = "-";
const CARDS_FILE: &str = "cards.json";

pub struct CardsFile {
    pub path: PathBuf,
    pub document: Document,
    encoding: Encoding,
    /// Whether writing it back would lose bytes that could not be decoded.
    lossy: bool,
}

/// The files that are named, and each `cards.json` below the folders that are.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path == Path::new(STDIN) || !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        for entry in ignore::WalkBuilder::new(path).require_git(false).sort_by_file_name(Ord::cmp).build() {
            let found = entry?.into_path();
            if found.ends_with(CARDS_FILE) && found.is_file() {
                files.push(found.strip_prefix(".").map_or(found.clone(), Path::to_owned));
            }
        }
    }
    if files.is_empty() {
        let folders: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
        bail!("no {CARDS_FILE} found below {}", folders.join(", "));
    }
    let mut seen = std::collections::HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files)
}

/// The one file that a path stands for.
pub fn open_one(path: &Path) -> Result<CardsFile> {
    match &find(&[path.to_owned()])?[..] {
        [file] => CardsFile::open(file),
        files => {
            let names: Vec<String> = files.iter().map(|file| name_of(file)).collect();
            bail!("found several card files; name one of {}", names.join(", "))
        }
    }
}

/// A path as it is shown, with forward slashes on every system.
pub fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Prints what would change. On a terminal, control characters are spelled out.
pub fn print_diff(name: &str, old: &str, new: &str) -> io::Result<()> {
    let diff = unified_diff(&printable(name), old, new);
    if !io::stdout().is_terminal() {
        return print(&diff);
    }
    print(&diff.lines().map(|line| printable(&line.replace('\t', "    ")) + "\n").collect::<String>())
}

impl CardsFile {
    pub fn open(path: &Path) -> Result<Self> {
        let read = if path == Path::new(STDIN) { read_stream(io::stdin().lock()) } else { read_file(path) };
        let decoded = read.with_context(|| format!("cannot read {}", name_of(path)))?;
        Ok(Self::new(path, decoded, Arc::default()))
    }

    fn new(path: &Path, decoded: Decoded, facts: Arc<Facts>) -> Self {
        let mut document = Document::new(&decoded.text, facts);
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

    /// The byte-order mark that the file has and its text does not.
    pub fn mark(&self) -> &'static str {
        match self.encoding {
            Encoding::Utf8WithMark | Encoding::Utf16 | Encoding::Utf32 => "\u{FEFF}",
            Encoding::Utf8 | Encoding::Legacy { .. } => "",
        }
    }

    /// Files are written as UTF-8, which would change every byte of another encoding.
    pub fn ensure_utf8(&self) -> Result<()> {
        if matches!(self.encoding, Encoding::Utf16 | Encoding::Utf32) {
            bail!("{} is not saved as UTF-8; `cards-lsp check --fix` converts it", self.name());
        }
        Ok(())
    }

    /// Replaces the file, or prints the text if the file came from standard input.
    pub fn replace(&mut self, text: &str) -> Result<()> {
        if self.lossy {
            bail!("cannot change {}: bytes that are not UTF-8 would be lost; save it as UTF-8 first", self.name());
        }
        let result = if self.is_stdin() { print(text) } else { write_file(&self.path, text) };
        result.with_context(|| format!("cannot write {}; it is unchanged", self.name()))?;
        *self = Self::new(&self.path, decode(text.into()), Arc::clone(self.document.facts()));
        Ok(())
    }
}
