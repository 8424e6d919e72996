//! Merges a test's lines number by number, where the sides have changed only the numbers.
//!
//! Git would mark a conflict if both sides change one line, such as a `@CsvSource`, or even two adjacent lines.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::versions::{Texts, Versions};

/// Writes the merge of such lines into all three texts. A conflicting number stays different, and the second result
/// says whether there is one.
pub fn align_numbers(texts: Texts) -> (Versions<String>, bool) {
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
