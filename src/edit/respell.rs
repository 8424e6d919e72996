//! New values for a test that an earlier update has written in already.
//!
//! An update loses something: a shared `COST` becomes a `3`, and a long string is cut anew. So a later one does not
//! write over the earlier one. It starts from the file as it was before either, and a value that is back where it
//! began is `COST` again.

use crate::files::SourceFile;
use crate::java::{FieldAssertion, replace_expressions, test_facts};
use crate::project::{Expectations, Facts};
use crate::syntax::{Edit, apply_edits, word_edits_between};

/// `file` without the values that we have written since it was `original`, but with all else that has changed.
pub fn without_updates(original: &str, file: &SourceFile, facts: &Facts) -> String {
    let take_back = || {
        let updated = with_values_of(&file.text, original, file, facts)?;
        let mut edits = word_edits_between(&updated, &file.text);
        let mut ours = word_edits_between(&updated, original);
        ours.retain(|edit| !edits.iter().any(|theirs| theirs.span.meets(edit.span)));
        edits.extend(ours);
        let merged = apply_edits(&updated, &edits).text;
        // It is the right text only if our updates turn it into the file again.
        (with_values_of(&file.text, &merged, file, facts)? == file.text).then_some(merged)
    };
    (original != file.text).then(take_back).flatten().unwrap_or_else(|| file.text.clone())
}

/// A text that expects what `updated` does, as one update of `original` would have it. `file` is the same without the
/// new values.
pub fn respelled(original: &str, file: &SourceFile, updated: &str, facts: &Facts) -> Option<String> {
    let text = with_values_of(updated, &without_updates(original, file, facts), file, facts)?;
    let values =
        |text: &str| Some(assertions(file, text)?.into_iter().map(|each| each.expected.value).collect::<Vec<_>>());
    (values(&text)? == values(updated)?).then_some(text)
}

/// `text` after the update that makes it expect what `model` does. Both are versions of `file`.
fn with_values_of(model: &str, text: &str, file: &SourceFile, facts: &Facts) -> Option<String> {
    let wanted = assertions(file, model)?;
    let tests = Expectations::of_file(SourceFile::in_memory(file.path.clone(), text.into()));
    let own = &tests.files().first()?.test_facts.as_ref()?.assertions;
    let mut edits: Vec<Edit> = Vec::new();
    for (index, assertion) in own.iter().enumerate() {
        // After a rename, only its place tells which assertion it is.
        let by_place = wanted.get(index).filter(|other| own.len() == wanted.len() && other.path == assertion.path);
        let by_card = wanted.iter().find(|other| other.card == assertion.card && other.path == assertion.path);
        if let Some(value) = by_card.or(by_place).map(|other| &other.expected.value)
            && *value != assertion.expected.value
        {
            let updates = tests.update_assertions(&assertion.card, &assertion.path, value, &facts.sources)?;
            edits.extend(updates.into_iter().map(|(_, edit)| edit));
        }
    }
    Some(apply_edits(text, &replace_expressions(text, &edits)).text)
}

fn assertions(file: &SourceFile, text: &str) -> Option<Vec<FieldAssertion>> {
    Some(test_facts(&file.name(), text)?.assertions)
}
