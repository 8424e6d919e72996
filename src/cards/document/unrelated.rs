//! Recognises a `cards.json` that is not this game's, such as flash cards, tarot or another game.

use super::Document;
use crate::cards::diagnostics::CardContext;
use crate::cards::facts::Facts;
use crate::cards::model::{Card, ShapeIssue, nearest};
use crate::cards::syntax::{Node, PieceReader, PieceRole, Value, is_literal};

const SAMPLED_CARDS: usize = 50;
/// One or two cards without effects may be a file that was just begun.
const MIN_PLAIN_CARDS: usize = 3;

/// What one piece suggests about the file.
#[derive(Clone, Copy, PartialEq)]
enum FileEvidence {
    Ours,
    /// The piece holds something that this game's cards never have.
    Foreign,
    /// The piece holds nothing foreign, but has no effects.
    NoEffects,
    Nothing,
}

impl Document {
    /// Whether the file plainly holds something other than this game's cards. An empty or broken file counts as ours.
    pub fn is_unrelated(&self) -> bool {
        let signs = self.pieces().filter_map(|piece| self.visit(piece, |context| Some(evidence(context))));
        are_unrelated(&self.facts, signs)
    }

    /// Like [`Document::is_unrelated`], but reads only the start of a text, so the text may exceed the limits.
    pub fn starts_as_unrelated(text: &str, facts: &Facts) -> bool {
        let pieces = PieceReader::new(text, true, facts.vocabulary.key_owners());
        are_unrelated(facts, pieces.map(|piece| evidence(&CardContext::new(&piece, facts))))
    }
}

fn are_unrelated(facts: &Facts, signs: impl Iterator<Item = FileEvidence>) -> bool {
    if facts.is_in_project {
        return false;
    }
    let signs: Vec<FileEvidence> = signs.take(SAMPLED_CARDS).collect();
    let count = |wanted: FileEvidence| signs.iter().filter(|&&sign| sign == wanted).count();
    count(FileEvidence::Ours) == 0
        && (count(FileEvidence::Foreign) > 0 || count(FileEvidence::NoEffects) >= MIN_PLAIN_CARDS)
}

fn evidence(context: &CardContext) -> FileEvidence {
    let text = context.piece.text.to_ascii_lowercase();
    if (text.contains("texturepath") && text.contains("effect"))
        || context.card.as_ref().is_some_and(has_known_effect_and_target)
    {
        return FileEvidence::Ours;
    }
    match (context.piece.role, &context.piece.node) {
        (PieceRole::Head { has_cards: false }, Some(root)) if is_foreign_root(root) => FileEvidence::Foreign,
        (PieceRole::Card, Some(card)) if !context.piece.has_errors() => {
            if context.issues.iter().any(is_foreign) {
                FileEvidence::Foreign
            } else if card.member("effects").is_none() && !card.entries().is_empty() {
                FileEvidence::NoEffects
            } else {
                FileEvidence::Nothing
            }
        }
        _ => FileEvidence::Nothing,
    }
}

fn has_known_effect_and_target(card: &Card) -> bool {
    let has_known_effect =
        card.base.effects().iter().any(|effect| effect.type_field.read().is_some() && effect.value.read().is_some());
    has_known_effect && card.target.read().is_some()
}

/// A root without a list of cards, that holds something else.
fn is_foreign_root(root: &Node) -> bool {
    match root.members().find(|(key, _)| nearest(&key.name, ["cards"]).is_some()) {
        Some((_, cards)) => !cards.node.entries().is_empty(),
        None => root.entries().iter().any(|entry| !entry.node.is_broken() && entry.name() != "$schema"),
    }
}

/// An unknown value proves nothing: it may be half typed, or new in the game.
fn is_foreign(issue: &ShapeIssue) -> bool {
    match *issue {
        ShapeIssue::UnknownField { meant, .. } => meant.is_none(),
        // A bare word may be the start of a completion.
        ShapeIssue::NotAnObject { node, .. } => !node.is_null() && node.text() != Some("") && !is_bare_word(node),
        ShapeIssue::CoercedText { .. } => true,
        _ => false,
    }
}

fn is_bare_word(node: &Node) -> bool {
    matches!(&node.value, Value::Bare(word) if !is_literal(word))
}

#[cfg(test)]
mod tests {
    use crate::cards::diagnostics::SAMPLE;
    use crate::testing::{document, sample_with};

    #[test]
    fn other_peoples_files() {
        let tarot = r#"{ "id": "fool", "name": "The Fool", "description": "A beginning." }"#;
        for text in [
            r#"[{ "front": "chien", "back": "dog" }]"#,
            r#"{ "cards": [{ "question": "2 + 2?", "answer": 4 }] }"#,
            r#"{ "cards": ["AS", "KH"] }"#,
            r#"{ "cards": { "fool": { "number": 0 } } }"#,
            r#"{ "decks": [], "version": 2 }"#,
            r#"{ "cards": [{ "id": 1, "name": "Goblin", "cost": 2, "rarity": "common" }] }"#,
            r#"{ "cards": [{ "id": "zap", "type": "Spell", "target": "enemy", "effects": [{ "type": "damage", "amount": 3 }] }] }"#,
            &format!(r#"{{ "cards": [{tarot}, {tarot}, {tarot}] }}"#),
        ] {
            assert!(document(text).is_unrelated(), "{text}");
        }
    }

    #[test]
    fn our_own_however_empty_or_wrong() {
        for text in [
            "",
            "{}",
            "[]",
            "{ \"ca",
            r#"{ "cards": [] }"#,
            r#"{ "cards": [{}, null] }"#,
            r#"{ "cards": [{ "id": "a", "nmae": "A", "rarity": "" }] }"#,
            r#"{ "cards": [{ "id": "a", "type": PO }] }"#,
            r#"{ "cards": [{ "id": "a", "type": "PO", "rarity": "MYTHIC", "effects": [{ "type": "b" }] }] }"#,
            r#"{ "cards": [ca] }"#,
            &sample_with("\"cards\"", "\"deck\""),
            &sample_with("\"texturePath\"", "\"picture\""),
            &sample_with("\"cards\": [", "\"cards\": [{ \"front\": 1 },"),
            &SAMPLE.to_lowercase(),
        ] {
            assert!(!document(text).is_unrelated(), "{text}");
        }
    }
}
