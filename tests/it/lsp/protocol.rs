//! The protocol's rough edges: bad frames, odd clients, and messages that arrive in a rush.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::client::{Client, Connection, frame, list, slice};
use crate::support::{BINARY, Folder, card, clean, codes, file};

const URI: &str = "untitled:cards.json";

fn spawn() -> Connection {
    Connection::spawn(&mut Command::new(BINARY))
}

/// The exit status, once the output has ended.
fn status(connection: &mut Connection) -> i32 {
    while connection.read().is_some() {}
    connection.child.lock().unwrap().wait().unwrap().code().unwrap()
}

fn message(id: Option<u32>, method: &str, params: Value) -> String {
    let mut message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
    id.inspect(|id| message["id"] = json!(id));
    frame(&message.to_string())
}

fn change(version: usize, range: [u64; 4], text: &str) -> Value {
    let range = json!({ "start": { "line": range[0], "character": range[1] }, "end": { "line": range[2], "character": range[3] } });
    json!({ "textDocument": { "uri": URI, "version": version }, "contentChanges": [{ "range": range, "text": text }] })
}

#[test]
fn exit_ends_the_server_while_its_input_is_open() {
    for (params, expected) in [(None, 1), (Some(Value::Null), 0), (Some(json!({})), 0)] {
        let mut client = Client::start();
        params.map(|params| client.request("shutdown", params));
        client.notify("exit", Value::Null);
        assert_eq!(status(&mut client), expected);
    }
}

#[test]
fn the_end_of_input_ends_the_server_even_with_its_own_request_unanswered() {
    let mut client = Client::with(json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } }));
    client.wait_for(|message| message["method"] == "client/registerCapability");
    client.write("Content-Length: 500\r\n\r\n{\"cut");
    client.input = None;
    assert_eq!(status(&mut client), 1);
}

#[test]
fn the_server_ends_with_its_client_even_if_the_pipe_stays_open() {
    let mut editor = spawn();
    let id = editor.child.lock().unwrap().id();
    let mut client = Client::initialize(spawn(), json!({ "processId": id, "capabilities": {} }));
    client.pull(URI);
    editor.input = None;
    status(&mut editor);
    assert_eq!(status(&mut client), 1);
}

#[test]
fn a_whole_conversation_in_one_write() {
    let document = json!({ "uri": URI, "languageId": "json", "version": 1, "text": "{}" });
    let mut connection = spawn();
    connection.write(
        &[
            message(Some(1), "initialize", json!({ "capabilities": {} })),
            message(None, "initialized", json!({})),
            message(None, "textDocument/didOpen", json!({ "textDocument": document })),
            message(Some(2), "textDocument/diagnostic", json!({ "textDocument": { "uri": URI } })),
            message(Some(3), "shutdown", Value::Null),
            message(None, "exit", Value::Null),
        ]
        .concat(),
    );
    let responses = [(); 3].map(|()| connection.next_response());
    assert_eq!(responses[1]["result"]["items"][0]["code"], "no-cards");
    assert_eq!(responses[2], json!({ "jsonrpc": "2.0", "id": 3, "result": null }));
    assert!(connection.inbox.iter().any(|message| message["params"]["diagnostics"][0]["code"] == "no-cards"));
    assert_eq!(status(&mut connection), 0);
}

#[test]
fn a_bad_frame_is_answered_and_the_server_goes_on() {
    let mut client = Client::start();
    client.open(URI, &file(&[card("a")]));
    for (bad, code) in [
        (frame("{ not json"), -32700),
        (frame(""), -32700),
        (frame(&"[".repeat(100_000)), -32700),
        ("Content-Length: many\r\n\r\n{}".into(), -32700),
        ("Content-Length: 99999999999999999999999\r\n\r\n".into(), -32700),
        (frame("[1]"), -32600),
        (frame(r#"{ "jsonrpc": "1.0", "id": 7, "method": "x" }"#), -32600),
        (message(Some(7), "no/such", json!({})), -32601),
        (message(Some(7), "$/no-such", json!({})), -32601),
        (message(Some(7), "textDocument/hover", json!(3)), -32602),
    ] {
        client.write(&bad);
        assert_eq!(client.next_response()["error"]["code"], code, "{bad:.80}");
        assert_eq!(codes(&client.pull(URI)), ["missing-upgrade"]);
    }
}

#[test]
fn a_lone_surrogate_becomes_a_character_as_wide() {
    let mut client = Client::start();
    client.open(URI, "{ \"cards\": [\"\", 1] }");
    client.write(&frame(
        &json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": change(2, [0, 13, 0, 13], "?") })
            .to_string()
            .replace('?', "\\ud83d"),
    ));
    let diagnostics = client.pull(URI);
    assert!(diagnostics[0]["message"].as_str().unwrap().contains('\u{FFFD}'));
    assert_eq!(diagnostics[1]["range"]["start"]["character"], 17);
}

/// Only a debug build has the method that panics.
#[cfg(debug_assertions)]
#[test]
fn a_panic_is_answered_and_the_documents_live_on() {
    let mut client =
        Client::initialize(Connection::spawn(Command::new(BINARY).stderr(std::process::Stdio::null())), json!({}));
    client.open(URI, &clean());
    for is_in_job in [false, true] {
        assert_eq!(client.call("cards-lsp/panic", json!({ "inJob": is_in_job }))["error"]["code"], -32603);
    }
    client.replace(URI, "\"cost\": 1", "\"cost\": -1");
    assert_eq!(codes(&client.pull(URI)), ["negative-cost"]);
}

#[test]
fn two_thousand_changes_without_waiting() {
    let mut client = Client::start();
    client.open(URI, &clean());
    // A brace is typed and taken back, and the last change leaves a minus sign.
    let typed = |version: usize| match version {
        2001 => change(version, [6, 14, 6, 14], "-"),
        _ if version.is_multiple_of(2) => change(version, [6, 14, 6, 14], "{😀"),
        _ => change(version, [6, 14, 6, 17], ""),
    };
    let changes = (2..=1999).chain([2001]).map(typed).chain([change(2002, [0, 0, 0, 0], "\r\n")]);
    client.write(&changes.map(|change| message(None, "textDocument/didChange", change)).collect::<String>());
    let last = client.wait_for(|message| message["params"]["version"] == 2002);
    assert_eq!(codes(last["params"]["diagnostics"].as_array().unwrap()), ["negative-cost"]);
    assert_eq!(last["params"]["diagnostics"][0]["range"]["start"], json!({ "line": 7, "character": 14 }));
    assert!(client.inbox.iter().filter_map(|message| message["params"]["version"].as_u64()).is_sorted());
}

#[test]
fn a_change_followed_at_once_by_close_leaves_no_diagnostics() {
    let mut client = Client::start();
    client.open(URI, &clean());
    let close = message(None, "textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    client.write(&(message(None, "textDocument/didChange", change(2, [0, 0, 0, 1], "x")) + &close));
    client.request("shutdown", Value::Null);
    assert_eq!(client.inbox.last().unwrap()["params"], json!({ "uri": URI, "diagnostics": [] }));
}

#[test]
fn wild_positions_and_unknown_documents_do_no_harm() {
    let mut client = Client::start();
    client.notify("textDocument/didChange", change(1, [0, 0, 0, 0], "x"));
    client.close(URI);
    client.open(URI, &clean().replace('\n', "\r\n"));
    client.notify("textDocument/didChange", change(2, [6, 15, 6, 14], "-1"));
    client.notify("textDocument/didChange", change(3, [6, 999, 6, 9999], " // end"));
    client.notify("textDocument/didChange", change(4, [999, 0, 4_000_000_000, 5], "// last"));
    assert_eq!(codes(&client.pull(URI)), ["negative-cost"]);

    let far = json!({ "line": 4_000_000_000_u32, "character": 4_000_000_000_u32 });
    for uri in [URI, "file:///unknown/cards.json"] {
        for method in [
            "completion",
            "hover",
            "definition",
            "references",
            "codeAction",
            "inlayHint",
            "documentLink",
            "documentSymbol",
        ] {
            let range = json!({ "start": far, "end": { "line": 0, "character": 0 } });
            let context = json!({ "diagnostics": [], "triggerKind": 1, "includeDeclaration": true });
            let params = json!({ "textDocument": { "uri": uri }, "position": far, "range": range, "context": context });
            assert_eq!(client.call(&format!("textDocument/{method}"), params)["error"], Value::Null, "{method}");
        }
    }
}

#[test]
fn columns_after_an_emoji_a_line_separator_and_a_form_feed() {
    let line = "/* 😀\u{2028}\u{c} */ \"cost\": ";
    for (encodings, name, column) in
        [(json!(["utf-16"]), "utf-16", line.encode_utf16().count()), (json!(["utf-8", "utf-16"]), "utf-8", line.len())]
    {
        let mut client = Client::with(json!({ "general": { "positionEncodings": encodings } }));
        assert_eq!(client.server["positionEncoding"], name);
        client.open(URI, &clean().replacen("      \"cost\": ", line, 1));
        client.notify("textDocument/didChange", change(2, [6, column as u64, 6, column as u64], "-"));
        let expected =
            json!({ "start": { "line": 6, "character": column }, "end": { "line": 6, "character": column + 2 } });
        assert_eq!(client.pull(URI)[0]["range"], expected);
    }
}

#[test]
fn completion_at_a_crlf_line_end() {
    let mut client = Client::start();
    let text = clean().replacen("\"SELF\",", "\"SE", 1).replace('\n', "\r\n");
    client.open(URI, &text);
    for character in [19, 20, 99] {
        let items = list(client.request(
            "textDocument/completion",
            json!({ "textDocument": { "uri": URI }, "position": { "line": 9, "character": character } }),
        ));
        assert_eq!(
            (slice(&text, &items[0]["textEdit"]["range"]), &items[0]["textEdit"]["newText"]),
            ("\"SE", &"\"SELF\"".into())
        );
    }
}

#[test]
fn uris_of_every_kind_are_told_apart_and_echoed() {
    let folder = Folder::new();
    folder.write("[a] b/cards.json", format!("\u{FEFF}{}", clean()));
    let on_disk = folder.uri("[a] b/cards.json").replace('[', "%5B").replace(']', "%5D");
    let twin = on_disk.replacen("file:", "git:", 1) + "?%7B%22ref%22%3A%22~%22%7D";
    let drive = "file:///c%3A/game/cards.json";
    let mut client = Client::start();
    for (uri, text, expected) in [
        (&*on_disk, clean(), "encoding"),
        (&twin, "{}".into(), "no-cards"),
        (drive, file(&[card("a")]), "missing-upgrade"),
        ("untitled:Untitled-1", "[".into(), "syntax"),
    ] {
        client.open(uri, &text);
        assert_eq!(codes(&client.pushed(uri)), [expected], "{uri}");
    }
    client.close(&twin);
    assert_eq!(codes(&client.pull(&folder.uri("[a] b/cards.json"))), ["encoding"]);
    assert_eq!(codes(&client.pull("file:///C:/game/cards.json")), ["missing-upgrade"]);
}

#[test]
fn a_hidden_byte_order_mark_is_reported_until_the_file_is_saved_without_it() {
    let folder = Folder::with_cards(format!("\u{FEFF}{}", clean()));
    let (mut client, uri) = (Client::start(), folder.uri("cards.json"));
    client.open(&uri, &clean());
    assert_eq!(codes(&client.pushed(&uri)), ["encoding"]);
    folder.write("cards.json", clean());
    client.save(&uri);
    assert_eq!(client.pushed(&uri), [Value::Null; 0]);
}

#[test]
fn a_client_without_capabilities_gets_the_plainest_forms() {
    let mut client = Client::initialize(spawn(), json!({}));
    client.open(URI, &file(&[card("a")]));
    assert_eq!(codes(&client.pushed(URI)), ["missing-upgrade"]);
    assert!(client.action(URI, "\"cost\"", "Add upgrade")["edit"]["changes"][URI][0]["newText"].is_string());
    assert!(
        client.ask("completion", URI, "\"BL")[0]["documentation"].as_str().unwrap().starts_with("BLOCK (effect type)")
    );
    assert_eq!(client.ask("hover", URI, "\"BL")["contents"]["kind"], "plaintext");
    assert!(
        client.request("textDocument/documentSymbol", json!({ "textDocument": { "uri": URI } }))[0]["location"]
            .is_object()
    );
    assert!(client.inbox.iter().all(|message| message.get("id").is_none()));
}

#[test]
fn a_rules_code_links_to_the_address_that_the_client_gave() {
    let link = |options: Value| {
        let mut client = Client::initialize(spawn(), json!({ "capabilities": {}, "initializationOptions": options }));
        client.open(URI, &clean().replacen("\"cost\": 1", "\"cost\": -1", 1));
        let found = client.pushed(URI).into_iter().find(|found| found["code"] == "negative-cost");
        found.unwrap()["codeDescription"]["href"].clone()
    };
    assert_eq!(link(json!({ "ruleLink": "command:explain?%22{code}%22" })), "command:explain?%22negative-cost%22");
    assert_eq!(link(json!({ "ruleLink": "no address" })), Value::Null);
    assert_eq!(link(json!({})), Value::Null);
}

#[test]
fn the_log_level_decides_what_goes_to_standard_error() {
    let folder = Folder::with_cards(clean()).committed();
    let conversation = message(Some(1), "initialize", json!({ "capabilities": {} }));
    assert_eq!(folder.run_with_input(&["--stdio"], &conversation).stderr, "");
    assert!(
        folder.run_with_input(&["--stdio", "--log-level", "debug"], &conversation).stderr.contains("initialize took")
    );
    let run = folder.run_command(Command::new(BINARY).arg("changes").env("CARDS_LSP_LOG", "debug"), "");
    assert!(run.status == 0 && run.stderr.contains("\"ls-tree\""), "{}", run.stderr);
}
