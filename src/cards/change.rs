//! A change to any number of files, as plain data. Every fix, completion and command produces one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::diff::{NumberSlot, VersionKind};
use super::facts::{FieldPath, IdList, JavaValue, ListKind};
use super::syntax::{Edit, SourceFile};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    /// The edits to the file in which the change was requested.
    pub edits: Vec<Edit>,
    pub intents: Vec<EditIntent>,
}

/// What a change wants in another file, such as "take this id off the pending list". `checkout` turns intents into
/// edits when the change is offered or made, since it then knows the file's text and the other intents for that file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EditIntent {
    /// Add the id at the end of each list of this kind.
    Add { list: ListKind, id: String },
    /// Removing a card from the sets of all ids also removes its `case` from the tests.
    Remove { list: ListKind, id: String },
    /// The other intents of this change treat the set at this place as a set of all ids.
    HoldsAllIds { path: PathBuf, start: usize },
    /// Add a waiver to the config file, which is made if there is none.
    Waive { card: String, rule: String },
    /// Make the tests expect this value of a field, where they expect one of those in `over`.
    Expect { card: String, path: FieldPath, value: JavaValue, over: Vec<JavaValue> },
    /// Make the tests expect this number of cards.
    ExpectCount(i64),
    /// Derive a test's new values from this committed text, so that an earlier update leaves no trace.
    #[serde(skip)]
    StartFrom(Arc<SourceFile>),
    /// Replace each old text with its new one, in the literals that mean the card. The first pair is its id.
    Rename { texts: Vec<(String, String)>, with_doubtful: bool },
    /// Give one of the checkout's lists or sources this text.
    Rewrite { path: PathBuf, text: String },
    /// Give a file, such as a card's picture, another path.
    Move { from: PathBuf, to: PathBuf },
    /// Create a picture at this texturePath. No editor can do that, so the server does.
    Placeholder(String),
    /// Add these entries to the write log, once the change is made.
    Log(Vec<LogEntry>),
    /// Tell the author that this was done, once the change is made. A change's notes are shown as one list.
    Notify(String),
    /// Tell the author about something that they must do by hand.
    Warn(String),
}

impl Change {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.intents.is_empty()
    }

    pub fn shifted(self, by: usize) -> Self {
        Self { edits: self.edits.into_iter().map(|edit| edit.shifted(by)).collect(), ..self }
    }

    /// Adds the edits and intents of another change.
    pub fn merge(&mut self, other: Self) {
        self.edits.extend(other.edits);
        self.intents.extend(other.intents);
    }

    /// Whether the two edit the files in the same way, whatever they log.
    pub fn does_the_same_as(&self, other: &Self) -> bool {
        let is_visible = |intent: &&EditIntent| !matches!(intent, EditIntent::Log(_) | EditIntent::StartFrom(_));
        self.edits == other.edits && self.intents.iter().filter(is_visible).eq(other.intents.iter().filter(is_visible))
    }

    /// Each file that moves, and where to.
    pub fn moves(&self) -> impl Iterator<Item = (&Path, &Path)> {
        self.intents.iter().filter_map(|intent| match intent {
            EditIntent::Move { from, to } => Some((from.as_path(), to.as_path())),
            _ => None,
        })
    }
}

impl EditIntent {
    /// Whether this is not an edit, but something that we do after the edits.
    pub fn is_follow_up(&self) -> bool {
        matches!(self, Self::Placeholder(_) | Self::Log(_) | Self::Notify(_) | Self::Warn(_))
    }

    pub fn log_entries(&self) -> &[LogEntry] {
        if let Self::Log(entries) = self { entries } else { &[] }
    }

    pub fn holds_all_ids(set: &IdList) -> Option<Self> {
        Some(Self::HoldsAllIds { path: set.file.path.clone(), start: set.brackets?.start })
    }

    pub fn expect_count(cards: usize) -> Option<Self> {
        cards.try_into().ok().map(Self::ExpectCount)
    }
}

impl From<EditIntent> for Change {
    fn from(intent: EditIntent) -> Self {
        Self { edits: Vec::new(), intents: vec![intent] }
    }
}

impl FromIterator<Edit> for Change {
    fn from_iter<I: IntoIterator<Item = Edit>>(edits: I) -> Self {
        Self { edits: edits.into_iter().collect(), intents: Vec::new() }
    }
}

/// An entry of the write log: one value that an update has written.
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
