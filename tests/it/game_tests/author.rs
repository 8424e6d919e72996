//! Someone who has the cards open in an editor, and runs the game's tests from there.
#![cfg(unix)]

use serde_json::json;

use super::*;
use crate::support::checkout::CARDS;
use crate::support::client::{Client, Connection, list, slice, usual_capabilities};
use crate::support::wait_until;

pub struct Author<'g> {
    pub client: Client,
    game: &'g Folder,
    pub uri: String,
}

impl<'g> Author<'g> {
    pub fn new(game: &'g Folder) -> Self {
        let mut capabilities = usual_capabilities();
        capabilities["workspace"]["applyEdit"] = true.into();
        capabilities["window"] = json!({ "showMessage": {} });
        let connection = Connection::with_patience(&mut program(game), std::time::Duration::from_secs(600));
        let mut client = Client::initialize(connection, json!({ "capabilities": capabilities }));
        client.open(&game.uri(CARDS), &game.read(CARDS));
        Self { client, game, uri: game.uri(CARDS) }
    }

    pub fn run(&mut self) {
        self.client
            .request("workspace/executeCommand", json!({ "command": "cards-lsp.runTests", "arguments": [self.uri] }));
    }

    pub fn save(&mut self) {
        self.game.write(CARDS, self.client.text(&self.uri));
        self.client.save(&self.uri);
    }

    /// Each as `"id": title`.
    pub fn lenses(&mut self) -> Vec<String> {
        let lenses = list(self.client.request("textDocument/codeLens", json!({ "textDocument": { "uri": self.uri } })));
        let text = self.client.text(&self.uri);
        let show =
            |lens: &Value| format!("{}: {}", slice(text, &lens["range"]), lens["command"]["title"].as_str().unwrap());
        lenses.iter().map(show).collect()
    }

    pub fn verdict(&mut self) -> Vec<String> {
        wait_until("the run has ended", || !self.lenses()[0].ends_with("Running…"));
        self.lenses()
    }

    pub fn errors(&mut self) -> Vec<Value> {
        self.client.pull(&self.uri).into_iter().filter(|found| found["severity"] == 1).collect()
    }
}
