//! A cache for values that are derived from a file's text.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::cards::syntax::SourceFile;

/// One result for each path, kept for as long as it is asked for with the same text.
pub struct Memo<T>(HashMap<PathBuf, (Arc<SourceFile>, T)>);

impl<T: Clone> Memo<T> {
    pub fn get(&mut self, file: &Arc<SourceFile>, make: impl FnOnce() -> T) -> T {
        if let Some((_, made)) = self.0.get(&file.path).filter(|(known, _)| known == file) {
            return made.clone();
        }
        let made = make();
        self.0.insert(file.path.clone(), (Arc::clone(file), made.clone()));
        made
    }
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}
