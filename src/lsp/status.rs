//! The `cards-lsp/status` notification: where a document's vocabulary comes from, and whether its tests fail.

use serde::Serialize;
use tower_lsp::lsp_types::Url;

use super::test_runs::TestRuns;
use super::view::CardsView;
use crate::cards::model::EnumKind;
use crate::cards::syntax::printable;
use crate::system::git::is_repository;

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    uri: Url,
    /// False for the `cards.json` of an unrelated project.
    is_cards: bool,
    /// Some of `built-in`, `Java` and `config`.
    sources: Vec<&'static str>,
    pub details: Vec<String>,
    pub warnings: Vec<String>,
    is_in_git: bool,
    can_run_tests: bool,
    #[serde(flatten)]
    pub tests: TestStatus,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TestStatus {
    /// From the last run, while its results are current.
    passed_tests: usize,
    failed_tests: usize,
    can_undo_accept: bool,
}

impl TestStatus {
    pub fn of(tests: &TestRuns) -> Self {
        let (passed_tests, failed_tests) =
            tests.results().map_or((0, 0), |results| (results.report.passed, results.report.failed));
        Self { passed_tests, failed_tests, can_undo_accept: !tests.accepted.is_empty() }
    }
}

impl Status {
    pub fn of(view: CardsView, is_cards: bool) -> Self {
        let facts = view.document.facts();
        let from_java = |kind: EnumKind| facts.definitions.iter().find(|definition| definition.category == kind);
        let detail = |kind: EnumKind| {
            let path = from_java(kind).map(|java| format!(" ({})", java.file.path.display())).unwrap_or_default();
            printable(&format!("{} from {}{path}", kind.plural(), facts.vocabulary.origin(kind)))
        };
        let error = facts.config_error.as_ref().map(ToString::to_string);
        let sources = [
            ("built-in", EnumKind::ALL.into_iter().any(|category| from_java(category).is_none())),
            ("Java", !facts.definitions.is_empty()),
            ("config", facts.settings.has_vocabulary()),
        ];
        Self {
            uri: view.file.uri.clone(),
            is_cards,
            is_in_git: view.path_in_git().is_ok_and(|path| path.ancestors().any(is_repository)),
            can_run_tests: view.testable_path().is_ok(),
            tests: TestStatus::of(view.tests),
            sources: sources.into_iter().filter(|&(_, is_used)| is_used).map(|(name, _)| name).collect(),
            details: EnumKind::ALL.map(detail).into(),
            warnings: facts.warnings.iter().map(|warning| printable(warning)).chain(error).collect(),
        }
    }
}
