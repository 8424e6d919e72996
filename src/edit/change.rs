//! A change to any number of files. Fixes, completions and commands all make one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::FileEdit;
use super::cases::without_cases;
use super::rename::{NewId, renamed};
use super::respell::respelled;
use crate::changes::LogEntry;
use crate::config::with_waivers;
use crate::files::{SourceFile, file_name};
use crate::java::{Constant, FieldPath, replace_expressions};
use crate::model::list;
use crate::project::{Facts, IdList, ListKind};
use crate::syntax::{Edit, apply_edits, edits_between, word_edits_between};

/// In one message.
const MAX_NAMED_FILES: usize = 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    /// To the file in which the change was asked for.
    pub edits: Vec<Edit>,
    pub intents: Vec<EditIntent>,
}

/// What a change wants of another file, such as "take this id off the pending list". It becomes edits only when the
/// change is offered or made. By then the file's text is known, and so are the other intents for the same list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EditIntent {
    Add {
        list: ListKind,
        id: String,
    },
    /// A card that leaves the sets of all ids loses its cases too.
    Remove {
        list: ListKind,
        id: String,
    },
    /// Take the set at this place for one of all the ids, in the other intents of this change.
    HoldsAllIds {
        path: PathBuf,
        start: usize,
    },
    Waive {
        card: String,
        rule: String,
    },
    /// Make the tests expect this value of a field, where they expect one of those in `over`.
    Expect {
        card: String,
        path: FieldPath,
        value: Constant,
        over: Vec<Constant>,
    },
    ExpectCount(i64),
    /// Work out a test's new values from this committed text of it, so that an earlier update leaves no trace.
    #[serde(skip)]
    StartFrom(Arc<SourceFile>),
    /// Replace each old text by its new one, in the literals that mean the card. The first is its id.
    Rename {
        texts: Vec<(String, String)>,
        with_doubtful: bool,
    },
    /// Give one of the checkout's lists or sources this text.
    Rewrite {
        path: PathBuf,
        text: String,
    },
    Move {
        from: PathBuf,
        to: PathBuf,
    },
    /// Make a picture at this texturePath. No editor can, so the server does.
    Placeholder(String),
    /// Add these entries to the write log, once the change is made.
    Log(Vec<LogEntry>),
    /// Tell the author that this was done, once the change is made. A change's notes are shown as one list.
    Tell(String),
    /// The same, for something that is left to the author.
    Warn(String),
}

struct ListChange<'c> {
    added: Vec<&'c str>,
    removed: Vec<&'c str>,
}

impl Change {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.intents.is_empty()
    }

    pub fn shifted(self, by: usize) -> Self {
        Self { edits: self.edits.into_iter().map(|edit| edit.shifted(by)).collect(), ..self }
    }

    pub fn absorb(&mut self, other: Self) {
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

    /// The intents as edits, with one entry for each file.
    pub fn edits_in_other_files(&self, facts: &Facts) -> Vec<FileEdit> {
        let kinds = ListKind::ALL.into_iter();
        let lists = kinds.flat_map(|kind| facts.lists(kind).filter_map(move |list| self.list_edit(kind, list)));
        let presumed = self.presumed_sets(facts);
        let lists = lists.chain(presumed.iter().filter_map(|set| self.list_edit(ListKind::AllIds, set)));
        let cases = without_cases(facts, &presumed, &self.ids_of(ListKind::AllIds).removed);
        let rewrites = self.intents.iter().filter_map(|intent| {
            let EditIntent::Rewrite { path, text } = intent else { return None };
            let file = facts
                .list_files()
                .chain(facts.sources.files().map(|file| &file.source))
                .find(|file| file.path == *path)?;
            Some(FileEdit::of(file, edits_between(&file.text, text)))
        });
        by_file(lists.chain(cases).chain(rewrites).chain(self.literal_edits(facts)).chain(self.config_edit(facts)))
    }

    fn presumed_sets<'f>(&self, facts: &'f Facts) -> Vec<&'f IdList> {
        let is_named =
            |set: &&IdList| EditIntent::holds_all_ids(set).is_some_and(|intent| self.intents.contains(&intent));
        facts.expectations.other_sets().filter(is_named).collect()
    }

    /// New ids and expected values. They are laid out together, since several may fall in one statement.
    fn literal_edits(&self, facts: &Facts) -> Vec<FileEdit> {
        let (mut new_ids, mut values) = (Vec::new(), Vec::new());
        for intent in &self.intents {
            match intent {
                EditIntent::Rename { texts, with_doubtful } => new_ids.extend(NewId::of(texts, *with_doubtful)),
                EditIntent::Expect { card, path, value, over } => {
                    values.extend(facts.expectations.update_assertions(card, path, value, over, &facts.sources));
                }
                EditIntent::ExpectCount(count) => values.extend(facts.expectations.recount(*count, &facts.sources)),
                _ => {}
            }
        }
        let renames = renamed(facts, &self.presumed_sets(facts), &new_ids);
        let values = values.into_iter().flatten().map(|(file, edit)| FileEdit::of(file, vec![edit]));
        let mut files = by_file(renames.iter().cloned().chain(values));
        for file in &mut files {
            if !file.edits.is_empty() && file.file.as_ref().is_some_and(|file| file.is_java()) {
                let renames = renames.iter().find(|rename| rename.path == file.path);
                file.edits = self.laid_out(file, renames.map_or(&[], |renames| &renames.edits), facts);
            }
        }
        files
    }

    /// The edits to a Java file, as the formatter would have them. `renames` are those that change no expected value.
    fn laid_out(&self, file: &FileEdit, renames: &[Edit], facts: &Facts) -> Vec<Edit> {
        let (text, edits) = (file.old_text(), replace_expressions(file.old_text(), &file.edits));
        let edits: Vec<Edit> = edits.into_iter().flat_map(|edit| apart_from_doubts(edit, file)).collect();
        let original = self.intents.iter().find_map(|intent| match intent {
            EditIntent::StartFrom(old) if old.path == file.path && old.text != text => Some(&old.text),
            _ => None,
        });
        let Some(original) = original else { return edits };
        let renamed = apply_edits(text, &replace_expressions(text, renames)).text;
        let updated = apply_edits(text, &edits).text;
        match respelled(original, &SourceFile::in_memory(file.path.clone(), renamed), &updated, facts) {
            Some(new) if new != updated => word_edits_between(text, &new),
            _ => edits,
        }
    }

    fn list_edit(&self, kind: ListKind, list: &IdList) -> Option<FileEdit> {
        let ListChange { added, removed } = self.ids_of(kind);
        Some(FileEdit::of(&list.file, vec![list.edit(&removed, &added)?]))
    }

    fn ids_of(&self, kind: ListKind) -> ListChange<'_> {
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for intent in &self.intents {
            match intent {
                EditIntent::Add { list, id } if *list == kind => added.push(id.as_str()),
                EditIntent::Remove { list, id } if *list == kind => removed.push(id.as_str()),
                _ => {}
            }
        }
        ListChange { added, removed }
    }

    fn config_edit(&self, facts: &Facts) -> Option<FileEdit> {
        let waivers = self.intents.iter().filter_map(|intent| match intent {
            EditIntent::Waive { card, rule } => Some((card.as_str(), rule.as_str())),
            _ => None,
        });
        let waivers: Vec<(&str, &str)> = waivers.collect();
        if waivers.is_empty() || facts.config_error.is_some() {
            return None;
        }
        let file = facts.config.as_ref().map(|config| Arc::clone(&config.file));
        let edit = with_waivers(file.as_ref().map_or("", |file| &file.text), &waivers)?;
        Some(FileEdit { path: facts.config_path.clone()?, file, edits: vec![edit], doubts: Vec::new() })
    }
}

/// The author may refuse a doubtful edit, which must not take a certain one in the same statement along.
fn apart_from_doubts(statement: Edit, file: &FileEdit) -> Vec<Edit> {
    let parts: Vec<Edit> = file.edits.iter().filter(|edit| edit.span.meets(statement.span)).cloned().collect();
    let doubtful = parts.iter().filter(|edit| file.doubts.contains(&edit.span)).count();
    if doubtful > 0 && doubtful < parts.len() { parts } else { vec![statement] }
}

fn by_file(edits: impl Iterator<Item = FileEdit>) -> Vec<FileEdit> {
    let (mut files, mut places): (Vec<FileEdit>, HashMap<PathBuf, usize>) = Default::default();
    for edit in edits {
        let place = *places.entry(edit.path.clone()).or_insert(files.len());
        match files.get_mut(place) {
            Some(known) => {
                known.edits.extend(edit.edits);
                known.doubts.extend(edit.doubts);
            }
            None => files.push(edit),
        }
    }
    files
}

impl EditIntent {
    /// Whether it is no edit, but something that we do ourselves after the edits.
    pub fn is_follow_up(&self) -> bool {
        matches!(self, Self::Placeholder(_) | Self::Log(_) | Self::Tell(_) | Self::Warn(_))
    }

    pub fn log_entries(&self) -> &[LogEntry] {
        if let Self::Log(entries) = self { entries } else { &[] }
    }

    /// The message for the strings that a rename has left, in an editor or a terminal that cannot ask.
    pub fn warn_of_doubts(files: &[FileEdit]) -> Option<Self> {
        let in_doubt = files.iter().filter(|file| !file.doubts.is_empty());
        let mut names: Vec<String> = in_doubt.map(|file| file_name(&file.path)).collect();
        if names.len() > MAX_NAMED_FILES {
            let rest = names.split_off(MAX_NAMED_FILES - 1).len();
            names.push(format!("{rest} other files"));
        }
        let message = format!(
            "The old id may or may not mean this card in {}, and was left there. Accepting the tests' results tries it.",
            list(&names, "and")
        );
        (!names.is_empty()).then_some(Self::Warn(message))
    }

    pub fn holds_all_ids(set: &IdList) -> Option<Self> {
        Some(Self::HoldsAllIds { path: set.file.path.clone(), start: set.brackets()?.start })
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
