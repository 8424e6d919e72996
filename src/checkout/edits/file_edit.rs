//! The edits that a change makes in one other file.

use std::path::PathBuf;
use std::sync::Arc;

use crate::cards::syntax::{Edit, Snippet, SourceFile, Span, apply_edits};

#[derive(Clone, Debug)]
pub struct FileEdit {
    pub path: PathBuf,
    /// The text that the edits apply to, or none for a new file.
    pub file: Option<Arc<SourceFile>>,
    pub edits: Vec<Edit>,
    /// The places where the edit is uncertain, which the author should confirm.
    pub uncertain: Vec<Span>,
}

impl FileEdit {
    pub fn of(file: &Arc<SourceFile>, edits: Vec<Edit>) -> Self {
        Self { path: file.path.clone(), file: Some(Arc::clone(file)), edits, uncertain: Vec::new() }
    }

    pub fn old_text(&self) -> &str {
        self.file.as_ref().map_or("", |file| &file.text)
    }

    pub fn new_text(&self) -> Snippet {
        apply_edits(self.old_text(), &self.edits)
    }
}
