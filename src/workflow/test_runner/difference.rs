//! Describes a failed assertion, starting with the values that differ.

use itertools::Itertools;

use super::run::events::AssertionResult;
use crate::cards::facts::JavaValue;
use crate::cards::model::list_at_most;
use crate::cards::syntax::{contrasting_excerpts, excerpt, printable};

const MAX_MESSAGE_CHARS: usize = 300;
const MAX_SUBJECT_CHARS: usize = 50;
const MAX_LISTED_ITEMS: usize = 5;
/// The end of JUnit's message when `assertNotNull` fails.
const IS_NULL: &str = "expected: not <null>";

/// "`wolf.getHealth()` is 484, and the test expects 485", with the test's own message after it. `measured` is the Java
/// expression that gave the actual value, and `values` are the expected and the actual one.
pub fn describe_failure(check: &AssertionResult, measured: Option<&str>, values: Option<[&JavaValue; 2]>) -> String {
    let message = check.message.as_deref().unwrap_or_default();
    if let Some(exception) = &check.exception {
        let cause = if message.is_empty() { String::new() } else { format!(": {}", shortened(message)) };
        return format!("The test throws {exception}{cause}");
    }
    let subject = measured.map_or("The result".into(), subject);
    let note = message.split_once(" ==> ").map(|(note, _)| format!(" ({})", shortened(note))).unwrap_or_default();
    match values {
        Some([expected, actual]) => format!("{subject} {}{note}", difference(expected, actual)),
        None if message.ends_with(IS_NULL) => format!("{subject} is null, and the test expects a value{note}"),
        None if message.is_empty() => "An assertion fails, and gives no reason".into(),
        None => shortened(&message.replace(" ==> ", ": ")),
    }
}

/// Shortens a long chain of calls to its end, which says the most.
fn subject(source: &str) -> String {
    let tails = source.match_indices('.').map(|(dot, _)| format!("…{}", &source[dot + 1..]));
    let is_short = |text: &String| text.chars().count() <= MAX_SUBJECT_CHARS;
    let is_whole = |text: &String| text.matches('(').count() == text.matches(')').count();
    excerpt(&[source.to_owned()].into_iter().chain(tails).filter(is_short).find(is_whole).unwrap_or(source.into()))
}

fn difference(expected: &JavaValue, actual: &JavaValue) -> String {
    if let (JavaValue::Items(expected), JavaValue::Items(actual)) = (expected, actual)
        && let Some(difference) = difference_of_items(expected, actual)
    {
        return difference;
    }
    let [mut shown_actual, mut shown_expected] = actual.contrasted_with(expected);
    for (shown, value) in [(&mut shown_actual, actual), (&mut shown_expected, expected)] {
        if *value == JavaValue::Null {
            *shown = value.printed();
        }
    }
    if shown_actual == shown_expected {
        return format!("is {shown_actual}, and the test expects another object or type that prints the same");
    }
    format!("is {shown_actual}, and the test expects {shown_expected}")
}

/// Returns `None` if the two lists print the same.
fn difference_of_items(expected: &[String], actual: &[String]) -> Option<String> {
    let (extra, missing) = (multiset_difference(actual, expected), multiset_difference(expected, actual));
    Some(match (&extra[..], &missing[..]) {
        ([], []) => {
            let place = actual.iter().zip(expected).position(|(actual, expected)| actual != expected)?;
            let [actual, expected] = contrasting_excerpts(&actual[place], &expected[place]);
            format!("has another order: item {} is {actual}, and the test expects {expected}", place + 1)
        }
        ([extra], [missing]) => {
            let [extra, missing] = contrasting_excerpts(extra, missing);
            format!("has {extra} where the test expects {missing}")
        }
        (_, []) => format!("has {}, which the test does not expect", short_list(&extra)),
        ([], _) => format!("lacks {}, which the test expects", short_list(&missing)),
        _ => format!("has {} where the test expects {}", short_list(&extra), short_list(&missing)),
    })
}

/// Returns `items` without one occurrence of each of `others`.
fn multiset_difference<'i>(items: &'i [String], others: &[String]) -> Vec<&'i str> {
    let mut left: Vec<&str> = items.iter().map(String::as_str).collect();
    for other in others {
        left.iter().position(|item| item == other).map(|place| left.remove(place));
    }
    left
}

fn short_list(items: &[&str]) -> String {
    list_at_most(items.iter().map(|item| excerpt(item)), MAX_LISTED_ITEMS)
}

/// Joins a message into one line, and cuts it to a readable length.
fn shortened(text: &str) -> String {
    let line = text.lines().map(str::trim).join(" ");
    let ellipsis = if line.chars().count() > MAX_MESSAGE_CHARS { "…" } else { "" };
    printable(&line.chars().take(MAX_MESSAGE_CHARS).collect::<String>()) + ellipsis
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_collections_show_only_where_they_differ() {
        let items = |text: &str| JavaValue::Items(text.split(' ').map(String::from).collect());
        for (actual, words) in [
            ("a b c d", "has `d`, which the test does not expect"),
            ("a b b c", "has `b`, which the test does not expect"),
            ("b", "lacks `a` and `c`, which the test expects"),
            ("a b x", "has `x` where the test expects `c`"),
            ("a c b", "has another order: item 2 is `c`, and the test expects `b`"),
            ("a b c 1 2 3 4 5 6 7", "has `1`, `2`, `3`, `4`, `5` and 2 more, which the test does not expect"),
        ] {
            assert_eq!(difference(&items("a b c"), &items(actual)), words);
        }
    }

    #[test]
    fn plain_values_are_set_side_by_side() {
        assert_eq!(difference(&JavaValue::Integer(485), &JavaValue::Integer(484)), "is 484, and the test expects 485");
        assert_eq!(difference(&JavaValue::Null, &JavaValue::Text("a".into())), "is `a`, and the test expects null");
    }

    #[test]
    fn a_long_chain_keeps_its_end() {
        assert_eq!(subject("wolf.getHealth()"), "`wolf.getHealth()`");
        assert_eq!(
            subject("battle.getEnemies().get(0).getComponent(CombatStatsComponent.class).getHealth()"),
            "`…getHealth()`"
        );
    }
}
