//! Runs each rule's example: the bad text has its finding, and the good text has none.

use super::{Example, RULES, SAMPLE};
use crate::document::Document;
use crate::testing::{check_fixes, codes, sample_with_ids};

fn flatten(text: &str) -> String {
    text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n")
}

/// The bad and the good file.
fn files(example: &Example) -> [String; 2] {
    let sample = flatten(SAMPLE);
    let replace = |from: usize, bad: &str, good: &str| {
        assert!(sample[from..].contains(&flatten(good)), "the sample has no {good:?}");
        [sample[..from].to_owned() + &sample[from..].replacen(&flatten(good), bad, 1), sample.clone()]
    };
    match *example {
        Example::Card { bad, good } => replace(0, bad, good),
        Example::Upgrade { bad, good } => replace(sample.find("\"upgrade\"").unwrap(), bad, good),
        Example::SecondCard { bad, good } => {
            [bad, good].map(|id| sample_with_ids(&["\"thorn_whip\"", "?"]).replace("\"id\": ?,", id))
        }
    }
}

#[test]
fn examples_show_their_rules() {
    for rule in RULES {
        let facts = std::sync::Arc::default();
        let [bad, good] = files(&rule.example);
        let found = |text: &str| codes(&Document::new(text, std::sync::Arc::clone(&facts)).findings().shown);
        assert!(found(&bad).contains(&rule.code), "{}: the bad example has {:?}", rule.code, found(&bad));
        assert_eq!(found(&good), [""; 0], "{}", rule.code);
        check_fixes(&facts, &bad);
    }
}
