//! Messages to and from a language server process. The benchmark uses this too.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

/// A server that hangs is killed after this long, which fails the read that waits for it.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Connection {
    pub child: Arc<Mutex<Child>>,
    pub input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    /// The server's notifications and requests so far.
    pub inbox: Vec<Value>,
    last_id: u64,
    _watchdog: Sender<()>,
}

pub fn frame(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

impl Connection {
    pub fn spawn(command: &mut Command) -> Self {
        Self::with_patience(command, PATIENCE)
    }

    /// The server is killed after this long, so that a test that waits in vain fails.
    pub fn with_patience(command: &mut Command, patience: Duration) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (child.stdin.take(), BufReader::new(child.stdout.take().unwrap()));
        let child = Arc::new(Mutex::new(child));
        let (watchdog, dropped) = channel();
        let watched = Arc::clone(&child);
        std::thread::spawn(move || {
            if dropped.recv_timeout(patience) == Err(RecvTimeoutError::Timeout) {
                let _ = watched.lock().unwrap().kill();
            }
        });
        Self { child, input, output, inbox: Vec::new(), last_id: 0, _watchdog: watchdog }
    }

    pub fn write(&mut self, bytes: &str) {
        self.input.as_mut().unwrap().write_all(bytes.as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(&frame(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string()));
    }

    /// Sends a request without waiting for its answer, and returns its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(&frame(
            &json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }).to_string(),
        ));
        self.last_id
    }

    /// The whole response, whether result or error.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let response = self.next_response();
        assert_eq!(response["id"], id, "{response}");
        response
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.call(method, params);
        assert_eq!(response["error"], Value::Null, "{method}");
        response["result"].take()
    }

    pub fn next_response(&mut self) -> Value {
        loop {
            let message = self.read().expect("the server ended");
            if message.get("method").is_none() {
                return message;
            }
            self.inbox.push(message);
        }
    }

    /// `None` at the end of the server's output.
    pub fn read(&mut self) -> Option<Value> {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            self.output.read_line(&mut header).ok().filter(|&read| read > 0)?;
        }
        let length = header.lines().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        Some(serde_json::from_slice(&body).unwrap())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Ok(mut child) = self.child.lock() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}
