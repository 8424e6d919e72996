//! Feeds messages to tower-lsp's service one at a time.
//!
//! This stands in for `tower_lsp::Server`, which runs handlers concurrently, stops at the first
//! bad frame and does not notice `exit`. No handler waits for anything, so taking them in order
//! costs nothing.

use std::fs::File;
use std::io;
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;

use futures::future::{BoxFuture, pending};
use futures::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;

use super::frames::{self, Frame};
use super::parent::death_of;
use crate::lsp::backend::{Backend, CODE_ACTION_METHOD, RENAME_METHOD};
use crate::lsp::outbox::Notification;
use crate::lsp::support::ClientSupport;

struct Connection {
    service: LspService<Backend>,
    socket: ClientSocket,
    output: File,
    /// Completes when the editor's process has gone.
    client_death: BoxFuture<'static, ()>,
    was_initialized: bool,
    was_shut_down: bool,
}

#[derive(Serialize)]
struct Envelope {
    jsonrpc: &'static str,
    #[serde(flatten)]
    notification: Notification,
}

/// Serves on standard input and output until the client exits or goes away.
pub fn serve() -> anyhow::Result<ExitCode> {
    tracing_subscriber::fmt().with_writer(io::stderr).with_max_level(tracing::Level::ERROR).init();
    let (service, socket) = Backend::service();
    let mut connection = Connection {
        service,
        socket,
        output: unbuffered_stdout()?,
        client_death: pending().boxed(),
        was_initialized: false,
        was_shut_down: false,
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let result = runtime.block_on(connection.run(spawn_reader()?));
    // tower-lsp panics if a request to the client is dropped before its answer.
    std::mem::forget(runtime);
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ if connection.was_shut_down => Ok(ExitCode::SUCCESS),
        _ => Ok(ExitCode::FAILURE),
    }
}

impl Connection {
    async fn run(&mut self, mut frames: UnboundedReceiver<Frame>) -> io::Result<()> {
        let code_was_read = Arc::clone(&self.service.inner().state().code_was_read);
        loop {
            // A burst of changes is published once, at its newest version.
            if frames.is_empty() {
                self.publish()?;
            }
            tokio::select! {
                biased;
                Some(request) = self.socket.next() => frames::write(&mut self.output, &request)?,
                () = &mut self.client_death => return Ok(()),
                () = code_was_read.notified() => self.service.inner().state().catch_up_with_code(false),
                frame = frames.recv() => match frame {
                    Some(Ok(message)) if message["method"] != "exit" => self.receive(message).await?,
                    Some(Err(message)) => self.refuse(Id::Null, Error { message: message.into(), ..Error::parse_error() })?,
                    _ => return self.publish(),
                },
            }
        }
    }

    async fn receive(&mut self, mut message: Value) -> io::Result<()> {
        let id: Option<Id> = message.get("id").and_then(|id| serde_json::from_value(id.clone()).ok());
        if message.get("method").is_none() && (message.get("result").is_some() || message.get("error").is_some()) {
            if let Ok(response) = serde_json::from_value(message) {
                // It fails only after `exit`.
                let _ = self.socket.send(response).await;
            }
            return Ok(());
        }
        match message["method"].as_str() {
            Some("initialize") if !self.was_initialized && id.is_some() => {
                self.was_initialized = true;
                self.client_death =
                    death_of(message["params"]["processId"].as_i64().and_then(|id| id.try_into().ok())).boxed();
                self.service.inner().state().editor.support = ClientSupport::from_params(&message["params"]);
                // lsp-types refuses some parameters that real clients send, and drops others.
                message["params"] = json!({ "capabilities": {} });
            }
            Some("initialized") => message["params"] = json!({}),
            Some("shutdown") => {
                self.publish()?;
                message.as_object_mut().and_then(|message| message.remove("params"));
            }
            Some("textDocument/codeAction") => message["method"] = CODE_ACTION_METHOD.into(),
            Some("textDocument/rename") => message["method"] = RENAME_METHOD.into(),
            Some(_) => {}
            None => return self.refuse(id.unwrap_or(Id::Null), Error::invalid_request()),
        }
        match serde_json::from_value(message) {
            Ok(request) => self.call(request).await,
            Err(_) => self.refuse(id.unwrap_or(Id::Null), Error::invalid_request()),
        }
    }

    async fn call(&mut self, request: Request) -> io::Result<()> {
        let (id, is_shutdown) = (request.id().cloned(), request.method() == "shutdown");
        let is_dollar_request = request.method().starts_with("$/");
        let call = async {
            if id.is_some() {
                self.service.inner().settle();
            }
            self.service.call(request).await
        };
        match (AssertUnwindSafe(call).catch_unwind().await, id) {
            (Ok(Ok(Some(response))), _) => {
                self.was_shut_down |= is_shutdown && response.is_ok();
                frames::write(&mut self.output, &response)
            }
            (Ok(_), Some(id)) if is_dollar_request => self.refuse(id, Error::method_not_found()),
            (Ok(_), _) => Ok(()),
            (Err(_), id) => {
                self.service.inner().state().recover();
                id.map_or(Ok(()), |id| self.refuse(id, Error::internal_error()))
            }
        }
    }

    fn publish(&mut self) -> io::Result<()> {
        let backend = self.service.inner();
        let notifications = std::panic::catch_unwind(AssertUnwindSafe(|| {
            backend.settle();
            backend.state().take_notifications()
        }))
        .unwrap_or_else(|_| {
            backend.state().recover();
            Vec::new()
        });
        notifications
            .into_iter()
            .try_for_each(|notification| frames::write(&mut self.output, &Envelope { jsonrpc: "2.0", notification }))
    }

    fn refuse(&mut self, id: Id, error: Error) -> io::Result<()> {
        frames::write(&mut self.output, &Response::from_error(id, error))
    }
}

/// Reads on a thread of its own, so that a client that writes without reading is never blocked.
fn spawn_reader() -> io::Result<UnboundedReceiver<Frame>> {
    let (sender, receiver) = unbounded_channel();
    thread::Builder::new().name("reader".into()).spawn(move || {
        let input = &mut io::stdin().lock();
        while frames::read(input).is_some_and(|frame| sender.send(frame).is_ok()) {}
    })?;
    Ok(receiver)
}

/// Rust's own standard output flushes at each line end, which would split every frame in two.
fn unbuffered_stdout() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(File::from)
}
