//! Words for messages: what was probably meant, lists of choices, and counts.

use itertools::Itertools;

const LONGEST_TYPO: usize = 40;

/// The candidate that `written` is most likely a typo of.
pub fn nearest<'c>(written: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let written = fold(written);
    if written.is_empty() || written.len() > LONGEST_TYPO {
        return None;
    }
    let scored = candidates.into_iter().filter_map(|candidate| {
        let folded = fold(candidate);
        let shorter = written.len().min(folded.len());
        let is_part = shorter >= 3
            && (folded.starts_with(&written)
                || (shorter > 3 && (written.starts_with(&folded) || folded.ends_with(&written))));
        let allowed = folded.len().max(written.len()) / 3;
        if !is_part && folded.len().abs_diff(written.len()) > allowed {
            return None;
        }
        let distance = strsim::damerau_levenshtein(&written, &folded);
        (distance <= allowed || is_part).then_some((distance, candidate))
    });
    scored.min_by_key(|&(distance, _)| distance).map(|(_, candidate)| candidate)
}

/// "a, b or c", with `conjunction` before the last.
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Lists the first `limit` items, as in "a, b and 3 more".
pub fn list_at_most(items: impl ExactSizeIterator<Item = String>, limit: usize) -> String {
    let rest = (items.len() > limit).then(|| format!("{} more", items.len() - limit));
    list(items.take(limit).chain(rest), "and")
}

/// Replaces the names beyond the first `max - 1` with one entry such as "4 other files".
pub fn shorten_names(names: &mut Vec<String>, max: usize) {
    if names.len() > max {
        let rest = names.split_off(max - 1).len();
        names.push(format!("{rest} other files"));
    }
}

/// "1 card", "2 cards".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('x') || noun.ends_with("sh") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// `MossWall` or `Moss Wall` as `moss_wall`. Letters outside ASCII are left out.
pub fn snake_case(text: &str) -> String {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for c in text.chars().filter(|c| !matches!(c, '\'' | '’')) {
        if c.is_ascii_uppercase() && after_lower_case {
            spaced.push(' ');
        }
        after_lower_case = c.is_ascii_lowercase();
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().join("_")
}

/// `moss_wall` as `Moss Wall`.
pub fn title_case(name: &str) -> String {
    let capitalized = |word: &str| {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        first.to_uppercase() + rest
    };
    name.split('_').map(capitalized).join(" ")
}

fn fold(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_slips_and_ignores_unrelated_words() {
        let names = ["DAMAGE", "SINGLE_ENEMY", "ALL_ENEMIES", "COMMON", "UNCOMMON", "id"];
        assert_eq!(nearest("damgae", names), Some("DAMAGE"));
        assert_eq!(nearest("single enemy", names), Some("SINGLE_ENEMY"));
        assert_eq!(nearest("ENEMY", names), Some("SINGLE_ENEMY"));
        assert_eq!(nearest("UNCOMON", names), Some("UNCOMMON"));
        assert_eq!(nearest("LEGENDARY", names), None);
        assert_eq!(nearest("is", names), None);
    }
}
