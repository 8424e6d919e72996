//! The cards as they were before the author's changes: in git's last commit, or else when the file was opened.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use ropey::Rope;

use super::{Document, PieceId};
use crate::model::AgreedNumbers;
use crate::project::Facts;
use crate::rules::CardContext;
use crate::syntax::{Reader, Role, Span};

/// An edit that spans more cards than this is a reload or a paste, and no change to a number.
const MAX_NOTED_CARDS: usize = 300;

pub struct Baseline {
    text: Rope,
    /// By id. It is filled when first needed, which keeps opening a file quick.
    cards: OnceLock<HashMap<String, EarlierCard>>,
}

struct EarlierCard {
    span: Span,
    name: Option<String>,
    picture: Option<String>,
}

impl Baseline {
    pub fn new(text: Rope) -> Self {
        Self { text, cards: OnceLock::new() }
    }

    pub fn has(&self, id: &str, facts: &Facts) -> bool {
        self.cards(facts).contains_key(id)
    }

    pub fn is_empty(&self, facts: &Facts) -> bool {
        self.cards(facts).is_empty()
    }

    /// Looks at the card with this id, or at `None` if there was none.
    pub fn visit<T>(
        &self,
        id: &str,
        facts: &Facts,
        look: impl FnOnce(Option<&CardContext<'_>>) -> Option<T>,
    ) -> Option<T> {
        match self.cards(facts).get(id) {
            Some(card) => CardContext::with_text(&self.text.byte_slice(card.span.range()).to_string(), facts, |card| {
                look(Some(card))
            }),
            None => look(None),
        }
    }

    fn cards(&self, facts: &Facts) -> &HashMap<String, EarlierCard> {
        self.cards.get_or_init(|| {
            let (text, mut cards, mut start) = (String::from(&self.text), HashMap::new(), 0);
            for piece in Reader::new(&text, true, facts.vocabulary.key_owners()) {
                let card = piece.sound_node().filter(|_| piece.role == Role::Card);
                let field = |key: &str| Some(card?.member(key)?.node.text()?.to_owned());
                if let (Some(card), Some(id)) = (card, field("id")) {
                    let (span, name, picture) = (card.span.shifted(start), field("name"), field("texturePath"));
                    cards.entry(id).or_insert(EarlierCard { span, name, picture });
                }
                start += piece.text.len();
            }
            cards
        })
    }
}

impl Document {
    pub fn baseline(&self) -> &Arc<Baseline> {
        &self.baseline
    }

    pub fn set_baseline(&mut self, baseline: Arc<Baseline>) {
        self.baseline = baseline;
    }

    /// The id that this card has in the baseline. If it is not its own, it is that of the one card which has gone, and
    /// which had its name or its picture.
    pub fn id_in_baseline(&self, piece: PieceId) -> Option<&str> {
        let (id, cards) = (self.id_of(piece)?, self.baseline.cards(&self.facts));
        if cards.contains_key(id) {
            return Some(id);
        }
        self.visit(piece, |context| {
            let card = context.card.as_ref()?;
            let same = |old: &Option<String>, new: Option<&str>| old.is_some() && old.as_deref() == new;
            let mut alike = cards.iter().filter(|(id, old)| {
                (same(&old.name, card.base.name.get()) || same(&old.picture, card.texture_path.get()))
                    && self.card(id).is_none()
            });
            alike.next().filter(|_| alike.next().is_none()).map(|(id, _)| id.as_str())
        })
    }

    /// Whether the card is new, or means something else than in the baseline. Layout and comments do not count.
    pub fn is_changed(&self, piece: PieceId) -> bool {
        let Some((id, old)) = self.id_of(piece).and_then(|id| self.baseline.cards(&self.facts).get_key_value(id))
        else {
            return self.role_of(piece) == Role::Card;
        };
        let (old, start) = (self.baseline.text.byte_slice(old.span.range()), self.start_of(piece));
        let meaning = |context: &CardContext<'_>| Some(context.piece.node.as_ref()?.to_json());
        self.text.get_byte_slice(start..start + old.len_bytes()) != Some(old)
            && self.visit(piece, meaning) != self.baseline.visit(id, &self.facts, |old| meaning(old?))
    }

    pub fn agreed_numbers(&self, piece: PieceId) -> Option<AgreedNumbers> {
        let agreed = self.agreed.get(self.id_of(piece)?)?;
        self.visit(piece, |context| Some(agreed.as_of(context.card.as_ref()?, &self.facts.vocabulary)))
    }

    /// Notes the numbers of the cards that an edit is about to change.
    pub(super) fn note_agreed_numbers(&mut self, span: Span) {
        let mut agreed = std::mem::take(&mut self.agreed);
        for piece in self.pieces_in(span).take(MAX_NOTED_CARDS).filter(|&piece| !self.pieces[piece].is_broken) {
            self.visit(piece, |context| {
                agreed.entry(context.id()?.into()).or_default().record(context.card.as_ref()?, &self.facts.vocabulary);
                Some(())
            });
        }
        self.agreed = agreed;
    }
}
