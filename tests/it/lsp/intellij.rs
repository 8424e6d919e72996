//! A client with the capabilities and habits that LSP4IJ's source shows. It is not IntelliJ itself.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::checkout::{CARDS, cards, checkout};
use crate::support::client::{Client, Connection, after_action, list, offset, position};
use crate::support::editor::{Editor, Habit};
use crate::support::{BINARY, Folder, card, codes, file, upgraded_card};

pub const OPTIONS: &str = include_str!("../../../editors/intellij/initializationOptions.json");

fn capabilities() -> Value {
    let (dynamic, refreshes) = (json!({ "dynamicRegistration": true }), json!({ "refreshSupport": true }));
    let formats = json!(["markdown", "plaintext"]);
    json!({
        "workspace": {
            "applyEdit": true,
            "workspaceEdit": { "documentChanges": true, "resourceOperations": ["create", "delete", "rename"] },
            "didChangeWatchedFiles": dynamic,
            "fileOperations": { "didRename": true },
            "diagnostics": refreshes,
            "codeLens": refreshes,
            "inlayHint": refreshes,
        },
        "textDocument": {
            "diagnostic": dynamic,
            "codeAction": { "dynamicRegistration": true, "dataSupport": true, "resolveSupport": { "properties": ["edit"] } },
            "completion": {
                "dynamicRegistration": true,
                "completionItem": { "snippetSupport": true, "labelDetailsSupport": true, "documentationFormat": formats },
            },
            "definition": dynamic,
            "references": dynamic,
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "hover": { "contentFormat": formats },
            "formatting": dynamic,
            "rangeFormatting": dynamic,
            "rename": { "dynamicRegistration": true, "prepareSupport": true },
        },
        "window": { "workDoneProgress": true, "showDocument": { "support": true } },
    })
}

fn start(params: Value) -> Client {
    start_with(&mut Command::new(BINARY), params)
}

pub fn start_with(server: &mut Command, mut params: Value) -> Client {
    params["capabilities"] = capabilities();
    Client::initialize(Connection::spawn(server), params)
}

fn open(folder: &Folder, name: &str) -> (Client, String) {
    let (mut client, uri) = (start(json!({ "clientInfo": { "name": "IntelliJ" } })), folder.uri(name));
    client.open(&uri, &folder.read(name));
    (client, uri)
}

/// What Alt+Enter lists: the quick fixes of a diagnostic at the caret, and the actions of other kinds.
fn menu(client: &mut Client, uri: &str, caret: usize) -> Vec<Value> {
    let text = client.text(uri).to_owned();
    let at = position(&text, caret);
    let is_at_caret = |diagnostic: &Value| {
        (offset(&text, &diagnostic["range"]["start"])..=offset(&text, &diagnostic["range"]["end"])).contains(&caret)
    };
    let diagnostic = client.pull(uri).into_iter().find(is_at_caret);
    let mut ask = |range: &Value, context: Value| {
        list(client.request(
            "textDocument/codeAction",
            json!({ "textDocument": { "uri": uri }, "range": range, "context": context }),
        ))
    };
    let mut menu = diagnostic.map_or(Vec::new(), |diagnostic| {
        ask(&diagnostic["range"], json!({ "diagnostics": [diagnostic], "only": ["quickfix"], "triggerKind": 2 }))
    });
    let others = ask(&json!({ "start": at, "end": at }), json!({ "diagnostics": [], "triggerKind": 2 }));
    menu.extend(others.into_iter().filter(|action| action["kind"] != "quickfix"));
    menu
}

/// Each of `wanted` is in the menu at every third place in the last card, and nothing is there twice.
#[track_caller]
fn assert_everywhere(last_card: &str, wanted: &[&str]) {
    let text = file(&[upgraded_card("first"), last_card.into()]);
    let folder = Folder::with_cards(&text);
    let (mut client, uri) = open(&folder, "cards.json");
    let start = text.find(last_card.trim()).unwrap();
    for caret in (start..=start + last_card.trim().len()).step_by(3) {
        let menu = menu(&mut client, &uri, caret);
        let titles: BTreeSet<&str> = menu.iter().map(|action| action["title"].as_str().unwrap()).collect();
        assert_eq!(titles.len(), menu.len(), "twice at {caret}: {menu:#?}");
        assert!(menu.len() <= 5, "{titles:?}");
        for id in wanted {
            assert!(menu.iter().any(|action| action["data"]["id"] == *id), "no {id} at {caret}: {titles:?}");
        }
    }
}

#[test]
fn the_scaffold_and_the_update_are_anywhere_in_a_card() {
    assert_everywhere(&card("moss_wall"), &["add-upgrade", "add-upgrade-cheaper"]);
    assert_everywhere(&upgraded_card("moss_wall").replace(": 5,", ": 9,"), &["update-card"]);
}

#[test]
fn an_action_that_discards_work_is_only_on_its_key() {
    let text = file(&[upgraded_card("first"), upgraded_card("moss_wall")]).replace("Gain 8 Block", "Gain 9 block");
    let text = text.replace(": 8,", ": 9,");
    let folder = Folder::with_cards(&text);
    let (mut client, uri) = open(&folder, "cards.json");
    let places = [
        ("moss_wall\"", Some("remove-card")),
        ("upgrade", Some("scaffold-again")),
        ("description", Some("rewrite-text")),
        ("9 block", None),
        ("cost", None),
    ];
    for (needle, id) in places {
        let menu = menu(&mut client, &uri, text.rfind(needle).unwrap());
        assert_eq!(menu.iter().map(|action| &action["data"]["id"]).collect::<Vec<_>>(), Vec::from_iter(id), "{needle}");
    }
}

#[test]
fn a_scaffold_taken_away_from_its_diagnostic_is_the_same() {
    let folder = checkout();
    let (mut client, uri) = open(&folder, CARDS);
    let menu = menu(&mut client, &uri, cards().rfind("rarity").unwrap());
    let scaffold = menu.iter().find(|action| action["data"]["id"] == "add-upgrade").unwrap();
    client.send("workspace/executeCommand", scaffold["command"].clone());
    let scaffold = &client.wait_for(|message| message["method"] == "workspace/applyEdit")["params"];
    assert_eq!(
        after_action(scaffold, &uri, &cards()),
        file(&[upgraded_card("reed_shield"), upgraded_card("moss_wall")])
    );
    assert_eq!(scaffold["edit"]["documentChanges"].as_array().unwrap().len(), 2);
}

#[test]
fn tab_stops_with_equal_text_stay_apart() {
    let effects = r#""value": 2, "duration": 0 }, { "type": "HEAL", "value": 2, "duration": 0 }"#;
    let text = file(&[card("moss_wall")])
        .replace(r#""value": 5, "duration": 0 }"#, effects)
        .replace("Gain 5 Block.", "Gain 2 Block. Heal 2 health.")
        .replace(".png\"", ".png\",\n      \"upg\"");
    let folder = Folder::with_cards(&text);
    let mut client = start(json!({ "initializationOptions": OPTIONS.parse::<Value>().unwrap() }));
    client.open(&folder.uri("cards.json"), &text);
    let items = list(client.ask("completion", &folder.uri("cards.json"), "\"upg"));
    let snippet =
        items.iter().find(|item| item["label"] == "upgrade").unwrap()["textEdit"]["newText"].as_str().unwrap();

    // A placeholder's variable is named by its text; a choice is a variable of its own.
    let (mut variables, mut numbers) = (BTreeMap::<&str, BTreeSet<&str>>::new(), BTreeSet::new());
    for stop in snippet.split("${").skip(1).map(|rest| rest.split('}').next().unwrap()) {
        numbers.insert(stop.split([':', '|']).next().unwrap());
        if let Some((number, text)) = stop.split_once(':') {
            variables.entry(text).or_default().insert(number);
        }
    }
    assert!(numbers.len() == 2 && variables == BTreeMap::from([("3", BTreeSet::from(["1"]))]), "{snippet}");
}

#[test]
fn formatting_and_renaming_are_claimed_for_the_cards_alone() {
    let (mut client, _) = open(&checkout(), CARDS);
    for provider in ["documentFormattingProvider", "documentRangeFormattingProvider", "renameProvider"] {
        assert_eq!(client.server[provider], Value::Null);
    }
    let request = client.wait_for(|message| message["method"] == "client/registerCapability");
    let registrations = request["params"]["registrations"].as_array().unwrap();
    for method in ["textDocument/formatting", "textDocument/rangeFormatting", "textDocument/rename"] {
        let registration = registrations.iter().find(|registration| registration["method"] == method).unwrap();
        assert_eq!(registration["registerOptions"]["documentSelector"], json!([{ "pattern": "**/cards.json" }]));
    }
}

#[test]
fn a_picture_that_is_renamed_in_the_ide_is_missed_at_once() {
    let folder = checkout();
    let (mut client, uri) = open(&folder, CARDS);
    assert!(client.server["workspace"]["fileOperations"]["didRename"].is_object());
    assert!(!codes(&client.pull(&uri)).contains(&"artwork-missing"));
    let [old, new] = ["moss_wall", "other"].map(|name| format!("core/assets/images/cards/{name}.png"));
    std::fs::rename(folder.path(&old), folder.path(&new)).unwrap();
    client.notify(
        "workspace/didRenameFiles",
        json!({ "files": [{ "oldUri": folder.uri(&old), "newUri": folder.uri(&new) }] }),
    );
    assert!(codes(&client.pull(&uri)).contains(&"artwork-missing"));
}

fn lens(editor: &mut Editor, command: &str) -> Option<Value> {
    let lenses =
        list(editor.client.request("textDocument/codeLens", json!({ "textDocument": { "uri": editor.cards } })));
    lenses.into_iter().map(|mut lens| lens["command"].take()).find(|found| found["command"] == command)
}

fn editor(game: &Folder) -> Editor<'_> {
    let mut server = Command::new(BINARY);
    server.env("XDG_CACHE_HOME", game.path("cache")).env("GIT_CONFIG_GLOBAL", game.path("no-config"));
    let client = start_with(&mut server, json!({ "initializationOptions": OPTIONS.parse::<Value>().unwrap() }));
    Editor::with_client(game, Habit::HidesItsBuffers, client)
}

#[test]
fn set_up_is_offered_until_it_is_done() {
    let game = checkout().committed();
    let mut editor = editor(&game);
    let offer = lens(&mut editor, "cards-lsp.setUpClone").unwrap();
    let is_in_menu = |editor: &mut Editor| {
        menu(&mut editor.client, &game.uri(CARDS), 0).iter().any(|action| action["command"] == offer)
    };
    assert!(is_in_menu(&mut editor));

    editor.run(offer.clone());
    let message = editor.popups();
    assert!(message.contains("for your terminal is ") && message.contains("pre-commit hook checks"), "{message}");
    assert!(game.read(".git/hooks/pre-commit").contains("check --staged"));
    assert!(game.git(&["check-attr", "merge", CARDS]).ends_with("merge: cards-lsp\n"));
    editor.client.wait_for(|message| message["method"] == "workspace/codeLens/refresh");
    assert!(lens(&mut editor, "cards-lsp.setUpClone").is_none() && !is_in_menu(&mut editor));
}

#[test]
fn set_up_outside_a_repository_is_not_offered_and_says_why_it_fails() {
    let game = checkout();
    let mut editor = editor(&game);
    assert_eq!(lens(&mut editor, "cards-lsp.setUpClone"), None);
    editor.run(json!({ "command": "cards-lsp.setUpClone" }));
    let message = editor.popups();
    assert!(message.starts_with("Cannot set up git: ") && message.contains("repository"), "{message}");
}

#[test]
#[cfg(target_os = "linux")] // Elsewhere a test cannot choose the folder for caches.
fn the_catalogue_opens_in_the_browser_with_unsaved_changes() {
    let game = checkout();
    let mut editor = editor(&game);
    editor.type_over("Moss Wall", "Peat Wall");
    let offer = lens(&mut editor, "cards-lsp.openCatalogue").unwrap();
    let page = "cache/cards-lsp/catalogue.html";
    assert_eq!(editor.run(offer), json!({ "uri": game.uri(page) }));
    let request = editor.client.wait_for(|message| message["method"] == "window/showDocument");
    assert_eq!(request["params"], json!({ "uri": game.uri(page), "external": true }));
    assert!(game.read(page).contains("Peat Wall") && editor.popups().contains(page));
}

#[test]
fn the_template_refuses_a_program_older_than_itself() {
    let flag = concat!("--stdio --min-version ", env!("CARGO_PKG_VERSION"), "\"");
    for template in [
        include_str!("../../../editors/intellij/template.json"),
        include_str!("../../../editors/intellij/installer.json"),
    ] {
        let commands = template.matches("--stdio").count();
        assert!(commands > 0 && template.matches(flag).count() == commands, "raise the version in {template}");
    }
    let mut server = Command::new(BINARY);
    let client = start_with(server.args(["--stdio", "--min-version", env!("CARGO_PKG_VERSION")]), json!({}));
    assert_eq!(client.server["hoverProvider"], true);
    let run = Folder::new().run(&["--stdio", "--min-version", "99.0.0"]);
    assert!(run.status == 2 && run.stderr.contains("needs 99.0.0 or later"), "{}", run.stderr);
}

#[test]
fn a_message_survives_markdown() {
    use pulldown_cmark::{Event, Parser, TagEnd};

    let ids = [r"C:\.cards\<true>", "*fern*"];
    let with_text = |text: &str| file(&ids.map(|id| upgraded_card(&id.replace('\\', r"\\")).replace("Gain 5", text)));
    let game = checkout();
    game.write(CARDS, with_text("Gain 5"));
    let game = game.committed();
    game.write(CARDS, with_text("Gain 4"));
    let client = start(json!({ "capabilities": capabilities(), "initializationOptions": { "lsp4ij": true } }));
    let mut editor = Editor::with_client(&game, Habit::HidesItsBuffers, client);
    editor.run(json!({ "command": "cards-lsp.updateCards", "arguments": [editor.cards] }));
    let message = editor.client.wait_for(|message| message["method"] == "window/showMessage");
    let shown = |event| match event {
        Event::Text(text) => text.to_string(),
        Event::End(TagEnd::Paragraph) => "\n".into(),
        _ => String::new(),
    };
    let rendered: String = Parser::new(message["params"]["message"].as_str().unwrap()).map(shown).collect();
    for id in ids {
        assert!(rendered.lines().any(|line| line.starts_with(&format!("Left `{id}` alone"))), "{rendered}");
    }
}
