//! An editor that carries out actions, with the habits of a real one.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Folder;
use super::checkout::CARDS;
use super::client::{Client, apply, usual_capabilities};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Habit {
    /// It opens each file that it edits, as VS Code does, and Neovim and Helix with our settings.
    ShowsItsBuffers,
    /// It edits other files in memory and says nothing, as LSP4IJ does.
    HidesItsBuffers,
    /// The same, and it has not run the action's command yet.
    IsSlowWithCommands,
    /// It opens each file, and sends its changes only when it saves, as Neovim does after a pause.
    IsSlowWithChanges,
}

pub struct Editor<'g> {
    pub client: Client,
    pub cards: String,
    game: &'g Folder,
    habit: Habit,
    /// By URI.
    buffers: HashMap<String, String>,
}

impl<'g> Editor<'g> {
    pub fn open(game: &'g Folder, habit: Habit) -> Self {
        let mut capabilities = usual_capabilities();
        capabilities["workspace"]["didChangeWatchedFiles"] = json!({ "dynamicRegistration": true });
        capabilities["workspace"]["workspaceEdit"]["resourceOperations"] = json!(["create", "rename"]);
        capabilities["workspace"]["workspaceEdit"]["changeAnnotationSupport"] = json!({});
        let (mut client, cards) = (Client::with(capabilities), game.uri(CARDS));
        client.open(&cards, &game.read(CARDS));
        Self { client, buffers: HashMap::from([(cards.clone(), game.read(CARDS))]), cards, game, habit }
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

    pub fn carry_out(&mut self, action: &Value) {
        if let Some(edit) = action.get("edit") {
            self.apply(edit);
        }
        assert!(action.get("disabled").is_none(), "{action}");
        if action["command"].is_object() && self.habit != Habit::IsSlowWithCommands {
            self.client.request("workspace/executeCommand", action["command"].clone());
        }
    }

    pub fn apply(&mut self, edit: &Value) {
        for change in edit["documentChanges"].as_array().expect("no edit") {
            if let (Some(from), Some(to)) = (change["oldUri"].as_str(), change["newUri"].as_str()) {
                std::fs::rename(path_of(from), path_of(to)).unwrap();
            }
            let Some(uri) = change["textDocument"]["uri"].as_str() else { continue };
            let is_new = !self.buffers.contains_key(uri);
            let old =
                self.buffers.remove(uri).unwrap_or_else(|| std::fs::read_to_string(path_of(uri)).unwrap_or_default());
            let new = apply(&old, change["edits"].as_array().unwrap());
            if is_new && matches!(self.habit, Habit::ShowsItsBuffers | Habit::IsSlowWithChanges) {
                self.client.open(uri, &old);
            }
            if self.habit == Habit::ShowsItsBuffers {
                self.client.replace(uri, &old, &new);
            }
            self.buffers.insert(uri.into(), new);
        }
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
            self.client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": uri, "type": 2 }] }));
        }
    }

    pub fn text(&self, name: &str) -> String {
        self.buffers.get(&self.game.uri(name)).cloned().unwrap_or_else(|| self.game.read(name))
    }

    /// The URIs of the buffers whose text the server cannot know.
    pub fn unshown(&self) -> Vec<&str> {
        let is_shown = |uri: &str, text: &str| match self.habit {
            Habit::ShowsItsBuffers | Habit::IsSlowWithChanges => self.client.text(uri) == text,
            _ => uri == self.cards || std::fs::read_to_string(path_of(uri)).is_ok_and(|saved| saved == text),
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
