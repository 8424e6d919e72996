//! The cards as they were before the author's changes: in git's last commit, or else when the file was opened.

use std::collections::HashMap;
use std::sync::OnceLock;

use ropey::{Rope, RopeSlice};

use super::listed::CardList;
use super::trail::CardText;
use crate::model::Vocabulary;
use crate::syntax::Span;

#[derive(Default)]
pub struct Baseline {
    text: Rope,
    /// By id. It is filled when first needed, which keeps opening a file quick.
    cards: OnceLock<HashMap<String, Span>>,
}

impl Baseline {
    pub fn new(text: Rope) -> Self {
        Self { text, cards: OnceLock::new() }
    }

    pub fn has(&self, id: &str, vocabulary: &Vocabulary) -> bool {
        self.cards(vocabulary).contains_key(id)
    }

    pub fn ids(&self, vocabulary: &Vocabulary) -> impl Iterator<Item = &str> {
        self.cards(vocabulary).keys().map(String::as_str)
    }

    pub fn source(&self, id: &str, vocabulary: &Vocabulary) -> Option<RopeSlice<'_>> {
        Some(self.text.byte_slice(self.cards(vocabulary).get(id)?.range()))
    }

    pub fn card(&self, id: &str, vocabulary: &Vocabulary) -> Option<CardText> {
        Some(CardText { id: id.into(), text: self.source(id, vocabulary)?.into() })
    }

    fn cards(&self, vocabulary: &Vocabulary) -> &HashMap<String, Span> {
        self.cards.get_or_init(|| {
            let cards = CardList::read(&String::from(&self.text), vocabulary).cards;
            // Of two cards with one id, the first counts.
            cards.into_iter().rev().filter_map(|card| Some((card.id?, card.span))).collect()
        })
    }
}
