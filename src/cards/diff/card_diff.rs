//! How the cards differ between two versions of the file, whatever their order or layout.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use crate::cards::identity::{CardSignature, match_cards};
use crate::cards::model::{ObjectKind, Vocabulary};
use crate::cards::syntax::{Node, PieceReader, PieceRole, Span, read_json};

pub struct ListedCard {
    pub id: Option<String>,
    /// Without the comma and the comments after it.
    pub span: Span,
}

pub struct CardList<'t> {
    text: &'t str,
    /// In the order of the file.
    pub cards: Vec<ListedCard>,
    /// One for each card.
    pub signatures: Vec<CardSignature>,
    /// The file has a syntax error, so a card may be missing here.
    pub is_broken: bool,
}

impl<'t> CardList<'t> {
    pub fn read(text: &'t str, vocabulary: &Vocabulary) -> Self {
        let mut list = Self { text, cards: Vec::new(), signatures: Vec::new(), is_broken: false };
        let mut start = 0;
        for piece in PieceReader::new(text, true, vocabulary.key_owners()) {
            list.is_broken |= piece.has_errors();
            if let (PieceRole::Card, Some(card)) = (piece.role, &piece.node) {
                let id = card.member("id").and_then(|id| id.node.text()).map(String::from);
                list.cards.push(ListedCard { id, span: card.span.shifted(start) });
                list.signatures.push(CardSignature::of(card));
            }
            start += piece.text.len();
        }
        list
    }

    pub fn text_of(&self, index: usize) -> &'t str {
        &self.text[self.cards[index].span.range()]
    }
}

/// A card's text as a JSON value, so that layout, comments and the order of keys do not count.
pub fn json_value(card: &str) -> Value {
    read_json(card).node.as_ref().map_or(Value::Null, Node::to_json)
}

/// How one card has changed. A renamed card counts as changed, and its `id` is among the fields.
#[derive(Serialize)]
pub struct CardDiff {
    /// Its id now, or its last one.
    pub card: Option<String>,
    pub change: DiffKind,
    pub fields: Vec<FieldDiff>,
    /// Null where there is no such card.
    #[serde(skip)]
    pub old: Value,
    #[serde(skip)]
    pub new: Value,
    /// Where the card stands in each version's text.
    #[serde(skip)]
    pub old_span: Option<Span>,
    #[serde(skip)]
    pub new_span: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display, strum::EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DiffKind {
    Changed,
    Added,
    Removed,
}

/// A value that is not there is null.
#[derive(Serialize)]
pub struct FieldDiff {
    /// As people write it: `upgrade.effects[1].value`.
    pub field: String,
    /// The same path as a list of steps: `upgrade`, `effects`, `1`, `value`.
    #[serde(skip)]
    pub path: Vec<String>,
    pub old: Value,
    pub new: Value,
}

/// The cards that differ, in the order of the new file, and then those that were removed.
pub fn diff(old: &CardList, new: &CardList, vocabulary: &Vocabulary) -> Vec<CardDiff> {
    let mut removed: BTreeSet<usize> = (0..old.cards.len()).collect();
    let mut diffs = Vec::new();
    for (index, found) in match_cards(&old.signatures, &new.signatures).into_iter().enumerate() {
        let mut diff = CardDiff::of(new.cards[index].id.clone(), DiffKind::Added);
        if let Some(was) = found.certain_or_by_id(|was| old.cards[was].id == diff.card) {
            removed.remove(&was);
            if old.text_of(was) == new.text_of(index) {
                continue;
            }
            diff.change = DiffKind::Changed;
            (diff.old, diff.old_span) = (json_value(old.text_of(was)), Some(old.cards[was].span));
        }
        (diff.new, diff.new_span) = (json_value(new.text_of(index)), Some(new.cards[index].span));
        diffs.push(diff);
    }
    for was in removed {
        let mut diff = CardDiff::of(old.cards[was].id.clone(), DiffKind::Removed);
        (diff.old, diff.old_span) = (json_value(old.text_of(was)), Some(old.cards[was].span));
        diffs.push(diff);
    }
    for diff in &mut diffs {
        diff.fields = field_diffs(&diff.old, &diff.new, vocabulary);
    }
    diffs.retain(|diff| !diff.fields.is_empty());
    diffs
}

/// The single values in which two cards differ, in the order of the game's keys.
pub fn field_diffs(old: &Value, new: &Value, vocabulary: &Vocabulary) -> Vec<FieldDiff> {
    let fields = [ObjectKind::Card, ObjectKind::Effect].into_iter().flat_map(|shape| vocabulary.fields(shape));
    let mut walk = FieldComparison { key_order: fields.map(|field| field.name.as_str()).collect(), found: Vec::new() };
    walk.compare("", &[], old, new);
    walk.found
}

struct FieldComparison<'v> {
    key_order: Vec<&'v str>,
    found: Vec<FieldDiff>,
}

impl FieldComparison<'_> {
    /// Goes down to single values, also in a part that only one version has.
    fn compare(&mut self, field: &str, path: &[String], old: &Value, new: &Value) {
        if old == new {
            return;
        }
        let found_before = self.found.len();
        match (old, new) {
            (Value::Object(_), Value::Object(_) | Value::Null) | (Value::Null, Value::Object(_)) => {
                for key in self.keys_of(old, new) {
                    let inner = if field.is_empty() { key.clone() } else { format!("{field}.{key}") };
                    self.compare(&inner, &extended(path, key.clone()), &old[key], &new[key]);
                }
            }
            (Value::Array(_), Value::Array(_) | Value::Null) | (Value::Null, Value::Array(_)) => {
                for index in 0..[old, new].iter().filter_map(|list| list.as_array()).map(Vec::len).max().unwrap_or(0) {
                    let inner = format!("{field}[{index}]");
                    self.compare(&inner, &extended(path, index.to_string()), &old[index], &new[index]);
                }
            }
            _ => {}
        }
        // Two objects that differ only by a null mean the same to the game.
        let are_alike = (old.is_object() && new.is_object()) || (old.is_array() && new.is_array());
        if self.found.len() == found_before && !are_alike {
            self.found.push(FieldDiff { field: field.into(), path: path.into(), old: old.clone(), new: new.clone() });
        }
    }

    fn keys_of<'j>(&self, old: &'j Value, new: &'j Value) -> Vec<&'j String> {
        let objects = [old, new].into_iter().filter_map(Value::as_object);
        let mut keys: Vec<&String> = objects.flat_map(|object| object.keys()).collect();
        keys.sort_by_key(|&key| (self.key_order.iter().position(|known| known == key).unwrap_or(usize::MAX), key));
        keys.dedup();
        keys
    }
}

fn extended(path: &[String], step: String) -> Vec<String> {
    path.iter().cloned().chain([step]).collect()
}

impl CardDiff {
    fn of(card: Option<String>, change: DiffKind) -> Self {
        Self { card, change, fields: Vec::new(), old: Value::Null, new: Value::Null, old_span: None, new_span: None }
    }

    /// The id that a renamed card had.
    pub fn former_id(&self) -> Option<&str> {
        self.old["id"].as_str().filter(|&id| self.change == DiffKind::Changed && self.new["id"] != id)
    }
}
