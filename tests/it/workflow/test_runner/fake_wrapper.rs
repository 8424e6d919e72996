//! How the wrapper is started and ended. A script stands in for it, so these need no JDK, and run on Windows too.

use serde_json::json;

use super::*;
use crate::support::checkout::CARDS;
use crate::support::client::{Client, Connection, list, usual_capabilities};
use crate::support::game::game;
use crate::support::wait_until;

const WRAPPER: &str = if cfg!(windows) { "gradlew.bat" } else { "gradlew" };
const COMPLAINS: &str = if cfg!(windows) {
    "@echo off\r\necho %* >arguments\r\necho JAVA_HOME is not set 1>&2\r\nexit /b 1\r\n"
} else {
    "echo \"$@\" >arguments\necho JAVA_HOME is not set >&2\nexit 1\n"
};
/// Its child makes the file `alive` again and again, for as long as it lives.
const GOES_ON: &str = if cfg!(windows) {
    "@echo off\r\nif \"%1\"==\"child\" goto again\r\ncmd /c gradlew.bat child\r\n:again\r\necho yes>alive\r\ngoto again\r\n"
} else {
    "while :; do echo yes >alive; sleep 0.02; done &\nwait\n"
};

/// As javac speaks on a Chinese system. `cat` and `type` pass the bytes on as they are.
const SPEAKS_CHINESE: &str =
    if cfg!(windows) { "@type words 1>&2\r\n@exit /b 1\r\n" } else { "cat words >&2\nexit 1\n" };

fn with_wrapper(script: &str) -> Folder {
    let folder = Folder::new();
    folder.write(CARDS, game().read(CARDS));
    folder.write(WRAPPER, script);
    folder.committed()
}

fn server(game: &Folder, options: Value) -> (Client, String) {
    let params = json!({ "capabilities": usual_capabilities(), "initializationOptions": options });
    let mut client = Client::initialize(Connection::spawn(&mut program(game)), params);
    client.open(&game.uri(CARDS), &game.read(CARDS));
    (client, game.uri(CARDS))
}

fn ask_to_run(client: &mut Client) {
    client.request("workspace/executeCommand", json!({ "command": "cards-lsp.runTests" }));
}

fn next_message(client: &mut Client) -> String {
    client.wait_for(|message| message["method"] == "window/showMessage")["params"]["message"].to_string()
}

#[test]
fn the_wrapper_is_started_by_test_alone_and_its_complaint_is_passed_on() {
    let game = with_wrapper(COMPLAINS);
    game.run(&["check"]);
    assert!(!game.path("arguments").exists());
    assert_cannot_run(&game, &[], "JAVA_HOME is not set Install the JDK");
    assert!(game.read("arguments").contains("cardsLspDescribe"));

    game.write(WRAPPER, "");
    assert_cannot_run(&game, &[], "without describing the tests");
    game.remove(WRAPPER);
    assert_cannot_run(&game, &[], "there is no Gradle wrapper");
}

#[test]
fn a_compile_error_is_found_in_any_language() {
    let game = with_wrapper(SPEAKS_CHINESE);
    game.write("words", "Battle.java:12: 错误: 找不到符号\n* What went wrong:\n> Compilation failed\n");
    assert_cannot_run(&game, &[], "the Java does not compile: Battle.java:12: 错误: 找不到符号");
}

#[test]
fn the_wrapper_and_its_children_end_with_the_server() {
    let game = with_wrapper(GOES_ON);
    let (mut client, _) = server(&game, json!({}));
    ask_to_run(&mut client);
    wait_until("the wrapper runs", || game.path("alive").exists());
    client.input = None;
    while client.read().is_some() {}
    wait_until("the wrapper's child has ended", || {
        let _ = std::fs::remove_file(game.path("alive"));
        std::thread::sleep(std::time::Duration::from_millis(500));
        !game.path("alive").exists()
    });
}

#[test]
fn only_the_authors_command_starts_the_first_run_and_never_in_an_untrusted_folder() {
    let game = with_wrapper(COMPLAINS);
    let titles = |client: &mut Client, uri: &str| -> Vec<Value> {
        let lenses = list(client.request("textDocument/codeLens", json!({ "textDocument": { "uri": uri } })));
        lenses.iter().map(|lens| lens["command"]["title"].clone()).collect()
    };
    let (mut client, uri) = server(&game, json!({ "git": false }));
    ask_to_run(&mut client);
    assert!(next_message(&mut client).contains("not trusted"));
    assert_eq!(titles(&mut client, &uri), [""; 0]);

    for runs_on_save in [true, false] {
        let (mut client, uri) = server(&game, json!({ "runTestsOnSave": runs_on_save }));
        client.save(&uri);
        assert_eq!(titles(&mut client, &uri), ["Tests not run"]);
        let for_a_hook = client.actions(&uri, "{", json!(["source"]));
        assert!(for_a_hook.iter().all(|action| action["data"]["id"] != "run-tests"));
        assert!(!game.path("arguments").exists());

        let run = client.action(&uri, "{", "Run the game's tests");
        client.request("workspace/executeCommand", run["command"].clone());
        assert!(next_message(&mut client).contains("JAVA_HOME is not set"));
        assert_eq!(titles(&mut client, &uri), ["Tests could not run"]);

        client.replace(&uri, "{", " {");
        ask_to_run(&mut client);
        assert!(next_message(&mut client).contains("save cards.json first"));
        client.replace(&uri, " {", "{");
        game.remove("arguments");
        client.save(&uri);
        if runs_on_save {
            assert!(next_message(&mut client).contains("JAVA_HOME is not set"));
            game.remove("arguments");
        } else {
            assert_eq!(titles(&mut client, &uri), ["Tests not run"]);
        }
    }
}

#[test]
fn cards_with_a_syntax_error_are_never_run() {
    let game = with_wrapper(COMPLAINS);
    let (mut client, uri) = server(&game, json!({}));
    ask_to_run(&mut client);
    next_message(&mut client);
    game.remove("arguments");
    client.replace(&uri, "\"cost\": 1", "\"cost\": ");
    game.write(CARDS, client.text(&uri));
    client.save(&uri);
    ask_to_run(&mut client);
    assert!(next_message(&mut client).contains("the cards have a syntax error"));
    assert!(!game.path("arguments").exists());
}

#[test]
fn typing_during_an_accept_says_that_it_is_cancelled() {
    let game = with_wrapper(GOES_ON);
    let mut capabilities = usual_capabilities();
    capabilities["workspace"]["applyEdit"] = true.into();
    let mut client =
        Client::initialize(Connection::spawn(&mut program(&game)), json!({ "capabilities": capabilities }));
    client.open(&game.uri(CARDS), &game.read(CARDS));
    client.request("workspace/executeCommand", json!({ "command": "cards-lsp.acceptResults" }));
    wait_until("the wrapper runs", || game.path("alive").exists());
    client.replace(&game.uri(CARDS), "{", " {");
    assert!(next_message(&mut client).contains("Accepting the new results was cancelled"));
    client.input = None;
    while client.read().is_some() {}
}

#[cfg(unix)]
#[test]
fn a_child_of_the_wrapper_that_holds_its_output_is_not_waited_for() {
    let game = with_wrapper("while [ -f gradlew ]; do sleep 0.1; done &\necho JAVA_HOME is not set >&2\nexit 1\n");
    assert_cannot_run(&game, &[], "JAVA_HOME is not set");
}

#[cfg(unix)]
#[test]
fn a_jdk_that_is_too_new_gives_way_to_an_older_one_or_to_advice() {
    let script = "echo \"$JAVA_HOME\" >>homes\ncase $JAVA_HOME in *temurin*) exit 0;; esac\n\
        echo Unsupported class file major version 69 >&2\nexit 1\n";
    let game = with_wrapper(script);
    let run =
        || game.run_command(program(&game).arg("test").env("HOME", game.path("home")).env("JAVA_HOME", "new"), "");
    // This machine's own JDKs are refused too.
    assert!(run().stderr.contains("Java 25 is too new for the game's Gradle, and no older JDK was found"));

    for (name, version) in [("openjdk-26", "26"), ("temurin-21", "21.0.5"), ("corretto-1.8", "1.8.0_432")] {
        game.write(&format!("home/.jdks/{name}/release"), format!("JAVA_VERSION=\"{version}\"\n"));
        game.write(&format!("home/.jdks/{name}/bin/javac"), "");
    }
    game.remove("homes");
    (0..2).for_each(|_| assert!(run().stderr.contains("without describing the tests")));
    let chosen = game.path("home/.jdks/temurin-21").display().to_string();
    assert_eq!(game.read("homes"), format!("new\n{chosen}\n{chosen}\n"));
}
