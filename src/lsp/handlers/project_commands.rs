//! The commands that set up git and open the catalogue. They are for IntelliJ, where we have no extension.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tower_lsp::lsp_types::{CodeLens, Command, MessageType, ShowDocumentParams, Url};

use crate::cards::diagnostics::{CardIndex, Severity};
use crate::lsp::backend::Backend;
use crate::lsp::convert::commands::{ServerCommand, source_action};
use crate::lsp::view::{CardsCopy, CardsView};
use crate::system::files::cache_folder;
use crate::system::process::Cancellation;
use crate::workflow::hooks::{CloneSetup, set_up};
use crate::workflow::review::{Catalogue, listed_cards};

const NOT_OPEN: &str = "the cards file is not open";

/// These lenses are on the `cards` key.
pub fn project_lenses(view: CardsView) -> Vec<CodeLens> {
    offered(view).into_iter().map(|(_, command)| view.code_lens(view.document.list_key(), command)).collect()
}

pub fn project_actions(view: CardsView) -> Vec<Value> {
    offered(view).into_iter().map(|(id, command)| source_action(id, command)).collect()
}

/// Each command with the id of its action. Set-up is offered until it has been done.
fn offered(view: CardsView) -> Vec<(&'static str, Command)> {
    let (mut commands, uri) = (Vec::new(), view.file.uri);
    if view.support().is_lsp4ij {
        commands.push(("open-catalogue", ServerCommand::OpenCatalogue.with("Open the catalogue", &[uri])));
        if view.last_commit.lacks_setup() {
            commands
                .push(("set-up-git", ServerCommand::SetUpClone.with("Set up git to check and merge cards", &[uri])));
        }
    }
    commands
}

pub async fn set_up_clone(backend: &Backend, uri: Option<Url>) {
    match run_setup(backend, uri).await {
        Ok((setup, program)) => {
            let kind = if setup.is_complete() { MessageType::INFO } else { MessageType::WARNING };
            let report = setup.report(|hook| hook.display().to_string()).join(" ");
            // The installer does not put the program on PATH, so nothing else tells the author where it is.
            backend.show_message(kind, &format!("The program for your terminal is {}. {report}", program.display()));
        }
        Err(error) => backend.warn(&format!("Cannot set up git: {error:#}")),
    }
    backend.state().outbox.refresh.lenses = true;
    backend.request_refresh(&mut backend.state());
}

async fn run_setup(backend: &Backend, uri: Option<Url>) -> Result<(CloneSetup, PathBuf)> {
    let uri = backend.cards_for_command(uri).await?;
    let CardsCopy { path, facts, .. } = backend.state().view(&uri).context(NOT_OPEN)?.copy_for_job();
    let work = move |cancellation: &Cancellation| {
        let program = std::env::current_exe().context("cannot tell where this program is")?;
        Ok((set_up(&path?, &facts, &program, cancellation)?, program))
    };
    backend.run_job("Setting up git", work).await?
}

/// Returns the URI of the page.
pub async fn open_catalogue(backend: &Backend, uri: Option<Url>) -> Option<Value> {
    let warn = |error| backend.warn(&format!("Cannot open the catalogue: {error:#}"));
    let path = write_catalogue(backend, uri).await.map_err(warn).ok()?;
    let uri = Url::from_file_path(&path).ok()?;
    if backend.state().editor.support.shows_documents {
        let page = ShowDocumentParams { uri: uri.clone(), external: Some(true), take_focus: None, selection: None };
        backend.show_document(page);
    }
    backend.inform(&format!("The catalogue is {}. You can send it on.", path.display()));
    Some(json!({ "uri": uri }))
}

async fn write_catalogue(backend: &Backend, uri: Option<Url>) -> Result<PathBuf> {
    let uri = backend.cards_for_command(uri).await?;
    let gather = |view: CardsView| {
        let mut catalogue = Catalogue::of(view.document, listed_cards(view.document));
        catalogue.mark_findings(view.document, Severity::Error);
        (catalogue.picture_files(view.document), catalogue)
    };
    let (pictures, mut catalogue) = backend.state().view(&uri).map(gather).context(NOT_OPEN)?;
    let work = move |_: &Cancellation| {
        catalogue.embed_pictures(pictures);
        // Outside the checkout, so that it is never committed by accident.
        let folder = cache_folder()?;
        let (path, page) = (folder.join("catalogue.html"), catalogue.to_page()?);
        let written = fs::create_dir_all(&folder).and_then(|()| fs::write(&path, page));
        written.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    };
    backend.run_job("Making the catalogue", work).await?
}
