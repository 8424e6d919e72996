//! Reads a config file, or says where it is wrong.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use jsonc_parser::{ParseOptions, parse_to_serde_value};
use ropey::Rope;
use serde_json::Value;
use serde_path_to_error::Segment;

use super::{FORMAT_VERSION, Settings};
use crate::model::{DurationRule, Growth, is_blank, nearest};
use crate::project::SourceFile;
use crate::syntax::{Node, ProblemKind, Span, excerpt, line_and_column, printable, read_json};

const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Clone, Debug, PartialEq)]
pub struct ConfigError {
    pub file: Arc<SourceFile>,
    pub span: Span,
    pub message: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = line_and_column(&Rope::from_str(&self.file.text), self.span.start);
        write!(out, "{}:{line}:{column}: {}", printable(&self.file.path.to_string_lossy()), self.message)
    }
}

impl Settings {
    pub fn parse(file: &Arc<SourceFile>, rule_codes: &[&str]) -> Result<Self, ConfigError> {
        let error =
            |span: Span, message: &str| ConfigError { file: Arc::clone(file), span, message: printable(message) };
        let tree = read_json(&file.text);
        let root = tree.node.as_ref();
        if let Some(problem) = tree.problems.iter().find(|problem| problem.kind == ProblemKind::TooDeep) {
            return Err(error(problem.span, "The nesting is too deep"));
        }
        // A newer format would otherwise fail on its first new key, with a message that misleads.
        let version = root.and_then(|root| root.member("version")).map(|entry| &entry.node);
        if let Some(version) = version.filter(|node| node.text().is_some_and(|text| text != FORMAT_VERSION.to_string()))
        {
            return Err(error(
                version.span,
                &format!("This cards-lsp reads format version {FORMAT_VERSION} only; a newer one may read this file"),
            ));
        }
        let json: Value = parse_to_serde_value(&file.text, &JSON_WITH_COMMENTS)
            .map_err(|parse| error(Span::new(parse.range().start, parse.range().end), &parse.kind().to_string()))?;
        let Some(root) = root else { return Ok(Self { file: Some(Arc::clone(file)), ..Self::default() }) };
        if !root.is_object() {
            return Err(error(root.head(), "Expected an object of settings"));
        }
        if let Some(key) = repeated_key(root) {
            return Err(error(key, "This key is given twice"));
        }
        let settings: Self = serde_path_to_error::deserialize(json).map_err(|fault| {
            let steps = fault.path().iter().map(|step| match step {
                Segment::Seq { index } => index.to_string(),
                _ => step.to_string(),
            });
            error(locate(root, &steps.collect::<Vec<String>>()), &fault.inner().to_string())
        })?;
        match settings.fault(rule_codes) {
            Some((path, message)) => Err(error(locate(root, &path), &message)),
            None => Ok(Self { file: Some(Arc::clone(file)), ..settings }),
        }
    }

    /// The first setting that is well-formed but makes no sense: its path, and what is wrong.
    fn fault(&self, rule_codes: &[&str]) -> Option<(Vec<String>, String)> {
        let at = |path: &[&str], message: String| Some((path.iter().copied().map(String::from).collect(), message));
        let unknown_rule = |code: &str| {
            let advice = nearest(code, rule_codes.iter().copied()).map(|meant| format!("; did you mean `{meant}`?"));
            format!("There is no rule {}{}", excerpt(code), advice.unwrap_or_default())
        };
        if let Some(code) = self.rules.keys().find(|code| !rule_codes.contains(&code.as_str())) {
            return at(&["rules", code], unknown_rule(code));
        }
        for (index, waiver) in self.waivers.iter().enumerate() {
            if !rule_codes.contains(&waiver.rule.as_str()) {
                return at(&["waivers", &index.to_string(), "rule"], unknown_rule(&waiver.rule));
            }
            if is_blank(&waiver.reason) {
                return at(&["waivers", &index.to_string(), "reason"], "A waiver needs a reason".into());
            }
        }
        if self.scaffold_factor < 1.0 {
            return at(&["scaffoldFactor"], "The factor must be 1 or more".into());
        }
        let vocabulary = &self.vocabulary;
        if vocabulary.replace.iter().any(|&list| vocabulary.names(list).is_empty()) {
            return at(&["vocabulary", "replace"], "A list that replaces the game's needs at least one name".into());
        }
        for (name, effect) in &vocabulary.effects {
            if effect.duration == Some(DurationRule::None) && effect.upgrade == Some(Growth::Duration) {
                return at(
                    &["vocabulary", "effects", name, "upgrade"],
                    "An effect without a duration cannot be upgraded by it".into(),
                );
            }
            if effect.targets.as_ref().is_some_and(Vec::is_empty) {
                return at(&["vocabulary", "effects", name, "targets"], "An effect needs at least one target".into());
            }
        }
        None
    }
}

/// The key at the end of a path of keys and indexes, or as near to it as the tree goes.
fn locate(node: &Node<'_>, path: &[String]) -> Span {
    let Some((step, rest)) = path.split_first() else { return node.head() };
    match node.member(step).or_else(|| node.entries().get(step.parse::<usize>().ok()?)) {
        Some(entry) if rest.is_empty() => entry.head(),
        Some(entry) => locate(&entry.node, rest),
        None => node.head(),
    }
}

/// Serde's maps would keep the last of two equal keys without a word.
fn repeated_key(node: &Node<'_>) -> Option<Span> {
    let mut seen = HashSet::new();
    let here = node.members().find(|(key, _)| !seen.insert(&key.name)).map(|(key, _)| key.span);
    here.or_else(|| node.entries().iter().find_map(|entry| repeated_key(&entry.node)))
}
