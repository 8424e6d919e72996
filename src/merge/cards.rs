//! Which card of a branch is which card of the common version.
//!
//! Mostly the id says so, or the name if the id has changed. Where other signs speak against that, the card is *in
//! doubt*. It is then taken whole from the one side that changed it, or else it is a conflict.

use std::collections::{HashMap, HashSet};

use super::container::{Container, Element, Part};
use super::identity::{Identities, Identity};
use super::versions::{Side, Versions};

/// Two cards hardly ever have one of these in common by chance.
const TELLING_KEYS: [&str; 5] = ["name", "description", "lore", "texturePath", "effects"];
/// How many cards with the same telling value are looked at.
const MAX_LOOK_ALIKES: usize = 8;

type CardsById<'c, 't> = HashMap<Identity<'t>, &'c Element<'t>>;

/// One side's cards, against those of the common version.
struct Branch<'c, 't> {
    base: &'c CardsById<'c, 't>,
    own: &'c CardsById<'c, 't>,
    other: &'c CardsById<'c, 't>,
    /// The cards with a new id or a new name, by each of their telling values. One may be an old card in disguise.
    newcomers: HashMap<(&'static str, String), Vec<Identity<'t>>>,
}

/// Gives each card that has changed its id its old identity, and adds the cards in doubt to `doubts`.
pub fn identify_cards<'t>(
    ids: Versions<Identities<'t>>,
    lists: Versions<&Container<'t>>,
    doubts: &mut HashSet<Identity<'t>>,
) -> Versions<Identities<'t>> {
    let cards =
        ids.as_ref().zip(lists).map(|(ids, list)| ids.iter().copied().zip(&list.items).collect::<CardsById<'_, '_>>());
    let repeats = [&ids.base, &ids.ours, &ids.theirs].into_iter().flatten().filter(|id| id.repeat > 0);
    doubts.extend(repeats.flat_map(|&id| [id, Identity { repeat: 0, ..id }]));
    let [ours, theirs] = [Side::Ours, Side::Theirs].map(|side| {
        let own = ids.as_ref().of(side);
        let former = Branch::new(cards.as_ref(), side, own).former_ids(&ids.base, own, doubts);
        own.iter().map(|id| former.get(id).copied().unwrap_or(*id)).collect()
    });
    Versions { ours, theirs, base: ids.base }
}

impl<'c, 't> Branch<'c, 't> {
    fn new(cards: Versions<&'c CardsById<'c, 't>>, side: Side, order: &[Identity<'t>]) -> Self {
        let (base, own, mut newcomers) = (cards.base, cards.of(side), HashMap::<_, Vec<Identity<'t>>>::new());
        for &id in order.iter().filter(|&id| base.get(id).is_none_or(|old| !agree(old.value, own[id].value, "name"))) {
            telling_values(own[&id].value).for_each(|value| newcomers.entry(value).or_default().push(id));
        }
        Self { base, own, other: cards.of(side.other()), newcomers }
    }

    /// For each card that has another id than before, that earlier one.
    fn former_ids(
        &self,
        base_order: &[Identity<'t>],
        order: &[Identity<'t>],
        doubts: &mut HashSet<Identity<'t>>,
    ) -> HashMap<Identity<'t>, Identity<'t>> {
        let (kept, gone): (Identities<'t>, Identities<'t>) =
            base_order.iter().partition(|id| self.own.contains_key(id));
        doubts.extend(kept.into_iter().filter(|&id| self.is_touched_by_other(id) && self.may_have_another_holder(id)));

        let (mut former, mut lost) = (HashMap::new(), Vec::new());
        let unique_names = self.unique_names();
        for old in gone {
            let has_own_name = unique_names.contains(&self.base[&old].value.member("name"));
            match self.only_namesake(old).filter(|&new| has_own_name && self.is_free(new, old)) {
                Some(new) => _ = former.insert(new, old),
                None => lost.push(old),
            }
        }
        // With neither its id nor its name left, a card may have been removed, or renamed twice over. That matters only
        // if the other side has done something to it.
        let (successors, places) = (self.new_cards_by_place(order), self.places_in_base(base_order));
        for old in lost.into_iter().filter(|&old| self.is_touched_by_other(old)) {
            let in_its_place = successors.get(&places[&old]).into_iter().flatten().copied();
            let mut candidates = self.look_alikes(old).chain(in_its_place.filter(|_| !self.other.contains_key(&old)));
            if let Some(new) = candidates.find(|&new| !former.contains_key(&new) && self.is_free(new, old)) {
                former.insert(new, old);
                doubts.insert(old);
            } else {
                doubts.extend(self.look_alikes(old).filter(|&new| !former.contains_key(&new) && self.may_be(new, old)));
            }
        }
        former
    }

    /// The names that just one card of the common version has.
    fn unique_names(&self) -> HashSet<Option<&'t str>> {
        let mut counts: HashMap<Option<&'t str>, usize> = HashMap::new();
        self.base.values().for_each(|card| *counts.entry(card.value.member("name")).or_default() += 1);
        counts.into_iter().filter(|&(_, count)| count == 1).map(|(name, _)| name).collect()
    }

    /// The newcomer with the name of a card of the common version, if there is just one.
    fn only_namesake(&self, old: Identity<'t>) -> Option<Identity<'t>> {
        let card = self.base[&old].value;
        let mut namesakes = self.look_alikes(old).filter(|new| agree(card, self.own[new].value, "name"));
        namesakes.next().filter(|&first| namesakes.all(|other| other == first))
    }

    /// Whether `old` can have been renamed to `new`. The other side may have given that id to a card of its own.
    fn is_free(&self, new: Identity<'t>, old: Identity<'t>) -> bool {
        let other_has_both = self.other.contains_key(&new) && self.other.contains_key(&old);
        !self.base.contains_key(&new) && !other_has_both
    }

    /// Whether the card with the id `new` is as much like `old` as like the card that used to have that id.
    fn may_be(&self, new: Identity<'t>, old: Identity<'t>) -> bool {
        let card = self.own[&new].value;
        let to_itself = self.base.get(&new).map_or(0, |itself| likeness(itself.value, card));
        likeness(self.base[&old].value, card) >= to_itself
    }

    fn is_touched_by_other(&self, id: Identity<'t>) -> bool {
        self.other.get(&id).is_none_or(|card| card.value.source() != self.base[&id].value.source())
    }

    /// Whether the card with this id may be a new one, while the old one is gone or has another id.
    fn may_have_another_holder(&self, id: Identity<'t>) -> bool {
        let (old, holder) = (self.base[&id].value, self.own[&id].value);
        let is_renamed = !agree(old, holder, "name");
        let has_kept = |key: &str| old.node.member(key).is_some() && agree(old, holder, key);
        if is_renamed && !has_kept("description") && !has_kept("effects") {
            return true;
        }
        old.source() != holder.source()
            && self.look_alikes(id).any(|other| is_closer(old, self.own[&other].value, holder))
    }

    /// The newcomers that share a telling value with a card of the common version.
    fn look_alikes(&self, old: Identity<'t>) -> impl Iterator<Item = Identity<'t>> {
        let values = (!self.newcomers.is_empty()).then(|| telling_values(self.base[&old].value)).into_iter().flatten();
        let groups = values.filter_map(|value| self.newcomers.get(&value));
        groups.flat_map(|group| group.iter().copied().take(MAX_LOOK_ALIKES)).filter(move |&new| new != old)
    }

    /// A place is known by the last card before it that both this side and the common version have.
    fn new_cards_by_place(&self, order: &[Identity<'t>]) -> HashMap<Option<Identity<'t>>, Identities<'t>> {
        let (mut by_place, mut place) = (HashMap::<_, Identities<'t>>::new(), None);
        for &id in order {
            if self.base.contains_key(&id) { place = Some(id) } else { by_place.entry(place).or_default().push(id) }
        }
        by_place
    }

    fn places_in_base(&self, base_order: &[Identity<'t>]) -> HashMap<Identity<'t>, Option<Identity<'t>>> {
        let (mut places, mut place) = (HashMap::new(), None);
        for &id in base_order {
            if self.own.contains_key(&id) { place = Some(id) } else { places.extend([(id, place)]) }
        }
        places
    }
}

/// Whether `rival` has more claim to be the card `old` than `holder`, which has its id.
fn is_closer(old: Part<'_>, rival: Part<'_>, holder: Part<'_>) -> bool {
    // Most look-alikes share one field and no more, so counting stops once the answer is known.
    let holders = differences(old, holder).count();
    let rivals = differences(old, rival).take(holders + 1).count();
    let holder_is_renamed = !agree(old, holder, "name");
    rivals < holders || (holder_is_renamed && (rivals == holders || agree(old, rival, "name")))
}

fn telling_values(card: Part<'_>) -> impl Iterator<Item = (&'static str, String)> {
    TELLING_KEYS.into_iter().filter_map(move |key| {
        let value = Some(card.node.member(key)?.node.to_json()).filter(|value| !value.is_null() && *value != "")?;
        Some((key, value.to_string()))
    })
}

/// How many of the old card's fields the new one has unchanged.
fn likeness(old: Part<'_>, new: Part<'_>) -> usize {
    keys_besides_id(old).filter(|key| agree(old, new, key)).count()
}

/// The old card's fields that the new one has changed or lost.
fn differences<'t>(old: Part<'t>, new: Part<'t>) -> impl Iterator<Item = &'t str> {
    keys_besides_id(old).filter(move |key| !agree(old, new, key))
}

fn keys_besides_id(card: Part<'_>) -> impl Iterator<Item = &str> {
    card.node.members().map(|(key, _)| &*key.name).filter(|&key| key != "id")
}

fn agree(one: Part<'_>, other: Part<'_>, key: &str) -> bool {
    match (one.node.member(key), other.node.member(key)) {
        (Some(own), Some(others)) => {
            Part { node: &own.node, ..one }.means_the_same_as(Part { node: &others.node, ..other })
        }
        (own, others) => own.is_none() && others.is_none(),
    }
}
