//! The cards and their tests before the author's changes: in git's last commit, or else when the file was opened.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ropey::{Rope, RopeSlice};

use super::card_diff::CardList;
use crate::cards::identity::CardSignature;
use crate::cards::model::Vocabulary;
use crate::cards::syntax::{SourceFile, Span};

#[derive(Default)]
pub struct Baseline {
    text: Rope,
    /// The cards by id. They are parsed on first use, which keeps opening a file quick.
    cards: OnceLock<HashMap<String, (Span, CardSignature)>>,
    /// The tests that assert a card's values.
    tests: HashMap<PathBuf, Arc<SourceFile>>,
}

impl Baseline {
    pub fn new(text: Rope, tests: Vec<Arc<SourceFile>>) -> Self {
        Self { text, cards: OnceLock::new(), tests: tests.into_iter().map(|file| (file.path.clone(), file)).collect() }
    }

    pub fn ids(&self, vocabulary: &Vocabulary) -> impl Iterator<Item = &str> {
        self.cards(vocabulary).keys().map(String::as_str)
    }

    pub fn source(&self, id: &str, vocabulary: &Vocabulary) -> Option<RopeSlice<'_>> {
        Some(self.text.byte_slice(self.cards(vocabulary).get(id)?.0.range()))
    }

    pub fn signature(&self, id: &str, vocabulary: &Vocabulary) -> Option<&CardSignature> {
        self.cards(vocabulary).get(id).map(|(_, signature)| signature)
    }

    pub fn test(&self, path: &Path) -> Option<&Arc<SourceFile>> {
        self.tests.get(path)
    }

    fn cards(&self, vocabulary: &Vocabulary) -> &HashMap<String, (Span, CardSignature)> {
        self.cards.get_or_init(|| {
            let text = String::from(&self.text);
            let CardList { cards, signatures, .. } = CardList::read(&text, vocabulary);
            // Of two cards with one id, the first counts.
            let cards = cards.into_iter().zip(signatures).rev();
            cards.filter_map(|(card, signature)| Some((card.id?, (card.span, signature)))).collect()
        })
    }
}
