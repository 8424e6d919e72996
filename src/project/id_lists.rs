//! The places in other files that name cards.

use std::collections::HashSet;
use std::sync::Arc;

use super::{SourceFile, java};
use crate::syntax::{
    Draft, Edit, Node, Span, Value, append_entries, apply_edits, edits_between, read_json, remove_entry,
};

const POOL_KEY: &str = "eligibleCardIds";
/// `*` stands for every element of an array.
pub const ENCOUNTER_IDS: &[&str] = &["encounters", "*", "choices", "*", "outcome", "cardRewardId"];
pub const SHOP_IDS: &[&str] = &["items", "*", "cardId"];

/// The ids that one file names.
#[derive(Clone, Debug, PartialEq)]
pub struct IdList {
    pub file: Arc<SourceFile>,
    pub ids: Vec<(String, Span)>,
    set: HashSet<String>,
    /// The brackets or parentheses around the ids, if they stand in one list.
    list: Option<Span>,
}

impl IdList {
    /// The arguments of `Set.of` are read as a JSON array, which they are but for the brackets.
    pub(super) fn pending(file: &Arc<SourceFile>) -> Option<Self> {
        let list = java::pending_arguments(&file.text)?;
        let array = as_array(&file.text, list);
        let piece = read_json(&array);
        let node = piece.node.as_ref().filter(|_| piece.problems.is_empty())?;
        let ids = node.entries().iter().map(|entry| match &entry.node.value {
            Value::Quoted(id) => Some((id.to_string(), entry.node.span.shifted(list.start))),
            _ => None,
        });
        let takes_arguments = !file.text[..list.start].ends_with("emptySet");
        Some(Self::new(file, ids.collect::<Option<_>>()?, takes_arguments.then_some(list)))
    }

    pub(super) fn pool(file: &Arc<SourceFile>) -> Option<Self> {
        let piece = read_json(&file.text);
        let list = &piece.node.as_ref().filter(|_| !piece.has_errors())?.member(POOL_KEY)?.node;
        list.is_array().then(|| Self::new(file, ids_at(list, &["*"]), Some(list.span)))
    }

    pub(super) fn at_path(file: &Arc<SourceFile>, path: &[&str]) -> Option<Self> {
        let piece = read_json(&file.text);
        piece.node.as_ref().filter(|_| !piece.has_errors()).map(|root| Self::new(file, ids_at(root, path), None))
    }

    fn new(file: &Arc<SourceFile>, ids: Vec<(String, Span)>, list: Option<Span>) -> Self {
        Self { file: Arc::clone(file), set: ids.iter().map(|(id, _)| id.clone()).collect(), ids, list }
    }

    pub fn contains(&self, id: &str) -> bool {
        self.set.contains(id)
    }

    pub fn is_editable(&self) -> bool {
        self.list.is_some()
    }

    /// The edits to the file that take some ids out of the list and put others at its end.
    pub fn edits(&self, remove: &[&str], add: &[&str]) -> Vec<Edit> {
        let Some(list) = self.list else { return Vec::new() };
        let remove: HashSet<&str> = remove.iter().copied().collect();
        let mut array = as_array(&self.file.text, list);
        // The last id has no comma of its own, so it goes in a second round, with its neighbour's.
        for has_comma in [true, false] {
            array = rewrite(&array, |text, node| {
                let unwanted =
                    node.entries().iter().filter(|entry| entry.node.text().is_some_and(|id| remove.contains(id)));
                unwanted
                    .filter(|entry| entry.comma.is_some() == has_comma)
                    .flat_map(|entry| remove_entry(text, node, entry))
                    .collect()
            });
        }
        if array[1..array.len() - 1].trim().is_empty() {
            array = "[]".into();
        }
        let new: Vec<(Option<&str>, Draft<'_>)> =
            add.iter().filter(|id| !self.contains(id)).map(|id| (None, Draft::string(id))).collect();
        if !new.is_empty() {
            array = rewrite(&array, |text, node| vec![append_entries(text, node, &new)]);
        }

        let old = &self.file.text[list.range()];
        let new = format!("{}{}{}", &old[..1], &array[1..array.len() - 1], &old[old.len() - 1..]);
        edits_between(old, &new).into_iter().map(|edit| edit.shifted(list.start)).collect()
    }
}

fn as_array(text: &str, list: Span) -> String {
    format!("[{}]", &text[list.start + 1..list.end - 1])
}

fn rewrite(json: &str, edits: impl FnOnce(&str, &Node<'_>) -> Vec<Edit>) -> String {
    apply_edits(json, &read_json(json).node.map(|node| edits(json, &node)).unwrap_or_default()).text
}

fn ids_at(node: &Node<'_>, path: &[&str]) -> Vec<(String, Span)> {
    match path.split_first() {
        Some((&"*", rest)) => node.entries().iter().flat_map(|entry| ids_at(&entry.node, rest)).collect(),
        Some((key, rest)) => node.member(key).map(|entry| ids_at(&entry.node, rest)).unwrap_or_default(),
        None => node.text().filter(|id| !id.is_empty()).map(|id| (id.to_owned(), node.span)).into_iter().collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(arguments: &str, remove: &[&str], add: &[&str], expected: &str) {
        for line_end in ["\n", "\r\n"] {
            let java = |arguments: &str| {
                format!("class T {{ Set<String> PENDING_UPGRADES = Set.of{arguments}; }}").replace('\n', line_end)
            };
            let file = SourceFile::in_memory("T.java".into(), java(arguments));
            assert_eq!(
                apply_edits(&file.text, &IdList::pending(&file).unwrap().edits(remove, add)).text,
                java(expected)
            );
        }
    }

    #[test]
    fn removing_leaves_valid_java() {
        let lines = "(\n    \"a\",\n    \"b\",\n    \"c\")";
        check(lines, &["a"], &[], "(\n    \"b\",\n    \"c\")");
        check(lines, &["c"], &[], "(\n    \"a\",\n    \"b\")");
        check(lines, &["b", "c"], &[], "(\n    \"a\")");
        check(lines, &["a", "b", "c"], &[], "()");
        check("(\"a\", \"b\", \"c\")", &["a", "c"], &[], "(\"b\")");
        check("(\n  \"a\", // soon\n  \"b\"\n)", &["b"], &[], "(\n  \"a\" // soon\n)");
        check("(\n  \"a\", // soon\n  \"b\")", &["b"], &[], "(\n  \"a\" // soon\n  )");
    }

    #[test]
    fn adding_follows_the_layout() {
        check("()", &[], &["a"], "(\"a\")");
        check("(\"a\")", &[], &["a", "b"], "(\"a\", \"b\")");
        check("(\n    \"a\")", &[], &["b"], "(\n    \"a\",\n    \"b\")");
    }

    #[test]
    fn a_set_of_anything_but_literals_is_not_read() {
        let file =
            SourceFile::in_memory("T.java".into(), "class T { Set<String> PENDING_UPGRADES = Set.of(Ids.A); }".into());
        assert_eq!(IdList::pending(&file), None);
    }
}
