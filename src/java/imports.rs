//! Keeps a file's imports in step with its code. The game's formatter refuses one that is unused.

use crate::syntax::{Edit, Span};

struct Import<'t> {
    /// The last part of what it names.
    name: &'t str,
    /// With its line end.
    line: &'t str,
    start: usize,
}

/// The edits that delete the imports which `old` uses and its next version `new` does not. They suit `old` too, if the two
/// differ only below their imports.
pub fn unused_imports(old: &str, new: &str) -> Vec<Edit> {
    let unused = imports(new).filter(|import| is_used(old, import.name) && !is_used(new, import.name));
    unused.map(|import| Edit::delete(import.span())).collect()
}

/// The edits that give `text` back the imports of its `earlier` version that it needs again. One with a `*` may have
/// taken their place.
pub fn lost_imports(earlier: &str, text: &str) -> Vec<Edit> {
    let (mut edits, mut place) = (Vec::new(), imports(text).next().map(|first| first.start));
    for import in imports(earlier) {
        match imports(text).find(|present| present.name == import.name) {
            Some(present) => place = Some(present.span().end),
            None if is_used(text, import.name) && !text.contains(".*;") => {
                edits.extend(place.map(|place| Edit::insert(place, import.line)))
            }
            None => {}
        }
    }
    edits
}

impl Import<'_> {
    fn span(&self) -> Span {
        Span::new(self.start, self.start + self.line.len())
    }
}

fn imports(text: &str) -> impl Iterator<Item = Import<'_>> {
    let mut end = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let name = line.strip_prefix("import ")?.trim_end().strip_suffix(';')?.rsplit('.').next()?;
        Some(Import { name, line, start: end - line.len() })
    })
}

fn is_used(text: &str, name: &str) -> bool {
    let code = text.lines().filter(|line| !line.starts_with("import "));
    code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$')).any(|word| word == name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::apply_edits;

    #[test]
    fn an_import_goes_and_comes_back_with_its_last_use() {
        let file =
            |imports: &str, code: &str| format!("import a.One;\n{imports}import b.Other;\nclass T {{ One {code} }}\n");
        let (old, bare) = (file("import a.Two;\n", "Two"), file("", "Two"));
        assert_eq!(apply_edits(&old, &unused_imports(&old, &file("import a.Two;\n", "Twofold"))).text, bare);
        assert_eq!(apply_edits(&bare, &lost_imports(&old, &bare)).text, old);
    }
}
