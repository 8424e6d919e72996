//! Routes each method of the protocol to the state or to a handler.

use serde_json::Value;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{ClientSocket, LanguageServer, LspService};

use super::backend::Backend;
use super::capabilities::capabilities;
use super::convert::diagnostics::diagnostics;
use super::handlers::{
    code_actions, code_lenses, commands, completion, display, navigation, rename, review, run_tests,
};
use super::view::CardsView;

/// lsp-types has no snippet edits, so these methods answer with raw JSON. tower-lsp does not let us replace one of its
/// own methods, so each incoming request is renamed to the second name.
pub const RAW_METHODS: [(&str, &str); 3] = [
    ("textDocument/codeAction", RAW_CODE_ACTION),
    ("codeAction/resolve", RAW_RESOLVE),
    ("textDocument/rename", RAW_RENAME),
];
const RAW_CODE_ACTION: &str = "cards-lsp/codeAction";
const RAW_RESOLVE: &str = "cards-lsp/resolveCodeAction";
const RAW_RENAME: &str = "cards-lsp/rename";

pub fn service() -> (LspService<Backend>, ClientSocket) {
    let builder = LspService::build(Backend::new)
        .custom_method(RAW_CODE_ACTION, code_actions::list)
        .custom_method(RAW_RESOLVE, code_actions::resolve)
        .custom_method(RAW_RENAME, rename::rename)
        .custom_method("window/workDoneProgress/cancel", cancel_job)
        .custom_method("cards-lsp/report", review::report)
        .custom_method("cards-lsp/changes", review::changes)
        .custom_method("cards-lsp/branches", review::branches)
        .custom_method("cards-lsp/catalogue", review::catalogue)
        .custom_method("cards-lsp/cataloguePage", review::catalogue_page);
    #[cfg(debug_assertions)]
    let builder = builder.custom_method("cards-lsp/panic", panic);
    builder.finish()
}

async fn cancel_job(backend: &Backend, params: WorkDoneProgressCancelParams) {
    backend.jobs.cancel(&params.token);
}

/// Lets the tests check that the server survives a panic, in a job or with the state locked.
#[cfg(debug_assertions)]
async fn panic(backend: &Backend, params: Value) -> Result<()> {
    if params["inJob"] == true {
        return backend.run_job("Panicking", |_| panic!("the client asked for a panic")).await;
    }
    let _state = backend.state();
    panic!("the client asked for a panic")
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
        run_tests::run_after_save(self, &params.text_document.uri);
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
        // The first answer does not wait for the Java. The second does if the client cannot be asked to pull again,
        // since it would otherwise miss the findings that need the Java.
        let has_pulled = std::mem::replace(&mut self.state().editor.has_pulled, true);
        if has_pulled && !self.state().editor.support.refreshes_diagnostics {
            self.wait_for_index().await;
        }
        // Only cards files are pulled. Diagnostics in other files are pushed, and some clients would show both.
        let items = self.state().view(&params.text_document.uri).map(diagnostics).unwrap_or_default();
        let report = RelatedFullDocumentDiagnosticReport {
            related_documents: None,
            full_document_diagnostic_report: FullDocumentDiagnosticReport { result_id: None, items },
        };
        Ok(DocumentDiagnosticReport::Full(report).into())
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(self, params).await
    }

    async fn did_change_workspace_folders(&self, _: DidChangeWorkspaceFoldersParams) {}

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let (mut state, at) = (self.state(), &params.text_document_position);
        state.load_cards_beside(&at.text_document.uri);
        Ok(completion::complete(&state, at).map(Into::into))
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = &params.text_document_position_params;
        self.wait_for_index_at(&at.text_document.uri).await?;
        Ok(self.state().view_at(at).and_then(|(view, offset)| display::hover(view, offset)))
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        code_lenses::list(self, &params.text_document.uri).await.map(Some)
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
        let format = |view: CardsView| display::formatting(view, &params.options, Some(params.range));
        Ok(self.state().view(&params.text_document.uri).map(format))
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        let selections = |view| params.positions.iter().map(|&position| display::selection(view, position)).collect();
        Ok(self.state().view(&params.text_document.uri).map(selections))
    }

    async fn linked_editing_range(&self, params: LinkedEditingRangeParams) -> Result<Option<LinkedEditingRanges>> {
        let at = &params.text_document_position_params;
        Ok(self.state().view_at(at).and_then(|(view, offset)| display::linked_ranges(view, offset)))
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        Ok(Some(self.state().views().flat_map(|view| display::search(view, &params.query)).collect()))
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        Ok(self.state().view_at(&params).and_then(|(view, offset)| rename::prepare(view, offset)))
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let (mut state, at) = (self.state(), &params.text_document_position_params);
        state.load_cards_beside(&at.text_document.uri);
        Ok(navigation::definition(&state, at).map(Into::into))
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let at = &params.text_document_position;
        self.state().load_cards_beside(&at.text_document.uri);
        self.wait_for_index_at(&at.text_document.uri).await?;
        Ok(navigation::references(&self.state(), at, params.context.include_declaration))
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        Ok(self.state().view(&params.text_document.uri).map(navigation::links))
    }
}
