//! Writes and reads git's conflict markers.

use super::versions::Versions;
use crate::cards::syntax::{Span, edit_between, line_start};

const START: &str = "<<<<<<<";
const BASE: &str = "|||||||";
const MIDDLE: &str = "=======";
const END: &str = ">>>>>>>";
/// A conflict is extended to whole lines, unless a line is far longer than a card.
const MAX_REST_OF_LINE: usize = 1000;

#[derive(Debug)]
pub struct Merged {
    pub text: String,
    /// How many conflicts are marked.
    pub conflicts: usize,
    /// How to resolve them, if we know.
    pub advice: Option<&'static str>,
}

/// The merged text if one side wins every conflict.
#[derive(Default)]
pub struct Resolution {
    pub text: String,
    pub conflicts: Vec<Conflict>,
}

#[derive(Clone, Copy)]
pub struct Conflict {
    pub span: Span,
    /// The same value in the common version, if that has it.
    pub base: Option<Span>,
}

/// How conflict markers are written.
pub struct Markers {
    pub labels: Versions<String>,
    /// How many signs each marker has.
    pub size: usize,
    /// Git's `diff3` and `zdiff3` styles show the common version between the two sides.
    pub shows_base: bool,
}

/// A text with conflict markers, resolved once to ours and once to theirs. Comparing these ignores the style of the
/// markers and the line ends.
#[derive(PartialEq)]
pub struct Resolutions {
    pub(super) ours: String,
    pub(super) theirs: String,
}

/// Where the two resolutions differ.
#[derive(Clone, Copy)]
struct Difference {
    ours: Span,
    theirs: Span,
    base: Option<Span>,
}

impl Merged {
    pub(super) fn with_markers(
        ours: &Resolution,
        theirs: &Resolution,
        base: &str,
        markers: &Markers,
        line_end: &str,
    ) -> Self {
        let (differences, common) = (differences(ours, theirs), &ours.text);
        let end_line = |text: &mut String| {
            if !text.is_empty() && !text.ends_with(['\n', '\r']) {
                text.push_str(line_end);
            }
        };
        let (mut text, mut at) = (String::with_capacity(common.len()), 0);
        for difference in &differences {
            let (before, after) = (&common[at..difference.ours.start], &common[difference.ours.end..]);
            let prefix = last_line(before);
            let suffix = &after[..rest_of_line(after).unwrap_or(0)];
            let [mut own, mut other] = [&common[difference.ours.range()], &theirs.text[difference.theirs.range()]]
                .map(|side| [prefix, side, suffix].concat());
            text.push_str(&before[..before.len() - prefix.len()]);
            // An item that one side lacks starts at the end of the line before it.
            if [&own, &other].iter().all(|side| side[prefix.len()..].starts_with(line_end)) {
                text.extend(own.drain(..prefix.len() + line_end.len()));
                other.drain(..prefix.len() + line_end.len());
            }
            let marker = |marker: &str, label: &str| format!("{} {label}", marker[..1].repeat(markers.size));
            let old = [
                marker(BASE, &markers.labels.base),
                difference.base.map(|span| lines_around(base, span)).unwrap_or_default(),
            ];
            let opening = [marker(START, &markers.labels.ours), own];
            let closing = [marker(MIDDLE, "").trim_end().into(), other, marker(END, &markers.labels.theirs)];
            for line in opening.into_iter().chain(old.into_iter().filter(|_| markers.shows_base)).chain(closing) {
                end_line(&mut text);
                text.push_str(&line);
            }
            end_line(&mut text);
            at = difference.ours.end + suffix.len();
        }
        text.push_str(&common[at..]);
        Self { text, conflicts: differences.len(), advice: None }
    }
}

/// The conflicts, and the commas that depend on them. Those on the same line are joined.
fn differences(ours: &Resolution, theirs: &Resolution) -> Vec<Difference> {
    let conflicts = ours.conflicts.iter().zip(&theirs.conflicts).map(|(ours, theirs)| Difference {
        ours: ours.span,
        theirs: theirs.span,
        base: ours.base,
    });
    let end = Difference { ours: Span::empty(ours.text.len()), theirs: Span::empty(theirs.text.len()), base: None };
    let mut found: Vec<Difference> = Vec::new();
    let mut add = |new: Difference| match found.last_mut() {
        _ if ours.text[new.ours.range()] == theirs.text[new.theirs.range()] => {}
        Some(last) if is_within_a_line(&ours.text[last.ours.end..new.ours.start]) => {
            (last.ours.end, last.theirs.end) = (new.ours.end, new.theirs.end);
            let bases = last.base.into_iter().chain(new.base);
            last.base = bases.reduce(|one, other| Span::new(one.start.min(other.start), one.end.max(other.end)));
        }
        _ => found.push(new),
    };
    let (mut our_start, mut their_start) = (0, 0);
    for conflict in conflicts.chain([end]) {
        let edit =
            edit_between(&ours.text[our_start..conflict.ours.start], &theirs.text[their_start..conflict.theirs.start]);
        let replacement = Span::new(0, edit.new.text.len()).shifted(their_start + edit.span.start);
        add(Difference { ours: edit.span.shifted(our_start), theirs: replacement, base: None });
        add(conflict);
        (our_start, their_start) = (conflict.ours.end, conflict.theirs.end);
    }
    found
}

/// The span with the rest of its first and last line, unless those are very long.
fn lines_around(text: &str, span: Span) -> String {
    let (before, after) = (last_line(&text[..span.start]), &text[span.end..]);
    [before, &text[span.range()], &after[..rest_of_line(after).unwrap_or(0)]].concat()
}

/// The last line of the text, unless it is too long.
fn last_line(text: &str) -> &str {
    let line = &text[line_start(text, text.len())..];
    if line.len() > MAX_REST_OF_LINE { "" } else { line }
}

fn is_within_a_line(text: &str) -> bool {
    text.len() <= MAX_REST_OF_LINE && !text.contains(['\n', '\r'])
}

/// The length of the first line with its end, unless it is too long.
fn rest_of_line(text: &str) -> Option<usize> {
    let end = text.bytes().take(MAX_REST_OF_LINE + 1).position(|byte| matches!(byte, b'\n' | b'\r'));
    let end = end.map(|end| end + if text[end..].starts_with("\r\n") { 2 } else { 1 });
    end.or((text.len() <= MAX_REST_OF_LINE).then_some(text.len()))
}

impl Markers {
    /// Copies the labels of the markers in `text`, which name the branches.
    pub fn labelled_like(self, text: &str) -> Self {
        let markers = Versions { base: BASE, ours: START, theirs: END };
        let labels = self.labels.zip(markers).map(|(own, marker)| {
            let written = text.lines().find_map(|line| label(line, marker)).filter(|label| !label.is_empty());
            written.map_or(own, String::from)
        });
        Self { labels, ..self }
    }
}

impl Default for Markers {
    fn default() -> Self {
        let labels = Versions { base: "base", ours: "ours", theirs: "theirs" }.map(String::from);
        Self { labels, size: START.len(), shows_base: false }
    }
}

impl Resolutions {
    pub fn of(text: &str) -> Self {
        let mut sides = Self { ours: String::new(), theirs: String::new() };
        let mut section = END;
        for line in text.lines() {
            let next: &[&str] = match section {
                START => &[BASE, MIDDLE],
                BASE => &[MIDDLE],
                MIDDLE => &[END],
                _ => &[START],
            };
            if let Some(marker) = next.iter().find(|marker| label(line, marker).is_some()) {
                section = marker;
                continue;
            }
            for (side, own_section) in [(&mut sides.ours, START), (&mut sides.theirs, MIDDLE)] {
                if section == END || section == own_section {
                    side.extend([line, "\n"]);
                }
            }
        }
        sides
    }
}

/// The label after this marker, if the line is one. Git can be set to write longer markers.
fn label<'l>(line: &'l str, marker: &str) -> Option<&'l str> {
    let rest = line.strip_prefix(marker)?.trim_start_matches(&marker[..1]);
    (rest.is_empty() || rest.starts_with(' ')).then(|| rest.trim())
}
