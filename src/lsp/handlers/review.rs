//! Our own requests for the report, the changes and the catalogue.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{Position, Url};

use crate::cards::diagnostics::Severity;
use crate::cards::facts::Facts;
use crate::lsp::backend::Backend;
use crate::lsp::view::{CardsCopy, CardsView};
use crate::system::git::{CommittedFile, HEAD, Repository};
use crate::system::process::Cancellation;
use crate::workflow::review::{self, Catalogue, Comparison, changed_ids, empty_page, listed_cards};

#[derive(Deserialize)]
pub struct ReviewParams {
    uri: Url,
    since: Option<String>,
}

#[derive(Serialize)]
pub struct CatalogueWithPositions {
    #[serde(flatten)]
    catalogue: Catalogue,
    /// Where each card is in the file.
    positions: Vec<Position>,
}

#[derive(Serialize)]
pub struct Branches {
    /// The default revision to compare with: the default branch, or `HEAD` on that branch itself.
    since: String,
    branches: Vec<String>,
}

pub async fn branches(backend: &Backend, params: ReviewParams) -> Result<Branches> {
    let path = with_view(backend, &params, |view| Ok(view.path_in_git()))?;
    let ask = move |cancellation: &Cancellation| {
        let repository = Repository::of(&path?, cancellation)?;
        let since = repository.default_branch()?.unwrap_or_else(|| HEAD.into());
        anyhow::Ok(Branches { since, branches: repository.branches()? })
    };
    backend.run_job("Listing the branches", ask).await?.map_err(|error| Error::invalid_params(format!("{error:#}")))
}

pub async fn report(backend: &Backend, params: ReviewParams) -> Result<String> {
    with_view(backend, &params, |view| {
        ensure_parses(view)?;
        Ok(review::report(view.document, view.document.pieces()))
    })
}

pub async fn changes(backend: &Backend, params: ReviewParams) -> Result<String> {
    backend.wait_for_index().await;
    with_view(backend, &params, ensure_parses)?;
    let markdown =
        compare(backend, &params, |old, new, facts| Ok(Comparison::between(old, new, facts, true)?.to_markdown()));
    markdown.await?.map_err(|error| Error::invalid_params(format!("{error:#}")))
}

pub async fn catalogue(backend: &Backend, params: ReviewParams) -> Result<CatalogueWithPositions> {
    let mut answer = with_view(backend, &params, |view| Ok(catalogue_of(view)))?;
    match compare(backend, &params, changed_ids).await? {
        Ok(changes) => answer.catalogue.mark_changes(&changes),
        Err(error) => answer.catalogue.notices.push(format!("Changes are not marked: {error:#}.")),
    }
    Ok(answer)
}

pub async fn catalogue_page(_: &Backend, _: Value) -> Result<String> {
    Ok(empty_page())
}

fn catalogue_of(view: CardsView) -> CatalogueWithPositions {
    let document = view.document;
    let mut catalogue = Catalogue::of(document, listed_cards(document));
    catalogue.mark_findings(document, Severity::Warning);
    let address = |(name, path): (String, PathBuf)| Some((name, Url::from_file_path(path).ok()?.into()));
    catalogue.pictures = catalogue.picture_files(document).into_iter().filter_map(address).collect();
    let positions = catalogue.cards.iter().map(|marked| {
        let start = document.start_of(marked.card.piece);
        let id = document.visit(marked.card.piece, |context| context.card.as_ref()?.id.span());
        view.positions().position(start + id.map_or(0, |id| id.start))
    });
    CatalogueWithPositions { positions: positions.collect(), catalogue }
}

/// Runs `how` in a job, on the committed cards and the editor's text. The inner error is from git or from `how`.
async fn compare<T: Send + 'static>(
    backend: &Backend,
    params: &ReviewParams,
    how: fn(&CommittedFile, &str, &Facts) -> anyhow::Result<T>,
) -> Result<anyhow::Result<T>> {
    let CardsCopy { path, text, facts } = with_view(backend, params, |view| Ok(view.copy_for_job()))?;
    let since = params.since.clone().unwrap_or_else(|| HEAD.into());
    let work = move |cancellation: &Cancellation| {
        let path = path?;
        let old = Repository::of(&path, cancellation)?.at_merge_base(&path, &since)?;
        how(&old, &text, &facts)
    };
    backend.run_job("Comparing the cards with git", work).await
}

fn with_view<T>(backend: &Backend, params: &ReviewParams, look: impl FnOnce(CardsView) -> Result<T>) -> Result<T> {
    look(backend.state().view(&params.uri).ok_or_else(|| Error::invalid_params("The document is not open"))?)
}

fn ensure_parses(view: CardsView) -> Result<()> {
    if view.document.is_broken() {
        return Err(Error::invalid_params("The file has syntax errors; fix them first"));
    }
    Ok(())
}
