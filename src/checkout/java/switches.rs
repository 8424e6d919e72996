//! A `switch` on text, such as a test's with one `case` for each card, and the edits that add, change and remove its cases.

use super::file::JavaFile;
use super::node::{JavaNode, children, descendants, is_comment, parts};
use super::scan::lines_around;
use crate::cards::syntax::{Edit, Span, apply_edits, edit_between, indent_at, line_end_of, quote};

/// A `switch` whose labels are all string literals, and in which no case falls through to the next.
pub struct Switch {
    /// The names of the method and the classes around it.
    pub names: Vec<String>,
    pub cases: Vec<Case>,
    pub default: Option<Case>,
    /// Where the line after the opening brace starts.
    pub start: usize,
    /// It is written `case "a" -> …`, and not `case "a": … break;`.
    has_arrows: bool,
}

#[derive(Clone)]
pub struct Case {
    pub labels: Vec<(String, Span)>,
    /// Whole lines with their ends, unless it shares a line with other code.
    pub span: Span,
    /// The statements, without a last `break;`.
    pub statements: Vec<Span>,
    /// Whether there are comments within the case, and the comment after it on its last line.
    has_comments: bool,
    last_comment: Option<Span>,
}

impl JavaFile {
    /// The `switch` statements on text that can be read, the outer ones first.
    pub fn switches(&self) -> Vec<Switch> {
        if !self.text.contains("switch") {
            return Vec::new();
        }
        self.find("switch_block").filter(|block| !block.has_error()).filter_map(Switch::read).collect()
    }
}

impl Switch {
    pub(super) fn read(block: JavaNode) -> Option<Self> {
        let brace = children(block).next()?;
        let (names, start) = (block.enclosing_names(), whole_lines(brace, brace).end);
        let has_arrows = parts(block).all(|part| part.kind() == "switch_rule");
        let mut switch = Self { names, cases: Vec::new(), default: None, start, has_arrows };
        // `case "a": case "b": …` is two groups, of which the first has only its label.
        let groups: Vec<JavaNode> = parts(block).collect();
        for group in groups.split_inclusive(|group| parts(*group).any(|part| part.kind() != "switch_label")) {
            let (labels, body): (Vec<JavaNode>, Vec<JavaNode>) =
                group.iter().copied().flat_map(parts).partition(|part| part.kind() == "switch_label");
            let mut statements: Vec<JavaNode> = match body[..] {
                [only] if only.kind() == "block" => parts(only).collect(),
                _ => body,
            };
            let has_break = statements.pop_if(|last| last.kind() == "break_statement").is_some();
            let leaves =
                statements.last().is_some_and(|last| matches!(last.kind(), "return_statement" | "throw_statement"));
            let is_default = labels.iter().any(|label| label.text().ends_with("default"));
            let is_last = group.last() == groups.last();
            if !(has_arrows || has_break || leaves || (is_default && is_last)) || (is_default && labels.len() > 1) {
                return None;
            }
            let case = Case {
                labels: labels.into_iter().flat_map(parts).map(JavaNode::string).collect::<Option<_>>()?,
                span: whole_lines(*group.first()?, *group.last()?),
                statements: statements.iter().map(|statement| statement.span()).collect(),
                has_comments: group.iter().copied().flat_map(descendants).any(is_comment),
                last_comment: comment_after(*group.last()?),
            };
            if is_default { switch.default = Some(case) } else { switch.cases.push(case) }
        }
        Some(switch)
    }

    pub fn labels(&self) -> impl Iterator<Item = &(String, Span)> {
        self.cases.iter().flat_map(|case| &case.labels)
    }

    pub fn case_of(&self, id: &str) -> Option<&Case> {
        self.cases.iter().find(|case| case.labels.iter().any(|(label, _)| label == id))
    }

    /// Whether its `default` fails the test, so that each id needs a case.
    pub fn needs_every_case(&self, text: &str) -> bool {
        let fails = |statement: &Span| {
            let source = &text[statement.range()];
            source.starts_with("throw") || source.split('(').next().is_some_and(|callee| callee.ends_with("fail"))
        };
        self.default.as_ref().is_some_and(|default| default.statements.iter().any(fails))
    }

    /// The edits that take these ids out. A case that has no other label goes as a whole.
    pub fn remove_labels(&self, text: &str, is_removed: impl Fn(&(String, Span)) -> bool) -> Vec<Edit> {
        let mut edits = Vec::new();
        for case in self.cases.iter().filter(|case| case.labels.iter().any(&is_removed)) {
            let kept: Vec<String> =
                case.labels.iter().filter(|label| !is_removed(label)).map(|(id, _)| quote(id)).collect();
            let (first, last) = (case.labels[0].1, case.labels[case.labels.len() - 1].1);
            if kept.is_empty() {
                edits.push(Edit::delete(case.span));
                continue;
            }
            let between = text[first.end..case.labels[1].1.start].to_owned();
            let edited =
                apply_edits(text, &[Edit::replace(Span::new(first.start, last.end), kept.join(&between))]).text;
            edits.push(edit_between(text, &laid_out(edited, &[first.start])));
        }
        edits
    }

    /// The edit that adds a case after the last, laid out as the formatter would.
    pub fn add_case(&self, text: &str, id: &str, statements: &[&str]) -> Option<Edit> {
        self.write_case(text, Span::empty(self.cases.last().map_or(self.start, |last| last.span.end)), id, statements)
    }

    /// The edit that gives a case these statements. `None` removes the old one at that place, and those beyond the old
    /// ones are new. Comments stay.
    pub fn revise_case(&self, text: &str, case: &Case, statements: &[Option<&str>]) -> Option<Edit> {
        let kept: Vec<&str> = statements.iter().copied().flatten().collect();
        let starts_its_line = |statement: &Span| {
            let before = &text[..statement.start];
            before.trim_end_matches([' ', '\t']).ends_with('\n') && !before.trim_end().ends_with("->")
        };
        if !case.statements.iter().all(starts_its_line) || (kept.len() == 1 && !case.has_comments) {
            let comment = case.last_comment.map(|comment| format!(" {}", &text[comment.range()])).unwrap_or_default();
            let written = self.write_case(text, case.span, &case.labels.first()?.0, &kept)?.new.text;
            let new = format!("{}{comment}{}", written.trim_end(), line_end_of(text));
            return (!case.has_comments).then(|| Edit::replace(case.span, new));
        }
        let revised = |(&old, new): (&Span, &Option<&str>)| match new {
            Some(new) => Edit::replace(old, *new),
            None => Edit::delete(lines_around(text, old)),
        };
        let mut edits: Vec<Edit> = case.statements.iter().zip(statements).map(revised).collect();
        let (last, line_end) = (case.statements.last()?, line_end_of(text));
        let added = statements.iter().skip(case.statements.len()).flatten();
        let lines: String = added.map(|new| format!("{}{new}{line_end}", indent_at(text, last.start))).collect();
        edits.push(Edit::insert(last.end + text[last.end..].find('\n')? + 1, lines));
        let edited = apply_edits(text, &edits).text;
        let cases = JavaFile::new(&edited).switches().into_iter().flat_map(|switch| switch.cases);
        let revised = cases.filter(|other| other.span.start == case.span.start).flat_map(|case| case.statements);
        let is_new = |statement: &Span| !text[case.span.range()].contains(&edited[statement.range()]);
        let starts: Vec<usize> = revised.filter(is_new).map(|statement| statement.start).collect();
        Some(edit_between(text, &laid_out(edited, &starts)))
    }

    /// The edit that puts a whole case in the place of these lines.
    fn write_case(&self, text: &str, lines: Span, id: &str, statements: &[&str]) -> Option<Edit> {
        let neighbour = self.cases.last().or(self.default.as_ref())?;
        let first_word = text.len() - text[neighbour.span.start..].trim_start().len();
        let (indent, line_end) = (indent_at(text, first_word), line_end_of(text));
        let inner = format!("{line_end}{indent}{}", if indent.contains('\t') { "\t" } else { "  " });
        let (opening, gap, closing) = match statements {
            _ if !self.has_arrows => (":", inner.as_str(), format!("{inner}break;")),
            [only] if is_a_call(only) => (" ->", " ", String::new()),
            _ => (" -> {", inner.as_str(), format!("{line_end}{indent}}}")),
        };
        let (mut new, mut starts) =
            (format!("{}{indent}case {}{opening}", &text[..lines.start], quote(id)), Vec::new());
        for statement in statements {
            new += gap;
            starts.push(new.len());
            new += statement;
        }
        let rest = &text[lines.end..];
        let edited = laid_out(format!("{new}{closing}{line_end}{rest}"), &starts);
        Some(Edit::replace(lines, edited.strip_suffix(rest)?.get(lines.start..)?))
    }
}

/// Whether the statement is an expression. Only such a statement may stand alone after an arrow.
fn is_a_call(statement: &str) -> bool {
    let first_word = statement.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    statement.ends_with(';') && !matches!(first_word, "if" | "for" | "while" | "do" | "return" | "try")
}

/// `starts` are those of the statements to lay out, in order.
fn laid_out(text: String, starts: &[usize]) -> String {
    let lay_out =
        |text: String, &start| apply_edits(&text, JavaFile::new(&text).lay_out_statement(start).as_slice()).text;
    starts.iter().rev().fold(text, lay_out)
}

/// The lines from one node to another, with a comment that follows on the last line.
fn whole_lines(first: JavaNode, last: JavaNode) -> Span {
    lines_around(first.file, Span::new(first.start_byte(), comment_after(last).unwrap_or(last.span()).end))
}

fn comment_after(node: JavaNode) -> Option<Span> {
    let comment =
        node.next_sibling().filter(|next| is_comment(*next) && next.start_position().row == node.end_position().row)?;
    Some(Span::new(comment.start_byte(), node.file[..comment.end_byte()].trim_end().len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checkout::java::file::JavaFile;

    fn class(cases: &str) -> String {
        let lines: String = cases.lines().map(|line| format!("      {line}\n")).collect();
        format!("class T {{\n  void t() {{\n    switch (id) {{\n{lines}    }}\n  }}\n}}\n")
    }

    #[track_caller]
    fn check(cases: &str, edits: impl Fn(&Switch, &str) -> Vec<Edit>, expected: &str) {
        for line_end in ["\n", "\r\n"] {
            let text = class(cases).replace('\n', line_end);
            let new = apply_edits(&text, &edits(&JavaFile::new(&text).switches()[0], &text)).text;
            assert_eq!(new, class(expected).replace('\n', line_end));
        }
    }

    fn adding(statements: &[&str]) -> impl Fn(&Switch, &str) -> Vec<Edit> {
        move |switch, text| Vec::from_iter(switch.add_case(text, "n\"", statements))
    }

    #[test]
    fn a_new_case_is_written_like_the_others() {
        let arrows = "case \"a\" -> a(); // A\ndefault -> fail();";
        let with = |case: &str| arrows.replace("default", &format!("{case}\ndefault"));
        check(arrows, adding(&["n(\n  1);"]), &with("case \"n\\\"\" -> n(1);"));
        check(arrows, adding(&["n();", "m();"]), &with("case \"n\\\"\" -> {\n  n();\n  m();\n}"));
        let colons = "case \"a\":\n  a();\n  break;\ndefault:\n  fail();";
        check(colons, adding(&["n();"]), &colons.replace("default", "case \"n\\\"\":\n  n();\n  break;\ndefault"));
    }

    #[test]
    fn a_case_goes_with_its_last_label_and_a_heading_stays() {
        let without_a = |switch: &Switch, text: &str| switch.remove_labels(text, |(id, _)| id == "a");
        check("// Attacks\ncase \"a\" -> a(); // A\ncase \"b\" -> b();", without_a, "// Attacks\ncase \"b\" -> b();");
        check("case \"b\", \"a\", \"c\" -> b();", without_a, "case \"b\", \"c\" -> b();");
        check("case \"a\":\ncase \"b\":\n  b();\n  break;", without_a, "case \"b\":\n  b();\n  break;");
    }

    #[test]
    fn a_revision_keeps_the_comments() {
        let revise = |switch: &Switch, text: &str| {
            Vec::from_iter(switch.revise_case(text, &switch.cases[0], &[None, Some("b(2);"), Some("c();")]))
        };
        check("case \"a\" -> a(); // A", revise, "case \"a\" -> {\n  b(2);\n  c();\n} // A");
        check(
            "case \"a\" -> {\n  a();\n  // Why\n  b(1); // B\n}",
            revise,
            "case \"a\" -> {\n  // Why\n  b(2); // B\n  c();\n}",
        );
    }

    #[test]
    fn one_that_falls_through_or_has_other_labels_is_not_read() {
        for cases in ["case \"a\":\n  a();\ncase \"b\":\n  break;", "case A -> a();", "case \"a\":\ndefault:\n  a();"] {
            assert!(JavaFile::new(&class(cases)).switches().is_empty(), "{cases}");
        }
    }
}
