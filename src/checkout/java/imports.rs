//! Keeps a file's imports in step with its code. The game's formatter refuses one that is unused.

use std::collections::HashSet;

use itertools::Itertools;

use super::file::JavaFile;
use super::node::{JavaNode, children, descendants, is_comment};
use super::scan::lines_around;
use crate::cards::facts::simple_name;
use crate::cards::syntax::{Edit, Span};

const JAVADOC_REFERENCES: [&str; 5] = ["{@link", "{@value", "@see", "@throws", "@exception"];

/// The edits that delete the imports which `old` uses and its next version `new` does not. They apply to `old` too, if
/// the two differ only below their imports.
pub fn unused_imports(old: &JavaFile, new: &JavaFile) -> Vec<Edit> {
    let (used_before, used) = (used_names(old), used_names(new));
    let unused = imports(new).filter(|(name, _)| used_before.contains(name) && !used.contains(name));
    unused.map(|(_, line)| Edit::delete(line)).collect()
}

/// The edits that restore the imports of an `earlier` version which the file needs again, unless it has one with a `*`.
pub fn lost_imports(earlier: &JavaFile, file: &JavaFile) -> Vec<Edit> {
    let (present, used) = (imports(file).collect_vec(), used_names(file));
    let (mut edits, mut place) = (Vec::new(), present.first().map(|(_, line)| line.start));
    for (name, line) in imports(earlier) {
        if let Some((_, kept)) = present.iter().find(|(other, _)| *other == name) {
            place = Some(kept.end);
        } else if used.contains(name) && !file.text.contains(".*;") {
            edits.extend(place.map(|place| Edit::insert(place, &earlier.text[line.range()])));
        }
    }
    edits
}

/// The simple name that each import declares, and its whole line.
fn imports(file: &JavaFile) -> impl Iterator<Item = (&str, Span)> {
    let name = |import: JavaNode| simple_name(file.text[import.byte_range()].trim_end_matches(';'));
    file.find("import_declaration").map(move |import| (name(import), lines_around(&file.text, import.span())))
}

/// The names in the code, and in Javadoc's links, which the formatter counts as uses. Other comments and strings are no uses.
fn used_names(file: &JavaFile) -> HashSet<&str> {
    let code = file.root().into_iter().flat_map(children).filter(|node| node.kind() != "import_declaration");
    let mut names = HashSet::new();
    for node in code.flat_map(descendants) {
        if node.kind().ends_with("identifier") {
            names.insert(node.text());
        } else if node.text().starts_with("/**") && is_comment(node) {
            let references = JAVADOC_REFERENCES.iter().flat_map(|tag| node.text().split(tag).skip(1));
            let targets = references.filter_map(|rest| rest.split(['}', '\n']).next());
            names.extend(targets.flat_map(|target| target.split(|c: char| !c.is_alphanumeric() && c != '_')));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cards::syntax::apply_edits;

    #[test]
    fn an_import_goes_and_comes_back_with_its_last_use() {
        let file = |imports: &str, code: &str| {
            JavaFile::new(&format!("import a.One;\n{imports}import b.Other;\nclass T {{ One one; {code} }}\n"))
        };
        let (old, bare) = (file("import a.Two;\n", "Two two;"), file("", "Two two;"));
        let edits = |code: &str| unused_imports(&old, &file("import a.Two;\n", code));
        for code in ["Twofold two;", "/* Two */ String two = \"Two\";", "/** Two. */ int two;"] {
            assert_eq!(apply_edits(&old.text, &edits(code)).text, bare.text, "{code}");
        }
        assert_eq!(edits("/** See {@link Two#of}. */ int two;"), []);
        assert_eq!(apply_edits(&bare.text, &lost_imports(&old, &bare)).text, old.text);
    }
}
