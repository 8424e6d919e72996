//! Matches each card of a branch with the same card in the base version.
//!
//! A card whose match is not certain is *in doubt*. It is taken whole from the one side that changed it, or else it is
//! a conflict.

use std::collections::{HashMap, HashSet};

use super::container::Container;
use super::identity::{ItemKey, ItemKeys};
use super::versions::{Side, Versions};
use crate::cards::identity::{CardSignature, MatchKind, match_cards};

/// Each version's card texts.
type CardsById<'t> = HashMap<ItemKey<'t>, &'t str>;

/// Gives each renamed card its old key, and adds the cards in doubt to `doubts`.
pub fn identify_cards<'t>(
    ids: Versions<ItemKeys<'t>>,
    lists: Versions<&Container<'t>>,
    doubts: &mut HashSet<ItemKey<'t>>,
) -> Versions<ItemKeys<'t>> {
    let signatures =
        lists.map_in_parallel(|list| Vec::from_iter(list.items.iter().map(|card| CardSignature::of(card.value.node))));
    let sources = lists.map(|list| list.items.iter().map(|card| card.value.source()));
    let cards: Versions<CardsById<'t>> =
        ids.as_ref().zip(sources).map(|(ids, all)| ids.iter().copied().zip(all).collect());
    let repeats = [&ids.base, &ids.ours, &ids.theirs].into_iter().flatten().filter(|id| id.repeat > 0);
    doubts.extend(repeats.flat_map(|&id| [id, ItemKey { repeat: 0, ..id }]));

    let [ours, theirs] = [Side::Ours, Side::Theirs].map(|side| {
        let (own_ids, own, other) = (ids.as_ref().of(side), cards.as_ref().of(side), cards.as_ref().of(side.other()));
        let mut matches = match_cards(&signatures.base, signatures.as_ref().of(side));
        mark_possible_rewrites(&mut matches, &ids.base, other);
        let identify = |(&new, found): (&ItemKey<'t>, MatchKind)| {
            let old = found.likeliest().map_or(new, |index| ids.base[index]);
            let is_unsure = matches!(found, MatchKind::Unsure(_)) && other.get(&old) != cards.base.get(&old);
            // An id that has moved from one card to another cannot be the key of either.
            let has_moved = if old == new {
                found == MatchKind::New && cards.base.contains_key(&new)
            } else {
                own.contains_key(&old) || cards.base.contains_key(&new)
            };
            let is_taken = other.contains_key(&new) && other.contains_key(&old);
            if has_moved {
                doubts.extend([old, new]);
            } else if !is_taken || old == new {
                if is_unsure {
                    doubts.insert(old);
                }
                if is_unsure || matches!(found, MatchKind::Same(_)) {
                    return old;
                }
            }
            new
        };
        own_ids.iter().zip(matches).map(identify).collect()
    });
    Versions { ours, theirs, base: ids.base }
}

/// A new card in the place of one that both sides have lost may be that card, heavily edited. Keeping it would then
/// undo the other side's removal, so it is marked as unsure.
fn mark_possible_rewrites(matches: &mut [MatchKind], base: &[ItemKey], other: &CardsById) {
    let mut kept: HashSet<usize> = matches.iter().filter_map(|found| found.likeliest()).collect();
    let mut next = 0;
    for found in matches {
        match found.likeliest() {
            Some(index) => next = index + 1,
            None => {
                let mut lost = (next..base.len()).take_while(|index| !kept.contains(index));
                if let Some(index) = lost.find(|&index| !other.contains_key(&base[index])) {
                    kept.insert(index);
                    (*found, next) = (MatchKind::Unsure(index), index + 1);
                }
            }
        }
    }
}
