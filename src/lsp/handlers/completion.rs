use crate::ide::{self, Completion, CompletionKind};
use crate::lsp::convert::commands::intents_command;
use crate::lsp::convert::workspace_edit::{snippet_text, text_edit};
use crate::lsp::state::State;
use crate::lsp::view::{CardsView, FileView};

/// Converts completions to the protocol's items.
use tower_lsp::lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemLabelDetails, CompletionItemTag, Documentation, InsertTextFormat,
    InsertTextMode, MarkupContent, MarkupKind, TextDocumentPositionParams, TextEdit,
};

pub fn complete(state: &State, at: &TextDocumentPositionParams) -> Option<Vec<CompletionItem>> {
    match state.view_at(at) {
        Some((view, offset)) => Some(items(view.file, Some(view), ide::complete(view.document, offset))),
        None => state.with_position_in_related_file(at, |cards, file, text, offset| {
            Some(items(file, None, ide::complete_pool(cards.document, text, offset)?))
        }),
    }
}

/// `cards` is the same as `file` if that is a cards file.
fn items(file: FileView, cards: Option<CardsView>, completions: Vec<Completion>) -> Vec<CompletionItem> {
    completions.into_iter().enumerate().filter_map(|(rank, completion)| item(file, cards, rank, completion)).collect()
}

fn item(file: FileView, cards: Option<CardsView>, rank: usize, completion: Completion) -> Option<CompletionItem> {
    let (at_cursor, others) = completion.change.edits.split_first()?;
    let support = &file.editor.support;
    let plain = text_edit(file.positions, at_cursor);
    let snippet =
        if support.completion_snippets { cards.and_then(|cards| snippet_text(cards, at_cursor)) } else { None };
    let (edit, format, mode) = match snippet {
        Some(snippet) => {
            (TextEdit::new(plain.range, snippet), InsertTextFormat::SNIPPET, InsertTextMode::ADJUST_INDENTATION)
        }
        None => (plain, InsertTextFormat::PLAIN_TEXT, InsertTextMode::AS_IS),
    };
    let documentation = if support.completion_markdown {
        Documentation::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value: completion.documentation })
    } else {
        Documentation::String(ide::markdown::plain_text(&completion.documentation))
    };
    Some(CompletionItem {
        label: completion.label,
        label_details: (support.completion_label_details && !completion.fits)
            .then(|| CompletionItemLabelDetails { detail: None, description: Some(completion.detail.clone()) }),
        kind: Some(match completion.kind {
            CompletionKind::Key => CompletionItemKind::PROPERTY,
            CompletionKind::Enum => CompletionItemKind::ENUM_MEMBER,
            CompletionKind::Value => CompletionItemKind::VALUE,
            CompletionKind::File => CompletionItemKind::FILE,
            CompletionKind::Snippet => CompletionItemKind::SNIPPET,
        }),
        detail: Some(completion.detail),
        documentation: Some(documentation),
        tags: (support.completion_tags && !completion.fits).then(|| vec![CompletionItemTag::DEPRECATED]),
        sort_text: Some(format!("{rank:04}")),
        filter_text: Some(completion.filter_text),
        insert_text_format: Some(format),
        insert_text_mode: Some(mode),
        text_edit: Some(edit.into()),
        additional_text_edits: (!others.is_empty())
            .then(|| others.iter().map(|edit| text_edit(file.positions, edit)).collect()),
        command: intents_command(file.uri, &completion.change.intents),
        ..CompletionItem::default()
    })
}
