//! The message loop. It feeds tower-lsp's service in the order in which the messages came.
//!
//! Each handler runs until it ends or first has to wait, and only then is the next message read. So a request always
//! sees exactly the edits that were sent before it. A handler that waits, for a job or for the client, is set aside
//! and answered when it is ready.
//!
//! This stands in for `tower_lsp::Server`, which does not keep that order, stops at the first bad frame and does
//! not notice `exit`.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use futures::future::{BoxFuture, pending};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;

use super::frames::{self, Frame};
use super::parent::wait_for_exit;
use crate::cards::syntax::printable;
use crate::lsp::backend::Backend;
use crate::lsp::methods::{RAW_METHODS, service};
use crate::lsp::outbox::Notification;
use crate::lsp::support::ClientSupport;
use crate::system::process;

/// How long a waiting request may delay the exit. VS Code gives `shutdown` two seconds.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_millis(1500);

struct Connection {
    service: LspService<Backend>,
    socket: ClientSocket,
    output: File,
    /// Completes when the editor's process has gone.
    client_exit: BoxFuture<'static, ()>,
    waiting: FuturesUnordered<BoxFuture<'static, HandlerResult>>,
    waiting_ids: HashSet<Id>,
    was_initialized: bool,
    was_shut_down: bool,
}

/// The result of handling one message.
struct HandlerResult {
    id: Option<Id>,
    method: String,
    /// An error if the handler panicked.
    response: thread::Result<Option<Response>>,
}

#[derive(Serialize)]
struct Envelope {
    jsonrpc: &'static str,
    #[serde(flatten)]
    notification: Notification,
}

/// Serves on standard input and output until the client exits or goes away.
pub fn serve() -> anyhow::Result<ExitCode> {
    let (service, socket) = service();
    let mut connection = Connection {
        service,
        socket,
        output: unbuffered_stdout()?,
        client_exit: pending().boxed(),
        waiting: FuturesUnordered::new(),
        waiting_ids: HashSet::new(),
        was_initialized: false,
        was_shut_down: false,
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let result = runtime.block_on(connection.run(spawn_reader()?));
    process::prepare_to_exit();
    // Dropping the runtime would drop our unanswered requests to the client, and tower-lsp panics at that.
    std::mem::forget(runtime);
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ if connection.was_shut_down => Ok(ExitCode::SUCCESS),
        _ => Ok(ExitCode::FAILURE),
    }
}

impl Connection {
    async fn run(&mut self, mut frames: UnboundedReceiver<Frame>) -> io::Result<()> {
        let state_changed = Arc::clone(&self.service.inner().state_changed);
        loop {
            // A burst of changes is published once, at its newest version.
            if frames.is_empty() {
                self.publish()?;
            }
            tokio::select! {
                biased;
                Some(request) = self.socket.next() => frames::write(&mut self.output, &request)?,
                () = &mut self.client_exit => return Ok(()),
                Some(handled) = self.waiting.next() => self.answer(handled)?,
                () = state_changed.notified() => {}
                frame = frames.recv() => match frame {
                    Some(Ok(message)) if message["method"] != "exit" => {
                        self.receive(message).await?;
                        // Our tasks share this thread. Yield to them, or a busy client would starve them.
                        tokio::task::yield_now().await;
                    }
                    Some(Err(message)) => self.send_error(Id::Null, Error { message: message.into(), ..Error::parse_error() })?,
                    _ => return self.finish().await,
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
                self.client_exit =
                    wait_for_exit(message["params"]["processId"].as_i64().and_then(|id| id.try_into().ok())).boxed();
                self.service.inner().state().editor.support = ClientSupport::from_params(&message["params"]);
                // lsp-types refuses some parameters that real clients send, and drops others.
                message["params"] = json!({ "capabilities": {} });
            }
            // Neither needs parameters, and tower-lsp would refuse one that comes without any.
            Some("initialized" | "cards-lsp/cataloguePage") => message["params"] = json!({}),
            Some("shutdown") => {
                self.finish().await?;
                message.as_object_mut().and_then(|message| message.remove("params"));
            }
            Some(method) => {
                if let Some((_, raw)) = RAW_METHODS.iter().find(|(standard, _)| *standard == method) {
                    message["method"] = json!(raw);
                }
            }
            None => return self.send_error(id.unwrap_or(Id::Null), Error::invalid_request()),
        }
        match serde_json::from_value(message) {
            Ok(request) => self.call(request),
            Err(_) => self.send_error(id.unwrap_or(Id::Null), Error::invalid_request()),
        }
    }

    fn call(&mut self, request: Request) -> io::Result<()> {
        let (id, method, started) = (request.id().cloned(), request.method().to_owned(), Instant::now());
        let (backend, is_request) = (self.service.inner().clone(), id.is_some());
        let handler = self.service.call(request);
        let response = async move {
            if is_request {
                backend.process_changes();
            }
            handler.await.ok().flatten()
        };
        let waiting_id = id.clone();
        let handled = AssertUnwindSafe(response).catch_unwind().map(move |response| {
            tracing::debug!("{} took {:.1?}", printable(&method), started.elapsed());
            HandlerResult { id, method, response }
        });
        let mut handled = handled.boxed();
        match (&mut handled).now_or_never() {
            Some(handled) => self.answer(handled),
            None => {
                self.waiting_ids.extend(waiting_id);
                self.waiting.push(handled);
                Ok(())
            }
        }
    }

    fn answer(&mut self, HandlerResult { id, method, response }: HandlerResult) -> io::Result<()> {
        if response.is_err() {
            self.service.inner().state().recover();
        }
        let Some(id) = id else { return Ok(()) };
        self.waiting_ids.remove(&id);
        match response {
            Ok(Some(response)) => {
                self.was_shut_down |= method == "shutdown" && response.is_ok();
                frames::write(&mut self.output, &response)
            }
            // tower-lsp drops an unknown `$/` request, but the protocol wants an answer.
            Ok(None) => self.send_error(id, Error::method_not_found()),
            Err(_) => self.send_error(id, Error::internal_error()),
        }?;
        // A client that always has its next request waiting would otherwise never get its diagnostics.
        self.publish()
    }

    /// Answers or cancels the waiting requests, and publishes for the last time.
    async fn finish(&mut self) -> io::Result<()> {
        let deadline = tokio::time::Instant::now() + SHUTDOWN_TIMEOUT;
        while let Ok(Some(handled)) = tokio::time::timeout_at(deadline, self.waiting.next()).await {
            self.answer(handled)?;
        }
        self.waiting.clear();
        for id in std::mem::take(&mut self.waiting_ids) {
            self.send_error(id, Error::request_cancelled())?;
        }
        self.publish()
    }

    fn publish(&mut self) -> io::Result<()> {
        let backend = self.service.inner();
        let notifications = std::panic::catch_unwind(AssertUnwindSafe(|| {
            backend.process_changes();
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

    fn send_error(&mut self, id: Id, error: Error) -> io::Result<()> {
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
