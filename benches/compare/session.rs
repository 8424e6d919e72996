//! One server with one file open, and the timing of what is typed into it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use tower_lsp::lsp_types::Url;

use crate::connection::{Connection, frame};
use crate::schema::schema;

pub enum Server {
    Ours,
    Peer { script: PathBuf, schema: Value },
}

pub struct Session {
    connection: Connection,
    text: String,
    uri: Url,
    version: u64,
    _folder: Option<TempDir>,
}

pub fn median(times: impl Iterator<Item = Duration>) -> Duration {
    let mut times: Vec<Duration> = times.collect();
    times.sort();
    times[times.len() / 2]
}

impl Server {
    /// `PEER_SCHEMA` names a schema file to give it instead of ours.
    pub fn peer() -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peer");
        let script = folder.join("node_modules/vscode-langservers-extracted/bin/vscode-json-language-server");
        if !script.exists() {
            let install = Command::new("npm").args(["ci", "--silent"]).current_dir(folder).status();
            assert!(install.is_ok_and(|status| status.success()), "`npm ci` failed in benches/peer");
        }
        let given =
            std::env::var_os("PEER_SCHEMA").map(|path| serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap());
        Self::Peer { script, schema: given.unwrap_or_else(schema) }
    }
}

impl Session {
    /// Also gives the time from starting the process to the file's first diagnostics.
    pub fn start(server: &Server, text: &str) -> (Self, Duration) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("cards.json");
        std::fs::write(&path, text).unwrap();
        let (session, time) = Self::start_on(server, &path, text);
        (Self { _folder: Some(folder), ..session }, time)
    }

    pub fn start_on(server: &Server, path: &Path, text: &str) -> (Self, Duration) {
        let uri = Url::from_file_path(path).unwrap();
        let document = json!({ "uri": uri, "languageId": "json", "version": 0, "text": text });
        let open = frame(
            &json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": { "textDocument": document } })
                .to_string(),
        );

        let started = Instant::now();
        let mut connection = match server {
            Server::Ours => Connection::spawn(&mut Command::new(env!("CARGO_BIN_EXE_cards-lsp"))),
            Server::Peer { script, .. } => Connection::spawn(Command::new("node").arg(script).arg("--stdio")),
        };
        connection.request(
            "initialize",
            json!({ "processId": null, "rootUri": null, "capabilities": { "textDocument": { "diagnostic": {} } } }),
        );
        connection.notify("initialized", json!({}));
        if let Server::Peer { schema, .. } = server {
            let settings = json!({ "json": { "validate": { "enable": true }, "schemas": [{ "fileMatch": ["cards.json"], "schema": schema }] } });
            connection.notify("workspace/didChangeConfiguration", json!({ "settings": settings }));
        }
        connection.write(&open);
        connection.request("textDocument/diagnostic", json!({ "textDocument": { "uri": uri } }));
        let elapsed = started.elapsed();
        (Self { connection, text: text.into(), uri, version: 0, _folder: None }, elapsed)
    }

    /// The position after the first `needle` of the middle card.
    pub fn position_after(&self, needle: &str) -> Value {
        self.position_from(self.text.len() / 2, needle)
    }

    /// Turns a value of 1 or more into 0 and back, so that both servers must find an error.
    pub fn type_digits(&mut self, count: usize) -> Duration {
        let at = self.position_after("\"DAMAGE\", \"value\": ");
        let mut counts = [0; 2];
        let time = median((0..count).map(|index| {
            let (time, findings) = self.keystroke(&at, 1, ["0", "1"][index % 2]);
            counts[index % 2] = findings.iter().filter(|finding| finding["range"]["start"] == at).count();
            time
        }));
        assert_eq!(counts, [1, 0], "the diagnostics do not follow the text");
        time
    }

    /// Only typing the brace is timed, not taking it back.
    pub fn type_braces(&mut self, count: usize) -> Duration {
        let at = self.position_after("\"cost\": 1,");
        median((0..count).map(|_| {
            let (time, findings) = self.keystroke(&at, 0, "{");
            assert!(!findings.is_empty(), "the diagnostics do not follow the text");
            self.keystroke(&at, 1, "");
            time
        }))
    }

    pub fn type_far_apart(&mut self, count: usize) -> Duration {
        let places = [0, self.text.rfind("\"id\"").unwrap()].map(|from| self.position_from(from, "\"cost\": "));
        median((0..count).map(|index| self.keystroke(&places[index % 2], 1, "1").0))
    }

    /// Types in the comment that another file starts with, and then pulls the cards' diagnostics.
    pub fn type_in_comment(&mut self, path: &Path) -> Duration {
        let (uri, text) = (Url::from_file_path(path).unwrap(), std::fs::read_to_string(path).unwrap());
        let document = json!({ "uri": uri, "languageId": "", "version": 0, "text": text });
        self.connection.notify("textDocument/didOpen", json!({ "textDocument": document }));
        let at = json!({ "line": 0, "character": 3 });
        median((1..200).map(|version| {
            let changes = json!([{ "range": { "start": at, "end": at }, "text": "a" }]);
            let change = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": changes });
            self.after("textDocument/didChange", change).0
        }))
    }

    pub fn save(&mut self) -> Duration {
        median((0..50).map(|_| self.after("textDocument/didSave", json!({ "textDocument": { "uri": self.uri } })).0))
    }

    /// Changes the first card's name, which tests pin, and back. The answer waits for the Java.
    pub fn assert_tests_are_read(&mut self) {
        let at = self.position_from(0, "\"name\": \"");
        assert!(self.keystroke(&at, 1, "K").1.iter().any(|finding| finding["code"] == "test-expects"));
        assert_eq!(self.keystroke(&at, 1, "N").1, [] as [Value; 0]);
    }

    pub fn time(&mut self, method: &str, mut params: Value) -> Duration {
        params["textDocument"] = json!({ "uri": self.uri });
        median((0..500).map(|_| {
            let started = Instant::now();
            self.connection.request(&format!("textDocument/{method}"), params.clone());
            started.elapsed()
        }))
    }

    /// A memory figure of the server's process, by its name in Linux's `/proc`.
    pub fn megabytes(&self, name: &str) -> f64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.connection.child.lock().unwrap().id())).unwrap();
        let line = status.lines().find(|line| line.starts_with(name)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
    }

    fn position_from(&self, from: usize, needle: &str) -> Value {
        let card = from + self.text[from..].find("\"id\"").unwrap();
        let before = &self.text[..card + self.text[card..].find(needle).unwrap() + needle.len()];
        json!({ "line": before.matches('\n').count(), "character": before.len() - before.rfind('\n').map_or(0, |index| index + 1) })
    }

    fn keystroke(&mut self, at: &Value, replaced: u64, text: &str) -> (Duration, Vec<Value>) {
        self.version += 1;
        let end = json!({ "line": at["line"], "character": at["character"].as_u64().unwrap() + replaced });
        let changes = json!([{ "range": { "start": at, "end": end }, "text": text }]);
        let change = json!({ "textDocument": { "uri": self.uri, "version": self.version }, "contentChanges": changes });
        self.after("textDocument/didChange", change)
    }

    /// The time from sending a notification to having parsed fresh diagnostics.
    fn after(&mut self, method: &str, params: Value) -> (Duration, Vec<Value>) {
        let pull = json!({ "textDocument": { "uri": self.uri } });
        let started = Instant::now();
        self.connection.notify(method, params);
        let mut report = self.connection.request("textDocument/diagnostic", pull);
        (started.elapsed(), serde_json::from_value(report["items"].take()).unwrap())
    }
}
