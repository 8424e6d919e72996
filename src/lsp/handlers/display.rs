//! Hover, inlay hints, the outline, selections and formatting.

use tower_lsp::lsp_types::{
    DocumentSymbol, DocumentSymbolResponse, FormattingOptions, Hover, HoverContents, InlayHint, LinkedEditingRanges,
    MarkupContent, MarkupKind, Position, Range, SelectionRange, SymbolInformation, SymbolKind, TextEdit, Url,
};

use crate::cards::syntax::{Span, edits_between};
use crate::ide::{self, OutlineEntry};
use crate::lsp::convert::workspace_edit::text_edit;
use crate::lsp::view::CardsView;

pub fn hover(view: CardsView, offset: usize) -> Option<Hover> {
    let hover = ide::hover(view.document, offset)?;
    let picture = hover.picture.and_then(|path| Url::from_file_path(path).ok()).map(|url| {
        let url = url.as_str().replace('(', "%28").replace(')', "%29").replace('|', "%7C").replace('&', "%26");
        // A small picture leaves room for the first line beside it.
        match view.support().hover_image_width {
            Some(width) => format!("![artwork]({url}|width={width}) "),
            None => format!("![artwork]({url})\n\n"),
        }
    });
    let contents = if view.support().hover_markdown {
        MarkupContent { kind: MarkupKind::Markdown, value: picture.unwrap_or_default() + &hover.markdown }
    } else {
        MarkupContent { kind: MarkupKind::PlainText, value: ide::markdown::plain_text(&hover.markdown) }
    };
    Some(Hover { contents: HoverContents::Markup(contents), range: Some(view.positions().range(hover.span)) })
}

pub fn inlay_hints(view: CardsView, range: Range) -> Vec<InlayHint> {
    let hint = |hint: ide::Hint| InlayHint {
        position: view.positions().position(hint.offset),
        label: hint.label.into(),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    };
    ide::hints(view.document, view.positions().span(range)).into_iter().map(hint).collect()
}

/// The word pattern ends the linked editing when anything but a digit is typed.
pub fn linked_ranges(view: CardsView, offset: usize) -> Option<LinkedEditingRanges> {
    let ranges = ide::linked_numbers(view.document, offset)?.map(|span| view.positions().range(span));
    Some(LinkedEditingRanges { ranges: ranges.into(), word_pattern: Some("[0-9]*".into()) })
}

pub fn symbols(view: CardsView) -> DocumentSymbolResponse {
    let symbols = ide::outline(view.document).into_iter();
    if view.support().nested_symbols {
        DocumentSymbolResponse::Nested(symbols.map(|symbol| nested(view, symbol)).collect())
    } else {
        DocumentSymbolResponse::Flat(symbols.map(|symbol| flat(view, symbol)).collect())
    }
}

pub fn search(view: CardsView, query: &str) -> Vec<SymbolInformation> {
    ide::search(view.document, query).into_iter().map(|symbol| flat(view, symbol)).collect()
}

#[expect(deprecated, reason = "lsp-types makes us fill in its `deprecated` fields")]
fn nested(view: CardsView, symbol: OutlineEntry) -> DocumentSymbol {
    let children: Vec<DocumentSymbol> = symbol.children.into_iter().map(|child| nested(view, child)).collect();
    DocumentSymbol {
        name: symbol.name,
        detail: Some(symbol.detail),
        kind: if symbol.is_list { SymbolKind::ARRAY } else { SymbolKind::OBJECT },
        tags: None,
        deprecated: None,
        range: view.positions().range(symbol.span),
        selection_range: view.positions().range(symbol.focus),
        children: (!children.is_empty()).then_some(children),
    }
}

#[expect(deprecated, reason = "lsp-types makes us fill in its `deprecated` fields")]
fn flat(view: CardsView, symbol: OutlineEntry) -> SymbolInformation {
    SymbolInformation {
        name: symbol.name,
        kind: SymbolKind::OBJECT,
        tags: None,
        deprecated: None,
        location: view.file.location(symbol.span),
        container_name: None,
    }
}

pub fn selection(view: CardsView, position: Position) -> SelectionRange {
    let spans = ide::enclosing(view.document, view.positions().offset(position));
    let within = |parent: Option<SelectionRange>, span: Span| {
        Some(SelectionRange { range: view.positions().range(span), parent: parent.map(Box::new) })
    };
    spans.into_iter().rev().fold(None, within).unwrap_or_default()
}

/// With a range, returns only the edits to its lines.
pub fn formatting(view: CardsView, options: &FormattingOptions, range: Option<Range>) -> Vec<TextEdit> {
    let formatted = ide::format(view.document, options.tab_size.clamp(1, 16) as u8, !options.insert_spaces);
    let old = view.document.text().to_string();
    let edits = formatted.map(|new| match range {
        Some(range) => ide::white_space_edits(&old, &new, view.positions().span(range)),
        None => edits_between(&old, &new),
    });
    edits.unwrap_or_default().iter().map(|edit| text_edit(view.positions(), edit)).collect()
}
