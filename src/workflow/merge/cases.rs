//! Merges the cases of a `switch` by their labels. No case falls through, so their order does not matter.

use std::collections::{HashMap, HashSet};

use super::identity::{ItemKey, ItemKeys, merged_order};
use super::renames::{CardHistory, with_renames_followed};
use super::versions::{Texts, Versions};
use crate::cards::syntax::{Edit, Span, apply_edits};
use crate::checkout::java::{JavaFile, Switch, lost_imports, unused_imports};

/// Finds the same `switch` in any version of the file.
type FindSwitch<'f> = dyn Fn(&str) -> Option<Switch> + 'f;

/// Writes the merge of each `switch` that both sides have changed into all three texts. Only a conflicting case stays
/// different, so that git's line merge marks just those.
pub fn align_cases(texts: Texts, history: &dyn CardHistory) -> Versions<String> {
    let mut aligned = texts.map(String::from);
    let mut seen: Vec<Vec<String>> = Vec::new();
    let base = JavaFile::new(texts.base);
    let switches = base.switches();
    for switch in &switches {
        let number = seen.iter().filter(|names| **names == switch.names).count();
        let count = switches.iter().filter(|other| other.names == switch.names).count();
        let find = |text: &str| nth_of_method(text, &switch.names, number, count);
        aligned = align_switch(aligned.as_strs(), &find, history).unwrap_or(aligned);
        seen.push(switch.names.clone());
    }
    // One side may have removed the last user of an import, and the other added one.
    texts.zip(aligned).map(|(old, new)| {
        let new = apply_edits(&new, &lost_imports(&base, &JavaFile::new(&new))).text;
        apply_edits(&new, &unused_imports(&JavaFile::new(old), &JavaFile::new(&new))).text
    })
}

/// A method's switches are matched by their order, unless there are no longer `count` of them.
fn nth_of_method(text: &str, names: &[String], number: usize, count: usize) -> Option<Switch> {
    let mut found = JavaFile::new(text).switches();
    found.retain(|switch| switch.names == names);
    (found.len() == count).then(|| found.swap_remove(number))
}

fn align_switch(texts: Texts, find: &FindSwitch, history: &dyn CardHistory) -> Option<Versions<String>> {
    let found = texts.map(find).transpose()?;
    let sources = texts.zip(found.as_ref()).map(|(text, switch)| &text[extent(switch).range()]);
    if sources.changed_side().is_some() {
        return None;
    }
    let renamed = with_renames_followed(texts, found.map(|switch| switch.labels().cloned().collect()), history)?;
    let texts = renamed.as_strs();
    let found = texts.map(find).transpose()?;
    let cases = texts.zip(found.as_ref()).map(|(text, switch)| cases_of(text, switch));

    let identities =
        cases.as_ref().map(|cases| cases.iter().map(|(name, _)| ItemKey { name, repeat: 0 }).collect::<ItemKeys>());
    let by_name =
        cases.as_ref().map(|cases| cases.iter().map(|(name, text)| (name.as_str(), *text)).collect::<HashMap<_, _>>());
    let (mut merged, mut labels) = (texts.map(|_| String::new()), HashSet::new());
    for ItemKey { name, .. } in merged_order(&identities) {
        let case = by_name.as_ref().map(|cases| cases.get(name).copied().unwrap_or_default());
        let agreed = case.changed_side().map(|side| case.of(side));
        // Both sides may have regrouped the labels of one case.
        if agreed != Some("") && !name.split('\n').all(|label| labels.insert(label)) {
            return None;
        }
        merged = case.append_to(merged);
    }
    let edits = found.zip(merged).map(|(switch, merged)| Edit::replace(extent(&switch), merged));
    Some(texts.zip(edits).map(|(text, edit)| apply_edits(text, &[edit]).text))
}

/// Each case's labels, one to a line, and its text with the comments above it. The `default` has no label.
fn cases_of<'t>(text: &'t str, switch: &Switch) -> Vec<(String, &'t str)> {
    let mut cases = Vec::from_iter(switch.cases.iter().chain(&switch.default));
    cases.sort_by_key(|case| case.span);
    let (mut found, mut start) = (Vec::new(), switch.start);
    for case in cases {
        let labels: Vec<&str> = case.labels.iter().map(|(_, span)| &text[span.range()]).collect();
        found.push((labels.join("\n"), &text[start..case.span.end]));
        start = case.span.end;
    }
    found
}

fn extent(switch: &Switch) -> Span {
    let ends = switch.cases.iter().chain(&switch.default).map(|case| case.span.end);
    Span::new(switch.start, ends.max().unwrap_or(switch.start))
}
