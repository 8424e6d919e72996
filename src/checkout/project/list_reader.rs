//! Reads the four files that list cards by id: the pending upgrades, the pool, the encounters and the shop.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::project_files::ProjectFiles;
use crate::cards::config::Paths;
use crate::cards::facts::{Facts, FileFaults, IdList, ListFault, POOL_KEY, as_json_array};
use crate::cards::model::is_blank;
use crate::cards::syntax::{Encoding, Node, SourceFile, Span, Value, is_literal, read_json};
use crate::checkout::java::{GoogleJavaFormat, JavaFile, PENDING_SET};
use crate::system::files::{Memo, ReadError};

/// Returns `None` if the file cannot be parsed.
type ListParser = fn(&Arc<SourceFile>) -> Option<IdList>;

#[derive(Default)]
pub struct ListReader {
    lists: Memo<Option<Arc<IdList>>>,
    pool_faults: Memo<Arc<FileFaults>>,
}

impl ListReader {
    pub fn read(&mut self, paths: &Paths, files: &mut ProjectFiles, facts: &mut Facts) {
        // A file that lacks the text `marker` holds no list, and that is no fault: the team may delete the pending set.
        let mut list = |path: &Option<PathBuf>, marker: &str, parse: ListParser| {
            let path = path.as_ref()?;
            let fault = match files.text(path) {
                Err(ReadError::Missing) => return None,
                Err(ReadError::Failed(cause)) => format!("cannot be read ({cause})"),
                Ok(file) if !file.text.contains(marker) => return None,
                Ok(file) => match self.lists.get(&file, || parse(&file).map(Arc::new)) {
                    Some(list) => return Some(list),
                    None => "cannot be parsed".into(),
                },
            };
            facts.warnings.push(format!("{} {fault}; its ids are not checked", path.display()));
            None
        };
        let pending = list(&paths.upgrade_test, PENDING_SET, pending_list);
        let pool = list(&paths.pool, "", pool_list);
        let encounters = list(&paths.encounters, "", |file| list_at_path(file, ENCOUNTER_IDS));
        let shop = list(&paths.shop, "", |file| list_at_path(file, SHOP_IDS));
        (facts.pending, facts.pool) = (pending, pool);
        facts.mentions = encounters.into_iter().chain(shop).collect();

        if let Some(Ok(file)) = paths.pool.as_ref().map(|pool| files.text(pool)) {
            let find = || Arc::new(FileFaults { faults: pool_faults(&file), file: Arc::clone(&file) });
            facts.faults.push(self.pool_faults.get(&file, find));
        }
    }
}

fn pending_list(file: &Arc<SourceFile>) -> Option<IdList> {
    let list = JavaFile::new(&file.text).pending_arguments()?;
    let array = as_json_array(&file.text, list);
    let piece = read_json(&array);
    if !piece.problems.is_empty() {
        return None;
    }
    let ids = piece.node.as_ref()?.entries().iter().map(|entry| match &entry.node.value {
        Value::Quoted(id) => Some((id.to_string(), entry.node.span.shifted(list.start))),
        _ => None,
    });
    let takes_arguments = !file.text[..list.start].ends_with("emptySet");
    Some(IdList::new(file, ids.collect::<Option<_>>()?, takes_arguments.then_some(list), &GoogleJavaFormat))
}

fn pool_list(file: &Arc<SourceFile>) -> Option<IdList> {
    let piece = read_json(&file.text);
    let list = &piece.valid_node()?.member(POOL_KEY)?.node;
    let ids = list.entries().iter().filter_map(|entry| Some((pool_id(&entry.node).ok()?.to_owned(), entry.node.span)));
    list.is_array().then(|| IdList::new(file, ids.collect(), Some(list.span), &GoogleJavaFormat))
}

fn list_at_path(file: &Arc<SourceFile>, path: &[&str]) -> Option<IdList> {
    read_json(&file.text).valid_node().map(|root| IdList::new(file, ids_at(root, path), None, &GoogleJavaFormat))
}

/// What the game would refuse in the pool's file.
fn pool_faults(file: &SourceFile) -> Vec<(ListFault, Span)> {
    let piece = read_json(&file.text);
    if !file.encoding.byte_order_mark().is_empty() || file.encoding == Encoding::Binary {
        return vec![(ListFault::Encoding, Span::empty(0))];
    } else if piece.has_errors() {
        return vec![(ListFault::BrokenJson, Span::empty(0))];
    }
    let root = piece.node.as_ref();
    let Some(list) = root.and_then(|root| root.member(POOL_KEY)).filter(|list| list.node.is_array()) else {
        return vec![(ListFault::NoList, root.map(Node::head).unwrap_or_default())];
    };
    let mut seen = HashSet::new();
    let mut fault = |node| match pool_id(node) {
        Ok(id) => (!seen.insert(id)).then(|| ListFault::Repeated(id.into())),
        Err(fault) => Some(fault),
    };
    list.node.entries().iter().filter_map(|entry| Some((fault(&entry.node)?, entry.node.head()))).collect()
}

/// `*` stands for every element of an array.
const ENCOUNTER_IDS: &[&str] = &["encounters", "*", "choices", "*", "outcome", "cardRewardId"];
const SHOP_IDS: &[&str] = &["items", "*", "cardId"];

fn pool_id<'n>(node: &'n Node) -> Result<&'n str, ListFault> {
    match &node.value {
        Value::Quoted(id) if is_blank(id) => Err(ListFault::Blank),
        Value::Quoted(id) => Ok(id),
        Value::Bare(id) if !is_literal(id) => Ok(id),
        _ => Err(ListFault::NotText),
    }
}

fn ids_at(node: &Node, path: &[&str]) -> Vec<(String, Span)> {
    match path.split_first() {
        Some((&"*", rest)) => node.entries().iter().flat_map(|entry| ids_at(&entry.node, rest)).collect(),
        Some((key, rest)) => node.member(key).map(|entry| ids_at(&entry.node, rest)).unwrap_or_default(),
        None => node.text().filter(|id| !id.is_empty()).map(|id| (id.to_owned(), node.span)).into_iter().collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cards::syntax::{Edit, apply_edits};

    /// The formatter itself judges these layouts in `tests/java`.
    #[track_caller]
    fn check(value: &str, remove: &[&str], add: &[&str], expected: &str) {
        for line_end in ["\n", "\r\n"] {
            let java = |value: &str| {
                format!("class T {{\n  Set<String> PENDING_UPGRADES ={value};\n}}\n").replace('\n', line_end)
            };
            let file = SourceFile::in_memory("T.java".into(), java(value));
            let edit = pending_list(&file).unwrap().edit(remove, add);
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
        assert_eq!(pool_list(&file).unwrap().edit(&[], &["b"]), Some(Edit::insert(28, ",\n  \"b\"")));
    }

    #[test]
    fn a_set_of_anything_but_literals_is_not_read() {
        let file =
            SourceFile::in_memory("T.java".into(), "class T { Set<String> PENDING_UPGRADES = Set.of(Ids.A); }".into());
        assert_eq!(pending_list(&file), None);
    }
}
