//! A small editor: it keeps its documents' text, and speaks in UTF-16 positions.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};
use std::process::Command;

use serde_json::{Value, json};

pub use super::connection::{Connection, frame};
use super::{BINARY, codes};

pub struct Client {
    connection: Connection,
    pub server: Value,
    documents: HashMap<String, (i64, String)>,
}

/// What VS Code can do, but with pushed diagnostics and without snippets.
pub fn usual_capabilities() -> Value {
    json!({
        "workspace": { "workspaceEdit": { "documentChanges": true, "resourceOperations": ["create"] } },
        "textDocument": {
            "codeAction": { "disabledSupport": true },
            "hover": { "contentFormat": ["markdown"] },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "completion": { "completionItem": { "documentationFormat": ["markdown"] } },
        },
    })
}

pub fn position(text: &str, offset: usize) -> Value {
    let line_start = text[..offset].rfind('\n').map_or(0, |index| index + 1);
    json!({ "line": text[..offset].matches('\n').count(), "character": text[line_start..offset].encode_utf16().count() })
}

pub fn offset(text: &str, position: &Value) -> usize {
    let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
    let start: usize = lines.map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(position["character"].as_u64().unwrap() as usize).collect();
    start + String::from_utf16(&units).unwrap().len()
}

pub fn slice<'t>(text: &'t str, range: &Value) -> &'t str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

pub fn apply(text: &str, edits: &[Value]) -> String {
    let mut edits: Vec<&Value> = edits.iter().collect();
    edits.sort_by_key(|edit| offset(text, &edit["range"]["start"]));
    let mut result = text.to_owned();
    for edit in edits.iter().rev() {
        let range = offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
        result.replace_range(range, edit["newText"].as_str().unwrap());
    }
    result
}

pub fn list(value: Value) -> Vec<Value> {
    serde_json::from_value(value).unwrap()
}

impl Client {
    pub fn start() -> Self {
        Self::with(usual_capabilities())
    }

    pub fn with(capabilities: Value) -> Self {
        Self::initialize(Connection::spawn(&mut Command::new(BINARY)), json!({ "capabilities": capabilities }))
    }

    pub fn initialize(mut connection: Connection, params: Value) -> Self {
        let server = connection.request("initialize", params)["capabilities"].take();
        connection.notify("initialized", json!({}));
        Self { connection, server, documents: HashMap::new() }
    }

    pub fn text(&self, uri: &str) -> &str {
        &self.documents[uri].1
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        self.documents.insert(uri.into(), (1, text.into()));
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "languageId": "json", "version": 1, "text": text } }),
        );
    }

    pub fn close(&mut self, uri: &str) {
        self.documents.remove(uri);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    }

    pub fn save(&mut self, uri: &str) {
        self.notify("textDocument/didSave", json!({ "textDocument": { "uri": uri } }));
    }

    /// Types over the first `old`.
    pub fn replace(&mut self, uri: &str, old: &str, new: &str) {
        let range = self.range_of(uri, old);
        let (version, text) = self.documents.get_mut(uri).unwrap();
        *version += 1;
        *text = text.replacen(old, new, 1);
        let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": [{ "range": range, "text": new }] });
        self.notify("textDocument/didChange", params);
    }

    pub fn range_of(&self, uri: &str, needle: &str) -> Value {
        let text = self.text(uri);
        let start = text.find(needle).unwrap_or_else(|| panic!("no {needle:?} in {text}"));
        json!({ "start": position(text, start), "end": position(text, start + needle.len()) })
    }

    /// A request with the cursor just after the first `needle`.
    pub fn ask(&mut self, method: &str, uri: &str, needle: &str) -> Value {
        let position = self.range_of(uri, needle)["end"].take();
        let mut params = json!({ "textDocument": { "uri": uri }, "position": position });
        match method {
            "completion" => params["context"] = json!({ "triggerKind": 1 }),
            "references" => params["context"] = json!({ "includeDeclaration": true }),
            _ => {}
        }
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn pull(&mut self, uri: &str) -> Vec<Value> {
        list(self.request("textDocument/diagnostic", json!({ "textDocument": { "uri": uri } }))["items"].take())
    }

    /// Waits for a message from the server, and takes it out of the inbox.
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.inbox.iter().position(&is_wanted) {
                return self.inbox.remove(index);
            }
            let message = self.read().unwrap_or_else(|| panic!("the server ended; it had sent {:#?}", self.inbox));
            self.inbox.push(message);
        }
    }

    /// Answers one of the server's requests.
    pub fn respond(&mut self, request: &Value, result: Value) {
        self.write(&frame(&json!({ "jsonrpc": "2.0", "id": request["id"], "result": result }).to_string()));
    }

    /// The server's messages with this method so far. Two round trips make sure that none is still on its way.
    pub fn take_all(&mut self, method: &str) -> Vec<Value> {
        for _ in 0..2 {
            self.request("workspace/symbol", json!({ "query": "no such card" }));
        }
        self.inbox.extract_if(.., |message| message["method"] == method).collect()
    }

    /// A hover is answered only once the server has read the game's Java.
    pub fn wait_for_java(&mut self, uri: &str) {
        self.ask("hover", uri, "");
    }

    pub fn is_open(&self, uri: &str) -> bool {
        self.documents.contains_key(uri)
    }

    /// Tells of a change on disk, as a file watcher does.
    pub fn report(&mut self, uri: &str) {
        self.notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": uri, "type": 2 }] }));
    }

    /// The next diagnostics that are pushed for a file, at its present version if it is open.
    pub fn pushed(&mut self, uri: &str) -> Vec<Value> {
        let version = json!(self.documents.get(uri).map(|(version, _)| version));
        let mut message =
            self.wait_for(|message| message["params"]["uri"] == uri && message["params"]["version"] == version);
        list(message["params"]["diagnostics"].take())
    }

    /// Waits until just these are pushed. The end of the Java's first reading may push the earlier ones again.
    pub fn wait_for_codes(&mut self, uri: &str, expected: &[&str]) {
        while codes(&self.pushed(uri)) != expected {}
    }

    pub fn actions(&mut self, uri: &str, needle: &str, only: Value) -> Vec<Value> {
        let range = self.range_of(uri, needle);
        self.actions_in(uri, &range, only)
    }

    pub fn actions_in(&mut self, uri: &str, range: &Value, only: Value) -> Vec<Value> {
        let params =
            json!({ "textDocument": { "uri": uri }, "range": range, "context": { "diagnostics": [], "only": only } });
        list(self.request("textDocument/codeAction", params))
    }

    /// The action at the first `needle` whose title starts with `title`.
    pub fn action(&mut self, uri: &str, needle: &str, title: &str) -> Value {
        let actions = self.actions(uri, needle, Value::Null);
        let found = actions.iter().find(|action| action["title"].as_str().unwrap().starts_with(title));
        found.unwrap_or_else(|| panic!("no {title:?} in {actions:#?}")).clone()
    }
}

/// `text` after an action's edits to `uri`.
pub fn after_action(action: &Value, uri: &str, text: &str) -> String {
    let changes = action["edit"]["documentChanges"].as_array().unwrap();
    let change =
        changes.iter().find(|change| change["textDocument"]["uri"] == uri).expect("the action leaves that file alone");
    apply(text, change["edits"].as_array().unwrap())
}

impl Deref for Client {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

impl DerefMut for Client {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.connection
    }
}
