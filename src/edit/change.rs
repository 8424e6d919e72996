//! A change to any number of files. Fixes, completions and commands all make one.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::FileEdit;
use super::rename::renamed;
use crate::config::with_waivers;
use crate::files::SourceFile;
use crate::java::{Constant, FieldPath, replace_expressions};
use crate::project::{Facts, IdList, ListKind};
use crate::syntax::{Edit, edits_between};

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
    Remove {
        list: ListKind,
        id: String,
    },
    Waive {
        card: String,
        rule: String,
    },
    /// Make the tests expect this of a field.
    Expect {
        card: String,
        path: FieldPath,
        value: Constant,
    },
    ExpectCount(i64),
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

    /// The intents as edits, with one entry for each file.
    pub fn edits_in_other_files(&self, facts: &Facts) -> Vec<FileEdit> {
        let kinds = [ListKind::Pending, ListKind::Pool, ListKind::AllIds].into_iter();
        let lists = kinds.flat_map(|kind| facts.lists(kind).filter_map(move |list| self.list_edit(kind, list)));
        let mut files: Vec<FileEdit> = Vec::new();
        let whole_files = self.intents.iter().flat_map(|intent| match intent {
            EditIntent::Rename { texts, with_doubtful } => renamed(facts, texts, *with_doubtful),
            EditIntent::Rewrite { path, text } => {
                let rewrite = |file: &Arc<SourceFile>| FileEdit::of(file, edits_between(&file.text, text));
                facts.list_files().find(|file| file.path == *path).map(rewrite).into_iter().collect()
            }
            _ => Vec::new(),
        });
        for edit in lists.chain(whole_files).chain(self.test_edits(facts)).chain(self.config_edit(facts)) {
            match files.iter_mut().find(|known| known.path == edit.path) {
                Some(known) => known.edits.extend(edit.edits),
                None => files.push(edit),
            }
        }
        files
    }

    fn test_edits(&self, facts: &Facts) -> Vec<FileEdit> {
        let replacements = self.intents.iter().filter_map(|intent| match intent {
            EditIntent::Expect { card, path, value } => facts.expectations.update_assertions(card, path, value),
            EditIntent::ExpectCount(count) => facts.expectations.recount(*count),
            _ => None,
        });
        let mut replacements: Vec<(&Arc<SourceFile>, Edit)> = replacements.flatten().collect();
        replacements.sort_by_key(|(file, _)| &file.path);
        let in_file = |group: &[(&Arc<SourceFile>, Edit)]| {
            let (file, edits) = (group[0].0, group.iter().map(|(_, edit)| edit.clone()).collect::<Vec<Edit>>());
            FileEdit::of(file, replace_expressions(&file.text, &edits))
        };
        replacements.chunk_by(|(one, _), (other, _)| one.path == other.path).map(in_file).collect()
    }

    fn list_edit(&self, kind: ListKind, list: &IdList) -> Option<FileEdit> {
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for intent in &self.intents {
            match intent {
                EditIntent::Add { list, id } if *list == kind => added.push(id.as_str()),
                EditIntent::Remove { list, id } if *list == kind => removed.push(id.as_str()),
                _ => {}
            }
        }
        Some(FileEdit::of(&list.file, vec![list.edit(&removed, &added)?]))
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

impl EditIntent {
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
