//! The open cards together with the committed ones and the write log. One is made for each request.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use ropey::RopeSlice;

use crate::cards::change::{Change, EditIntent, LogEntry, LogPlace};
use crate::cards::diff::{Baseline, PlainCard, StartingCard, field_diffs, json_value};
use crate::cards::document::{Document, PieceId};
use crate::cards::identity::{CardSignature, MatchKind, match_cards};
use crate::cards::model::Vocabulary;
use crate::cards::syntax::{Edit, PieceRole, apply_edits, read_json};
use crate::checkout::write_log::WriteLog;

pub struct WorkingCopy<'w> {
    pub document: &'w Document,
    /// `None` while git has not said what is committed. Nothing may be derived then.
    pub baseline: Option<&'w Baseline>,
    pub log: &'w WriteLog,
    pairing: OnceCell<CardPairing>,
    listed_ids: OnceCell<HashSet<String>>,
}

/// Identifies a card across its renames.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CardKey {
    /// The id under which it is committed, or else the first under which we have known it.
    pub id: String,
    pub is_committed: bool,
}

/// The identity of each card whose text is not as committed.
#[derive(Default)]
struct CardPairing {
    keys: HashMap<PieceId, CardKey>,
    /// For a card that may be a committed one under another id, that id.
    unsure: HashMap<PieceId, String>,
    /// The committed ids of the cards that the file no longer has under any id.
    deleted: HashSet<String>,
}

impl<'w> WorkingCopy<'w> {
    pub fn new(document: &'w Document, baseline: Option<&'w Baseline>, log: &'w WriteLog) -> Self {
        Self { document, baseline, log, pairing: OnceCell::new(), listed_ids: OnceCell::new() }
    }

    pub fn committed_ids(&self) -> impl Iterator<Item = &'w str> {
        self.baseline.into_iter().flat_map(|baseline| baseline.ids(self.vocabulary()))
    }

    pub fn is_committed(&self, id: &str) -> bool {
        self.committed_source(id).is_some()
    }

    /// Whether the card is new, or means something else than the committed one. Layout and comments do not count.
    pub fn is_changed(&self, piece: PieceId) -> bool {
        let Some(old) = self.document.id_of(piece).and_then(|id| self.committed_source(id)) else {
            return self.document.role_of(piece) == PieceRole::Card;
        };
        if self.is_as_committed(piece) {
            return false;
        }
        let new = self.document.visit(piece, |context| Some(context.piece.node.as_ref()?.to_json()));
        !field_diffs(&json_value(&String::from(old)), &new.unwrap_or_default(), self.vocabulary()).is_empty()
    }

    /// Whether the card has changed, or has log entries. A card that was changed back may still have our values in
    /// other files.
    pub fn may_need_an_update(&self, piece: PieceId) -> bool {
        self.document.id_of(piece).is_some_and(|id| !self.log.of_card(id).is_empty() || self.is_changed(piece))
    }

    /// `None` for a card without an id, or with one that another card has too.
    pub fn key_of(&self, piece: PieceId) -> Option<CardKey> {
        let id = self.document.id_of(piece).filter(|id| self.document.cards_with_id(id).len() == 1)?;
        // Nearly every card keeps its id and name, which saves comparing it with all the others.
        let committed = self.baseline.and_then(|baseline| baseline.signature(id, self.vocabulary()));
        let keeps_its_name = |old: &CardSignature| self.signature(piece).is_some_and(|new| old.has_name_of(&new));
        if self.is_as_committed(piece) || committed.is_some_and(keeps_its_name) {
            return Some(CardKey { id: id.into(), is_committed: true });
        }
        Some(self.pairing().keys.get(&piece).cloned().unwrap_or(CardKey { id: id.into(), is_committed: false }))
    }

    /// The other ids by which the game's files may know the card: the logged ones, newest first, and then the committed
    /// one.
    pub fn former_ids(&self, piece: PieceId) -> Vec<String> {
        let Some(key) = self.key_of(piece) else { return Vec::new() };
        let mut ids: Vec<String> = self.logged_signatures(&key).into_iter().filter_map(|card| card.id).collect();
        // The log may be out of date, so it never claims the id of a card that the author has deleted.
        ids.retain(|id| !self.is_committed(id) || *id == key.id || !self.pairing().deleted.contains(id));
        ids.push(key.id);
        ids.retain(|id| Some(id.as_str()) != self.document.id_of(piece));
        ids
    }

    /// The committed id of a card that this one may be, though that is not certain.
    pub fn unsure_id(&self, piece: PieceId) -> Option<&str> {
        self.pairing().unsure.get(&piece).map(String::as_str)
    }

    /// Whether the id is committed, or we have put it into the game's lists.
    pub fn was_a_card(&self, id: &str) -> bool {
        let listed_ids =
            || self.logged_keys().flat_map(|key| self.logged_signatures(&key)).filter_map(|card| card.id).collect();
        self.is_committed(id) || self.listed_ids.get_or_init(listed_ids).contains(id)
    }

    pub fn was_listed(&self, key: &CardKey) -> bool {
        !self.logged_signatures(key).is_empty()
    }

    pub fn origin(&self, piece: PieceId, key: &CardKey) -> StartingCard {
        let read = |text: &str| PlainCard::read(text, self.vocabulary());
        let made = |place: LogPlace| {
            let ids = [key.id.clone()].into_iter().chain(self.former_ids(piece));
            let mut ids = self.document.id_of(piece).map(String::from).into_iter().chain(ids);
            ids.find_map(|id| read(self.log.of_card(&id).written::<String>(place.clone(), ()).first()?))
        };
        let card = match self.committed_source(&key.id) {
            Some(source) if key.is_committed => read(&String::from(source)),
            _ => made(LogPlace::NewCard),
        };
        let upgraded = card.clone().filter(|card| card.upgrade.is_some()).or_else(|| made(LogPlace::NewUpgrade));
        StartingCard { card, upgraded }
    }

    /// A log entry that the other files get the id which the card has after these edits to the document.
    pub fn log_id(&self, piece: PieceId, edits: &[Edit]) -> Option<EditIntent> {
        let (key, start) = (self.key_of(piece)?, self.document.start_of(piece));
        let own = edits.iter().map(|edit| edit.clone().unshifted(start));
        let text = apply_edits(&self.document.card_text(piece)?, &Vec::from_iter(own)).text;
        Some(EditIntent::Log(vec![LogEntry::of_card(&key.id, LogPlace::Id, key.committed_id(), &text)]))
    }

    /// Logs the values that a change makes the tests expect, and has them written into the tests' committed text.
    pub fn log_test_values(&self, key: &CardKey, origin: &StartingCard, id_in_tests: &str, change: &mut Change) {
        let (mut log, mut has_values) = (self.log.of_card(&key.id), false);
        for intent in &change.intents {
            if let EditIntent::Expect { path, value, .. } = intent {
                log.record(LogPlace::Test(path.clone()), origin.value_at(path), value);
                has_values = true;
            }
        }
        if has_values {
            let assertions = self.document.facts().expectations.assertions(id_in_tests);
            let files = assertions.filter_map(|it| self.baseline?.test(&it.file.path)).dedup();
            change.intents.extend(files.cloned().map(EditIntent::StartFrom));
            change.intents.push(EditIntent::Log(log.added));
        }
    }

    /// The card as it was each time that we put its id into the other files, the newest first.
    fn logged_signatures(&self, key: &CardKey) -> Vec<CardSignature> {
        let texts: Vec<String> = self.log.of_card(&key.id).written(LogPlace::Id, key.committed_id());
        texts.iter().filter_map(|text| read_json(text).node.as_ref().map(CardSignature::of)).collect()
    }

    fn logged_keys(&self) -> impl Iterator<Item = CardKey> {
        self.log.cards().map(|id| CardKey { id: id.into(), is_committed: self.is_committed(id) })
    }

    fn pairing(&self) -> &CardPairing {
        self.pairing.get_or_init(|| {
            let mut pairing = self.pair_with_committed();
            self.pair_with_logged(&mut pairing);
            pairing
        })
    }

    fn pair_with_committed(&self) -> CardPairing {
        let document = self.document;
        let (unchanged, changed): (Vec<PieceId>, _) = document.cards().partition(|&piece| self.is_as_committed(piece));
        let unchanged: HashSet<&str> = unchanged.into_iter().filter_map(|piece| document.id_of(piece)).collect();
        let ids = self.committed_ids().filter(|id| !unchanged.contains(id)).sorted().collect_vec();
        let old: Vec<CardSignature> =
            ids.iter().filter_map(|id| self.baseline?.signature(id, self.vocabulary()).cloned()).collect();
        let (pieces, new) = self.signatures(changed);

        let mut pairing = CardPairing { deleted: ids.iter().map(|&id| id.into()).collect(), ..CardPairing::default() };
        for (piece, found) in pieces.into_iter().zip(match_cards(&old, &new)) {
            let Some(id) = found.likeliest().map(|index| ids[index]) else { continue };
            pairing.deleted.remove(id);
            if found.certain_or_by_id(|_| document.id_of(piece) == Some(id)).is_some() {
                pairing.keys.insert(piece, CardKey { id: id.into(), is_committed: true });
            } else {
                pairing.unsure.insert(piece, id.into());
            }
        }
        pairing
    }

    /// Compares each card that is new, or too changed to match, with the texts that the log has for it.
    fn pair_with_logged(&self, pairing: &mut CardPairing) {
        let is_unpaired = |piece: &PieceId| !pairing.keys.contains_key(piece) && !self.is_as_committed(*piece);
        let (pieces, new) = self.signatures(self.document.pieces().filter(is_unpaired).collect());
        let is_present = |key: &CardKey| {
            let is_in_doubt = || pairing.unsure.values().any(|id| *id == key.id);
            key.is_committed && !pairing.deleted.contains(&key.id) && !is_in_doubt()
        };
        let form_to_compare = |key: CardKey| {
            let mut forms = self.logged_signatures(&key);
            let is_in_use = |form: &CardSignature| form.id.as_ref().is_some_and(|id| self.document.card(id).is_some());
            let index = forms.iter().position(is_in_use).unwrap_or(0);
            (!forms.is_empty()).then(|| (key, forms.swap_remove(index)))
        };
        let keys = self.logged_keys().filter(|key| !is_present(key)).sorted_by(|one, other| one.id.cmp(&other.id));
        let (keys, old): (Vec<CardKey>, Vec<CardSignature>) = keys.filter_map(form_to_compare).unzip();
        for (piece, found) in pieces.into_iter().zip(match_cards(&old, &new)) {
            if let MatchKind::Same(index) = found {
                pairing.deleted.remove(&keys[index].id);
                pairing.unsure.remove(&piece);
                pairing.keys.insert(piece, keys[index].clone());
            }
        }
    }

    fn signatures(&self, pieces: Vec<PieceId>) -> (Vec<PieceId>, Vec<CardSignature>) {
        pieces.into_iter().filter_map(|piece| Some((piece, self.signature(piece)?))).unzip()
    }

    fn signature(&self, piece: PieceId) -> Option<CardSignature> {
        self.document.with_card(piece, |card| Some(CardSignature::of(card.base.node)))
    }

    fn is_as_committed(&self, piece: PieceId) -> bool {
        let Some(old) = self.document.id_of(piece).and_then(|id| self.committed_source(id)) else { return false };
        let start = self.document.start_of(piece);
        self.document.text().get_byte_slice(start..start + old.len_bytes()) == Some(old)
    }

    fn committed_source(&self, id: &str) -> Option<RopeSlice<'w>> {
        self.baseline?.source(id, self.vocabulary())
    }

    fn vocabulary(&self) -> &'w Vocabulary {
        &self.document.facts().vocabulary
    }
}

impl CardKey {
    fn committed_id(&self) -> Option<&str> {
        self.is_committed.then_some(&self.id)
    }
}
