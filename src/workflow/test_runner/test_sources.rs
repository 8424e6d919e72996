//! Finds a failed assertion in the tests' Java, and the literals that may be its expected value.

use std::collections::HashMap;
use std::mem::discriminant;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build::inputs::files_below;
use super::run::events::{AssertionResult, StackFrame, TestCase};
use crate::cards::facts::JavaValue;
use crate::cards::syntax::{SourceFile, Span, is_java};
use crate::checkout::java::{CallSite, ExpectedLiteral, JavaFile, Switch, TestMethod, expected_literals};
use crate::system::files::{DiskCache, join};

/// The Java files of the tests. The game's own code is left out, since a literal there is never an expected value.
pub struct TestSources {
    folders: Vec<PathBuf>,
    disk: DiskCache,
    /// An edited copy of one file, which is used in place of the saved one.
    trial: Option<Arc<SourceFile>>,
    /// Keyed by a path such as `game/cards/WhipTest.java`.
    parsed: HashMap<String, Option<(Arc<SourceFile>, JavaFile)>>,
}

/// A literal that may be a check's expected value, with the value that would make the check pass.
#[derive(Clone, Debug, PartialEq)]
pub struct CandidateLiteral {
    pub file: Arc<SourceFile>,
    pub span: Span,
    /// The literal's value, and the value that the game gave.
    pub value: JavaValue,
    pub result: JavaValue,
    /// The Java expression that the literal is compared with.
    pub measured: String,
    /// `result` as Java source, or `None` if it cannot replace the literal.
    pub new: Option<String>,
}

impl TestSources {
    pub fn new(folders: &[PathBuf]) -> Self {
        Self { folders: folders.into(), disk: DiskCache::default(), trial: None, parsed: HashMap::new() }
    }

    /// A copy in which `file` is read as if it had this text.
    pub fn with_text(&self, file: &SourceFile, text: String) -> Self {
        Self { trial: Some(SourceFile::in_memory(file.path.clone(), text)), ..Self::new(&self.folders) }
    }

    pub fn files(&self) -> impl Iterator<Item = Arc<SourceFile>> {
        let paths = self.folders.iter().flat_map(|folder| files_below(folder));
        paths.filter(|path| is_java(path)).filter_map(|path| self.disk.text(&path).ok())
    }

    /// Whether the check failed in the `default` of a `switch` that needs a case for every card.
    pub fn is_missing_case(&mut self, check: &AssertionResult) -> bool {
        let stack = self.stack(check);
        let Some((source, site)) = stack.first() else { return false };
        let line = site.file.line_span(site.line);
        let is_in_default = |switch: &Switch| switch.default.as_ref().is_some_and(|default| default.span.meets(line));
        site.file.switches().iter().any(|switch| switch.needs_every_case(&source.text) && is_in_default(switch))
    }

    /// Whether a test file on the check's stack has this string.
    pub fn stack_has_string(&mut self, check: &AssertionResult, text: &str) -> bool {
        self.stack(check).iter().any(|(_, site)| !site.file.places_of(text).is_empty())
    }

    pub fn test_method(&self, test: &TestCase) -> Option<(Arc<SourceFile>, TestMethod)> {
        let name = format!("{}.java", test.top_class().replace('.', "/"));
        let file = self.folders.iter().find_map(|folder| self.disk.text(&join(folder, &name)).ok())?;
        let is_it = |method: &TestMethod| format!("{}.{}", method.class, method.name) == test.short_name();
        JavaFile::new(&file.text).test_methods().into_iter().find(is_it).map(|method| (file, method))
    }

    /// The lines of the check's stack that are in tests, innermost first.
    pub fn lines(&mut self, check: &AssertionResult) -> Vec<(Arc<SourceFile>, Span)> {
        let stack = self.stack(check).into_iter();
        stack.map(|(source, site)| (Arc::clone(source), site.file.line_span(site.line))).collect()
    }

    /// The innermost of those lines that is not in a helper method.
    pub fn line_to_edit(&mut self, check: &AssertionResult) -> Option<(Arc<SourceFile>, Span)> {
        let stack = self.stack(check);
        let (source, site) = stack.iter().find(|(_, site)| !site.file.is_in_a_helper(site.line)).or(stack.last())?;
        Some((Arc::clone(source), site.file.line_span(site.line)))
    }

    /// The Java expression whose value a check has tested.
    pub fn actual_expression(&mut self, check: &AssertionResult) -> Option<String> {
        self.stack(check).first().and_then(|(_, site)| site.file.measured_on(site.line))
    }

    /// Whether the check's stack has a line within this span.
    pub fn passes_through(&mut self, check: &AssertionResult, path: &Path, span: Span) -> bool {
        self.lines(check).iter().any(|(file, line)| file.path == path && span.meets(*line))
    }

    /// The literals that flow into the check and equal its expected value.
    pub fn candidates(&mut self, check: &AssertionResult) -> Vec<CandidateLiteral> {
        let (Some(expected), Some(actual)) = (&check.expected, &check.actual) else { return Vec::new() };
        let (sources, stack): (Vec<&Arc<SourceFile>>, Vec<CallSite>) = self.stack(check).into_iter().unzip();
        let candidate = |ExpectedLiteral { frame, span, value, is_swapped, measured }: ExpectedLiteral| {
            let (old, result) = if is_swapped { (actual, expected) } else { (expected, actual) };
            let file = Arc::clone(sources[frame]);
            let source = &file.text[span.range()];
            let (new, is_match) = (literal_for(result, value.as_ref(), source), has_value(value.as_ref(), source, old));
            let candidate = CandidateLiteral { file, span, value: old.clone(), result: result.clone(), measured, new };
            is_match.then_some((is_swapped, candidate))
        };
        let found: Vec<(bool, CandidateLiteral)> =
            expected_literals(&stack).into_iter().filter_map(candidate).collect();
        // The second argument counts only if the first is not a literal. Otherwise it may be the test's input.
        let is_swapped = found.iter().all(|&(is_swapped, _)| is_swapped);
        found.into_iter().filter(|found| found.0 == is_swapped).map(|(_, candidate)| candidate).collect()
    }

    /// The source of the methods on the check's stack, and of the members that contain these literals.
    pub fn code_around(&mut self, check: &AssertionResult, literals: &[CandidateLiteral]) -> String {
        let mut code = String::new();
        for (source, site) in self.stack(check) {
            let own = literals.iter().filter(|literal| literal.file.path == source.path).map(|literal| literal.span);
            code.extend(own.chain([site.file.line_span(site.line)]).map(|span| site.file.member_around(span)));
        }
        code
    }

    /// Adds each file that uses a member of the given files, as in `Rows.HEALTH`. Each pair is a file's name and text.
    /// javac copies constants into the classes that use them, so those must be compiled again too.
    pub fn with_dependents(&self, texts: Vec<(String, String)>) -> Vec<(String, String)> {
        let file_names: Vec<&str> = texts.iter().map(|(name, _)| name.as_str()).collect();
        let prefixes: Vec<&str> = file_names.iter().map(|name| name.trim_end_matches("java")).collect();
        let is_user = |file: &Arc<SourceFile>| {
            !file_names.contains(&file.name().as_str()) && prefixes.iter().any(|prefix| file.text.contains(prefix))
        };
        let users: Vec<(String, String)> =
            self.files().filter(is_user).map(|file| (file.name(), file.text.clone())).collect();
        [texts, users].concat()
    }

    fn stack(&mut self, check: &AssertionResult) -> Vec<(&Arc<SourceFile>, CallSite<'_>)> {
        for name in check.stack.iter().map(source_name) {
            self.parsed.entry(name).or_insert_with_key(|name| {
                let source = self.folders.iter().find_map(|folder| self.disk.text(&join(folder, name)).ok())?;
                let source = self.trial.clone().filter(|trial| trial.path == source.path).unwrap_or(source);
                let parsed = JavaFile::new(&source.text);
                parsed.root().is_some().then_some((source, parsed))
            });
        }
        let site = |frame: &StackFrame| {
            let (source, file) = self.parsed.get(&source_name(frame))?.as_ref()?;
            Some((source, CallSite { file, line: frame.line }))
        };
        check.stack.iter().filter_map(site).collect()
    }
}

impl CandidateLiteral {
    pub fn is_at(&self, other: &Self) -> bool {
        self.span == other.span && self.file.path == other.file.path
    }

    pub fn old(&self) -> &str {
        &self.file.text[self.span.range()]
    }
}

fn source_name(frame: &StackFrame) -> String {
    let Some((package, _)) = frame.class.rsplit_once('.') else { return frame.file.clone() };
    format!("{}/{}", package.replace('.', "/"), frame.file)
}

/// Whether a literal equals the value that a run has seen. `written` is `None` for a cell of a CSV table.
fn has_value(written: Option<&JavaValue>, source: &str, seen: &JavaValue) -> bool {
    match (written, seen) {
        (Some(written), _) => written.is_same_as(seen),
        (None, JavaValue::Text(text) | JavaValue::Name(text)) => text == source,
        (None, _) => JavaValue::of_number(source).is_some_and(|number| number.is_same_as(seen)),
    }
}

/// Writes `result` as Java source in the style of the old literal or cell. Returns `None` if its type differs.
fn literal_for(result: &JavaValue, written: Option<&JavaValue>, source: &str) -> Option<String> {
    let Some(written) = written else { return result.cell_like(source) };
    let are_numbers = written.as_number().is_some() && result.as_number().is_some();
    if are_numbers || discriminant(written) == discriminant(result) { result.literal_like(source) } else { None }
}
