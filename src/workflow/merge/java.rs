//! Merges a Java file's sets of ids, its cases and its numbers, and leaves the rest to git's line merge.
//!
//! Only some lists are known to be sets: PENDING_UPGRADES, a variable that a test compares with the ids of all the
//! cards, and a `Set.of` with exactly those ids. Any other may be a deck or a hand, where order and repeats matter.

use anyhow::{Context, Result};
use itertools::Itertools;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::cases::align_cases;
use super::json::merge_json;
use super::markers::Markers;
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

/// Git marks a conflict if both sides change one line, or even two adjacent ones. Where they have changed only numbers,
/// this writes the merged lines into all three texts. Also returns whether a number conflicts, and so stays different.
fn align_numbers(texts: Texts) -> (Versions<String>, bool) {
    let lines = texts.map(|text| text.split_inclusive('\n').collect::<Vec<&str>>());
    let places = lines.as_ref().map(|side| matching_lines(&lines.base, side));
    let mut aligned = lines.as_ref().map(|lines| lines.iter().map(|&line| line.to_owned()).collect::<Vec<String>>());
    let mut has_conflict = false;
    for index in 0..lines.base.len() {
        let Some(place) = places.as_ref().map(|places| places[index]).transpose() else { continue };
        let parts = lines.as_ref().zip(place).map(|(lines, place)| split_at_numbers(lines[place]));
        let mut merged = Versions::default();
        for part in (0..parts.base.len()).map(|index| parts.as_ref().map(|parts| parts[index])) {
            has_conflict |= part.changed_side().is_none();
            merged = part.append_to(merged);
        }
        (aligned.base[place.base], aligned.ours[place.ours]) = (merged.base, merged.ours);
        aligned.theirs[place.theirs] = merged.theirs;
    }
    (aligned.map(|lines| lines.concat()), has_conflict)
}

/// For each line of `base`, the line of `side` that is the same but for its numbers, if that is certain.
fn matching_lines(base: &[&str], side: &[&str]) -> Vec<Option<usize>> {
    let words = |line| split_at_numbers(line).into_iter().step_by(2);
    let mut places = vec![None; base.len()];
    for operation in capture_diff_slices(Algorithm::Myers, base, side) {
        let (old, new) = (operation.old_range(), operation.new_range());
        let mut pairs = old.clone().zip(new.clone());
        let is_alike = matches!(operation, DiffOp::Equal { .. })
            || (old.len() == new.len() && pairs.all(|(old, new)| words(base[old]).eq(words(side[new]))));
        if is_alike {
            old.zip(new).for_each(|(old, new)| places[old] = Some(new));
        }
    }
    places
}

/// Splits a line into alternating text and numbers, starting with text. Digits within a name are text.
fn split_at_numbers(line: &str) -> Vec<&str> {
    let is_in_a_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, c) in line.char_indices() {
        if at >= start && c.is_ascii_digit() && !line[..at].ends_with(is_in_a_word) {
            let end = line.len() - line[at..].trim_start_matches(|c| is_in_a_word(c) || c == '.').len();
            parts.extend([&line[start..at], &line[at..end]]);
            start = end;
        }
    }
    parts.push(&line[start..]);
    parts
}

#[cfg(test)]
mod tests {

    use super::*;

    fn align(base: &str, ours: &str, theirs: &str) -> ([String; 3], bool) {
        let (texts, has_conflict) = align_numbers(Versions { base, ours, theirs });
        ([texts.base, texts.ours, texts.theirs], has_conflict)
    }

    #[test]
    fn different_numbers_merge_and_the_same_one_conflicts() {
        let merged = "f(\"é2, 5\", 1.5);\r\ng(4);";
        let all = align("f(\"é2, 1\", 2.5);\r\ng(3);", "f(\"é2, 5\", 2.5);\r\ng(3);", "f(\"é2, 1\", 1.5);\r\ng(4);");
        assert_eq!(all, ([merged; 3].map(String::from), false));
        assert_eq!(align("f(1, 2)", "f(3, 4)", "f(5, 2)"), (["f(1, 4)", "f(3, 4)", "f(5, 4)"].map(String::from), true));
    }

    #[test]
    fn a_line_with_another_change_or_an_unsure_partner_is_left_to_git() {
        for [base, ours, theirs] in [
            ["f(1, 2)", "g(3, 2)", "f(1, 4)"],
            ["a1(1)", "a2(1)", "a1(2)"],
            ["f(1, 2)\n", "f(3, 2)\nf(4, 2)\n", "f(1, 5)\n"],
        ] {
            assert_eq!(align(base, ours, theirs), ([base, ours, theirs].map(String::from), false));
        }
    }
}
