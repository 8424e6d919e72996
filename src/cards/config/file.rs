//! Reads a config file or says where it is wrong, and edits it, both through jsonc-parser.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use ropey::Rope;
use serde_json::Value;
use serde_path_to_error::Segment;

use super::settings::{FORMAT_VERSION, Settings};
use crate::cards::model::{DurationRule, UpgradeBy, is_blank, nearest};
use crate::cards::syntax::{
    Edit, MAX_DEPTH, MAX_VALUES, Snippet, SourceFile, Span, TabStop, edit_between, excerpt, line_and_column, nesting,
    printable,
};

pub(super) const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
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

/// The text that settings were read from, and the places in it that findings point at.
#[derive(Clone, Debug, PartialEq)]
pub struct ConfigFile {
    pub file: Arc<SourceFile>,
    pub waivers: Vec<Span>,
    /// The value of each key of `paths`.
    pub paths: Vec<(String, Span)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ConfigError {
    pub file: Arc<SourceFile>,
    pub span: Span,
    pub message: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (line, column) = line_and_column(&Rope::from_str(&self.file.text), self.span.start);
        write!(out, "{}:{line}:{column}: {}", printable(&self.file.path.to_string_lossy()), self.message)
    }
}

impl Settings {
    pub fn parse(file: &Arc<SourceFile>, rule_codes: &[&str]) -> Result<(Self, ConfigFile), ConfigError> {
        let error =
            |span: Span, message: &str| ConfigError { file: Arc::clone(file), span, message: printable(message) };
        if let Some((span, message)) = beyond_limits(&file.text) {
            return Err(error(span, &message));
        }
        let tree = parse_to_ast(&file.text, &CollectOptions::default(), &JSON_WITH_COMMENTS)
            .map_err(|parse| error(Span::new(parse.range().start, parse.range().end), &parse.kind().to_string()))?;
        let places = ConfigFile::of(file, tree.value.as_ref());
        let Some(root) = &tree.value else { return Ok((Self::default(), places)) };
        let Node::Object(object) = root else { return Err(error(head(root), "Expected an object of settings")) };
        // A newer format would otherwise fail on its first new key, with a message that misleads.
        let version = object.get_number("version");
        if let Some(version) = version.filter(|number| number.value != FORMAT_VERSION.to_string()) {
            let message =
                format!("This cards-lsp reads format version {FORMAT_VERSION} only; a newer one may read this file");
            return Err(error(span_of(version), &message));
        }
        if let Some(key) = repeated_key(root) {
            return Err(error(key, "This key is given twice"));
        }
        let settings: Self = serde_path_to_error::deserialize(Value::from(root.clone())).map_err(|fault| {
            let steps = fault.path().iter().map(|step| match step {
                Segment::Seq { index } => index.to_string(),
                _ => step.to_string(),
            });
            error(locate(root, &steps.collect::<Vec<String>>()), &fault.inner().to_string())
        })?;
        match settings.invalid_setting(rule_codes) {
            Some((path, message)) => Err(error(locate(root, &path), &message)),
            None => Ok((settings, places)),
        }
    }

    /// The first setting that is well-formed but makes no sense: its path, and what is wrong.
    fn invalid_setting(&self, rule_codes: &[&str]) -> Option<(Vec<String>, String)> {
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
            if effect.duration == Some(DurationRule::None) && effect.upgrade == Some(UpgradeBy::Duration) {
                let message = "An effect without a duration cannot be upgraded by it";
                return at(&["vocabulary", "effects", name, "upgrade"], message.into());
            }
            if effect.targets.as_ref().is_some_and(Vec::is_empty) {
                return at(&["vocabulary", "effects", name, "targets"], "An effect needs at least one target".into());
            }
        }
        None
    }
}

impl ConfigFile {
    fn of(file: &Arc<SourceFile>, root: Option<&Node>) -> Self {
        let root = root.and_then(Node::as_object);
        let waivers = root.and_then(|root| root.get_array("waivers")).into_iter().flat_map(|list| &list.elements);
        let paths = root.and_then(|root| root.get_object("paths")).into_iter().flat_map(|paths| &paths.properties);
        Self {
            file: Arc::clone(file),
            waivers: waivers.map(span_of).collect(),
            paths: paths.map(|path| (path.name.as_str().into(), span_of(&path.value))).collect(),
        }
    }
}

/// Checks the limits before parsing, since the tree takes a stack frame for each level and many times the text's size.
fn beyond_limits(text: &str) -> Option<(Span, String)> {
    let mut values = 0;
    for (token, span, depth) in nesting(text) {
        values += usize::from(token == Token::Comma);
        if depth > MAX_DEPTH {
            return Some((span, "The nesting is too deep".into()));
        } else if values > MAX_VALUES {
            return Some((span, format!("The file has more than the limit of {MAX_VALUES} values")));
        }
    }
    None
}

/// The key at the end of a path of keys and indexes, or as near to it as the tree goes.
fn locate(node: &Node, path: &[String]) -> Span {
    let Some((step, rest)) = path.split_first() else { return head(node) };
    let found = match node {
        Node::Object(object) => object.get(step).map(|member| (span_of(&member.name), &member.value)),
        Node::Array(array) => {
            step.parse().ok().and_then(|index: usize| array.elements.get(index)).map(|item| (head(item), item))
        }
        _ => None,
    };
    match found {
        Some((key, _)) if rest.is_empty() => key,
        Some((_, inner)) => locate(inner, rest),
        None => head(node),
    }
}

/// Finds a key that is given twice. Serde would silently keep the last.
fn repeated_key(node: &Node) -> Option<Span> {
    match node {
        Node::Object(object) => {
            let mut seen = HashSet::new();
            let here = object.properties.iter().find(|member| !seen.insert(member.name.as_str()));
            here.map(|member| span_of(&member.name))
                .or_else(|| object.properties.iter().find_map(|member| repeated_key(&member.value)))
        }
        Node::Array(array) => array.elements.iter().find_map(repeated_key),
        _ => None,
    }
}

/// The value, or just its opening bracket.
fn head(node: &Node) -> Span {
    if matches!(node, Node::Object(_) | Node::Array(_)) { Span::byte(node.start()) } else { span_of(node) }
}

fn span_of(node: &impl Ranged) -> Span {
    Span::new(node.start(), node.end())
}

const REASON_TO_WRITE: &str = "TODO: say why, and who agreed";

/// Adds a waiver for each card and rule. Its reason is a tab stop.
pub fn with_waivers(text: &str, waivers: &[(&str, &str)]) -> Option<Edit> {
    let root = CstRootNode::parse(text, &JSON_WITH_COMMENTS).ok()?;
    let list = root.object_value_or_set().array_value_or_set("waivers");
    for &(card, rule) in waivers {
        let members = [("card", card), ("rule", rule), ("reason", REASON_TO_WRITE)];
        list.append(CstInputValue::Object(members.map(|(key, text)| (key.into(), text.into())).into()));
    }
    let edit = edit_between(text, &root.to_string());
    let Some((before, after)) = edit.new.text.rsplit_once(REASON_TO_WRITE) else { return Some(edit) };
    let mut new = Snippet::from(before);
    new.push_part(Some(TabStop::field("reason")), REASON_TO_WRITE);
    new.push(after);
    Some(Edit::replace(edit.span, new))
}

pub fn without_waiver(text: &str, index: usize) -> Option<Edit> {
    let root = CstRootNode::parse(text, &JSON_WITH_COMMENTS).ok()?;
    root.object_value()?.array_value("waivers")?.elements().into_iter().nth(index)?.remove();
    Some(edit_between(text, &root.to_string()))
}
