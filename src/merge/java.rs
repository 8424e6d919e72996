//! Merges a Java file's sets of ids first, so that git's line merge has only the rest to do.
//!
//! Only two kinds are known to be sets: PENDING_UPGRADES, and a variable that a test compares with the ids of all the
//! cards. Any other list may be a deck or a hand, where order and number count.

use super::json::merge_json;
use super::markers::Markers;
use super::versions::Versions;
use crate::java::{Constant, IdCall, PENDING_SET, TestFacts, as_json_array, id_calls, replace_expressions, test_facts};
use crate::syntax::{Edit, Span, apply_edits, read_json};

/// The three texts with each set that both sides changed merged alike in all, or `None` if there is no such
/// set. `card_count` is how many cards the merge has, where that is known; else the file's set of all ids tells.
/// The error names a version that does not compile.
pub fn align_java(texts: Versions<&str>, card_count: Option<usize>) -> Result<Option<Versions<String>>, &'static str> {
    let calls = texts.try_map(|text, version| id_calls(text).ok_or(version))?;
    let test_facts = texts.map(|text| test_facts("Test.java", text).unwrap_or_default());
    let (mut edits, mut size_of_set): (Versions<Vec<Edit>>, _) = (texts.map(|_| Vec::new()), None);
    for call in &calls.ours {
        let Ok(spans) = calls.as_ref().try_map(|calls, _| only_one_named_like(call, calls).ok_or(())) else { continue };
        let sizes = test_facts.as_ref().zip(spans).map(|(test_facts, span)| {
            test_facts.id_sets.iter().find(|set| set.arguments == Some(span)).map(|set| set.ids.len())
        });
        let arrays = texts.zip(spans).map(|(text, span)| as_json_array(text, span));
        if (call.variable() == PENDING_SET || sizes.all(|size| size.is_some()))
            && arrays.changed_side().is_none()
            && let Ok(merged) = merge_json(arrays.as_ref().map(String::as_str), &Markers::default())
        {
            if test_facts.as_ref().zip(sizes).all(|(test_facts, size)| counts_are(test_facts, size)) {
                size_of_set = read_json(&merged.text).node.map(|list| list.entries().len());
            }
            let arguments = format!("({})", &merged.text[1..merged.text.len() - 1]);
            edits =
                edits.zip(spans).map(|(edits, span)| [edits, vec![Edit::replace(span, arguments.as_str())]].concat());
        }
    }
    // If each side adds a card to 9, both write 10, and git would keep that. The right count is 11.
    let values = test_facts.as_ref().map(|facts| facts.counts.iter().map(|count| &count.value).collect::<Vec<_>>());
    let have_both_counted = values.ours != values.base && values.theirs != values.base;
    if let Some(count) = card_count.filter(|_| have_both_counted).or(size_of_set)
        && let Ok(spans) = test_facts.as_ref().try_map(|test_facts, _| own_counts(test_facts).ok_or(()))
    {
        let recount = |spans: Vec<Span>| spans.into_iter().map(|span| Edit::replace(span, count.to_string()));
        edits = edits.zip(spans).map(|(edits, spans)| edits.into_iter().chain(recount(spans)).collect());
    }
    let has_edits = !edits.ours.is_empty();
    Ok(has_edits
        .then(|| texts.zip(edits).map(|(text, edits)| apply_edits(text, &replace_expressions(text, &edits)).text)))
}

fn only_one_named_like(call: &IdCall, calls: &[IdCall]) -> Option<Span> {
    let mut alike = calls.iter().filter(|other| other.names == call.names);
    alike.next().filter(|_| alike.next().is_none()).map(|only| only.arguments)
}

fn counts_are(test_facts: &TestFacts, size: Option<usize>) -> bool {
    let size = size.and_then(|size| size.try_into().ok()).map(Constant::Integer);
    size.is_some_and(|size| test_facts.counts.iter().all(|count| count.value == size))
}

/// The literals that count the cards, unless one is worked out or serves something else too.
fn own_counts(test_facts: &TestFacts) -> Option<Vec<Span>> {
    let literals = test_facts.counts.iter().map(|count| count.trail.first().copied());
    literals.map(|span| span.filter(|span| !test_facts.shared.contains(span))).collect()
}
