//! Reads compiled classes. A class file contains the name of every class and string that it uses, so a search of its
//! bytes finds them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use cafebabe::{ClassAccessFlags, FieldAccessFlags, ParseOptions};
use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::inputs::files_below;
use crate::cards::syntax::hash;

struct ClassFile {
    /// Such as `game/cards/WhipTest`.
    name: String,
    bytes: Vec<u8>,
}

#[derive(Clone, Hash, Serialize, Deserialize)]
pub struct ClassHashes {
    pub bytes: u64,
    /// A hash of what a test can depend on without running the class's code, as through reflection or a mock.
    pub shape: u64,
}

pub fn hashes(folders: &[PathBuf]) -> BTreeMap<String, ClassHashes> {
    let with_hashes = |class: ClassFile| {
        let bytes = hash(&class.bytes);
        (class.name, ClassHashes { bytes, shape: shape(&class.bytes).unwrap_or(bytes) })
    };
    folders.iter().flat_map(|folder| class_files(folder)).map(with_hashes).collect()
}

/// Hashes a class's parents, instance fields and annotations. Returns `None` for an interface or an enum, where every
/// change counts.
fn shape(bytes: &[u8]) -> Option<u64> {
    let class = cafebabe::parse_class_with_options(bytes, ParseOptions::default().parse_bytecode(false)).ok()?;
    if class.access_flags.intersects(ClassAccessFlags::INTERFACE | ClassAccessFlags::ENUM) {
        return None;
    }
    let fields = class.fields.iter().filter(|field| !field.access_flags.contains(FieldAccessFlags::STATIC));
    let attributes = class.methods.iter().flat_map(|method| &method.attributes).chain(&class.attributes);
    let annotations = attributes.filter(|attribute| attribute.name == "RuntimeVisibleAnnotations");
    let parents = (class.access_flags, &class.super_class, &class.interfaces);
    Some(hash(&format!("{:?}", (parents, Vec::from_iter(fields), Vec::from_iter(annotations)))))
}

/// `game.WhipTest` for `game.WhipTest$Upgraded`.
pub fn top_class(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}

/// Adds the classes that refer to one of these.
pub fn with_dependents(folders: &[PathBuf], names: BTreeSet<String>) -> BTreeSet<String> {
    if names.is_empty() {
        return names;
    }
    let search = AhoCorasick::new(&names).ok();
    let is_user = |class: &ClassFile| {
        // `game/Card` is also the start of `game/CardShelf`.
        let is_whole =
            |end: usize| !class.bytes.get(end).is_some_and(|&next| next.is_ascii_alphanumeric() || next == b'_');
        let Some(search) = &search else { return true };
        search.find_overlapping_iter(&class.bytes).any(|found| is_whole(found.end()))
    };
    let users = folders.iter().flat_map(|folder| class_files(folder)).filter(is_user);
    users.map(|class| class.name).chain(names.iter().cloned()).collect()
}

/// Whether a class such as `game.cards.WhipTest` has this exact string constant.
pub fn has_string(folders: &[PathBuf], class: &str, text: &str) -> bool {
    // A class file stores a string as the tag 1, two bytes of length, and the text.
    let stored = [&[1], &(text.len() as u16).to_be_bytes()[..], text.as_bytes()].concat();
    let mut files = folders.iter().filter_map(|folder| fs::read(folder.join(class.replace('.', "/") + ".class")).ok());
    files.any(|bytes| memmem::find(&bytes, &stored).is_some())
}

fn class_files(folder: &Path) -> impl Iterator<Item = ClassFile> {
    files_below(folder).filter_map(move |path| {
        let name = path.strip_prefix(folder).ok()?.to_str()?.strip_suffix(".class")?.replace('\\', "/");
        Some(ClassFile { name, bytes: fs::read(&path).ok()? })
    })
}
