//! The capabilities that the server announces.

use strum::IntoEnumIterator;
use tower_lsp::lsp_types::*;

use super::convert::code_action::kind_name;
use super::convert::commands::ServerCommand;
use super::convert::positions::PositionEncoding;
use super::support::ClientSupport;
use crate::ide::ActionKind;

pub fn capabilities(support: &ClientSupport) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        ..TextDocumentSyncOptions::default()
    };
    let actions = CodeActionOptions {
        code_action_kinds: Some(ActionKind::iter().map(|kind| kind_name(kind).into()).collect()),
        resolve_provider: support.resolves_edits.then_some(true),
        ..CodeActionOptions::default()
    };
    let diagnostics = DiagnosticOptions { inter_file_dependencies: true, ..DiagnosticOptions::default() };
    let offers_editing = !support.edits_by_selector;
    let any_file = FileOperationFilter {
        scheme: Some("file".into()),
        pattern: FileOperationPattern { glob: "**".into(), ..FileOperationPattern::default() },
    };
    ServerCapabilities {
        position_encoding: Some(match support.encoding {
            PositionEncoding::Utf8 => PositionEncodingKind::UTF8,
            PositionEncoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(sync.into()),
        diagnostic_provider: support.pulls_diagnostics.then_some(DiagnosticServerCapabilities::Options(diagnostics)),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(vec!["\"".into()]),
            ..CompletionOptions::default()
        }),
        code_action_provider: Some(actions.into()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: ServerCommand::iter().map(|command| command.to_string()).collect(),
            ..ExecuteCommandOptions::default()
        }),
        // Otherwise Helix starts a second server for the Java, whose root may be another folder.
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: None,
            }),
            // LSP4IJ reports a renamed file in no other way.
            file_operations: support.is_lsp4ij.then(|| WorkspaceFileOperationsServerCapabilities {
                did_rename: Some(FileOperationRegistrationOptions { filters: vec![any_file] }),
                ..WorkspaceFileOperationsServerCapabilities::default()
            }),
        }),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        hover_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        document_formatting_provider: offers_editing.then_some(OneOf::Left(true)),
        document_range_formatting_provider: offers_editing.then_some(OneOf::Left(true)),
        linked_editing_range_provider: Some(LinkedEditingRangeServerCapabilities::Simple(true)),
        selection_range_provider: Some(true.into()),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        rename_provider: offers_editing.then_some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: WorkDoneProgressOptions::default(),
        })),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: WorkDoneProgressOptions::default(),
        }),
        ..ServerCapabilities::default()
    }
}
