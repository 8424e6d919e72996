//! Applies everything that is offered, at random places in random files, and looks for what went missing.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::assists::Demand;
use super::completion::complete;
use super::format::format;
use crate::cards::model::Vocabulary;
use crate::cards::syntax::{Span, apply_edits};
use crate::testing::files::{config, valid_file};
use crate::testing::{actions, document};

/// Typical mistakes, each as the text that the file had and what it has instead.
#[rustfmt::skip]
const MISTAKES: &[(&str, &str)] = &[
    ("\"cost\"", "\"cost\": 1, \"cost\""), ("\"cost\"", "\"note\": [\"keep\", 1], \"cost\""), ("\"cost\"", "\"Cost\""),
    ("\"name\"", "\"name\": \"Former title\", \"name\""), ("\"name\"", "\"lore\": \"Once told\", \"name\""),
    ("\"rarity\"", "\"type\": \"SKILL\", \"rarity\""), ("\"COMMON\"", "\"CO"), ("\"COMMON\"", "CO"), ("\"COMMON\"", ""),
    ("\"COMMON\"", "\"RARE\""), ("\"COMMON\"", "null"), ("\"SKILL\"", "'SKILL'"), ("\"rarity\"", ""), ("\"rarity\"", "\"ra"),
    ("\"effects\"", "\"effects\": [ ], \"effects\""), ("[", "[{ \"type\": \"SUNDER\", \"value\": 2 },"), ("[", "[ ], \"x\": ["),
    ("\"value\"", "\"value\": 7, \"value\""), ("\"duration\":", "\"duration\": 1"), ("\"value\":", "\"value\": 1"),
    ("+\"", " renamed\""), (".\"", " and taunt the foe for 9 turns.\""), (" Vulnerable", " 2 stacks of Vulnerable"),
    (" health", " health for 5 turns"), (".\"", ". You take 1 damage. Costs 9 energy.\""), (",", ""), (",", ",,"),
];

/// Words of card text and comments. Keys and the names of enums are not anyone's words.
fn words(text: &str) -> HashMap<String, usize> {
    let vocabulary = Vocabulary::default();
    let mut counts = HashMap::new();
    for word in text.split(|c: char| !c.is_alphabetic()).filter(|word| word.chars().any(char::is_lowercase)) {
        let is_key = vocabulary.key_owners().of(&word.to_lowercase()).is_some();
        if !is_key && word != "null" && word.len() > 2 {
            *counts.entry(word.trim_end_matches('s').to_lowercase()).or_default() += 1;
        }
    }
    counts
}

/// The words that give effects, which go with their effect.
fn words_of_rules() -> String {
    let vocabulary = Vocabulary::default();
    let sentences = vocabulary.effects().flat_map(|kind| kind.lasting_sentence.iter().chain([&kind.sentence]));
    sentences.cloned().collect::<String>() + " all enemies stacks and"
}

fn lost(before: &str, after: &str, named: &str) -> Vec<String> {
    let (after, named) = (words(after), words(named));
    let is_lost = |(word, count): &(String, usize)| after.get(word) < Some(count) && !named.contains_key(word);
    words(before).into_iter().filter(is_lost).map(|(word, _)| word).collect()
}

/// The file with slips made, and with comments in the gaps after its punctuation.
fn untidy_file() -> impl Strategy<Value = String> {
    let slips = prop::collection::vec((select(MISTAKES), any::<Index>()), 0..3);
    let comments = prop::collection::vec((any::<Index>(), any::<bool>()), 0..40);
    (valid_file(1..3), slips, comments).prop_map(|(mut text, slips, comments)| {
        for ((old, new), which) in slips {
            let places: Vec<usize> = text.match_indices(old).map(|(at, _)| at).collect();
            if !places.is_empty() {
                let at = *which.get(&places);
                text.replace_range(at..at + old.len(), new);
            }
        }
        for (count, (which, is_block)) in comments.into_iter().enumerate() {
            let gaps = ["\":", "\",", "[", "{", "}"]
                .into_iter()
                .flat_map(|mark| text.match_indices(mark).map(|(at, mark)| at + mark.len()));
            let gaps: Vec<usize> = gaps.filter(|&at| !text[at..].starts_with(|c: char| c.is_alphabetic())).collect();
            let (at, remark) = (*which.get(&gaps), format!("remark{}", "z".repeat(count)));
            text.insert_str(at, &if is_block { format!(" /* {remark} */") } else { format!(" // {remark}\n") });
        }
        text
    })
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn no_action_loses_a_word_or_comment_that_its_title_does_not_name(text in untidy_file(), cursor in any::<Index>()) {
        let file = document(&text);
        let spans = [Span::new(0, text.len()), Span::empty(text.floor_char_boundary(cursor.index(text.len())))];
        for fix in spans.into_iter().flat_map(|span| actions(&file, span, |_| Demand::Now)).map(|action| action.fix) {
            let after = apply_edits(&text, &fix.change.edits).text;
            let syncs = matches!(fix.id, "retell-text" | "rewrite-text" | "restore-effects" | "update-card");
            let mut missing = lost(&text, &after, &format!("{} {}", fix.title, if syncs { words_of_rules() } else { String::new() }));
            // The one is asked to take a whole card, and the other to write over an upgrade's text.
            missing.retain(|_| !matches!(fix.id, "remove-card" | "scaffold-again"));
            // An upgrade's name follows its base's.
            missing.retain(|word| fix.id != "update-card" || !matches!(word.as_str(), "renamed" | "former" | "title" | "carte"));
            // A title that names a key stands for its value too, and a safe fix may drop a repeat.
            missing.retain(|word| word.starts_with("remark") || !(matches!(fix.id, "remove-key" | "remove-lore") || fix.safe && after.to_lowercase().contains(word)));
            prop_assert!(missing.is_empty(), "{:?} loses {:?} of\n{}\nand leaves\n{}", fix.title, missing, text, after);
            prop_assert!(file.is_broken() || !document(&after).is_broken(), "{:?} breaks\n{}\ninto\n{}", fix.title, text, after);
        }
        if let Some(formatted) = format(&file, 2, false) {
            prop_assert_eq!(formatted.split_whitespace().collect::<String>(), text.split_whitespace().collect::<String>());
        }
    }

    #[test]
    fn no_completion_loses_more_than_the_word_being_typed(text in untidy_file(), cursors in prop::collection::vec(any::<Index>(), 30)) {
        let file = document(&text);
        for cursor in cursors.into_iter().map(|cursor| text.floor_char_boundary(cursor.index(text.len()))) {
            let typed = text[..cursor].trim_end_matches(char::is_alphabetic).len()..text.len() - text[cursor..].trim_start_matches(char::is_alphabetic).len();
            for completion in complete(&file, cursor) {
                let after = apply_edits(&text, &completion.change.edits).text;
                let missing = lost(&text, &after, &format!("{} {}", completion.label, &text[typed.clone()]));
                prop_assert!(missing.is_empty(), "{:?} at {:?} loses {:?} of\n{}", completion.label, &text[cursor..text.ceil_char_boundary(cursor + 30)], missing, text);
            }
        }
    }
}
