//! The direction of the imports in `src`, as docs/architecture.md gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each folder, with the others that it may import.
const LAYERS: [(&str, &[&str]); 7] = [
    ("cards", &[]),
    ("system", &["cards::syntax"]),
    ("checkout", &["cards", "system"]),
    ("ide", &["cards", "system", "checkout"]),
    ("workflow", &["cards", "system", "checkout", "ide"]),
    ("lsp", &["cards", "system", "checkout", "ide", "workflow"]),
    ("cli", &["cards", "system", "checkout", "ide", "workflow"]),
];
const IO: [&str; 9] = [
    "std::fs",
    "std::io",
    "std::env",
    "std::process",
    "println!",
    ".exists()",
    ".is_file()",
    ".is_dir()",
    ".metadata()",
];

/// The code of each module, such as `cards::syntax::span`, without its comments and tests.
fn modules() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::new();
    for path in ignore::Walk::new(&root).flatten().map(ignore::DirEntry::into_path) {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace(['/', '\\'], "::");
        let Some(name) = name.strip_suffix(".rs").filter(|name| name.contains("::")) else { continue };
        if !name.starts_with("testing::") && !name.ends_with("::tests") {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code: Vec<&str> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            modules.insert(name.trim_end_matches("::mod").to_owned(), code.join("\n"));
        }
    }
    modules
}

/// Every path in the code, with `a::{b, c}` as `a::b` and `a::c`.
fn paths(code: &str) -> Vec<String> {
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric() && c != '_' && c != ':');
    let mut paths: Vec<String> = words(code).filter(|word| word.contains("::")).map(String::from).collect();
    for (at, _) in code.match_indices("::{") {
        let (prefix, group) = (words(&code[..at]).next_back().unwrap(), code[at..].split('}').next().unwrap());
        paths.extend(words(&group[3..]).filter(|word| !word.is_empty()).map(|word| format!("{prefix}::{word}")));
    }
    paths.retain(|path| !path.ends_with("::"));
    paths
}

/// The module that a path in `module` leads into, if it is one of ours.
fn resolve(path: &str, module: &str, modules: &BTreeMap<String, String>) -> Option<String> {
    let mut full: Vec<&str> = module.split("::").collect();
    for part in path.split("::") {
        match part {
            "crate" => full.clear(),
            "super" => _ = full.pop(),
            "self" => {}
            _ => full.push(part),
        }
    }
    let mut prefixes = (1..=full.len()).rev().map(|length| full[..length].join("::"));
    prefixes.find(|prefix| modules.contains_key(prefix)).filter(|found| found != module)
}

fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let modules = modules();
    let of_module = |(module, code): (&String, &String)| {
        (module.clone(), paths(code).iter().filter_map(|path| resolve(path, module, &modules)).collect())
    };
    modules.iter().map(of_module).collect()
}

fn is_in(module: &str, folder: &str) -> bool {
    module == folder || module.starts_with(&format!("{folder}::"))
}

#[test]
fn each_folder_imports_only_those_below_it() {
    let imports = imports();
    assert!(imports["workflow::test_runner::session"].contains("workflow::test_runner::verdict"));
    for (module, imported) in &imports {
        let layer = LAYERS.iter().find(|(folder, _)| is_in(module, folder));
        let (own, allowed) = layer.unwrap_or_else(|| panic!("{module} is in none of the seven folders"));
        for other in imported {
            assert!(allowed.iter().chain([own]).any(|folder| is_in(other, folder)), "{module} imports {other}");
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_cycle() {
    let mut left = imports();
    while let Some((leaf, _)) = left.iter().find(|(_, imported)| imported.iter().all(|name| !left.contains_key(name))) {
        left.remove(&leaf.clone());
    }
    // Each module that is left imports another that is left, so following the imports ends in a cycle.
    let mut chain: Vec<&String> = left.keys().take(1).collect();
    while let Some(last) = chain.last() {
        let next = left[*last].iter().find(|name| left.contains_key(*name)).unwrap();
        if let Some(start) = chain.iter().position(|name| *name == next) {
            panic!("these import each other in a cycle: {:?}", &chain[start..]);
        }
        chain.push(next);
    }
}

#[test]
fn cards_does_no_io_and_only_lsp_knows_the_protocol() {
    for (module, code) in modules() {
        let io = IO.iter().find(|sign| code.contains(*sign));
        assert!(!is_in(&module, "cards") || io.is_none(), "{module} uses {io:?}");
        assert!(is_in(&module, "lsp") || !code.contains("tower_lsp"), "{module} uses tower_lsp");
    }
}
