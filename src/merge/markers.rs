//! Writing git's conflict markers, and reading them.

use crate::syntax::{Span, edit_between};

const START: &str = "<<<<<<<";
const BASE: &str = "|||||||";
const MIDDLE: &str = "=======";
const END: &str = ">>>>>>>";
/// A clash takes in the rest of its line, unless that is far more than a card.
const MAX_REST_OF_LINE: usize = 1000;

#[derive(Debug)]
pub struct Merged {
    pub text: String,
    /// How many places are marked.
    pub clashes: usize,
}

/// The merged text if one side wins every clash.
#[derive(Default)]
pub struct Resolution {
    pub text: String,
    pub clashes: Vec<Span>,
}

/// What the markers call the two sides.
pub struct Labels {
    pub ours: String,
    pub theirs: String,
}

/// A text with conflict markers, as it would be if ours won every conflict and if theirs did. Comparing these ignores
/// the style of the markers and the line ends.
#[derive(PartialEq)]
pub struct Resolutions {
    ours: String,
    theirs: String,
}

/// Where the two resolutions differ.
#[derive(Clone, Copy)]
struct Difference {
    ours: Span,
    theirs: Span,
}

impl Merged {
    /// A text that git has marked.
    pub fn counted(text: String) -> Self {
        Self { clashes: text.lines().filter(|line| label(line, START).is_some()).count(), text }
    }

    pub(super) fn with_markers(ours: &Resolution, theirs: &Resolution, labels: &Labels, line_end: &str) -> Self {
        let (differences, common) = (differences(ours, theirs), &ours.text);
        let end_line = |text: &mut String| {
            if !text.is_empty() && !text.ends_with(['\n', '\r']) {
                text.push_str(line_end);
            }
        };
        let (mut text, mut at) = (String::with_capacity(common.len()), 0);
        for difference in &differences {
            let (before, after) = (&common[at..difference.ours.start], &common[difference.ours.end..]);
            let prefix = &before[before.rfind(['\n', '\r']).map_or(0, |index| index + 1)..];
            let prefix = if prefix.len() > MAX_REST_OF_LINE { "" } else { prefix };
            let suffix = &after[..rest_of_line(after).unwrap_or(0)];
            let [mut own, mut other] = [&common[difference.ours.range()], &theirs.text[difference.theirs.range()]]
                .map(|side| [prefix, side, suffix].concat());
            text.push_str(&before[..before.len() - prefix.len()]);
            // An item that one side lacks starts at the end of the line before it.
            if [&own, &other].iter().all(|side| side[prefix.len()..].starts_with(line_end)) {
                text.extend(own.drain(..prefix.len() + line_end.len()));
                other.drain(..prefix.len() + line_end.len());
            }
            for line in
                [format!("{START} {}", labels.ours), own, MIDDLE.into(), other, format!("{END} {}", labels.theirs)]
            {
                end_line(&mut text);
                text.push_str(&line);
            }
            end_line(&mut text);
            at = difference.ours.end + suffix.len();
        }
        text.push_str(&common[at..]);
        Self { text, clashes: differences.len() }
    }
}

/// The clashes, and the commas that depend on them. Those that share a line are one.
fn differences(ours: &Resolution, theirs: &Resolution) -> Vec<Difference> {
    let clashes = ours.clashes.iter().zip(&theirs.clashes).map(|(&ours, &theirs)| Difference { ours, theirs });
    let end = Difference { ours: Span::empty(ours.text.len()), theirs: Span::empty(theirs.text.len()) };
    let mut found: Vec<Difference> = Vec::new();
    let mut add = |new: Difference| match found.last_mut() {
        _ if ours.text[new.ours.range()] == theirs.text[new.theirs.range()] => {}
        Some(last) if is_within_a_line(&ours.text[last.ours.end..new.ours.start]) => {
            (last.ours.end, last.theirs.end) = (new.ours.end, new.theirs.end);
        }
        _ => found.push(new),
    };
    let (mut our_start, mut their_start) = (0, 0);
    for clash in clashes.chain([end]) {
        let edit = edit_between(&ours.text[our_start..clash.ours.start], &theirs.text[their_start..clash.theirs.start]);
        let replacement = Span::new(0, edit.new.text.len()).shifted(their_start + edit.span.start);
        add(Difference { ours: edit.span.shifted(our_start), theirs: replacement });
        add(clash);
        (our_start, their_start) = (clash.ours.end, clash.theirs.end);
    }
    found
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

impl Labels {
    /// Those of the markers in `text`, which name the branches, or else plain ones.
    pub fn like(text: &str) -> Self {
        let find = |marker: &str, plain: &str| {
            text.lines().find_map(|line| label(line, marker)).filter(|label| !label.is_empty()).unwrap_or(plain).into()
        };
        Self { ours: find(START, "ours"), theirs: find(END, "theirs") }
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

/// What follows this marker, if the line is one. Git can be set to write longer markers.
fn label<'l>(line: &'l str, marker: &str) -> Option<&'l str> {
    let rest = line.strip_prefix(marker)?.trim_start_matches(&marker[..1]);
    (rest.is_empty() || rest.starts_with(' ')).then(|| rest.trim())
}
