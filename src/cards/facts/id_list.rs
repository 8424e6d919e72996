//! The lists of card ids in other files, and the edits that add and remove ids.

use std::collections::HashSet;
use std::fmt::Debug;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::cards::syntax::{
    Draft, Edit, Entry, Node, SourceFile, Span, append_entries, apply_edits, edit_between, quote, read_json,
    remove_entry,
};

/// A list of ids that fixes keep up to date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumIter)]
#[serde(rename_all = "camelCase")]
pub enum ListKind {
    Pending,
    Pool,
    /// The tests' sets of all ids.
    AllIds,
}

pub const POOL_KEY: &str = "eligibleCardIds";

/// The ids that one file names.
#[derive(Debug)]
pub struct IdList {
    pub file: Arc<SourceFile>,
    pub ids: Vec<(String, Span)>,
    /// The brackets or parentheses around the ids, if they stand in one list that can be edited.
    pub brackets: Option<Span>,
    set: HashSet<String>,
    formatter: &'static dyn JavaFormatter,
}

/// Formats edits to Java as the game's formatter would. `checkout` implements it, since it has the Java parser.
pub trait JavaFormatter: Debug + Sync {
    fn lay_out_statement(&self, text: &str, offset: usize) -> Option<Edit>;
    fn replace_expressions(&self, text: &str, replacements: &[Edit]) -> Vec<Edit>;
}

impl PartialEq for IdList {
    fn eq(&self, other: &Self) -> bool {
        (&self.file, &self.ids, self.brackets) == (&other.file, &other.ids, other.brackets)
    }
}

impl Eq for IdList {}

impl IdList {
    pub fn new(
        file: &Arc<SourceFile>,
        ids: Vec<(String, Span)>,
        brackets: Option<Span>,
        formatter: &'static dyn JavaFormatter,
    ) -> Self {
        Self { file: Arc::clone(file), set: ids.iter().map(|(id, _)| id.clone()).collect(), ids, brackets, formatter }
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

    pub fn is_editable(&self) -> bool {
        self.brackets.is_some()
    }

    /// The edits that put another id in the place of the one at `span`.
    pub fn replacement(&self, span: Span, id: &str) -> Vec<Edit> {
        let edits = vec![Edit::replace(span, quote(id))];
        if self.file.is_java() { self.formatter.replace_expressions(&self.file.text, &edits) } else { edits }
    }

    /// The edit to the file that takes some ids out of the list and puts others at its end.
    pub fn edit(&self, remove: &[&str], add: &[&str]) -> Option<Edit> {
        let remove: HashSet<&str> = remove.iter().copied().filter(|id| self.contains(id)).collect();
        let add: Vec<&str> = add.iter().copied().filter(|&id| !self.contains(id)).unique().collect();
        if remove.is_empty() && add.is_empty() {
            return None;
        }
        let list = self.brackets?;
        let mut array = as_json_array(&self.file.text, list);
        // An id is removed with the comma after it. The last has none and takes the one before, which may have just
        // gone, so it is removed in a second pass.
        for has_comma in [true, false] {
            array = rewrite(&array, |text, node| {
                let is_unwanted = |entry: &&Entry| entry.node.text().is_some_and(|id| remove.contains(id));
                let unwanted =
                    node.entries().iter().filter(is_unwanted).filter(|entry| entry.comma.is_some() == has_comma);
                unwanted.flat_map(|entry| remove_entry(text, node, entry)).collect()
            });
        }
        if !remove.is_empty() && array[1..array.len() - 1].trim().is_empty() {
            array = "[]".into();
        }
        let new: Vec<(Option<&str>, Draft)> = add.iter().map(|id| (None, Draft::string(id))).collect();
        if !new.is_empty() {
            array = rewrite(&array, |text, node| vec![append_entries(text, node, &new)]);
        }

        let old = &self.file.text;
        let mut new = format!("{}{}{}", &old[..=list.start], &array[1..array.len() - 1], &old[list.end - 1..]);
        if old[list.range()].starts_with('(') {
            new = apply_edits(&new, self.formatter.lay_out_statement(&new, list.start).as_slice()).text;
        }
        (new != *old).then(|| edit_between(old, &new))
    }
}

/// Writes arguments that are string literals as a JSON array, so that the JSON parser can read and edit them.
pub fn as_json_array(text: &str, arguments: Span) -> String {
    format!("[{}]", &text[arguments.start + 1..arguments.end - 1])
}

fn rewrite(json: &str, edits: impl FnOnce(&str, &Node) -> Vec<Edit>) -> String {
    apply_edits(json, &read_json(json).node.map(|node| edits(json, &node)).unwrap_or_default()).text
}
