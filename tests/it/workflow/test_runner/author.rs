//! Someone who has the cards open in an editor, and runs the game's tests from there.
#![cfg(unix)]

use serde_json::json;

use super::*;
use crate::support::checkout::CARDS;
use crate::support::client::{Client, Connection, after_action, list, slice, usual_capabilities};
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
        self.command("cards-lsp.runTests");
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

    /// Runs the Accept command, and agrees to what it asks first.
    pub fn accept(&mut self) {
        self.command("cards-lsp.acceptResults");
        self.agree();
    }

    pub fn command(&mut self, name: &str) {
        self.client.request("workspace/executeCommand", json!({ "command": name, "arguments": [self.uri] }));
    }

    pub fn agree(&mut self) {
        let question = self.client.wait_for(|message| message["method"] == "window/showMessageRequest");
        self.client.respond(&question, question["params"]["actions"][0].clone());
        self.make_edit();
    }

    /// Makes and saves the next edit that the server asks for, and waits for the run that follows to begin.
    pub fn make_edit(&mut self) {
        let request = self.client.wait_for(|message| message["method"] == "workspace/applyEdit");
        for change in list(request["params"]["edit"]["documentChanges"].clone()) {
            let file = change["textDocument"]["uri"].as_str().unwrap();
            let name = &file[file.find("core/src").unwrap()..];
            self.game.write(name, after_action(&request["params"], file, &self.game.read(name)));
            self.client.report(file);
        }
        self.client.respond(&request, json!({ "applied": true }));
        wait_until("a run has begun", || !self.lenses()[0].ends_with("Tests not run"));
    }

    /// Shows and saves the files as they now are on disk, as after a git command.
    pub fn reload(&mut self) {
        let shown = self.client.text(&self.uri).to_owned();
        self.game.git(&["ls-files", "core/src"]).lines().for_each(|name| self.client.report(&self.game.uri(name)));
        self.client.replace(&self.uri, &shown, &self.game.read(CARDS));
        self.save();
    }

    pub fn errors(&mut self) -> Vec<Value> {
        self.client.pull(&self.uri).into_iter().filter(|found| found["severity"] == 1).collect()
    }
}
