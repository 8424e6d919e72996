//! Turns the intents of a [`Change`] into edits of the checkout's files.

use std::collections::HashMap;
use std::path::PathBuf;
use std::slice;
use std::sync::Arc;

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::cases::without_cases;
use super::file_edit::FileEdit;
use super::rename::{IdRename, renamed};
use crate::cards::change::{Change, EditIntent};
use crate::cards::config::with_waivers;
use crate::cards::facts::{Expectations, Facts, FieldAssertion, FieldPath, IdList, ListKind};
use crate::cards::model::{list, shorten_names};
use crate::cards::syntax::{Edit, SourceFile, apply_edits, edits_between, file_name, is_java, word_edits_between};
use crate::checkout::java::JavaFile;
use crate::checkout::project::index_file;

/// How many files one message names.
const MAX_NAMED_FILES: usize = 20;

/// The edits that the intents call for, with one entry for each file.
pub fn edits_in_other_files(Change { intents, .. }: &Change, facts: &Facts) -> Vec<FileEdit> {
    let is_presumed = |set: &&IdList| EditIntent::holds_all_ids(set).is_some_and(|intent| intents.contains(&intent));
    let presumed = facts.expectations.other_sets().filter(is_presumed).collect_vec();
    let mut files = Vec::new();
    for kind in ListKind::iter() {
        let (added, removed) = ids_of(intents, kind);
        let also = if kind == ListKind::AllIds { &presumed[..] } else { &[] };
        for list in facts.lists(kind).chain(also.iter().copied()) {
            files.extend(list.edit(&removed, &added).map(|edit| FileEdit::of(&list.file, vec![edit])));
        }
    }
    files.extend(without_cases(facts, &presumed, &ids_of(intents, ListKind::AllIds).1));
    for intent in intents {
        let EditIntent::Rewrite { path, text } = intent else { continue };
        let mut known = facts.list_files().chain(facts.sources.files().map(|file| &file.source));
        files.extend(
            known.find(|file| file.path == *path).map(|file| FileEdit::of(file, edits_between(&file.text, text))),
        );
    }
    files.extend(literal_edits(intents, &presumed, facts));
    files.extend(config_edit(intents, facts));
    by_file(files)
}

/// The warning for the strings that a rename has left, in an editor or a terminal that cannot ask the author.
pub fn warn_of_doubts(files: &[FileEdit]) -> Option<EditIntent> {
    let in_doubt = files.iter().filter(|file| !file.uncertain.is_empty());
    let mut names: Vec<String> = in_doubt.map(|file| file_name(&file.path)).collect();
    shorten_names(&mut names, MAX_NAMED_FILES);
    let message = format!(
        "The old id may or may not mean this card in {}, and was left there. Accepting the tests' results tries it.",
        list(&names, "and")
    );
    (!names.is_empty()).then_some(EditIntent::Warn(message))
}

/// The ids to add to a list, and those to remove from it.
fn ids_of(intents: &[EditIntent], kind: ListKind) -> (Vec<&str>, Vec<&str>) {
    let (mut added, mut removed) = (Vec::new(), Vec::new());
    for intent in intents {
        match intent {
            EditIntent::Add { list, id } if *list == kind => added.push(id.as_str()),
            EditIntent::Remove { list, id } if *list == kind => removed.push(id.as_str()),
            _ => {}
        }
    }
    (added, removed)
}

/// New ids and expected values. They are formatted together, since several may fall in one statement.
fn literal_edits(intents: &[EditIntent], presumed: &[&IdList], facts: &Facts) -> Vec<FileEdit> {
    let (mut new_ids, mut values) = (Vec::new(), Vec::new());
    for intent in intents {
        match intent {
            EditIntent::Rename { texts, with_doubtful } => new_ids.extend(IdRename::of(texts, *with_doubtful)),
            EditIntent::Expect { card, path, value, over } => {
                values.extend(facts.expectations.update_assertions(card, path, value, over, &facts.sources));
            }
            EditIntent::ExpectCount(count) => values.extend(facts.expectations.update_counts(*count, &facts.sources)),
            _ => {}
        }
    }
    let renames = renamed(facts, presumed, &new_ids);
    let values = values.into_iter().flatten().map(|(file, edit)| FileEdit::of(file, vec![edit]));
    let mut files = by_file(renames.iter().cloned().chain(values));
    for file in files.iter_mut().filter(|file| !file.edits.is_empty() && is_java(&file.path)) {
        let renames = renames.iter().find(|rename| rename.path == file.path);
        file.edits = formatted(intents, file, renames.map_or(&[], |renames| &renames.edits), facts);
    }
    files
}

/// The edits to a Java file, laid out as the formatter would. `renames` are those that change no expected value.
fn formatted(intents: &[EditIntent], file: &FileEdit, renames: &[Edit], facts: &Facts) -> Vec<Edit> {
    let (text, java) = (file.old_text(), JavaFile::new(file.old_text()));
    let edits = java.replace_expressions(&file.edits);
    let edits: Vec<Edit> = edits.into_iter().flat_map(|edit| split_if_partly_uncertain(edit, file)).collect();
    let committed = intents.iter().find_map(|intent| match intent {
        EditIntent::StartFrom(old) if old.path == file.path && old.text != text => Some(&old.text),
        _ => None,
    });
    let Some(committed) = committed else { return edits };
    let renamed = apply_edits(text, &java.replace_expressions(renames)).text;
    let updated = apply_edits(text, &edits).text;
    match replay_from_committed(committed, &SourceFile::in_memory(file.path.clone(), renamed), &updated, facts) {
        Some(new) if new != updated => word_edits_between(text, &new),
        _ => edits,
    }
}

/// The author may refuse an uncertain edit, and that must not drop a certain edit in the same statement.
fn split_if_partly_uncertain(statement: Edit, file: &FileEdit) -> Vec<Edit> {
    let parts: Vec<Edit> = file.edits.iter().filter(|edit| edit.span.meets(statement.span)).cloned().collect();
    let uncertain = parts.iter().filter(|edit| file.uncertain.contains(&edit.span)).count();
    if uncertain > 0 && uncertain < parts.len() { parts } else { vec![statement] }
}

fn config_edit(intents: &[EditIntent], facts: &Facts) -> Option<FileEdit> {
    let waivers = intents.iter().filter_map(|intent| match intent {
        EditIntent::Waive { card, rule } => Some((card.as_str(), rule.as_str())),
        _ => None,
    });
    let waivers: Vec<(&str, &str)> = waivers.collect();
    if waivers.is_empty() || facts.config_error.is_some() {
        return None;
    }
    let file = facts.config.as_ref().map(|config| Arc::clone(&config.file));
    let edit = with_waivers(file.as_ref().map_or("", |file| &file.text), &waivers)?;
    Some(FileEdit { path: facts.config_path.clone()?, file, edits: vec![edit], uncertain: Vec::new() })
}

/// Joins the entries that are for the same file.
fn by_file(edits: impl IntoIterator<Item = FileEdit>) -> Vec<FileEdit> {
    let (mut files, mut places): (Vec<FileEdit>, HashMap<PathBuf, usize>) = Default::default();
    for edit in edits {
        let place = *places.entry(edit.path.clone()).or_insert(files.len());
        match files.get_mut(place) {
            Some(known) => {
                known.edits.extend(edit.edits);
                known.uncertain.extend(edit.uncertain);
            }
            None => files.push(edit),
        }
    }
    files
}

/// One version of a test, with what it asserts.
struct ParsedTest {
    text: String,
    expectations: Expectations,
}

/// Returns a text that expects the same values as `updated`, written as a single update of `committed`, and with the
/// author's own edits. `file` is the test without the new values.
/// That is needed because an update loses information: a shared `COST` becomes a `3`. A value that has returned to its
/// original must be `COST` again.
fn replay_from_committed(committed: &str, file: &SourceFile, updated: &str, facts: &Facts) -> Option<String> {
    let parse = |text: &str| ParsedTest {
        text: text.into(),
        expectations: Expectations::new(vec![index_file(SourceFile::in_memory(file.path.clone(), text.into()))]),
    };
    let (mut start, present, wanted) = (parse(committed), parse(&file.text), parse(updated));
    let replayed = start.with_values_of(&present, facts)?;
    if replayed != present.text {
        // The author has edited the file too, so only the words that we changed are reverted.
        let mut edits = word_edits_between(&replayed, &present.text);
        let mut ours = word_edits_between(&replayed, committed);
        ours.retain(|edit| {
            let next = edits.partition_point(|theirs| theirs.span.end < edit.span.start);
            edits.get(next).is_none_or(|theirs| !theirs.span.meets(edit.span))
        });
        edits.extend(ours);
        start = parse(&apply_edits(&replayed, &edits).text);
        // This start is right only if replaying our updates on it gives the present file.
        if start.with_values_of(&present, facts)? != present.text {
            return None;
        }
    }
    let text = start.with_values_of(&wanted, facts)?;
    let values = |test: &ParsedTest| Vec::from_iter(test.assertions().iter().map(|it| it.expected.value.clone()));
    (text == updated || values(&parse(&text)) == values(&wanted)).then_some(text)
}

impl ParsedTest {
    fn assertions(&self) -> &[FieldAssertion] {
        let test_facts = self.expectations.files().first().and_then(|file| file.test_facts.as_ref());
        test_facts.map_or(&[], |test_facts| &test_facts.assertions)
    }

    /// This text after the update that makes it expect what `model` does.
    fn with_values_of(&self, model: &Self, facts: &Facts) -> Option<String> {
        let (own, wanted) = (self.assertions(), model.assertions());
        let by_card: HashMap<(&str, &FieldPath), &FieldAssertion> =
            wanted.iter().rev().map(|assertion| ((assertion.card.as_str(), &assertion.path), assertion)).collect();
        let mut edits: Vec<Edit> = Vec::new();
        for (index, FieldAssertion { card, path, expected, .. }) in own.iter().enumerate() {
            // After a rename, only its place tells which assertion it is.
            let by_place = wanted.get(index).filter(|other| own.len() == wanted.len() && other.path == *path);
            if let Some(other) = by_card.get(&(card.as_str(), path)).copied().or(by_place)
                && other.expected.value != expected.value
            {
                let (value, over) = (&other.expected.value, slice::from_ref(&expected.value));
                let updates = self.expectations.update_assertions(card, path, value, over, &facts.sources)?;
                edits.extend(updates.into_iter().map(|(_, edit)| edit));
            }
        }
        Some(apply_edits(&self.text, &JavaFile::new(&self.text).replace_expressions(&edits)).text)
    }
}
