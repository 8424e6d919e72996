//! The sources behind a stack: where an assertion is, and which literals it may have expected.

use std::collections::HashMap;
use std::mem::discriminant;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build::inputs::files_below;
use super::run::events::{Check, StackFrame, Test};
use crate::cards::facts::JavaValue;
use crate::cards::syntax::{SourceFile, Span};
use crate::checkout::java::{CallSite, ExpectedLiteral, JavaFile, Switch, TestMethod, expected_literals};
use crate::system::files::{DiskCache, join};

/// Only the tests' own sources: a literal in the game's code is never an expected value.
pub struct TestSources {
    folders: Vec<PathBuf>,
    disk: DiskCache,
    /// It stands in for the saved file with its path.
    trial: Option<Arc<SourceFile>>,
    /// By a path like `game/cards/WhipTest.java`.
    parsed: HashMap<String, Option<(Arc<SourceFile>, JavaFile)>>,
}

/// A literal that a check has expected, and what would have made the check hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub file: Arc<SourceFile>,
    pub span: Span,
    /// What the literal is worth, and what the game gave instead.
    pub value: JavaValue,
    pub result: JavaValue,
    /// The source of the assertion's other value.
    pub measured: String,
    /// Java source. `None` if the result cannot be written in the literal's place.
    pub new: Option<String>,
}

impl TestSources {
    pub fn new(folders: &[PathBuf]) -> Self {
        Self { folders: folders.into(), disk: DiskCache::default(), trial: None, parsed: HashMap::new() }
    }

    /// The same, but that this file has this text.
    pub fn with_text(folders: &[PathBuf], file: &SourceFile, text: String) -> Self {
        let mut sources = Self::new(folders);
        sources.trial = Some(SourceFile::in_memory(file.path.clone(), text));
        sources
    }

    pub fn all(&self) -> impl Iterator<Item = Arc<SourceFile>> {
        let paths = self.folders.iter().flat_map(|folder| files_below(folder));
        paths
            .filter(|path| path.extension().is_some_and(|ending| ending == "java"))
            .filter_map(|path| self.disk.text(&path).ok())
    }

    /// Whether a test has failed because a `switch` has no case for some text.
    pub fn is_for_lack_of_a_case(&mut self, check: &Check) -> bool {
        self.lines(check).first().is_some_and(|(file, line)| {
            let is_in_default =
                |switch: &Switch| switch.default.as_ref().is_some_and(|default| default.span.meets(*line));
            JavaFile::new(&file.text)
                .switches()
                .iter()
                .any(|switch| switch.needs_every_case(&file.text) && is_in_default(switch))
        })
    }

    pub fn test_method(&self, test: &Test) -> Option<(Arc<SourceFile>, TestMethod)> {
        let name = format!("{}.java", test.top_class().replace('.', "/"));
        let file = self.folders.iter().find_map(|folder| self.disk.text(&join(folder, &name)).ok())?;
        let is_it = |method: &TestMethod| format!("{}.{}", method.class, method.name) == test.short_name();
        JavaFile::new(&file.text).test_methods().into_iter().find(is_it).map(|method| (file, method))
    }

    /// The lines of the tests through which a check was reached, the innermost first.
    pub fn lines(&mut self, check: &Check) -> Vec<(Arc<SourceFile>, Span)> {
        self.stack(check)
            .into_iter()
            .map(|(source, site)| (Arc::clone(source), site.file.line_span(site.line)))
            .collect()
    }

    /// The innermost of those lines that is about this very check, and so in no helper.
    pub fn line_to_edit(&mut self, check: &Check) -> Option<(Arc<SourceFile>, Span)> {
        let stack = self.stack(check);
        let (source, site) = stack.iter().find(|(_, site)| !site.file.is_in_a_helper(site.line)).or(stack.last())?;
        Some((Arc::clone(source), site.file.line_span(site.line)))
    }

    /// The source of the value that a check has looked at.
    pub fn measured(&mut self, check: &Check) -> Option<String> {
        self.stack(check).first().and_then(|(_, site)| site.file.measured_on(site.line))
    }

    /// Whether a check was reached through this part of a test.
    pub fn passes_through(&mut self, check: &Check, path: &Path, span: Span) -> bool {
        self.lines(check).iter().any(|(file, line)| file.path == path && span.meets(*line))
    }

    /// The literals that flow into the check and have its expected value. More than one may.
    pub fn candidates(&mut self, check: &Check) -> Vec<Candidate> {
        let (Some(expected), Some(actual)) = (&check.expected, &check.actual) else { return Vec::new() };
        let (sources, stack): (Vec<&Arc<SourceFile>>, Vec<CallSite<'_>>) = self.stack(check).into_iter().unzip();
        let candidate = |ExpectedLiteral { frame, span, value, is_swapped, measured }: ExpectedLiteral| {
            let (old, result) = if is_swapped { (actual, expected) } else { (expected, actual) };
            let file = Arc::clone(sources[frame]);
            let source = &file.text[span.range()];
            let (new, is_it) = (spell(result, value.as_ref(), source), has_value(value.as_ref(), source, old));
            let candidate = Candidate { file, span, value: old.clone(), result: result.clone(), measured, new };
            is_it.then_some((is_swapped, candidate))
        };
        let found: Vec<(bool, Candidate)> = expected_literals(&stack).into_iter().filter_map(candidate).collect();
        // The second value counts only if the first is no literal. Otherwise it may be what the test gave the game.
        let is_swapped = found.iter().all(|&(is_swapped, _)| is_swapped);
        found.into_iter().filter(|found| found.0 == is_swapped).map(|(_, candidate)| candidate).collect()
    }

    /// The text of the methods through which a check was reached, and of what holds these literals.
    pub fn code_around(&mut self, check: &Check, literals: &[Candidate]) -> String {
        let mut code = String::new();
        for (source, site) in self.stack(check) {
            let own = literals.iter().filter(|literal| literal.file.path == source.path).map(|literal| literal.span);
            code.extend(own.chain([site.file.line_span(site.line)]).map(|span| site.file.member_around(span)));
        }
        code
    }

    /// These files' names and texts, with those of each other source that uses a member of theirs, as in `Rows.HEALTH`.
    /// javac copies a constant into its users, so they must be compiled along.
    pub fn with_their_users(&self, texts: Vec<(String, String)>) -> Vec<(String, String)> {
        let file_names: Vec<&str> = texts.iter().map(|(name, _)| name.as_str()).collect();
        let prefixes: Vec<&str> = file_names.iter().map(|name| name.trim_end_matches("java")).collect();
        let is_user = |file: &Arc<SourceFile>| {
            !file_names.contains(&file.name().as_str()) && prefixes.iter().any(|prefix| file.text.contains(prefix))
        };
        let users: Vec<(String, String)> =
            self.all().filter(is_user).map(|file| (file.name(), file.text.clone())).collect();
        [texts, users].concat()
    }

    fn stack(&mut self, check: &Check) -> Vec<(&Arc<SourceFile>, CallSite<'_>)> {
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

impl Candidate {
    pub fn is_at(&self, other: &Self) -> bool {
        self.span == other.span && self.file.path == other.file.path
    }

    pub fn old(&self) -> &str {
        &self.file.text[self.span.range()]
    }
}

fn source_name(frame: &StackFrame) -> String {
    frame
        .class
        .rsplit_once('.')
        .map_or(frame.file.clone(), |(package, _)| format!("{}/{}", package.replace('.', "/"), frame.file))
}

/// Whether a literal, or a cell with this source, has the value that a run has seen.
fn has_value(written: Option<&JavaValue>, source: &str, seen: &JavaValue) -> bool {
    match (written, seen) {
        (Some(written), _) => written.is_same_as(seen),
        (None, JavaValue::Text(text) | JavaValue::Name(text)) => text == source,
        (None, _) => JavaValue::of_number(source).is_some_and(|number| number.is_same_as(seen)),
    }
}

/// `result` as Java source in the place of a literal or a cell, if it is of the same kind.
fn spell(result: &JavaValue, written: Option<&JavaValue>, source: &str) -> Option<String> {
    let Some(written) = written else { return result.cell_like(source) };
    let are_numbers = written.as_number().is_some() && result.as_number().is_some();
    result.literal_like(source).filter(|_| are_numbers || discriminant(written) == discriminant(result))
}
