//! The server's messages, through the real Eclipse LSP4J. `tests/lsp4j/Relay.java` ends at the first that it cannot
//! carry whole, which fails the test.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};

use crate::lsp::intellij::{OPTIONS, start_with};
use crate::support::checkout::{CARDS, POOL};
use crate::support::client::{Connection, list, position};
use crate::support::editor::{Editor, Habit};
use crate::support::game::gradle_game;
use crate::support::java::java;
use crate::support::{BINARY, Folder, codes, wait_until};

const RELAY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lsp4j/Relay.java");

/// `server` behind one relay for each version of LSP4J.
fn relayed(server: &[&str]) -> Command {
    let build = Folder::plain();
    build.write("build.gradle", include_str!("../../lsp4j/build.gradle"));
    build.write("settings.gradle", "");
    let run = build.run_command(Command::new("gradle").args(["--quiet", "printJars"]), "");
    assert!(run.status == 0 && run.stdout.lines().count() == 2, "{}{}", run.stdout, run.stderr);
    let mut command = Command::new("env");
    for jars in run.stdout.lines() {
        command.arg(java().get_program()).args(["-XX:TieredStopAtLevel=1", "-cp", jars, RELAY]);
    }
    command.args(server);
    command
}

/// A request about the whole of the cards, which must have something to say.
#[track_caller]
fn ask_about_file(editor: &mut Editor, method: &str, mut params: Value) -> Vec<Value> {
    params["textDocument"] = json!({ "uri": editor.cards });
    let answer = list(editor.client.request(&format!("textDocument/{method}"), params));
    assert!(!answer.is_empty(), "{method}");
    answer
}

fn lenses(editor: &mut Editor) -> Vec<Value> {
    ask_about_file(editor, "codeLens", json!({})).into_iter().map(|mut lens| lens["command"].take()).collect()
}

#[track_caller]
fn lens(editor: &mut Editor, title: &str) -> Value {
    let lenses = lenses(editor);
    let found = lenses.iter().find(|lens| lens["title"].as_str().unwrap().starts_with(title));
    found.unwrap_or_else(|| panic!("no {title:?} in {lenses:#?}")).clone()
}

#[track_caller]
fn receive(editor: &mut Editor, method: &str) -> Value {
    editor.client.wait_for(|message| message["method"] == method)
}

fn read_and_navigate(editor: &mut Editor, game: &Folder) {
    let (cards, text) = (editor.cards.clone(), game.read(CARDS));
    for (method, needle) in [
        ("hover", "\"DAM"),
        ("hover", "\"images/"),
        ("completion", "\"DAM"),
        ("completion", "\"cards\": ["),
        ("definition", "\"DAM"),
        ("references", "\"thorn_"),
        ("prepareRename", "\"thorn_"),
    ] {
        let answer = editor.client.ask(method, &cards, needle);
        assert!(answer != Value::Null && answer != json!([]), "{method} at {needle}");
    }
    let whole = json!({ "start": position(&text, 0), "end": position(&text, text.len()) });
    let tabs = json!({ "tabSize": 4, "insertSpaces": false });
    editor.type_over("\"cost\": 1", "\"cost\":1");
    for (method, params) in [
        ("documentSymbol", json!({})),
        ("documentLink", json!({})),
        ("inlayHint", json!({ "range": whole })),
        ("selectionRange", json!({ "positions": [position(&text, 40)] })),
        ("formatting", json!({ "options": tabs })),
        ("rangeFormatting", json!({ "options": tabs, "range": whole })),
    ] {
        ask_about_file(editor, method, params);
    }
    editor.undo();
    assert_ne!(editor.client.request("workspace/symbol", json!({ "query": "thorn" })), json!([]));
}

/// Each action on each finding, on an id and outside the cards, resolved as LSP4IJ resolves them.
fn list_actions(editor: &mut Editor) {
    editor.type_over("\"DAMAGE\"", "\"DAMGE\"");
    editor.type_over("\"cost\": 1", "\"cost\": \"1\"");
    let (cards, mut kinds) = (editor.cards.clone(), BTreeSet::new());
    let mut ranges: Vec<Value> = editor.client.pull(&cards).iter().map(|found| found["range"].clone()).collect();
    ranges.extend(["{", "reed_shield"].map(|needle| editor.client.range_of(&cards, needle)));
    for range in ranges {
        for action in editor.client.actions_in(&cards, &range, Value::Null) {
            kinds.insert(editor.client.request("codeAction/resolve", action)["kind"].as_str().unwrap().to_owned());
        }
    }
    assert!(
        ["quickfix", "refactor", "source.fixAll"].iter().all(|kind| kinds.iter().any(|found| found.starts_with(kind))),
        "{kinds:?}"
    );
    editor.undo();
    editor.undo();
}

fn edit_several_files(editor: &mut Editor, game: &Folder) {
    editor.run(json!({ "command": "cards-lsp.newCard", "arguments": ["Peat Wall"] }));
    editor.save_all();
    assert!(game.read(POOL).contains("peat_wall"));
    let answer = editor.rename("peat_wall", "turf_wall");
    assert_eq!(answer["error"], Value::Null);
    editor.finish_rename(&answer);
    editor.save_all();
    assert!(game.read(POOL).contains("turf_wall") && game.path("core/assets/images/cards/turf_wall.png").exists());
    editor.type_over("\"value\": 6", "\"value\": 7");
    editor.run(json!({ "command": "cards-lsp.updateCards" }));
    editor.save_all();
    assert!(game.read(CARDS).contains("Deal 7 damage."));
}

fn run_the_tests(editor: &mut Editor) {
    editor.client.take_all("window/workDoneProgress/create");
    let run = lens(editor, "Tests not run");
    editor.run(run);
    let progress = receive(editor, "window/workDoneProgress/create");
    editor.client.respond(&progress, Value::Null);
    wait_until("the run has ended", || lenses(editor)[0]["title"] != "Running…");
    editor.client.wait_for(|message| message["params"]["value"]["kind"] == "end");
    let cards = editor.cards.clone();
    assert!(codes(&editor.client.pull(&cards)).contains(&"test-fails"));
    editor.client.action(&cards, "\"value\": 7", "Accept the new results");
}

fn use_the_project_commands(editor: &mut Editor, game: &Folder) {
    for title in ["Open the catalogue", "Set up git"] {
        let command = lens(editor, title);
        editor.run(command);
    }
    assert!(game.path(".git/hooks/pre-commit").exists());
    editor.client.send("workspace/executeCommand", json!({ "command": "cards-lsp.mergeAgain" }));
    let question = receive(editor, "window/showMessageRequest");
    editor.client.respond(&question, question["params"]["actions"][1].clone());
    assert_eq!(editor.client.next_response()["error"], Value::Null);
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn every_kind_of_message_passes_through_lsp4j_whole() {
    let game = gradle_game();
    let mut server = relayed(&[BINARY, "--stdio"]);
    server.env("XDG_CACHE_HOME", game.path(".gradle/cache")).env("GIT_CONFIG_GLOBAL", game.path("no-config"));
    let client = start_with(&mut server, json!({ "initializationOptions": OPTIONS.parse::<Value>().unwrap() }));
    let mut editor = Editor::with_client(&game, Habit::HidesItsBuffers, client);

    read_and_navigate(&mut editor, &game);
    list_actions(&mut editor);
    edit_several_files(&mut editor, &game);
    run_the_tests(&mut editor);
    use_the_project_commands(&mut editor, &game);
    game.edit(POOL, "\"thorn_whip\"", "\"thorn_wip\"");
    game.edit("core/src/main/com/csse3200/game/cards/Rarity.java", "COMMON,", "COMMON, MYTHIC,");
    editor.client.report(&game.uri(POOL));
    for method in [
        "client/registerCapability",
        "textDocument/publishDiagnostics",
        "window/logMessage",
        "window/showDocument",
        "window/showMessage",
        "workspace/codeLens/refresh",
        "workspace/diagnostic/refresh",
        "workspace/inlayHint/refresh",
    ] {
        receive(&mut editor, method);
    }
    assert_eq!(editor.client.request("shutdown", Value::Null), Value::Null);
}

#[test]
#[ignore = "needs a JDK and Gradle"]
fn the_relay_stops_at_a_field_that_lsp4j_does_not_know() {
    // `cat` sends each message straight back.
    let mut connection = Connection::spawn(&mut relayed(&["cat"]));
    connection.notify("window/showMessage", json!({ "type": 1, "message": "known" }));
    assert_eq!(connection.read().unwrap()["params"]["message"], "known");
    connection.notify("window/showMessage", json!({ "type": 1, "message": "known", "colour": "red" }));
    assert_eq!(connection.read(), None);
}
