//! Definition, references and links.

use tower_lsp::lsp_types::{DocumentLink, Location, Url};

use crate::cards::diagnostics::CardIndex;
use crate::ide::{self, FileSpans};
use crate::lsp::view::CardsView;

pub fn definition(view: CardsView, offset: usize) -> Option<Location> {
    locations(view, &ide::definition(view.document, offset)?).pop()
}

/// The card with an id that another file names.
pub fn card(view: CardsView, id: &str) -> Option<Location> {
    Some(view.file.location(*view.document.id_spans(id).first()?))
}

pub fn references(view: CardsView, id: &str, include_declaration: bool) -> Option<Vec<Location>> {
    let declaration = include_declaration.then_some(card(view, id)?);
    let uses = ide::uses(view.document.facts(), id);
    Some(declaration.into_iter().chain(uses.iter().flat_map(|uses| locations(view, uses))).collect())
}

pub fn links(view: CardsView) -> Vec<DocumentLink> {
    let link = |(span, path)| DocumentLink {
        range: view.positions().range(span),
        target: Url::from_file_path(path).ok(),
        tooltip: None,
        data: None,
    };
    ide::links(view.document).into_iter().map(link).collect()
}

fn locations(view: CardsView, FileSpans { file, spans }: &FileSpans) -> Vec<Location> {
    let located = view.file.editor.with_source(file, |file| spans.iter().map(|&span| file.location(span)).collect());
    located.unwrap_or_default()
}
