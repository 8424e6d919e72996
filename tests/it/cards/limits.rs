//! Inputs beyond all reason, under a cap of 1 GiB on the program's memory.
#![cfg(target_os = "linux")]

use std::process::Command;

use serde_json::{Value, json};

use crate::support::checkout::{CARDS, EFFECTS, POOL, TEST, cards, checkout, effects};
use crate::support::client::{Client, Connection, list};
use crate::support::{BINARY, Folder, card, clean, codes, file};

const URI: &str = "untitled:cards.json";

fn capped(arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -v 1048576; exec \"$0\" {arguments}"), BINARY]);
    command
}

fn capped_server() -> Client {
    Client::initialize(Connection::spawn(&mut capped("--stdio")), json!({}))
}

/// What `check` finds, which the server must find too.
fn findings(text: &str) -> Vec<Value> {
    let run = Folder::with_cards(text).run_command(&mut capped("check --format json"), "");
    assert_eq!((run.status, run.stderr.as_str()), (1, ""));
    let findings: Vec<Value> = serde_json::from_str(&run.stdout).unwrap();
    let mut client = capped_server();
    client.open(URI, text);
    assert_eq!(codes(&client.pushed(URI)), codes(&findings));
    findings
}

#[test]
fn a_file_of_70_megabytes() {
    let padding = " ".repeat(70_000_000);
    let text = clean() + &padding;
    let run = Folder::with_cards(&text).run_command(&mut capped("check"), "");
    assert_eq!(
        (run.status, run.stderr.as_str()),
        (2, "error: cannot read cards.json: the file is larger than the limit of 64 MiB\n")
    );

    let mut client = capped_server();
    client.open(URI, &text);
    assert_eq!(client.pushed(URI)[0]["message"], "This file is not checked: it is larger than the limit of 64 MiB");
    assert_eq!(client.ask("completion", URI, "\"BL"), json!([]));
    client.replace(URI, &padding, "");
    assert_eq!(client.pushed(URI), [Value::Null; 0]);
}

#[test]
fn endless_standard_input() {
    let run = Folder::new().run_command(&mut capped("check - </dev/zero"), "");
    assert!(run.status == 2 && run.stderr.contains("limit of 64 MiB"), "{}", run.stderr);
}

#[test]
fn a_million_brackets() {
    for start in ["", "{ \"cards\": ", "{ \"cards\": [{ \"effects\": "] {
        let findings = findings(&(start.to_owned() + &"[".repeat(1_000_000)));
        assert_eq!(findings.len(), 1);
        assert!(findings[0]["message"].as_str().unwrap().contains("limit of 64 levels"));
    }
}

#[test]
fn a_hundred_thousand_broken_cards() {
    let cards: String =
        (0..100_000).map(|index| format!("{{ \"id\": \"card_{index}\", \"name\": \"open, \"cost\": [1,\n")).collect();
    let findings = findings(&format!("{{ \"cards\": [\n{cards}] }}"));
    assert_eq!(findings.len(), 1001);
    assert!(findings[..1000].iter().all(|finding| finding["severity"] == "error"));
    assert_eq!(findings[1000]["code"], "too-many-findings");
}

#[test]
fn searches_that_could_start_over_at_every_card() {
    for card in ["{ \"id\": \"a\" /* open\n},\n", " <<<<<<< ours\n"] {
        assert_eq!(findings(&format!("{{ \"cards\": [\n{}", card.repeat(50_000))).len(), 1001);
    }
}

#[test]
fn more_cards_or_values_than_any_valid_file_has() {
    for (text, limit) in [
        (format!("{{ \"cards\": [{}] }}", "0,".repeat(1_100_000)), "1000000 cards"),
        (format!("{{ \"cards\": [{{ \"effects\": [{}] }}] }}", "0,".repeat(300_000)), "200000 values"),
    ] {
        assert!(findings(&text)[0]["message"].as_str().unwrap().contains(limit));
    }
}

#[test]
fn an_absurd_content_length() {
    let mut client = capped_server();
    client.write("Content-Length: 900000000000\r\n\r\n{");
    assert!(client.next_response()["error"]["message"].as_str().unwrap().contains("limit of 192 MiB"));
    assert_eq!(client.pull(URI), [Value::Null; 0]);
}

#[test]
fn findings_piped_into_head_end_quietly() {
    let folder = Folder::with_cards(format!("{{ \"cards\": [{}] }}", "{},\n".repeat(2000)));
    for format in ["human", "json", "github"] {
        let script = format!("(\"$0\" check --format {format}; echo status $? >&2) | head -n 1");
        let run = folder.run_command(Command::new("sh").args(["-c", &script, BINARY]), "");
        assert_eq!((run.stdout.lines().count(), run.stderr.as_str()), (1, "status 1\n"));
    }
}

#[test]
fn formatting_deep_nesting_on_one_line() {
    let deep = format!("{}1{}", "[{\"a\":".repeat(28), "}]".repeat(28));
    for text in [format!("{{\n  \"cards\": [\n    {deep}\n  ]\n}}\n"), format!("{{\"x\":{deep}}}"), deep] {
        let mut client = capped_server();
        client.open(URI, &text);
        let params = json!({ "textDocument": { "uri": URI }, "options": { "tabSize": 2, "insertSpaces": true } });
        assert_eq!(client.request("textDocument/formatting", params), json!([]));
    }
}

#[test]
fn java_that_is_all_comparisons() {
    let game = checkout();
    for unit in [
        "a < b < ",
        "a < b < c; ",
        "a < /*;*/ ",
        "a<b<a<b<a<b<a<b<;",
        "(a) ",
        "a < (b < ",
        "a < b, ",
        "a ? b : ",
        "{ ",
        "a.b<",
        "x -> ",
    ] {
        game.write(EFFECTS, effects("") + &format!("class X {{ int x = {}", unit.repeat(240_000 / unit.len())));
        let run = game.run_command(&mut capped("check"), "");
        assert!(run.status == 0 && run.stderr.contains("EffectType.java cannot be parsed"), "{unit}: {}", run.stderr);
    }
}

#[test]
fn many_missing_pictures_and_many_single_events_among_many_assets() {
    let game = checkout();
    for index in 0..20_000 {
        std::fs::write(game.path(&format!("core/assets/images/cards/tile_{index}.png")), "").unwrap();
    }
    let missing: Vec<String> = (0..260).map(|index| card(&format!("tlie_{index}"))).collect();
    game.write(CARDS, file(&missing));
    let run = game.run_command(&mut capped("check"), "");
    assert_eq!(run.stdout.matches("error[artwork-missing]").count(), 260);

    let (mut client, uri) = (capped_server(), game.uri(CARDS));
    client.open(&uri, &file(&missing[..1]));
    for index in 0..2000 {
        let name = format!("core/assets/images/cards/tlie_{}.png", 1999 - index);
        game.write(&name, "");
        client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": game.uri(&name), "type": 1 }] }));
    }
    assert!(codes(&client.pull(&uri)).contains(&"artwork-size"));
}

#[test]
fn code_actions_in_a_row_of_open_quotes() {
    let quotes = "\"a ".repeat(10_000);
    for text in [
        format!("{{ \"cards\": [{quotes}] }}"),
        format!("{{ \"cards\": [{{ {quotes} }}] }}"),
        format!("{{ \"cards\": [{{ \"name\": {quotes} }}] }}"),
        quotes,
    ] {
        let mut client = capped_server();
        client.open(URI, &text);
        assert!(client.actions(URI, "\"a", Value::Null).len() < 100);
    }
}

#[test]
fn many_references_and_many_edits_to_a_large_buffer() {
    let game = checkout();
    game.write(POOL, format!("{{ \"eligibleCardIds\": [{}] }}", "\"moss_wall\",\n".repeat(30_000)));
    let (mut client, uri, java) = (capped_server(), game.uri(CARDS), game.uri(TEST));
    client.open(&uri, &cards());
    assert_eq!(list(client.ask("references", &uri, "\"moss")).len(), 30_004);

    client.open(&java, &(game.read(TEST) + &"// A long file.\n".repeat(60_000)));
    let start = json!({ "line": 0, "character": 0 });
    let changes = vec![json!({ "range": { "start": start, "end": start }, "text": " " }); 20_000];
    client.notify(
        "textDocument/didChange",
        json!({ "textDocument": { "uri": java, "version": 2 }, "contentChanges": changes }),
    );
    assert!(!codes(&client.pull(&uri)).contains(&"pending-upgrades"));
}
