//! What the compiled classes say: which of them can reach the cards, and which call JUnit's assertions.
//!
//! A class file spells out every class and string that it uses, so searching its bytes finds them all. It may find
//! more, which only runs a test that was not needed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use aho_corasick::AhoCorasick;
use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::inputs::files_below;

/// A class with one of these may open the cards without naming them: it builds a file's name, lists a folder, or
/// loads a class by a name that we cannot see. The byte 1 stands for a variable in `"configs/" + name + ".json"`.
const DOUBTS: [&str; 6] =
    ["\u{1}.json", "%s.json", "listFiles", "newDirectoryStream", "java/util/ServiceLoader", "loadClass"];
/// The same, but only as a whole string or name.
const EXACT_DOUBTS: [&str; 5] = [".json", "configs", "configs/", "forName", "walk"];
const ASSERTIONS: &str = "org/junit/jupiter/api/Assertions";
const SOFT_ASSERTIONS: &str = "cardslsp/SoftAssertions";

#[derive(Serialize, Deserialize)]
pub struct TestClass {
    /// Such as `game.cards.WhipTest$Upgraded`.
    pub name: String,
    pub file: PathBuf,
    pub reaches_cards: bool,
}

struct ClassFile {
    /// Such as `game/cards/WhipTest`.
    name: String,
    path: PathBuf,
    bytes: Vec<u8>,
}

/// The classes in `test_folders` that could hold tests. JUnit passes over those that hold none.
pub fn test_classes(class_path: &[PathBuf], test_folders: &[PathBuf], cards: &Path) -> Vec<TestClass> {
    let classes: Vec<ClassFile> = class_path.iter().flat_map(|folder| class_files(folder)).collect();
    // Another module's classes come in a jar, which we do not look into.
    let reaching = if class_path.iter().any(|entry| entry.is_file()) { None } else { reaching_cards(&classes, cards) };
    let is_anonymous = |name: &str| name.split('$').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    let is_test = |class: &ClassFile| test_folders.iter().any(|folder| class.path.starts_with(folder));
    let tests = classes
        .iter()
        .enumerate()
        .filter(|(_, class)| is_test(class) && !is_anonymous(&class.name) && !class.name.contains('-'));
    let mut tests: Vec<TestClass> = tests
        .map(|(index, class)| TestClass {
            name: class.name.replace('/', "."),
            file: class.path.clone(),
            reaches_cards: reaching.as_ref().is_none_or(|reaching| reaching.contains(&index)),
        })
        .collect();
    tests.sort_by(|one, other| one.name.cmp(&other.name));
    tests
}

/// The classes that name the cards file, those that use one of those, and so on. `None` if no class names it.
fn reaching_cards(classes: &[ClassFile], cards: &Path) -> Option<HashSet<usize>> {
    let file_name = cards.file_name()?.as_encoded_bytes();
    let has = |class: &ClassFile, needle: &[u8]| memmem::find(&class.bytes, needle).is_some();
    classes.iter().find(|class| has(class, file_name))?;
    let may_open_cards = |class: &ClassFile| {
        has(class, file_name)
            || DOUBTS.iter().any(|doubt| has(class, doubt.as_bytes()))
            || EXACT_DOUBTS.iter().any(|doubt| has(class, &constant(doubt)))
    };

    let names = AhoCorasick::new(classes.iter().map(|class| &class.name)).ok()?;
    let mut users: Vec<Vec<usize>> = vec![Vec::new(); classes.len()];
    for (user, class) in classes.iter().enumerate() {
        // `game/Card` is also the start of `game/CardShelf`.
        let is_whole =
            |end: usize| !class.bytes.get(end).is_some_and(|&next| next.is_ascii_alphanumeric() || next == b'_');
        for found in names.find_overlapping_iter(&class.bytes).filter(|found| is_whole(found.end())) {
            users[found.pattern().as_usize()].push(user);
        }
    }
    let mut due: Vec<usize> = (0..classes.len()).filter(|&index| may_open_cards(&classes[index])).collect();
    let mut reaching: HashSet<usize> = due.iter().copied().collect();
    while let Some(used) = due.pop() {
        due.extend(users[used].iter().filter(|&&user| reaching.insert(user)));
    }
    Some(reaching)
}

/// Whether the class has this very string, such as a card's id.
pub fn has_string(class_file: &Path, text: &str) -> bool {
    fs::read(class_file).is_ok_and(|bytes| memmem::find(&bytes, &constant(text)).is_some())
}

/// Copies the classes that use JUnit's `Assertions`, and makes the copies use our `SoftAssertions` instead.
/// `from` and `to` may be the same folder.
pub fn soften_assertions(from: &Path, to: &Path) -> io::Result<()> {
    let (old, new) = (constant(ASSERTIONS), constant(SOFT_ASSERTIONS));
    for ClassFile { name, mut bytes, .. } in class_files(from).collect::<Vec<ClassFile>>() {
        // A class file has each name once, and refers to it by its number, so nothing else moves.
        if let Some(at) = memmem::find(&bytes, &old) {
            bytes.splice(at..at + old.len(), new.iter().copied());
            let copy = to.join(format!("{name}.class"));
            fs::create_dir_all(copy.parent().unwrap_or(to))?;
            fs::write(copy, bytes)?;
        }
    }
    Ok(())
}

/// A string or name as a class file stores it: the tag 1, two bytes of length, and the text.
fn constant(text: &str) -> Vec<u8> {
    [&[1], &(text.len() as u16).to_be_bytes()[..], text.as_bytes()].concat()
}

fn class_files(folder: &Path) -> impl Iterator<Item = ClassFile> {
    files_below(folder).filter_map(move |path| {
        let name = path.strip_prefix(folder).ok()?.to_str()?.strip_suffix(".class")?.replace('\\', "/");
        Some(ClassFile { name, bytes: fs::read(&path).ok()?, path })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaching(classes: &[(&str, &[&str])]) -> Vec<String> {
        let root = tempfile::tempdir().unwrap();
        for (name, constants) in classes {
            let path =
                root.path().join(if name.contains("Test") { "test" } else { "main" }).join(format!("g/{name}.class"));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, constants.iter().flat_map(|text| constant(text)).collect::<Vec<u8>>()).unwrap();
        }
        let folders = ["test", "main"].map(|name| root.path().join(name));
        let tests = test_classes(&folders, &folders[..1], "configs/cards.json".as_ref());
        tests.into_iter().filter(|class| class.reaches_cards).map(|class| class.name).collect()
    }

    #[test]
    fn a_test_is_run_if_any_chain_of_classes_leads_to_the_cards_or_might() {
        let classes: [(&str, &[&str]); 9] = [
            ("Loader", &["configs/cards.json"]),
            ("LoaderOfMaps", &["maps/one.json"]),
            ("Shelf", &["()Lg/Loader;"]),
            ("AnyConfig", &["configs/\u{1}.json"]),
            ("ShelfTest", &["g/ShelfTest$1"]),
            ("ShelfTest$1", &["g/Shelf"]),
            ("MapTest", &["g/LoaderOfMaps"]),
            ("ConfigTest", &["g/AnyConfig"]),
            ("ReflectionTest", &["forName"]),
        ];
        assert_eq!(reaching(&classes), ["g.ConfigTest", "g.ReflectionTest", "g.ShelfTest"]);
        assert!(
            reaching(&classes[1..]).contains(&"g.MapTest".into()),
            "no class names the cards, so any may read them"
        );
    }
}
