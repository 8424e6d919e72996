//! Hover, inlay hints, the outline and formatting.

use tower_lsp::lsp_types::{
    DocumentSymbol, DocumentSymbolResponse, FormattingOptions, Hover, HoverContents, InlayHint, MarkupContent,
    MarkupKind, Range, SymbolInformation, SymbolKind, TextEdit, Url,
};

use super::edits::text_edit;
use super::view::View;
use crate::ide::{self, Symbol};
use crate::syntax::edits_between;

pub fn hover(view: View<'_>, offset: usize) -> Option<Hover> {
    let hover = ide::hover(view.document, offset)?;
    let picture = hover.picture.and_then(|path| Url::from_file_path(path).ok()).map(|url| {
        let url = url.as_str().replace('(', "%28").replace(')', "%29").replace('|', "%7C").replace('&', "%26");
        let width = view.support().hover_image_width.map(|width| format!("|width={width}")).unwrap_or_default();
        format!("![artwork]({url}{width})\n\n")
    });
    let contents = match view.support().hover_markdown {
        true => MarkupContent { kind: MarkupKind::Markdown, value: picture.unwrap_or_default() + &hover.markdown },
        false => MarkupContent { kind: MarkupKind::PlainText, value: ide::plain_text(&hover.markdown) },
    };
    Some(Hover { contents: HoverContents::Markup(contents), range: Some(view.positions().range(hover.span)) })
}

pub fn inlay_hints(view: View<'_>, range: Range) -> Vec<InlayHint> {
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

#[expect(deprecated, reason = "lsp-types makes us fill in its `deprecated` fields")]
pub fn symbols(view: View<'_>) -> DocumentSymbolResponse {
    let symbols = ide::outline(view.document).into_iter();
    let nested = |symbol: Symbol| DocumentSymbol {
        name: symbol.name,
        detail: Some(symbol.detail),
        kind: SymbolKind::OBJECT,
        tags: None,
        deprecated: None,
        range: view.positions().range(symbol.span),
        selection_range: view.positions().range(symbol.focus),
        children: None,
    };
    let flat = |symbol: Symbol| SymbolInformation {
        name: symbol.name,
        kind: SymbolKind::OBJECT,
        tags: None,
        deprecated: None,
        location: view.file.location(symbol.span),
        container_name: None,
    };
    match view.support().nested_symbols {
        true => DocumentSymbolResponse::Nested(symbols.map(nested).collect()),
        false => DocumentSymbolResponse::Flat(symbols.map(flat).collect()),
    }
}

pub fn formatting(view: View<'_>, options: &FormattingOptions) -> Vec<TextEdit> {
    let formatted = ide::format(view.document, options.tab_size.clamp(1, 16) as u8, !options.insert_spaces);
    let edits = formatted.map(|new| edits_between(&view.document.text().to_string(), &new)).unwrap_or_default();
    edits.iter().map(|edit| text_edit(view.positions(), edit)).collect()
}
