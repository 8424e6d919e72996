//! How the cards differ from a revision's, and files in which only some of those changes are made.

use std::collections::{HashMap, HashSet};

use crate::syntax::{Edit, Node, Span, apply_edits, read_tree};

pub struct CardChanges {
    /// In the order of the file, and then those that were removed.
    pub changes: Vec<CardChange>,
    /// The file's text before its first card, and after its last.
    frame: (String, String),
    /// Each card of the present file: its text, and its place in `changes` if it has one.
    cards: Vec<(String, Option<usize>)>,
}

pub struct CardChange {
    pub id: String,
    /// The card's text at the revision. `None` for a new card.
    old: Option<String>,
    pub is_removed: bool,
    /// The single values that differ, the numbers first.
    pub fields: Vec<FieldChange>,
}

pub struct FieldChange {
    /// Keys and indexes from the card down, such as `effects`, `0`, `value`.
    pub path: Vec<String>,
    /// The card's present text, with just this value as it was.
    card_without_it: String,
}

impl CardChanges {
    /// `None` if either text is broken, since its cards could not be told apart.
    pub fn between(old: &str, new: &str) -> Option<Self> {
        let (old_tree, new_tree) = (read_tree(old), read_tree(new));
        let old_cards = if old.is_empty() { Vec::new() } else { cards_in(old_tree.sound_node()?)? };
        let new_cards = cards_in(new_tree.sound_node()?)?;
        let frame = (new[..new_cards.first()?.1.span.start].into(), new[new_cards.last()?.1.span.end..].into());
        let mut unmatched: HashMap<&str, &Node<'_>> = old_cards.iter().rev().copied().collect();
        let (mut changes, mut cards) = (Vec::new(), Vec::new());
        for (id, card) in new_cards {
            let was = unmatched.remove(id);
            let is_changed = was.is_none_or(|was| was.to_json() != card.to_json());
            cards.push((new[card.span.range()].to_owned(), is_changed.then_some(changes.len())));
            if is_changed {
                let fields = was.map(|was| changed_fields((old, was), (new, card))).unwrap_or_default();
                changes.push(CardChange {
                    id: id.into(),
                    old: was.map(|was| old[was.span.range()].into()),
                    is_removed: false,
                    fields,
                });
            }
        }
        for (id, card) in old_cards.into_iter().filter(|(id, _)| unmatched.remove(id).is_some()) {
            changes.push(CardChange {
                id: id.into(),
                old: Some(old[card.span.range()].into()),
                is_removed: true,
                fields: Vec::new(),
            });
        }
        Some(Self { changes, frame, cards })
    }

    /// The present file with some of the changes taken back. `is_undone` is given their indexes.
    pub fn without(&self, is_undone: impl Fn(usize) -> bool) -> String {
        self.file(|index| is_undone(index).then(|| self.changes[index].old.as_deref()))
    }

    /// The present file with one value of one card taken back.
    pub fn without_field(&self, change: usize, field: &FieldChange) -> String {
        self.file(|index| (index == change).then_some(Some(&field.card_without_it)))
    }

    /// For each change, `instead` gives nothing to keep it, or else the card's text, which is `None` to leave it out.
    fn file<'s>(&'s self, instead: impl Fn(usize) -> Option<Option<&'s str>>) -> String {
        let present = self.cards.iter().filter_map(|(text, change)| change.and_then(&instead).unwrap_or(Some(text)));
        let removed = (0..self.changes.len()).filter(|&index| self.changes[index].is_removed);
        let cards: Vec<&str> = present.chain(removed.filter_map(|index| instead(index)?)).collect();
        format!("{}{}{}", self.frame.0, cards.join(","), self.frame.1)
    }
}

impl CardChange {
    /// The card is in both versions.
    pub fn is_edit(&self) -> bool {
        self.old.is_some() && !self.is_removed
    }
}

/// Where a finding about a card goes: on the value at `path`, or else on the card's id, or else on the `cards` key.
pub fn place_in(text: &str, id: Option<&str>, path: &[String]) -> Span {
    let tree = read_tree(text);
    let Some(root) = &tree.node else { return Span::default() };
    let card = cards_in(root).into_iter().flatten().find(|(other, _)| Some(*other) == id).map(|(_, card)| card);
    let field =
        card.filter(|_| !path.is_empty()).and_then(|card| path.iter().try_fold(card, |node, step| child(node, step)));
    let place = field.or_else(|| child(card?, "id")).map(Node::head);
    place.or_else(|| Some(root.member("cards")?.head())).unwrap_or_default()
}

fn cards_in<'n, 't>(root: &'n Node<'t>) -> Option<Vec<(&'n str, &'n Node<'t>)>> {
    let with_id = |card: &'n Node<'t>| (child(card, "id").and_then(Node::text).unwrap_or_default(), card);
    Some(root.member("cards")?.node.entries().iter().map(|entry| with_id(&entry.node)).collect())
}

fn child<'n, 't>(node: &'n Node<'t>, step: &str) -> Option<&'n Node<'t>> {
    let entry = if node.is_array() { node.entries().get(step.parse::<usize>().ok()?) } else { node.member(step) };
    entry.map(|entry| &entry.node)
}

/// Each comes with the text of its file. A key that only one has is left out: there is no value to put back.
fn changed_fields((old_text, old): (&str, &Node<'_>), (new_text, new): (&str, &Node<'_>)) -> Vec<FieldChange> {
    let (mut fields, mut due) = (Vec::new(), vec![(Vec::new(), old, new)]);
    while let Some((path, was, is)) = due.pop() {
        let is_alike = was.is_array() == is.is_array() && (!is.is_array() || was.entries().len() == is.entries().len());
        if is_alike && !is.entries().is_empty() && !was.entries().is_empty() {
            let steps = is
                .entries()
                .iter()
                .enumerate()
                .map(|(index, entry)| if is.is_array() { index.to_string() } else { entry.name().into() });
            let mut seen = HashSet::new();
            for step in steps.rev().filter(|step| seen.insert(step.clone())) {
                if let (Some(was), Some(is)) = (child(was, &step), child(is, &step)) {
                    due.push(([path.clone(), vec![step]].concat(), was, is));
                }
            }
        } else if was.to_json() != is.to_json() {
            let in_card = Span::new(is.span.start - new.span.start, is.span.end - new.span.start);
            let card = apply_edits(&new_text[new.span.range()], &[Edit::replace(in_card, &old_text[was.span.range()])]);
            fields.push((!is.to_json().is_number(), FieldChange { path, card_without_it: card.text }));
        }
    }
    fields.sort_by_key(|&(is_not_a_number, _)| is_not_a_number);
    fields.into_iter().map(|(_, field)| field).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str =
        r#"{"cards":[{"id":"a","name":"A","effects":[{"value":1}]},{"id":"gone"},{"id":"same","cost":1}]}"#;
    const NEW: &str = "{\"cards\": [ // é\r\n{\"id\":\"a\",\"name\":\"Á\",\"effects\":[{\"value\":2}]}, /* x */ {\"cost\":1,\"id\":\"same\"},{\"id\":\"new\"},\r\n]}";

    fn cards(text: &str) -> serde_json::Value {
        read_tree(text).sound_node().unwrap().to_json()["cards"].take()
    }

    #[test]
    fn each_change_and_each_field_can_be_taken_back_alone() {
        let found = CardChanges::between(OLD, NEW).unwrap();
        assert_eq!(found.changes.iter().map(|change| &change.id).collect::<Vec<_>>(), ["a", "new", "gone"]);
        assert_eq!(cards(&found.without(|_| false)), cards(NEW));
        let old = cards(OLD);
        assert_eq!(cards(&found.without(|_| true)), serde_json::json!([old[0], old[2], old[1]]));

        let fields = &found.changes[0].fields;
        assert_eq!(fields.iter().map(|field| field.path.join(".")).collect::<Vec<_>>(), ["effects.0.value", "name"]);
        let card = &cards(&found.without_field(0, &fields[0]))[0];
        assert_eq!((&card["name"], &card["effects"][0]["value"]), (&"Á".into(), &1.into()));
        assert!(CardChanges::between(OLD, "{\"cards\": [{").is_none());
    }

    #[test]
    fn a_finding_goes_on_the_field_the_id_or_the_list() {
        let at = |id, path: &[&str]| {
            &NEW[place_in(NEW, id, &path.iter().map(|&step| step.into()).collect::<Vec<_>>()).range()]
        };
        assert_eq!(at(Some("a"), &["effects", "0", "value"]), "2");
        assert_eq!(
            [at(Some("a"), &[]), at(Some("a"), &["lore"]), at(Some("gone"), &[])],
            ["\"a\"", "\"a\"", "\"cards\""]
        );
    }
}
