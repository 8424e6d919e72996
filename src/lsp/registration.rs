//! Dynamic registration: asks the client to watch the files around the cards, and to send their unsaved text.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tower_lsp::lsp_types::{Registration, TextDocumentSyncKind, Url};

use super::state::State;
use super::support::ClientSupport;
use crate::checkout::project::{CARDS_FILE, POOL_FILE, Project, usual_file_names};

const USUAL_ASSETS: &str = "assets";

/// What has been registered so far.
#[derive(Default)]
pub struct Registrations {
    names: BTreeSet<String>,
    watched: BTreeSet<WatchPattern>,
    /// Whether formatting and renaming are registered.
    has_editing: bool,
    count: usize,
}

/// A glob of files to watch.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct WatchPattern {
    /// `None` for the workspace.
    folder: Option<PathBuf>,
    glob: String,
}

/// A method of the protocol, and the options with which it is registered.
type MethodOptions = (&'static str, Value);

impl Registrations {
    /// The registrations that the open documents need and the client does not have yet.
    pub fn missing(&mut self, state: &State) -> Vec<Registration> {
        let support = &state.editor.support;
        let mut names = name_globs(state);
        names.retain(|name| self.names.insert(name.clone()));
        let mut patterns = patterns_to_watch(state, &names);
        patterns.retain(|pattern| self.watched.insert(pattern.clone()));

        let mut methods_to_add: Vec<MethodOptions> = Vec::new();
        if support.watches_files && !patterns.is_empty() {
            let watchers: Vec<Value> = patterns.into_iter().filter_map(WatchPattern::into_watcher).collect();
            methods_to_add.push(("workspace/didChangeWatchedFiles", json!({ "watchers": watchers })));
        }
        if support.syncs_on_demand && !names.is_empty() {
            methods_to_add.extend(sync_registrations(support, &names));
        }
        if support.navigates_on_demand && names.iter().any(|name| name.ends_with(POOL_FILE)) {
            methods_to_add.extend(pool_registrations());
        }
        if support.edits_by_selector && !self.has_editing {
            self.has_editing = true;
            methods_to_add.extend(editing_registrations());
        }
        methods_to_add.into_iter().map(|method| self.numbered(method)).collect()
    }

    fn numbered(&mut self, (method, options): MethodOptions) -> Registration {
        self.count += 1;
        Registration { id: self.count.to_string(), method: method.into(), register_options: Some(options) }
    }
}

impl WatchPattern {
    fn in_workspace(glob: String) -> Self {
        Self { folder: None, glob }
    }

    fn exactly(path: &Path) -> Option<Self> {
        Some(Self { folder: Some(path.parent()?.to_owned()), glob: glob_of_name(path)? })
    }

    fn into_watcher(self) -> Option<Value> {
        let Some(folder) = self.folder else { return Some(json!({ "globPattern": self.glob })) };
        Some(json!({ "globPattern": { "baseUri": Url::from_file_path(folder).ok()?, "pattern": self.glob } }))
    }
}

/// A glob for the name of each file that the cards depend on.
fn name_globs(state: &State) -> Vec<String> {
    let own = state.projects().flat_map(Project::files).filter_map(glob_of_name);
    let names = usual_file_names().map(String::from).chain(own);
    // VS Code sends a change once for each registration that matches, so no two may overlap.
    names.map(|name| if name.ends_with(".java") { "**/*.java".into() } else { format!("**/{name}") }).collect()
}

fn patterns_to_watch(state: &State, names: &[String]) -> Vec<WatchPattern> {
    let roots = state.projects().flat_map(|project| &project.sources.roots).filter(|root| root.extension().is_none());
    let trees: Vec<&Path> = state.projects().flat_map(|it| &it.assets).chain(roots).map(PathBuf::as_path).collect();
    // A folder that is moved is reported once, and only to a glob that matches the folder.
    let above: BTreeSet<&Path> = state.projects().flat_map(Project::folders).collect();

    let mut globs = names.to_vec();
    globs.push(format!("**/{USUAL_ASSETS}/**"));
    globs.extend(trees.iter().copied().filter_map(glob_of_name).map(|name| format!("**/{name}/**")));
    globs.extend(above.iter().copied().filter_map(glob_of_name).map(|name| format!("**/{name}")));
    let mut patterns: Vec<WatchPattern> = globs.into_iter().map(WatchPattern::in_workspace).collect();

    // A plain glob covers only the workspace, which may be just one folder of the checkout.
    if state.editor.support.relative_watchers {
        patterns.extend(state.projects().flat_map(Project::files).filter_map(WatchPattern::exactly));
        patterns.extend(trees.iter().map(|&tree| WatchPattern { folder: Some(tree.to_owned()), glob: "**".into() }));
        patterns.extend(above.into_iter().filter_map(WatchPattern::exactly));
    }
    patterns
}

/// Registers for the unsaved text of other files, and for quick fixes in them.
fn sync_registrations(support: &ClientSupport, names: &[String]) -> Vec<MethodOptions> {
    let selector: Vec<Value> = names.iter().map(|glob| json!({ "scheme": "file", "pattern": glob })).collect();
    let options = json!({ "documentSelector": selector, "syncKind": TextDocumentSyncKind::INCREMENTAL });
    let methods = ["textDocument/didOpen", "textDocument/didChange", "textDocument/didSave", "textDocument/didClose"];
    let mut methods_to_add: Vec<MethodOptions> = methods.map(|method| (method, options.clone())).into();
    if support.actions_on_demand {
        let options = json!({ "documentSelector": selector, "codeActionKinds": ["quickfix"] });
        methods_to_add.push(("textDocument/codeAction", options));
    }
    methods_to_add
}

fn pool_registrations() -> [MethodOptions; 3] {
    let selector = json!([{ "scheme": "file", "pattern": format!("**/{POOL_FILE}") }]);
    let options = json!({ "documentSelector": selector, "triggerCharacters": ["\""] });
    ["textDocument/completion", "textDocument/definition", "textDocument/references"]
        .map(|method| (method, options.clone()))
}

fn editing_registrations() -> [MethodOptions; 3] {
    let selector = json!([{ "pattern": format!("**/{CARDS_FILE}") }]);
    let options = json!({ "documentSelector": selector, "prepareProvider": true });
    ["textDocument/formatting", "textDocument/rangeFormatting", "textDocument/rename"]
        .map(|method| (method, options.clone()))
}

/// The protocol's globs have no escapes, so each special character becomes `?`.
fn glob_of_name(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_string_lossy().replace(['*', '[', ']', '{', '}'], "?"))
}
