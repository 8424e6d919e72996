//! A run of the test game's tests, beside Gradle's own. It needs `gradle` on `PATH`, and a JDK.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::connection::Connection;
use crate::session::median;
use crate::{milliseconds, png};

const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/game");
const CARDS: &str = "core/assets/configs/cards.json";
/// The first rounds warm up Gradle's daemon and our JVM, and are not counted.
const WARM_UP: usize = 3;
const ROUNDS: usize = 7;

pub fn print_table() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let cards = copy_game(root);
    let ours = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cards-lsp"));
        command.env("XDG_CACHE_HOME", root.join(".gradle/cache")).current_dir(root);
        command
    };
    let gradle = |flags: &[&str]| {
        time(Command::new(root.join("gradlew")).args([":core:test", "--rerun"]).args(flags).current_dir(root))
    };
    let (theirs, without_report) = (gradle(&[]), gradle(&["-x", "jacocoTestReport"]));
    let command = time(ours().arg("test"));
    let mut editor = Editor::start(&mut ours(), &root.join(CARDS), &cards);
    // No test pins this name. Several compute a result from this value.
    let passing = editor.time_saves(&cards.replace("Moss Wall", "Moss Bank"), "Tests pass");
    let failing = editor.time_saves(&cards.replace("\"FORTIFY\", \"value\": 3", "\"FORTIFY\", \"value\": 4"), "fail");

    println!("| The same tests | Time | Ratio | Without the report |\n|---|--:|--:|--:|");
    for (name, time) in [
        ("`gradlew :core:test --rerun`", theirs),
        ("The same, without JaCoCo's report", without_report),
        ("`cards-lsp test`", command),
        ("Save to \"Tests pass\"", passing),
        ("Save to a failure on its card", failing),
    ] {
        let [ratio, strict] = [theirs, without_report].map(|gradle| gradle.div_duration_f64(time));
        println!("| {name} | {} | {ratio:.1}x | {strict:.1}x |", milliseconds(time));
    }
    println!();
}

/// Returns the cards. The one test that cannot reach them is left out, so that Gradle runs just what we run.
fn copy_game(root: &Path) -> String {
    let files = ignore::WalkBuilder::new(GAME).build().flatten().filter(|entry| entry.path().is_file());
    for file in files.filter(|file| file.file_name() != "DiceTest.java") {
        let copy = root.join(file.path().strip_prefix(GAME).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file.path(), copy).unwrap();
    }
    let cards = fs::read_to_string(root.join(CARDS)).unwrap();
    fs::create_dir_all(root.join("core/assets/images/cards")).unwrap();
    for card in serde_json::from_str::<Value>(&cards).unwrap()["cards"].as_array().unwrap() {
        fs::write(root.join("core/assets").join(card["texturePath"].as_str().unwrap()), png::header(1024, 768))
            .unwrap();
    }
    ["init", "add .", "commit --message=Game"].iter().for_each(|arguments| crate::review::git(root, arguments));
    cards
}

fn time(command: &mut Command) -> Duration {
    warm_median(|_| {
        let started = Instant::now();
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        started.elapsed()
    })
}

fn warm_median(round: impl FnMut(usize) -> Duration) -> Duration {
    let times: Vec<Duration> = (0..WARM_UP + ROUNDS).map(round).collect();
    median(times.into_iter().skip(WARM_UP))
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
            // An author pauses between saves.
            std::thread::sleep(Duration::from_secs(1));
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
