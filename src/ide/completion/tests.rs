use super::{Completion, complete};
use crate::cards::diagnostics::SAMPLE;
use crate::cards::syntax::{TabStop, apply_edits};
use crate::testing::{codes, cursor, document, flagged, sample_with, sample_with_ids};

fn completions(marked: &str) -> Vec<Completion> {
    let (text, offset) = cursor(marked);
    complete(&document(&text), offset)
}

fn labels(old: &str, marked: &str) -> Vec<String> {
    let label =
        |completion: Completion| if completion.fits { completion.label } else { format!("({})", completion.label) };
    completions(&sample_with(old, marked)).into_iter().map(label).collect()
}

/// The document that accepting a completion leaves.
#[track_caller]
fn accept(marked: &str, label: &str) -> String {
    let (text, offset) = cursor(marked);
    let completion = completions(marked).into_iter().find(|completion| completion.label == label);
    let completion = completion.unwrap_or_else(|| panic!("{label} is not offered in {marked}"));
    assert!(completion.change.edits[0].span.touches(offset));
    apply_edits(&text, &completion.change.edits).text
}

/// Asserts that accepting `label` in any of the half-typed forms gives the sample back.
#[track_caller]
fn check_restores(old: &str, label: &str, forms: &[&str]) {
    for form in forms {
        assert_eq!(accept(&sample_with(old, form), label), SAMPLE, "{form}");
        assert_eq!(
            accept(&sample_with(old, form).replace('\n', "\r\n"), label),
            SAMPLE.replace('\n', "\r\n"),
            "{form}"
        );
    }
}

#[test]
fn what_fits_comes_first() {
    let effects =
        "DAMAGE PIERCE SUNDER POISON VULNERABLE FEEBLE (BLOCK) (FORTIFY) (HEAL) (STRENGTH) (ENERGY_GAIN) (CLEANSE)";
    // Only these are compared, so that a new effect needs no change here.
    let mut offered = labels("\"DAMAGE\"", "\"$0\"");
    offered.retain(|label| effects.split(' ').any(|known| known == label));
    assert_eq!(offered.join(" "), effects);
    assert_eq!(labels("\"SINGLE_ENEMY\"", "\"$0\""), ["SINGLE_ENEMY", "ALL_ENEMIES", "(SELF)"]);
    assert_eq!(labels("\"ATTACK\"", "$0"), ["ATTACK", "SKILL", "POWER", "STATUS", "CURSE"]);
}

#[test]
fn in_an_upgrade_the_bases_value_comes_first() {
    assert_eq!(labels("          { \"type\": \"VULNERABLE\"", "{ \"type\": \"$0\"")[0], "VULNERABLE");
    assert_eq!(labels("\"Thorn Whip+\"", "\"$0\""), ["Thorn Whip+"]);
    let undescribed = sample_with("\"value\": 6", "\"value\": $0").replace("Deal 6 damage. ", "");
    assert_eq!(completions(&undescribed)[0].label, "4");
    let rare = sample_with("        \"rarity\": \"COMMON\"", "\"rarity\": \"$0").replace("COMMON", "RARE");
    assert_eq!(completions(&rare)[0].label, "RARE");
}

#[test]
fn values_complete_in_half_typed_text() {
    let forms = ["\"$0\"", "\"$0", "\"DA$0", "\"DA$0\"", "DA$0", "$0", "\"PO$0ISON\"", "d$0a"];
    check_restores("\"DAMAGE\"", "DAMAGE", &forms);
    check_restores("\"SINGLE_ENEMY\"", "SINGLE_ENEMY", &forms);
    check_restores(" \"COMMON\"", "COMMON", &["$0"]);
}

#[test]
fn a_value_goes_inside_its_quotes_and_the_comma_is_left_to_the_author() {
    let marked = sample_with("\"COMMON\",", "\"RA$0\"");
    let rare = completions(&marked).into_iter().find(|completion| completion.label == "RARE").unwrap();
    let [edit] = &rare.change.edits[..] else { panic!() };
    assert_eq!([&cursor(&marked).0[edit.span.range()], &edit.new.text, &rare.filter_text], ["RA", "RARE", "RARE"]);
    assert_eq!(accept(&sample_with("\"cost\": 1,", "\"co$0\""), "cost"), sample_with("\"cost\": 1,", "\"cost\": 1"));
}

#[test]
fn keys_complete_with_colon_value_and_the_comma_before() {
    let forms = ["$0", "\"$0\"", "\"$0", "\"ra$0", "ra$0", "\"r$0a\"", "\"r$0\": \"COMMON\""];
    check_restores("\"rarity\": \"COMMON\"", "rarity", &forms);
    check_restores(", \"duration\": 2 }", "duration", &[", $0 }", ", \"$0 }", ", \"d$0\" }", " $0 }", " \"d$0\" }"]);
    check_restores("\"type\": \"DAMAGE\"", "type", &["$0", "\"$0\"", "\"t$0", "ty$0"]);
    check_restores("\"Thorn Whip+\",\n        \"cost\": 1", "cost", &["\"Thorn Whip+\"\n        \"$0\""]);
}

#[test]
fn only_missing_keys_are_offered() {
    assert_eq!(labels("\"cost\": 1,", "$0"), ["cost", "lore"]);
    assert_eq!(labels("\"name\": \"Thorn Whip+\",", "\"$0\""), ["name"]);
    assert_eq!(labels("\"effects\": [", "\"effects\": [{$0},"), ["type", "value", "duration"]);
}

#[test]
fn whole_effects() {
    let vulnerable = r#"{ "type": "VULNERABLE", "value": 1, "duration": 2 }"#;
    check_restores(vulnerable, "VULNERABLE", &["$0", "vul$0", "\"$0\""]);
    check_restores(&format!(",\n        {vulnerable}"), "VULNERABLE", &["\n        $0"]);
    let first = accept(&sample_with("\"effects\": [", "\"effects\": [$0"), "SUNDER");
    assert!(first.contains(r#"[{ "type": "SUNDER", "value": 3, "duration": 0 },"#));
}

#[test]
fn what_the_description_says_is_offered_first() {
    let card = |rest: &str| {
        format!(r#"{{ "cards": [{{ "target": "SELF", "description": "You heal 9 hp. +4 Block.", {rest} }}] }}"#)
    };
    let effects = |marked: &str, label| {
        assert_eq!(completions(&card(marked))[0].label, label);
        serde_json::from_str::<serde_json::Value>(&accept(&card(marked), label)).unwrap()["cards"][0]["effects"].clone()
    };
    let [heal, block] = [("HEAL", 9), ("BLOCK", 4)]
        .map(|(name, value)| serde_json::json!({ "type": name, "value": value, "duration": 0 }));
    assert_eq!(effects(r#""effects": [$0]"#, "HEAL"), serde_json::json!([heal]));
    assert_eq!(effects(&format!(r#""effects": [{heal}, $0]"#), "BLOCK"), serde_json::json!([heal, block]));
    assert_eq!(effects(r#""effects": $0"#, "effects"), serde_json::json!([heal, block]));
}

#[test]
fn whole_cards_are_valid_wherever_they_go() {
    let two = sample_with_ids(&["\"a\"", "\"b\""]);
    let places = [
        "$0".to_owned(),
        "{ $0 }".into(),
        "{ \"cards\": [$0] }".into(),
        two.replacen("[\n", "[\n    $0\n", 1),
        two.replace("    },\n    {", "    },\n    ca$0\n    {"),
        two.replace("    }\n  ]", "    }\n    $0\n  ]"),
        two.replace("    }\n  ]", "    }\n    ca$0\n  ]"),
    ];
    for place in places {
        assert!(!completions(&place).is_empty(), "{place}");
        for completion in completions(&place) {
            let text = accept(&place, &completion.label);
            assert_eq!(codes(&flagged(&document(&text))), [""; 0], "{text}");
        }
    }
}

#[test]
fn nothing_is_offered_in_comments_prose_or_after_a_quote() {
    for (old, marked) in [
        ("\"cost\": 1,", "\"cost\": 1, // $0"),
        ("\"cost\": 1,", "/* $0 */"),
        ("Deal 4", "Now $0"),
        ("\"COMMON\",", "\"CO note: keep$0"),
        ("\"ATTACK\"", "\"ATTACK\"$0"),
        ("\"cards\"", "\"other\": { \"type\": \"$0\" }, \"cards\""),
    ] {
        assert_eq!(labels(old, marked), [""; 0], "{marked}");
    }
}

#[test]
fn what_follows_the_cursor_is_neither_lost_nor_doubled() {
    for comment in ["// note", "/* note */", "// say \"hi\"", "// a, b: \""] {
        let with = |value: &str| sample_with("\"COMMON\",", &format!("{value}, {comment}"));
        for typed in ["\"RA$0", "RA$0", "\"$0", "$0", "\"R$0A"] {
            assert_eq!(accept(&with(typed), "RARE"), with("\"RARE\""));
        }
    }
    check_restores("\"cost\": 1,", "cost", &["$0: 1,", "$0,", "co$0,", "\"co$0: 1,", "\"$0\","]);
    let second = accept(&sample_with("0 },", "0 }, $0,"), "SUNDER");
    assert!(second.contains("0 }, { \"type\": \"SUNDER\", \"value\": 3, \"duration\": 0 },\n"), "{second}");
}

#[test]
fn an_accepted_value_is_not_left_selected() {
    for (old, marked) in [("\"Thorn Whip\"", "\"Tho$0\""), ("\"cost\": 1", "\"cost\": $0"), ("\"ATTACK\"", "$0")] {
        assert_eq!(completions(&sample_with(old, marked))[0].change.edits[0].new.stops(), [], "{marked}");
    }
    assert_eq!(labels("\"value\": 6", "\"value\": 1$0"), [""; 0]);
}

#[test]
fn a_new_card_has_lore_where_its_neighbours_do() {
    let has_lore = |text: &str| {
        let completion = completions(&text.replace("    }\n  ]", "    },\n    $0\n  ]")).remove(0);
        completion.change.edits[0].new.stops().iter().any(|(stop, _)| *stop == TabStop::Optional("lore".into()))
    };
    assert!(!has_lore(SAMPLE) && has_lore(&sample_with("\"cost\"", "\"lore\": \"Old.\", \"cost\"")));
}
