//! Merges the lists of ids in a Java file first, so that git's line merge has only the rest to do.

use super::json::merge_json;
use super::markers::Labels;
use super::versions::Versions;
use crate::java::{IdCall, as_json_array, id_calls, replace_expressions, test_facts};
use crate::syntax::{Edit, apply_edits, read_json};

/// The three texts with each list that both sides changed merged alike in all, or `None` if there is no such
/// list. `card_count` is how many cards the merge has, where that is known; else the file's set of all ids tells.
/// The error names a version that does not compile.
pub fn align_java(
    texts: Versions<&str>,
    mut card_count: Option<usize>,
) -> Result<Option<Versions<String>>, &'static str> {
    let calls = texts.try_map(|text, version| id_calls(text).ok_or(version))?;
    let test_facts = texts.map(|text| test_facts("Test.java", text).unwrap_or_default());
    let mut edits: Versions<Vec<Edit>> = texts.map(|_| Vec::new());
    for call in &calls.ours {
        let twin = |calls: &[IdCall]| calls.iter().find(|other| other.place == call.place).map(|other| other.arguments);
        let Ok(spans) = calls.as_ref().try_map(|calls, _| twin(calls).ok_or(())) else { continue };
        let arrays = texts.zip(spans).map(|(text, span)| as_json_array(text, span));
        if arrays.changed_side().is_none()
            && let Ok(merged) = merge_json(arrays.as_ref().map(String::as_str), &Labels::like(""))
        {
            if test_facts.ours.id_sets.iter().any(|set| set.arguments == Some(call.arguments)) {
                card_count = card_count.or_else(|| Some(read_json(&merged.text).node?.entries().len()));
            }
            let arguments = format!("({})", &merged.text[1..merged.text.len() - 1]);
            edits =
                edits.zip(spans).map(|(edits, span)| [edits, vec![Edit::replace(span, arguments.as_str())]].concat());
        }
    }
    if let Some(count) = card_count {
        let counts = test_facts.map(|test_facts| test_facts.counts);
        let values = counts.as_ref().map(|counts| counts.iter().map(|count| &count.value).collect::<Vec<_>>());
        // If each side adds a card to 9, both write 10, and git would keep that. The right count is 11.
        if values.ours != values.base && values.theirs != values.base {
            edits = edits.zip(counts).map(|(mut edits, counts)| {
                edits.extend(counts.iter().map(|literal| Edit::replace(literal.span(), count.to_string())));
                edits
            });
        }
    }
    let has_edits = !edits.ours.is_empty();
    Ok(has_edits
        .then(|| texts.zip(edits).map(|(text, edits)| apply_edits(text, &replace_expressions(text, &edits)).text)))
}
