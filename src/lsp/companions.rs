//! Files that are not cards but bear on them, as the editor has them: Java, sibling JSON and the config.
//!
//! Some editors make our edit in a buffer that they never show us. A second edit built on the disk's
//! text would then land in the wrong place, so such a file is left alone until the two agree again.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use ropey::Rope;
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, Range, TextDocumentItem, Url};

use super::convert::positions::{PositionEncoding, Positions};
use super::convert::uri::DocumentKey;
use crate::files::{Buffers, SourceFile};
use crate::syntax::Span;

#[derive(Default)]
pub struct Companions {
    open: HashMap<PathBuf, OpenFile>,
    held: HashMap<PathBuf, HeldFile>,
    buffers: Buffers,
    /// The open files that have changed since they were last copied to `buffers`.
    typed_in: HashSet<PathBuf>,
}

struct OpenFile {
    uri: Url,
    version: i32,
    text: Rope,
    /// The editor has made our edit, and has yet to send it.
    is_behind: bool,
}

/// A file that the editor has loaded to make our edit, without opening it for us.
struct HeldFile {
    in_editor: Fingerprint,
    /// At the last time that the editor's text was known.
    on_disk: Fingerprint,
}

/// What an action does to a file other than its own. The editor hands it back once it has done that.
#[derive(Clone, Serialize, Deserialize)]
pub struct Receipt {
    pub uri: Url,
    pub before: Fingerprint,
    pub after: Fingerprint,
    /// Text that the author is to write over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub select: Option<Range>,
}

/// In text, since JavaScript would round the number.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Companions {
    pub fn open(&mut self, path: &Path, item: TextDocumentItem) {
        self.held.remove(path);
        self.buffers.unseen.remove(path);
        self.open.insert(
            path.to_owned(),
            OpenFile { uri: item.uri, version: item.version, text: item.text.into(), is_behind: false },
        );
        self.typed_in.insert(path.to_owned());
    }

    /// Returns whether the file is open.
    pub fn change(&mut self, path: &Path, params: DidChangeTextDocumentParams, encoding: PositionEncoding) -> bool {
        let Some(OpenFile { version, text, is_behind, .. }) = self.open.get_mut(path) else { return false };
        *is_behind = false;
        self.buffers.unseen.remove(path);
        *version = params.text_document.version;
        for change in params.content_changes {
            let span =
                change.range.map_or(Span::new(0, text.len_bytes()), |range| Positions { text, encoding }.span(range));
            let start = text.byte_to_char(span.start);
            text.remove(start..text.byte_to_char(span.end));
            text.insert(start, &change.text);
        }
        self.typed_in.insert(path.to_owned());
        true
    }

    /// Returns whether the file was open.
    pub fn close(&mut self, path: &Path) -> bool {
        self.buffers.open.remove(path);
        self.open.remove(path).is_some()
    }

    pub fn note_edit(&mut self, receipt: Receipt) {
        let DocumentKey::File(path) = DocumentKey::of(&receipt.uri) else { return };
        match self.open.get_mut(&path) {
            // Neovim sends a buffer's changes after a pause, and asks about another buffer meanwhile.
            Some(open) => open.is_behind = Fingerprint::of(&open.text.to_string()) == receipt.before,
            None => drop(self.held.insert(path, HeldFile { in_editor: receipt.after, on_disk: receipt.before })),
        }
    }

    /// An editor sends all its changes before it saves, so an edit that has not come by then never will.
    pub fn note_save(&mut self, path: &Path) {
        if let Some(open) = self.open.get_mut(path) {
            open.is_behind = false;
        }
    }

    /// The editor reports a change on disk when it has written the file, or loads it again.
    pub fn note_report(&mut self, path: &Path) {
        if let Some(held) = self.held.get_mut(path) {
            let now = Fingerprint::on_disk(path);
            if now != held.on_disk {
                *held = HeldFile { in_editor: now.clone(), on_disk: now };
            }
        }
    }

    /// Compares the held files with the disk. Returns whether that has changed which are unseen.
    pub fn look_at_disk(&mut self) -> bool {
        let old = std::mem::take(&mut self.buffers.unseen);
        for (path, held) in &mut self.held {
            if Fingerprint::on_disk(path) == held.in_editor {
                held.on_disk = held.in_editor.clone();
            } else {
                self.buffers.unseen.insert(path.clone());
            }
        }
        self.buffers.unseen.extend(self.open.iter().filter(|(_, open)| open.is_behind).map(|(path, _)| path.clone()));
        old != self.buffers.unseen
    }

    pub fn buffers(&mut self) -> &Buffers {
        for path in self.typed_in.drain() {
            if let Some(open) = self.open.get(&path) {
                self.buffers.open.insert(path.clone(), SourceFile::in_memory(path, open.text.to_string()));
            }
        }
        &self.buffers
    }

    pub fn text(&self, path: &Path) -> Option<String> {
        self.open.get(path).map(|open| open.text.to_string())
    }

    /// The URI as the client spells it, and the version if the file is open.
    pub fn identify(&self, path: &Path) -> Option<(Url, Option<i32>)> {
        match self.open.get(path) {
            Some(open) => Some((open.uri.clone(), Some(open.version))),
            None => Some((Url::from_file_path(path).ok()?, None)),
        }
    }
}

impl Fingerprint {
    /// Editors may change line ends, and add a last one, as they save.
    pub fn of(text: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        text.lines().for_each(|line| line.hash(&mut hasher));
        Self(format!("{:x}", hasher.finish()))
    }

    fn on_disk(path: &Path) -> Self {
        Self::of(SourceFile::read(path).as_ref().map_or("", |file| &file.text))
    }
}
