//! Builds variants of the cards file in which some of the author's changes are reverted.

use std::collections::HashMap;

use crate::cards::diff::{CardDiff, CardList, diff};
use crate::cards::identity::{EffectSignature, MatchKind, match_effects};
use crate::cards::model::Vocabulary;
use crate::cards::syntax::{Edit, Node, Span, apply_edits, read_json, read_tree};

/// The fields that a rename changes. Other files refer to them, so a rename is a change of its own.
const IDENTITY: [&str; 2] = ["id", "texturePath"];

#[derive(Default)]
pub struct CardVariants {
    /// In the order of the file, and then the cards that were removed.
    pub changes: Vec<CardChange>,
    /// The file's text before its first card, and after its last.
    prefix_and_suffix: (String, String),
    /// Each card of the present file, and then each that was removed.
    cards: Vec<VariedCard>,
}

struct VariedCard {
    /// `None` for a card that was removed.
    text: Option<String>,
    /// Indexes of its changes.
    changes: Vec<usize>,
}

pub struct CardChange {
    pub id: String,
    undo: Undo,
    /// The paths of the single values that differ, such as `effects`, `0`, `value`. The numbers come first.
    pub fields: Vec<Vec<String>>,
    /// An effect has moved to another index.
    pub shifts_effects: bool,
    /// Empty unless this change is a rename.
    pub renamed: Vec<RenamedValue>,
}

/// A card's id, or the path of its picture, before and after a rename.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RenamedValue {
    pub card: String,
    pub old: String,
    pub new: String,
}

/// How to revert a change. Each text is the old card's.
enum Undo {
    /// The card is new.
    LeaveOut,
    /// The card was removed.
    PutBack(String),
    /// The card was renamed.
    RestoreIdentity(String),
    /// The card has other values. If it was renamed too, it keeps its new identity.
    RestoreValues { old: String, is_renamed: bool },
}

impl CardVariants {
    /// Finds no changes if either text is broken, since its cards cannot be told apart.
    pub fn between(old_text: &str, new_text: &str) -> Self {
        let vocabulary = Vocabulary::default();
        let (old, new) = (CardList::read(old_text, &vocabulary), CardList::read(new_text, &vocabulary));
        let is_broken = old.is_broken || new.is_broken;
        let (Some(first), Some(last), false) = (new.cards.first(), new.cards.last(), is_broken) else {
            return Self::default();
        };
        let prefix_and_suffix = (new_text[..first.span.start].into(), new_text[last.span.end..].into());
        let unchanged = |index: usize| VariedCard { text: Some(new.text_of(index).into()), changes: Vec::new() };
        let mut variants =
            Self { changes: Vec::new(), prefix_and_suffix, cards: (0..new.cards.len()).map(unchanged).collect() };
        let places: HashMap<usize, usize> = new.cards.iter().map(|card| card.span.start).zip(0..).collect();
        for diff in diff(&old, &new, &vocabulary) {
            let card = match diff.new_span {
                Some(span) => &mut variants.cards[places[&span.start]],
                None => variants.cards.push_mut(VariedCard { text: None, changes: Vec::new() }),
            };
            let old_card = diff.old_span.map(|span| &old_text[span.range()]);
            for change in changes_of(&diff, old_card) {
                card.changes.push(variants.changes.len());
                variants.changes.push(change);
            }
        }
        variants
    }

    /// The old file, and then the old values under today's ids, since other files may need a new or renamed card.
    pub fn earlier_forms(&self, old_text: &str) -> Vec<String> {
        let edits = self.changes.iter().filter(|change| change.is_edit()).count();
        let with_new_ids =
            (edits > 0 && edits < self.changes.len()).then(|| self.without(|index| self.changes[index].is_edit()));
        [old_text.into()].into_iter().chain(with_new_ids).collect()
    }

    /// The current file with some changes reverted. `is_undone` is given each change's index.
    pub fn without(&self, is_undone: impl Fn(usize) -> bool) -> String {
        self.build_file(|index, card| if is_undone(index) { self.changes[index].undo.apply(card) } else { card })
    }

    /// The current file with one value of one card reverted.
    pub fn without_field(&self, change: usize, path: &[String]) -> String {
        self.build_file(|index, card| match &self.changes[index].undo {
            Undo::RestoreValues { old, .. } if index == change => Some(with_value_from(old, &card?, path)),
            _ => card,
        })
    }

    /// `vary` is given each change's index and its card's text, which is `None` for a card that is left out.
    fn build_file(&self, vary: impl Fn(usize, Option<String>) -> Option<String>) -> String {
        let varied = |card: &VariedCard| card.changes.iter().fold(card.text.clone(), |text, &index| vary(index, text));
        let cards: Vec<String> = self.cards.iter().filter_map(varied).collect();
        format!("{}{}{}", self.prefix_and_suffix.0, cards.join(","), self.prefix_and_suffix.1)
    }
}

impl CardChange {
    pub fn is_removal(&self) -> bool {
        matches!(self.undo, Undo::PutBack(_))
    }

    /// Whether it only changes values, and does not add, remove or rename a card.
    pub fn is_edit(&self) -> bool {
        matches!(self.undo, Undo::RestoreValues { .. })
    }
}

impl Undo {
    fn apply(&self, card: Option<String>) -> Option<String> {
        match self {
            Self::LeaveOut => None,
            Self::PutBack(old) | Self::RestoreValues { old, is_renamed: false } => Some(old.clone()),
            Self::RestoreValues { old, is_renamed: true } => Some(with_identity_from(&card?, old)),
            Self::RestoreIdentity(old) => Some(with_identity_from(old, &card?)),
        }
    }
}

fn changes_of(diff: &CardDiff, old: Option<&str>) -> Vec<CardChange> {
    let shifts_effects = ["/effects", "/upgrade/effects"].into_iter().any(|list| is_shifted(diff, list));
    let id = diff.card.clone().unwrap_or_default();
    let change = |undo: Undo, fields| CardChange { id: id.clone(), undo, fields, shifts_effects, renamed: Vec::new() };
    let Some(old) = old.map(String::from) else { return vec![change(Undo::LeaveOut, Vec::new())] };
    if diff.new_span.is_none() {
        return vec![change(Undo::PutBack(old), Vec::new())];
    }
    let is_renamed = diff.former_id().is_some();
    let is_identity = |path: &[String]| is_renamed && path.first().is_some_and(|key| IDENTITY.contains(&key.as_str()));
    let mut changes = Vec::new();
    if diff.fields.iter().any(|field| !is_identity(&field.path)) {
        let mut fields = restorable_fields(diff);
        fields.retain(|path| !is_identity(path));
        changes.push(change(Undo::RestoreValues { old: old.clone(), is_renamed }, fields));
    }
    if is_renamed {
        let renamed = |key: &str| {
            let (old, new) = diff.old[key].as_str().zip(diff.new[key].as_str()).filter(|(old, new)| old != new)?;
            Some(RenamedValue { card: diff.card.clone()?, old: old.into(), new: new.into() })
        };
        let renamed = IDENTITY.into_iter().filter_map(renamed).collect();
        changes.push(CardChange { renamed, ..change(Undo::RestoreIdentity(old), Vec::new()) });
    }
    changes
}

/// `[STRENGTH, BLOCK]` to `[BLOCK]` is a shift. Adding to the end, or changing an effect in its place, is not.
fn is_shifted(diff: &CardDiff, list: &str) -> bool {
    let [old, new] = [&diff.old, &diff.new].map(|card| card.pointer(list).map(EffectSignature::of_list));
    let (Some(old), Some(new)) = (old, new) else { return false };
    let has_moved = |(index, found): (usize, MatchKind)| matches!(found, MatchKind::Same(was) if was != index);
    match_effects(&old, &new).into_iter().enumerate().any(has_moved)
}

/// A list whose length has changed counts as one field. A key that only one version has is left out, since it has no
/// value to restore.
fn restorable_fields(diff: &CardDiff) -> Vec<Vec<String>> {
    let (mut numbers, mut others) = (Vec::new(), Vec::new());
    for field in &diff.fields {
        let (mut old, mut new, mut path) = (&diff.old, &diff.new, Vec::new());
        for step in &field.path {
            if old.as_array().map(Vec::len) != new.as_array().map(Vec::len) {
                break;
            }
            (old, new) = match step.parse::<usize>() {
                Ok(index) if new.is_array() => (&old[index], &new[index]),
                _ => (&old[step], &new[step]),
            };
            path.push(step.clone());
        }
        let paths = if new.is_number() { &mut numbers } else { &mut others };
        if !old.is_null() && !new.is_null() && !paths.contains(&path) {
            paths.push(path);
        }
    }
    [numbers, others].concat()
}

fn with_identity_from(source: &str, card: &str) -> String {
    IDENTITY.iter().fold(card.into(), |card, &key| with_value_from(source, &card, &[key.into()]))
}

/// `card` with the value that `source` has at this path, if both have one.
fn with_value_from(source: &str, card: &str, path: &[String]) -> String {
    let span_in = |text: &str| Some(descend(read_json(text).node.as_ref()?, path)?.span);
    match span_in(source).zip(span_in(card)) {
        Some((from, to)) => apply_edits(card, &[Edit::replace(to, &source[from.range()])]).text,
        None => card.into(),
    }
}

/// Where a finding about a card goes: on the value at `path`, or else on the card's id, or else on the `cards` key.
pub fn finding_span(text: &str, id: Option<&str>, path: &[String]) -> Span {
    let tree = read_tree(text);
    let Some(root) = &tree.node else { return Span::default() };
    let cards = root.member("cards").map_or(&[][..], |cards| cards.node.entries());
    let has_id = |card: &&Node| Some(child(card, "id").and_then(Node::text).unwrap_or_default()) == id;
    let card = cards.iter().map(|entry| &entry.node).find(has_id);
    let field = if path.is_empty() { None } else { card.and_then(|card| descend(card, path)) };
    let place = field.or_else(|| child(card?, "id")).map(Node::head);
    place.or_else(|| Some(root.member("cards")?.head())).unwrap_or_default()
}

fn child<'n, 't>(node: &'n Node<'t>, step: &str) -> Option<&'n Node<'t>> {
    let entry = if node.is_array() { node.entries().get(step.parse::<usize>().ok()?) } else { node.member(step) };
    entry.map(|entry| &entry.node)
}

fn descend<'n, 't>(node: &'n Node<'t>, path: &[String]) -> Option<&'n Node<'t>> {
    path.iter().try_fold(node, |node, step| child(node, step))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str =
        r#"{"cards":[{"id":"a","name":"A","effects":[{"value":1}]},{"id":"gone"},{"id":"same","cost":1}]}"#;
    const NEW: &str = "{\"cards\": [ // é\r\n{\"id\":\"a\",\"name\":\"Á\",\"effects\":[{\"value\":2}]}, /* x */ {\"cost\":1,\"id\":\"same\"},{\"id\":\"new\"},\r\n]}";

    fn cards(text: &str) -> serde_json::Value {
        read_tree(text).valid_node().unwrap().to_json()["cards"].take()
    }

    #[test]
    fn each_change_and_each_field_can_be_taken_back_alone() {
        let found = CardVariants::between(OLD, NEW);
        assert_eq!(found.changes.iter().map(|change| &change.id).collect::<Vec<_>>(), ["a", "new", "gone"]);
        assert_eq!(cards(&found.without(|_| false)), cards(NEW));
        let old = cards(OLD);
        assert_eq!(cards(&found.without(|_| true)), serde_json::json!([old[0], old[2], old[1]]));

        let fields = &found.changes[0].fields;
        assert_eq!(fields.iter().map(|path| path.join(".")).collect::<Vec<_>>(), ["effects.0.value", "name"]);
        let card = &cards(&found.without_field(0, &fields[0]))[0];
        assert_eq!((&card["name"], &card["effects"][0]["value"]), (&"Á".into(), &1.into()));
        assert!(CardVariants::between(OLD, "{\"cards\": [{").changes.is_empty());
    }

    #[test]
    fn a_rename_is_taken_back_apart_from_the_cards_values() {
        let file = |id: &str, cost: i32| {
            format!(r#"{{"cards":[{{"id":"{id}","name":"A","cost":{cost},"texturePath":"{id}.png"}}]}}"#)
        };
        let found = CardVariants::between(&file("a", 1), &file("b", 2));
        assert_eq!(found.changes.iter().map(CardChange::is_edit).collect::<Vec<_>>(), [true, false]);
        assert_eq!([0, 1].map(|one| found.without(|index| index == one)), [file("b", 1), file("a", 2)]);
        assert_eq!(found.without(|_| true), file("a", 1));
    }

    #[test]
    fn effects_shift_when_one_takes_the_place_of_another() {
        let file = |effects: &str| {
            let effect = |word: &str| format!(r#"{{"type":"{}","value":{}}}"#, &word[..1], &word[1..]);
            format!(
                r#"{{"cards":[{{"id":"a","effects":[{}]}}]}}"#,
                Vec::from_iter(effects.split(' ').map(effect)).join(",")
            )
        };
        let shifts = |(old, new)| CardVariants::between(&file(old), &file(new)).changes[0].shifts_effects;
        assert_eq!([("A1 B2", "B2"), ("A1 A2", "A2"), ("A1", "B2 A1"), ("A1 B2", "B2 A1")].map(shifts), [true; 4]);
        assert_eq!([("A1 B2", "A1"), ("A1", "A2 B2"), ("A1", "B1"), ("A1 A2", "A3 A2")].map(shifts), [false; 4]);
    }

    #[test]
    fn a_finding_goes_on_the_field_the_id_or_the_list() {
        let at = |id, path: &[&str]| {
            &NEW[finding_span(NEW, id, &path.iter().map(|&step| step.into()).collect::<Vec<_>>()).range()]
        };
        assert_eq!(at(Some("a"), &["effects", "0", "value"]), "2");
        assert_eq!(
            [at(Some("a"), &[]), at(Some("a"), &["lore"]), at(Some("gone"), &[])],
            ["\"a\"", "\"a\"", "\"cards\""]
        );
    }
}
