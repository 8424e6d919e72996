//! The files of the test runner import each other in no cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The files of `root` that this one's `use` lines name. A folder stands for its `mod.rs`.
fn imports(file: &Path, root: &Path) -> BTreeSet<PathBuf> {
    let own = if file.ends_with("mod.rs") { file.parent().unwrap().to_owned() } else { file.with_extension("") };
    let import = |line: &str| {
        let path = line.trim_start_matches("pub ").strip_prefix("use ")?;
        let mut module = if path.starts_with("crate::") { root.parent()?.to_owned() } else { own.clone() };
        for part in path.trim_end_matches(';').split("::") {
            match part {
                "crate" | "self" => {}
                "super" => _ = module.pop(),
                _ if module.join(part).is_dir() || module.join(part).with_extension("rs").is_file() => {
                    module.push(part)
                }
                _ => break,
            }
        }
        let imported = if module.is_dir() { module.join("mod.rs") } else { module.with_extension("rs") };
        (imported.starts_with(root) && imported != file).then_some(imported)
    };
    std::fs::read_to_string(file).unwrap().lines().filter_map(import).collect()
}

#[test]
fn no_file_imports_one_that_imports_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join("game_tests");
    let files = ignore::Walk::new(&root).flatten().map(ignore::DirEntry::into_path);
    let sources = files.filter(|path| path.extension().is_some_and(|ending| ending == "rs"));
    let mut left: BTreeMap<PathBuf, BTreeSet<PathBuf>> =
        sources.map(|file| (file.clone(), imports(&file, &root))).collect();
    assert!(left[&root.join("session.rs")].contains(&root.join("verdict.rs")));
    while let Some((leaf, _)) = left.iter().find(|(_, imported)| imported.iter().all(|file| !left.contains_key(file))) {
        left.remove(&leaf.clone());
    }
    assert_eq!(left, BTreeMap::new());
}
