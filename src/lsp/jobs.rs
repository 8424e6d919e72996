//! Background jobs. Each runs on a thread of its own, so that the server goes on answering.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use futures::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::notification;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::{
    ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams, WorkDoneProgressEnd, WorkDoneProgressReport,
};

use crate::system::files::STACK_BYTES;
use crate::system::process::{Cancellation, Progress};

/// A job that ends sooner shows no progress, which would only flicker.
const PROGRESS_DELAY: Duration = Duration::from_millis(200);

#[derive(Clone, Default)]
pub struct Jobs {
    last_id: Arc<AtomicU64>,
    /// Keyed by the progress token, which the editor's Cancel button sends.
    running: Arc<Mutex<HashMap<ProgressToken, Cancellation>>>,
}

/// How a job appears in the editor.
pub struct JobLabel {
    pub title: &'static str,
    pub has_cancel_button: bool,
    /// The current step, if the work reports any.
    pub steps: Progress,
}

/// Dropping this cancels the job and ends its progress. tower-lsp drops a request's future on `$/cancelRequest`,
/// and this with it.
struct RunningJob {
    jobs: Jobs,
    token: ProgressToken,
    cancellation: Cancellation,
    _ends_progress: oneshot::Sender<()>,
}

/// A job's work. It gets copies of what it needs, never the state, so a panic in it damages nothing.
pub trait JobWork<T>: FnOnce(&Cancellation) -> T + Send + 'static {}
impl<T, W: FnOnce(&Cancellation) -> T + Send + 'static> JobWork<T> for W {}

/// An error if the job was cancelled or has panicked.
pub type JobResult<T> = BoxFuture<'static, Result<T>>;

impl Jobs {
    /// Starts `work` at once. `shown_in` is the client, if it can show progress.
    pub fn start<T: Send + 'static>(
        &self,
        label: JobLabel,
        shown_in: Option<Client>,
        work: impl JobWork<T>,
    ) -> JobResult<T> {
        let token = ProgressToken::String(format!("cards-lsp/{}", self.last_id.fetch_add(1, Ordering::Relaxed)));
        let (cancellation, title, (result_sender, result)) = (Cancellation::default(), label.title, oneshot::channel());
        self.running.lock().insert(token.clone(), cancellation.clone());
        let (ends_progress, has_ended) = oneshot::channel();
        if let Some(client) = shown_in {
            tokio::spawn(show_progress(client, token.clone(), label, has_ended));
        }
        let job =
            RunningJob { jobs: self.clone(), token, cancellation: cancellation.clone(), _ends_progress: ends_progress };

        // If the thread panics or cannot start, the sender is dropped, and the receiver below sees that.
        let _ = thread::Builder::new().name(title.into()).stack_size(STACK_BYTES).spawn(move || {
            let started = Instant::now();
            let result = work(&cancellation);
            tracing::info!("the job \"{title}\" took {:.1?}", started.elapsed());
            let _ = result_sender.send(result);
        });
        Box::pin(async move {
            let result = result.await;
            if job.cancellation.is_cancelled() {
                return Err(Error::request_cancelled());
            }
            let message = format!("{title} failed; the log says why").into();
            result.map_err(|_| Error { message, ..Error::internal_error() })
        })
    }

    pub fn cancel(&self, token: &ProgressToken) {
        self.running.lock().get(token).inspect(|cancellation| cancellation.cancel());
    }
}

impl Drop for RunningJob {
    fn drop(&mut self) {
        self.cancellation.cancel();
        self.jobs.running.lock().remove(&self.token);
    }
}

async fn show_progress(client: Client, token: ProgressToken, label: JobLabel, mut has_ended: oneshot::Receiver<()>) {
    if tokio::time::timeout(PROGRESS_DELAY, &mut has_ended).await.is_ok() {
        return;
    }
    let create = WorkDoneProgressCreateParams { token: token.clone() };
    if client.send_request::<WorkDoneProgressCreate>(create).await.is_err() {
        return;
    }
    let send = |progress: WorkDoneProgress| {
        let value = ProgressParamsValue::WorkDone(progress);
        client.send_notification::<notification::Progress>(ProgressParams { token: token.clone(), value })
    };
    let (title, cancellable) = (label.title.into(), Some(label.has_cancel_button));
    send(WorkDoneProgress::Begin(WorkDoneProgressBegin { title, cancellable, ..Default::default() })).await;
    let mut shown = String::new();
    while tokio::time::timeout(PROGRESS_DELAY, &mut has_ended).await.is_err() {
        let step = label.steps.latest();
        if step != shown {
            shown = step.clone();
            send(WorkDoneProgress::Report(WorkDoneProgressReport { message: Some(step), ..Default::default() })).await;
        }
    }
    send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
}
