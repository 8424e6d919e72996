//! Definition, references and links.

use tower_lsp::lsp_types::{DocumentLink, Location, TextDocumentPositionParams, Url};

use crate::cards::diagnostics::CardIndex;
use crate::checkout::java::literal_at;
use crate::ide::{self, FileSpans};
use crate::lsp::state::State;
use crate::lsp::view::CardsView;

pub fn definition(state: &State, at: &TextDocumentPositionParams) -> Option<Location> {
    match state.view_at(at) {
        Some((view, offset)) => locations(view, &ide::definition(view.document, offset)?).pop(),
        None => state.with_position_in_related_file(at, |view, _, text, offset| card(view, &literal_at(text, offset)?)),
    }
}

pub fn references(state: &State, at: &TextDocumentPositionParams, with_card: bool) -> Option<Vec<Location>> {
    let of_id = |view: CardsView, id: &str| {
        let (declaration, uses) = (with_card.then_some(card(view, id)?), ide::uses(view.document.facts(), id));
        Some(declaration.into_iter().chain(uses.iter().flat_map(|uses| locations(view, uses))).collect())
    };
    match state.view_at(at) {
        Some((view, offset)) => of_id(view, &ide::id_at(view.document, offset)?),
        None => state.with_position_in_related_file(at, |view, _, text, at| of_id(view, &literal_at(text, at)?)),
    }
}

fn card(view: CardsView, id: &str) -> Option<Location> {
    Some(view.file.location(*view.document.id_spans(id).first()?))
}

pub fn links(view: CardsView) -> Vec<DocumentLink> {
    let link = |(span, path)| {
        let (range, target) = (view.positions().range(span), Url::from_file_path(path).ok());
        DocumentLink { range, target, tooltip: None, data: None }
    };
    ide::links(view.document).into_iter().map(link).collect()
}

fn locations(view: CardsView, FileSpans { file, spans }: &FileSpans) -> Vec<Location> {
    let located = view.file.editor.with_source(file, |file| spans.iter().map(|&span| file.location(span)).collect());
    located.unwrap_or_default()
}
