//! Definition, references and links.

use tower_lsp::lsp_types::{DocumentLink, Location, Url};

use super::state::View;
use crate::ide::{self, Place};

pub fn definition(view: View<'_>, offset: usize) -> Option<Location> {
    location(view, &ide::definition(view.document, offset)?)
}

pub fn references(view: View<'_>, offset: usize, include_declaration: bool) -> Option<Vec<Location>> {
    let references = ide::references(view.document, offset)?;
    let declaration = include_declaration.then(|| view.file.location(references.declaration));
    Some(declaration.into_iter().chain(references.uses.iter().filter_map(|place| location(view, place))).collect())
}

pub fn links(view: View<'_>) -> Vec<DocumentLink> {
    let link = |(span, path)| DocumentLink {
        range: view.positions.range(span),
        target: Url::from_file_path(path).ok(),
        tooltip: None,
        data: None,
    };
    ide::links(view.document).into_iter().map(link).collect()
}

fn location(view: View<'_>, (file, span): &Place) -> Option<Location> {
    view.file.state.with_file(&file.path, &file.text, |file| file.location(*span))
}
