//! Merges a Java file's sets of ids, its cases and its numbers, and leaves the rest to git's line merge.
//!
//! Only some lists are known to be sets: PENDING_UPGRADES, a variable that a test compares with the ids of all the
//! cards, and a `Set.of` with exactly those ids. Any other may be a deck or a hand, where order and repeats matter.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::cases::align_cases;
use super::json::merge_json;
use super::markers::Markers;
use super::numbers::align_numbers;
use super::renames::{CardHistory, Ids, with_renames_followed};
use super::versions::{Texts, Versions};
use crate::cards::facts::{JavaValue, TestFacts, as_json_array};
use crate::cards::syntax::{Edit, Span, apply_edits, read_json};
use crate::checkout::java::{IdCall, JavaFile, PENDING_SET};

pub const NUMBER_CONFLICT_ADVICE: &str = "Both sides have changed the same expected number in a test. Take either side \
    there, and then accept the new results, in the editor or with `cards-lsp test --update`.";

pub struct AlignedJava {
    pub texts: Versions<String>,
    pub has_number_conflict: bool,
}

/// Writes the merge of each set, `switch` and line of numbers that both sides changed into all three texts. Returns
/// `None` if there are none. `card_count` is the number of cards after the merge, if it is known. The error names a
/// version that does not compile.
pub fn align_java(texts: Texts, card_count: Option<usize>, history: &dyn CardHistory) -> Result<Option<AlignedJava>> {
    let with_sets = align_sets(texts, card_count, history)?;
    let aligned = align_cases(with_sets.as_strs(), history);
    let is_test = texts.base.contains("org.junit") || texts.base.contains("@Test");
    let (aligned, has_number_conflict) = if is_test { align_numbers(aligned.as_strs()) } else { (aligned, false) };
    let is_unchanged = texts.zip(aligned.as_ref()).all(|(old, new)| old == new);
    Ok((has_number_conflict || !is_unchanged).then_some(AlignedJava { texts: aligned, has_number_conflict }))
}

fn align_sets(texts: Texts, card_count: Option<usize>, history: &dyn CardHistory) -> Result<Versions<String>> {
    let files = texts.map(JavaFile::new);
    let calls =
        files.as_ref().try_map(|file, version| file.id_calls().context(format!("{version} does not compile")))?;
    let test_facts = files.as_ref().map(|file| file.test_facts("Test.java").unwrap_or_default());
    let (mut edits, mut size_of_set): (Versions<Vec<Edit>>, _) = (texts.map(|_| Vec::new()), None);
    for call in &calls.ours {
        let Some(alike) = calls.as_ref().map(|calls| only_one_named_like(call, calls)).transpose() else { continue };
        let arrays = texts.zip(alike).map(|(text, call)| as_json_array(text, call.arguments));
        if arrays.changed_side().is_some() {
            continue;
        }
        let is_asserted = |(test_facts, call): (&TestFacts, &IdCall)| {
            test_facts.id_sets.iter().any(|set| set.arguments == Some(call.arguments))
        };
        let our_ids: Vec<&str> = call.ids.iter().map(|(id, _)| id.as_str()).collect();
        let is_pending = call.variable() == PENDING_SET;
        let holds_all = !is_pending
            && (test_facts.as_ref().zip(alike).all(is_asserted) || (call.is_set && history.has_exactly(&our_ids)));
        if !is_pending && !holds_all {
            continue;
        }
        let Some(merged) = merge_set(arrays, alike, history) else { continue };
        if holds_all && test_facts.as_ref().zip(alike).all(|(test_facts, call)| counts_are(test_facts, call.ids.len()))
        {
            size_of_set = read_json(&merged).node.map(|list| list.entries().len());
        }
        let arguments = format!("({})", &merged[1..merged.len() - 1]);
        edits = edits
            .zip(alike)
            .map(|(edits, call)| [edits, vec![Edit::replace(call.arguments, arguments.as_str())]].concat());
    }
    // If each side adds a card to 9, both write 10, and git would keep that. The right count is 11.
    let values = test_facts.as_ref().map(|facts| facts.counts.iter().map(|count| &count.value).collect::<Vec<_>>());
    let have_both_counted = values.ours != values.base && values.theirs != values.base;
    let count = if have_both_counted { card_count.or(size_of_set) } else { size_of_set };
    if let Some(count) = count
        && let Some(spans) = test_facts.as_ref().map(own_counts).transpose()
    {
        let recount = |spans: Vec<Span>| spans.into_iter().map(|span| Edit::replace(span, count.to_string()));
        edits = edits.zip(spans).map(|(edits, spans)| edits.into_iter().chain(recount(spans)).collect());
    }
    Ok(files.zip(edits).map(|(file, edits)| apply_edits(&file.text, &file.replace_expressions(&edits)).text))
}

/// `arrays` are the calls' arguments as JSON. `None` if the sides conflict.
fn merge_set(arrays: Versions<String>, calls: Versions<&IdCall>, history: &dyn CardHistory) -> Option<String> {
    let in_array = |call: &IdCall| -> Ids {
        let from_bracket = |span: &Span| Span::new(span.start - call.arguments.start, span.end - call.arguments.start);
        call.ids.iter().map(|(id, span)| (id.clone(), from_bracket(span))).collect()
    };
    let arrays = with_renames_followed(arrays.as_strs(), calls.map(in_array), history)?;
    merge_json(arrays.as_strs(), &Markers::default()).ok().map(|merged| merged.text)
}

fn only_one_named_like<'c>(call: &IdCall, calls: &'c [IdCall]) -> Option<&'c IdCall> {
    calls.iter().filter(|other| other.names == call.names).exactly_one().ok()
}

fn counts_are(test_facts: &TestFacts, size: usize) -> bool {
    i64::try_from(size).is_ok_and(|size| test_facts.counts.iter().all(|count| count.value == JavaValue::Integer(size)))
}

/// The literals that count the cards. `None` if a count is computed, or its literal is used for something else too.
fn own_counts(test_facts: &TestFacts) -> Option<Vec<Span>> {
    let literals = test_facts.counts.iter().map(|count| count.trail.first().copied());
    literals.map(|span| span.filter(|span| !test_facts.shared.contains(span))).collect()
}
