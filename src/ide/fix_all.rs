//! Applies every safe fix.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::cards::change::EditIntent;
use crate::cards::document::Document;
use crate::cards::syntax::{Edit, Span, apply_edits};

/// One fix may reveal another: once a key has its quotes, its misspelling is found.
const MAX_ROUNDS: usize = 100;
/// Each round parses every flagged card again, and may fix only one place in it. So a huge card gets fewer rounds.
const MAX_BYTES_OF_ONE_CARD_IN_ALL_ROUNDS: usize = 128 << 10;
const MIN_ROUNDS: usize = 4;

pub struct FixedText {
    pub text: String,
    /// How many fixes went into the text.
    pub count: usize,
    /// The safe fixes that are left to make in other files.
    pub intents: Vec<EditIntent>,
}

/// The text once no safe fix to it is left.
pub fn fix_all(document: &Document) -> FixedText {
    let mut fixed = fix_once(document);
    let mut count = fixed.count;
    let rounds = MAX_BYTES_OF_ONE_CARD_IN_ALL_ROUNDS / document.largest_flagged_piece().max(1);
    for _ in 1..rounds.clamp(MIN_ROUNDS, MAX_ROUNDS) {
        if fixed.count == 0 {
            break;
        }
        fixed = fix_once(&Document::new(&fixed.text, Arc::clone(document.facts())));
        count += fixed.count;
    }
    FixedText { count, ..fixed }
}

/// Of two fixes that touch each other, the later waits for the next round.
fn fix_once(document: &Document) -> FixedText {
    let mut taken: BTreeMap<Span, Edit> = BTreeMap::new();
    let (mut count, mut intents) = (0, Vec::new());
    for located in document.every_finding() {
        let Some(fix) = located.finding.safe_fix() else { continue };
        intents.extend_from_slice(&fix.change.intents);
        let edits = fix.clone().shifted(located.origin).change.edits;
        let is_free = |edit: &Edit| {
            let nearest = taken.range(..=Span::new(edit.span.end, usize::MAX)).next_back();
            nearest.is_none_or(|(other, _)| !other.meets(edit.span))
        };
        if !edits.is_empty() && edits.iter().all(is_free) {
            taken.extend(edits.into_iter().map(|edit| (edit.span, edit)));
            count += 1;
        }
    }
    let edits: Vec<Edit> = taken.into_values().collect();
    FixedText { text: apply_edits(&document.text().to_string(), &edits).text, count, intents }
}

#[cfg(test)]
mod tests {
    use super::fix_all;
    use crate::cards::diagnostics::SAMPLE;
    use crate::testing::{document, sample_with};

    #[test]
    fn fixes_that_uncover_others_are_all_made() {
        let sloppy =
            SAMPLE.replace("\"cost\": 1,", "Cost: '1',").replace("\"COMMON\",", "COMMON").replace("Whip+", "whip");
        assert_eq!(fix_all(&document(&sloppy)).text, SAMPLE);
    }

    #[test]
    fn comments_inside_what_goes_are_kept() {
        for (sloppy, fixed) in [
            ("\"cost\": /* agreed */ 1, \"cost\": 1,", "/* agreed */ \"cost\": 1,"),
            ("\"cost\": // agreed\n 1, \"cost\": 1,", "// agreed\n      \"cost\": 1,"),
            ("\"cost\" /* a */ : /* b */ 1,\n      \"cost\": 1,", "/* a */ /* b */\n      \"cost\": 1,"),
        ] {
            assert_eq!(
                fix_all(&document(&sample_with("\"cost\": 1,", sloppy))).text,
                sample_with("\"cost\": 1,", fixed)
            );
        }
    }

    #[test]
    fn numbers_enums_and_text_are_left_alone() {
        for (old, new) in [
            ("\"ATTACK\"", "\"attack\""),
            ("        \"cost\": 1", "\"cost\": 2"),
            ("Deal 4", "Deal 5"),
            ("\"type\": \"DAMAGE\"", "\"kind\": \"PIERCE\""),
            ("Thorn Whip+", "Bramble Lash"),
            ("\"cost\": 1,", "\"cost\": 1, \"note\": \"keep me\","),
            ("\"cost\": 1,", "\"cost\": 3, \"cost\": 1,"),
            ("\"thorn_whip\"", "\"ThornWhip\""),
        ] {
            assert_eq!(fix_all(&document(&sample_with(old, new))).text, sample_with(old, new));
        }
    }
}
