//! Work that the server does as a job, or puts off until an action is picked.

use serde_json::{Value, json};

use crate::support::checkout::*;
use crate::support::client::{Client, after_action, usual_capabilities};
use crate::support::{card, clean, file, upgraded_card};

fn resolving(properties: &[&str]) -> Value {
    let mut capabilities = usual_capabilities();
    capabilities["textDocument"]["codeAction"]["resolveSupport"] = json!({ "properties": properties });
    capabilities
}

#[test]
fn actions_on_the_whole_file_are_built_when_they_are_picked_however_large() {
    let (mut client, uri) = (Client::with(resolving(&["edit"])), "untitled:cards");
    assert_eq!(client.server["codeActionProvider"]["resolveProvider"], true);
    let ids: Vec<String> = (0..500).map(|index| format!("reed_{index}")).collect();
    let sound = file(&ids.iter().map(|id| card(id)).collect::<Vec<_>>());
    let upgraded = file(&ids.iter().map(|id| upgraded_card(id)).collect::<Vec<_>>());
    for (text, title, expected) in [
        (&sound, "Add every missing upgrade", &upgraded),
        (&sound.replace("\"cost\"", "cost"), "Apply all safe fixes", &sound),
    ] {
        client.open(uri, text);
        let listed = client.action(uri, "{", title);
        assert!(listed["edit"].is_null() && listed["command"].is_null());
        assert_eq!(after_action(&client.request("codeAction/resolve", listed), uri, text), *expected);
    }

    let complete = client.action(uri, "\"reed_7\"", "Add upgrade");
    assert_eq!(client.request("codeAction/resolve", complete.clone()), complete);
    let listed = client.action(uri, "{", "Apply all safe fixes");
    client.replace(uri, "{", " {");
    let outdated = client.request("codeAction/resolve", listed);
    assert!(outdated["edit"].is_null() && outdated["disabled"]["reason"].as_str().unwrap().contains("has changed"));
    client.open(uri, &clean());
    assert!(client.actions(uri, "\"cost\"", Value::Null).iter().all(|action| action["data"]["id"] != "fix-all"));
}

#[test]
fn a_hook_that_asks_for_fix_all_gets_its_edit_at_once() {
    let (game, mut capabilities) = (checkout(), resolving(&["edit", "command"]));
    capabilities["workspace"]["applyEdit"] = true.into();
    game.write(TEST, pending(&["reed_shield", "moss_wall"]));
    let (mut client, uri) = (Client::with(capabilities), game.uri(CARDS));
    client.open(&uri, &cards());
    let fix_all = client.actions(&uri, "{", json!(["source.fixAll"])).remove(0);
    assert_eq!(after_action(&fix_all, &game.uri(TEST), &game.read(TEST)), pending(&["moss_wall"]));
}

/// These put a shell script in the place of git.
#[cfg(unix)]
mod with_a_slow_git {
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Command, Stdio};

    use super::*;
    use crate::support::client::{Connection, list};
    use crate::support::{BINARY, Folder, is_running, wait_until};

    /// It logs each call. While the file `hold` exists it waits, in a child whose id is in the file `child`.
    const GIT: &str = r#"#!/bin/sh
here=$(dirname "$0")
echo "$*" >>"$here/calls"
if [ -e "$here/hold" ]; then
  while [ -e "$here/hold" ]; do sleep 0.02; done &
  echo $! >"$here/child"
  wait
fi
PATH=$REAL_PATH exec git "$@"
"#;

    struct SlowGit(Folder);

    impl SlowGit {
        fn new() -> Self {
            let folder = Folder::new();
            folder.write("git", GIT);
            folder.write("calls", "");
            std::fs::set_permissions(folder.path("git"), std::fs::Permissions::from_mode(0o755)).unwrap();
            Self(folder)
        }

        fn held() -> Self {
            let git = Self::new();
            git.0.write("hold", "");
            git
        }

        fn command(&self) -> Command {
            let (mut command, path) = (Command::new(BINARY), std::env::var("PATH").unwrap());
            command.env("PATH", format!("{}:{path}", self.0.path("").display())).env("REAL_PATH", path);
            command
        }

        fn server(&self, capabilities: Value, folder: &Folder) -> (Client, String) {
            let mut client =
                Client::initialize(Connection::spawn(&mut self.command()), json!({ "capabilities": capabilities }));
            client.open(&folder.uri("cards.json"), &folder.read("cards.json"));
            (client, folder.uri("cards.json"))
        }

        fn calls(&self) -> usize {
            self.0.read("calls").lines().count()
        }

        fn wait_until_its_child_is(&self, wanted: &str) {
            let id = || std::fs::read_to_string(self.0.path("child")).unwrap_or_default();
            wait_until(&format!("git's child is {wanted}"), || is_running(&id()) == (wanted == "running"));
        }
    }

    fn in_conflict() -> Folder {
        let folder = Folder::with_cards(file(&[card("a")])).committed();
        let add = |id: &'static str| move |folder: &Folder| folder.write("cards.json", file(&[card("a"), card(id)]));
        folder.diverge(add("fern"), add("sedge"));
        assert_eq!(folder.try_git(&["merge", "theirs"]).status, 1);
        folder
    }

    #[test]
    fn a_completion_does_not_wait_for_git_and_the_job_shows_its_progress() {
        let (git, folder) = (SlowGit::held(), Folder::with_cards(clean()).committed());
        let (mut client, uri) = git.server(json!({ "window": { "workDoneProgress": true } }), &folder);
        client.replace(&uri, "\"cost\": 1", "\"cost\": 2");
        let changes = client.send("cards-lsp/changes", json!({ "uri": uri }));
        let create = client.wait_for(|message| message["method"] == "window/workDoneProgress/create");
        client.respond(&create, Value::Null);
        let is_progress = |kind: &'static str| {
            let token = create["params"]["token"].clone();
            move |message: &Value| message["params"]["token"] == token && message["params"]["value"]["kind"] == kind
        };
        client.wait_for(is_progress("begin"));
        assert!(!list(client.ask("completion", &uri, "\"BL")).is_empty());

        git.0.remove("hold");
        let answer = client.next_response();
        assert!(answer["id"] == changes && answer["result"].as_str().unwrap().contains("1 → 2"), "{answer}");
        client.wait_for(is_progress("end"));
    }

    #[test]
    fn every_way_of_stopping_ends_git_and_its_children() {
        type Stop = fn(&mut Client, u64);
        let stops: [Stop; 4] = [
            |client, id| client.notify("$/cancelRequest", json!({ "id": id })),
            |client, _| {
                let create = client.wait_for(|message| message["method"] == "window/workDoneProgress/create");
                client.notify("window/workDoneProgress/cancel", json!({ "token": create["params"]["token"] }));
            },
            |client, _| _ = client.send("shutdown", Value::Null),
            |client, _| client.input = None,
        ];
        for stop in stops {
            let (git, folder) = (SlowGit::held(), Folder::with_cards(clean()).committed());
            let (mut client, uri) = git.server(json!({ "window": { "workDoneProgress": true } }), &folder);
            let id = client.send("cards-lsp/catalogue", json!({ "uri": uri }));
            git.wait_until_its_child_is("running");
            stop(&mut client, id);
            let answer = client.next_response();
            assert_eq!((&answer["id"], &answer["error"]["code"]), (&json!(id), &json!(-32800)));
            git.wait_until_its_child_is("gone");
            assert_eq!(git.calls(), 1);
        }
    }

    #[test]
    fn a_signal_to_a_command_ends_git_too() {
        let (git, folder) = (SlowGit::held(), Folder::with_cards(clean()).committed());
        let mut command =
            git.command().arg("changes").current_dir(folder.path("")).stderr(Stdio::null()).spawn().unwrap();
        git.wait_until_its_child_is("running");
        Command::new("sh").args(["-c", &format!("kill -INT {}", command.id())]).status().unwrap();
        assert_eq!(command.wait().unwrap().code(), None);
        git.wait_until_its_child_is("gone");
    }

    #[test]
    fn git_runs_when_the_merge_is_picked_and_never_on_a_cursor_move() {
        let (folder, merged) = (in_conflict(), file(&["a", "fern", "sedge"].map(card)));
        let mut applying = usual_capabilities();
        applying["workspace"]["applyEdit"] = true.into();
        for capabilities in [resolving(&["edit"]), applying, usual_capabilities()] {
            let git = SlowGit::new();
            let (mut client, uri) = git.server(capabilities, &folder);
            let (range, context) = (client.range_of(&uri, "<<<"), json!({ "diagnostics": [], "triggerKind": 2 }));
            let params = json!({ "textDocument": { "uri": uri }, "range": range, "context": context });
            let listed = client.request("textDocument/codeAction", params)[0].take();
            assert_eq!(git.calls(), 0);

            let built = if listed["data"]["id"] != "merge" {
                client.action(&uri, "<<<", "Merge by card")
            } else if listed["command"].is_object() {
                client.send("workspace/executeCommand", listed["command"].clone());
                client.wait_for(|message| message["method"] == "workspace/applyEdit")["params"].take()
            } else {
                client.request("codeAction/resolve", listed)
            };
            assert_eq!(after_action(&built, &uri, client.text(&uri)), merged);
        }
    }

    #[test]
    fn a_merge_is_dropped_if_the_author_types_while_git_runs() {
        let (git, folder) = (SlowGit::held(), in_conflict());
        let (mut client, uri) = git.server(resolving(&["edit"]), &folder);
        let listed = client.action(&uri, "<<<", "Merge by card");
        client.send("codeAction/resolve", listed);
        git.wait_until_its_child_is("running");
        client.replace(&uri, "{", "\n{");
        client.pull(&uri);
        git.0.remove("hold");
        assert_eq!(client.next_response()["error"]["code"], -32801);
    }
}
