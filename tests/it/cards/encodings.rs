//! One file as Windows tools and people save it: the same findings, or one more that names the cause.

use serde_json::Value;

use crate::support::client::Client;
use crate::support::{Folder, clean, codes};

const EXAMPLE: &str = include_str!("../../../examples/cards.json");

fn messages(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let message = |finding: &Value| format!("{} {}", finding["code"], finding["message"]);
    Folder::with_cards(bytes).findings().iter().map(message).collect()
}

#[test]
fn line_ends_white_space_and_escapes_change_nothing() {
    for text in [
        EXAMPLE.replace('\n', "\r\n"),
        EXAMPLE.lines().map(|line| line.split("//").next().unwrap().to_owned() + "\r").collect(),
        EXAMPLE.replace('\n', " \t\r\r\n\n"),
        EXAMPLE.replace("  ", "\t").trim_end().into(),
        EXAMPLE.replace("\": ", "\"\n:  "),
        EXAMPLE
            .replace("images/cards/", "images\\/cards\\/")
            .replace('+', "\\u002B")
            .replace("\"cost\"", "\"c\\u006fst\""),
    ] {
        assert_eq!(messages(&text), messages(EXAMPLE), "{text:?}");
    }
}

#[test]
fn other_encodings_add_one_finding_that_names_them() {
    let marked = format!("\u{FEFF}{EXAMPLE}");
    let cases: [(Vec<u8>, &str); 5] = [
        (marked.clone().into(), "byte-order mark"),
        (marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-16"),
        (EXAMPLE.replace("hedge", "hédge").chars().map(|c| c as u8).collect(), "not UTF-8"),
        (EXAMPLE.replacen("  ", "\u{a0} ", 1).into(), "looks like white space"),
        (format!("{EXAMPLE}\u{1a}").into(), "looks like white space"),
    ];
    for (bytes, cause) in cases {
        let (named, others): (Vec<String>, Vec<String>) =
            messages(bytes).into_iter().partition(|message| message.contains(cause));
        assert_eq!((named.len(), others), (1, messages(EXAMPLE)), "{cause}");
    }
}

#[test]
fn a_wide_encoding_that_is_not_decoded_gets_an_error_and_is_never_written() {
    let forms: [Vec<u8>; 4] = [
        EXAMPLE.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        EXAMPLE.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("\u{FEFF}{EXAMPLE}").chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        EXAMPLE.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
    ];
    for bytes in forms {
        let folder = Folder::with_cards(&bytes);
        let run = folder.run(&["check", "--quiet"]);
        assert!(run.status == 1 && run.stdout.contains("Save it as UTF-8"), "{}{}", run.stdout, run.stderr);
        for command in [&["check", "--fix"][..], &["scaffold"]] {
            assert_ne!(folder.run(command).status, 0);
            assert_eq!(std::fs::read(folder.path("cards.json")).unwrap(), bytes);
        }

        // An editor may decode it well, and show us sound cards.
        let mut client = Client::start();
        client.open(&folder.uri("cards.json"), &clean());
        assert_eq!(codes(&client.pull(&folder.uri("cards.json"))), ["encoding"]);
    }
}
