//! Asks the client to report on the files around the cards: their changes on disk, and their
//! unsaved text.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tower_lsp::lsp_types::{Registration, TextDocumentSyncKind, Url};

use super::state::State;
use crate::project::{CARDS_FILE, POOL_FILE, Project, usual_file_names};

const USUAL_ASSETS: &str = "assets";

/// What the client has been asked for so far.
#[derive(Default)]
pub struct Registered {
    names: BTreeSet<String>,
    globs: BTreeSet<(Option<PathBuf>, String)>,
    /// Formatting and renaming.
    has_editing: bool,
    count: usize,
}

impl Registered {
    /// The registrations that the open documents need and the client does not have yet.
    pub fn missing(&mut self, state: &State) -> Vec<Registration> {
        let support = &state.editor.support;
        let files = || state.projects().flat_map(Project::files);
        let roots = || state.projects().flat_map(Project::source_roots).filter(|root| root.extension().is_none());
        let assets = || state.projects().filter_map(Project::assets).chain(roots().map(PathBuf::as_path));
        // VS Code sends a change once for each registration that matches, so no two may overlap.
        let widened = |name: String| if name.ends_with(".java") { "*.java".into() } else { name };
        let names = usual_file_names().map(String::from).chain(files().filter_map(glob_of_name)).map(widened);
        let names: Vec<String> =
            names.filter(|name| self.names.insert(name.clone())).map(|name| format!("**/{name}")).collect();

        // A plain glob covers only the workspace, which may be just one folder of the checkout. So where the client
        // can, it also gets a pattern for each exact path.
        let folders = [USUAL_ASSETS.into()].into_iter().chain(assets().filter_map(glob_of_name));
        let in_workspace =
            names.iter().cloned().chain(folders.map(|folder| format!("**/{folder}/**"))).map(|glob| (None, glob));
        let exact = files().filter_map(|file| Some((Some(file.parent()?.to_owned()), glob_of_name(file)?)));
        let exact = exact.chain(assets().map(|folder| (Some(folder.to_owned()), "**".into())));
        // A folder that is moved is reported once, and only to a glob that matches the folder.
        let above: BTreeSet<&Path> = state.projects().flat_map(Project::folders).collect();
        let in_workspace =
            in_workspace.chain(above.iter().filter_map(|folder| Some((None, format!("**/{}", glob_of_name(folder)?)))));
        let exact = exact
            .chain(above.iter().filter_map(|folder| Some((Some(folder.parent()?.to_owned()), glob_of_name(folder)?))));
        let globs = in_workspace.chain(support.relative_watchers.then_some(exact).into_iter().flatten());
        let watchers: Vec<Value> = globs.filter(|glob| self.globs.insert(glob.clone())).filter_map(watcher).collect();

        let mut wanted: Vec<(&str, Value)> = Vec::new();
        if support.watches_files && !watchers.is_empty() {
            wanted.push(("workspace/didChangeWatchedFiles", json!({ "watchers": watchers })));
        }
        if support.syncs_on_demand && !names.is_empty() {
            let selector: Vec<Value> = names.iter().map(|glob| json!({ "scheme": "file", "pattern": glob })).collect();
            let options = json!({ "documentSelector": selector, "syncKind": TextDocumentSyncKind::INCREMENTAL });
            let methods =
                ["textDocument/didOpen", "textDocument/didChange", "textDocument/didSave", "textDocument/didClose"];
            wanted.extend(methods.map(|method| (method, options.clone())));
            if support.actions_on_demand {
                wanted.push((
                    "textDocument/codeAction",
                    json!({ "documentSelector": selector, "codeActionKinds": ["quickfix"] }),
                ));
            }
        }
        if support.navigates_on_demand && names.iter().any(|name| name.ends_with(POOL_FILE)) {
            let selector = json!([{ "scheme": "file", "pattern": format!("**/{POOL_FILE}") }]);
            let options = json!({ "documentSelector": selector, "triggerCharacters": ["\""] });
            wanted.extend(
                ["textDocument/completion", "textDocument/definition", "textDocument/references"]
                    .map(|method| (method, options.clone())),
            );
        }
        if support.edits_by_selector && !std::mem::replace(&mut self.has_editing, true) {
            let selector = json!([{ "pattern": format!("**/{CARDS_FILE}") }]);
            let options = json!({ "documentSelector": selector, "prepareProvider": true });
            let methods = ["textDocument/formatting", "textDocument/rangeFormatting", "textDocument/rename"];
            wanted.extend(methods.map(|method| (method, options.clone())));
        }
        let register = |(method, options): (&str, Value)| {
            self.count += 1;
            Registration { id: self.count.to_string(), method: method.into(), register_options: Some(options) }
        };
        wanted.into_iter().map(register).collect()
    }
}

fn watcher((base, glob): (Option<PathBuf>, String)) -> Option<Value> {
    Some(match base {
        Some(base) => json!({ "globPattern": { "baseUri": Url::from_file_path(base).ok()?, "pattern": glob } }),
        None => json!({ "globPattern": glob }),
    })
}

/// The protocol's globs have no escapes, so a special character matches any.
fn glob_of_name(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_string_lossy().replace(['*', '[', ']', '{', '}'], "?"))
}
