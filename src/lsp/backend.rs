//! The protocol's methods, each handed on to the state or to a feature.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, ClientSocket, LanguageServer, LspService};

use super::capabilities::capabilities;
use super::convert::diagnostics::diagnostics;
use super::convert::workspace_edit::WorkspaceEdit;
use super::handlers::code_actions::code_actions;
use super::handlers::commands::{APPLIED, IntentsArgument, RUN_ERRANDS};
use super::handlers::rename::{self, Renamed};
use super::handlers::review::{self, CatalogueWithPositions, ReviewParams};
use super::handlers::{completion, display, navigation};
use super::offers::Offers;
use super::registration::Registered;
use super::state::State;
use super::view::View;
use crate::edit::{Change, EditIntent};
use crate::ide;
use crate::java::literal_at;
use crate::review::empty_page;

/// The protocol's methods are renamed to these on the way in, so that their answers can be raw JSON.
pub const CODE_ACTION_METHOD: &str = "cards-lsp/codeAction";
pub const RENAME_METHOD: &str = "cards-lsp/rename";
/// The protocol's code for a valid request that cannot be met.
const REQUEST_FAILED: i64 = -32803;

pub struct Backend {
    client: Client,
    state: Mutex<State>,
    registered: Mutex<Registered>,
    has_pulled: AtomicBool,
}

impl Backend {
    pub fn service() -> (LspService<Self>, ClientSocket) {
        let builder = LspService::build(|client| Self {
            client,
            state: Mutex::default(),
            registered: Mutex::default(),
            has_pulled: false.into(),
        });
        #[cfg(debug_assertions)]
        let builder = builder.custom_method("cards-lsp/panic", Self::panic);
        builder
            .custom_method(CODE_ACTION_METHOD, Self::raw_code_actions)
            .custom_method(RENAME_METHOD, Self::raw_rename)
            .custom_method("cards-lsp/report", Self::report)
            .custom_method("cards-lsp/changes", Self::changes)
            .custom_method("cards-lsp/catalogue", Self::catalogue)
            .custom_method("cards-lsp/cataloguePage", Self::catalogue_page)
            .finish()
    }

    /// Lets the tests see that the server outlives a panic, here with the state locked.
    #[cfg(debug_assertions)]
    async fn panic(&self, _: Value) -> Result<()> {
        let _state = self.state();
        panic!("the client asked for a panic")
    }

    /// A panic leaves the state usable: see [`State::recover`].
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn report(&self, params: ReviewParams) -> Result<String> {
        self.review(&params, review::report)
    }

    async fn changes(&self, params: ReviewParams) -> Result<String> {
        self.wait_for_code();
        self.review(&params, review::changes)
    }

    async fn catalogue(&self, params: ReviewParams) -> Result<CatalogueWithPositions> {
        self.review(&params, review::catalogue)
    }

    async fn catalogue_page(&self, _: Value) -> Result<String> {
        Ok(empty_page())
    }

    fn review<T>(&self, params: &ReviewParams, answer: fn(View<'_>, &ReviewParams) -> anyhow::Result<T>) -> Result<T> {
        let state = self.state();
        let view = state.view(&params.uri).ok_or_else(|| Error::invalid_params("The document is not open"))?;
        answer(view, params).map_err(|error| Error::invalid_params(format!("{error:#}")))
    }

    async fn raw_code_actions(&self, params: CodeActionParams) -> Result<Option<Vec<Value>>> {
        if params.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC) {
            self.wait_for_code();
        }
        self.state().distrust_sources();
        self.settle();
        Ok(code_actions(&mut self.state(), &params))
    }

    async fn raw_rename(&self, params: RenameParams) -> Result<Option<Value>> {
        // Any source may name the card, so none is trusted.
        self.state().save(&params.text_document_position.text_document.uri);
        self.wait_for_code();
        let Renamed { edit, notice } = rename::rename(&mut self.state(), &params).map_err(failure)?;
        if let Some(notice) = notice {
            let client = self.client.clone();
            tokio::spawn(async move { client.show_message(MessageType::WARNING, notice).await });
        }
        Ok(edit)
    }

    fn run_errands(&self, IntentsArgument { uri, intents }: IntentsArgument) -> Result<()> {
        self.state().distrust_sources();
        self.settle();
        let state = &mut *self.state();
        let Some(view) = state.view(&uri) else { return Ok(()) };
        if let [EditIntent::Placeholder(texture_path)] = &intents[..] {
            view.document.facts().make_placeholder(texture_path).map_err(failure)?;
            state.files_changed([]);
            return Ok(());
        }
        let whole = WorkspaceEdit::of(view.file, Some(view), &Change { edits: Vec::new(), intents });
        if let Some(edit) = whole.to_json().and_then(|edit| serde_json::from_value(edit).ok()) {
            let client = self.client.clone();
            tokio::spawn(async move { client.apply_edit(edit).await });
            state.note_edits(whole.receipts);
        }
        Ok(())
    }

    /// For an answer that would be wrong without the Java's findings.
    fn wait_for_code(&self) {
        self.state().catch_up_with_code(true);
        self.settle();
    }

    /// Acts on the events so far, then asks the client for what follows from them.
    /// The requests are spawned: waiting for an answer here would keep it from being read.
    pub fn settle(&self) {
        let state = &mut *self.state();
        if state.settle() {
            self.register(state);
        }
        self.ask_to_refresh(state);
    }

    fn register(&self, state: &State) {
        let registrations = self.registered.lock().unwrap_or_else(PoisonError::into_inner).missing(state);
        if !registrations.is_empty() {
            let client = self.client.clone();
            tokio::spawn(async move { client.register_capability(registrations).await });
        }
    }

    fn ask_to_refresh(&self, state: &mut State) {
        if !state.outbox.take_refresh() {
            return;
        }
        if state.editor.support.pulls_diagnostics && state.editor.support.refreshes_diagnostics {
            let client = self.client.clone();
            tokio::spawn(async move { client.workspace_diagnostic_refresh().await });
        }
        if state.editor.support.refreshes_hints {
            let client = self.client.clone();
            tokio::spawn(async move { client.inlay_hint_refresh().await });
        }
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Backend {
    async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
        let server_info =
            ServerInfo { name: env!("CARGO_PKG_NAME").into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult {
            capabilities: capabilities(&self.state().editor.support),
            server_info: Some(server_info),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.register(&self.state());
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.state().open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.state().change(params);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.state().save(&params.text_document.uri);
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.state().files_changed(params.changes.iter().map(|change| &change.uri));
    }

    async fn did_rename_files(&self, params: RenameFilesParams) {
        let names = params.files.iter().flat_map(|file| [&file.old_uri, &file.new_uri]);
        self.state().files_changed(&names.filter_map(|name| name.parse().ok()).collect::<Vec<Url>>());
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.state().close(&params.text_document.uri);
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        // The first answer does not wait for the Java. A client that cannot be told of it gets it with the next.
        if self.has_pulled.swap(true, Ordering::Relaxed) && !self.state().editor.support.refreshes_diagnostics {
            self.wait_for_code();
        }
        // Those of other files are pushed, and some clients would show both kinds.
        let items = self.state().view(&params.text_document.uri).map(diagnostics).unwrap_or_default();
        let report = RelatedFullDocumentDiagnosticReport {
            related_documents: None,
            full_document_diagnostic_report: FullDocumentDiagnosticReport { result_id: None, items },
        };
        Ok(DocumentDiagnosticReport::Full(report).into())
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let invalid = |error: serde_json::Error| Error::invalid_params(error.to_string());
        let arguments = Value::from(params.arguments);
        match params.command.as_str() {
            APPLIED => self.state().note_edits(Vec::deserialize(arguments).map_err(invalid)?),
            RUN_ERRANDS => self.run_errands(IntentsArgument::deserialize(&arguments[0]).map_err(invalid)?)?,
            _ => return Err(Error::invalid_params("There is no such command")),
        }
        Ok(None)
    }

    async fn did_change_workspace_folders(&self, _: DidChangeWorkspaceFoldersParams) {}

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let (mut state, at) = (self.state(), &params.text_document_position);
        // A completion can write just what an action would.
        state.expect(&at.text_document.uri, Offers::default());
        let in_cards = state
            .view_at(at)
            .map(|(view, offset)| completion::items(view.file, Some(view), ide::complete(view.document, offset)));
        let in_pool = || {
            state.beside_cards(at, |cards, file, text, offset| {
                Some(completion::items(file, None, ide::complete_pool(cards.document, text, offset)?))
            })
        };
        Ok(in_cards.or_else(in_pool).map(Into::into))
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.wait_for_code();
        Ok(self
            .state()
            .view_at(&params.text_document_position_params)
            .and_then(|(view, offset)| display::hover(view, offset)))
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        Ok(self.state().view(&params.text_document.uri).map(|view| display::inlay_hints(view, params.range)))
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        Ok(self.state().view(&params.text_document.uri).map(display::symbols))
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        Ok(self.state().view(&params.text_document.uri).map(|view| display::formatting(view, &params.options, None)))
    }

    async fn range_formatting(&self, params: DocumentRangeFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        let state = self.state();
        Ok(state
            .view(&params.text_document.uri)
            .map(|view| display::formatting(view, &params.options, Some(params.range))))
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        let selections = |view| params.positions.iter().map(|&position| display::selection(view, position)).collect();
        Ok(self.state().view(&params.text_document.uri).map(selections))
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        Ok(Some(self.state().views().flat_map(|view| display::search(view, &params.query)).collect()))
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        Ok(self.state().view_at(&params).and_then(|(view, offset)| rename::prepare(view, offset)))
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let state = self.state();
        let at = &params.text_document_position_params;
        let of_id =
            || state.beside_cards(at, |cards, _, text, offset| navigation::card(cards, &literal_at(text, offset)?));
        Ok(state
            .view_at(at)
            .and_then(|(view, offset)| navigation::definition(view, offset))
            .or_else(of_id)
            .map(Into::into))
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.wait_for_code();
        let (state, at, with_card) = (self.state(), &params.text_document_position, params.context.include_declaration);
        let in_cards = state
            .view_at(at)
            .and_then(|(view, offset)| navigation::references(view, &ide::id_at(view.document, offset)?, with_card));
        Ok(in_cards.or_else(|| {
            state.beside_cards(at, |cards, _, text, offset| {
                navigation::references(cards, &literal_at(text, offset)?, with_card)
            })
        }))
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        Ok(self.state().view(&params.text_document.uri).map(navigation::links))
    }
}

fn failure(reason: String) -> Error {
    Error { code: REQUEST_FAILED.into(), message: reason.into(), data: None }
}
