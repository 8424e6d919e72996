//! An entry of the write log: one value that an update has written.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::cards::diff::{NumberSlot, VersionKind};
use crate::cards::facts::FieldPath;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogEntry {
    /// The id under which the card is committed, or else the first under which we have known it.
    pub card: String,
    pub place: LogPlace,
    /// Null if the commit has no such place. The entry counts while the commit has this value there.
    pub committed: Value,
    pub written: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LogPlace {
    /// The whole text, together with the wording that it was derived from.
    Description(VersionKind),
    NumberInText(VersionKind, NumberSlot),
    UpgradeName,
    UpgradeRarity,
    /// Which effects the upgrade has, and in which order.
    UpgradeOrder,
    UpgradeNumber(NumberSlot),
    Test(FieldPath),
    /// The card's id in the other files. The value is the card's whole text, by which it is recognised later.
    Id,
    /// A card or an upgrade that we have made. The value is the card's text, which stands in for the committed one.
    NewCard,
    NewUpgrade,
}

impl LogEntry {
    /// For a place whose value is a card's whole text.
    pub fn of_card(card: &str, place: LogPlace, committed: Option<&str>, text: &str) -> Self {
        Self { card: card.into(), place, committed: json!(committed), written: json!(text) }
    }
}
