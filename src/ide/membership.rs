//! Adds a card to the rest of the game, or removes it: the pool, the pending upgrades, and the tests' sets, counts and
//! cases.

use std::collections::HashSet;

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::scaffold::{Scaffold, default_scaffold};
use super::working_copy::WorkingCopy;
use crate::cards::change::{Change, EditIntent};
use crate::cards::diagnostics::{CardIndex, Fixes, Severity};
use crate::cards::document::{Document, PieceId};
use crate::cards::drafts::picture_path;
use crate::cards::facts::{IdList, ListKind};
use crate::cards::model::{is_blank, list, trim};
use crate::cards::rules::NOT_IN_POOL;
use crate::cards::syntax::excerpt;
use crate::checkout::edits::without_cases;
use crate::checkout::java::{IdMeaning, JavaFile, TestMethod};

/// A set with fewer committed ids than this is not assumed to hold all of them.
const MIN_SET: usize = 2;

/// The tests' sets that hold exactly the committed ids, apart from cards that were added or removed since. Reading the
/// test cannot prove that they must, so they give no finding. Edits still keep them up to date.
pub fn presumed_sets<'w>(copy: &WorkingCopy<'w>) -> Vec<&'w IdList> {
    copy.document.facts().expectations.other_sets().filter(|set| holds_all_ids(copy, set)).collect()
}

fn holds_all_ids(copy: &WorkingCopy, set: &IdList) -> bool {
    let document = copy.document;
    let has_a_former_id = |piece: PieceId| copy.former_ids(piece).iter().any(|id| set.contains(id));
    set.ids.iter().filter(|(id, _)| copy.is_committed(id)).count() >= MIN_SET
        && set.ids.iter().all(|(id, _)| document.card(id).is_some() || copy.was_a_card(id))
        && copy.committed_ids().all(|id| set.contains(id) || document.card(id).is_none_or(has_a_former_id))
}

/// The intents that make a change to the sets of all ids apply to the presumed sets too.
pub fn with_presumed_sets(copy: &WorkingCopy) -> Vec<EditIntent> {
    presumed_sets(copy).into_iter().filter_map(EditIntent::holds_all_ids).collect()
}

/// The change that makes a card part of the game.
pub struct CardAddition {
    pub change: Change,
    /// What its new upgrade improves, if a test has made us give it one.
    pub upgrade: Option<String>,
}

/// `None` unless the pool or a test's set of ids lacks the card, and should have it.
pub fn add_to_game(copy: &WorkingCopy, piece: PieceId) -> Option<CardAddition> {
    let document = copy.document;
    let (id, facts) = (document.id_of(piece)?, document.facts());
    let lacks = |kind: ListKind| facts.lists(kind).any(|list| !list.contains(id));
    let add = |list: ListKind| EditIntent::Add { list, id: id.into() };
    let mut change = Change::default();
    if lacks(ListKind::Pool) && pool_finding(document, piece).is_some_and(|severity| severity != Severity::Hint) {
        change.intents.push(add(ListKind::Pool));
    }
    if lacks(ListKind::AllIds)
        || facts.expectations.other_sets().any(|set| !set.contains(id) && holds_all_ids(copy, set))
    {
        change.intents.push(add(ListKind::AllIds));
    }
    if change.is_empty() {
        return None;
    }
    change.intents.extend(with_presumed_sets(copy));
    change.intents.extend(copy.log_id(piece, &[]));
    change.intents.extend(document.count().and_then(EditIntent::expect_count));
    change.intents.extend(missing_picture(document, piece).map(EditIntent::Placeholder));
    let mut upgrade = None;
    if document.with_card(piece, |card| Some(card.upgrade.is_absent()))? {
        let may_wait = facts.game.enforcing_tests.upgrades.is_none()
            && facts.pending.as_ref().is_none_or(|pending| pending.is_editable());
        if !may_wait && let Ok(Scaffold { fix, changes, .. }) = default_scaffold(document, piece) {
            upgrade = Some(changes);
            change.merge(fix.change);
        } else {
            change.intents.push(add(ListKind::Pending));
        }
    }
    Some(CardAddition { change, upgrade })
}

/// The card's texturePath, if it is the conventional one and no file is there.
pub fn missing_picture(document: &Document, piece: PieceId) -> Option<String> {
    let path = texture_path_of(document, piece)?;
    let is_usual = path == picture_path(document.id_of(piece)?);
    (is_usual && document.facts().artwork.as_ref()?.place_for(&path).is_some()).then_some(path)
}

pub fn texture_path_of(document: &Document, piece: PieceId) -> Option<String> {
    document.with_card(piece, |card| card.texture_path.get().map(String::from))
}

/// Whether an update should add the card to the lists. Once it has been in them, the author may have taken it out on
/// purpose, so it is added again only where a test would fail.
pub fn needs_adding(copy: &WorkingCopy, piece: PieceId) -> bool {
    let document = copy.document;
    let (Some(id), Some(key), facts) = (document.id_of(piece), copy.key_of(piece), document.facts()) else {
        return false;
    };
    if !key.is_committed && !copy.was_listed(&key) {
        return true;
    }
    let lacks = |kind: ListKind| facts.lists(kind).any(|list| list.is_editable() && !list.contains(id));
    let fails_a_test =
        lacks(ListKind::AllIds) || (lacks(ListKind::Pool) && pool_finding(document, piece) == Some(Severity::Error));
    // A committed card may have been put back. But where the lists have an id that no card has, that may be its old one.
    fails_a_test && (!key.is_committed || document.unknown_ids().is_some_and(|unknown| unknown.is_empty()))
}

/// The intents that take a card out of the lists and the cases, leaving `count` cards.
pub fn remove_from_game(copy: &WorkingCopy, id: &str, count: usize) -> Vec<EditIntent> {
    let removals = ListKind::iter().map(|list| EditIntent::Remove { list, id: id.into() });
    removals.chain(with_presumed_sets(copy)).chain(EditIntent::expect_count(count)).collect()
}

/// Whether every card has a usable, unique id. Otherwise we cannot tell which cards were added or removed.
pub fn has_valid_ids(document: &Document) -> bool {
    let is_sound = |id: &str| !is_blank(id) && trim(id) == id && document.id_spans(id).len() == 1;
    document.cards().all(|piece| document.id_of(piece).is_some_and(is_sound))
}

/// The ids that the lists still have, of cards that the author has deleted.
pub fn deleted_ids<'w>(copy: &WorkingCopy<'w>) -> Vec<&'w str> {
    let document = copy.document;
    let lists = document.facts().maintained_lists().chain(presumed_sets(copy)).filter(|list| list.is_editable());
    let ids = lists.flat_map(|list| &list.ids).map(|(id, _)| id.as_str());
    let mut ids = ids.filter(|id| document.card(id).is_none() && copy.was_a_card(id)).sorted().dedup().collect_vec();
    if !ids.is_empty() {
        let former_ids: HashSet<String> = document.pieces().flat_map(|piece| copy.former_ids(piece)).collect();
        ids.retain(|id| !former_ids.contains(*id));
    }
    ids
}

/// A sentence that names the tests which will still use a removed card, once it is out of the lists and the cases.
pub fn remaining_uses(copy: &WorkingCopy, id: &str) -> Option<String> {
    let (facts, presumed) = (copy.document.facts(), presumed_sets(copy));
    let lists = facts.maintained_lists().chain(presumed.clone()).filter(|list| list.is_editable()).collect_vec();
    let cases = without_cases(facts, &presumed, &[id]);
    let mut tests: Vec<String> = Vec::new();
    for file in facts.sources.files().map(|file| &file.source).filter(|file| file.is_java() && file.text.contains(id)) {
        let listed = lists.iter().filter(|list| list.file.path == file.path).filter_map(|list| list.span_of(id));
        let in_cases = cases.iter().filter(|edit| edit.path == file.path).flat_map(|edit| &edit.edits);
        let removed = listed.chain(in_cases.map(|edit| edit.span)).collect_vec();
        let java = JavaFile::new(&file.text);
        let mut places = java.places_of(id);
        places.retain(|place| !removed.iter().any(|span| span.meets(*place)));
        if places.is_empty() {
            continue;
        }
        let meanings = java.id_meanings(std::slice::from_ref(&places)).concat();
        let is_used_by = |method: &TestMethod| {
            let mut own = places.iter().zip(&meanings).filter(|(_, meaning)| **meaning != IdMeaning::AnotherCard);
            own.any(|(place, _)| method.strings.iter().any(|(_, span)| span == place))
        };
        let methods = java.test_methods().into_iter().filter(is_used_by);
        tests.extend(methods.map(|method| format!("{}.{}", method.class, method.name)));
    }
    let (names, id, verb) = (list(&tests, "and"), excerpt(id), if tests.len() == 1 { "names" } else { "name" });
    let advice =
        "Accepting the new results (`cards-lsp test --update`) offers to delete a test that is about that card alone.";
    (!tests.is_empty()).then(|| format!("{names} still {verb} {id}, which was removed. {advice}"))
}

fn pool_finding(document: &Document, piece: PieceId) -> Option<Severity> {
    let findings = document.findings_in(piece, Fixes::Skip);
    findings.iter().find(|located| located.finding.rule == &NOT_IN_POOL).map(|located| located.finding.severity)
}
