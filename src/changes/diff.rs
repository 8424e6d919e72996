//! How the cards differ between two versions of the file, whatever their order or layout.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::Value;

use crate::git::Committed;
use crate::model::Shape;
use crate::project::Facts;
use crate::syntax::{Node, Piece, Reader, Role};

#[derive(Serialize)]
pub struct CardDiff {
    pub card: Option<String>,
    pub change: DiffKind,
    pub fields: Vec<FieldDiff>,
    pub tests: BTreeSet<String>,
    /// Null where there is no such card.
    #[serde(skip)]
    pub old: Value,
    #[serde(skip)]
    pub new: Value,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DiffKind {
    Added,
    Removed,
    Changed,
}

/// A value that is not there is null.
#[derive(Serialize)]
pub struct FieldDiff {
    pub field: String,
    pub old: Value,
    pub new: Value,
}

/// One card's piece in each version that has it.
struct Pair<'t> {
    old: Option<Piece<'t>>,
    new: Option<Piece<'t>>,
}

pub fn compare(old: &Committed, new: &str, facts: &Facts) -> Result<Vec<CardDiff>> {
    let read = |text| Reader::new(text, true, facts.vocabulary.key_owners());
    let mut old_cards: Vec<Option<Piece<'_>>> = Vec::new();
    let mut by_id: HashMap<Option<String>, VecDeque<usize>> = HashMap::new();
    for piece in read(&old.text) {
        if piece.has_errors() {
            bail!("the cards have syntax errors at {}", old.name());
        } else if piece.role == Role::Card {
            by_id.entry(id_of(&piece)).or_default().push_back(old_cards.len());
            old_cards.push(Some(piece));
        }
    }
    let shapes = [Shape::Card, Shape::Effect];
    let key_order: Vec<&str> =
        shapes.iter().flat_map(|&shape| facts.vocabulary.fields(shape)).map(|field| field.name.as_str()).collect();
    let mut changes = Vec::new();
    for piece in read(new).filter(|piece| piece.role == Role::Card) {
        let old = by_id.get_mut(&id_of(&piece)).and_then(VecDeque::pop_front).and_then(|index| old_cards[index].take());
        changes.extend(Pair { old, new: Some(piece) }.change(&key_order));
    }
    changes.extend(
        old_cards.into_iter().flatten().filter_map(|old| Pair { old: Some(old), new: None }.change(&key_order)),
    );
    Ok(changes)
}

fn id_of(card: &Piece<'_>) -> Option<String> {
    card.node.as_ref()?.member("id")?.node.text().map(String::from)
}

impl Pair<'_> {
    fn change(&self, key_order: &[&str]) -> Option<CardDiff> {
        let change = match (&self.old, &self.new) {
            (Some(old), Some(new)) if old.text == new.text => return None,
            (Some(_), Some(_)) => DiffKind::Changed,
            (None, _) => DiffKind::Added,
            (_, None) => DiffKind::Removed,
        };
        let [old, new] = [&self.old, &self.new]
            .map(|piece| piece.as_ref().and_then(|piece| piece.node.as_ref()).map_or(Value::Null, Node::to_json));
        let mut fields = Vec::new();
        add_differences("", &old, &new, key_order, &mut fields);
        let card = self.new.as_ref().or(self.old.as_ref()).and_then(id_of);
        (!fields.is_empty()).then(|| CardDiff { card, change, fields, tests: BTreeSet::new(), old, new })
    }
}

/// Goes down to single values, also in a part that only one version has.
fn add_differences(path: &str, old: &Value, new: &Value, key_order: &[&str], found: &mut Vec<FieldDiff>) {
    let before = found.len();
    match (old, new) {
        _ if old == new => return,
        (Value::Object(_), Value::Object(_) | Value::Null) | (Value::Null, Value::Object(_)) => {
            let keys: HashSet<&String> =
                [old, new].into_iter().filter_map(Value::as_object).flat_map(|object| object.keys()).collect();
            let mut keys: Vec<&String> = keys.into_iter().collect();
            keys.sort_by_key(|&key| (key_order.iter().position(|known| known == key).unwrap_or(usize::MAX), key));
            for key in keys {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                add_differences(&path, &old[key], &new[key], key_order, found);
            }
        }
        (Value::Array(_), Value::Array(_) | Value::Null) | (Value::Null, Value::Array(_)) => {
            let count = |list: &Value| list.as_array().map_or(0, Vec::len);
            for index in 0..count(old).max(count(new)) {
                add_differences(&format!("{path}[{index}]"), &old[index], &new[index], key_order, found);
            }
        }
        _ => {}
    }
    // Two objects that differ only by a null mean the same to the game.
    if found.len() == before && !(old.is_object() && new.is_object()) && !(old.is_array() && new.is_array()) {
        found.push(FieldDiff { field: path.into(), old: old.clone(), new: new.clone() });
    }
}

impl DiffKind {
    pub const ALL: [Self; 3] = [Self::Changed, Self::Added, Self::Removed];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }
}
