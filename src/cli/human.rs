//! Renders a finding with an excerpt of its source, as compilers do.

use annotate_snippets::{Annotation, AnnotationKind, Level, Origin, Renderer, Snippet};
use itertools::Itertools;
use ropey::Rope;

use super::files::display_relative;
use crate::cards::diagnostics::{Related, Severity};
use crate::cards::document::LocatedFinding;
use crate::cards::syntax::{Span, line_and_column, printable};

/// How much of a long line is shown on each side of a finding, and of the finding itself.
const CONTEXT_CHARS: usize = 60;
const MARKED_CHARS: usize = 100;

/// The part of one line around a span, made safe for a terminal.
struct Excerpt {
    line: usize,
    text: String,
    marked: std::ops::Range<usize>,
}

pub fn render(file: &str, text: &Rope, located: &LocatedFinding) -> String {
    let finding = &located.finding;
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info => Level::INFO,
        Severity::Hint => Level::NOTE.with_name("hint"),
    };
    let (line, column) = line_and_column(text, located.span().start);
    let primary = Excerpt::of(text, located.span());
    let excerpt_of = |related: Related| match &related.file {
        Some(other) => {
            let (name, text) = (printable(&display_relative(&other.path)), Rope::from_str(&other.text));
            let (line, column) = line_and_column(&text, related.span.start);
            (Some(Origin::path(name).line(line).char_column(column)), Excerpt::of(&text, related.span), related.label)
        }
        None => (None, Excerpt::of(text, related.span), related.label),
    };
    let related: Vec<(Option<Origin>, Excerpt, String)> = located.related().map(excerpt_of).collect();

    // The renderer would take the column from the excerpt, which may be only a part of its line.
    let origin = Origin::path(printable(file)).line(line).char_column(column);
    let title = level.primary_title(&finding.message).id(finding.rule.code);
    let mut group = title.element(origin).element(primary.snippet(AnnotationKind::Primary, None));
    for (origin, excerpt, label) in &related {
        group = group.elements(origin.clone()).element(excerpt.snippet(AnnotationKind::Context, Some(label)));
    }
    if let Some(fix) = finding.safe_fix().or(finding.fixes.first()) {
        let how = if fix.safe { " (safe: --fix does it)" } else { "" };
        group = group.element(Level::HELP.message(format!("{}{how}", fix.title)));
    }
    let rendered = Renderer::styled().term_width(2 * CONTEXT_CHARS + MARKED_CHARS).render(&[group]);
    // The renderer starts each excerpt with a `:::` line for its path, which ours do not have.
    rendered.lines().filter(|line| anstream::adapter::strip_str(line).to_string().trim() != ":::").join("\n")
}

impl Excerpt {
    fn of(text: &Rope, span: Span) -> Self {
        let line = text.byte_to_line(span.start);
        let (line_start, line_end) = (text.line_to_char(line), text.line_to_char(line + 1));
        let start = text.byte_to_char(span.start);
        let end = text.byte_to_char(span.end).min(line_end).min(start + MARKED_CHARS);
        let (from, to) = (start.saturating_sub(CONTEXT_CHARS).max(line_start), line_end.min(end + CONTEXT_CHARS));
        let shown = |from: usize, to: usize| {
            printable(&text.slice(from..to).to_string().trim_end_matches(['\r', '\n']).replace('\t', "    "))
        };
        let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
        let (before, marked) = (format!("{}{}", ellipsis(from > line_start), shown(from, start)), shown(start, end));
        Self {
            line: line + 1,
            text: format!("{before}{marked}{}{}", shown(end, to), ellipsis(to < line_end)),
            marked: before.len()..before.len() + marked.len(),
        }
    }

    fn snippet<'a>(&'a self, kind: AnnotationKind, label: Option<&'a str>) -> Snippet<'a, Annotation<'a>> {
        Snippet::source(&self.text).line_start(self.line).annotation(kind.span(self.marked.clone()).label(label))
    }
}
