//! An editor that carries out actions, with the habits of a real one.

use std::collections::HashMap;
use std::process::Command;

use serde_json::{Value, json};

use super::checkout::CARDS;
use super::client::{Client, Connection, apply, position, usual_capabilities};
use super::{BINARY, Folder};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Habit {
    /// It opens each file that it edits, as VS Code does, and Neovim and Helix with our settings.
    ShowsItsBuffers,
    /// It edits other files in memory and says nothing, as LSP4IJ does.
    HidesItsBuffers,
    /// It opens each file, and sends its changes only when it saves, as Neovim does after a pause.
    IsSlowWithChanges,
}

/// How an edit to several files gets made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// The editor lacks `workspace/applyEdit`. It makes the action's edit, and then runs its command.
    Edit,
    /// The server asks for the edit in `workspace/applyEdit`.
    ApplyEdit,
}

pub struct Editor<'g> {
    pub client: Client,
    pub cards: String,
    /// While this is set, it answers `workspace/applyEdit` with `applied: false`.
    pub refuses: bool,
    game: &'g Folder,
    habit: Habit,
    /// By URI.
    buffers: HashMap<String, String>,
    /// For each edit so far, the edit that takes it back.
    undo_stack: Vec<Value>,
}

impl<'g> Editor<'g> {
    pub fn open(game: &'g Folder, habit: Habit) -> Self {
        Self::open_with(game, habit, Route::Edit)
    }

    pub fn open_with(game: &'g Folder, habit: Habit, route: Route) -> Self {
        let mut capabilities = usual_capabilities();
        capabilities["workspace"]["applyEdit"] = json!(route == Route::ApplyEdit);
        capabilities["workspace"]["didChangeWatchedFiles"] = json!({ "dynamicRegistration": true });
        capabilities["workspace"]["workspaceEdit"]["resourceOperations"] = json!(["create", "rename"]);
        capabilities["workspace"]["workspaceEdit"]["changeAnnotationSupport"] = json!({});
        let options = json!({ "lsp4ij": habit == Habit::HidesItsBuffers && route == Route::ApplyEdit });
        let params = json!({ "capabilities": capabilities, "initializationOptions": options });
        Self::with_client(game, habit, Client::initialize(Connection::spawn(&mut Command::new(BINARY)), params))
    }

    pub fn with_client(game: &'g Folder, habit: Habit, mut client: Client) -> Self {
        let cards = game.uri(CARDS);
        client.open(&cards, &game.read(CARDS));
        let buffers = HashMap::from([(cards.clone(), game.read(CARDS))]);
        Self { client, buffers, cards, game, habit, refuses: false, undo_stack: Vec::new() }
    }

    pub fn action(&mut self, id: &str, title: &str) -> Value {
        self.client.action(&self.cards, &format!("\"{id}\""), title)
    }

    /// Takes the action on a card whose title starts with `title`.
    pub fn take(&mut self, id: &str, title: &str) {
        let action = self.action(id, title);
        self.carry_out(&action);
    }

    /// The whole answer, with its result or its error.
    pub fn rename(&mut self, old: &str, new: &str) -> Value {
        let position = self.client.range_of(&self.cards, &format!("\"{old}"))["end"].take();
        self.client.call(
            "textDocument/rename",
            json!({ "textDocument": { "uri": self.cards }, "position": position, "newName": new }),
        )
    }

    /// Makes a rename's edit, whether it is the answer or comes in a request of its own.
    pub fn finish_rename(&mut self, answer: &Value) {
        match answer["result"].get("documentChanges") {
            Some(_) if self.refuses => {}
            Some(_) => self.apply(&answer["result"]),
            None => {
                let request = self.client.wait_for(|message| message["method"] == "workspace/applyEdit");
                self.answer(&request);
            }
        }
    }

    pub fn carry_out(&mut self, action: &Value) {
        assert!(action.get("disabled").is_none(), "{action}");
        match action.get("edit") {
            Some(_) if self.refuses => return,
            Some(edit) => self.apply(edit),
            None => {}
        }
        if action["command"].is_object() {
            self.run(action["command"].clone());
        }
    }

    /// Runs a command of the server's, makes the edits that it asks for, and gives its result.
    pub fn run(&mut self, mut command: Value) -> Value {
        command.as_object_mut().unwrap().remove("title");
        let id = self.client.send("workspace/executeCommand", command);
        let is_response = |message: &Value| message["id"] == id && message["method"].is_null();
        loop {
            let mut message =
                self.client.wait_for(|message| is_response(message) || message["method"] == "workspace/applyEdit");
            if is_response(&message) {
                assert_eq!(message["error"], Value::Null);
                return message["result"].take();
            }
            self.answer(&message);
        }
    }

    /// Presses Ctrl+. and Enter at the first `needle`, and gives the title.
    pub fn take_first(&mut self, needle: &str) -> String {
        let menu = self.client.actions(&self.cards, needle, Value::Null);
        assert!(menu.len() <= 5 && menu[0]["isPreferred"] == true, "{menu:#?}");
        self.carry_out(&menu[0]);
        menu[0]["title"].as_str().unwrap().into()
    }

    /// The messages that have popped up since the last call.
    pub fn popups(&mut self) -> String {
        let popups = self.client.take_all("window/showMessage");
        popups.iter().map(|popup| format!("{}\n", popup["params"]["message"].as_str().unwrap())).collect()
    }

    /// Answers a `workspace/applyEdit`.
    pub fn answer(&mut self, request: &Value) {
        if !self.refuses {
            self.apply(&request["params"]["edit"]);
        }
        self.client.respond(request, json!({ "applied": !self.refuses }));
    }

    /// Types over the first `old` in the cards.
    pub fn type_over(&mut self, old: &str, new: &str) {
        let edits = json!([{ "range": self.client.range_of(&self.cards, old), "newText": new }]);
        self.apply(&json!({ "documentChanges": [{ "textDocument": { "uri": self.cards }, "edits": edits }] }));
    }

    /// Takes the last edit back, in every file that it changed.
    pub fn undo(&mut self) {
        if let Some(edit) = self.undo_stack.pop() {
            self.apply(&edit);
            self.undo_stack.pop();
        }
    }

    /// The author opens the tab of each file that the editor has hidden.
    pub fn show_all(&mut self) {
        for (uri, text) in &self.buffers {
            if !self.client.is_open(uri) {
                self.client.open(uri, text);
            }
        }
    }

    pub fn apply(&mut self, edit: &Value) {
        let mut inverse = Vec::new();
        for change in edit["documentChanges"].as_array().expect("no edit") {
            if let (Some(from), Some(to)) = (change["oldUri"].as_str(), change["newUri"].as_str()) {
                std::fs::rename(path_of(from), path_of(to)).unwrap();
                inverse.push(json!({ "oldUri": to, "newUri": from }));
            }
            let Some(uri) = change["textDocument"]["uri"].as_str() else { continue };
            let is_new = !self.buffers.contains_key(uri);
            let old =
                self.buffers.remove(uri).unwrap_or_else(|| std::fs::read_to_string(path_of(uri)).unwrap_or_default());
            let new = apply(&old, change["edits"].as_array().unwrap());
            let whole = json!({ "start": position(&new, 0), "end": position(&new, new.len()) });
            inverse.push(json!({ "textDocument": { "uri": uri }, "edits": [{ "range": whole, "newText": old }] }));
            if is_new && matches!(self.habit, Habit::ShowsItsBuffers | Habit::IsSlowWithChanges) {
                self.client.open(uri, &old);
            }
            if self.habit != Habit::IsSlowWithChanges && self.client.is_open(uri) {
                self.client.replace(uri, &old, &new);
            }
            self.buffers.insert(uri.into(), new);
        }
        self.undo_stack.push(json!({ "documentChanges": inverse }));
        // Every editor sends the cards. Neovim does so last, when it has opened the other files.
        let (sent, cards) = (self.client.text(&self.cards).to_owned(), &self.buffers[&self.cards]);
        if sent != *cards {
            self.client.replace(&self.cards, &sent, cards);
        }
    }

    pub fn save_all(&mut self) {
        for (uri, text) in &self.buffers {
            if self.habit == Habit::IsSlowWithChanges {
                let sent = self.client.text(uri).to_owned();
                self.client.replace(uri, &sent, text);
            }
            std::fs::write(path_of(uri), text).unwrap();
            self.client.report(uri);
        }
    }

    /// Reads each buffer from the disk again, as an editor does after git has changed its files.
    pub fn reload(&mut self) {
        for (uri, text) in &mut self.buffers {
            let saved = std::fs::read_to_string(path_of(uri)).unwrap();
            if saved != *text {
                self.client.replace(uri, text, &saved);
                *text = saved;
            }
            self.client.report(uri);
        }
        self.undo_stack.clear();
    }

    pub fn text(&self, name: &str) -> String {
        self.buffers.get(&self.game.uri(name)).cloned().unwrap_or_else(|| self.game.read(name))
    }

    /// The URIs of the buffers whose text the server cannot know.
    pub fn unshown(&self) -> Vec<&str> {
        let is_shown = |uri: &str, text: &str| {
            if self.client.is_open(uri) {
                self.client.text(uri) == text
            } else {
                std::fs::read_to_string(path_of(uri)).is_ok_and(|saved| saved == text)
            }
        };
        self.buffers.iter().filter(|(uri, text)| !is_shown(uri, text)).map(|(uri, _)| uri.as_str()).collect()
    }

    pub fn messages(&mut self) -> String {
        self.client.pull(&self.cards).iter().map(|finding| format!("{}\n", finding["message"])).collect()
    }
}

fn path_of(uri: &str) -> std::path::PathBuf {
    tower_lsp::lsp_types::Url::parse(uri).unwrap().to_file_path().unwrap()
}
