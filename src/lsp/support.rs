//! The client's capabilities and options.

use serde_json::Value;

use super::convert::positions::PositionEncoding;

#[derive(Clone, Debug, Default)]
pub struct ClientSupport {
    pub encoding: PositionEncoding,
    pub pulls_diagnostics: bool,
    pub related_information: bool,
    pub completion_snippets: bool,
    pub completion_markdown: bool,
    pub completion_label_details: bool,
    pub completion_tags: bool,
    pub hover_markdown: bool,
    pub nested_symbols: bool,
    pub disabled_actions: bool,
    /// It supports `workspace/applyEdit`, and so tells us whether an edit was applied.
    pub applies_edits: bool,
    /// If part of an edit fails, it keeps the parts before that one.
    pub keeps_partial_edits: bool,
    /// It asks for an action's edit in `codeAction/resolve`, if the action came without one.
    pub resolves_edits: bool,
    pub resolves_commands: bool,
    pub shows_progress: bool,
    pub shows_documents: bool,
    /// It shows a message with buttons, and tells us which was pressed.
    pub asks_questions: bool,
    /// It answers `cards-lsp/chooseResults`.
    pub chooses_results: bool,
    /// It shows `cards-lsp/showList`.
    pub shows_lists: bool,
    pub versioned_edits: bool,
    pub snippet_edits: bool,
    pub creates_files: bool,
    pub moves_files: bool,
    pub confirms_edits: bool,
    pub refreshes_diagnostics: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    pub watches_files: bool,
    pub relative_watchers: bool,
    /// It accepts dynamic registration for the text of other files.
    pub syncs_on_demand: bool,
    pub actions_on_demand: bool,
    pub navigates_on_demand: bool,
    /// Only VS Code understands a width after an image's address.
    pub hover_image_width: Option<u64>,
    pub wants_status: bool,
    /// The address of a rule's documentation, with `{code}` in place of the rule's code.
    pub rule_link: Option<String>,
    /// It supports choices in snippets. Other editors leave a choice's place empty.
    pub snippet_choices: bool,
    /// False in an untrusted folder, since a repository's settings can make git run any program. Tests do not run
    /// either.
    pub allows_git: bool,
    /// Once the author has run the game's tests, each save runs them again.
    pub runs_tests_on_save: bool,
    /// IntelliJ's client. It shows a quick fix only on a diagnostic, links tab stops by their text, and edits files
    /// without opening them for us. No capability says any of that.
    pub is_lsp4ij: bool,
    /// Formatting and renaming are registered for cards.json alone. Otherwise LSP4IJ, which also sends us the Java,
    /// would use us in place of IntelliJ's own Java formatter.
    pub edits_by_selector: bool,
}

impl ClientSupport {
    /// Reads the raw parameters of `initialize`, which hold more than lsp-types knows of.
    pub fn from_params(params: &Value) -> Self {
        let get = |path: &str| params["capabilities"].pointer(path).unwrap_or(&Value::Null);
        let has = |path: &str| !matches!(get(path), Value::Null | Value::Bool(false));
        let lists = |path: &str, item: &str| {
            get(path).as_array().is_some_and(|items| items.iter().any(|listed| listed == item))
        };
        let options = &params["initializationOptions"];
        let is_dynamic = |feature: &str| has(&format!("/textDocument/{feature}/dynamicRegistration"));
        let offers_utf8 = lists("/general/positionEncodings", "utf-8");
        let versioned_edits = has("/workspace/workspaceEdit/documentChanges");
        let is_lsp4ij = options["lsp4ij"].as_bool().unwrap_or_else(|| {
            params["clientInfo"]["name"].as_str().is_some_and(|name| name.contains("IntelliJ") || name == "LSP4IJ")
        });
        Self {
            is_lsp4ij,
            edits_by_selector: is_lsp4ij && ["formatting", "rangeFormatting", "rename"].into_iter().all(is_dynamic),
            encoding: if offers_utf8 { PositionEncoding::Utf8 } else { PositionEncoding::Utf16 },
            pulls_diagnostics: has("/textDocument/diagnostic"),
            related_information: get("/textDocument/publishDiagnostics/relatedInformation") != false,
            completion_snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            completion_markdown: lists("/textDocument/completion/completionItem/documentationFormat", "markdown"),
            completion_label_details: has("/textDocument/completion/completionItem/labelDetailsSupport"),
            completion_tags: has("/textDocument/completion/completionItem/tagSupport"),
            hover_markdown: lists("/textDocument/hover/contentFormat", "markdown"),
            nested_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            disabled_actions: has("/textDocument/codeAction/disabledSupport"),
            applies_edits: has("/workspace/applyEdit"),
            keeps_partial_edits: get("/workspace/workspaceEdit/failureHandling") == "abort",
            resolves_edits: lists("/textDocument/codeAction/resolveSupport/properties", "edit"),
            // LSP4IJ runs a resolved action's command without saying that it would.
            resolves_commands: is_lsp4ij || lists("/textDocument/codeAction/resolveSupport/properties", "command"),
            shows_progress: has("/window/workDoneProgress"),
            shows_documents: has("/window/showDocument/support"),
            asks_questions: has("/window/showMessage"),
            chooses_results: options["choosesResults"] == true,
            shows_lists: options["showsLists"] == true,
            versioned_edits,
            creates_files: lists("/workspace/workspaceEdit/resourceOperations", "create"),
            moves_files: lists("/workspace/workspaceEdit/resourceOperations", "rename"),
            confirms_edits: has("/workspace/workspaceEdit/changeAnnotationSupport"),
            refreshes_diagnostics: has("/workspace/diagnostics/refreshSupport")
                || has("/workspace/diagnostic/refreshSupport"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            relative_watchers: has("/workspace/didChangeWatchedFiles/relativePatternSupport"),
            syncs_on_demand: is_dynamic("synchronization"),
            actions_on_demand: is_dynamic("codeAction"),
            navigates_on_demand: ["completion", "definition", "references"].into_iter().all(is_dynamic),
            hover_image_width: options["hoverImageWidth"].as_u64(),
            wants_status: options["statusNotifications"] == true,
            rule_link: options["ruleLink"].as_str().map(String::from),
            snippet_choices: options["snippetChoices"] == true,
            allows_git: options["git"] != false,
            runs_tests_on_save: options["runTestsOnSave"] != false,
            snippet_edits: versioned_edits && has("/workspace/workspaceEdit/snippetEditSupport"),
        }
    }
}
