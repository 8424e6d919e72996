//! A card's cases in the tests' `switch` statements.

use std::sync::Arc;

use itertools::Itertools;

use super::file_edit::FileEdit;
use crate::cards::facts::{Facts, IdList};
use crate::cards::syntax::{Edit, SourceFile, Span, apply_edits, quote};
use crate::checkout::java::{IdMeaning, JavaFile, Switch, unused_imports};

/// The edits that remove these cards' cases from the tests. `presumed` are the sets that are assumed to hold all ids.
pub fn without_cases(facts: &Facts, presumed: &[&IdList], ids: &[&str]) -> Vec<FileEdit> {
    let tests = facts.expectations.files().iter().filter(|file| file.may_list_ids).map(|file| &file.source);
    let edit = |file: &Arc<SourceFile>| {
        if !ids.iter().any(|id| file.text.contains(&quote(id))) {
            return None;
        }
        let (java, has_all_ids) = (JavaFile::new(&file.text), presumed.iter().any(|set| set.file.path == file.path));
        let switches = java.switches();
        let labels = ids.iter().flat_map(|id| labels_of_card(&java, &switches, id, has_all_ids)).collect_vec();
        let removal = |switch: &Switch| switch.remove_labels(&file.text, |(_, span)| labels.contains(span));
        let mut edits: Vec<Edit> = switches.iter().flat_map(removal).collect();
        // A `switch` inside a case goes with that case.
        edits.sort_by_key(|edit| edit.span.start);
        edits.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        edits.extend(unused_imports(&java, &JavaFile::new(&apply_edits(&file.text, &edits).text)));
        (!edits.is_empty()).then(|| FileEdit::of(file, edits))
    };
    tests.filter_map(edit).collect()
}

/// The labels that certainly mean the card, because the test loads the real cards or has a set of all their ids.
pub fn labels_of_card(java: &JavaFile, switches: &[Switch], id: &str, has_all_ids: bool) -> Vec<Span> {
    let labels: Vec<Span> =
        switches.iter().flat_map(Switch::labels).filter(|(label, _)| label == id).map(|&(_, span)| span).collect();
    let meanings = java.id_meanings(std::slice::from_ref(&labels)).concat();
    let is_the_card =
        |meaning: IdMeaning| meaning == IdMeaning::TheCard || (has_all_ids && meaning == IdMeaning::Uncertain);
    labels.into_iter().zip(meanings).filter(|&(_, meaning)| is_the_card(meaning)).map(|(span, _)| span).collect()
}
