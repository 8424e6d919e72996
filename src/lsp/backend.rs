//! The protocol's methods, each handed on to the state or to a feature.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, ClientSocket, LanguageServer, LspService};

use super::actions::{code_actions, kind_name};
use super::commands::{APPLIED, Errands, RUN_ERRANDS};
use super::diagnostics::diagnostics;
use super::positions::PositionEncoding;
use super::registration::Registered;
use super::state::State;
use super::support::ClientSupport;
use super::workspace_edit::WorkspaceEdit;
use super::{completion, navigation, reading};
use crate::ide::{self, ActionKind};
use crate::java::literal_at;
use crate::project::Change;

/// `textDocument/codeAction` is renamed to this on the way in, so that its answer can be raw JSON.
pub const CODE_ACTION_METHOD: &str = "cards-lsp/codeAction";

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
        if params.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC) {
            self.wait_for_code();
        }
        self.state().distrust_sources();
        self.settle();
        Ok(code_actions(&mut self.state(), &params))
    }

    fn run_errands(&self, Errands { uri, errands }: Errands) {
        self.state().distrust_sources();
        self.settle();
        let state = &mut *self.state();
        let Some(view) = state.view(&uri) else { return };
        let whole = WorkspaceEdit::of(view.file, Some(view), &Change { edits: Vec::new(), errands });
        if let Some(edit) = whole.to_json().and_then(|edit| serde_json::from_value(edit).ok()) {
            let client = self.client.clone();
            tokio::spawn(async move { client.apply_edit(edit).await });
            state.note_edits(whole.receipts);
        }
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
            RUN_ERRANDS => self.run_errands(Errands::deserialize(&arguments[0]).map_err(invalid)?),
            _ => return Err(Error::invalid_params("There is no such command")),
        }
        Ok(None)
    }

    async fn did_change_workspace_folders(&self, _: DidChangeWorkspaceFoldersParams) {}

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let (state, at) = (self.state(), &params.text_document_position);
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
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: vec![APPLIED.into(), RUN_ERRANDS.into()],
            ..ExecuteCommandOptions::default()
        }),
        // Otherwise Helix starts a second server for the Java, whose root may be another folder.
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: None,
            }),
            file_operations: None,
        }),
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
