//! The requests by which an editor shows the report, the changes and the catalogue.

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{Position, Url};

use crate::git::{Committed, HEAD, Repository};
use crate::lsp::view::View;
use crate::review::{self, Catalogue, Comparison, changed_ids, listed_cards};

#[derive(Deserialize)]
pub struct ReviewParams {
    pub uri: Url,
    since: Option<String>,
}

#[derive(Serialize)]
pub struct CatalogueWithPositions {
    #[serde(flatten)]
    catalogue: Catalogue,
    /// Where each card is in the file.
    positions: Vec<Position>,
}

pub fn report(view: View<'_>, _: &ReviewParams) -> Result<String> {
    ensure_parses(view)?;
    Ok(review::report(view.document, view.document.pieces()))
}

pub fn changes(view: View<'_>, params: &ReviewParams) -> Result<String> {
    ensure_parses(view)?;
    let document = view.document;
    Ok(Comparison::between(&at_merge_base(view, params)?, &document.text().to_string(), document.facts())?
        .to_markdown())
}

pub fn catalogue(view: View<'_>, params: &ReviewParams) -> Result<CatalogueWithPositions> {
    let document = view.document;
    let mut catalogue = Catalogue::of(document, listed_cards(document));
    catalogue.mark_findings(document);
    match at_merge_base(view, params).and_then(|old| changed_ids(&old, &document.text().to_string(), document.facts()))
    {
        Ok(changes) => catalogue.mark_changes(&changes),
        Err(error) => catalogue.notices.push(format!("Changes are not marked: {error:#}.")),
    }
    let address = |(name, path): (String, PathBuf)| Some((name, Url::from_file_path(path).ok()?.into()));
    catalogue.pictures = catalogue.picture_files(document).into_iter().filter_map(address).collect();
    let positions = catalogue.cards.iter().map(|marked| {
        let start = document.start_of(marked.card.piece);
        let id = document.visit(marked.card.piece, |context| context.card.as_ref()?.id.span());
        view.positions().position(start + id.map_or(0, |id| id.start))
    });
    Ok(CatalogueWithPositions { positions: positions.collect(), catalogue })
}

fn at_merge_base(view: View<'_>, params: &ReviewParams) -> Result<Committed> {
    let path = &view.path_in_git()?;
    Repository::of(path)?.at_merge_base(path, params.since.as_deref().unwrap_or(HEAD))
}

fn ensure_parses(view: View<'_>) -> Result<()> {
    if view.document.is_broken() {
        bail!("The file has syntax errors; fix them first");
    }
    Ok(())
}
