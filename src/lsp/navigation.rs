//! Definition, references and links.

use tower_lsp::lsp_types::{DocumentLink, Location, Url};

use super::view::View;
use crate::ide::{self, Uses};

pub fn definition(view: View<'_>, offset: usize) -> Option<Location> {
    locations(view, &ide::definition(view.document, offset)?).pop()
}

pub fn references(view: View<'_>, offset: usize, include_declaration: bool) -> Option<Vec<Location>> {
    let references = ide::references(view.document, offset)?;
    let declaration = include_declaration.then(|| view.file.location(references.declaration));
    Some(declaration.into_iter().chain(references.uses.iter().flat_map(|uses| locations(view, uses))).collect())
}

pub fn links(view: View<'_>) -> Vec<DocumentLink> {
    let link = |(span, path)| DocumentLink {
        range: view.positions().range(span),
        target: Url::from_file_path(path).ok(),
        tooltip: None,
        data: None,
    };
    ide::links(view.document).into_iter().map(link).collect()
}

fn locations(view: View<'_>, Uses { file, spans }: &Uses) -> Vec<Location> {
    let located = view
        .file
        .editor
        .with_file(&file.path, &file.text, |file| spans.iter().map(|&span| file.location(span)).collect());
    located.unwrap_or_default()
}
