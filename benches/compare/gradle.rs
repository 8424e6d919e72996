//! A run of a full-size game's tests, beside Gradle's own. It needs `gradle` on `PATH`, and a JDK.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::connection::Connection;
use crate::full_size_game::{CARDS, add_feature, copy_game};
use crate::milliseconds;
use crate::review::git;
use crate::session::median;

/// With the test game's own, these make the real game's 2,700 tests.
const CLASSES: usize = 333;
/// The first round warms up Gradle's daemon or learns what the tests use, and is not counted.
const ROUNDS: usize = 5;
/// An author thinks between saves, and the next JVMs start meanwhile.
const PAUSE: Duration = Duration::from_secs(6);

pub fn print_table() {
    let folder = tempfile::tempdir().unwrap();
    let (root, path) = (&folder.path().join("game"), &folder.path().join("game").join(CARDS));
    let cards = copy_game(root);
    let gradle = || time(Command::new(root.join("gradlew")).args([":core:test", "--rerun"]).current_dir(root), 0);
    (0..CLASSES).for_each(|number| add_feature(root, number));
    ["init", "add .", "commit --message=Game"].iter().for_each(|arguments| git(root, arguments));

    let ours = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cards-lsp"));
        command.args(arguments).env("XDG_CACHE_HOME", folder.path().join("cache")).current_dir(root);
        command
    };
    let command_after = |text: &str, status: i32| {
        warm_median(|round| {
            fs::write(path, format!("{text}{}", "\n".repeat(round))).unwrap();
            time(&mut ours(&["test"]), status)
        })
    };
    // No test pins this name. Several compute a result from each of these values.
    let renamed = cards.replace("Moss Wall", "Moss Bank");
    let raised = raise(&cards, "FORTIFY", 3);
    let three_raised = raise(&raise(&raised, "HEAL", 4), "POISON", 4);

    let mut rows = vec![("`gradlew :core:test --rerun`", warm_median(|_| gradle()))];
    rows.push(("`cards-lsp test`, when they pass", command_after(&renamed, 0)));
    rows.push(("`cards-lsp test`, to a failure on its card", command_after(&raised, 1)));
    fs::write(path, &cards).unwrap();
    let mut editor = Editor::start(&mut ours(&[]), path, &cards);
    rows.push(("Save to \"Tests pass\"", editor.time_saves(&renamed, "Tests pass")));
    rows.push(("Save to a failure on its card", editor.time_saves(&raised, "fail")));
    drop(editor);
    let accept = |_| {
        git(root, "checkout .");
        time(&mut ours(&["test"]), 0);
        fs::write(path, &three_raised).unwrap();
        time(&mut ours(&["test", "--update"]), 0)
    };
    rows.push(("`cards-lsp test --update` for three cards", warm_median(accept)));
    let after_pull = |round: usize| {
        add_feature(root, CLASSES + round);
        let battle = root.join("core/src/main/com/csse3200/game/combat/Battle.java");
        let method = format!("  static void rest{round}() {{}}\n\n  public void endTurn()");
        fs::write(&battle, fs::read_to_string(&battle).unwrap().replace("  public void endTurn()", &method)).unwrap();
        time(&mut ours(&["test"]), 0)
    };
    rows.push(("`cards-lsp test` after a pull", warm_median(after_pull)));

    println!("| With {CLASSES} more test classes | Time | Ratio |\n|---|--:|--:|");
    for (name, time) in &rows {
        println!("| {name} | {} | {:.1}x |", milliseconds(*time), rows[0].1.div_duration_f64(*time));
    }
    println!();
}

fn raise(cards: &str, effect: &str, value: u32) -> String {
    let [old, new] = [value, value + 1].map(|value| format!("\"{effect}\", \"value\": {value}"));
    assert!(cards.contains(&old));
    cards.replacen(&old, &new, 1)
}

fn time(command: &mut Command, status: i32) -> Duration {
    let started = Instant::now();
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
    started.elapsed()
}

fn warm_median(round: impl FnMut(usize) -> Duration) -> Duration {
    let times: Vec<Duration> = (0..=ROUNDS).map(round).collect();
    median(times.into_iter().skip(1))
}

struct Editor {
    connection: Connection,
    uri: Url,
}

impl Editor {
    fn start(server: &mut Command, cards: &Path, text: &str) -> Self {
        let mut connection = Connection::with_patience(server, Duration::from_secs(600));
        let uri = Url::from_file_path(cards).unwrap();
        connection.request(
            "initialize",
            json!({ "capabilities": { "workspace": { "codeLens": { "refreshSupport": true } } } }),
        );
        connection.notify("initialized", json!({}));
        let item = json!({ "uri": uri, "languageId": "json", "version": 0, "text": text });
        connection.notify("textDocument/didOpen", json!({ "textDocument": item }));
        connection.request("workspace/executeCommand", json!({ "command": "cards-lsp.runTests" }));
        let mut editor = Self { connection, uri };
        editor.wait_for_lens("Tests pass");
        editor
    }

    fn time_saves(&mut self, text: &str, verdict: &str) -> Duration {
        warm_median(|round| {
            let (text, document) =
                (format!("{text}{}", "\n".repeat(round)), json!({ "uri": self.uri, "version": round }));
            self.connection.notify(
                "textDocument/didChange",
                json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
            );
            std::thread::sleep(PAUSE);
            fs::write(self.uri.to_file_path().unwrap(), text).unwrap();
            let started = Instant::now();
            self.connection.notify("textDocument/didSave", json!({ "textDocument": document }));
            self.wait_for_lens(verdict);
            started.elapsed()
        })
    }

    /// As an editor does, it asks for the lenses again each time that the server says they have changed.
    fn wait_for_lens(&mut self, wanted: &str) {
        let is_refresh = |message: &Value| message["method"] == "workspace/codeLens/refresh";
        loop {
            self.connection.inbox.clear();
            let lenses =
                self.connection.request("textDocument/codeLens", json!({ "textDocument": { "uri": self.uri } }));
            if lenses[0]["command"]["title"].as_str().unwrap().contains(wanted) {
                return;
            }
            if !self.connection.inbox.iter().any(is_refresh) {
                while !is_refresh(&self.connection.read().expect("the verdict never came")) {}
            }
        }
    }
}
