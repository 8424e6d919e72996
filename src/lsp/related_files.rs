//! The editor's view of the files around the cards: the Java, the other JSON files and the config.
//!
//! An edit is a list of positions, so it must be built on exactly the text that the editor has. Some editors apply our
//! edit in a buffer that they never open for us. That file is then *out of sync*: a second edit, built on the text on
//! disk, would land in the wrong place. So we record each edit that the editor says it has applied.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, Range, TextDocumentItem, Url};

use super::convert::positions::{PositionEncoding, Positions};
use super::convert::uri::DocumentKey;
use crate::cards::syntax::{Span, file_name, hash_of_lines};
use crate::system::files::{FileStore, ReadResult};

#[derive(Default)]
pub struct RelatedFiles {
    pub store: FileStore,
    open: HashMap<PathBuf, OpenFile>,
    hidden: HashMap<PathBuf, HiddenBuffer>,
    /// The texts that we have sent in an edit that the editor has not answered yet.
    requested: HashMap<PathBuf, Fingerprint>,
}

/// Its text is an overlay in the store.
struct OpenFile {
    uri: Url,
    version: i32,
    /// The editor has applied our edit, but has not sent the change yet. Neovim sends changes after a pause.
    is_behind: bool,
}

/// A file that the editor has loaded to apply our edit, without opening it for us.
struct HiddenBuffer {
    in_editor: Fingerprint,
    /// The text on disk when the buffer was last in sync with it.
    on_disk: Fingerprint,
}

/// What an edit does to one file other than the cards.
#[derive(Clone, Serialize, Deserialize)]
pub struct AppliedEdit {
    pub uri: Url,
    pub before: Fingerprint,
    pub after: Fingerprint,
    /// Text that the author should type over, such as the reason of a new waiver.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub select: Option<Range>,
}

/// A hash of a file's text. It is a string, because JavaScript would round so large a number.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl RelatedFiles {
    pub fn open(&mut self, path: &Path, item: TextDocumentItem) {
        self.hidden.remove(path);
        self.store.add_overlay(path, &item.text);
        self.open.insert(path.to_owned(), OpenFile { uri: item.uri, version: item.version, is_behind: false });
    }

    /// Returns whether the file is open.
    pub fn change(&mut self, path: &Path, params: DidChangeTextDocumentParams, encoding: PositionEncoding) -> bool {
        let (Some(open), Some(text)) = (self.open.get_mut(path), self.store.overlay_mut(path)) else { return false };
        (open.version, open.is_behind) = (params.text_document.version, false);
        self.requested.remove(path);
        for change in params.content_changes {
            let span =
                change.range.map_or(Span::new(0, text.len_bytes()), |range| Positions { text, encoding }.span(range));
            let start = text.byte_to_char(span.start);
            text.remove(start..text.byte_to_char(span.end));
            text.insert(start, &change.text);
        }
        true
    }

    /// Returns whether the file was open.
    pub fn close(&mut self, path: &Path) -> bool {
        self.store.remove_overlay(path);
        self.open.remove(path).is_some()
    }

    /// An editor sends all its changes before it saves, so a change that has not come by now never will.
    pub fn saved(&mut self, path: &Path) {
        if let Some(open) = self.open.get_mut(path) {
            open.is_behind = false;
        }
    }

    /// An editor reports a change on disk when it has saved or reloaded the file. Either way, a hidden buffer now has
    /// the text on disk.
    pub fn changed_on_disk(&mut self, path: &Path) {
        self.store.disk().forget(path);
        if let Some(hidden) = self.hidden.get_mut(path) {
            let now = Fingerprint::of_file(self.store.disk().text(path));
            if now != hidden.on_disk {
                *hidden = HiddenBuffer { in_editor: now.clone(), on_disk: now };
            }
        }
    }

    /// Detects the hidden buffers that the editor has saved without telling us.
    pub fn recheck_hidden(&mut self) {
        let disk = self.store.disk();
        disk.recheck(self.hidden.keys().map(PathBuf::as_path));
        for (path, hidden) in &mut self.hidden {
            if Fingerprint::of_file(disk.text(path)) == hidden.in_editor {
                hidden.on_disk = hidden.in_editor.clone();
            }
        }
    }

    /// Call this before sending the edit in `workspace/applyEdit`.
    pub fn edit_requested(&mut self, edit: &AppliedEdit) {
        self.requested.extend(edit.path().map(|path| (path, edit.after.clone())));
    }

    pub fn edit_refused(&mut self, edit: &AppliedEdit) {
        edit.path().and_then(|path| self.requested.remove(&path));
    }

    pub fn edit_applied(&mut self, edit: &AppliedEdit) {
        let Some(path) = edit.path() else { return };
        self.requested.remove(&path);
        let has_old_text = self.fingerprint(&path) == edit.before;
        match self.open.get_mut(&path) {
            Some(open) => open.is_behind = has_old_text,
            None => {
                self.hidden.insert(path, HiddenBuffer { in_editor: edit.after.clone(), on_disk: edit.before.clone() });
            }
        }
    }

    /// The message for the author if the editor's text of this file differs from ours.
    pub fn why_out_of_sync(&self, path: &Path) -> Option<String> {
        let in_editor = self.requested.get(path).or_else(|| Some(&self.hidden.get(path)?.in_editor));
        let is_out_of_sync = self.open.get(path).is_some_and(|open| open.is_behind)
            || in_editor.is_some_and(|in_editor| *in_editor != self.fingerprint(path));
        is_out_of_sync
            .then(|| format!("The editor has not shown its changes to {}; save or open that file", file_name(path)))
    }

    pub fn fingerprint(&self, path: &Path) -> Fingerprint {
        Fingerprint::of_file(self.store.text(path))
    }

    /// The files whose text in the editor is not the saved one.
    pub fn unsaved_paths(&self) -> impl Iterator<Item = &Path> {
        let is_unsaved =
            |path: &&Path| self.why_out_of_sync(path).is_some() || !self.is_on_disk(path, &self.fingerprint(path));
        self.open_paths().chain(self.hidden.keys().map(PathBuf::as_path)).filter(is_unsaved)
    }

    pub fn is_on_disk(&self, path: &Path, text: &Fingerprint) -> bool {
        self.store.disk().recheck([path]);
        Fingerprint::of_file(self.store.disk().text(path)) == *text
    }

    pub fn open_paths(&self) -> impl Iterator<Item = &Path> {
        self.open.keys().map(PathBuf::as_path)
    }

    /// `None` unless the file is open.
    pub fn version(&self, path: &Path) -> Option<i32> {
        self.open.get(path).map(|open| open.version)
    }

    /// The URI as the client spells it, if the file is open.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        self.open.get(path).map(|open| open.uri.clone()).or_else(|| Url::from_file_path(path).ok())
    }
}

impl AppliedEdit {
    pub fn path(&self) -> Option<PathBuf> {
        DocumentKey::of(&self.uri).path().map(Path::to_owned)
    }
}

impl Fingerprint {
    /// Line ends do not count, because editors may change them, or add a last one, as they save.
    pub fn of(text: &str) -> Self {
        Self(format!("{:x}", hash_of_lines(text)))
    }

    /// A missing file counts as empty, as it does for an edit that creates it.
    fn of_file(file: ReadResult) -> Self {
        Self::of(file.as_ref().map_or("", |file| &file.text))
    }
}
