//! Merges JSON item by item. What only one side has changed is copied with its original text.

use std::borrow::Cow;
use std::collections::HashSet;

use super::container::{self, Container, ContainerItem, SourceValue};
use super::criss_cross::with_either_base;
use super::markers::{Conflict, Markers, Merged, Resolution};
use super::pairing::{Pairing, Row, pair};
use super::versions::{Side, Texts, Versions};
use crate::cards::syntax::{Bracket, MAX_TREE_VALUES, Piece, ProblemKind, Span, line_end_of, read_tree};

/// Down to this depth, a value that both sides have added is merged item by item. Deeper, as for two new cards with one
/// id, it is a conflict.
const LIST_DEPTH: usize = 1;

/// A version that is not valid JSON.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum InvalidJson {
    #[error("{0} has a syntax error on line {1}")]
    Syntax(&'static str, usize),
    #[error("{0} has more than the limit of {MAX_TREE_VALUES} values")]
    TooLarge(&'static str),
}

struct MergeWriter<'w> {
    /// The side whose text is written at a conflict.
    winner: Side,
    old_comments: &'w HashSet<&'w str>,
    line_end: &'static str,
    depth: usize,
    is_in_line_comment: bool,
    output: Resolution,
}

/// How to merge a value that both sides have.
enum ValueMerge<'c, 't> {
    Take(Side),
    Combine(Bracket, Pairing<'c, 't>),
    Conflict,
}

/// How to merge an item of an object or array.
#[derive(Clone, Copy, PartialEq)]
enum ItemMerge {
    Kept,
    Removed,
    /// One side removed it, and the other changed it.
    Conflict,
}

/// An empty base means that both sides have added the file. All three texts must have the same line ends.
pub fn merge_json(texts: Texts, markers: &Markers) -> Result<Merged, InvalidJson> {
    with_either_base(texts, |texts| merge_from_one_base(texts, markers))
}

fn merge_from_one_base(texts: Texts, markers: &Markers) -> Result<Merged, InvalidJson> {
    let files = texts.map_in_parallel(read_tree);
    let roots = files.as_ref().try_map(|file, version| {
        if std::ptr::eq(file, &files.base) && file.text.is_empty() { Ok(None) } else { root(file, version).map(Some) }
    })?;
    let old_comments = files.base.comments.iter().map(|span| &texts.base[span.range()]).collect();
    let line_end = if line_end_of(texts.ours) == "\r\n" { "\r\n" } else { "\n" };
    let resolve = |winner: Side| {
        let output = Resolution::default();
        let mut writer =
            MergeWriter { winner, old_comments: &old_comments, line_end, depth: 0, is_in_line_comment: false, output };
        writer.file(roots);
        root(&read_tree(&writer.output.text), "the merged version")?;
        Ok(writer.output)
    };
    let ours = resolve(Side::Ours)?;
    if ours.conflicts.is_empty() {
        Ok(Merged { text: ours.text, conflicts: 0, advice: None })
    } else {
        Ok(Merged::with_markers(&ours, &resolve(Side::Theirs)?, texts.base, markers, line_end))
    }
}

fn root<'t>(file: &'t Piece<'t>, version: &'static str) -> Result<SourceValue<'t>, InvalidJson> {
    if let Some(node) = file.valid_node() {
        return Ok(SourceValue { file, node });
    }
    Err(match file.problems.iter().find(|problem| problem.kind.is_error()) {
        Some(error) if error.kind == ProblemKind::TooManyValues => InvalidJson::TooLarge(version),
        error => {
            InvalidJson::Syntax(version, 1 + file.text[..error.map_or(0, |it| it.span.start)].matches('\n').count())
        }
    })
}

impl MergeWriter<'_> {
    fn file(&mut self, roots: Versions<Option<SourceValue>>) {
        let before = roots.map(|root| root.map_or("", |root| &root.file.text[..root.node.span.start]));
        let after = roots.map(|root| root.map_or("", |root| &root.file.text[root.node.span.end..]));
        self.trivia(&container::merge(before));
        let start = self.output.text.len();
        if self.value(roots, false) {
            self.note_conflict(start, roots.base);
        }
        self.trivia(&container::merge(after));
    }

    /// Returns whether the whole value is a conflict. A value in doubt is never combined from both sides.
    fn value(&mut self, parts: Versions<Option<SourceValue>>, is_in_doubt: bool) -> bool {
        let sources = parts.map(|part| part.map_or("", SourceValue::source));
        if let Some(side) = sources.changed_side() {
            self.code(sources.of(side));
            return false;
        }
        let bracket = if is_in_doubt { None } else { parts.ours.and_then(|ours| ours.node.bracket()) };
        let alike = parts.map(|part| part.filter(|part| bracket.is_some() && part.node.bracket() == bracket));
        let containers = alike.map(|part| part.map(Container::of).unwrap_or_default());
        let plan = self.plan_value(parts, alike, containers.as_ref());
        match &plan {
            ValueMerge::Take(side) => self.code(sources.of(*side)),
            ValueMerge::Combine(bracket, pairing) => self.container(*bracket, pairing, containers.as_ref()),
            ValueMerge::Conflict => self.code(sources.of(self.winner)),
        }
        matches!(plan, ValueMerge::Conflict)
    }

    /// `alike` are those of `parts` that are the same kind of container as ours.
    fn plan_value<'c, 't>(
        &self,
        parts: Versions<Option<SourceValue<'t>>>,
        alike: Versions<Option<SourceValue<'t>>>,
        containers: Versions<&'c Container<'t>>,
    ) -> ValueMerge<'c, 't> {
        let meanings = || parts.map(|part| part.map(|part| part.node.to_json()));
        let are_equal = |meanings: Versions<_>| meanings.ours == meanings.theirs;
        if let Some(bracket) = alike.theirs.and_then(|theirs| theirs.node.bracket())
            && (alike.base.is_some() || self.depth <= LIST_DEPTH || are_equal(meanings()))
            && let Some(pairing) = pair(alike, containers)
        {
            return ValueMerge::Combine(bracket, pairing);
        }
        match meanings().changed_side() {
            Some(side) if !parts.of(side.other()).is_some_and(|loser| self.has_new_comments(loser)) => {
                ValueMerge::Take(side)
            }
            _ => ValueMerge::Conflict,
        }
    }

    fn container(&mut self, bracket: Bracket, pairing: &Pairing, containers: Versions<&Container>) {
        let rows = &pairing.rows;
        let plans: Vec<ItemMerge> = rows.iter().map(|&row| self.plan_item(row)).collect();
        let winner = self.winner;
        let is_written = |index: &usize| match plans[*index] {
            ItemMerge::Conflict => rows[*index].of(winner).is_some(),
            plan => plan == ItemMerge::Kept,
        };
        let (first, last) = ((0..rows.len()).find(is_written), (0..rows.len()).rfind(is_written));
        let has_trailing_comma = containers.map(|container| container.has_trailing_comma).latest();
        let mut leads = LeadingTrivia::new(containers, rows, self.old_comments);

        self.code(bracket.opener().encode_utf8(&mut [0]));
        self.depth += 1;
        for (index, &row) in rows.iter().enumerate() {
            let start = self.output.text.len();
            if is_written(&index) {
                self.trivia(&leads.of(row, Some(index) == first, plans[index]));
                self.item(row, Some(index) != last || has_trailing_comma, pairing.doubtful.contains(&index));
            }
            match plans[index] {
                ItemMerge::Conflict => self.note_conflict(start, row.base.map(|item| item.value)),
                ItemMerge::Removed => leads.keep_comments_of(row),
                ItemMerge::Kept => {}
            }
        }
        self.depth -= 1;
        let closing = leads.with_orphans(container::merge(containers.map(|container| &*container.closing)));
        self.trivia(if last.is_none() && closing.trim().is_empty() { "" } else { &closing });
        self.code(bracket.closer().encode_utf8(&mut [0]));
    }

    fn plan_item(&self, row: Row) -> ItemMerge {
        let (Some(base), (Some(survivor), None) | (None, Some(survivor))) = (row.base, (row.ours, row.theirs)) else {
            return ItemMerge::Kept;
        };
        let (old, new) = (base.value, survivor.value);
        let is_same =
            old.source() == new.source() || (old.node.to_json() == new.node.to_json() && !self.has_new_comments(new));
        if is_same { ItemMerge::Removed } else { ItemMerge::Conflict }
    }

    fn item(&mut self, row: Row, has_comma: bool, is_in_doubt: bool) {
        let row = with_gaps_filled(row);
        let start = self.output.text.len();
        self.code(texts(row, |item| item.key).latest());
        self.trivia(&container::merge(texts(row, |item| item.before_value)));
        let conflicts = self.value(row.map(|item| item.map(|item| item.value)), is_in_doubt);
        self.trivia(&container::merge(texts(row, |item| item.before_comma)));
        if has_comma {
            self.code(",");
        }
        self.trivia(&container::merge(texts(row, |item| item.tail)));
        if conflicts {
            self.note_conflict(start, row.base.map(|item| item.value));
        }
    }

    fn has_new_comments(&self, part: SourceValue) -> bool {
        part.comments().any(|comment| !self.old_comments.contains(comment))
    }

    fn note_conflict(&mut self, start: usize, base: Option<SourceValue>) {
        let (span, base) = (Span::new(start, self.output.text.len()), base.map(|part| part.node.span));
        self.output.conflicts.push(Conflict { span, base });
    }

    fn trivia(&mut self, text: &str) {
        self.code(text);
        self.is_in_line_comment |= container::ends_in_line_comment(text);
    }

    /// Starts a new line first if the output ends in a `//` comment, which may have come from the other side.
    fn code(&mut self, text: &str) {
        if !text.is_empty() && std::mem::take(&mut self.is_in_line_comment) && !text.starts_with(['\r', '\n']) {
            self.output.text.push_str(self.line_end);
        }
        self.output.text.push_str(text);
    }
}

/// The comments and white space before each item of one container.
struct LeadingTrivia<'c> {
    old_comments: &'c HashSet<&'c str>,
    /// The spaces before the first item and before each later one, in a container on one line.
    padding: &'c str,
    separator: &'c str,
    /// Old comments that now stand above an item that we added.
    moved: HashSet<&'c str>,
    /// New comments on an item that the other side removed.
    orphans: Vec<&'c str>,
}

impl<'c> LeadingTrivia<'c> {
    fn new(containers: Versions<&'c Container>, rows: &[Row<'c, '_>], old_comments: &'c HashSet<&'c str>) -> Self {
        let spaces = |index: usize| {
            let lead = |container: &'c Container| container.items.get(index).map(|item| &*item.lead);
            let leads = containers.map(|container| lead(container).filter(|lead| container::is_only_spaces(lead)));
            leads.latest().or(leads.ours).or(leads.theirs)
        };
        let added = rows.iter().filter(|row| row.base.is_none()).filter_map(|row| row.ours);
        let moved =
            added.flat_map(|item| container::comments(&item.lead)).filter(|comment| old_comments.contains(comment));
        let (padding, separator) = (spaces(0).unwrap_or(""), spaces(1).unwrap_or(" "));
        Self { old_comments, padding, separator, moved: moved.collect(), orphans: Vec::new() }
    }

    fn of(&mut self, row: Row<'c, '_>, is_first: bool, plan: ItemMerge) -> Cow<'c, str> {
        let mut lead = container::merge(texts(with_gaps_filled(row), |item| &item.lead));
        if container::is_only_spaces(&lead) && (is_first || lead.is_empty()) {
            lead = if is_first { self.padding } else { self.separator }.into();
        } else if row.base.is_none() && row.ours.is_none() {
            let (repeats, own): (Vec<&str>, Vec<&str>) =
                container::comments(&lead).into_iter().partition(|comment| self.moved.contains(comment));
            if !repeats.is_empty() {
                lead = container::with_comments(&lead, own).into();
            }
        }
        if plan == ItemMerge::Kept { self.with_orphans(lead) } else { lead }
    }

    fn keep_comments_of(&mut self, row: Row<'c, '_>) {
        let comments = row.ours.or(row.theirs).into_iter().flat_map(ContainerItem::comments);
        self.orphans.extend(comments.filter(|comment| !self.old_comments.contains(comment)));
    }

    fn with_orphans(&mut self, lead: Cow<'c, str>) -> Cow<'c, str> {
        if self.orphans.is_empty() {
            return lead;
        }
        container::with_comments(&lead, [std::mem::take(&mut self.orphans), container::comments(&lead)].concat()).into()
    }
}

/// Copies an item to the side that lacks it, so that its comments and layout can be merged like any other item's.
fn with_gaps_filled<'c, 't>(row: Row<'c, 't>) -> Row<'c, 't> {
    Versions { base: row.base, ours: row.ours.or(row.theirs), theirs: row.theirs.or(row.ours) }
}

fn texts<'c, 't>(row: Row<'c, 't>, text: impl Fn(&'c ContainerItem<'t>) -> &'c str) -> Versions<&'c str> {
    row.map(|item| item.map_or("", &text))
}
