//! Merges the cases of a `switch` by their labels. No case falls through, so their order does not count.

use std::collections::{HashMap, HashSet};

use super::identity::{Identities, Identity, order};
use super::renames::{CardHistory, with_renames_followed};
use super::versions::Versions;
use crate::cards::syntax::{Edit, Span, apply_edits};
use crate::checkout::java::{JavaFile, Switch, lost_imports, unused_imports};

/// The three texts with each `switch` that both sides have changed merged alike in all. Only a case over which they
/// clash stays as each has it, so that git's line merge finds just those.
pub fn align_cases(texts: Versions<&str>, history: &dyn CardHistory) -> Versions<String> {
    let mut aligned = texts.map(String::from);
    let mut seen: Vec<Vec<String>> = Vec::new();
    for switch in JavaFile::new(texts.base).switches() {
        let number = seen.iter().filter(|names| **names == switch.names).count();
        let find = |text: &str| nth_of_method(text, texts.base, &switch.names, number);
        aligned = align_switch(aligned.as_ref().map(String::as_str), &find, history).unwrap_or(aligned);
        seen.push(switch.names);
    }
    // One side may have removed the last user of an import, and the other added one.
    let base = JavaFile::new(texts.base);
    texts.zip(aligned).map(|(old, new)| {
        let new = apply_edits(&new, &lost_imports(&base, &JavaFile::new(&new))).text;
        apply_edits(&new, &unused_imports(&JavaFile::new(old), &JavaFile::new(&new))).text
    })
}

/// A method's switches go by their order, unless their number has changed.
fn nth_of_method(text: &str, base: &str, names: &[String], number: usize) -> Option<Switch> {
    let of_method =
        |text: &str| Vec::from_iter(JavaFile::new(text).switches().into_iter().filter(|switch| switch.names == names));
    let mut found = of_method(text);
    (found.len() == of_method(base).len()).then(|| found.swap_remove(number))
}

fn align_switch(
    texts: Versions<&str>,
    find: &dyn Fn(&str) -> Option<Switch>,
    history: &dyn CardHistory,
) -> Option<Versions<String>> {
    let find_all = |texts: Versions<&str>| texts.try_map(|text, _| find(text).ok_or(())).ok();
    let found = find_all(texts)?;
    let sources = texts.zip(found.as_ref()).map(|(text, switch)| &text[extent(switch).range()]);
    if sources.changed_side().is_some() {
        return None;
    }
    let renamed = with_renames_followed(texts, found.map(|switch| switch.labels().cloned().collect()), history)?;
    let texts = renamed.as_ref().map(String::as_str);
    let found = find_all(texts)?;
    let cases = texts.zip(found.as_ref()).map(|(text, switch)| cases_of(text, switch));

    let identities = cases
        .as_ref()
        .map(|cases| cases.iter().map(|(name, _)| Identity { name, repeat: 0 }).collect::<Identities<'_>>());
    let by_name =
        cases.as_ref().map(|cases| cases.iter().map(|(name, text)| (name.as_str(), *text)).collect::<HashMap<_, _>>());
    let (mut merged, mut labels) = (texts.map(|_| String::new()), HashSet::new());
    for Identity { name, .. } in order(&identities) {
        let case = by_name.as_ref().map(|cases| cases.get(name).copied().unwrap_or_default());
        let agreed = case.changed_side().map(|side| case.of(side));
        // Both sides may have regrouped the labels of one case.
        if agreed != Some("") && !name.split('\n').all(|label| labels.insert(label)) {
            return None;
        }
        merged = merged.zip(case).map(|(merged, own)| merged + agreed.unwrap_or(own));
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
