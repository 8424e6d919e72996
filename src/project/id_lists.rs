//! The places in other files that name cards.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::files::SourceFile;
use crate::java;
use crate::model::is_blank;
use crate::syntax::{
    Draft, Edit, Encoding, Node, Span, Value, append_entries, apply_edits, edit_between, is_literal, quote, read_json,
    remove_entry,
};

/// A list of ids that fixes keep up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ListKind {
    Pending,
    Pool,
    /// The tests' sets of all ids.
    AllIds,
}

impl ListKind {
    pub const ALL: [Self; 3] = [Self::Pending, Self::Pool, Self::AllIds];
}

pub const POOL_KEY: &str = "eligibleCardIds";
/// `*` stands for every element of an array.
pub const ENCOUNTER_IDS: &[&str] = &["encounters", "*", "choices", "*", "outcome", "cardRewardId"];
pub const SHOP_IDS: &[&str] = &["items", "*", "cardId"];

/// The ids that one file names.
#[derive(Debug, PartialEq, Eq)]
pub struct IdList {
    pub file: Arc<SourceFile>,
    pub ids: Vec<(String, Span)>,
    set: HashSet<String>,
    /// The brackets or parentheses around the ids, if they stand in one list.
    list: Option<Span>,
}

/// What is wrong with a file that holds a list of ids, whatever the cards are.
#[derive(Debug, PartialEq, Eq)]
pub struct FileFaults {
    pub file: Arc<SourceFile>,
    pub faults: Vec<(ListFault, Span)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ListFault {
    /// The file's own problems say where.
    BrokenJson,
    BrokenJava,
    Conflict,
    Encoding,
    NoList,
    Repeated(String),
    Blank,
    NotText,
}

impl From<java::Fault> for ListFault {
    fn from(fault: java::Fault) -> Self {
        match fault {
            java::Fault::Conflict => Self::Conflict,
            java::Fault::Syntax => Self::BrokenJava,
            java::Fault::Repeated(id) => Self::Repeated(id),
        }
    }
}

impl IdList {
    pub(super) fn pending(file: &Arc<SourceFile>) -> Option<Self> {
        let list = java::pending_arguments(&file.text)?;
        let array = java::as_json_array(&file.text, list);
        let piece = read_json(&array);
        if !piece.problems.is_empty() {
            return None;
        }
        let node = piece.node.as_ref()?;
        let ids = node.entries().iter().map(|entry| match &entry.node.value {
            Value::Quoted(id) => Some((id.to_string(), entry.node.span.shifted(list.start))),
            _ => None,
        });
        let takes_arguments = !file.text[..list.start].ends_with("emptySet");
        Some(Self::new(file, ids.collect::<Option<_>>()?, takes_arguments.then_some(list)))
    }

    pub(super) fn pool(file: &Arc<SourceFile>) -> Option<Self> {
        let piece = read_json(&file.text);
        let list = &piece.sound_node()?.member(POOL_KEY)?.node;
        let ids =
            list.entries().iter().filter_map(|entry| Some((pool_id(&entry.node).ok()?.to_owned(), entry.node.span)));
        list.is_array().then(|| Self::new(file, ids.collect(), Some(list.span)))
    }

    pub(super) fn at_path(file: &Arc<SourceFile>, path: &[&str]) -> Option<Self> {
        let piece = read_json(&file.text);
        piece.sound_node().map(|root| Self::new(file, ids_at(root, path), None))
    }

    pub(super) fn new(file: &Arc<SourceFile>, ids: Vec<(String, Span)>, list: Option<Span>) -> Self {
        Self { file: Arc::clone(file), set: ids.iter().map(|(id, _)| id.clone()).collect(), ids, list }
    }

    pub fn contains(&self, id: &str) -> bool {
        self.set.contains(id)
    }

    pub fn span_of(&self, id: &str) -> Option<Span> {
        self.ids.iter().find(|(other, _)| other == id).map(|&(_, span)| span)
    }

    /// The ids that only one of the two has, if they are lists in the same file.
    pub fn difference<'l>(&'l self, other: &'l Self) -> Option<Vec<&'l str>> {
        if std::ptr::eq(self, other) {
            return Some(Vec::new());
        }
        (self.file.path == other.file.path)
            .then(|| self.set.symmetric_difference(&other.set).map(String::as_str).collect())
    }

    pub fn brackets(&self) -> Option<Span> {
        self.list
    }

    pub fn is_editable(&self) -> bool {
        self.list.is_some()
    }

    /// The edits that put another id in the place of the one at `span`.
    pub fn replacement(&self, span: Span, id: &str) -> Vec<Edit> {
        let edits = vec![Edit::replace(span, quote(id))];
        if self.file.is_java() { java::replace_expressions(&self.file.text, &edits) } else { edits }
    }

    /// The edit to the file that takes some ids out of the list and puts others at its end.
    pub fn edit(&self, remove: &[&str], add: &[&str]) -> Option<Edit> {
        let remove: HashSet<&str> = remove.iter().copied().filter(|id| self.contains(id)).collect();
        let mut added = HashSet::new();
        let add: Vec<&str> = add.iter().copied().filter(|&id| !self.contains(id) && added.insert(id)).collect();
        if remove.is_empty() && add.is_empty() {
            return None;
        }
        let list = self.list?;
        let mut array = java::as_json_array(&self.file.text, list);
        // An id is removed with the comma after it. The last has none and takes the one before, which may have just
        // gone, so it is removed in a second pass.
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
        if !remove.is_empty() && array[1..array.len() - 1].trim().is_empty() {
            array = "[]".into();
        }
        let new: Vec<(Option<&str>, Draft<'_>)> = add.iter().map(|id| (None, Draft::string(id))).collect();
        if !new.is_empty() {
            array = rewrite(&array, |text, node| vec![append_entries(text, node, &new)]);
        }

        let old = &self.file.text;
        let mut new = format!("{}{}{}", &old[..=list.start], &array[1..array.len() - 1], &old[list.end - 1..]);
        if old[list.range()].starts_with('(') {
            new = apply_edits(&new, java::lay_out_statement(&new, list.start).as_slice()).text;
        }
        (new != *old).then(|| edit_between(old, &new))
    }
}

/// What the game would refuse in the pool's file.
pub(super) fn pool_faults(file: &SourceFile) -> Vec<(ListFault, Span)> {
    let piece = read_json(&file.text);
    if !file.encoding.mark().is_empty() || file.encoding == Encoding::NoText {
        return vec![(ListFault::Encoding, Span::empty(0))];
    } else if piece.has_errors() {
        return vec![(ListFault::BrokenJson, Span::empty(0))];
    }
    let Some(list) = piece
        .node
        .as_ref()
        .and_then(|root| root.member(POOL_KEY))
        .map(|entry| &entry.node)
        .filter(|list| list.is_array())
    else {
        return vec![(ListFault::NoList, piece.node.as_ref().map(Node::head).unwrap_or_default())];
    };
    let mut seen = HashSet::new();
    let mut fault =
        |node| pool_id(node).map_or_else(Some, |id| (!seen.insert(id)).then(|| ListFault::Repeated(id.into())));
    list.entries().iter().filter_map(|entry| Some((fault(&entry.node)?, entry.node.head()))).collect()
}

fn pool_id<'n>(node: &'n Node<'_>) -> Result<&'n str, ListFault> {
    match &node.value {
        Value::Quoted(id) if is_blank(id) => Err(ListFault::Blank),
        Value::Quoted(id) => Ok(id),
        Value::Bare(id) if !is_literal(id) => Ok(id),
        _ => Err(ListFault::NotText),
    }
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

    /// The formatter itself judges these layouts in `tests/java`.
    #[track_caller]
    fn check(value: &str, remove: &[&str], add: &[&str], expected: &str) {
        for line_end in ["\n", "\r\n"] {
            let java = |value: &str| {
                format!("class T {{\n  Set<String> PENDING_UPGRADES ={value};\n}}\n").replace('\n', line_end)
            };
            let file = SourceFile::in_memory("T.java".into(), java(value));
            let edit = IdList::pending(&file).unwrap().edit(remove, add);
            assert_eq!(apply_edits(&file.text, edit.as_slice()).text, java(expected));
        }
    }

    #[test]
    fn a_list_moves_up_as_it_shrinks_and_down_as_it_grows() {
        let ids = ["a", "b", "c", "d"].map(|letter| letter.repeat(if letter < "c" { 30 } else { 18 }));
        let [a, b, c, d] = ids.each_ref().map(String::as_str);
        let lines = format!("\n      Set.of(\n          {a:?},\n          {b:?},\n          {c:?},\n          {d:?})");
        check(&lines, &[a], &[], &format!("\n      Set.of({b:?}, {c:?}, {d:?})"));
        check(&lines, &[a, b, d], &[], &format!(" Set.of({c:?})"));
        check(&lines, &[a, b, c, d], &[], " Set.of()");
        check(" Set.of()", &[], &[a, b, c, d, a], &lines);
    }

    #[test]
    fn comments_stay() {
        let commented = "\n      Set.of(\n          \"a\", // soon\n          \"b\")";
        check(commented, &["b"], &[], "\n      Set.of(\n          \"a\" // soon\n          )");
        check(commented, &["a"], &[], "\n      Set.of(\n          // soon\n          \"b\")");
    }

    #[test]
    fn adding_to_the_pool_only_inserts() {
        let file = SourceFile::in_memory("pool.json".into(), "{ \"eligibleCardIds\": [\n  \"a\"\n] }".into());
        assert_eq!(IdList::pool(&file).unwrap().edit(&[], &["b"]), Some(Edit::insert(28, ",\n  \"b\"")));
    }

    #[test]
    fn a_set_of_anything_but_literals_is_not_read() {
        let file =
            SourceFile::in_memory("T.java".into(), "class T { Set<String> PENDING_UPGRADES = Set.of(Ids.A); }".into());
        assert_eq!(IdList::pending(&file), None);
    }
}
