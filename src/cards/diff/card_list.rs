//! The cards of one version of the file, with their ids and spans.

use serde_json::Value;

use crate::cards::identity::CardSignature;
use crate::cards::model::Vocabulary;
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
