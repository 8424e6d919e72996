//! A card as it last agreed with itself, and which of its parts are the author's own.

use serde::{Deserialize, Serialize};

use super::plain::{ListSource, NumberSlot, PlainCard, PlainVersion};
use super::wording::Wording;
use crate::model::Vocabulary;

/// What differs from `agreed` is the author's newest change. All that we write is worked out from `origin` and from
/// the author's own parts, and never from what we wrote before. So the way to a card leaves no trace in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    /// The card as it was committed. For a new card, or a new upgrade, as that first agreed with itself.
    pub origin: PlainCard,
    /// The numbers of the origin's upgrade that were not written for its base, since that had changed before we saw it.
    pub unrelated: Vec<NumberSlot>,
    pub agreed: PlainCard,
    pub wording: Wording,
    /// It outlasts the upgrade, which Undo may bring back.
    pub upgrade: Option<UpgradeCheckpoint>,
}

/// It stays behind the card's while the author's numbers make the upgrade an error.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UpgradeCheckpoint {
    pub agreed: PlainVersion,
    pub agreed_base: PlainVersion,
    pub wording: Wording,
    /// The list of effects as the author last laid it out.
    pub list: ListSource,
    /// The numbers that the author has set, and that we would have set otherwise.
    pub own_numbers: Vec<(NumberSlot, i32)>,
}

impl Checkpoint {
    pub fn of(card: &PlainCard, vocabulary: &Vocabulary) -> Self {
        Self {
            origin: card.clone(),
            unrelated: Vec::new(),
            agreed: card.clone(),
            wording: Wording::of(&card.base, &card.target, vocabulary),
            upgrade: card.upgrade.as_ref().map(|upgrade| UpgradeCheckpoint {
                agreed: upgrade.clone(),
                agreed_base: card.base.clone(),
                wording: Wording::of(upgrade, &card.target, vocabulary),
                list: upgrade.list.clone(),
                own_numbers: Vec::new(),
            }),
        }
    }

    /// For the card as the update has really left it, so that only a later change of layout counts as the author's.
    pub fn reached_by(mut self, card: &PlainCard) -> Self {
        if let (Some(known), Some(upgrade)) = (&mut self.upgrade, &card.upgrade)
            && known.agreed == *upgrade
        {
            known.agreed = upgrade.clone();
        }
        Self { agreed: card.clone(), ..self }
    }
}
