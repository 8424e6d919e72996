//! Follows renames in a list of ids. In the list, a rename looks like a removal and an addition, so the cards' history
//! decides.

use itertools::Itertools;

use super::versions::{Side, Texts, Versions};
use crate::cards::syntax::{Edit, Span, apply_edits, quote};

/// What the merge of a list needs to know of the cards.
pub trait CardHistory {
    /// The ids that this card has had before, the latest first. `None` if no such card is known.
    fn former_ids(&self, id: &str) -> Option<Vec<String>>;
    /// Whether our side's cards have exactly these ids.
    fn has_exactly(&self, ids: &[&str]) -> bool;
}

/// Each id with its literal.
pub type Ids = Vec<(String, Span)>;

/// The three texts with each rename applied to all of them. `None` if the renames conflict, or may.
pub fn with_renames_followed(
    texts: Texts,
    lists: Versions<Ids>,
    history: &dyn CardHistory,
) -> Option<Versions<String>> {
    let mut renames = renames_on(Side::Ours, lists.as_ref(), history)?;
    renames.extend(renames_on(Side::Theirs, lists.as_ref(), history)?);
    let conflicts = |(old, new): &(&str, &str)| {
        let is_taken = !lists.as_ref().all(|list| !has(list, old) || !has(list, new));
        is_taken || renames.iter().any(|other| (other.0 == *old) != (other.1 == *new))
    };
    if renames.iter().any(conflicts) {
        return None;
    }
    let renamed = |(id, span): &(String, Span)| {
        renames.iter().find(|(old, _)| old == id).map(|(_, new)| Edit::replace(*span, quote(new)))
    };
    let apply = |(text, list): (&str, &Ids)| apply_edits(text, &list.iter().filter_map(renamed).collect_vec()).text;
    Some(texts.zip(lists.as_ref()).map(apply))
}

/// Each old id with its new one.
fn renames_on<'l>(side: Side, lists: Versions<&'l Ids>, history: &dyn CardHistory) -> Option<Vec<(&'l str, &'l str)>> {
    let (own, other) = (lists.of(side), lists.of(side.other()));
    let lost: Vec<&str> = ids(lists.base).filter(|id| !has(own, id)).collect();
    let mut renames = Vec::new();
    for new in ids(own).filter(|id| !lost.is_empty() && !has(lists.base, id)) {
        match history.former_ids(new) {
            Some(former) => {
                renames.extend(lost.iter().find(|&&old| former.iter().any(|id| id == old)).map(|&old| (old, new)))
            }
            None => {
                // If this is a rename, merging it would bring back a card that the other side has removed.
                let is_in_its_place = |old: &&str| id_before(lists.base, old, own) == id_before(own, new, lists.base);
                if !has(other, new) && lost.iter().any(|old| !has(other, old) && is_in_its_place(old)) {
                    return None;
                }
            }
        }
    }
    Some(renames)
}

/// The nearest id before this one that the list `also_in` has too.
fn id_before<'l>(list: &'l Ids, id: &str, also_in: &Ids) -> Option<&'l str> {
    ids(list).take_while(|&earlier| earlier != id).filter(|earlier| has(also_in, earlier)).last()
}

fn ids(list: &Ids) -> impl Iterator<Item = &str> {
    list.iter().map(|(id, _)| id.as_str())
}

fn has(list: &Ids, id: &str) -> bool {
    ids(list).any(|other| other == id)
}
