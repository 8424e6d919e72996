//! The protocol's methods, each handed on to the state or to a feature.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, ClientSocket, LanguageServer, LspService};

use super::actions::{code_actions, kind_name};
use super::completion::completions;
use super::diagnostics::{diagnostics, foreign_diagnostics};
use super::positions::PositionEncoding;
use super::registration::Registered;
use super::state::State;
use super::support::ClientSupport;
use super::uri::DocumentKey;
use super::{navigation, reading};
use crate::ide::{self, ActionKind};

/// `textDocument/codeAction` is renamed to this on the way in, so that its answer can be raw JSON.
pub const CODE_ACTION_METHOD: &str = "cards-lsp/codeAction";

pub struct Backend {
    client: Client,
    state: Mutex<State>,
    registered: Mutex<Registered>,
}

impl Backend {
    pub fn service() -> (LspService<Self>, ClientSocket) {
        let builder =
            LspService::build(|client| Self { client, state: Mutex::default(), registered: Mutex::default() });
        #[cfg(debug_assertions)]
        let builder = builder.custom_method("cards-lsp/panic", Self::panic);
        builder
            .custom_method(CODE_ACTION_METHOD, Self::raw_code_actions)
            .custom_method("cards-lsp/report", Self::report)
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

    /// The balance table of an open document, in Markdown.
    async fn report(&self, params: TextDocumentIdentifier) -> Result<String> {
        let state = self.state();
        let document =
            state.view(&params.uri).ok_or_else(|| Error::invalid_params("The document is not open"))?.document;
        if document.is_broken() {
            return Err(Error::invalid_params("The file has syntax errors; fix them first"));
        }
        Ok(ide::report(document, document.pieces()))
    }

    async fn raw_code_actions(&self, params: CodeActionParams) -> Result<Option<Vec<Value>>> {
        // Without watchers, an edit to another file could be built on text that is long gone.
        if !self.state().support.watches_files {
            self.update(State::refresh);
        }
        Ok(code_actions(&self.state(), &params))
    }

    /// Makes a change that may bear on other files, then asks the client for what follows from it.
    /// The requests are spawned: waiting for an answer here would keep it from being read.
    fn update(&self, change: impl FnOnce(&mut State)) {
        let state = &mut *self.state();
        change(state);
        let registrations = self.registered.lock().unwrap_or_else(PoisonError::into_inner).missing(state);
        if !registrations.is_empty() {
            let client = self.client.clone();
            tokio::spawn(async move { client.register_capability(registrations).await });
        }
        self.ask_to_refresh(state);
    }

    fn ask_to_refresh(&self, state: &mut State) {
        if !state.outbox.take_refresh() {
            return;
        }
        if state.support.pulls_diagnostics && state.support.refreshes_diagnostics {
            let client = self.client.clone();
            tokio::spawn(async move { client.workspace_diagnostic_refresh().await });
        }
        if state.support.refreshes_hints {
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
        Ok(InitializeResult { capabilities: capabilities(&self.state().support), server_info: Some(server_info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.update(|_| {});
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.update(|state| state.open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let state = &mut *self.state();
        state.change(params);
        self.ask_to_refresh(state);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.update(|state| state.files_changed([&params.text_document.uri]));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.update(|state| state.files_changed(params.changes.iter().map(|change| &change.uri)));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.update(|state| state.close(&params.text_document.uri));
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        let (state, uri) = (self.state(), &params.text_document.uri);
        let foreign = || {
            foreign_diagnostics(&state).into_iter().find(|(other, _)| DocumentKey::of(other) == DocumentKey::of(uri))
        };
        let items = state.view(uri).map(diagnostics).or_else(|| Some(foreign()?.1)).unwrap_or_default();
        let report = RelatedFullDocumentDiagnosticReport {
            related_documents: None,
            full_document_diagnostic_report: FullDocumentDiagnosticReport { result_id: None, items },
        };
        Ok(DocumentDiagnosticReport::Full(report).into())
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        Ok(self.state().view_at(&params.text_document_position).map(|(view, offset)| completions(view, offset).into()))
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        Ok(self
            .state()
            .view_at(&params.text_document_position_params)
            .and_then(|(view, offset)| reading::hover(view, offset)))
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        Ok(self.state().view(&params.text_document.uri).map(|view| reading::inlay_hints(view, params.range)))
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        Ok(self.state().view(&params.text_document.uri).map(reading::symbols))
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        Ok(self.state().view(&params.text_document.uri).map(|view| reading::formatting(view, &params.options)))
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let state = self.state();
        let place = state.view_at(&params.text_document_position_params);
        Ok(place.and_then(|(view, offset)| navigation::definition(view, offset)).map(Into::into))
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let state = self.state();
        let place = state.view_at(&params.text_document_position);
        Ok(place.and_then(|(view, offset)| navigation::references(view, offset, params.context.include_declaration)))
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        Ok(self.state().view(&params.text_document.uri).map(navigation::links))
    }
}

fn capabilities(support: &ClientSupport) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        ..TextDocumentSyncOptions::default()
    };
    let action_kinds =
        [ActionKind::QuickFix, ActionKind::FixAll, ActionKind::ScaffoldAll].map(|kind| kind_name(kind).into());
    ServerCapabilities {
        position_encoding: Some(match support.encoding {
            PositionEncoding::Utf8 => PositionEncodingKind::UTF8,
            PositionEncoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(sync.into()),
        diagnostic_provider: support
            .pulls_diagnostics
            .then(|| DiagnosticServerCapabilities::Options(DiagnosticOptions::default())),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(vec!["\"".into()]),
            ..CompletionOptions::default()
        }),
        code_action_provider: Some(
            CodeActionOptions { code_action_kinds: Some(action_kinds.into()), ..CodeActionOptions::default() }.into(),
        ),
        hover_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: WorkDoneProgressOptions::default(),
        }),
        ..ServerCapabilities::default()
    }
}
