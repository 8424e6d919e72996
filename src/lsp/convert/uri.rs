//! Normalizes URIs, so that all the spellings of one document are equal.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tower_lsp::lsp_types::Url;

use crate::system::files::{MAY_IGNORE_CASE, as_on_disk};

/// Each folder that the client has named, in the letter case that it has on disk. This is cached, because a document's
/// key must stay the same while it is open, even if its folder is renamed.
static FOLDERS: Mutex<BTreeMap<PathBuf, PathBuf>> = Mutex::new(BTreeMap::new());

/// Identifies a document, however the client spells its URI.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DocumentKey {
    File(PathBuf),
    /// Such as `untitled:`, or a `git:` URI, which has a file's path but is not that file.
    Other(Url),
}

impl DocumentKey {
    pub fn of(uri: &Url) -> Self {
        let path = (uri.scheme() == "file").then(|| with_plain_drive(uri).to_file_path().ok()).flatten();
        path.map(with_plain_folder).map_or_else(|| Self::Other(uri.clone()), Self::File)
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Other(_) => None,
        }
    }
}

fn with_plain_folder(path: PathBuf) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if MAY_IGNORE_CASE => {
            let mut folders = FOLDERS.lock();
            folders.entry(folder.to_owned()).or_insert_with(|| as_on_disk(folder)).join(name)
        }
        _ => path,
    }
}

/// Normalizes `/c%3A/` and `/c:/` to `/C:/`.
fn with_plain_drive(uri: &Url) -> Cow<'_, Url> {
    let mut plain = Cow::Borrowed(uri);
    if let [b'/', letter, ..] = uri.path().as_bytes()
        && letter.is_ascii_alphabetic()
        && let Some(rest) = [":/", "%3A/", "%3a/"].iter().find_map(|colon| uri.path()[2..].strip_prefix(colon))
    {
        plain.to_mut().set_path(&format!("/{}:/{rest}", char::from(letter.to_ascii_uppercase())));
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(uri: &str) -> DocumentKey {
        DocumentKey::of(&uri.parse().unwrap())
    }

    #[test]
    fn spellings_of_one_file_are_one_key() {
        assert_eq!(key("file:///c%3A/a%20b/%5Bx%5D/cards.json"), key("file:///C:/a b/[x]/cards.json"));
        assert_ne!(key("git:///C:/cards.json"), key("file:///C:/cards.json"));
        assert_eq!(key("git:///C:/cards.json").path(), None);
    }
}
