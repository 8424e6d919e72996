//! `check --fix`, `--diff` and the actions on a whole file.

use std::fs;

use serde_json::{Value, json};

use crate::support::client::{Client, after_action};
use crate::support::{Folder, card, clean, codes, file, upgraded_card};

const URI: &str = "untitled:cards.json";

/// With CRLF, a comment, and one mistake that no safe fix corrects.
fn fixed() -> String {
    clean().replace("\"SELF\",", "\"SELF\", // é").replace("\"SKILL\"", "\"SKIL\"").replace('\n', "\r\n")
}

fn sloppy() -> String {
    fixed().replace("\"SELF\",", "SELF").replace("\"value\": 5", "\"value\": \"5\"").replace("Shield+", "Shield")
}

#[test]
fn fixing_twice_equals_once_and_reports_what_remains() {
    let folder = Folder::with_cards(format!("\u{FEFF}{}", sloppy()));
    for expected in ["Applied 5 fixes to cards.json\n", ""] {
        let run = folder.run(&["check", "--fix", "--format", "json"]);
        assert_eq!((run.status, run.stderr.as_str()), (1, expected));
        assert_eq!(codes(&serde_json::from_str::<Vec<_>>(&run.stdout).unwrap()), ["unknown-value"]);
        assert_eq!(folder.read("cards.json"), fixed());
    }
}

#[test]
fn diff_changes_nothing() {
    let folder = Folder::with_cards(sloppy());
    let diff = folder.run(&["check", "--diff"]).stdout;
    assert!(
        diff.starts_with("--- cards.json\n+++ cards.json\n") && diff.contains("+      \"target\": \"SELF\", // é\r\n"),
        "{diff}"
    );
    assert_eq!(folder.read("cards.json"), sloppy());
}

#[test]
fn standard_input_is_fixed_to_standard_output() {
    let run = Folder::new().run_with_input(&["check", "--fix", "-"], &sloppy());
    assert_eq!(run.stdout, fixed());
    assert!(run.stderr.contains("unknown-value"));
}

#[test]
fn utf16_is_converted_and_a_code_page_is_never_written_over() {
    let utf16: Vec<u8> = format!("\u{FEFF}{}", fixed()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = Folder::with_cards(utf16);
    assert!(folder.findings()[0]["message"].as_str().unwrap().contains("UTF-16"));
    folder.run(&["check", "--fix"]);
    assert_eq!(folder.read("cards.json"), fixed());

    let latin1: Vec<u8> = sloppy().chars().map(|c| c as u8).collect();
    folder.write("cards.json", &latin1);
    let run = folder.run(&["check", "--fix"]);
    assert!(run.status == 2 && run.stderr.contains("would be lost") && run.stdout.contains("warning[encoding]"));
    assert_eq!(fs::read(folder.path("cards.json")).unwrap(), latin1);
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_file_whole() {
    let text = file(&["a", "b", "c", "d"].map(upgraded_card)).replace("\"SELF\"", "SELF");
    let folder = Folder::with_cards(&text);
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" check --fix";
    let run = folder.run_command(std::process::Command::new("sh").args(["-c", script, crate::support::BINARY]), "");
    assert!(
        run.status == 2 && run.stderr.starts_with("error: cannot write cards.json; it is unchanged"),
        "{}",
        run.stderr
    );
    assert_eq!(folder.read("cards.json"), text);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    folder.write("real.json", sloppy());
    fs::set_permissions(folder.path("real.json"), fs::Permissions::from_mode(0o664)).unwrap();
    symlink("real.json", folder.path("cards.json")).unwrap();
    folder.run(&["check", "--fix"]);
    assert_eq!(folder.read("real.json"), fixed());
    assert_eq!(fs::metadata(folder.path("real.json")).unwrap().permissions().mode() & 0o777, 0o664);
    assert!(folder.path("cards.json").is_symlink());
}

#[test]
fn the_editor_applies_the_same_safe_fixes() {
    let mut client = Client::start();
    client.open(URI, &sloppy());
    let actions = client.actions(URI, "{", json!(["source.fixAll"]));
    assert_eq!(actions.len(), 1);
    assert_eq!(after_action(&actions[0], URI, &sloppy()), fixed());
    assert_eq!(client.action(URI, "SELF", "Use double quotes")["data"]["safe"], true);
    assert_eq!(client.action(URI, "SKIL", "Change to `SKILL`")["data"]["safe"], false);
}

#[test]
fn every_missing_upgrade_at_once() {
    let mut client = Client::start();
    client.open(URI, &file(&[card("a"), upgraded_card("b"), card("c")]));
    for (needle, only) in [("{", Value::Null), ("\"cost\"", json!(["source"]))] {
        let action = client.actions(URI, needle, only).pop().unwrap();
        assert_eq!(after_action(&action, URI, client.text(URI)), file(&["a", "b", "c"].map(upgraded_card)));
    }
}
